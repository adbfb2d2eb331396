"""Helix detectors: learnt weights along a stem, reported for the partner that suits them best."""

import numpy as np
from numpy.typing import NDArray

from m5c_tools.scoring.cascade.helices import (
    PAIR_STATES,
    HelixFamily,
    helix_tables,
    register_scores,
)
from m5c_tools.scoring.cascade.sites import Floats, Sites
from m5c_tools.training.cascade.features import Folded, Reals

# NSUN2 methylates the 5' foot of a hairpin, and NSUN6 a hairpin's loop.
FAMILIES = (
    HelixFamily(arm_start=-1, arm_length=10, first_register=11, registers=38),
    HelixFamily(arm_start=-14, arm_length=14, first_register=-4, registers=18),
)
_STEPS_PER_UNIT = 128
_TRIPLE = (PAIR_STATES,) * 3


def _triple_features() -> Floats:
    """What a detector may weigh in three consecutive pairs: their strength and their stacking."""
    states = np.indices(_TRIPLE).reshape(3, -1)
    strengths = np.array([0, 0.3, 0.5, 1])[states]
    paired = states > 0
    stacks = np.sqrt(strengths[:-1] * strengths[1:])
    columns = [*strengths / 2, states[1] == 1, *stacks, paired.all(axis=0), strengths.min(axis=0)]
    return (np.stack(columns, axis=1) / 2).astype(np.float32)


_FEATURES = _triple_features()


class Detectors:
    def __init__(self, family: HelixFamily, count: int, sample: Sites, rng: np.random.Generator):
        self._family = family
        shape = (family.arm_length - 2, _FEATURES.shape[1], count)
        self.weights = rng.normal(0.1, 0.2, shape).astype(np.float32)
        self.bias = rng.normal(0, 0.1, (family.registers, count)).astype(np.float32)
        self.bias -= self.forward(sample).mean(axis=0)

    def _by_triple(self) -> Floats:
        return (_FEATURES @ self.weights).reshape(len(self.weights), *_TRIPLE, -1)

    def forward(self, sites: Sites) -> Floats:
        """A site x detector matrix."""
        self._triples = self._family.triples(sites)
        scores = register_scores(self._triples, helix_tables(self._by_triple()), self.bias)
        best: Floats = scores.max(axis=0)
        registers = np.arange(len(scores), dtype=np.uint8)[:, None, None]
        self._chosen = ((scores == best) * registers).max(axis=0).astype(np.intp)
        return best

    def gradients(self, upstream: Floats) -> list[Floats]:
        """For the weights and the bias, given those for the last `forward`'s result."""
        sites, count = upstream.shape
        flat = upstream.ravel().astype(np.float64)

        def totals(rows: NDArray[np.integer], length: int) -> Floats:
            cells = (rows * np.intp(count) + np.arange(count)).ravel()
            return np.bincount(cells, flat, length * count).reshape(-1, count).astype(np.float32)

        chosen = self._chosen * sites + np.arange(sites)[:, None]
        by_triple = np.stack([totals(step.take(chosen), len(_FEATURES)) for step in self._triples])
        return [_FEATURES.T @ by_triple, totals(self._chosen, len(self.bias))]

    def fold(self, weights: Reals) -> Folded:
        detectors = np.rint(self._by_triple() * _STEPS_PER_UNIT)
        bias = np.rint(self.bias * _STEPS_PER_UNIT)
        largest = np.abs(detectors).max(axis=(1, 2, 3)).sum(axis=0) + np.abs(bias).max(axis=0)
        fields = {
            "kind": "helices",
            **self._family._asdict(),
            "detectors": detectors.astype(np.int16),
            "register_bias": bias.astype(np.int16),
        }
        per_step = weights / _STEPS_PER_UNIT
        return Folded(fields, per_step, largest @ np.abs(per_step))
