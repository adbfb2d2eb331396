"""Checked access to the data of a model file, which may come from anyone."""

from collections.abc import Mapping
from typing import Any, TypeVar

import numpy as np
from numpy.typing import DTypeLike, NDArray

from m5c_tools.errors import InputError

T = TypeVar("T")

# Nested dicts and lists of strings, numbers and numpy arrays.
Payload = Mapping[str, Any]


class DamagedModelError(InputError):
    """A part of a model file is missing or does not fit the rest."""


def require(condition: object, problem: str) -> None:
    if not condition:
        raise DamagedModelError(problem)


def field(payload: Payload, key: str, kind: type[T]) -> T:
    require(isinstance(payload, Mapping) and type(payload.get(key)) is kind, f"no valid '{key}'")
    value: T = payload[key]
    require(not isinstance(value, float) or np.isfinite(value), f"'{key}' is not finite")
    return value


def array(payload: Payload, key: str, dtype: DTypeLike, *shape: int | None) -> NDArray[Any]:
    """A finite array of this type and shape. `None` allows any length on that axis."""
    values = field(payload, key, np.ndarray)
    require(values.dtype == dtype and values.ndim == len(shape), f"'{key}' has the wrong type")
    lengths = zip(shape, values.shape, strict=True)
    require(all(wanted in (None, found) for wanted, found in lengths), f"'{key}' has a wrong size")
    require(np.isfinite(values).all(), f"'{key}' is not finite")
    return values


def texts(payload: Payload, key: str) -> tuple[str, ...]:
    values = field(payload, key, list)
    require(all(isinstance(value, str) for value in values), f"no valid '{key}'")
    return tuple(values)
