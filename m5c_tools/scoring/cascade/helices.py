"""The helices that a stretch near the C could form with each possible partner."""

from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from m5c_tools.formats.alphabet import Codes
from m5c_tools.scoring.cascade.sites import Floats, Sites, lookup

MAX_STRENGTH = 3
MIN_LOOP = 3

# A byte holds a base's pair strength with A, C, G and U (GC 3, AU 2, GU 1), two bits each.
# Multiplying by the other base's selector moves the right two bits to the top.
_STRENGTHS = np.array([0b00_00_00_10, 0b00_00_11_00, 0b00_11_00_01, 0b10_00_01_00, 0], np.uint8)
_SELECTORS = np.array([1, 4, 16, 64, 0], np.uint8)


class HelixFamily(NamedTuple):
    """Helices whose 5' arm is fixed. In register r, offset i pairs with offset r - i."""

    arm_start: int
    arm_length: int
    first_register: int
    registers: int

    @property
    def channels(self) -> int:
        return 2 * self.arm_length - 2

    def pairing(self, sites: Sites) -> Floats:
        """Channel x register x site: each pair's strength, then that of each three in a stack."""
        arm = range(self.arm_start, self.arm_start + self.arm_length)
        partners = range(
            self.first_register - arm[-1], self.first_register + self.registers - arm[0]
        )
        strengths = lookup(_STRENGTHS, sites.bases(partners))
        opposite = sliding_window_view(strengths, self.registers, axis=0)[::-1].swapaxes(1, 2)
        planes: Codes = np.empty((self.channels, self.registers, len(sites.starts)), np.uint8)
        pairs, stacks = planes[: len(arm)], planes[len(arm) :]
        np.multiply(opposite, lookup(_SELECTORS, sites.bases(arm))[:, None], out=pairs)
        pairs >>= 6
        for row, offset in enumerate(arm):
            pairs[row, : max(0, 2 * offset + MIN_LOOP + 1 - self.first_register)] = 0
        np.minimum(pairs[:-2], pairs[2:], out=stacks)
        np.minimum(stacks, pairs[1:-1], out=stacks)
        return planes.astype(np.float32)


def register_scores(pairing: Floats, weights: Floats, register_bias: Floats) -> Floats:
    """Detector x register x site: how well each helix suits each detector."""
    scores = (weights @ pairing.reshape(len(pairing), -1)).reshape(-1, *pairing.shape[1:])
    scores += register_bias[:, :, None]
    return scores
