"""predict-sites"""

import logging
from collections.abc import Iterator
from contextlib import ExitStack
from typing import Any, BinaryIO

import click

from m5c_tools.cli import common
from m5c_tools.cli.progress import with_progress
from m5c_tools.evaluation.highlights import Highlights
from m5c_tools.formats.columns import from_texts
from m5c_tools.formats.files import Source, open_input, open_output
from m5c_tools.formats.table_writer import render_rows, write_rendered, write_table
from m5c_tools.parallel import ordered_map
from m5c_tools.scoring.calibration import STRINGENCIES
from m5c_tools.scoring.model import bundled_models, load_model
from m5c_tools.scoring.scan import Scanner, Sites, fpr_limit
from m5c_tools.scoring.tracks import genome_sites, genome_track, transcript_track
from m5c_tools.windows.splicing import load_genome, read_transcripts

log = logging.getLogger(__name__)

_LISTED = ("name", "flank", "summary")


@common.command("predict-sites")
@click.argument("sequences", metavar="[FASTA|TABLE]", type=common.INPUT, default="-")
@click.option(
    "--model",
    "model_name",
    type=common.MODEL,
    metavar="NAME|PATH",
    help="A bundled model or a model file. Required: models transfer badly between species.",
)
@click.option("--list-models", is_flag=True, help="List the bundled models and stop.")
@click.option("--describe", is_flag=True, help="Print the model's card and stop.")
@click.option(
    "--stringency",
    type=click.Choice(list(STRINGENCIES), case_sensitive=False),
    default="high",
    help="Call Cs at a false positive rate of at most 1%, 5% or 10%.",
)
@click.option(
    "--max-fpr",
    type=common.Fraction(0, 1, min_open=True),
    help="Call Cs up to this false positive rate instead.",
)
@click.option("--all", "all_cs", is_flag=True, help="Write every C.")
@click.option(
    "--format",
    "kind",
    type=click.Choice(["tsv", "bed", "bedgraph"], case_sensitive=False),
    default="tsv",
    help="Positions count from 1 in tsv, and from 0 in the others.",
)
@common.annotation_option
@click.option("--variants", type=common.INPUT, help="A VCF. Write the sites that it affects.")
@click.option(
    "--report", type=common.OUTPUT, help="Also write an HTML page that explains the calls."
)
@common.threads_option
@common.output_option
def main(
    sequences: str,
    model_name: str | None,
    list_models: bool,
    describe: bool,
    stringency: str,
    max_fpr: float | None,
    all_cs: bool,
    kind: str,
    annotation: str | None,
    variants: str | None,
    report: str | None,
    threads: int,
    output: str,
) -> None:
    """Predict m5C sites in transcripts, in an annotated genome, or in a windows table.

    \b
    Example:
      predict-sites --model human transcripts.fa.gz > sites.tsv
    """
    common.refuse_together("stringency", "max_fpr", "all_cs")
    common.refuse_together("variants", "report")
    if variants and kind != "tsv":
        raise click.UsageError("--variants writes a table. Leave --format out.")
    with ExitStack() as files:
        out = files.enter_context(open_output(output))
        if list_models:
            cards = [load_model(name).describe() for name in bundled_models()]
            write_table(out, [{key: from_texts([card[key] for card in cards]) for key in _LISTED}])
            return
        if not model_name:
            raise click.UsageError(
                f"Give --model: a file, or one of {', '.join(bundled_models())}."
            )
        model = load_model(model_name)
        if describe:
            card = model.describe()
            write_table(
                out, [{"field": from_texts([*card]), "value": from_texts([*card.values()])}]
            )
            return
        common.require_input(sequences)
        page = files.enter_context(open_output(report)) if report else None
        source = files.enter_context(open_input(sequences))
        genome = load_genome(annotation) if annotation else None
        scanner = Scanner(model, 1.0 if all_cs else fpr_limit(stringency, max_fpr), genome, threads)
        if variants:
            _write_effects(scanner, source, variants, out)
        else:
            _write_sites(scanner, source, kind, out, page)


def _write_sites(
    scanner: Scanner, source: Source, kind: str, out: BinaryIO, page: BinaryIO | None
) -> None:
    model, genome = scanner.model, scanner.genome
    highlights = Highlights()
    scored = called = 0

    def finish(sites: Sites) -> tuple[int, int, Any, Any]:
        rows: Any
        if kind == "tsv":
            rows = render_rows(scanner.columns(sites))
        elif genome:
            rows = genome_sites(sites, genome)
        else:
            rows = render_rows(transcript_track(sites, kind))
        return len(sites.all_scores), len(sites), rows, page and Highlights.of(model, sites)

    def scan() -> Iterator[Any]:
        nonlocal scored, called
        for cs, calls, rows, best in with_progress(scanner.scan_file(source, finish), source):
            scored, called = scored + cs, called + calls
            if page:
                highlights.add(best)
            yield rows

    if genome and kind != "tsv":
        write_table(out, genome_track(scan(), genome, kind), header=False)
    else:
        write_rendered(out, scan(), header=kind == "tsv")
    if page:
        from m5c_tools.evaluation.scan_report import scan_page

        page.write(scan_page(model, highlights, source.name))
    summary = f"Scored {scored:,} Cs with {scanner.model.name}."
    if scanner.max_fpr < 1:
        summary += (
            f" Called {called:,} at a false positive rate of up to {100 * scanner.max_fpr:g}%; "
            f"chance alone would give about {scored * scanner.max_fpr:,.0f}."
        )
    log.info(summary)


def _write_effects(scanner: Scanner, source: Source, path: str, out: BinaryIO) -> None:
    from m5c_tools.formats.variants import read_variants
    from m5c_tools.scoring.variant_effects import EffectScanner, place_variants
    from m5c_tools.windows.transcriptome import Transcriptome

    with open_input(path) as vcf:
        variants = read_variants(vcf)
    records = list(read_transcripts(source, scanner.genome))
    transcriptome = Transcriptome(records, scanner.genome, 2 * scanner.model.flank)
    effects = EffectScanner(scanner.model, transcriptome, variants, scanner.max_fpr)
    chunks = effects.chunks(place_variants(variants, transcriptome))
    parts = ordered_map(lambda hits: render_rows(effects.effects(hits)), chunks, scanner.threads)
    rows = write_rendered(out, parts)
    log.info(f"Wrote {rows:,} effects on sites.")
