"""train-model"""

import logging
import os
from contextlib import ExitStack
from dataclasses import replace

import click
import numpy as np

from m5c_tools.cli import common
from m5c_tools.cli.progress import step_reporter, with_progress
from m5c_tools.cli.recipe_options import PRESET, encoding_option
from m5c_tools.encodings.registry import is_feature_column
from m5c_tools.errors import InputError
from m5c_tools.formats.alphabet import Codes
from m5c_tools.formats.columns import from_numbers, from_texts
from m5c_tools.formats.fasta import read_fasta
from m5c_tools.formats.files import open_input, open_output
from m5c_tools.formats.table_writer import Columns, write_table
from m5c_tools.formats.window_table import WindowReader, WindowTable, join_parts
from m5c_tools.scoring.metrics import METRICS
from m5c_tools.scoring.recipe import NETWORK, Recipe
from m5c_tools.training.calibrate import sample_background
from m5c_tools.training.feature_columns import own_columns, with_table_features
from m5c_tools.training.fitting import CLASSIFIER_NAMES, Trainer, check_recipe, check_size
from m5c_tools.training.presets import PRESETS
from m5c_tools.training.search import Trial, at_point, grid_points, point_text, search
from m5c_tools.training.tissues import training_rows
from m5c_tools.training.train import train
from m5c_tools.windows.groups import table_groups

log = logging.getLogger(__name__)


def _pairs(_: click.Context, __: click.Parameter, texts: tuple[str, ...]) -> dict[str, str]:
    pairs: dict[str, str] = {}
    for key, _sign, value in (text.partition("=") for text in texts):
        if not (key.strip() and value.strip()) or key.strip() in pairs:
            raise click.BadParameter(f"write '{key}' once, as KEY=VALUE.")
        pairs[key.strip()] = value.strip()
    return pairs


@common.command("train-model")
@click.argument("table", type=common.INPUT, default="-")
@click.option("--preset", type=PRESET, help="The recipe of a published predictor.")
@click.option(
    "--classifier",
    type=click.Choice(CLASSIFIER_NAMES, case_sensitive=False),
    help="network, the default learner, reads the windows. The others need features.",
)
@encoding_option
@click.option(
    "--param",
    "params",
    metavar="KEY=VALUE",
    multiple=True,
    callback=_pairs,
    help="A parameter of the classifier; repeatable.",
)
@click.option("--flank", type=common.FLANK, help="Read this many nt on each side of the C.")
@click.option("--negative-ratio", metavar="N|all", help="Fit at most N negatives per site.")
@click.option(
    "--search",
    "searched",
    metavar="KEY=V1,V2",
    multiple=True,
    callback=_pairs,
    help="Values of a parameter, flank or negative-ratio to compare; repeatable.",
)
@click.option("--search-folds", type=click.IntRange(2, 100), default=5, help="Folds of the search.")
@click.option(
    "--search-metric", type=click.Choice(METRICS), default="auc", help="What the search maximises."
)
@click.option("--search-output", type=common.OUTPUT, help="Write the whole grid here as a table.")
@click.option("--tissue", metavar="NAME", help="Train on the sites of this tissue only.")
@click.option(
    "--background", type=common.INPUT, help="FASTA of transcripts to measure false positives on."
)
@click.option(
    "--note",
    "notes",
    metavar="KEY=TEXT",
    multiple=True,
    callback=_pairs,
    help="A line for the model's card, such as data=...; repeatable.",
)
@common.seed_option
@common.threads_option
@common.output_option
def main(
    table: str,
    preset: str | None,
    classifier: str | None,
    encodings: tuple[str, ...],
    params: dict[str, str],
    flank: int | None,
    negative_ratio: str | None,
    searched: dict[str, str],
    search_folds: int,
    search_metric: str,
    search_output: str | None,
    tissue: str | None,
    background: str | None,
    notes: dict[str, str],
    seed: int,
    threads: int,
    output: str,
) -> None:
    """Train a model on labelled windows or features.

    \b
    Example:
      fasta-to-windows rna.fa --sites calls.bed | train-model -o mine.joblib
    """
    recipe = PRESETS[preset] if preset else Recipe()
    if classifier and classifier != recipe.classifier:
        recipe = replace(recipe, classifier=classifier, params={})
    recipe = replace(
        recipe,
        encodings=recipe.encodings + encodings,
        flank=flank or recipe.flank,
        tissue=tissue or "",
    )
    recipe = at_point(
        recipe, params | ({"negative-ratio": negative_ratio} if negative_ratio else {})
    )
    if recipe.classifier == NETWORK and recipe.encodings:
        raise click.UsageError(f"Encodings need --classifier: {', '.join(CLASSIFIER_NAMES[1:])}.")
    if search_output and not searched:
        raise click.UsageError("--search-output needs --search.")
    if output == "-" and os.isatty(1):
        raise click.UsageError("A model is a binary file. Give -o MODEL.joblib.")
    grid = {key: [value.strip() for value in text.split(",")] for key, text in searched.items()}
    for point in grid_points(grid):
        check_recipe(at_point(recipe, point))
    common.require_input(table)

    with ExitStack() as outputs:
        out = outputs.enter_context(open_output(output, compress_by_suffix=False))
        grid_out = outputs.enter_context(open_output(search_output)) if search_output else None
        recipe, rows = _read(table, recipe, grid)
        widest = max(at_point(recipe, point).flank or rows.flank for point in grid_points(grid))
        others = _background(background, recipe, rows, widest, seed) if background else None
        trainer = Trainer(rows, table_groups(rows, rows.labels), seed, threads, step_reporter())
        if grid:
            trials = search(trainer, recipe, grid, search_folds)
            best = max(trials, key=lambda trial: trial.metrics[search_metric])
            lines = [f"{point_text(t.point)}: {t.metrics[search_metric]:.4f}" for t in trials]
            log.info("\n  ".join([f"Cross-validated {search_metric}:", *lines]))
            log.info(f"Chose {point_text(best.point)}.")
            notes = {f"search_{search_metric}": "; ".join(lines)} | notes
            recipe = at_point(recipe, best.point)
            if grid_out:
                write_table(grid_out, [_grid_columns(trials, best)])
        model = train(trainer, recipe, others)
        replace(model, card=notes | model.card).save(out)
    card = model.card
    log.info(
        f"Trained {recipe.classifier} on {card['sites']:,} sites and {card['negatives']:,} "
        f"negatives. On a held-out fifth: AUC {card['holdout_auc']}, "
        f"average precision {card['holdout_ap']}."
    )


def _read(path: str, recipe: Recipe, grid: dict[str, list[str]]) -> tuple[Recipe, WindowTable]:
    with open_input(path) as source:
        reader = WindowReader(source)
        if recipe.classifier == NETWORK:
            if any(map(is_feature_column, reader.names)):
                log.warning(
                    "the default learner reads only the windows. Give --classifier to use features."
                )
        else:
            if not recipe.encodings:
                recipe = with_table_features(recipe, reader)
            recipe = replace(recipe, own_columns=own_columns(reader))
            if recipe.own_columns:
                log.info(f"Using your own columns as features: {', '.join(recipe.own_columns)}.")
            for point in grid_points(grid):
                at_point(recipe, point).feature_set(reader.width // 2)
        reader.warn_if_narrower(max(at_point(recipe, point).flank for point in grid_points(grid)))
        parts = reader.parts(labelled=True, numbers=recipe.own_columns)
        table = join_parts(with_progress(parts, source))
    if recipe.tissue:
        table = table[training_rows(table, recipe.tissue)]
    table.require_both_classes()
    for point in grid_points(grid):
        check_size(at_point(recipe, point), table)
    return recipe, table


def _background(path: str, recipe: Recipe, table: WindowTable, flank: int, seed: int) -> Codes:
    if recipe.own_columns:
        raise InputError("--background has no values for your own columns. Leave it out.")
    with open_input(path) as source:
        records = read_fasta(source, warn_of_repeats=False)
        return sample_background(records, table.windows, flank, seed)


def _grid_columns(trials: list[Trial], best: Trial) -> Columns:
    return {
        **{key: from_texts([trial.point[key] for trial in trials]) for key in best.point},
        **{m: from_numbers(np.round([trial.metrics[m] for trial in trials], 6)) for m in METRICS},
        "chosen": from_numbers(np.array([trial is best for trial in trials])),
    }
