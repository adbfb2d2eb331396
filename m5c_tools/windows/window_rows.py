"""The columns of a windows table."""

from collections.abc import Iterable, Iterator

import numpy as np
import pyarrow as pa

from m5c_tools.formats.columns import from_numbers, from_texts, from_windows
from m5c_tools.formats.sites import Evidence
from m5c_tools.formats.table_writer import Columns
from m5c_tools.windows.batches import BATCH_SIZE, Batch
from m5c_tools.windows.contexts import Contexts
from m5c_tools.windows.negatives import Indices
from m5c_tools.windows.placement import Marks
from m5c_tools.windows.splicing import Genome
from m5c_tools.windows.transcriptome import Transcriptome


def every_cytosine(batches: Iterable[Batch], genome: Genome | None) -> Iterator[Columns]:
    for batch in batches:
        for centres in _chunks(batch.cytosines().centres, batch.flank):
            yield _windows(batch, centres) | _genome_columns(batch, centres, genome)


def labelled_rows(transcriptome: Transcriptome, marks: Marks, rows: Indices) -> Iterator[Columns]:
    batch, genome = transcriptome.batch, transcriptome.genome
    genes = [gene for gene in transcriptome.genes if gene]
    by_record: dict[str, list[str]] = {}
    # Only where a gene has several records does a later split need to know it.
    if not genome and len(set(genes)) < len(genes):
        by_record["gene"] = transcriptome.genes
    writers = [record.attribute("writer") for record in transcriptome.records]
    if any(writers):
        by_record["writer"] = writers
    texts = {name: from_texts(values) for name, values in by_record.items()}
    for centres in _chunks(rows, batch.flank):
        labels = marks.evidence[centres] == Evidence.SITE
        columns = _windows(batch, centres) | {"label": from_numbers(labels)}
        if marks.tissues:
            lists = (marks.tissues.get(centre, ()) for centre in centres.tolist())
            columns["tissue"] = from_texts([",".join(sorted(names)) for names in lists])
        records = from_numbers(batch.locate(centres)[0])
        columns |= {name: values.take(records) for name, values in texts.items()}
        yield columns | _genome_columns(batch, centres, genome)


def _chunks(centres: Indices, flank: int) -> list[Indices]:
    """At least one, so that even an empty table has its header."""
    return np.array_split(centres, len(centres) * (2 * flank + 1) // (2 * BATCH_SIZE) + 1)


def _windows(batch: Batch, centres: Indices) -> dict[str, pa.Array]:
    records, positions = batch.locate(centres)
    return {
        "seq_id": batch.id_column(records),
        "position": from_numbers(positions + 1),
        "window": from_windows(Contexts(batch.codes, centres, batch.flank).windows(batch.flank)),
    }


def _genome_columns(batch: Batch, centres: Indices, genome: Genome | None) -> dict[str, pa.Array]:
    if not genome:
        return {}
    records, positions = batch.locate(centres)
    return genome.columns(batch.transcripts[records], positions)
