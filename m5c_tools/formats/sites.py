"""Reading site lists: BED, bedMethyl, bedRMod and tables with a header."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from m5c_tools.errors import InputError
from m5c_tools.formats.columns import to_choices
from m5c_tools.formats.files import Source
from m5c_tools.formats.names import examples
from m5c_tools.formats.site_layout import STRANDS, Layout, detect_layout
from m5c_tools.formats.table_reader import Rows, read_rows
from m5c_tools.formats.window_table import LABELS
from m5c_tools.limits import MAX_POSITION


class Evidence(IntEnum):
    """What is known of a C. Where files or isoforms disagree, the higher value holds."""

    UNLISTED = 0
    UNMODIFIED = 1
    UNCERTAIN = 2
    SITE = 3


@dataclass(frozen=True)
class Thresholds:
    min_coverage: int = 10
    min_level: float = 10.0  # percent


@dataclass(frozen=True)
class SiteCalls:
    """The m5C rows of one file."""

    source: str
    names: list[str]
    tissues: list[str]
    left_out: Counter[str]
    name_numbers: NDArray[np.int32]
    positions: NDArray[np.int64]  # 0-based
    strands: NDArray[np.int8]  # 1, -1, or 0 for unknown
    evidence: NDArray[np.int8]
    single_base: NDArray[np.bool_]
    tissue_numbers: NDArray[np.int32]
    lines: NDArray[np.int32]


def read_sites(
    source: Source, thresholds: Thresholds, is_known: Callable[[str], bool]
) -> SiteCalls:
    reader = _Reader(detect_layout(source, is_known), thresholds)
    blocks = reader.layout.data_blocks(source)
    parts = [reader.read(rows) for rows in read_rows(blocks, reader.layout.header, source.name)]
    if not any((part[3] == Evidence.SITE).any() for part in parts):
        reasons = "".join(f" {n:,} row(s): {why}." for why, n in reader.left_out.items() if n)
        if reader.other_modifications:
            reasons += f" It holds {examples(reader.other_modifications)}; m5C is 'm' or 'm5C'."
        raise InputError(f"the file lists no m5C site that can be used.{reasons}", source.name)
    columns = map(np.concatenate, zip(*parts, strict=True))
    return SiteCalls(
        source.name, list(reader.names), list(reader.tissues), reader.left_out, *columns
    )


class _Reader:
    def __init__(self, layout: Layout, thresholds: Thresholds) -> None:
        self.layout = layout
        self.thresholds = thresholds
        self.names: dict[str, int] = {}
        self.tissues: dict[str, int] = {"": 0}
        self.left_out: Counter[str] = Counter()
        self.other_modifications: dict[str, None] = {}

    def read(self, rows: Rows) -> list[NDArray[Any]]:
        """The array fields of SiteCalls."""
        layout = self.layout
        kept = self._is_m5c(rows)
        written = rows.integers(layout.position)
        rows.require((written >= 0) & (written < MAX_POSITION), layout.position, "is out of range.")
        single_base = np.ones(len(rows), bool)
        if layout.end is not None:
            single_base = rows.integers(layout.end) - written == layout.zero_based
        strands = np.zeros(len(rows), np.int8)
        if layout.strand is not None:
            strands = rows.mapped(layout.strand, STRANDS, "is no strand. Write +, - or '.'.")
        tissues = np.zeros(len(rows), np.int32)
        if layout.tissue is not None:
            tissues = _numbered(rows, layout.tissue, self.tissues)
        columns: list[NDArray[Any]] = [
            _numbered(rows, layout.name, self.names),
            written - (not layout.zero_based),
            strands,
            self._evidence(rows, kept),
            single_base,
            tissues,
            rows.lines.astype(np.int32),
        ]
        return columns if kept.all() else [column[kept] for column in columns]

    def _is_m5c(self, rows: Rows) -> NDArray[np.bool_]:
        if self.layout.modification is None:
            return np.ones(len(rows), bool)
        words, picks = to_choices(rows.texts(self.layout.modification))
        # With several motifs, modkit writes 'm,CG,0'.
        codes = [word.partition(",")[0].lower().removeprefix("chebi:") for word in words]
        is_m5c = np.array([code in self.layout.m5c_names for code in codes])
        self.other_modifications |= {w: None for w, m in zip(words, is_m5c, strict=True) if not m}
        kept: NDArray[np.bool_] = is_m5c[picks]
        self.left_out["another modification"] += int((~kept).sum())
        return kept

    def _evidence(self, rows: Rows, kept: NDArray[np.bool_]) -> NDArray[np.int8]:
        evidence = np.full(len(rows), Evidence.SITE, np.int8)
        if self.layout.label is not None:
            evidence[rows.mapped(self.layout.label, LABELS, "must be 1 or 0.") == 0] = (
                Evidence.UNMODIFIED
            )
        if self.layout.coverage is not None:
            min_coverage, min_level = self.thresholds.min_coverage, self.thresholds.min_level
            thin = rows.numbers(self.layout.coverage) < min_coverage
            levels = rows.numbers(self.layout.coverage + 1)
            rows.require(
                (levels >= 0) & (levels <= 100), self.layout.coverage + 1, "is no percentage."
            )
            evidence[levels < min_level] = Evidence.UNCERTAIN
            evidence[(levels < min_level / 2) | (levels == 0)] = Evidence.UNMODIFIED
            evidence[thin] = Evidence.UNCERTAIN
            weak = ~thin & (evidence == Evidence.UNCERTAIN)
            self.left_out[f"coverage under {min_coverage} (--min-coverage)"] += int(
                (thin & kept).sum()
            )
            self.left_out[f"modified, but under {min_level:g}% (--min-level)"] += int(
                (weak & kept).sum()
            )
        self.left_out["covered and unmodified"] += int(
            (evidence[kept] == Evidence.UNMODIFIED).sum()
        )
        return evidence


def _numbered(rows: Rows, column: int, numbers: dict[str, int]) -> NDArray[np.int32]:
    words, picks = to_choices(rows.texts(column))
    return np.array([numbers.setdefault(word, len(numbers)) for word in words], np.int32)[picks]
