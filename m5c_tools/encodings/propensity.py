"""Position-specific propensity, the one encoding that is fitted on labels."""

from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

from m5c_tools.encodings.base import (
    Choice,
    Encoding,
    Matrix,
    Number,
    pattern_codes,
    position_labels,
)
from m5c_tools.formats.alphabet import Codes


class Propensity(Encoding):
    name = "psp"
    summary = "Position-specific propensity (PSNP, PSDP and PSTP for k = 1, 2 and 3)"
    options: ClassVar[dict[str, Number | Choice]] = {"k": Number(3, 1, 3)}
    table: Matrix

    @property
    def min_width(self) -> int:
        return int(self.settings["k"])

    def table_shape(self, width: int) -> tuple[int, int]:
        """A row per position; a column per k-mer, and a last one of zeros for those with N."""
        return width - self.min_width + 1, 4**self.min_width + 1

    def labels(self, width: int) -> list[str]:
        return position_labels(self.table_shape(width)[0])

    def fit(self, windows: Codes, labels: NDArray[np.bool_]) -> "Propensity":
        self.table = self._frequencies(windows[labels]) - self._frequencies(windows[~labels])
        return self

    def transform(self, windows: Codes) -> Matrix:
        return self.table.take(self._cells(windows))

    def _cells(self, windows: Codes) -> NDArray[np.intp]:
        positions, slots = self.table_shape(windows.shape[1])
        return pattern_codes(windows, range(self.min_width)) + np.arange(positions) * slots

    def _frequencies(self, windows: Codes) -> Matrix:
        # Among known k-mers only, so that padding in one class is no evidence.
        shape = self.table_shape(windows.shape[1])
        counts = np.bincount(self._cells(windows).ravel(), minlength=shape[0] * shape[1])
        counts = counts.reshape(shape)
        counts[:, -1] = 0
        frequencies: Matrix = counts / np.maximum(counts.sum(1, keepdims=True), 1)
        return frequencies
