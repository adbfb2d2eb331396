"""Scoring every C of some sequences or of a table, and keeping the calls."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from m5c_tools.encodings.registry import is_feature_column
from m5c_tools.errors import InputError, unknown
from m5c_tools.formats.columns import from_choices, from_numbers, from_windows
from m5c_tools.formats.fasta import Record, is_fasta
from m5c_tools.formats.files import Source
from m5c_tools.formats.window_table import WindowReader, WindowTable, find_window_header, join_parts
from m5c_tools.parallel import ordered_map
from m5c_tools.scoring.calibration import STRINGENCIES, STRINGENCY_NAMES, stringency_numbers
from m5c_tools.scoring.forms import Scores
from m5c_tools.scoring.model import Model
from m5c_tools.windows.batches import Batch, batches
from m5c_tools.windows.contexts import SHOWN_FLANK, Contexts
from m5c_tools.windows.splicing import Genome, read_transcripts

T = TypeVar("T")

_SCORE_DECIMALS = 6
# Classifiers have a cost per call, and a block of a features table holds few rows.
_MIN_TABLE_ROWS = 4096


@dataclass(frozen=True)
class Sites:
    """The calls among the Cs of one batch or one part of a table."""

    origin: Batch | WindowTable
    cytosines: Contexts
    all_scores: Scores
    rows: NDArray[np.intp]  # the calls among the Cs; the fields below are for them alone
    ids: pa.Array
    positions: NDArray[np.int64]  # 0-based
    transcripts: NDArray[np.intp]  # in the annotation, or -1
    scores: NDArray[np.float64]
    fprs: NDArray[np.float64]

    def __len__(self) -> int:
        return len(self.rows)


@dataclass(frozen=True)
class Scanner:
    """`finish` runs in the workers, and should return no more than is needed."""

    model: Model
    max_fpr: float
    genome: Genome | None = None
    threads: int = 1

    def scan_file(self, source: Source, finish: Callable[[Sites], T]) -> Iterator[T]:
        if is_fasta(source) or not find_window_header(source):
            return self.scan_records(read_transcripts(source, self.genome), finish)
        if self.genome:
            raise InputError("--annotation needs FASTA, not a windows table.", source.name)
        return self._map(_table_parts(source, self.model), finish)

    def scan_records(self, records: Iterable[Record], finish: Callable[[Sites], T]) -> Iterator[T]:
        return self._map(batches(records, max(self.model.flank, SHOWN_FLANK)), finish)

    def columns(self, sites: Sites) -> dict[str, pa.Array]:
        """The sites table."""
        windows = sites.cytosines[sites.rows].windows(SHOWN_FLANK)
        levels = stringency_numbers(sites.fprs)
        columns = {
            "seq_id": sites.ids,
            "position": from_numbers(sites.positions + 1),
            "window": from_windows(windows),
            "score": from_numbers(sites.scores),
            "fpr": from_numbers(sites.fprs),
            "stringency": from_choices(STRINGENCY_NAMES, levels),
        }
        if self.genome:
            columns |= self.genome.columns(sites.transcripts, sites.positions)
        if writers := self.model.writers:
            called = levels < len(STRINGENCIES)
            picks = np.full(len(sites), -1)
            picks[called] = writers.predict(windows[called])
            columns["writer"] = from_choices(writers.names, picks)
        if isinstance(sites.origin, WindowTable):
            picked = from_numbers(sites.rows)
            for name, values in sites.origin.texts.items():
                columns.setdefault(name, values.take(picked))
        return columns

    def _map(
        self, parts: Iterable[Batch | WindowTable], finish: Callable[[Sites], T]
    ) -> Iterator[T]:
        return ordered_map(lambda part: finish(self._sites(part)), parts, self.threads)

    def _sites(self, part: Batch | WindowTable) -> Sites:
        cytosines = (
            part.cytosines() if isinstance(part, Batch) else Contexts.of_windows(part.windows)
        )
        scores = self.model.score(cytosines, None if isinstance(part, Batch) else part.numbers)
        rows = np.flatnonzero(scores > self.model.curve.cutoff(self.max_fpr))
        if isinstance(part, Batch):
            records, positions = part.locate(cytosines.centres[rows])
            ids, transcripts = part.id_column(records), part.transcripts[records]
        else:
            ids, positions = part.texts["seq_id"].take(from_numbers(rows)), part.positions[rows] - 1
            transcripts = np.full(len(rows), -1)
        shown, fprs = shown_scores(scores[rows]), self.model.curve.fpr(scores[rows])
        return Sites(part, cytosines, scores, rows, ids, positions, transcripts, shown, fprs)


def fpr_limit(stringency: str, max_fpr: float | None) -> float:
    if max_fpr is None:
        if stringency not in STRINGENCIES:
            raise unknown("stringency", stringency, STRINGENCIES)
        return STRINGENCIES[stringency]
    if not 0 < max_fpr <= 1:
        raise InputError(f"max_fpr is a fraction above 0, up to 1, not {max_fpr}.")
    return max_fpr


def shown_scores(scores: Scores) -> NDArray[np.float64]:
    return scores.astype(np.float64).round(_SCORE_DECIMALS)


def _table_parts(source: Source, model: Model) -> Iterator[WindowTable]:
    reader = WindowReader(source)
    reader.warn_if_narrower(model.flank)
    passed = [name for name in reader.other_names if not is_feature_column(name)]
    waiting: list[WindowTable] = []
    for part in reader.parts(labelled=False, texts=passed, numbers=model.recipe.own_columns):
        waiting.append(part)
        if sum(map(len, waiting)) >= _MIN_TABLE_ROWS:
            yield join_parts(waiting)
            waiting = []
    if waiting:
        yield join_parts(waiting)
