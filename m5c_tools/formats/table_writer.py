"""Writing TSV in which users' text stays text."""

from collections.abc import Iterable, Mapping
from typing import BinaryIO, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from m5c_tools.formats.columns import from_texts, single_chunk, text_bytes, text_scalar

Columns = Mapping[str, pa.Array | pa.ChunkedArray]

# A spreadsheet would run these. A lone sign and a number are harmless.
FORMULA = r"[=+@-]."
NUMBER = r"^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?$"
_SUSPECT_BYTES = b'=+@-"\t\n'


class Rendered(NamedTuple):
    names: list[str]
    rows: int
    lines: memoryview


def render_rows(columns: Columns) -> Rendered:
    """The rows as TSV lines. A null becomes NA."""
    cells = [_as_cells(single_chunk(column)) for column in columns.values()]
    cells[-1] = pc.binary_join_element_wise(cells[-1], text_scalar("\n"), text_scalar(""))
    lines = pc.binary_join_element_wise(*cells, text_scalar("\t"))
    return Rendered(list(columns), len(lines), text_bytes(lines)[0])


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
