"""The classifiers that work on features, and their parameters."""

import logging
import warnings
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from importlib import import_module
from typing import Any

import numpy as np
from numpy.typing import NDArray

from m5c_tools.encodings.base import Matrix
from m5c_tools.errors import InputError, unknown
from m5c_tools.limits import MAX_TREES
from m5c_tools.scoring.scorers import Form
from m5c_tools.training import export

log = logging.getLogger(__name__)

_TREE_PARAMS = (
    "criterion max_depth min_samples_split min_samples_leaf max_features max_leaf_nodes "
    "min_impurity_decrease ccp_alpha class_weight"
)
_WORDS = {"none": None, "true": True, "false": False}


@dataclass(frozen=True)
class Classifier:
    estimator: str  # its path in scikit-learn, imported only when needed
    export: Callable[[Any, Matrix], Form]
    params: str  # those that the exported form can follow
    defaults: Mapping[str, Any] = field(default_factory=dict)
    dtype: type = np.float32

    def build(self, params: Mapping[str, str], seed: int, threads: int = 1) -> Any:
        module, _, name = self.estimator.rpartition(".")
        estimator = getattr(import_module(f"sklearn.{module}"), name)(**self.defaults)
        if "random_state" in estimator.get_params():
            estimator.set_params(random_state=seed)
        if name == "RandomForestClassifier":
            estimator.set_params(n_jobs=threads)
        return estimator.set_params(**parse_params(params, self.params.split()))

    def check(self, params: Mapping[str, str]) -> None:
        """Refuses bad parameters now, by fitting a few made-up rows."""
        estimator = self.build(params, seed=0)
        if hasattr(estimator, "n_estimators") or hasattr(estimator, "max_leaf_nodes"):
            for key in {"n_estimators", "max_iter"} & params.keys():
                trees = getattr(estimator, key)
                if isinstance(trees, int) and trees > MAX_TREES:
                    raise InputError(f"{key}={trees} is past the limit of {MAX_TREES:,} trees.")
                if isinstance(trees, int):
                    estimator.set_params(**{key: min(trees, 2)})
        labels = np.arange(40) % 2 == 0
        with warnings.catch_warnings(action="ignore"):
            _fit(estimator, labels[:, None] + np.arange(40.0)[:, None] / 100, labels)

    def fit(
        self,
        features: Matrix,
        labels: NDArray[np.bool_],
        params: Mapping[str, str],
        seed: int,
        threads: int,
    ) -> Form:
        if not np.ptp(features, axis=0).any():
            raise InputError("every row has the same features, so there is nothing to learn from.")
        estimator = self.build(params, seed, threads)
        with warnings.catch_warnings(record=True) as caught:
            _fit(estimator, features, labels)
        for message in dict.fromkeys(str(warning.message).split("\n")[0] for warning in caught):
            log.warning(message)
        return self.export(estimator, features)


CLASSIFIERS = {
    "svm": Classifier(
        "svm.SVC", export.export_svm, "C gamma class_weight tol", {"cache_size": 600}, np.float64
    ),
    "rf": Classifier(
        "ensemble.RandomForestClassifier",
        export.export_forest,
        f"n_estimators {_TREE_PARAMS} bootstrap max_samples",
    ),
    "adaboost": Classifier(
        "ensemble.AdaBoostClassifier", export.export_adaboost, "n_estimators learning_rate"
    ),
    "nb": Classifier(
        "naive_bayes.GaussianNB", export.export_bayes, "var_smoothing", {}, np.float64
    ),
    "logistic": Classifier(
        "linear_model.LogisticRegression",
        export.export_logistic,
        "C class_weight max_iter tol",
        {"max_iter": 1000},
        np.float64,
    ),
    "tree": Classifier("tree.DecisionTreeClassifier", export.export_forest, _TREE_PARAMS),
    "boosted": Classifier(
        "ensemble.HistGradientBoostingClassifier",
        export.export_boosted,
        "max_iter learning_rate max_leaf_nodes max_depth min_samples_leaf l2_regularization "
        "max_features class_weight",
        # Its own hold-out for stopping would split transcripts.
        {"early_stopping": False},
    ),
}


def parse_params(params: Mapping[str, str], valid: Iterable[str]) -> dict[str, Any]:
    names = list(valid)
    for key in params:
        if key not in names:
            raise unknown("parameter", key, names)
    return {key: _parse_value(text) for key, text in params.items()}


def _parse_value(text: str) -> Any:
    for kind in (int, float):
        with suppress(ValueError):
            return kind(text)
    return _WORDS.get(text.lower(), text)


def _fit(estimator: Any, features: Matrix, labels: NDArray[np.bool_]) -> None:
    try:
        estimator.fit(features, labels.astype(np.int8))
    except (ValueError, OverflowError) as error:
        raise InputError(str(error).split("\n")[0]) from None
