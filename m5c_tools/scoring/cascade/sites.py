"""The Cs to score, with fast access to what lies at a fixed offset from each."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from m5c_tools.formats.alphabet import Codes, N

Floats = NDArray[np.float32]

LETTERS = 5
TILE = 5
TILE_STEP = TILE - 1  # Tiles share a base, so each dinucleotide lies in exactly one.


def lookup(table: NDArray[Any], rows: NDArray[Any]) -> NDArray[Any]:
    """`table[rows]` for rows that are in range, by numpy's fastest route."""
    return table.take(rows, axis=0, mode="wrap")


def fold_triples(weights: NDArray[Any]) -> NDArray[Any]:
    """Sum the weights (step x 3 symbols x column) of overlapping triples into one table."""
    table = weights[0]
    for step in weights[1:]:
        table = table[..., None, :] + step
    folded: NDArray[Any] = table.reshape(-1, weights.shape[-1])
    return folded


@dataclass(frozen=True)
class Sites:
    codes: Codes
    tiles: NDArray[np.uint16]  # The base-5 number of the 5-mer that starts at each position.
    starts: NDArray[np.intp]  # Where each C's window begins.
    flank: int

    @classmethod
    def around(cls, codes: Codes, centres: NDArray[np.intp], flank: int) -> Self:
        first = centres[0] - flank
        # A tile may hang over the last window's end, but no weight lies on that part.
        padded = np.concatenate((codes[first : centres[-1] + flank + 1], np.full(TILE, N, "u1")))
        pairs = padded[:-1] * LETTERS
        pairs += padded[1:]
        triples = pairs[:-1] * LETTERS
        triples += padded[2:]
        tiles = triples[:-2].astype(np.uint16)
        tiles *= LETTERS**2
        tiles += pairs[3:]
        return cls(padded, tiles, centres - centres[0], flank)

    @classmethod
    def of_windows(cls, windows: Codes) -> Self:
        width = windows.shape[1]
        return cls.around(windows.ravel(), np.arange(width // 2, windows.size, width), width // 2)

    def subset(self, rows: NDArray[np.intp]) -> Self:
        return type(self)(self.codes, self.tiles, self.starts[rows], self.flank)

    def stretch(self, start: int, stop: int) -> Self:
        """Consecutive sites, with only the sequence that they read."""
        starts = self.starts[start:stop]
        first, end = starts[0], starts[-1] + 2 * self.flank + 1
        return type(self)(self.codes[first:end], self.tiles[first:end], starts - first, self.flank)

    def at(self, track: NDArray[Any], offset: int) -> NDArray[Any]:
        """The value of a per-position array at this offset from each C."""
        return lookup(track[self.flank + offset :], self.starts)

    def across(self, track: NDArray[Any], offsets: range) -> NDArray[Any]:
        """The same for several offsets, as an offset x site matrix."""
        span = offsets[-1] - offsets[0] + 1
        first = track[self.flank + offsets[0] :]
        # One opaque item per stretch is copied twice as fast as a row of a 2-D view.
        stretches: NDArray[np.void] = np.ndarray(
            len(first) - span + 1, f"V{span * track.itemsize}", first, strides=track.strides
        )
        rows = stretches[self.starts].view(track.dtype).reshape(-1, span)
        return np.ascontiguousarray(rows[:, :: offsets.step].T)

    def bases(self, offsets: range) -> Codes:
        """An offset x site matrix of consecutive bases, with N beyond the flank."""
        inside = range(max(offsets.start, -self.flank), min(offsets.stop, self.flank + 1))
        bases = np.full((len(offsets), len(self.starts)), N, np.uint8)
        if inside:
            rows = slice(inside.start - offsets.start, inside.stop - offsets.start)
            bases[rows] = self.across(self.codes, inside)
        return bases
