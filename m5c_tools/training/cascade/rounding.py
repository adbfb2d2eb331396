"""Round a network to whole numbers whose sums can neither overflow nor lose a bit."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from m5c_tools.training.cascade.features import Folded, Reals

_HIDDEN_RANGE = 30_000  # int16, less room for rounding.
_OUTPUT_SUM = 2**24 // 2**15 - 1  # float32 holds whole numbers up to 2 ** 24.


def round_network(
    inputs: Sequence[Folded], bias: Reals, output: Reals, intercept: float
) -> dict[str, Any]:
    """The first input is the motif, which takes the bias in."""
    bounds = sum((source.bound for source in inputs), np.abs(bias)) + 1e-6
    reach = bounds * np.abs(output) + 1e-9
    # A ReLU lets a factor move between a unit's two sides. So the output weights can be small
    # whole numbers with no error, and each unit can use most of its range.
    per_step = reach.sum() / (_OUTPUT_SUM - len(output))
    steps = np.ceil(reach / per_step)
    scale = per_step / _HIDDEN_RANGE
    gains = np.abs(output) / (steps * scale)
    entries = []
    for source in inputs:
        weights = source.weights * gains * source.resolution
        if source is inputs[0]:
            weights[0] += bias * gains
        dtype = np.int16 if source.resolution == 1 else np.int32
        entries.append({**source.fields, "weights": np.rint(weights).astype(dtype)})
    return {
        "inputs": entries,
        "output": np.copysign(steps, output).astype(np.int16),
        "scale": float(scale),
        "offset": intercept,
    }
