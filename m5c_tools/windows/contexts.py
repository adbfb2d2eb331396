"""Cs in their sequence, held without cutting a window for each."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from m5c_tools.formats.alphabet import Codes, N

SHOWN_FLANK = 20


@dataclass(frozen=True)
class Contexts:
    """`codes[centre - flank : centre + flank + 1]` is the window of each centre."""

    codes: Codes
    centres: NDArray[np.intp]
    flank: int

    @classmethod
    def of_windows(cls, windows: Codes) -> "Contexts":
        count, width = windows.shape
        return cls(windows.ravel(), np.arange(count) * width + width // 2, width // 2)

    def __len__(self) -> int:
        return len(self.centres)

    def __getitem__(self, rows: NDArray[Any] | slice) -> "Contexts":
        return Contexts(self.codes, self.centres[rows], self.flank)

    def windows(self, flank: int) -> Codes:
        """One row per centre, padded with N where `flank` is wider than what is held."""
        held = min(flank, self.flank)
        if not len(self):
            return np.empty((0, 2 * flank + 1), np.uint8)
        return with_flank(sliding_window_view(self.codes, 2 * held + 1)[self.centres - held], flank)


def with_flank(windows: Codes, flank: int) -> Codes:
    """The windows cropped, or padded with N, to this flank."""
    spare = windows.shape[1] // 2 - flank
    if spare < 0:
        return np.pad(windows, ((0, 0), (-spare, -spare)), constant_values=N)
    return np.ascontiguousarray(windows[:, spare : windows.shape[1] - spare])
