"""Helix detectors: learnt weights along a stem, pooled over the possible partners."""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from m5c_tools.scoring.cascade.helices import (
    MAX_SCORE,
    PAIR_STATES,
    STEPS_PER_DOUBLING,
    HelixFamily,
    HelixScorer,
    largest_score,
    log_of,
    triples,
)
from m5c_tools.scoring.cascade.sites import Floats, Sites
from m5c_tools.training.cascade.features import Folded, Reals

# NSUN2 methylates the 5' foot of a hairpin, and NSUN6 a hairpin's loop.
FAMILIES = (
    HelixFamily(arm_start=-1, arm_length=10, first_register=11, registers=38),
    HelixFamily(arm_start=-14, arm_length=14, first_register=-4, registers=18),
)
_STEPS_PER_UNIT = 2 * STEPS_PER_DOUBLING
_BIAS_SHARES = 3  # Of the range of a score, the bias may take as much as three steps.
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
        self._family, self._rng = family, rng
        shape = (family.arm_length - 2, _FEATURES.shape[1], count)
        self.weights = rng.normal(0.1, 0.2, shape).astype(np.float32)
        self.bias = rng.normal(0, 0.1, (family.registers, count)).astype(np.float32)
        self.bias -= self.forward(sample).mean(axis=0)

    def _rounded(self) -> tuple[NDArray[np.int16], NDArray[np.int16]]:
        """The weights by step and pair states, and the bias, as the scorer holds them."""
        by_triple = (_FEATURES @ self.weights).reshape(len(self.weights), *_TRIPLE, -1)
        limit = MAX_SCORE // (len(by_triple) + _BIAS_SHARES)

        def whole(values: Floats, most: int) -> NDArray[np.int16]:
            return np.rint(values * _STEPS_PER_UNIT).clip(-most, most).astype(np.int16)

        return whole(by_triple, limit), whole(self.bias, _BIAS_SHARES * limit)

    def forward(self, sites: Sites) -> Floats:
        """A site x detector matrix."""
        self._pairs = self._family.pairs(sites)
        running = HelixScorer(*self._rounded()).odds(self._pairs)
        for earlier, later in pairwise(running):
            later += earlier
        # One partner, drawn by its odds, gives the gradient without bias at a fraction of the cost.
        draws = running[-1] * self._rng.random(running[-1].shape, np.float32)
        self._chosen = (running < draws).sum(axis=0, dtype=np.uint8).astype(np.intp)
        return log_of(running[-1]) / np.float32(_STEPS_PER_UNIT)

    def gradients(self, upstream: Floats) -> list[Floats]:
        """For the weights and the bias, given those for the last `forward`'s result."""
        sites, count = upstream.shape
        flat = upstream.ravel().astype(np.float64)

        def totals(rows: NDArray[np.integer], length: int) -> Floats:
            cells = (rows * np.intp(count) + np.arange(count)).ravel()
            return np.bincount(cells, flat, length * count).reshape(-1, count).astype(np.float32)

        chosen = self._chosen * sites + np.arange(sites)[:, None]
        states = triples(self._pairs.reshape(len(self._pairs), -1).take(chosen, axis=1))
        by_triple = np.stack([totals(step, len(_FEATURES)) for step in states])
        return [_FEATURES.T @ by_triple, totals(self._chosen, len(self.bias))]

    def fold(self, weights: Reals) -> Folded:
        detectors, bias = self._rounded()
        largest = largest_score(detectors, bias) + STEPS_PER_DOUBLING * (np.log2(len(bias)) + 1)
        fields = {
            "kind": "helices",
            **self._family._asdict(),
            "detectors": detectors,
            "register_bias": bias,
        }
        per_step = weights / _STEPS_PER_UNIT
        return Folded(fields, per_step, largest @ np.abs(per_step))
