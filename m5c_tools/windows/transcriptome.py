"""All transcripts in memory, for finding the places that site lists and variants name."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from m5c_tools.errors import InputError
from m5c_tools.formats.fasta import Record
from m5c_tools.formats.names import AMBIGUOUS, MISSING, NameIndex, examples
from m5c_tools.limits import MAX_POSITION
from m5c_tools.windows.batches import join_records
from m5c_tools.windows.splicing import Genome

# Room for a position on either side of its sequence, so that a shift cannot reach the next.
_SPAN = 4 * MAX_POSITION


class Hits(NamedTuple):
    """One entry for each transcript that a queried position lies on."""

    queries: NDArray[np.intp]
    indices: NDArray[np.int64]  # into the transcriptome's codes
    strands: NDArray[np.int8]  # the transcript's; 0 where the query named the transcript itself

    def pick(self, rows: NDArray[Any] | slice) -> "Hits":
        return Hits(self.queries[rows], self.indices[rows], self.strands[rows])


class _Intervals(NamedTuple):
    starts: NDArray[np.int64]  # as keys
    lengths: NDArray[np.int64]
    indices: NDArray[np.int64]  # of the base at the start
    strands: NDArray[np.int8]


class Transcriptome:
    """A place is a position on a reference. References count the records, then chromosomes."""

    def __init__(
        self,
        transcripts: list[Record],
        genome: Genome | None,
        flank: int,
        precut: Sequence[Record] = (),
    ) -> None:
        """`precut` windows follow the transcripts. No file can name a place on them."""
        self.records = [*transcripts, *precut]
        self.batch = join_records(self.records, flank)
        self.genome = genome
        self.ids = [record.id for record in transcripts]
        self.lengths = np.array([len(record.codes) for record in self.records], np.int64)
        self.middles = self.batch.starts + self.lengths // 2
        self._id_index = NameIndex(self.ids)

    @cached_property
    def genes(self) -> list[str]:
        """For each record; empty where unknown."""
        annotated = self.genome.annotation.genes if self.genome else []
        return [annotated[r.transcript] if r.transcript >= 0 else r.gene for r in self.records]

    def knows(self, name: str) -> bool:
        return self.reference(name) != MISSING

    def reference(self, name: str) -> int:
        """Negative for a name that is unknown or ambiguous."""
        if self.genome and (chrom := self.genome.chroms.find(name)) >= 0:
            return len(self.lengths) + chrom
        return self._id_index.find(name)

    def references(self, names: Sequence[str], source: str) -> NDArray[np.int64]:
        found = np.array([self.reference(name) for name in names], np.int64)
        if (found == AMBIGUOUS).any():
            name = names[int(np.argmax(found == AMBIGUOUS))]
            raise InputError(
                f"'{name}' fits more than one sequence, so its positions are ambiguous. Give each "
                "record an id of its own, and use that here.",
                source,
            )
        return found

    def name_mismatch(self, names: Iterable[str]) -> str:
        """Both spellings, for a message."""
        text = f"This file has {examples(names)}, but the sequences are {examples(self.ids)}"
        if self.genome:
            return f"{text} on {examples(self.genome.annotation.chroms)}."
        return f"{text}. For genome coordinates, give --annotation."

    def find(self, references: NDArray[Any], positions: NDArray[Any]) -> Hits:
        keys = references * _SPAN + positions
        order = np.argsort(keys, kind="stable")
        keys = keys[order]
        intervals = self._intervals
        firsts = np.searchsorted(keys, intervals.starts)
        counts = np.searchsorted(keys, intervals.starts + intervals.lengths) - firsts
        ranks = runs(firsts, counts)
        strands = intervals.strands.repeat(counts)
        indices = keys[ranks] - intervals.starts.repeat(counts)
        np.negative(indices, out=indices, where=strands < 0)
        indices += intervals.indices.repeat(counts)
        return Hits(order[ranks], indices, strands)

    def places(self, indices: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any], NDArray[Any]]:
        """Reference, position and strand of each index: on the genome wherever that is known."""
        records, positions = self.batch.locate(indices)
        if not self.genome:
            return records, positions, np.zeros(len(records), np.int8)
        transcripts = self.batch.transcripts[records]
        notes, known = self.genome.annotation, transcripts >= 0
        return (
            np.where(known, len(self.lengths) + notes.chrom_numbers[transcripts], records),
            np.where(known, self.genome.positions(transcripts, positions), positions),
            known * np.where(notes.minus[transcripts], -1, 1),
        )

    def place_keys(self, indices: NDArray[Any]) -> NDArray[np.int64]:
        """Equal for the same base of the genome in different isoforms."""
        references, positions, _ = self.places(indices)
        keys: NDArray[np.int64] = references * _SPAN + positions
        return keys

    def in_all_isoforms(self, indices: NDArray[Any]) -> Hits:
        """Each index, and the same base wherever else it stands."""
        references, positions, strands = self.places(indices)
        hits = self.find(references, positions)
        return hits.pick(hits.strands == strands[hits.queries])

    @cached_property
    def _intervals(self) -> _Intervals:
        count = len(self.lengths)
        whole = _Intervals(
            np.arange(count) * _SPAN, self.lengths, self.batch.starts, np.zeros(count, np.int8)
        )
        if not self.genome:
            return whole
        notes = self.genome.annotation
        records = np.flatnonzero(self.batch.transcripts >= 0)
        transcripts = self.batch.transcripts[records]
        counts = np.diff(notes.first_exons)[transcripts]
        exons = runs(notes.first_exons[transcripts], counts)
        records, transcripts = records.repeat(counts), transcripts.repeat(counts)
        along = self.genome.exon_offsets[exons] - self.genome.transcript_offsets[transcripts]
        minus = notes.minus[transcripts]
        spliced = _Intervals(
            (count + notes.chrom_numbers[transcripts]) * _SPAN + notes.exon_starts[exons],
            (notes.exon_ends - notes.exon_starts)[exons],
            self.batch.starts[records] + np.where(minus, self.lengths[records] - 1 - along, along),
            np.where(minus, -1, 1).astype(np.int8),
        )
        return _Intervals(*(np.r_[pair] for pair in zip(whole, spliced, strict=True)))


def runs(starts: NDArray[Any], counts: NDArray[Any]) -> NDArray[np.intp]:
    """`range(start, start + count)` for each pair, end to end."""
    values: NDArray[np.intp] = (starts - np.cumsum(counts) + counts).repeat(counts)
    values += np.arange(len(values))
    return values
