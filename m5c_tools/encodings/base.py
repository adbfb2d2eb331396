"""What every encoding offers, and the k-mer arithmetic that they share."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from m5c_tools.errors import InputError, unknown
from m5c_tools.formats.alphabet import BASES, Codes, N

Matrix = NDArray[Any]


@dataclass(frozen=True)
class Number:
    default: float
    low: float
    high: float

    def parse(self, text: str) -> float | None:
        try:
            value = type(self.default)(text)
        except ValueError:
            return None
        return value if self.low <= value <= self.high else None

    def __str__(self) -> str:
        return f"{self.low} to {self.high}"


class Choice:
    def __init__(self, *words: str) -> None:
        self.default = words[0]
        self.words = words

    def parse(self, text: str) -> str | None:
        return next((word for word in self.words if word.lower() == text.lower()), None)

    def __str__(self) -> str:
        return " or ".join(self.words)


class Encoding(ABC):
    """Turns windows of shape (rows, width) into features of shape (rows, len(labels))."""

    name: ClassVar[str]
    summary: ClassVar[str]
    options: ClassVar[dict[str, Number | Choice]] = {}

    def __init__(self, texts: dict[str, str]) -> None:
        self.settings: dict[str, Any] = {key: o.default for key, o in self.options.items()}
        for key, text in texts.items():
            if key not in self.options:
                raise unknown(f"{self.name} setting", key, self.options)
            self.settings[key] = self.options[key].parse(text)
            if self.settings[key] is None:
                raise InputError(f"{self.name}: {key} must be {self.options[key]}, not '{text}'.")

    @property
    def spec(self) -> str:
        settings = ",".join(f"{key}={value}" for key, value in self.settings.items())
        return f"{self.name}:{settings}" if settings else self.name

    @property
    def min_width(self) -> int:
        return 1

    @abstractmethod
    def labels(self, width: int) -> list[str]: ...

    @abstractmethod
    def transform(self, windows: Codes) -> Matrix: ...


def kmers(k: int) -> list[str]:
    return ["".join(letters) for letters in product(BASES, repeat=k)]


def position_labels(count: int, suffixes: Sequence[str] = ()) -> list[str]:
    places = [f"p{position + 1}" for position in range(count)]
    return [f"{place}_{suffix}" for place in places for suffix in suffixes] or places


def pattern_codes(windows: Codes, offsets: Sequence[int]) -> NDArray[np.uint16]:
    """For each start, the bases at these offsets as an index into `kmers`; one past it for N."""
    starts = windows.shape[1] - offsets[-1]
    codes = np.zeros((len(windows), starts), np.uint16)
    seen = np.zeros((len(windows), starts), np.uint8)
    for offset in offsets:
        bases = windows[:, offset : offset + starts]
        codes <<= 2
        codes += bases
        seen |= bases
    codes[seen >= N] = 4 ** len(offsets)
    return codes


def pattern_counts(windows: Codes, offsets: Sequence[int]) -> NDArray[np.intp]:
    """How often each pattern occurs in each window. Patterns that touch an N are not counted."""
    slots = 4 ** len(offsets) + 1
    cells = pattern_codes(windows, offsets) + np.arange(len(windows))[:, None] * slots
    return np.bincount(cells.ravel(), minlength=len(windows) * slots).reshape(-1, slots)[:, :-1]


def pattern_frequencies(windows: Codes, offsets: Sequence[int]) -> NDArray[np.float64]:
    counts = pattern_counts(windows, offsets)
    frequencies: NDArray[np.float64] = counts / np.maximum(counts.sum(1, keepdims=True), 1)
    return frequencies
