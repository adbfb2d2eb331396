"""The helices that a stretch near the C could form with each possible partner."""

from typing import Any, NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from m5c_tools.formats.alphabet import Codes
from m5c_tools.scoring.cascade.sites import Sites, fold_triples, lookup

PAIR_STATES = 4  # None, GU, AU, GC.
MIN_LOOP = 3
TRIPLES_PER_TABLE = 4

# A byte holds a base's pair state with A, C, G and U, two bits each. Multiplying by the other
# base's selector moves the right two bits to the top.
_STATES = np.array([0b00_00_00_10, 0b00_00_11_00, 0b00_11_00_01, 0b10_00_01_00, 0], np.uint8)
_SELECTORS = np.array([1, 4, 16, 64, 0], np.uint8)


class HelixFamily(NamedTuple):
    """Helices whose 5' arm is fixed. In register r, offset i pairs with offset r - i."""

    arm_start: int
    arm_length: int
    first_register: int
    registers: int

    def triples(self, sites: Sites) -> Codes:
        """Step x register x site: the states of three consecutive pairs, as a base-4 number."""
        arm = range(self.arm_start, self.arm_start + self.arm_length)
        partners = range(
            self.first_register - arm[-1], self.first_register + self.registers - arm[0]
        )
        states = lookup(_STATES, sites.bases(partners))
        opposite = sliding_window_view(states, self.registers, axis=0)[::-1].swapaxes(1, 2)
        pairs = np.multiply(opposite, lookup(_SELECTORS, sites.bases(arm))[:, None], order="C")
        pairs >>= 6
        for row, offset in enumerate(arm):
            pairs[row, : max(0, 2 * offset + MIN_LOOP + 1 - self.first_register)] = 0
        triples: Codes = pairs[:-2] * PAIR_STATES
        triples += pairs[1:-1]
        triples *= PAIR_STATES
        triples += pairs[2:]
        return triples


def helix_tables(weights: NDArray[Any]) -> list[NDArray[Any]]:
    """One table per six pairs, from weights by step, three pair states and detector."""
    return [fold_triples(part) for part in np.split(weights, len(weights) // TRIPLES_PER_TABLE)]


def register_scores(
    triples: Codes, tables: list[NDArray[Any]], register_bias: NDArray[Any]
) -> NDArray[Any]:
    """Register x site x detector: how well each helix suits each detector."""
    _, registers, count = triples.shape
    scores = lookup(register_bias, np.arange(registers).repeat(count).reshape(registers, count))
    for table, part in zip(tables, np.split(triples, len(tables)), strict=True):
        six_pairs = part[0].astype(np.uint16)
        six_pairs *= PAIR_STATES**3
        six_pairs += part[-1]
        scores += lookup(table, six_pairs)
    return scores
