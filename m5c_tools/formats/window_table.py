"""Reading windows tables and features tables."""

import logging
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from m5c_tools.errors import InputError
from m5c_tools.formats.alphabet import CODE_OF_BYTE, INVALID, C, Codes, encode, first_invalid
from m5c_tools.formats.columns import from_numbers, text_bytes, to_choices
from m5c_tools.formats.fasta import is_fasta
from m5c_tools.formats.files import Source
from m5c_tools.formats.table_reader import Header, Rows, find_header, plain_name, read_rows
from m5c_tools.limits import MAX_FLANK

log = logging.getLogger(__name__)

REQUIRED = ("seq_id", "position", "window")
RESERVED = (*REQUIRED, "label", "tissue", "writer", "chrom", "genome_position", "strand", "gene")
LABELS = {"1": 1, "1.0": 1, "true": 1, "0": 0, "0.0": 0, "false": 0}


@dataclass(frozen=True)
class WindowTable:
    source: str
    windows: Codes
    positions: NDArray[np.int64]  # 1-based
    labels: NDArray[np.bool_]  # all false where labels were not asked for
    texts: dict[str, pa.Array]
    numbers: dict[str, NDArray[np.float64]]

    def __len__(self) -> int:
        return len(self.windows)

    def __getitem__(self, rows: NDArray[Any] | slice) -> "WindowTable":
        picked = from_numbers(np.arange(len(self))[rows])
        return replace(
            self,
            windows=self.windows[rows],
            positions=self.positions[rows],
            labels=self.labels[rows],
            texts={name: column.take(picked) for name, column in self.texts.items()},
            numbers={name: column[rows] for name, column in self.numbers.items()},
        )

    @property
    def flank(self) -> int:
        return int(self.windows.shape[1]) // 2

    def choices(self, name: str) -> tuple[list[str], NDArray[np.int32]]:
        return to_choices(self.texts[name])

    def require_both_classes(self) -> None:
        if self.labels.all() or not self.labels.any():
            raise InputError(
                f"every row has label {int(self.labels.any())}, but both classes are needed: "
                "sites (1) and unmodified Cs (0). See --sites in fasta-to-windows.",
                self.source,
            )


def standard_name(name: str) -> str:
    """Our own columns in any spelling; the user's as they are."""
    return plain_name(name) if plain_name(name) in RESERVED else name


def listed_names(cell: str) -> list[str]:
    """The names in a cell such as `tissue`, which may list several."""
    return [name for part in cell.split(",") if (name := part.strip()) not in ("", "NA")]


def find_window_header(source: Source) -> Header | None:
    return find_header(source, lambda names: "window" in names and len(names) > 1)


class WindowReader:
    """A table whose header and first rows are known before the rest is read."""

    def __init__(self, source: Source) -> None:
        self.source = source.name
        header = find_window_header(source)
        if header is None:
            raise _no_table(source)
        self.names = [standard_name(name) for name in header.names]
        self._header_line = header.line
        self._columns = {name: number for number, name in enumerate(self.names) if name}
        for number, name in enumerate(self.names):
            if name and self._columns[name] != number:
                raise InputError(f"two columns are named '{name}'. Rename one.", *self._place)
        for name in REQUIRED:
            self.column(name)
        self._rest = read_rows(source, header, source.name)
        first = next(self._rest, None)
        if first is None:
            raise InputError("the table has a header but no rows.", source.name)
        self.first_rows = first
        letters = first.texts(self.column("window"))[0].as_py().encode()
        if INVALID in encode(letters):
            raise first.error(0, first_invalid(letters)[1])
        self.width = len(letters)
        if self.width % 2 == 0 or not 3 <= self.width <= 2 * MAX_FLANK + 1:
            raise first.error(
                0,
                f"the window is {self.width:,} nt wide. It needs the C at the centre and a flank "
                f"of 1 to {MAX_FLANK} nt on each side.",
            )

    @property
    def other_names(self) -> list[str]:
        """The columns that are not ours."""
        return [name for name in self._columns if name not in RESERVED]

    @property
    def _place(self) -> tuple[str, int]:
        return self.source, self._header_line

    def column(self, name: str) -> int:
        if name not in self._columns:
            remedy = "Add it, or choose from: " + ", ".join(list(self._columns)[:12]) + "."
            if name == "label":
                remedy = "Make labelled windows with --sites or --positive in fasta-to-windows."
            raise InputError(f"there is no '{name}' column. {remedy}", *self._place)
        return self._columns[name]

    def warn_if_narrower(self, flank: int) -> None:
        if flank > self.width // 2:
            log.warning(
                f"{flank} nt are read on each side of the C, but these windows have "
                f"{self.width // 2}, so N stands for the rest. If you have the transcripts, cut "
                f"them with --flank {flank}."
            )

    def parts(
        self, *, labelled: bool, texts: Collection[str] = (), numbers: Sequence[str] = ()
    ) -> Iterator[WindowTable]:
        """The table in pieces, with its standard columns and the other ones named here."""
        standard = [n for n in self.names if n in RESERVED and n not in ("window", "position")]
        text_columns = {name: self.column(name) for name in (*standard, *texts)}
        number_columns = {name: self.column(name) for name in numbers}
        for rows in chain([self.first_rows], self._rest):
            labels = np.zeros(len(rows), bool)
            if labelled:
                labels = rows.mapped(self.column("label"), LABELS, "must be 1 or 0.").view(bool)
            yield WindowTable(
                self.source,
                self.windows(rows),
                rows.integers(self.column("position")),
                labels,
                {name: rows.texts(column) for name, column in text_columns.items()},
                {name: rows.numbers(column) for name, column in number_columns.items()},
            )

    def windows(self, rows: Rows) -> Codes:
        column = self.column("window")
        letters, lengths = text_bytes(rows.texts(column))
        rows.require(
            lengths == self.width,
            column,
            f"is not {self.width} nt wide like the first one. Cut all windows with one --flank.",
        )
        codes = np.frombuffer(bytes(letters).translate(CODE_OF_BYTE), np.uint8)
        windows = codes.reshape(len(rows), self.width)
        rows.require(windows.max(1) != INVALID, column, "holds a non-nucleotide. Write N for it.")
        rows.require(windows[:, self.width // 2] == C, column, "needs a C at its centre.")
        return windows


def join_parts(parts: Iterable[WindowTable]) -> WindowTable:
    tables = list(parts)
    return WindowTable(
        tables[0].source,
        np.concatenate([table.windows for table in tables]),
        np.concatenate([table.positions for table in tables]),
        np.concatenate([table.labels for table in tables]),
        {name: pa.concat_arrays([t.texts[name] for t in tables]) for name in tables[0].texts},
        {name: np.concatenate([t.numbers[name] for t in tables]) for name in tables[0].numbers},
    )


def _no_table(source: Source) -> InputError:
    if not source.peek().strip():
        return InputError("the input is empty. Give a windows table.", source.name)
    problem = "expected a table with the columns seq_id, position and window"
    if is_fasta(source):
        problem = "this is FASTA, not a windows table"
    return InputError(f"{problem}. Make one with fasta-to-windows.", source.name, 1)
