"""Helix detectors: learnt weights along a stem, reported for the partner that suits them best."""

import numpy as np

from m5c_tools.scoring.cascade.helices import MAX_STRENGTH, HelixFamily, register_scores
from m5c_tools.scoring.cascade.sites import Floats, Sites
from m5c_tools.training.cascade.features import Folded, Reals

# NSUN2 methylates the 5' foot of a hairpin, and NSUN6 a hairpin's loop.
FAMILIES = (
    HelixFamily(arm_start=-1, arm_length=9, first_register=11, registers=28),
    HelixFamily(arm_start=-12, arm_length=11, first_register=-3, registers=12),
)
_STEPS_PER_UNIT = 128
_PAIR_SCALE = np.float32(1 / 2)


class Detectors:
    def __init__(self, family: HelixFamily, count: int, sample: Sites, rng: np.random.Generator):
        self._family = family
        self.weights = rng.normal(0.15, 0.2, (count, family.channels)).astype(np.float32)
        self.bias = rng.normal(0, 0.1, (count, family.registers)).astype(np.float32)
        self.bias -= self.forward(sample).mean(axis=0)[:, None]

    def forward(self, sites: Sites) -> Floats:
        """A site x detector matrix."""
        self._pairing = self._family.pairing(sites)
        self._scores = register_scores(self._pairing, self.weights * _PAIR_SCALE, self.bias)
        self._best: Floats = self._scores.max(axis=1)
        return self._best.T

    def gradients(self, upstream: Floats) -> list[Floats]:
        """For the weights and the bias, given those for the last `forward`'s result."""
        chosen = (self._scores == self._best[:, None]) * np.ascontiguousarray(upstream.T)[:, None]
        pairing = self._pairing.reshape(len(self._pairing), -1)
        return [chosen.reshape(len(chosen), -1) @ pairing.T * _PAIR_SCALE, chosen.sum(axis=2)]

    def fold(self, weights: Reals) -> Folded:
        detectors = np.rint(self.weights * _PAIR_SCALE * _STEPS_PER_UNIT)
        bias = np.rint(self.bias * _STEPS_PER_UNIT)
        largest = MAX_STRENGTH * np.abs(detectors).sum(axis=1) + np.abs(bias).max(axis=1)
        fields = {
            "kind": "helices",
            **self._family._asdict(),
            "detectors": detectors.astype(np.int16),
            "register_bias": bias.astype(np.int16),
        }
        per_step = weights / _STEPS_PER_UNIT
        return Folded(fields, per_step, largest @ np.abs(per_step))
