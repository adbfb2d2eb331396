"""Reading FASTA straight into base codes."""

import logging
import re
from array import array
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from m5c_tools.errors import InputError
from m5c_tools.formats.alphabet import INVALID, encode, first_invalid
from m5c_tools.formats.files import Block, Source

log = logging.getLogger(__name__)

_BLANKS_AND_COMMENTS = re.compile(rb"(?:\s|[;#].*\n)*+")
_NAMED_IDS = 20_000


class Record(NamedTuple):
    id: str
    codes: bytes
    description: str = ""
    line: int | None = None
    transcript: int = -1  # its number in an annotation

    def attribute(self, key: str) -> str:
        """The value of `key=value` or `key:value` in the header, if any."""
        found = re.search(rf"(?:^|[\s\[]){key}[=:]([^\s\]]+)", self.description)
        return found[1] if found else ""

    @property
    def gene(self) -> str:
        """As the header gives it: `gene=ID`, Ensembl's `gene:ID`, or GENCODE's second field."""
        gencode = re.match(r"ENS[A-Z]*T[^|]+\|(ENS[A-Z]*G[^|]+)", self.id)
        return gencode[1] if gencode else self.attribute("gene")


def is_fasta(source: Source) -> bool:
    head = source.peek()
    return head.startswith(b">", _content_start(head))


def read_fasta(source: Source, *, warn_of_repeats: bool = True) -> Iterator[Record]:
    """Each record that holds bases. The id is the header up to its first space."""
    repeats = _RepeatedIds()
    records = empty = 0
    first_empty = ""
    for record in _records(source):
        if record.codes:
            records += 1
            repeats.add(record.id)
            yield record
        else:
            empty += 1
            first_empty = first_empty or record.id
    if not records:
        raise InputError("no sequences. Give a FASTA file with at least one record.", source.name)
    if empty:
        log.warning(f"{source.name}: skipped {empty:,} empty record(s), first '{first_empty}'.")
    if warn_of_repeats and (count := repeats.count()):
        example = f", such as '{repeats.example}'" if repeats.example else ""
        log.warning(
            f"{source.name}: {count:,} record(s) have a duplicate id{example}. All are kept."
        )


def _content_start(data: bytes) -> int:
    skipped = _BLANKS_AND_COMMENTS.match(data)
    return skipped.end() if skipped else 0


def _records(source: Source) -> Iterator[Record]:
    words: list[str] = []
    header_line = 0
    pieces: list[bytes] = []

    def record() -> Record:
        return Record(words[0], b"".join(pieces), words[1] if len(words) > 1 else "", header_line)

    for block in source:
        data = block.data
        at = 0 if words else _first_header(block, source.name)
        line = block.line_at(at)
        while at < len(data):
            if data[at] == ord(">"):
                if words:
                    yield record()
                end = data.index(b"\n", at) + 1
                words = data[at + 1 : end].decode().strip().split(maxsplit=1)
                if not words:
                    raise InputError(
                        "this header has no id. Write one after '>'.", source.name, line
                    )
                header_line, pieces = line, []
                line += 1
            else:
                end = _next_header(data, at)
                letters = data[at:end]
                codes = encode(letters)
                if INVALID in codes:
                    offset, problem = first_invalid(letters)
                    raise InputError(problem, source.name, block.line_at(at + offset))
                pieces.append(codes)
                line += 1 if len(letters) == len(codes) + 1 else letters.count(b"\n")
            at = end
    if words:
        yield record()


def _next_header(data: bytes, at: int) -> int:
    """Where the bases end. A '>' inside a line stays with them, to be refused there."""
    mark = data.find(b">", at)
    if mark < 0 or data[data.rfind(b"\n", 0, mark) + 1 : mark].strip():
        return len(data)
    return mark


def _first_header(block: Block, name: str) -> int:
    at = _content_start(block.data)
    first = block.data[at : at + 1]
    if first in (b">", b""):
        return at
    if first == b"@":
        problem = "this looks like FASTQ. Give transcripts as FASTA, not reads."
    else:
        problem = "expected a FASTA header. Start the file with a line such as '>my_rna'."
    raise InputError(problem, name, block.line_at(at))


class _RepeatedIds:
    """Counts repeats at 8 bytes a record; only the first ids are kept to name one."""

    def __init__(self) -> None:
        self.example = ""
        self._hashes = array("q")
        self._first: set[str] = set()

    def add(self, name: str) -> None:
        self._hashes.append(hash(name))
        if name in self._first:
            self.example = self.example or name
        elif len(self._first) < _NAMED_IDS:
            self._first.add(name)

    def count(self) -> int:
        return int(np.count_nonzero(np.diff(np.sort(self._hashes)) == 0))
