"""Models' scores on a labelled table, summed up as the metrics table."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from m5c_tools.formats.columns import from_choices, from_numbers, from_texts
from m5c_tools.formats.table_writer import Columns
from m5c_tools.formats.window_table import WindowTable
from m5c_tools.scoring.calibration import STRINGENCIES
from m5c_tools.scoring.forms import Scores
from m5c_tools.scoring.metrics import METRICS, Ranking, interval
from m5c_tools.training.tissues import subsets
from m5c_tools.windows.groups import transcript_numbers

log = logging.getLogger(__name__)

WHOLE_TABLE = "all"
_ROWS_AT_ONCE = 1 << 18


@dataclass(frozen=True)
class Scored:
    name: str
    description: dict[str, str]
    scores: Scores
    fprs: NDArray[np.float64] | None  # none in cross-validation, where no one model was used


@dataclass(frozen=True)
class Result:
    model: str
    subset: str
    sites: int
    negatives: int
    metrics: dict[str, float]
    intervals: dict[str, tuple[float, float]]
    negatives_called: dict[str, float]  # by stringency
    curve: tuple[NDArray[np.float64], NDArray[np.float64]]


def summarise(
    table: WindowTable, models: Sequence[Scored], by: str | None, seed: int
) -> list[Result]:
    parts = [(WHOLE_TABLE, np.ones(len(table), bool))]
    for name, rows in subsets(table, by).items() if by else ():
        parts.append((f"{by}={name}" if name == WHOLE_TABLE else name, rows))
        if table.labels[rows].all() or not table.labels[rows].any():
            log.warning(f"{by} '{name}' lacks sites of its own or negatives, so figures are NA.")
    transcripts = transcript_numbers(table)
    results = []
    for model in models:
        for subset, rows in parts:
            labels = table.labels[rows]
            ranking = Ranking(model.scores[rows], labels)
            samples = ranking.resampled(transcripts[rows], seed) if rows.any() else {}
            fprs = np.empty(0) if model.fprs is None else model.fprs[rows][~labels]
            results.append(
                Result(
                    model.name,
                    subset,
                    int(labels.sum()),
                    int((~labels).sum()),
                    ranking.metrics(),
                    {name: interval(samples.get(name, np.empty(0))) for name in METRICS},
                    {
                        name: float((fprs <= limit).mean()) if len(fprs) else np.nan
                        for name, limit in STRINGENCIES.items()
                    },
                    ranking.curve(),
                )
            )
    return results


def metrics_columns(results: Sequence[Result]) -> Columns:
    columns = {
        "model": from_texts([result.model for result in results]),
        "subset": from_texts([result.subset for result in results]),
        "n_pos": from_numbers(np.array([result.sites for result in results])),
        "n_neg": from_numbers(np.array([result.negatives for result in results])),
    }
    for name in METRICS:
        columns[name] = _figures([result.metrics[name] for result in results])
    for name in METRICS:
        for end, suffix in enumerate(("low", "high")):
            columns[f"{name}_{suffix}"] = _figures([r.intervals[name][end] for r in results])
    for name in STRINGENCIES:
        columns[f"neg_called_{name}"] = _figures([r.negatives_called[name] for r in results])
    return columns


def score_parts(table: WindowTable, models: Sequence[Scored]) -> Iterator[Columns]:
    """One row per model and window."""
    for model in models:
        for start in range(0, len(table), _ROWS_AT_ONCE):
            rows = slice(start, start + _ROWS_AT_ONCE)
            scores = model.scores[rows]
            yield {
                "seq_id": table.texts["seq_id"][rows],
                "position": from_numbers(table.positions[rows]),
                "label": from_numbers(table.labels[rows]),
                "model": from_choices([model.name], np.zeros(len(scores))),
                "score": from_numbers(scores),
                "fpr": from_numbers(scores * np.nan if model.fprs is None else model.fprs[rows]),
            }


def _figures(values: list[float]) -> pa.Array:
    return from_numbers(np.round(values, 6))
