"""The helices that a stretch near the C could form with each possible partner."""

from typing import Any, NamedTuple

import numpy as np
from numpy.lib.stride_tricks import as_strided
from numpy.typing import NDArray

from m5c_tools.formats.alphabet import Codes
from m5c_tools.scoring.cascade.sites import Floats, Sites, fold_triples, lookup

PAIR_STATES = 4  # None, GU, AU, GC.
MIN_LOOP = 3
TRIPLES_PER_TABLE = 4
# A helix's score is the log of its odds, in steps of which this many double them.
STEPS_PER_DOUBLING = 128
MAX_SCORE = 120 * STEPS_PER_DOUBLING  # Up to here, 64 odds add up within float32's range.

# A byte holds a base's pair state with A, C, G and U, two bits each. Multiplying by the other
# base's selector moves the right two bits to the top.
_STATES = bytes([0b00_00_00_10, 0b00_00_11_00, 0b00_11_00_01, 0b10_00_01_00]).ljust(256, b"\0")
_SELECTORS = bytes([1, 4, 16, 64]).ljust(256, b"\0")
_SCORE_OF_ONE = 127 * STEPS_PER_DOUBLING  # float32's exponent bias.
_HELICES_AT_ONCE = 1 << 13


class HelixFamily(NamedTuple):
    """Helices whose 5' arm is fixed. In register r, offset i pairs with offset r - i."""

    arm_start: int
    arm_length: int
    first_register: int
    registers: int

    def pairs(self, sites: Sites) -> Codes:
        """Arm offset x register x site: the state of each pair."""
        arm = range(self.arm_start, self.arm_start + self.arm_length)
        partners = range(
            self.first_register - arm[-1], self.first_register + self.registers - arm[0]
        )
        states = _translated(sites.bases(partners), _STATES)
        count = states.shape[1]
        opposite = as_strided(states, (len(arm), self.registers, count), (count, count, 1))[::-1]
        selectors = _translated(sites.bases(arm), _SELECTORS)
        pairs: Codes = np.multiply(opposite, selectors[:, None], order="C")
        pairs >>= 6
        for row, offset in enumerate(arm):
            pairs[row, : max(0, 2 * offset + MIN_LOOP + 1 - self.first_register)] = 0
        return pairs


def _translated(bases: Codes, table: bytes) -> Codes:
    # Several times as fast as a look-up by numpy, which first widens each byte to an index.
    return np.frombuffer(bases.tobytes().translate(table), np.uint8).reshape(bases.shape)


def triples(pairs: Codes, stride: int = 1) -> Codes:
    """The states of three consecutive pairs as a base-4 number, from every `stride`-th pair."""
    numbers: Codes = pairs[:-2:stride] * PAIR_STATES
    numbers += pairs[1:-1:stride]
    numbers *= PAIR_STATES
    numbers += pairs[2::stride]
    return numbers


class HelixScorer:
    """Detectors that each add up the odds of a site's helices, as a partition function does.

    Odds and their log are float32's own bits, read as a number. That is within 6% of the true
    power of two and, unlike `exp` and `log`, the same on every CPU.
    """

    def __init__(self, weights: NDArray[np.int16], register_bias: NDArray[np.int16]) -> None:
        """`weights` are by step, three pair states and detector. Six pairs fold into one table."""
        parts = np.split(weights, len(weights) // TRIPLES_PER_TABLE)
        self._tables = [fold_triples(part) for part in parts]
        self._bias = register_bias + np.int16(_SCORE_OF_ONE)

    def odds(self, pairs: Codes, registers: slice = slice(None)) -> Floats:
        """Register x site x detector."""
        scores: NDArray[Any] = self._bias[registers, None].repeat(pairs.shape[2], axis=1)
        for number, table in enumerate(self._tables):
            first = number * TRIPLES_PER_TABLE
            high, low = triples(pairs[first : first + 6, registers], stride=3)
            six_pairs = high.astype(np.uint16)
            six_pairs *= PAIR_STATES**3
            six_pairs += low
            scores += lookup(table, six_pairs)
        bits = scores.astype(np.int32)
        bits <<= 16
        return bits.view(np.float32)

    def scores(self, pairs: Codes) -> Floats:
        """Site x detector: the log of the summed odds, in whole steps."""
        _, registers, count = pairs.shape
        totals = np.zeros((count, self._bias.shape[1]), np.float32)
        block = _HELICES_AT_ONCE // count + 1
        for first in range(0, registers, block):
            for odds in self.odds(pairs, slice(first, first + block)):
                totals += odds
        return log_of(totals)


def log_of(odds: Floats) -> Floats:
    return ((odds.view(np.int32) >> 16) - _SCORE_OF_ONE).astype(np.float32)


def largest_score(weights: NDArray[Any], register_bias: NDArray[Any]) -> NDArray[Any]:
    """For each detector, a bound on the size of one helix's score."""
    steps, bias = np.abs(weights, dtype=float), np.abs(register_bias, dtype=float)
    bound: NDArray[Any] = steps.max(axis=(1, 2, 3)).sum(axis=0) + bias.max(axis=0)
    return bound
