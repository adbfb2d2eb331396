"""Teach the two networks of a cascade to score as the teacher does."""

from collections.abc import Iterator

import numpy as np
from scipy.special import expit

from m5c_tools.formats.alphabet import Codes
from m5c_tools.scoring.cascade import Cascade
from m5c_tools.scoring.cascade.network import Network
from m5c_tools.scoring.cascade.sites import Floats
from m5c_tools.training.cascade.examples import SAMPLE, Examples
from m5c_tools.training.cascade.features import BoxFeatures, MotifFeatures
from m5c_tools.training.cascade.learner import (
    BATCH,
    Batch,
    Learner,
    logistic_slope,
    network_scores,
    squared_slope,
)
from m5c_tools.training.cascade.settings import Settings
from m5c_tools.training.cascade.teacher import Progress, Teacher

SCREEN_SPAN = (-8, 5)  # Four table look-ups.
SCREEN_UNITS = 8
SCREEN_RATE = 0.02
RESCORER_RATE = 0.002
_MAX_POOL = 1_500_000
_MAX_BACKGROUND = 100_000
_OPEN_GATE = -1e9


def _replay(
    windows: Codes, targets: Floats, rng: np.random.Generator, offset: float = 0.0
) -> Iterator[Batch]:
    while True:
        rows = rng.integers(0, len(windows), BATCH)
        yield Batch(windows[rows], targets[rows], offset)


def _fit_screen(
    teacher: Teacher, examples: Examples, size: int, steps: int, share: float
) -> Learner:
    rng = examples.rng
    rows = rng.permutation(np.r_[examples.hard_rows(size // 2), examples.any_negatives(size // 2)])
    pool = examples.varied(rows)
    scores = teacher.score(pool)
    # Soft labels that cross one half at the gate spend the few units where they decide.
    gate = float(np.quantile(scores[~examples.labels[rows]], 1 - min(share, 0.5)))
    motif = MotifFeatures(*SCREEN_SPAN, examples.flank)
    boxes = BoxFeatures(pool[: 8 * SAMPLE], scores[: 8 * SAMPLE])
    screen = Learner([motif, boxes], pool[:SAMPLE], units=SCREEN_UNITS, intercept=gate, rng=rng)
    screen.fit(
        _replay(pool, expit(scores - gate), rng, -gate),
        steps,
        logistic_slope,
        peak_rate=SCREEN_RATE,
    )
    return screen


def distil(teacher: Teacher, examples: Examples, settings: Settings, progress: Progress) -> Cascade:
    steps = examples.steps(settings.epochs)
    size = min(steps * BATCH, _MAX_POOL)
    # The more of a set is sites, the more of it matters: a balanced one passes whole.
    share = max(settings.rescored, 2 * examples.odds)

    progress("distilling the screen")
    screen = _fit_screen(teacher, examples, size // 4, 2 * steps, share).to_payload()
    network = Network(screen, examples.flank)
    gate = _OPEN_GATE
    if share < 1:
        background = examples.windows[examples.any_negatives(min(size, _MAX_BACKGROUND))]
        gate = float(np.quantile(network_scores(network, background), 1 - share))

    progress("distilling the rescorer")
    pool = examples.varied(examples.hard_rows(size))
    # The rescorer needs only what passes the gate, or nearly does.
    pool = pool[network_scores(network, pool) + examples.rng.exponential(1, size) >= gate]
    teacher.last.fit(
        _replay(pool, teacher.score(pool), examples.rng),
        2 * steps,
        squared_slope,
        peak_rate=RESCORER_RATE,
    )
    rescorer = teacher.last.to_payload()
    return Cascade({"flank": examples.flank, "gate": gate, "screen": screen, "rescorer": rescorer})
