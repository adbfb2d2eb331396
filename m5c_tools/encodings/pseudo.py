"""Pseudo compositions: k-mer frequencies, then how much dinucleotides some way apart differ."""

from functools import cached_property
from pathlib import Path
from typing import ClassVar

import numpy as np

from m5c_tools.encodings.base import (
    Choice,
    Encoding,
    Matrix,
    Number,
    kmers,
    pattern_codes,
    pattern_frequencies,
)
from m5c_tools.formats.alphabet import Codes
from m5c_tools.limits import MAX_KMER

# DiProDB (Friedel et al. 2009) as Pse-in-One has it. Its apparent copying errors are kept,
# because published models were fitted with them.
_PROPERTIES = Path(__file__).with_name("rna_dinucleotide_properties.tsv")
_HELIX_SHAPE = [f"{name} (RNA)" for name in ("Rise", "Roll", "Shift", "Slide", "Tilt", "Twist")]
_OPTIONS: dict[str, Number | Choice] = {"lambda": Number(3, 1, 50), "w": Number(0.2, 0, 1)}


def _all_properties() -> dict[str, list[float]]:
    rows = [line.split("\t") for line in _PROPERTIES.read_text().splitlines()[1:]]
    return {row[0]: [float(cell) for cell in row[1:17]] for row in rows}


class PseDnc(Encoding):
    name = "psednc"
    summary = "Pseudo dinucleotide composition, with six properties of helix shape"
    options: ClassVar[dict[str, Number | Choice]] = _OPTIONS

    @property
    def _k(self) -> int:
        return int(self.settings.get("k", 2))

    @property
    def min_width(self) -> int:
        return max(int(self.settings["lambda"]) + 2, self._k)

    def _properties(self) -> Matrix:
        properties = _all_properties()
        return np.array([properties[name] for name in _HELIX_SHAPE])

    @cached_property
    def _distances(self) -> Matrix:
        """Mean squared property difference of two dinucleotides; 0 where one holds an N."""
        values = self._properties()
        return np.pad(((values[:, :, None] - values[:, None, :]) ** 2).mean(0), (0, 1)).ravel()

    def labels(self, width: int) -> list[str]:
        return kmers(self._k) + [f"theta{lag + 1}" for lag in range(self.settings["lambda"])]

    def transform(self, windows: Codes) -> Matrix:
        pairs = pattern_codes(windows, range(2))
        known = pairs < 16
        thetas = np.empty((len(windows), self.settings["lambda"]))
        for lag in range(1, thetas.shape[1] + 1):
            total = self._distances.take(pairs[:, :-lag] * 17 + pairs[:, lag:]).sum(1)
            thetas[:, lag - 1] = total / np.maximum((known[:, :-lag] & known[:, lag:]).sum(1), 1)
        thetas *= self.settings["w"]
        features = np.hstack([pattern_frequencies(windows, range(self._k)), thetas])
        features /= 1 + thetas.sum(1, keepdims=True)
        return features


class PseKnc(PseDnc):
    name = "pseknc"
    summary = "Pseudo k-tuple composition, with six properties of helix shape"
    options: ClassVar[dict[str, Number | Choice]] = {"k": Number(3, 1, MAX_KMER), **_OPTIONS}


class GeneralPseDnc(PseDnc):
    name = "pc-psednc"
    summary = "PC-PseDNC-General: pseudo dinucleotide composition with 22 properties"
    options: ClassVar[dict[str, Number | Choice]] = {
        **_OPTIONS,
        "scale": Choice("raw", "zscore", "rounded"),
    }

    def _properties(self) -> Matrix:
        values = np.array(list(_all_properties().values()))
        if self.settings["scale"] == "raw":
            return values
        # "rounded" is how Pse-in-One standardises the properties that a user gives it.
        rounded = self.settings["scale"] == "rounded"
        spread = values.std(1, ddof=int(rounded), keepdims=True)
        scaled: Matrix = (values - values.mean(1, keepdims=True)) / spread
        return scaled.round(2) if rounded else scaled
