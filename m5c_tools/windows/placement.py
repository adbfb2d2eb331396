"""Checking site lists against the sequence, and marking what they say of each C."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from m5c_tools.errors import InputError
from m5c_tools.formats.alphabet import C, G
from m5c_tools.formats.sites import Evidence, SiteCalls
from m5c_tools.formats.window_table import listed_names
from m5c_tools.windows.similarity import first_equal
from m5c_tools.windows.transcriptome import Hits, Transcriptome

log = logging.getLogger(__name__)

# A wrong list fits a quarter of the time by chance, and one with ignored strands about 60%.
_MIN_SHARE_OF_CS = 0.8
_ROWS_AT_ONCE = 1 << 20


class _Fate(IntEnum):
    """How far a site got. One that meets several transcripts keeps its best."""

    NOT_ONE_BASE = 0
    UNKNOWN_NAME = 1
    OUTSIDE = 2
    ANTISENSE = 3
    NOT_C = 4
    REPEAT = 5
    USED = 6


_REASONS = {
    _Fate.NOT_ONE_BASE: "not one base wide (a BED end is its start + 1)",
    _Fate.UNKNOWN_NAME: "unknown sequence name",
    _Fate.OUTSIDE: "on no transcript (past the end, intronic or intergenic)",
    _Fate.ANTISENSE: "on the other strand from its transcript",
    _Fate.NOT_C: "the base is not a C",
    _Fate.REPEAT: "repeats an earlier row",
}


@dataclass
class Marks:
    """Evidence for each position of a transcriptome's codes, and the tissues of its sites."""

    evidence: NDArray[np.int8]
    tissues: dict[int, set[str]] = field(default_factory=dict)


def precut_marks(transcriptome: Transcriptome, labels: Sequence[bool]) -> Marks:
    """Marks that hold only the centres of the pre-cut windows."""
    marks = Marks(np.zeros(len(transcriptome.batch.codes), np.int8))
    first = len(transcriptome.ids)
    centres = transcriptome.middles[first:]
    marks.evidence[centres] = np.where(labels, Evidence.SITE, Evidence.UNMODIFIED)
    for centre, record in zip(centres.tolist(), transcriptome.records[first:], strict=True):
        if record.description and (names := listed_names(record.attribute("tissue"))):
            marks.tissues[centre] = set(names)
    return marks


@dataclass(frozen=True)
class Placer:
    transcriptome: Transcriptome
    shift: int = 0
    min_usable: float = 0.5

    def mark(self, marks: Marks, calls: SiteCalls, tissue: str | None, fallback: str) -> None:
        """Adds one file. `tissue` overrides its tissue column, and `fallback` fills that."""
        references = self.transcriptome.references(calls.names, calls.source)
        sites = np.flatnonzero(calls.evidence == Evidence.SITE)
        fates, hits = self._fit(calls, references, sites, self.shift)
        used = np.flatnonzero(fates == _Fate.USED)
        keys = np.zeros(len(sites), np.int64)
        keys[hits.queries] = self.transcriptome.place_keys(hits.indices)
        places = first_equal(keys[used]) * len(calls.tissues) + calls.tissue_numbers[sites[used]]
        fates[used[first_equal(places) != np.arange(len(used))]] = _Fate.REPEAT
        self._judge(calls, references, sites, fates)

        copies = self.transcriptome.in_all_isoforms(hits.indices)
        marks.evidence[copies.indices] = Evidence.SITE
        numbers = calls.tissue_numbers[sites[hits.queries[copies.queries]]]
        lists = [listed_names(tissue or cell or fallback) for cell in calls.tissues]
        if any(lists):
            for index, number in zip(copies.indices.tolist(), numbers.tolist(), strict=True):
                marks.tissues.setdefault(index, set()).update(lists[number])

        for evidence in (Evidence.UNMODIFIED, Evidence.UNCERTAIN):
            rows = np.flatnonzero(calls.evidence == evidence)
            for start in range(0, len(rows), _ROWS_AT_ONCE):
                _, hits = self._fit(calls, references, rows[start:][:_ROWS_AT_ONCE], self.shift)
                indices = hits.indices
                if self.transcriptome.genome and not hits.strands.all():
                    indices = self.transcriptome.in_all_isoforms(indices).indices
                marks.evidence[indices] = np.maximum(marks.evidence[indices], np.int8(evidence))

    def _fit(
        self,
        calls: SiteCalls,
        references: NDArray[np.int64],
        rows: NDArray[np.intp],
        shift: int,
        *,
        along: int = 0,
        flip: bool = False,
    ) -> tuple[NDArray[Any], Hits]:
        """Each row's fate and the Cs that the rows fit. `along` shifts in the RNA's direction."""
        named = references[calls.name_numbers[rows]]
        hits = self.transcriptome.find(named, calls.positions[rows] + shift)
        strands = calls.strands[rows][hits.queries] * (-1 if flip else 1)
        bases = self.transcriptome.batch.codes[hits.indices + along]
        # On a transcript, a strand column may well be that of the gene, so the base decides.
        antisense = np.where(
            hits.strands == 0, (strands < 0) & (bases == G), strands == -hits.strands
        )
        fits = ~antisense & (bases == C) & calls.single_base[rows][hits.queries]
        fates = np.where(named < 0, _Fate.UNKNOWN_NAME, _Fate.OUTSIDE)
        fates[hits.queries] = _Fate.ANTISENSE
        fates[hits.queries[~antisense]] = _Fate.NOT_C
        fates[hits.queries[fits]] = _Fate.USED
        fates[~calls.single_base[rows]] = _Fate.NOT_ONE_BASE
        return fates, hits.pick(fits)

    def _judge(
        self,
        calls: SiteCalls,
        references: NDArray[np.int64],
        sites: NDArray[np.intp],
        fates: NDArray[Any],
    ) -> None:
        counts = np.bincount(fates, minlength=len(_Fate))
        fitting = counts[_Fate.USED] + counts[_Fate.REPEAT]
        report = f"{counts[_Fate.USED]:,} of {len(sites):,} sites fit the sequence."
        for fate, reason in _REASONS.items():
            if counts[fate]:
                row = sites[np.argmax(fates == fate)]
                place = f"{calls.names[calls.name_numbers[row]]}:{calls.positions[row] + 1}"
                report += f"\n  {counts[fate]:,}: {reason}; first {place}, line {calls.lines[row]}"
        misplaced = fitting < _MIN_SHARE_OF_CS * (fitting + counts[_Fate.NOT_C])
        misplaced |= counts[_Fate.ANTISENSE] > fitting / 2 and self.min_usable > 0
        if not fitting or misplaced or fitting < self.min_usable * len(sites):
            cause = self._cause(calls, references, sites, counts, misplaced)
            raise InputError(f"only {report}\n{cause}", calls.source)
        level = logging.INFO if fitting == counts[_Fate.USED] == len(sites) else logging.WARNING
        log.log(level, f"{calls.source}: {report}")
        if reasons := "; ".join(f"{n:,} {why}" for why, n in calls.left_out.items() if n):
            log.info(f"  Rows that are not sites: {reasons}.")

    def _cause(
        self,
        calls: SiteCalls,
        references: NDArray[np.int64],
        sites: NDArray[np.intp],
        counts: NDArray[np.intp],
        misplaced: bool,
    ) -> str:
        def fitting(shift: int, **change: Any) -> int:
            fates, _ = self._fit(calls, references, sites, shift, **change)
            return int((fates == _Fate.USED).sum())

        def share(count: int) -> str:
            return "all of them" if count == len(sites) else f"{count:,} of them"

        enough = max(0.9 * counts[_Fate.ANTISENSE :].sum(), counts[_Fate.REPEAT :].sum() + 1)
        for shift in (-1, 1, 0):
            if (count := fitting(shift)) >= enough:
                return (
                    f"A shift of {shift:+d} fits {share(count)}: BED starts count from 0, and "
                    f"table positions from 1. Correct the file, or give --shift {shift}."
                )
        if (count := fitting(self.shift, flip=True)) >= enough:
            return f"The other strand fits {share(count)}. Swap + and - in the file."
        for along in (-1, 1):
            if (count := fitting(self.shift, along=along)) >= enough:
                return (
                    f"A shift of {along:+d} along each RNA fits {share(count)}. Correct the file."
                )
        worst = _Fate(int(np.argmax(counts[: _Fate.REPEAT])))
        if worst == _Fate.ANTISENSE and not self.transcriptome.genome:
            return "Minus-strand sites need a genome with --annotation."
        if misplaced and worst >= _Fate.ANTISENSE:
            return "Check that the sites were called on this very assembly or transcript release."
        hint = (
            "If the rest are meant to be left out, lower --min-usable."
            if counts[_Fate.USED]
            else ""
        )
        if worst == _Fate.UNKNOWN_NAME:
            unknown = (name for name, n in zip(calls.names, references, strict=True) if n < 0)
            return f"{self.transcriptome.name_mismatch(unknown)} {hint}"
        return f"Each site must be one C of a transcript. {hint}"
