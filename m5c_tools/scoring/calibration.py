"""From scores to false positive rates, for whole transcripts and for short input."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from m5c_tools.formats.alphabet import Codes, N
from m5c_tools.scoring.forms import Scores
from m5c_tools.scoring.payload import Payload, array, require
from m5c_tools.windows.contexts import Contexts

STRINGENCIES = {"high": 0.01, "medium": 0.05, "low": 0.10}
STRINGENCY_NAMES = (*STRINGENCIES, "none")

_ROWS_AT_ONCE = 1 << 12


def stringency_numbers(fprs: NDArray[np.float64]) -> NDArray[np.intp]:
    """Indices into STRINGENCY_NAMES."""
    return np.searchsorted(list(STRINGENCIES.values()), fprs)


@dataclass(frozen=True)
class FprCurve:
    """A score above `scores[i - 1]`, up to `scores[i]`, has the rate `rates[i]`."""

    scores: NDArray[np.float64]
    rates: NDArray[np.float64]

    def fpr(self, scores: Scores) -> NDArray[np.float64]:
        return self.rates[np.searchsorted(self.scores, scores)]

    def cutoff(self, max_fpr: float) -> np.float64:
        """Scores above this have an FPR of at most `max_fpr`."""
        steps = np.count_nonzero(self.rates > max_fpr)
        return np.float64(np.concatenate([[-np.inf], self.scores, [np.inf]])[steps])

    @classmethod
    def from_payload(cls, payload: Payload) -> "FprCurve":
        scores = array(payload, "scores", np.float64, None)
        rates = array(payload, "rates", np.float64, len(scores) + 1)
        ordered = (np.diff(scores) > 0).all() and (np.diff(rates) <= 0).all()
        require(ordered and rates[0] <= 1 and rates[-1] >= 0, "the FPR curve is out of order")
        return cls(scores, rates)


@dataclass(frozen=True)
class ShortInputMap:
    """Puts scores of windows that end on both sides onto the scale of whole windows.

    With less to go on, a network's scores crowd towards the middle. For each of some lengths,
    `quantiles` holds the scores of unmodified Cs cut to that length; its last row is uncut.
    """

    lengths: NDArray[np.int32]
    quantiles: NDArray[np.float64]

    def apply(self, contexts: Contexts, scores: Scores, flank: int) -> None:
        rows = np.arange(len(contexts)) if contexts.flank < flank else _ending(contexts, flank)
        for start in range(0, len(rows), _ROWS_AT_ONCE):
            chunk = rows[start : start + _ROWS_AT_ONCE]
            nearest = nearest_lengths(self.lengths, contexts[chunk].windows(flank))
            for length, quantiles in enumerate(self.quantiles[:-1]):
                members = chunk[nearest == length]
                scores[members] = np.interp(scores[members], quantiles, self.quantiles[-1])

    @classmethod
    def from_payload(cls, payload: Payload) -> "ShortInputMap":
        lengths = array(payload, "lengths", np.int32, None)
        quantiles = array(payload, "quantiles", np.float64, len(lengths), None)
        require(quantiles.size and len(lengths) < 64, "the short-input map has a wrong size")
        require(lengths.min() > 0 and lengths.max() < 1 << 15, "no valid 'lengths'")
        require(quantiles.min() >= 0 and quantiles.max() <= 1, "no valid 'quantiles'")
        return cls(lengths, quantiles)


def nearest_lengths(lengths: NDArray[np.int32], windows: Codes) -> NDArray[np.intp]:
    """For each window, the index of the length that is nearest to its count of known bases."""
    known = (windows != N).view(np.uint8).sum(1, np.uint16)
    return np.searchsorted(np.sqrt(lengths[:-1] * lengths[1:]), known)


def _ending(contexts: Contexts, flank: int) -> NDArray[Any]:
    rows = np.flatnonzero(contexts.codes[flank:].take(contexts.centres) == N)
    return rows[contexts.codes[contexts.centres[rows] - flank] == N]
