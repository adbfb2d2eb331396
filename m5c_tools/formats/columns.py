"""Moving columns between numpy and Arrow.

These go through buffers because `pa.array` and `pa.scalar` import pandas where it is installed,
which takes longer than a small job does.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from m5c_tools.formats.alphabet import Codes, decode


def from_numbers(values: NDArray[Any], missing: NDArray[np.bool_] | None = None) -> pa.Array:
    """NaN and the `missing` rows become nulls."""
    values = np.ascontiguousarray(values, np.uint8 if values.dtype == bool else None)
    kind = pa.from_numpy_dtype(values.dtype)
    if missing is None and values.dtype.kind == "f":
        missing = np.isnan(values)
    valid = None
    if missing is not None and missing.any():
        valid = pa.py_buffer(np.packbits(~missing, bitorder="little"))
    return pa.Array.from_buffers(kind, len(values), [valid, pa.py_buffer(values)])


def from_texts(texts: Sequence[str]) -> pa.Array:
    encoded = [text.encode() for text in texts]
    return _from_bytes(b"".join(encoded), np.cumsum([0, *map(len, encoded)]))


def from_choices(choices: Sequence[str], picks: NDArray[Any]) -> pa.Array:
    """Row i holds `choices[picks[i]]`, or null for a negative pick."""
    indices = from_numbers(picks.astype(np.int32), picks < 0)
    return pa.DictionaryArray.from_arrays(indices, from_texts(choices))


def from_windows(windows: Codes) -> pa.Array:
    return from_byte_rows(decode(windows), windows.shape[1])


def from_byte_rows(data: bytes, width: int) -> pa.Array:
    return _from_bytes(data, np.arange(0, len(data) + 1, width))


def text_scalar(text: str) -> pa.Scalar:
    return from_texts([text])[0]


def to_numbers(column: pa.Array | pa.ChunkedArray) -> NDArray[Any]:
    """A numeric or boolean column without nulls."""
    column = single_chunk(column)
    if pa.types.is_boolean(column.type):
        return to_numbers(column.cast(pa.uint8())).view(bool)
    return np.from_dlpack(column) if len(column) else np.empty(0, column.type.to_pandas_dtype())


def to_numpy(column: pa.Array) -> NDArray[Any]:
    """Any column. Text becomes objects, and a null becomes None or NaN."""
    if pa.types.is_dictionary(column.type):
        picks = np.nan_to_num(to_numpy(column.indices), nan=-1).astype(np.intp)
        return np.array([*column.dictionary.to_pylist(), None], object)[picks]
    return np.asarray(column.to_numpy(zero_copy_only=False))


def to_choices(column: pa.Array | pa.ChunkedArray) -> tuple[list[str], NDArray[np.int32]]:
    """The distinct texts in order of appearance, and which of them each row holds."""
    encoded = single_chunk(column).dictionary_encode()
    return encoded.dictionary.to_pylist(), to_numbers(encoded.indices)


def text_bytes(column: pa.Array) -> tuple[memoryview, NDArray[np.int32]]:
    """The texts of a column end to end, and the length of each."""
    _, offsets, data = column.buffers()
    ends = np.frombuffer(offsets, np.int32)[column.offset : column.offset + len(column) + 1]
    return memoryview(data or b"")[ends[0] : ends[-1]], np.diff(ends)


def single_chunk(column: pa.Array | pa.ChunkedArray) -> pa.Array:
    return column.combine_chunks() if isinstance(column, pa.ChunkedArray) else column


def _from_bytes(data: bytes, offsets: NDArray[Any]) -> pa.Array:
    buffers = [None, pa.py_buffer(offsets.astype(np.int32)), pa.py_buffer(data)]
    return pa.Array.from_buffers(pa.string(), len(offsets) - 1, buffers)
