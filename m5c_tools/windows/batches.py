"""Many records in one code array, so that no Python loop runs over Cs."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from m5c_tools.formats.alphabet import C, Codes, N
from m5c_tools.formats.columns import from_choices
from m5c_tools.formats.fasta import Record
from m5c_tools.windows.contexts import Contexts

BATCH_SIZE = 1 << 20


@dataclass(frozen=True)
class Batch:
    """Records, or pieces of long ones, each with `flank` codes of context on both sides."""

    ids: list[str]
    transcripts: NDArray[np.intp]  # each piece's number in an annotation, or -1
    codes: Codes
    flank: int
    starts: NDArray[np.intp]  # where each piece begins in `codes`
    offsets: NDArray[np.intp]  # where each piece begins in its record

    def id_column(self, records: NDArray[Any]) -> pa.Array:
        changes = np.diff(records, prepend=-1) != 0
        ids = [self.ids[number] for number in records[changes].tolist()]
        return from_choices(ids, np.cumsum(changes) - 1)

    def cytosines(self) -> Contexts:
        own = self.codes[self.flank : len(self.codes) - self.flank]
        centres = np.flatnonzero(own == C)
        centres += self.flank
        return Contexts(self.codes, centres, self.flank)

    def locate(self, centres: NDArray[Any]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """For each centre, its index in `ids` and its 0-based position in that record."""
        pieces = np.searchsorted(self.starts, centres, "right") - 1
        return pieces, centres + (self.offsets - self.starts)[pieces]


def join_records(records: list[Record], flank: int) -> Batch:
    """All of these records in one batch, however large."""
    gap = bytes([N]) * flank
    codes = np.frombuffer(gap.join([b"", *(record.codes for record in records), b""]), np.uint8)
    steps = np.array([len(record.codes) + flank for record in records], np.intp)
    starts = np.cumsum(steps) - steps + flank
    return Batch(*_names(records), codes, flank, starts, np.zeros_like(starts))


def batches(records: Iterable[Record], flank: int, size: int = BATCH_SIZE) -> Iterator[Batch]:
    """Batches of about `size` codes, in the records' order."""
    waiting: list[Record] = []
    held = 0
    for record in records:
        if waiting and held + len(record.codes) > size:
            yield join_records(waiting, flank)
            waiting, held = [], 0
        if len(record.codes) > size:
            yield from _pieces(record, flank, size)
        else:
            waiting.append(record)
            held += len(record.codes) + flank
    if waiting:
        yield join_records(waiting, flank)


def _pieces(record: Record, flank: int, size: int) -> Iterator[Batch]:
    codes = np.frombuffer(record.codes, np.uint8)
    for start in range(0, len(codes), size):
        low, high = start - flank, min(start + size, len(codes)) + flank
        padding = max(-low, 0), max(high - len(codes), 0)
        piece = np.pad(codes[max(low, 0) : high], padding, constant_values=N)
        yield Batch(*_names([record]), piece, flank, np.array([flank]), np.array([start]))


def _names(records: list[Record]) -> tuple[list[str], NDArray[np.intp]]:
    return [r.id for r in records], np.array([r.transcript for r in records], np.intp)
