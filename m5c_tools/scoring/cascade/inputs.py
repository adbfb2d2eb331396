"""The kinds of input to a network. Each adds whole numbers to the hidden units of each site."""

from collections.abc import Iterator
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from m5c_tools.scoring.cascade import composition
from m5c_tools.scoring.cascade.helices import (
    MAX_SCORE,
    PAIR_STATES,
    TRIPLES_PER_TABLE,
    HelixFamily,
    HelixScorer,
    largest_score,
)
from m5c_tools.scoring.cascade.sites import LETTERS, TILE_STEP, Floats, Sites, fold_triples, lookup
from m5c_tools.scoring.payload import Payload, array, field, require

Hidden = NDArray[np.int16]

# Weights of counts and of helix scores are whole multiples of 1 / FINE. A sum of such terms that
# stays within int16 is exact in float32, in whatever order BLAS adds it up.
FINE = 256
MAX_POSITIONS = 64
MAX_BANDS = 16
MAX_DETECTORS = 32
MAX_ARM = 24
MAX_REGISTERS = 64


class Input(Protocol):
    def __init__(self, payload: Payload, units: int, flank: int) -> None: ...

    def terms(self, sites: Sites) -> Iterator[Hidden]: ...


def _fine_weights(payload: Payload, rows: int, units: int, largest_input: int) -> Floats:
    weights = array(payload, "weights", np.int32, rows, units) / FINE
    require(np.abs(weights).sum(axis=0).max() * largest_input < 2**30, "a weight is too large")
    return weights.astype(np.float32)


class Motif:
    """A weight for each 3-mer at each offset. Three offsets fold into one table of 5-mers."""

    def __init__(self, payload: Payload, units: int, flank: int) -> None:
        first = field(payload, "first", int)
        weights = array(payload, "weights", np.int16, None, LETTERS, LETTERS, LETTERS, units)
        require(0 < len(weights) <= MAX_POSITIONS, "a motif has a wrong length")
        require(-flank <= first < flank - len(weights), "a motif does not fit")
        weights = np.concatenate((weights, np.zeros((2, *weights.shape[1:]), np.int16)))
        self._tables = {
            first + start: fold_triples(weights[start : start + 3])
            for start in range(0, len(weights) - 2, 3)
        }

    def terms(self, sites: Sites) -> Iterator[Hidden]:
        for offset, table in self._tables.items():
            yield lookup(table, sites.at(sites.tiles, offset))


class Boxes:
    """One measure of composition over nested boxes: cheap enough for every C."""

    def __init__(self, payload: Payload, units: int, flank: int) -> None:
        self._values = array(payload, "base_values", np.uint8, LETTERS)
        require(self._values.max() <= composition.MAX_BASE_VALUE, "a base value is too large")
        self._radii: list[int] = array(payload, "radii", np.int32, None).tolist()
        widest = min(flank, composition.MAX_RADIUS)
        allowed = {2**power for power in range(widest.bit_length())}
        require(self._radii == sorted(allowed.intersection(self._radii)), "a box does not fit")
        weights = _fine_weights(
            payload, len(self._radii), units, 2 * widest * composition.MAX_BASE_VALUE
        )
        self._tables = [
            np.outer(np.arange(2 * radius * composition.MAX_BASE_VALUE + 1), row).astype(np.int16)
            for radius, row in zip(self._radii, weights, strict=True)
        ]

    def terms(self, sites: Sites) -> Iterator[Hidden]:
        return map(lookup, self._tables, composition.box_sums(sites, self._values, self._radii))


class Bands:
    """Dinucleotide counts in stretches on either side."""

    def __init__(self, payload: Payload, units: int, flank: int) -> None:
        bands = array(payload, "bands", np.int32, None, 2)
        require(0 < len(bands) <= MAX_BANDS, "wrong number of bands")
        self._bands: list[list[int]] = bands.tolist()
        for first, last in self._bands:
            require(first % TILE_STEP == last % TILE_STEP == 0, "a band splits a tile")
            require(0 < last - first <= composition.MAX_BAND, "a band has a wrong length")
            require(-flank <= first and last <= flank, "a band does not fit")
        self._weights = _fine_weights(
            payload, len(bands) * composition.DINUCLEOTIDES, units, composition.MAX_BAND
        )

    def terms(self, sites: Sites) -> Iterator[Hidden]:
        counts = composition.band_counts(sites, self._bands)
        yield (counts.astype(np.float32) @ self._weights).astype(np.int16)


class Helices:
    """Detectors that each report how well the helices of one family suit them."""

    def __init__(self, payload: Payload, units: int, flank: int) -> None:
        self._family = family = HelixFamily(*(field(payload, k, int) for k in HelixFamily._fields))
        arms = range(TRIPLES_PER_TABLE + 2, MAX_ARM, TRIPLES_PER_TABLE)
        require(family.arm_length in arms, "a helix has a wrong length")
        require(0 < family.registers <= MAX_REGISTERS, "a helix has a wrong number of registers")
        reach = max(abs(family.arm_start), abs(family.first_register))
        require(reach <= MAX_REGISTERS, "a helix is too far away")
        bias = array(payload, "register_bias", np.int16, family.registers, None)
        detectors = bias.shape[1]
        require(0 < detectors <= MAX_DETECTORS, "wrong number of helix detectors")
        shape = (family.arm_length - 2, PAIR_STATES, PAIR_STATES, PAIR_STATES, detectors)
        steps = array(payload, "detectors", np.int16, *shape)
        require(largest_score(steps, bias).max() <= MAX_SCORE, "a helix score is too large")
        self._scorer = HelixScorer(steps, bias)
        self._weights = _fine_weights(payload, detectors, units, 2**15)

    def terms(self, sites: Sites) -> Iterator[Hidden]:
        yield (self._scorer.scores(self._family.pairs(sites)) @ self._weights).astype(np.int16)


KINDS: dict[str, type[Input]] = {"motif": Motif, "boxes": Boxes, "bands": Bands, "helices": Helices}
