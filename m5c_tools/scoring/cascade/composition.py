"""Base composition of the wide surroundings of a C."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from m5c_tools.formats.alphabet import Codes, N
from m5c_tools.scoring.cascade.sites import LETTERS, TILE, TILE_STEP, Sites, lookup

DINUCLEOTIDES = 16
MAX_BAND = 252  # Counts are bytes.
MAX_BASE_VALUE = 15
MAX_RADIUS = 128


def _tile_counts() -> Codes:
    """How often each of the 16 dinucleotides occurs in each tile."""
    one_hot = np.eye(LETTERS, N, dtype=np.uint8)
    pair = np.kron(one_hot, one_hot).reshape(LETTERS, LETTERS, DINUCLEOTIDES)
    bases = np.indices((LETTERS,) * TILE, sparse=True)
    counts = np.zeros((*(LETTERS,) * TILE, DINUCLEOTIDES), np.uint8)
    for first, second in pairwise(bases):
        counts += pair[first, second]
    return counts.reshape(-1, DINUCLEOTIDES)


_TILE_COUNTS = _tile_counts()


def band_counts(sites: Sites, bands: Sequence[Sequence[int]]) -> Codes:
    """A site x (band, dinucleotide) matrix. A band is its first and last offset.

    Both are multiples of `TILE_STEP`.
    """
    counts = np.empty((len(bands), len(sites.starts), DINUCLEOTIDES), np.uint8)
    start = min(first for first, _ in bands)
    tiles = sites.across(sites.tiles, range(start, max(last for _, last in bands), TILE_STEP))
    for band, (first, last) in zip(counts, bands, strict=True):
        rows = tiles[(first - start) // TILE_STEP : (last - start) // TILE_STEP]
        np.add.reduce(lookup(_TILE_COUNTS, rows), axis=0, out=band)
    # As one 16-byte item each, the counts change axes in a fifth of the time.
    by_site: Codes = np.ascontiguousarray(counts.view(np.complex128)[:, :, 0].T).view(np.uint8)
    return by_site


def box_sums(
    sites: Sites, base_values: Codes, radii: Sequence[int]
) -> list[NDArray[np.unsignedinteger]]:
    """For each radius, the sum of the bases' values at offsets from -radius to radius - 1.

    Radii are ascending powers of two. Doubling a box over the whole sequence is one SIMD pass,
    which is far cheaper than a running sum.
    """
    box: NDArray[np.unsignedinteger] = np.zeros_like(sites.codes)
    for base, value in enumerate(base_values):
        box += (sites.codes == base).view(np.uint8) * value
    width = 1
    sums = []
    for radius in radii:
        while width < 2 * radius:
            box = box.astype(np.min_scalar_type(2 * width * MAX_BASE_VALUE), copy=False)
            box = box[:-width] + box[width:]
            width *= 2
        sums.append(sites.at(box, -radius))
    return sums
