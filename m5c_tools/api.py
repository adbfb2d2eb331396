"""Scanning sequences from Python."""

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack
from typing import Any

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import ThreadpoolController

from m5c_tools.errors import InputError
from m5c_tools.formats.alphabet import encode_sequence
from m5c_tools.formats.columns import to_numpy
from m5c_tools.formats.fasta import Record
from m5c_tools.formats.files import PathLike, open_input
from m5c_tools.scoring.model import Model, load_model
from m5c_tools.scoring.scan import Scanner, fpr_limit
from m5c_tools.windows.splicing import load_genome

# Finding the loaded libraries takes longer than scanning a transcript, so it is done once.
_THREAD_POOLS = ThreadpoolController()


def scan(
    model: Model | PathLike,
    sequences: Mapping[str, str] | Iterable[tuple[str, str]] | PathLike,
    *,
    stringency: str = "high",
    max_fpr: float | None = None,
    annotation: PathLike | None = None,
    threads: int = 1,
) -> dict[str, NDArray[Any]]:
    """The columns of `predict-sites`, ready for `pandas.DataFrame`.

    `sequences` maps ids to RNA or DNA, or is the path of a file. `max_fpr` overrides
    `stringency`; 1 gives every C.
    """
    model = model if isinstance(model, Model) else load_model(model)
    if isinstance(sequences, str | os.PathLike):
        if not os.path.exists(sequences):
            raise InputError(f"no file '{str(sequences)[:60]}'. Give bases as {{'id': 'ACGU'}}.")
    elif annotation:
        raise InputError("an annotation needs the sequences as a FASTA file.")
    genome = load_genome(annotation) if annotation else None
    scanner = Scanner(model, fpr_limit(stringency, max_fpr), genome, threads)
    # The products are small, so further BLAS threads only spin.
    with _THREAD_POOLS.limit(limits=1), ExitStack() as files:
        if isinstance(sequences, str | os.PathLike):
            found = scanner.scan_file(files.enter_context(open_input(sequences)), scanner.columns)
        else:
            found = scanner.scan_records(_records(sequences), scanner.columns)
        parts = list(found)
    if not parts:
        raise InputError("no sequences were given.")
    return {name: np.concatenate([to_numpy(part[name]) for part in parts]) for name in parts[0]}


def _records(sequences: Mapping[str, str] | Iterable[tuple[str, str]]) -> Iterator[Record]:
    for name, sequence in sequences.items() if isinstance(sequences, Mapping) else sequences:
        yield Record(str(name), encode_sequence(str(sequence), str(name)))
