"""Fit an ensemble of teachers, then distil it into a screen and a rescorer."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from m5c_tools.formats.alphabet import Codes
from m5c_tools.scoring.cascade import Cascade
from m5c_tools.training.cascade.distil import distil
from m5c_tools.training.cascade.examples import Examples
from m5c_tools.training.cascade.settings import Settings
from m5c_tools.training.cascade.teacher import fit_teacher


def fit_cascade(
    windows: Codes,
    labels: NDArray[np.bool_],
    groups: NDArray[np.integer],
    *,
    settings: Settings,
    seed: int,
    progress: Callable[[str], None],
) -> Cascade:
    # BLAS adds in another order on more threads, and these products are too small to gain.
    with threadpool_limits(1):
        examples = Examples(windows, labels, np.random.default_rng(seed))
        teacher = fit_teacher(examples, groups, settings, progress)
        return distil(teacher, examples, settings, progress)
