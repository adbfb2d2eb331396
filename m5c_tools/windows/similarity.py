"""Finding near-identical windows without comparing every pair.

Identity is the share of the central 41 nt (or of a narrower window) that match when two windows
are laid over each other at the best shift, without gaps. N matches nothing.
"""

from collections.abc import Iterator
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from m5c_tools.errors import InputError
from m5c_tools.formats.alphabet import N
from m5c_tools.limits import MAX_COMPARED
from m5c_tools.windows.contexts import SHOWN_FLANK, Contexts

# Three rows of one bit per position: a base's low bit, its high bit, and whether it is N.
Planes = NDArray[np.uint64]
Pairs = tuple[NDArray[np.intp], NDArray[np.intp]]

MIN_IDENTITY = 0.8
_CHUNK = 1 << 13
_MIXERS = np.array([0x9E3779B97F4A7C15, 0xD1B54A32D192ED03, 0x8CB92BA72F3D8DD7], np.uint64)


def compared_width(contexts: Contexts) -> int:
    return 2 * min(contexts.flank, SHOWN_FLANK) + 1


def fingerprints(contexts: Contexts) -> NDArray[np.uint64]:
    """A 64-bit hash of the compared part of each window."""
    hashes = np.empty(len(contexts), np.uint64)
    for start in range(0, len(contexts), _CHUNK):
        hashes[start : start + _CHUNK] = _MIXERS @ _planes(contexts[start : start + _CHUNK])
    return hashes


def is_among(hashes: NDArray[np.uint64], ordered: NDArray[np.uint64]) -> NDArray[np.bool_]:
    """Like `np.isin`, for a set that is sorted once and asked often."""
    if not len(ordered):
        return np.zeros(len(hashes), bool)
    return ordered.take(np.searchsorted(ordered, hashes), mode="clip") == hashes


def first_copies(contexts: Contexts) -> NDArray[np.intp]:
    """For each window, the first one with the same compared part (often itself)."""
    return first_equal(fingerprints(contexts))


def first_equal(values: NDArray[Any]) -> NDArray[np.intp]:
    """For each value, the index of its first occurrence."""
    _, firsts, which = np.unique(values, return_index=True, return_inverse=True)
    return firsts[which]


def similar_pairs(contexts: Contexts, identity: float) -> Pairs:
    """Pairs (earlier, later) with at least this identity. Copies pair with their first only."""
    planes = _planes(contexts)
    firsts = first_copies(contexts)
    is_first = firsts == np.arange(len(firsts))
    distinct = np.flatnonzero(is_first)
    width = compared_width(contexts)
    allowed = int(width * (1 - identity) + 1e-9)
    keys = firsts[~is_first] * len(firsts) + np.flatnonzero(~is_first)
    for shift in range(allowed + 1):
        for one, other in _matches(planes[:, distinct], width - shift, shift, allowed - shift):
            one, other = distinct[np.minimum(one, other)], distinct[np.maximum(one, other)]
            keys = np.union1d(keys, one * len(firsts) + other)
    return np.divmod(np.sort(keys), max(len(firsts), 1))


def non_redundant(contexts: Contexts, identity: float) -> NDArray[np.bool_]:
    """Keeps each window unless it reaches this identity with an earlier one that was kept."""
    if len(contexts) > MAX_COMPARED:
        raise InputError(
            f"--max-identity compares at most {MAX_COMPARED:,} windows of a class, not "
            f"{len(contexts):,}. Lower --negative-ratio."
        )
    kept: NDArray[np.bool_] = first_copies(contexts) == np.arange(len(contexts))
    earlier, later = similar_pairs(contexts, identity)
    for window, start, count in zip(
        *np.unique(earlier, return_index=True, return_counts=True), strict=True
    ):
        if kept[window]:
            kept[later[start : start + count]] = False
    return kept


def _planes(contexts: Contexts) -> Planes:
    windows = np.zeros((len(contexts), 64), np.uint8)
    windows[:, : compared_width(contexts)] = contexts.windows(compared_width(contexts) // 2)
    bits = [np.packbits(windows & bit, bitorder="little") for bit in (1, 2, N)]
    return np.stack(bits).view("<u8")


def _matches(planes: Planes, overlap: int, shift: int, mismatches: int) -> Iterator[Pairs]:
    """Windows whose start matches another's from `shift` on, but for so many mismatches."""
    count = planes.shape[1]
    if shift:
        planes = np.hstack([planes & np.uint64((1 << overlap) - 1), planes >> np.uint64(shift)])
    low, high, unknown = planes
    # Of mismatches + 2 stretches, two must be exact, so only such windows are compared.
    stretches = np.array_split(np.arange(overlap), mismatches + 2)
    masks = [sum(1 << int(position) for position in stretch) for stretch in stretches]
    for pair in combinations(masks, 2):
        mask = np.uint64(sum(pair))
        rows = np.flatnonzero(unknown & mask == 0)
        keys = ((low[rows] & mask) * _MIXERS[0]) ^ (high[rows] & mask)
        order = np.argsort(keys)
        rows, keys = rows[order], keys[order]
        found = []
        for left, right in _equal_neighbours(keys, planes[:, rows], mismatches):
            one, other = rows[left], rows[right]
            wanted = one % count != other % count
            if shift:
                wanted &= (one < count) != (other < count)
            found.append(np.stack([one[wanted], other[wanted]]) % count)
        if found:
            one, other = np.hstack(found)
            yield one, other


def _equal_neighbours(keys: NDArray[np.uint64], planes: Planes, mismatches: int) -> Iterator[Pairs]:
    low, high, unknown = planes
    left = np.arange(len(keys))
    for lag in range(1, len(keys)):
        left = left[: np.searchsorted(left, len(keys) - lag)]
        left = left[keys[left] == keys[left + lag]]
        if not len(left):
            return
        right = left + lag
        differing = (low[left] ^ low[right]) | (high[left] ^ high[right])
        close = np.bitwise_count(differing | unknown[left] | unknown[right]) <= mismatches
        if close.any():
            yield left[close], right[close]
