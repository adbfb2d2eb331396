"""Reading the exons of each transcript from GTF or GFF3."""

import logging
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple
from urllib.parse import unquote

import numpy as np
from numpy.typing import NDArray

from m5c_tools.errors import InputError
from m5c_tools.formats.files import Source
from m5c_tools.limits import MAX_POSITION

log = logging.getLogger(__name__)

_EXONS = {"exon", "pseudogenic_exon", "noncoding_exon", "coding_exon"}
# The bulk of a file, and never the parent of an exon.
_IGNORED = {"cds", "utr", "five_prime_utr", "three_prime_utr", "start_codon", "stop_codon"}
_GTF_VALUE = r'\s+(?:"([^"]*)"|([^\s;]+))'
_GTF_TRANSCRIPT = re.compile(r"\btranscript_id" + _GTF_VALUE, re.IGNORECASE)
_GTF_GENE = re.compile(r"\bgene_id" + _GTF_VALUE, re.IGNORECASE)
_GFF3_START = re.compile(r"\s*[^\s=;\"]+=")
# Ensembl and RefSeq put the kind of feature before its id.
_ID_PREFIX = re.compile(r"^(?:transcript:|gene:|rna-|gene-)")


@dataclass(frozen=True)
class Annotation:
    """Transcripts with their exons in genome order. Coordinates are 0-based and half-open."""

    source: str
    chroms: list[str]  # sorted
    names: list[str]
    genes: list[str]
    chrom_numbers: NDArray[np.intp]
    minus: NDArray[np.bool_]
    first_exons: NDArray[np.intp]  # with one more entry for the end
    exon_starts: NDArray[np.int64]
    exon_ends: NDArray[np.int64]


class _Feature(NamedTuple):
    line: int
    chrom: str
    kind: str
    cells: list[str]


class _Transcript(NamedTuple):
    name: str
    gene: str


def read_annotation(source: Source) -> Annotation:
    # By chromosome and id: the two copies of a pseudoautosomal gene may share an id.
    exons: dict[tuple[str, str], set[tuple[int, int, str]]] = defaultdict(set)
    described: dict[tuple[str, str], _Transcript] = {}
    declared: set[tuple[str, str]] = set()
    for feature in _features(source):
        is_exon = feature.kind in _EXONS
        ids, transcript = _identify(feature.cells[8], is_exon)
        if is_exon and not ids:
            raise InputError(
                "this exon names no transcript. GTF needs transcript_id, and GFF3 needs Parent.",
                source.name,
                feature.line,
            )
        for key in ((feature.chrom, name) for name in ids):
            if transcript:
                described.setdefault(key, transcript)
            if is_exon:
                exons[key].add(_exon(feature, source.name))
            elif feature.kind in ("mrna", "transcript"):
                declared.add(key)
    usable = {key: sorted(found) for key, found in exons.items()}
    usable = {key: found for key, found in usable.items() if _can_be_spliced(found)}
    if not usable:
        raise InputError("no transcript with exons on one strand. Give GTF or GFF3.", source.name)
    if skipped := sorted((exons.keys() | declared) - usable.keys()):
        log.warning(
            f"{source.name}: left out {len(skipped):,} transcript(s) with no exons, overlapping "
            f"exons or no single strand, such as '{skipped[0][1]}'."
        )
    transcripts = [described.get(key) or _Transcript(_bare(key[1]), "") for key in usable]
    chroms = {chrom: n for n, chrom in enumerate(sorted({chrom for chrom, _ in usable}))}
    starts, ends = np.array([exon[:2] for found in usable.values() for exon in found]).T.copy()
    return Annotation(
        source.name,
        list(chroms),
        [transcript.name for transcript in transcripts],
        [transcript.gene or transcript.name for transcript in transcripts],
        np.array([chroms[chrom] for chrom, _ in usable]),
        np.array([found[0][2] == "-" for found in usable.values()]),
        np.cumsum([0, *map(len, usable.values())]),
        starts,
        ends,
    )


def _features(source: Source) -> Iterator[_Feature]:
    for number, line in source.lines():
        if line.startswith("##FASTA"):
            return
        cells = line.split("\t", 8)
        if len(cells) < 9 or line.startswith("#"):
            if not line.strip() or line.lstrip('" ').startswith(("#", "track ", "browser ")):
                continue
            cells = line.split(None, 8)
        if len(cells) < 9:
            raise InputError(
                "expected the 9 tab-separated columns of GTF or GFF3.", source.name, number
            )
        if (kind := cells[2].lower()) not in _IGNORED:
            yield _Feature(number, cells[0].strip(), kind, cells)


def _identify(attributes: str, is_exon: bool) -> tuple[list[str], _Transcript | None]:
    """The ids of the transcripts that a line is about, and what it says of them."""
    if attributes.startswith('"'):
        # A spreadsheet quotes a cell that holds quotes.
        attributes = attributes.strip()[1:-1].replace('""', '"')
    if not _GFF3_START.match(attributes):
        name, gene = (
            found[1] or found[2] or "" if (found := pattern.search(attributes)) else ""
            for pattern in (_GTF_TRANSCRIPT, _GTF_GENE)
        )
        return [name] if name else [], _Transcript(name, gene)
    pairs = (pair.partition("=") for pair in attributes.split(";"))
    tags = {key.strip().lower(): value.strip() for key, _, value in pairs}
    parents = [unquote(parent) for parent in tags.get("parent", "").split(",") if parent]
    if is_exon or "id" not in tags:
        return parents if is_exon else [], None
    own_id = unquote(tags["id"])
    name = unquote(tags.get("transcript_id", "")) or _bare(own_id)
    gene = unquote(tags.get("gene_id", "")) or (_bare(parents[0]) if parents else "")
    return [own_id], _Transcript(name, gene)


def _bare(feature_id: str) -> str:
    return _ID_PREFIX.sub("", feature_id)


def _exon(feature: _Feature, source: str) -> tuple[int, int, str]:
    try:
        start, end = int(feature.cells[3]), int(feature.cells[4])
    except ValueError:
        start = end = 0
    if not 1 <= start <= end <= MAX_POSITION:
        raise InputError(
            f"'{feature.cells[3]}' to '{feature.cells[4]}' is no exon. Start and end count from "
            "1, and the start comes first on both strands.",
            source,
            feature.line,
        )
    return start - 1, end, feature.cells[6].strip()


def _can_be_spliced(exons: list[tuple[int, int, str]]) -> bool:
    one_strand = {strand for _, _, strand in exons} in ({"+"}, {"-"})
    return one_strand and all(left[1] <= right[0] for left, right in pairwise(exons))
