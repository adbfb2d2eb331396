"""fasta-to-windows"""

import logging
from contextlib import ExitStack
from pathlib import Path
from typing import BinaryIO

import click
import numpy as np

from m5c_tools.cli import common
from m5c_tools.cli.progress import with_progress
from m5c_tools.errors import InputError
from m5c_tools.formats.fasta import Record
from m5c_tools.formats.files import open_input, open_output
from m5c_tools.formats.sites import Evidence, Thresholds, read_sites
from m5c_tools.formats.table_writer import write_table
from m5c_tools.windows.batches import batches
from m5c_tools.windows.labelled import Protocol, Sampler
from m5c_tools.windows.negatives import parse_ratio
from m5c_tools.windows.placement import Placer, precut_marks
from m5c_tools.windows.precut import read_precut
from m5c_tools.windows.similarity import MIN_IDENTITY
from m5c_tools.windows.splicing import Genome, load_genome, read_transcripts
from m5c_tools.windows.transcriptome import Transcriptome
from m5c_tools.windows.window_rows import every_cytosine, labelled_rows

log = logging.getLogger(__name__)

DEFAULT_FLANK = 100
# Each option, and those of which it needs one.
_NEEDS = {
    "tissues": ("sites",),
    "min_coverage": ("sites",),
    "min_level": ("sites",),
    "covered_only": ("sites",),
    "shift": ("sites",),
    "min_usable": ("sites",),
    "one_per_gene": ("sites",),
    "negative_ratio": ("sites", "positives"),
    "max_identity": ("sites", "positives"),
    "negatives": ("sites", "positives"),
    "holdout": ("sites", "positives"),
    "holdout_output": ("holdout",),
    "holdout_negative_ratio": ("holdout",),
}


@common.command("fasta-to-windows")
@click.argument("fasta", type=common.INPUT, required=False)
@click.option(
    "--flank",
    type=common.FLANK,
    help=f"Nucleotides on each side of the C: {DEFAULT_FLANK}, or what pre-cut windows have.",
)
@common.annotation_option
@click.option(
    "--sites",
    type=common.INPUT,
    multiple=True,
    help="Known sites: BED, bedMethyl, bedRMod or a table with 1-based positions; repeatable.",
)
@click.option(
    "--tissue",
    "tissues",
    metavar="NAME",
    multiple=True,
    help="The tissue of each --sites file, in order. Several files go by their names otherwise.",
)
@click.option(
    "--min-coverage",
    type=click.IntRange(0),
    default=Thresholds.min_coverage,
    help="Reads that a bedMethyl or bedRMod row needs.",
)
@click.option(
    "--min-level",
    type=common.Fraction(0, 100),
    default=Thresholds.min_level,
    help="Percent modified that makes such a row a site.",
)
@click.option("--shift", type=click.IntRange(-1, 1), default=0, help="Add this to each position.")
@click.option(
    "--min-usable",
    type=common.Fraction(0, 1),
    default=Placer.min_usable,
    help="Refuse a file if a smaller share of its sites is on the transcripts.",
)
@click.option("--negative-ratio", metavar="N|all", default="30", help="Negatives per site.")
@click.option("--covered-only", is_flag=True, help="Take only Cs shown unmodified as negatives.")
@click.option(
    "--one-per-gene",
    is_flag=True,
    help="Keep the transcript with most sites of each gene that has any (Li et al. 2018).",
)
@click.option(
    "--positive",
    "positives",
    type=common.INPUT,
    multiple=True,
    help="FASTA of windows already cut around sites; repeatable.",
)
@click.option(
    "--negative", "negatives", type=common.INPUT, multiple=True, help="The same, for negatives."
)
@click.option(
    "--max-identity",
    type=common.Fraction(MIN_IDENTITY, 1),
    help="Remove windows that are this identical to an earlier one of their class.",
)
@click.option(
    "--holdout",
    type=common.Fraction(0, 1, min_open=True, max_open=True),
    metavar="FRACTION",
    help="Set this share of the sites aside, with their whole genes.",
)
@click.option("--holdout-output", type=common.OUTPUT, help="Write the held-out windows here.")
@click.option(
    "--holdout-negative-ratio", metavar="N|all", default="all", help="Negatives per held-out site."
)
@common.seed_option
@common.output_option
def main(
    fasta: str | None,
    flank: int | None,
    annotation: str | None,
    sites: tuple[str, ...],
    tissues: tuple[str, ...],
    min_coverage: int,
    min_level: float,
    shift: int,
    min_usable: float,
    negative_ratio: str,
    covered_only: bool,
    one_per_gene: bool,
    positives: tuple[str, ...],
    negatives: tuple[str, ...],
    max_identity: float | None,
    holdout: float | None,
    holdout_output: str | None,
    holdout_negative_ratio: str,
    seed: int,
    output: str,
) -> None:
    """Cut a window around every C, or around known sites and a sample of other Cs.

    Positions in the output count from 1.

    \b
    Example:
      fasta-to-windows rna.fa --sites calls.bed --negative-ratio 30 > windows.tsv
    """
    common.require_companions(_NEEDS)
    common.require_companions({"holdout": ("holdout_output",)})
    if tissues and len(tissues) != len(sites):
        raise click.UsageError("Give one --tissue for each --sites file.")
    protocol = Protocol(
        parse_ratio(negative_ratio),
        holdout,
        parse_ratio(holdout_negative_ratio),
        one_per_gene,
        covered_only,
        max_identity,
        seed,
    )
    if fasta is None and (sites or annotation or not positives):
        fasta = "-"
    if fasta:
        common.require_input(fasta, *sites, annotation, *positives, *negatives)
    with ExitStack() as files:
        outs = [files.enter_context(open_output(path)) for path in (output, holdout_output) if path]
        genome = load_genome(annotation) if annotation else None
        if fasta and not (sites or positives):
            _write_every_cytosine(fasta, genome, flank or DEFAULT_FLANK, outs[0])
            return
        precut = read_precut(positives, negatives, flank)
        flank = precut.flank or DEFAULT_FLANK
        records: list[Record] = []
        if fasta:
            source = files.enter_context(open_input(fasta))
            records = list(read_transcripts(source, genome))
        transcriptome = Transcriptome(records, genome, flank, precut.records)
        marks = precut_marks(transcriptome, precut.labels)
        placer = Placer(transcriptome, shift, min_usable)
        for number, path in enumerate(sites):
            with open_input(path) as source:
                thresholds = Thresholds(min_coverage, min_level)
                calls = read_sites(source, thresholds, transcriptome.knows)
            by_name = _file_tissues(sites)[number] if len(sites) > 1 else ""
            placer.mark(marks, calls, tissues[number] if tissues else None, by_name)
        sides = Sampler(transcriptome, marks.evidence, protocol).sides()
        for out, rows, what in zip(outs, sides, ("Wrote", "Held out"), strict=False):
            positive = int(np.count_nonzero(marks.evidence[rows] == Evidence.SITE))
            if fasta and positive == len(rows):
                raise InputError("no C is left to serve as a negative. Give whole transcripts.")
            write_table(out, labelled_rows(transcriptome, marks, rows))
            log.info(f"{what} {positive:,} sites and {len(rows) - positive:,} negatives.")


def _write_every_cytosine(fasta: str, genome: Genome | None, flank: int, out: BinaryIO) -> None:
    with open_input(fasta) as source:
        stream = with_progress(batches(read_transcripts(source, genome), flank), source)
        rows = write_table(out, every_cytosine(stream, genome))
    log.log(logging.INFO if rows else logging.WARNING, f"Wrote {rows:,} windows, one for each C.")


def _file_tissues(paths: tuple[str, ...]) -> list[str]:
    """The files' names without their suffixes, or the whole paths if those would clash."""
    names = [Path(path.removesuffix(".gz")).stem for path in paths]
    return [name.replace(",", " ") for name in (names if len(set(names)) == len(names) else paths)]
