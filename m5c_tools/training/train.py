"""From a table to a finished model: measured on a hold-out, fitted, and calibrated."""

import hashlib
import logging
from dataclasses import replace

import numpy as np

from m5c_tools.formats.alphabet import Codes
from m5c_tools.formats.window_table import WindowTable
from m5c_tools.scoring.calibration import STRINGENCIES
from m5c_tools.scoring.metrics import Ranking
from m5c_tools.scoring.model import Card, Model
from m5c_tools.scoring.recipe import NETWORK, Recipe
from m5c_tools.training.calibrate import BACKGROUND_SAMPLE, fit_curve, fit_short_input_map
from m5c_tools.training.fitting import Trainer, score_rows, usable_rows
from m5c_tools.training.writers import fit_writers
from m5c_tools.version import VERSION
from m5c_tools.windows.contexts import Contexts

log = logging.getLogger(__name__)

HELD_OUT_SHARE = 0.2
# With this many negatives per site, the network loses little by never seeing a fifth of them.
_SPARE_RATIO = 10


def train(trainer: Trainer, recipe: Recipe, background: Codes | None = None) -> Model:
    table, labels = trainer.table, trainer.table.labels
    recipe = replace(recipe, flank=recipe.flank or table.flank)
    held_out = trainer.split([1 - HELD_OUT_SHARE, HELD_OUT_SHARE]) == 1
    trainer.require_both_classes(held_out)
    trainer.progress("fitting on four fifths, to measure accuracy")
    trial = trainer.fit(recipe, ~held_out)
    trial_scores = score_rows(trial, table, held_out)
    accuracy = Ranking(trial_scores, labels[held_out]).metrics()

    is_network = recipe.classifier == NETWORK
    plentiful = (~labels).sum() >= _SPARE_RATIO * labels.sum()
    set_aside = background is None and is_network and plentiful
    fitted = labels | ~held_out if set_aside else np.ones(len(table), bool)
    trainer.progress("fitting the final model")
    scorer = trainer.fit(recipe, fitted)

    trainer.progress("measuring false positive rates")
    if background is not None:
        judged, negatives, origin = scorer, background, "Cs of the background transcripts"
    else:
        rows = np.random.default_rng(trainer.seed).permutation(np.flatnonzero(held_out & ~labels))
        negatives = table.windows[np.sort(rows[:BACKGROUND_SAMPLE])]
        judged = scorer if set_aside else trial
        origin = "held-out negatives of the training table"
        if not set_aside:
            origin += ", scored by the same recipe fitted without them"
    if background is None and not is_network:
        scores = trial_scores[~labels[held_out]]
    else:
        scores = judged.score(Contexts.of_windows(negatives), {})
    if len(scores) < 10 / STRINGENCIES["high"]:
        log.warning(
            f"the false positive rates rest on only {len(scores):,} Cs, too few for high "
            "stringency. Add negatives, or give --background."
        )

    used = labels[usable_rows(recipe, table, fitted, trainer.seed)]
    card: Card = {
        "tool_version": VERSION,
        "seed": trainer.seed,
        "sites": int(used.sum()),
        "negatives": int((~used).sum()),
        "table_sha256": table_digest(table),
        "fpr_measured_on": f"{len(scores):,} {origin}",
        "holdout": f"{labels[held_out].sum():,} sites and {(~labels[held_out]).sum():,} negatives "
        "of the training table, scored by the same recipe fitted without their transcripts",
        **{f"holdout_{name}": round(accuracy[name], 4) for name in ("auc", "ap", "sn_at_fpr1")},
    }
    short_input = fit_short_input_map(judged, negatives, scores) if is_network else None
    return Model(recipe, scorer, fit_curve(scores), card, short_input, fit_writers(table))


def table_digest(table: WindowTable) -> str:
    digest = hashlib.sha256(np.ascontiguousarray(table.windows).data)
    digest.update(table.labels.tobytes())
    return digest.hexdigest()
