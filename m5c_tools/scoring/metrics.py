"""Accuracy figures from counts of rows by score, so that resampling needs no sorting."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from m5c_tools.scoring.forms import Scores

METRICS = ("acc", "mcc", "sn", "sp", "auc", "ap", "sn_at_fpr1", "sn_at_fpr5", "sn_at_fpr10")
# For acc, mcc, sn and sp a score above this is a call, as in scikit-learn's `predict`.
DECISION = 0.5
RESAMPLES = 1000

Counts = NDArray[np.float64]
_RESAMPLED_CELLS = 1 << 21


class Ranking:
    """Rows in bins from the best score down: one for each site's score, one for each gap."""

    def __init__(self, scores: Scores, labels: NDArray[np.bool_]) -> None:
        edges = np.unique(np.append(-scores[labels].astype(np.float64), -DECISION))
        above = np.searchsorted(edges, -scores)
        self._bins = 2 * above + (edges.take(above, mode="clip") == -scores)
        self._size = 2 * len(edges) + 1
        self._last_called = 2 * int(np.searchsorted(edges, -DECISION))
        self._labels = labels
        self._sites, self._others = (
            np.bincount(self._bins[rows], minlength=self._size).astype(np.float64)
            for rows in (labels, ~labels)
        )

    def metrics(self) -> dict[str, float]:
        figures = self._figures(self._sites[None], self._others[None])
        return {name: float(values[0]) for name, values in figures.items()}

    def curve(self) -> tuple[Counts, Counts]:
        """How many sites and other Cs score at least as high as each bin."""
        return self._sites.cumsum(), self._others.cumsum()

    def resampled(self, groups: NDArray[Any], seed: int) -> dict[str, Counts]:
        """The metrics of each bootstrap sample of groups. A seed gives all models the same ones."""
        parts = [self._figures(*counts) for counts in self._resampled_counts(groups, seed)]
        return {name: np.concatenate([part[name] for part in parts]) for name in METRICS}

    def _resampled_counts(self, groups: NDArray[Any], seed: int) -> Iterator[list[Counts]]:
        from scipy.sparse import csr_array

        distinct, groups = np.unique(groups, return_inverse=True)
        count = len(distinct)
        tallies = [
            csr_array((np.ones(rows.sum()), (self._bins[rows], groups[rows])), (self._size, count))
            for rows in (self._labels, ~self._labels)
        ]
        random = np.random.default_rng(seed)
        step = max(_RESAMPLED_CELLS // max(count, self._size), 1)
        for start in range(0, RESAMPLES, step):
            draws = (random.integers(count, size=count) for _ in range(RESAMPLES)[start:][:step])
            weights = np.column_stack([np.bincount(draw, minlength=count) for draw in draws])
            yield [np.ascontiguousarray((tally @ weights).T) for tally in tallies]

    def _figures(self, sites: Counts, others: Counts) -> dict[str, Counts]:
        """NaN where a sample lacks the class that a figure needs."""
        found, false = sites.cumsum(1), others.cumsum(1)
        positives, negatives = found[:, -1], false[:, -1]
        tp, fp = found[:, self._last_called], false[:, self._last_called]
        fn, tn = positives - tp, negatives - fp
        both = np.where(positives * negatives > 0, 1.0, np.nan)
        spread = np.sqrt((tp + fp) * positives * negatives * (tn + fn))
        with np.errstate(invalid="ignore"):
            figures = {
                "acc": (tp + tn) / (positives + negatives),
                "mcc": both * (tp * tn - fp * fn) / np.maximum(spread, 1),
                "sn": tp / positives,
                "sp": tn / negatives,
                "auc": (others * (found - sites / 2)).sum(1) / (positives * negatives),
                "ap": both * (sites * found / np.maximum(found + false, 1)).sum(1) / positives,
            }
            for percent in (1, 5, 10):
                within = 100 * false <= percent * negatives[:, None]
                figures[f"sn_at_fpr{percent}"] = both * (sites * within).sum(1) / positives
        return figures


def interval(samples: Counts) -> tuple[float, float]:
    """The central 95% of the samples that have a value."""
    samples = samples[~np.isnan(samples)]
    low, high = np.quantile(samples, [0.025, 0.975]) if len(samples) else (np.nan, np.nan)
    return float(low), float(high)
