"""Splits a FASTA file for Galaxy, reading it exactly as predict-sites does."""

from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

import click
import numpy as np

from m5c_tools.cli import common
from m5c_tools.formats.alphabet import decode
from m5c_tools.formats.fasta import Record, read_fasta
from m5c_tools.formats.files import open_input


def placed(fasta: str, parts: int) -> Iterator[tuple[int, Record]]:
    """Each record, with the part in which its first base falls."""
    with open_input(fasta) as source:
        total = sum(len(record.codes) for record in read_fasta(source, warn_of_repeats=False))
    start = 0
    with open_input(fasta) as source:
        for record in read_fasta(source):
            yield start * parts // total, record
            start += len(record.codes)


@common.command("split-fasta")
@click.argument("fasta", type=common.INPUT)
@click.argument("parts", type=click.IntRange(1, 1000))
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(fasta: str, parts: int, folder: Path) -> None:
    """Write the records of FASTA, whole and in order, as PARTS files of similar size."""
    runs = groupby(placed(fasta, parts), key=lambda pair: pair[0])
    for number, (_, run) in enumerate(runs, 1):
        with (folder / f"part_{number:04}.fasta").open("wb") as out:
            for _, record in run:
                header = f">{record.id} {record.description}".rstrip().encode()
                out.write(b"%s\n%s\n" % (header, decode(np.frombuffer(record.codes, np.uint8))))


if __name__ == "__main__":
    main()
