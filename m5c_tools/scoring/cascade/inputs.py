"""The kinds of input to a network. Each adds whole numbers to the hidden units of each site."""

from collections.abc import Iterator
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from m5c_tools.scoring.cascade import composition
from m5c_tools.scoring.cascade.helices import HelixFamily, register_scores
from m5c_tools.scoring.cascade.sites import LETTERS, TILE, TILE_STEP, Floats, Sites, lookup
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


def _fine_weights(payload: Payload, rows: int, units: int) -> Floats:
    return array(payload, "weights", np.int32, rows, units).astype(np.float32) / FINE


class Motif:
    """A weight for each dinucleotide at each offset, folded into one table per tile."""

    def __init__(self, payload: Payload, units: int, flank: int) -> None:
        weights = array(payload, "weights", np.int16, None, LETTERS, LETTERS, units)
        radius, odd = divmod(len(weights), 2)
        require(not odd and 0 < radius <= min(flank, MAX_POSITIONS // 2), "a motif does not fit")
        self._tables = {}
        for start in range(0, len(weights), TILE_STEP):
            table = np.zeros((LETTERS, units), np.int16)
            for step in range(start, start + TILE_STEP):
                pair = weights[step] if step < len(weights) else np.zeros_like(weights[0])
                table = table[..., None, :] + pair
            self._tables[start - radius] = table.reshape(LETTERS**TILE, units)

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
        weights = _fine_weights(payload, len(self._radii), units)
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
            whole_tiles = last - first in range(TILE_STEP, composition.MAX_BAND + 1, TILE_STEP)
            require(whole_tiles and -flank <= first and last <= flank, "a band does not fit")
        self._weights = _fine_weights(payload, len(bands) * composition.DINUCLEOTIDES, units)

    def terms(self, sites: Sites) -> Iterator[Hidden]:
        counts = composition.band_counts(sites, self._bands)
        yield (counts.astype(np.float32) @ self._weights).astype(np.int16)


class Helices:
    """Detectors that each report the helix of one family that suits them best."""

    def __init__(self, payload: Payload, units: int, flank: int) -> None:
        self._family = family = HelixFamily(*(field(payload, k, int) for k in HelixFamily._fields))
        require(3 <= family.arm_length <= MAX_ARM, "a helix has a wrong length")
        require(0 < family.registers <= MAX_REGISTERS, "a helix has a wrong number of registers")
        reach = max(abs(family.arm_start), abs(family.first_register))
        require(reach <= MAX_REGISTERS, "a helix is too far away")
        detectors = array(payload, "detectors", np.int16, None, family.channels)
        require(0 < len(detectors) <= MAX_DETECTORS, "wrong number of helix detectors")
        bias = array(payload, "register_bias", np.int16, len(detectors), family.registers)
        self._detectors, self._bias = detectors.astype(np.float32), bias.astype(np.float32)
        self._weights = _fine_weights(payload, len(detectors), units)

    def terms(self, sites: Sites) -> Iterator[Hidden]:
        scores = register_scores(self._family.pairing(sites), self._detectors, self._bias)
        yield (scores.max(axis=1).T @ self._weights).astype(np.int16)


KINDS: dict[str, type[Input]] = {"motif": Motif, "boxes": Boxes, "bands": Bands, "helices": Helices}
