"""Encodings that count patterns anywhere in the window. Patterns with an N are not counted."""

from typing import ClassVar

import numpy as np

from m5c_tools.encodings.base import (
    Choice,
    Encoding,
    Matrix,
    Number,
    kmers,
    pattern_counts,
    pattern_frequencies,
)
from m5c_tools.encodings.positional import EIIP_OF_BASE, ONE_HOT
from m5c_tools.formats.alphabet import BASES, Codes
from m5c_tools.limits import MAX_KMER

_MAX_GAP = 50


class Kmer(Encoding):
    name = "kmer"
    summary = "Frequencies of k-mers (NAC, DNC and TNC for k = 1, 2 and 3)"
    options: ClassVar[dict[str, Number | Choice]] = {"k": Number(3, 1, MAX_KMER)}

    @property
    def min_width(self) -> int:
        return int(self.settings["k"])

    def labels(self, width: int) -> list[str]:
        return kmers(self.settings["k"])

    def transform(self, windows: Codes) -> Matrix:
        return pattern_frequencies(windows, range(self.settings["k"]))


class PseEiip(Encoding):
    name = "pseeiip"
    summary = "Trinucleotide frequencies, each times the summed EIIP of its bases"
    min_width = 3

    def labels(self, width: int) -> list[str]:
        return kmers(3)

    def transform(self, windows: Codes) -> Matrix:
        base = EIIP_OF_BASE[:4]
        sums: Matrix = np.add.outer(np.add.outer(base, base), base).ravel()
        return pattern_frequencies(windows, range(3)) * sums


class KGap(Encoding):
    name = "kgap"
    summary = "xxKGap: patterns with a gap of 1 up to `gap` bases"
    options: ClassVar[dict[str, Number | Choice]] = {
        "kind": Choice("monoMono", "monoDi", "diMono"),
        "gap": Number(2, 1, _MAX_GAP),
        "values": Choice("counts", "frequencies"),
    }

    @property
    def _sides(self) -> tuple[int, int]:
        return {"monoMono": (1, 1), "monoDi": (1, 2), "diMono": (2, 1)}[self.settings["kind"]]

    @property
    def _gaps(self) -> range:
        return range(1, self.settings["gap"] + 1)

    @property
    def min_width(self) -> int:
        return sum(self._sides) + self._gaps[-1]

    def labels(self, width: int) -> list[str]:
        left = self._sides[0]
        words = kmers(sum(self._sides))
        return [word[:left] + "_" * gap + word[left:] for gap in self._gaps for word in words]

    def transform(self, windows: Codes) -> Matrix:
        left, right = self._sides
        tally = pattern_counts if self.settings.get("values") == "counts" else pattern_frequencies
        patterns = [[*range(left), *range(left + gap, left + gap + right)] for gap in self._gaps]
        return np.hstack([tally(windows, offsets) for offsets in patterns])


class SpacedPairs(KGap):
    name = "cksnap"
    summary = "CKSNAP, or KSNPF: frequencies of base pairs 0 up to `gap` bases apart"
    options: ClassVar[dict[str, Number | Choice]] = {"gap": Number(5, 0, _MAX_GAP)}
    _sides = (1, 1)

    @property
    def _gaps(self) -> range:
        return range(self.settings["gap"] + 1)


class NaturalVector(Encoding):
    name = "nv"
    summary = "Natural vector: count, mean position and normalised second moment of each base"

    def labels(self, width: int) -> list[str]:
        return [f"{base}_{part}" for base in BASES for part in ("count", "mean", "moment")]

    def transform(self, windows: Codes) -> Matrix:
        width = windows.shape[1]
        powers = np.arange(1.0, width + 1) ** np.arange(3)[:, None]
        count, total, squares = (powers @ ONE_HOT.take(windows, axis=0)).transpose(1, 0, 2)
        divisor = np.maximum(count, 1)
        moment = (squares * count - total**2) / (divisor**2 * width)
        return np.stack([count, total / divisor, moment], axis=2).reshape(len(windows), -1)
