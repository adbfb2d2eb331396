"""From Cs in their sequence to scores: by the network, or by features and a classifier."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from m5c_tools.encodings.features import FeatureSet
from m5c_tools.errors import InputError
from m5c_tools.scoring.cascade import Cascade
from m5c_tools.scoring.forms import Quadratic, RbfKernel, Scores, logistic
from m5c_tools.scoring.payload import DamagedModelError, Payload, array, field, require
from m5c_tools.scoring.recipe import NETWORK, Recipe
from m5c_tools.scoring.trees import Trees
from m5c_tools.windows.batches import BATCH_SIZE
from m5c_tools.windows.contexts import Contexts

# The user's own feature columns, one value per C.
OwnColumns = Mapping[str, NDArray[np.float64]]
Form = Quadratic | RbfKernel | Trees

_FORMS: dict[str, type[Form]] = {kind.form: kind for kind in (Quadratic, RbfKernel, Trees)}


class Scorer(Protocol):
    @property
    def flank(self) -> int: ...

    def score(self, contexts: Contexts, own: OwnColumns) -> Scores: ...

    def to_payload(self) -> dict[str, Any]: ...


@dataclass(frozen=True)
class NetworkScorer:
    cascade: Cascade

    @property
    def flank(self) -> int:
        return self.cascade.flank

    def score(self, contexts: Contexts, own: OwnColumns) -> Scores:
        if contexts.flank >= self.flank and len(contexts.codes) <= 4 * BATCH_SIZE:
            return logistic(self.cascade.score(contexts.codes, contexts.centres))
        log_odds = np.empty(len(contexts), np.float32)
        step = BATCH_SIZE // (2 * self.flank + 1)
        for start in range(0, len(contexts), step):
            cut = Contexts.of_windows(contexts[start : start + step].windows(self.flank))
            log_odds[start : start + step] = self.cascade.score(cut.codes, cut.centres)
        return logistic(log_odds)

    def to_payload(self) -> dict[str, Any]:
        return self.cascade.to_payload()


@dataclass(frozen=True)
class FeatureScorer:
    features: FeatureSet
    own_columns: tuple[str, ...]
    classifier: Form

    @property
    def flank(self) -> int:
        return self.features.flank

    def score(self, contexts: Contexts, own: OwnColumns) -> Scores:
        scores = np.empty(len(contexts))
        for rows in self.features.chunks(len(contexts)):
            values = self.features.transform(contexts[rows].windows(self.flank))
            if self.own_columns:
                values = np.column_stack([values, *(own[name][rows] for name in self.own_columns)])
            scores[rows] = self.classifier.score(values)
        return scores

    def to_payload(self) -> dict[str, Any]:
        return {
            "form": self.classifier.form,
            "classifier": {
                f.name: getattr(self.classifier, f.name) for f in fields(self.classifier)
            },
            "propensities": {psp.spec: psp.table for psp in self.features.propensities},
        }


def scorer_from_payload(payload: Payload, recipe: Recipe) -> Scorer:
    if recipe.classifier == NETWORK:
        return NetworkScorer(Cascade.from_payload(payload))
    require(recipe.encodings, "the recipe has no encoding")
    try:
        features = recipe.feature_set(recipe.flank)
    except InputError as error:
        raise DamagedModelError(str(error)) from None
    tables = field(payload, "propensities", dict)
    for psp in features.propensities:
        psp.table = array(tables, psp.spec, np.float64, *psp.table_shape(features.width))
    form = field(payload, "form", str)
    require(form in _FORMS, "the classifier has an unknown form")
    count = len(features.names) + len(recipe.own_columns)
    classifier = _FORMS[form].from_payload(field(payload, "classifier", dict), count)
    return FeatureScorer(features, recipe.own_columns, classifier)
