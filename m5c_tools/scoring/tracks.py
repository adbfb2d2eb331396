"""Sites as BED and bedGraph."""

import logging
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from m5c_tools.formats.columns import from_choices, from_numbers
from m5c_tools.formats.table_writer import Columns
from m5c_tools.limits import MAX_POSITION
from m5c_tools.scoring.calibration import STRINGENCY_NAMES, stringency_numbers
from m5c_tools.scoring.scan import Sites
from m5c_tools.windows.splicing import Genome

log = logging.getLogger(__name__)

_ROWS_AT_ONCE = 1 << 18
_SITE = np.dtype([("key", np.int64), ("score", float), ("level", np.int8), ("minus", bool)])


def transcript_track(sites: Sites, kind: str) -> Columns:
    """In the order of the input, with the RNA as the chromosome."""
    levels = stringency_numbers(sites.fprs)
    minus = np.zeros(len(sites), bool)
    return _track(kind, sites.ids, sites.positions, sites.scores, levels, minus)


def genome_sites(sites: Sites, genome: Genome) -> NDArray[Any]:
    """The little that a track needs of each call. The key is -1 where it has no genome position."""
    part = np.empty(len(sites), _SITE)
    keys = genome.annotation.chrom_numbers[sites.transcripts] * MAX_POSITION
    keys += genome.positions(sites.transcripts, sites.positions)
    part["key"] = np.where(sites.transcripts < 0, -1, keys)
    part["score"], part["level"] = sites.scores, stringency_numbers(sites.fprs)
    part["minus"] = genome.annotation.minus[sites.transcripts]
    return part


def genome_track(found: Iterable[NDArray[Any]], genome: Genome, kind: str) -> Iterator[Columns]:
    """Sorted as `bedGraphToBigWig` wants. A site that isoforms share gets their best score."""
    parts = [np.empty(0, _SITE)]
    unmapped = 0
    for part in found:
        unmapped += int((part["key"] < 0).sum())
        parts.append(_best_of_each(part[part["key"] >= 0]))
    if unmapped:
        log.warning(f"{unmapped:,} site(s) have no genome position and are not in the track.")
    best = _best_of_each(np.concatenate(parts))
    for rows in np.array_split(best, len(best) // _ROWS_AT_ONCE + 1):
        numbers, positions = np.divmod(rows["key"], MAX_POSITION)
        names = from_choices(genome.annotation.chroms, numbers)
        yield _track(kind, names, positions, rows["score"], rows["level"], rows["minus"])


def _best_of_each(sites: NDArray[Any]) -> NDArray[Any]:
    sites = sites[np.lexsort((sites["level"], -sites["score"], sites["key"]))]
    return sites[np.diff(sites["key"], prepend=-1) != 0]


def _track(
    kind: str,
    names: pa.Array,
    positions: NDArray[Any],
    scores: NDArray[Any],
    levels: NDArray[Any],
    minus: NDArray[Any],
) -> Columns:
    columns = {"chrom": names, "start": from_numbers(positions), "end": from_numbers(positions + 1)}
    if kind == "bedgraph":
        return columns | {"value": from_numbers(scores)}
    return columns | {
        "name": from_choices([f"m5C_{name}" for name in STRINGENCY_NAMES], levels),
        "score": from_numbers(np.rint(1000 * scores).astype(np.int16)),
        "strand": from_choices("+-", minus),
    }
