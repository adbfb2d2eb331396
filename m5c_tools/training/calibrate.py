"""Measuring false positive rates on Cs that a model was not fitted on."""

from collections.abc import Iterable

import numpy as np

from m5c_tools.errors import InputError
from m5c_tools.formats.alphabet import Codes
from m5c_tools.formats.fasta import Record
from m5c_tools.scoring.calibration import STRINGENCIES, FprCurve, ShortInputMap, nearest_lengths
from m5c_tools.scoring.forms import Scores
from m5c_tools.scoring.scorers import Scorer
from m5c_tools.windows.batches import batches
from m5c_tools.windows.contexts import Contexts, with_flank
from m5c_tools.windows.similarity import fingerprints, is_among

BACKGROUND_SAMPLE = 400_000
_SHORT_FLANKS = (5, 10, 15, 20, 27, 37, 50, 75, 100, 150)
_ENOUGH = 0.1  # With a smaller share of whole windows, the negatives are short themselves.
# Shares of negatives above each step of a curve: fine where calls are made.
_TAILS = np.unique(
    np.r_[0, np.geomspace(1e-6, 0.1, 800), np.linspace(0.1, 1, 451), list(STRINGENCIES.values())]
)
_MAP_TAILS = np.unique(np.r_[np.geomspace(1e-4, 0.1, 61), np.linspace(0.1, 0.99, 90)])


def fit_curve(negatives: Scores) -> FprCurve:
    ordered = np.sort(negatives).astype(np.float64)
    count = len(ordered)
    # Counting the queried C itself keeps a rate above zero.
    above = np.clip(np.floor(_TAILS * (count + 1)).astype(np.intp) - 1, 0, count - 1)
    steps = np.unique(ordered[count - 1 - above])
    rates = (count - np.searchsorted(ordered, steps, "right") + 1) / (count + 1)
    # Rounded here, so that `stringency` agrees with the `fpr` that is printed.
    return FprCurve(steps, np.array([1.0, *(float(f"{rate:.4g}") for rate in rates)]))


def fit_short_input_map(scorer: Scorer, negatives: Codes, whole: Scores) -> ShortInputMap | None:
    """`whole` holds the scores of the uncut `negatives`."""
    # A C near one end of a long RNA still has a whole flank, so only shorter input is mapped.
    flanks = [flank for flank in _SHORT_FLANKS if 4 * flank <= 3 * scorer.flank]
    if not flanks:
        return None
    lengths = 2 * np.array([*flanks, scorer.flank], np.int32) + 1
    scores = []
    for number, flank in enumerate(flanks):
        cut = with_flank(negatives, flank)
        # A window that is shorter still scores differently, and takes another length's map.
        fitting = nearest_lengths(lengths, cut) == number
        used = cut[fitting] if fitting.mean() > _ENOUGH else cut
        scores.append(scorer.score(Contexts.of_windows(used), {}))
    quantiles = [np.r_[0, np.quantile(row, 1 - _MAP_TAILS[::-1]), 1] for row in (*scores, whole)]
    return ShortInputMap(lengths, np.array(quantiles))


def sample_background(records: Iterable[Record], training: Codes, flank: int, seed: int) -> Codes:
    """Windows drawn evenly from the records' Cs, without those that are training rows."""
    compared = training.shape[1] // 2
    seen = np.sort(fingerprints(Contexts.of_windows(training)))
    random = np.random.default_rng(seed)
    windows, keys = np.empty((0, 2 * flank + 1), np.uint8), np.empty(0)
    bar = 1.0
    for batch in batches(records, max(flank, compared)):
        cytosines = batch.cytosines()
        draws = random.random(len(cytosines))
        rows = np.flatnonzero(draws < bar)
        hashes = fingerprints(Contexts(batch.codes, cytosines.centres[rows], compared))
        rows = rows[~is_among(hashes, seen)]
        windows = np.concatenate([windows, cytosines[rows].windows(flank)])
        keys = np.concatenate([keys, draws[rows]])
        if len(keys) > BACKGROUND_SAMPLE:
            bar = np.partition(keys, BACKGROUND_SAMPLE)[BACKGROUND_SAMPLE]
            windows, keys = windows[keys < bar], keys[keys < bar]
    if not len(windows):
        raise InputError("the background has no C outside the training rows. Give other RNAs.")
    return windows
