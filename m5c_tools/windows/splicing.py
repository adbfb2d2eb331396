"""Transcripts from a genome and its annotation, and their way back to genome coordinates."""

import logging
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from m5c_tools.errors import InputError
from m5c_tools.formats.alphabet import reverse_complement
from m5c_tools.formats.annotation import Annotation, read_annotation
from m5c_tools.formats.columns import from_choices, from_numbers
from m5c_tools.formats.fasta import Record, read_fasta
from m5c_tools.formats.files import PathLike, Source, open_input
from m5c_tools.formats.names import NameIndex, examples

log = logging.getLogger(__name__)

# Several times the longest known mRNA, that of titin.
CHROMOSOME_LENGTH = 500_000


class Genome:
    """Maps between an annotation's transcripts and its chromosomes."""

    def __init__(self, annotation: Annotation) -> None:
        self.annotation = annotation
        self.chroms = NameIndex(annotation.chroms)
        # Where each exon begins if all are laid end to end, in genome order.
        self.exon_offsets = np.cumsum(np.r_[0, annotation.exon_ends - annotation.exon_starts])
        self.transcript_offsets = self.exon_offsets[annotation.first_exons]
        self.lengths = np.diff(self.transcript_offsets)

    @cached_property
    def transcripts(self) -> NameIndex:
        return NameIndex(self.annotation.names)

    def positions(self, transcripts: NDArray[Any], positions: NDArray[Any]) -> NDArray[np.int64]:
        """0-based genome positions. They mean nothing where the transcript is -1."""
        minus = self.annotation.minus[transcripts]
        along = np.where(minus, self.lengths[transcripts] - 1 - positions, positions)
        laid_out = np.where(transcripts < 0, 0, self.transcript_offsets[transcripts] + along)
        exons = np.searchsorted(self.exon_offsets, laid_out, "right") - 1
        found: NDArray[np.int64] = self.annotation.exon_starts[exons] - self.exon_offsets[exons]
        return found + laid_out

    def columns(self, transcripts: NDArray[Any], positions: NDArray[Any]) -> dict[str, pa.Array]:
        """The four genome columns of a table; null where the transcript is -1."""
        missing = transcripts < 0
        distinct, picks = np.unique(transcripts, return_inverse=True)
        picks[missing] = -1
        notes = self.annotation
        return {
            "chrom": from_choices([notes.chroms[n] for n in notes.chrom_numbers[distinct]], picks),
            "genome_position": from_numbers(self.positions(transcripts, positions) + 1, missing),
            "strand": from_choices("+-", np.where(missing, -1, notes.minus[transcripts])),
            "gene": from_choices([notes.genes[n] for n in distinct], picks),
        }

    def splice(self, chromosome: Record, number: int, source: str) -> Iterator[Record]:
        notes = self.annotation
        order, starts = self._by_chrom
        for transcript in order[starts[number] : starts[number + 1]].tolist():
            exons = slice(notes.first_exons[transcript], notes.first_exons[transcript + 1])
            firsts, ends = notes.exon_starts[exons].tolist(), notes.exon_ends[exons].tolist()
            if ends[-1] > len(chromosome.codes):
                raise InputError(
                    f"'{chromosome.id}' has {len(chromosome.codes):,} nt, but {notes.source} puts "
                    f"'{notes.names[transcript]}' at {ends[-1]:,}. Use the annotation of this "
                    "assembly.",
                    source,
                    chromosome.line,
                )
            codes = b"".join(chromosome.codes[a:b] for a, b in zip(firsts, ends, strict=True))
            if notes.minus[transcript]:
                codes = reverse_complement(codes)
            yield Record(notes.names[transcript], codes, transcript=transcript)

    @cached_property
    def _by_chrom(self) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        numbers = self.annotation.chrom_numbers
        return np.argsort(numbers, kind="stable"), np.cumsum(np.r_[0, np.bincount(numbers)])


def load_genome(path: PathLike) -> Genome:
    with open_input(path) as source:
        return Genome(read_annotation(source))


def read_transcripts(source: Source, genome: Genome | None) -> Iterator[Record]:
    """The RNAs of a FASTA file. With an annotation, it may hold chromosomes or transcripts."""
    records = read_fasta(source)
    if genome is None:
        return _as_given(records, source.name)
    return _annotated(records, genome, source.name)


def _as_given(records: Iterable[Record], source: str) -> Iterator[Record]:
    warned = False
    for record in records:
        if len(record.codes) > CHROMOSOME_LENGTH and not warned:
            warned = True
            log.warning(
                f"{source}: '{record.id}' has {len(record.codes):,} nt. A chromosome is not RNA: "
                "only its plus strand is read, introns and all. Give --annotation to splice it."
            )
        yield record


def _annotated(records: Iterator[Record], genome: Genome, source: str) -> Iterator[Record]:
    """The first name that the annotation knows tells which kind of file this is."""
    unknown: list[Record] = []
    for record in records:
        is_chromosome = genome.chroms.find(record.id) >= 0
        if is_chromosome or genome.transcripts.find(record.id) >= 0:
            read = _spliced if is_chromosome else _matched
            yield from read(chain(unknown, [record], records), genome, source)
            return
        unknown.append(
            record._replace(codes=b"") if len(record.codes) > CHROMOSOME_LENGTH else record
        )
    notes = genome.annotation
    raise InputError(
        f"no name matches the annotation. The FASTA has {examples(r.id for r in unknown)}; "
        f"{notes.source} has the chromosomes {examples(notes.chroms)} and the transcripts "
        f"{examples(notes.names)}. Take both files from one source.",
        source,
    )


def _spliced(records: Iterable[Record], genome: Genome, source: str) -> Iterator[Record]:
    notes = genome.annotation
    seen = np.zeros(len(notes.chroms), bool)
    unannotated = []
    for record in records:
        number = genome.chroms.find(record.id)
        if number < 0:
            unannotated.append(record.id)
            continue
        if seen[number]:
            problem = f"the chromosome '{record.id}' stands twice. Remove one."
            raise InputError(problem, source, record.line)
        seen[number] = True
        yield from genome.splice(record, number, source)
    if unannotated:
        log.warning(
            f"{source}: {len(unannotated):,} sequence(s) have no transcript in the annotation "
            f"and were not read: {examples(unannotated)}."
        )
    if lacking := [notes.chroms[number] for number in np.flatnonzero(~seen)]:
        log.warning(
            f"{notes.source}: {(~seen[notes.chrom_numbers]).sum():,} transcript(s) lie on "
            f"sequences the FASTA lacks: {examples(lacking)}."
        )


def _matched(records: Iterable[Record], genome: Genome, source: str) -> Iterator[Record]:
    unknown, other_length, matched = [], [], 0
    for record in records:
        transcript = genome.transcripts.find(record.id)
        if transcript < 0:
            unknown.append(record.id)
        elif genome.lengths[transcript] != len(record.codes):
            other_length.append(record.id)
        else:
            matched += 1
            record = record._replace(transcript=transcript)
        yield record
    if len(other_length) > matched:
        raise InputError(
            f"most transcripts differ in length from their exons in {genome.annotation.source}, "
            f"such as {examples(other_length)}. Take both from one release, or give the genome.",
            source,
        )
    for names, why in (unknown, "are not in it"), (other_length, "have another length there"):
        if names:
            log.warning(
                f"{genome.annotation.source}: {len(names):,} transcript(s) {why}, and get no "
                f"genome coordinates: {examples(names)}."
            )
