"""Draw training windows, masked so that N says nothing about the label."""

from collections.abc import Iterator
from copy import copy
from typing import Self

import numpy as np
from numpy.typing import NDArray

from m5c_tools.formats.alphabet import Codes, N
from m5c_tools.scoring.cascade.sites import Floats
from m5c_tools.training.cascade.features import BAND_EDGES, CORE, cropped
from m5c_tools.training.cascade.learner import BATCH, Batch

Rows = NDArray[np.intp]

NEGATIVES_PER_SITE = 4
_EASY_SHARE = 0.05  # Of the draws, about this share ignores the odds.
_BARE_SHARE = 0.1
_CUT_SHARE = 0.04  # For each side.
_MUTATION_RATE = 0.08
_BLOCK = 4096
SAMPLE = 2048
_STEP_RANGE = (60, 7000)


class Examples:
    def __init__(self, windows: Codes, labels: NDArray[np.bool_], rng: np.random.Generator) -> None:
        self.windows, self.labels, self.rng = cropped(windows, BAND_EDGES[-1]), labels, rng
        self.flank = self.windows.shape[1] // 2
        self.positives, self.negatives = np.flatnonzero(labels), np.flatnonzero(~labels)
        self.odds = len(self.positives) / len(self.negatives)
        self.favour(np.zeros(len(labels), np.float32))

    @property
    def epoch_rows(self) -> int:
        return len(self.positives) + round(self._chances.sum())

    def lacks_a_class(self, chosen: NDArray[np.bool_]) -> bool:
        return not (chosen[self.positives].any() and chosen[self.negatives].any())

    def subset(self, chosen: NDArray[np.bool_]) -> Self:
        part = copy(self)
        part.positives = self.positives[chosen[self.positives]]
        part.negatives = self.negatives[chosen[self.negatives]]
        part._chances = self._chances[chosen[self.negatives]]
        return part

    def favour(self, scores: Floats) -> None:
        """Draw each negative in proportion to its odds, up to once an epoch.

        A row's chance is known, so the loss can undo the bias exactly (Fithian and Hastie 2014).
        """
        odds = np.exp(scores - scores.max(), dtype=np.float64)
        odds += _EASY_SHARE * odds[self.negatives].mean() + 1e-30
        chances = np.ones(len(odds))
        wanted = NEGATIVES_PER_SITE * len(self.positives)
        if wanted < len(self.negatives):
            for _ in range(10):
                odds *= wanted / np.minimum(odds[self.negatives], 1).sum()
            chances = np.minimum(odds, 1)
        self._chances = chances[self.negatives]
        self._offsets = -np.log(chances).astype(np.float32)

    def _epoch(self) -> Rows:
        drawn = self.negatives[self.rng.random(len(self.negatives)) < self._chances]
        return self.rng.permutation(np.r_[self.positives, drawn])

    def hard_rows(self, count: int) -> Rows:
        """Sites and favoured negatives, epoch after epoch."""
        epochs = []
        while count > 0:
            epochs.append(self._epoch()[:count])
            count -= len(epochs[-1])
        return np.concatenate(epochs)

    def any_negatives(self, count: int) -> Rows:
        return self.rng.choice(self.negatives, count)

    def masked(self, rows: Rows) -> Codes:
        """Each window with the Ns of a window of the other class, and some cut short."""
        rng, count = self.rng, len(rows)
        others = np.where(
            self.labels[rows], self.any_negatives(count), rng.choice(self.positives, count)
        )
        windows = np.maximum(self.windows[rows], (self.windows[others] == N) * np.uint8(N))
        bare = rng.random(count) < _BARE_SHARE
        for side in windows[:, : self.flank][:, ::-1], windows[:, self.flank + 1 :]:
            side[bare, CORE:] = N
            cut = np.flatnonzero(rng.random(count) < _CUT_SHARE)
            kept = self.flank * rng.random((len(cut), 1)) ** 2
            side[cut] = np.where(np.arange(self.flank) < kept.astype(int), side[cut], N)
        return windows

    def sample(self) -> Codes:
        return self.masked(self.hard_rows(SAMPLE))

    def steps(self, epochs: int) -> int:
        return int(np.clip(epochs * self.epoch_rows // BATCH, *_STEP_RANGE))

    def labelled(self, rows: Rows) -> Batch:
        return Batch(self.masked(rows), self.labels[rows].astype(np.float32), self._offsets[rows])

    def batches(self, steps: int) -> Iterator[Batch]:
        return map(self.labelled, self.hard_rows(steps * BATCH).reshape(steps, BATCH))

    def varied(self, rows: Rows) -> Codes:
        """New windows like the real ones, for a teacher to label: crossovers and mutants."""
        blocks = np.split(rows, range(_BLOCK, len(rows), _BLOCK))
        return np.concatenate([self._varied_block(block) for block in blocks])

    def _varied_block(self, rows: Rows) -> Codes:
        rng, flank = self.rng, self.flank
        windows = self.masked(rows)
        donors = self.windows[rng.permutation(rows)]
        offsets = np.arange(-flank, flank + 1, dtype=np.int16)
        left, right = rng.integers(0, 3 * CORE, (2, len(rows), 1), dtype=np.int16)
        swapped = ((offsets < -left) | (offsets > right)) & (windows != N) & (donors != N)
        windows += swapped * (donors - windows)
        core = windows[:, max(flank - CORE, 0) : flank + CORE + 1]
        mutated = (rng.random(core.shape, np.float32) < _MUTATION_RATE) & (core != N)
        mutated[:, core.shape[1] // 2] = False
        core[mutated] = rng.integers(0, N, mutated.sum(), dtype=np.uint8)
        return windows
