"""Reading tables as programs write them and as spreadsheets save them."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
from numpy.typing import NDArray

from m5c_tools.errors import InputError
from m5c_tools.formats.columns import from_numbers, single_chunk, text_bytes, to_choices, to_numbers
from m5c_tools.formats.files import Block, Source, count_lines
from m5c_tools.formats.table_writer import FORMULA, NUMBER

SEPARATORS = "\t,;"
_LINES_ABOVE_HEADER = 100
_LONGEST_HEADER = 1 << 22
# Also as R and spreadsheets print them, but not 1.000, which may be a thousand.
_WHOLE_NUMBER = r"^(\d{1,15}([.,]00?)?|\d(\.\d+)?[eE]\+?0?\d)$"
_SPACE = " \u00a0"


class Header(NamedTuple):
    line: int
    separator: str
    names: list[str]


def plain_name(name: str) -> str:
    """'Seq ID' and 'seq-id' both give 'seq_id'."""
    return re.sub(r"[\W_]+", "_", name.lower()).strip("_")


def split_line(line: str, separator: str) -> list[str]:
    if separator == " ":
        return [cell.strip('"') for cell in line.split()]
    try:
        return [cell.strip() for cell in next(csv.reader([line], delimiter=separator), [])]
    except csv.Error:
        return []


def find_header(source: Source, accepts: Callable[[list[str]], bool]) -> Header | None:
    """The first line whose cells, as plain names, are accepted. A title may stand above it."""
    head = source.peek().split(b"\n", _LINES_ABOVE_HEADER)[:_LINES_ABOVE_HEADER]
    lines = [line[:_LONGEST_HEADER].decode(errors="ignore") for line in head]
    for number, line in enumerate(lines, 1):
        for separator in SEPARATORS:
            if accepts([plain_name(cell) for cell in split_line(line, separator)]):
                return Header(number, separator, split_line(line, separator))
    # A title has spaces too, so here the next line must have as many cells.
    for number, (line, below) in enumerate(pairwise(lines), 1):
        cells = split_line(line, " ")
        if len(cells) == len(below.split()) and accepts([plain_name(cell) for cell in cells]):
            return Header(number, " ", cells)
    return None


@dataclass
class Rows:
    """The filled rows of one block, with every cell as text. Columns go by number."""

    source: str
    header: Header
    block: Block
    cells: pa.Table

    def __len__(self) -> int:
        return int(self.cells.num_rows)

    def texts(self, column: int) -> pa.Array:
        texts = single_chunk(self.cells.column(column))
        data = bytes(text_bytes(texts)[0])
        if b" " in data or not data.isascii():
            texts = pc.utf8_trim(texts, _SPACE)
        if b"'" in data:
            texts = pc.replace_substring_regex(texts, f"^'({FORMULA})", r"\1")
        return texts

    def numbers(self, column: int) -> NDArray[np.float64]:
        texts = self.texts(column)
        if self.header.separator == ";":
            # Spreadsheets separate by semicolon where the comma is the decimal mark.
            texts = pc.replace_substring(texts, ",", ".")
        try:
            values = to_numbers(texts.cast(pa.float64()))
            valid = np.isfinite(values)
        except pa.ArrowInvalid:
            valid = is_number(texts)
        self.require(valid, column, "is not a number. Write numbers like 1234.5.")
        return values

    def integers(self, column: int) -> NDArray[np.int64]:
        texts = self.texts(column)
        try:
            return to_numbers(texts.cast(pa.int64()))
        except pa.ArrowInvalid:
            whole = to_numbers(pc.match_substring_regex(texts, _WHOLE_NUMBER))
        self.require(whole, column, "is not a whole number. Write digits only, like 1234.")
        return np.rint(self.numbers(column)).astype(np.int64)

    def mapped(self, column: int, meanings: Mapping[str, int], problem: str) -> NDArray[np.int8]:
        """What each cell means, in any letter case."""
        words, picks = to_choices(self.texts(column))
        self.require(np.array([word.lower() in meanings for word in words])[picks], column, problem)
        return np.array([meanings[word.lower()] for word in words], np.int8)[picks]

    def require(self, valid: NDArray[Any], column: int, problem: str) -> None:
        """Refuses the first row that is not valid, showing its cell."""
        if not valid.all():
            row = int(np.argmin(valid))
            cell = self.cells.column(column)[row].as_py()
            shown = cell if len(cell) <= 50 else cell[:47] + "..."
            raise self.error(row, f"{self.header.names[column]} {shown!r} {problem}")

    def error(self, row: int, problem: str) -> InputError:
        return InputError(problem, self.source, int(self.lines[row]))

    @cached_property
    def lines(self) -> NDArray[np.intp]:
        if count_lines(self.block.data) == len(self):
            return self.block.first_line + np.arange(len(self))
        return np.array([line for line, _ in _filled_rows(self.block, self.header, self.source)])


def is_number(texts: pa.Array) -> NDArray[np.bool_]:
    return to_numbers(pc.match_substring_regex(texts, NUMBER))


def read_rows(blocks: Iterable[Block], header: Header, source: str) -> Iterator[Rows]:
    """The rows below the header, block by block. Empty rows are passed over."""
    if spaced := header.separator == " ":
        header = header._replace(separator="\t")
    for block in blocks:
        if block.first_line <= header.line:
            skip = header.line - block.first_line + 1
            block = Block(header.line + 1, b"".join(block.data.split(b"\n", skip)[skip:]))
        if spaced:
            block = Block(block.first_line, _spaces_to_tabs(block.data))
        cells = _parse_regular(block, header) or _parse_irregular(block, header, source)
        if cells:
            yield Rows(source, header, block, cells)


def _spaces_to_tabs(data: bytes) -> bytes:
    """Any run of blanks is one separator."""
    data = data.replace(b" ", b"\t")
    codes = np.frombuffer(b"\n" + data, np.uint8)
    if ((codes[:-1] <= ord("\n")) & (codes[1:] == ord("\t"))).any():
        return b"\n".join(b"\t".join(line.split()) for line in data.split(b"\n"))
    return data


def _parse_regular(block: Block, header: Header) -> pa.Table | None:
    names = [str(number) for number in range(len(header.names))]
    try:
        cells = pyarrow.csv.read_csv(
            pa.BufferReader(block.data),
            pyarrow.csv.ReadOptions(
                column_names=names, use_threads=False, block_size=len(block.data) + 1
            ),
            pyarrow.csv.ParseOptions(delimiter=header.separator, newlines_in_values=True),
            # A block is UTF-8 already.
            pyarrow.csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.string()), check_utf8=False
            ),
        )
    except pa.ArrowInvalid:
        return None
    # Arrow lets a stray quote swallow the rows below it.
    if b'"' in block.data and cells.num_rows != count_lines(block.data):
        return None
    filled = np.zeros(cells.num_rows, bool)
    for column in cells.columns:
        filled |= to_numbers(pc.binary_length(pc.utf8_trim(column, _SPACE))) > 0
        if filled.all():
            return cells
    return cells.take(from_numbers(np.flatnonzero(filled)))


def _parse_irregular(block: Block, header: Header, source: str) -> pa.Table:
    """Rows with line breaks in cells, with spare separators, or without their empty cells."""
    width = len(header.names)
    rows = []
    for line, cells in _filled_rows(block, header, source):
        if any(cell.strip() for cell in cells[width:]):
            raise InputError(
                f"this row has {len(cells)} cells, but the header has {width}. "
                "Give every row the same columns and separator.",
                source,
                line,
            )
        rows.append(cells[:width] + [""] * (width - len(cells)))
    return pa.table({str(number): cells for number, cells in enumerate(zip(*rows, strict=True))})


def _filled_rows(block: Block, header: Header, source: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(block.data.decode()), delimiter=header.separator, strict=True)
    line = block.first_line
    try:
        for cells in reader:
            if any(cell.strip(_SPACE) for cell in cells):
                yield line, cells
            line = block.first_line + reader.line_num
    except csv.Error:
        raise InputError(
            "a quote is not closed at the end of its cell. Remove it.", source, line
        ) from None
