"""Encodings with values for each position. An N gives zeros."""

from typing import ClassVar

import numpy as np

from m5c_tools.encodings.base import Choice, Encoding, Matrix, Number, position_labels
from m5c_tools.formats.alphabet import BASES, Codes
from m5c_tools.limits import MAX_FLANK

ONE_HOT = np.eye(5, 4, dtype=np.uint8)
EIIP_OF_BASE = np.array([0.1260, 0.1340, 0.0806, 0.1335, 0.0])


class _Lookup(Encoding):
    table: ClassVar[Matrix]
    suffixes: ClassVar[tuple[str, ...]] = ()

    def labels(self, width: int) -> list[str]:
        return position_labels(width, self.suffixes)

    def transform(self, windows: Codes) -> Matrix:
        return self.table.take(windows, axis=0).reshape(len(windows), -1)


class OneHot(_Lookup):
    name = "onehot"
    summary = "Binary encoding: one indicator per position and base"
    table = ONE_HOT
    suffixes = tuple(BASES)


class ChemicalProperties(_Lookup):
    name = "ncp"
    summary = "Nucleotide chemical properties: two rings, amino group, weak bond"
    table = np.array([[1, 1, 1], [0, 1, 0], [1, 0, 0], [0, 0, 1], [0, 0, 0]], np.uint8)
    suffixes = ("ring", "amino", "weak")


class Eiip(_Lookup):
    name = "eiip"
    summary = "Electron-ion interaction pseudopotential of each base"
    table = EIIP_OF_BASE


def _running_counts(windows: Codes) -> Matrix:
    return np.cumsum(ONE_HOT.take(windows, axis=0), axis=1, dtype=np.int16)


class Density(Encoding):
    name = "nd"
    summary = "Nucleotide density: the share of each base among the positions up to it"

    def labels(self, width: int) -> list[str]:
        return position_labels(width)

    def transform(self, windows: Codes) -> Matrix:
        own = np.einsum("rpb,rpb->rp", _running_counts(windows), ONE_HOT.take(windows, axis=0))
        densities: Matrix = own / np.arange(1, windows.shape[1] + 1)
        return densities


class Enac(Encoding):
    name = "enac"
    summary = "Enhanced nucleic acid composition: base frequencies in a sliding window"
    options: ClassVar[dict[str, Number | Choice]] = {"window": Number(5, 1, 2 * MAX_FLANK + 1)}

    @property
    def min_width(self) -> int:
        return int(self.settings["window"])

    def labels(self, width: int) -> list[str]:
        return position_labels(width - self.min_width + 1, BASES)

    def transform(self, windows: Codes) -> Matrix:
        span = self.min_width
        running = np.pad(_running_counts(windows), ((0, 0), (1, 0), (0, 0)))
        return (running[:, span:] - running[:, :-span]).reshape(len(windows), -1) / span
