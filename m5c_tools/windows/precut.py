"""Windows that were cut elsewhere, as benchmarks publish them."""

from collections.abc import Sequence
from typing import NamedTuple

from m5c_tools.errors import InputError
from m5c_tools.formats.alphabet import C
from m5c_tools.formats.fasta import Record, read_fasta
from m5c_tools.formats.files import open_input
from m5c_tools.limits import MAX_FLANK


class Precut(NamedTuple):
    records: list[Record]
    labels: list[bool]
    flank: int | None  # None if there are no records and none was asked for


def read_precut(positives: Sequence[str], negatives: Sequence[str], flank: int | None) -> Precut:
    """Without a `flank`, all windows must have one width, which they keep."""
    records: list[Record] = []
    labels: list[bool] = []
    for path, label in [(p, True) for p in positives] + [(p, False) for p in negatives]:
        with open_input(path) as source:
            for record in read_fasta(source, warn_of_repeats=False):
                records.append(record)
                labels.append(label)
                if problem := _problem(record, None if flank else len(records[0].codes)):
                    raise InputError(f"'{record.id}' {problem}", source.name, record.line)
    return Precut(records, labels, flank or (len(records[0].codes) // 2 if records else None))


def _problem(record: Record, wanted_width: int | None) -> str:
    width = len(record.codes)
    if wanted_width and width != wanted_width:
        return (
            f"has {width} nt, but the first window has {wanted_width}. Cut all to one width, "
            "or give --flank to crop and pad them."
        )
    if width % 2 == 0 or record.codes[width // 2] != C:
        return "has no C at its centre. For whole transcripts, use --sites."
    if wanted_width and not 1 <= width // 2 <= MAX_FLANK:
        return f"needs a flank of 1 to {MAX_FLANK} nt. Give --flank."
    return ""
