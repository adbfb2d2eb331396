"""Fitting a recipe to rows, and to folds of them."""

import logging
from collections.abc import Callable, Iterator
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from m5c_tools.errors import InputError, unknown
from m5c_tools.formats.window_table import WindowTable
from m5c_tools.limits import MAX_SVM_WORK, MAX_TRAINING_CELLS
from m5c_tools.scoring.forms import Scores
from m5c_tools.scoring.recipe import NETWORK, Recipe
from m5c_tools.scoring.scorers import FeatureScorer, NetworkScorer, Scorer
from m5c_tools.training.classifiers import CLASSIFIERS, parse_params
from m5c_tools.training.tissues import training_rows
from m5c_tools.windows.contexts import Contexts, with_flank
from m5c_tools.windows.groups import Groups, assign_parts

if TYPE_CHECKING:
    from m5c_tools.training.cascade import Settings

log = logging.getLogger(__name__)

CLASSIFIER_NAMES = (NETWORK, *CLASSIFIERS)
Rows = NDArray[np.bool_]


def check_recipe(recipe: Recipe) -> None:
    """Refuses what is wrong whatever the data."""
    if recipe.classifier == NETWORK:
        _network_settings(recipe)
    elif recipe.classifier in CLASSIFIERS:
        CLASSIFIERS[recipe.classifier].check(recipe.params)
    else:
        raise unknown("classifier", recipe.classifier, CLASSIFIER_NAMES)


def check_size(recipe: Recipe, table: WindowTable) -> None:
    """Refuses a fit that would not end in reasonable time or memory."""
    if recipe.classifier == NETWORK:
        return
    rows = int(usable_rows(recipe, table, np.ones(len(table), bool), seed=0).sum())
    features = len(recipe.feature_set(table.flank).names) + len(recipe.own_columns)
    remedy = "Use fewer rows (--negative-ratio) or fewer features, or the default learner."
    svm_rows = int((MAX_SVM_WORK / max(features, 287)) ** 0.5)
    if recipe.classifier == "svm" and rows > svm_rows:
        raise InputError(
            f"an SVM's fitting time grows with the square of the rows: {rows:,} are past the limit "
            f"of {svm_rows:,} for {features:,} features. {remedy}"
        )
    if rows * features > MAX_TRAINING_CELLS:
        raise InputError(
            f"{rows:,} rows of {features:,} features are past the limit of "
            f"{MAX_TRAINING_CELLS:,} values. {remedy}"
        )


def usable_rows(recipe: Recipe, table: WindowTable, rows: Rows, seed: int) -> Rows:
    """Those of `rows` that belong to the recipe's tissue, with negatives down to its ratio."""
    rows = rows & training_rows(table, recipe.tissue) if recipe.tissue else rows.copy()
    if recipe.negative_ratio:
        negatives = np.random.default_rng(seed).permutation(np.flatnonzero(rows & ~table.labels))
        rows[negatives[recipe.negative_ratio * int((rows & table.labels).sum()) :]] = False
    return rows


def score_rows(scorer: Scorer, table: WindowTable, rows: Rows) -> Scores:
    own = {name: values[rows] for name, values in table.numbers.items()}
    return scorer.score(Contexts.of_windows(table.windows)[rows], own)


@dataclass(frozen=True)
class Trainer:
    """One table, with the groups that no split may divide."""

    table: WindowTable
    groups: Groups
    seed: int = 0
    threads: int = 1
    progress: Callable[[str], None] = log.debug

    def split(self, shares: list[float]) -> NDArray[np.intp]:
        return assign_parts(self.groups, self.table.labels, shares, self.seed)

    def require_both_classes(self, part: Rows) -> None:
        if self.table.labels[part].all() or not self.table.labels[part].any():
            raise InputError(
                "too few unrelated windows to hold some out: a transcript's windows and "
                "near-identical ones stay together. Add sites and negatives from more transcripts.",
                self.table.source,
            )

    def fit(self, recipe: Recipe, rows: Rows) -> Scorer:
        rows = usable_rows(recipe, self.table, rows, self.seed)
        labels = self.table.labels[rows]
        self.require_both_classes(rows)
        windows = with_flank(self.table.windows, recipe.flank or self.table.flank)[rows]
        if recipe.classifier == NETWORK:
            return self._fit_network(recipe, windows, rows)
        classifier = CLASSIFIERS[recipe.classifier]
        features = recipe.feature_set(self.table.flank).fit(windows, labels)
        encoded = len(features.names)
        values: NDArray[Any] = np.empty(
            (len(labels), encoded + len(recipe.own_columns)), classifier.dtype
        )
        features.transform_into(windows, values[:, :encoded])
        for column, name in enumerate(recipe.own_columns, encoded):
            values[:, column] = self.table.numbers[name][rows]
        form = classifier.fit(values, labels, recipe.params, self.seed, self.threads)
        return FeatureScorer(features, recipe.own_columns, form)

    def cross_validate(self, recipe: Recipe, folds: int) -> Scores:
        """Each row's score from a model, propensities included, fitted without its fold."""
        scores = np.empty(len(self.table))
        for held_out in self._folds(folds):
            scores[held_out] = score_rows(self.fit(recipe, ~held_out), self.table, held_out)
        return scores

    def _folds(self, folds: int) -> Iterator[Rows]:
        parts = self.split([1.0] * folds)
        if (filled := len(np.unique(parts))) < folds:
            raise InputError(
                f"the rows fill only {filled} of {folds} folds, as a transcript's windows and "
                "near-identical ones stay together. Use fewer folds or more transcripts.",
                self.table.source,
            )
        for fold in range(folds):
            self.progress(f"fold {fold + 1} of {folds}")
            yield parts == fold

    def _fit_network(self, recipe: Recipe, windows: NDArray[np.uint8], rows: Rows) -> Scorer:
        from m5c_tools.training.cascade import fit_cascade

        cascade = fit_cascade(
            windows,
            self.table.labels[rows],
            self.groups[rows],
            settings=_network_settings(recipe),
            seed=self.seed,
            progress=self.progress,
        )
        return NetworkScorer(cascade)


def _network_settings(recipe: Recipe) -> "Settings":
    from m5c_tools.training.cascade import Settings

    kinds = {field.name: type(field.default) for field in fields(Settings)}
    values = parse_params(recipe.params, kinds)
    for key, value in values.items():
        if type(value) not in (int, kinds[key]):
            wanted = "a whole number" if kinds[key] is int else "a number"
            raise InputError(f"{key} must be {wanted}, not '{recipe.params[key]}'.")
    return Settings(**values)
