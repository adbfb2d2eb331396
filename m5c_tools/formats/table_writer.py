"""Writing TSV in which users' text stays text."""

from collections.abc import Iterable, Mapping
from typing import Any, BinaryIO, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from m5c_tools.formats.columns import (
    from_byte_rows,
    from_numbers,
    from_texts,
    text_bytes,
    text_scalar,
)

Columns = Mapping[str, pa.Array]

# A spreadsheet would run these. A lone sign and a number are harmless.
FORMULA = r"[=+@-]."
NUMBER = r"^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?$"
_SUSPECT_BYTES = b'=+@-"\t\n'


class Rendered(NamedTuple):
    names: list[str]
    rows: int
    lines: pa.Buffer


def render_rows(columns: Columns) -> Rendered:
    """The rows as TSV lines. A null becomes NA."""
    return _join(list(columns), [_as_cells(column) for column in columns.values()])


def render_with_matrix(columns: Columns, names: list[str], matrix: NDArray[Any]) -> Rendered:
    """The same with many more columns of numbers, which are quicker to format together."""
    if matrix.dtype == np.uint8 and matrix.max(initial=0) <= 9:
        digits = np.full((len(matrix), 2 * len(names) - 1), ord("\t"), np.uint8)
        np.add(matrix, ord("0"), out=digits[:, ::2])
        joined = from_byte_rows(digits.tobytes(), digits.shape[1])
    else:
        starts = from_numbers(np.arange(len(matrix) + 1, dtype=np.int32) * len(names))
        rows = pa.ListArray.from_arrays(starts, _as_cells(from_numbers(matrix.ravel())))
        joined = pc.binary_join(rows, text_scalar("\t"))
    return _join([*columns, *names], [*map(_as_cells, columns.values()), joined])


def _join(names: list[str], cells: list[pa.Array]) -> Rendered:
    cells[-1] = pc.binary_join_element_wise(cells[-1], text_scalar("\n"), text_scalar(""))
    lines = pc.binary_join_element_wise(*cells, text_scalar("\t"))
    return Rendered(names, len(lines), pa.py_buffer(text_bytes(lines)[0]))


def write_rendered(out: BinaryIO, parts: Iterable[Rendered], *, header: bool = True) -> int:
    """Writes the parts under the first one's column names. Returns the number of rows."""
    rows = 0
    for part in parts:
        if header:
            out.write(("\t".join(_escape(from_texts(part.names)).to_pylist()) + "\n").encode())
            header = False
        out.write(part.lines)
        rows += part.rows
    return rows


def write_table(out: BinaryIO, parts: Iterable[Columns], *, header: bool = True) -> int:
    return write_rendered(out, map(render_rows, parts), header=header)


def _as_cells(column: pa.Array) -> pa.Array:
    if pa.types.is_floating(column.type):
        # Printing a float is slow, and most columns repeat a few values.
        column = column.dictionary_encode()
    if pa.types.is_dictionary(column.type):
        distinct = column.dictionary
        cells = _as_cells(distinct) if _is_text(distinct) else distinct.cast(pa.string())
        cells = cells.take(column.indices)
    else:
        cells = _escape(column) if _is_text(column) else column.cast(pa.string())
    return pc.coalesce(cells, text_scalar("NA")) if cells.null_count else cells


def _is_text(column: pa.Array) -> bool:
    return bool(pa.types.is_string(column.type))


def _escape(texts: pa.Array) -> pa.Array:
    data = bytes(text_bytes(texts)[0])
    if not any(byte in data for byte in _SUSPECT_BYTES):
        return texts
    formula = pc.and_not(
        pc.match_substring_regex(texts, "^" + FORMULA), pc.match_substring_regex(texts, NUMBER)
    )
    texts = pc.if_else(formula, pc.utf8_replace_slice(texts, 0, 0, "'"), texts)
    texts = pc.replace_substring_regex(texts, r"[\t\n]", " ")
    quote = text_scalar('"')
    doubled = pc.replace_substring(texts, '"', '""')
    quoted = pc.binary_join_element_wise(quote, doubled, quote, text_scalar(""))
    return pc.if_else(pc.match_substring(texts, '"'), quoted, texts)
