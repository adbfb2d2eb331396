"""Drawing the unmodified Cs that sites are compared with."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from m5c_tools.errors import InputError

ALL = 0
_CHECKED_AT_ONCE = 1 << 19
Indices = NDArray[np.intp]


def parse_ratio(text: str) -> int:
    if text.strip().lower() == "all":
        return ALL
    if not (text.strip().isdecimal() and 0 < int(text) < 10**9):
        raise InputError(f"a negative ratio is a whole number from 1, or 'all', not '{text}'.")
    return int(text)


def draw(
    pools: Iterable[Indices],
    wanted: int | None,
    allowed: Callable[[Indices], NDArray[Any]],
    random: np.random.Generator,
) -> Indices:
    """So many allowed Cs, or all for None. A pool is used up before the next is touched."""

    def checked(indices: Indices) -> Indices:
        chunks = np.array_split(indices, len(indices) // _CHECKED_AT_ONCE + 1)
        return np.concatenate([chunk[allowed(chunk)] for chunk in chunks])

    drawn = []
    for pool in pools:
        if wanted is None:
            drawn.append(checked(pool))
            continue
        # `allowed` reads windows, so it sees a sample, which grows if it falls short.
        size = min(2 * wanted, len(pool))
        while True:
            sample = checked(random.choice(pool, size, replace=False))[:wanted]
            if len(sample) == wanted or size == len(pool):
                break
            size = min(4 * size, len(pool))
        drawn.append(sample)
        wanted -= len(sample)
        if not wanted:
            break
    return np.concatenate(drawn)
