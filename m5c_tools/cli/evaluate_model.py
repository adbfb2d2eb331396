"""evaluate-model"""

import logging
from contextlib import ExitStack
from pathlib import Path
from typing import BinaryIO

import click
import numpy as np

from m5c_tools.cli import common
from m5c_tools.cli.progress import step_reporter, with_progress
from m5c_tools.cli.recipe_options import PRESET
from m5c_tools.evaluation.results import (
    WHOLE_TABLE,
    Scored,
    metrics_columns,
    score_parts,
    summarise,
)
from m5c_tools.formats.files import open_input, open_output
from m5c_tools.formats.table_writer import write_table
from m5c_tools.formats.window_table import WindowReader, WindowTable, join_parts, standard_name
from m5c_tools.parallel import ordered_map
from m5c_tools.scoring.model import Model, load_model
from m5c_tools.scoring.recipe import Recipe
from m5c_tools.training.fitting import Trainer, check_recipe, check_size
from m5c_tools.training.presets import PRESETS
from m5c_tools.training.train import table_digest
from m5c_tools.windows.groups import table_groups

log = logging.getLogger(__name__)

_PIECE = 1 << 15


@common.command("evaluate-model")
@click.argument("table", type=common.INPUT, default="-")
@click.option(
    "--model",
    "model_names",
    type=common.MODEL,
    metavar="NAME|PATH",
    multiple=True,
    help="A bundled model or a model file; repeatable.",
)
@click.option(
    "--name", "names", multiple=True, help="What to call each --model in the results, in order."
)
@click.option(
    "--cv",
    "folds",
    type=click.IntRange(2, 100),
    metavar="K",
    help="Refit each model's recipe in K folds. With no model or preset: the default learner.",
)
@click.option(
    "--preset", "presets", type=PRESET, multiple=True, help="A recipe for --cv; repeatable."
)
@click.option("--by", metavar="COLUMN", help="Also give figures for each value of this column.")
@click.option("--scores", type=common.OUTPUT, help="Write every window's score here.")
@click.option("--report", type=common.OUTPUT, help="Write an HTML report here.")
@click.option("--plots", type=click.Path(file_okay=False), help="Save the plots in this folder.")
@common.seed_option
@common.threads_option
@common.output_option
def main(
    table: str,
    model_names: tuple[str, ...],
    names: tuple[str, ...],
    folds: int | None,
    presets: tuple[str, ...],
    by: str | None,
    scores: str | None,
    report: str | None,
    plots: str | None,
    seed: int,
    threads: int,
    output: str,
) -> None:
    """Measure models on labelled windows, with bootstrap intervals.

    \b
    Example:
      fasta-to-windows rna.fa --sites calls.bed --negative-ratio all |
        evaluate-model --model mine.joblib --model human --report report.html
    """
    if not folds and (presets or not model_names):
        raise click.UsageError("Give --model, or --cv to cross-validate a recipe.")
    if names and len(names) != len(model_names):
        raise click.UsageError("Give one --name for each --model.")
    models = [load_model(name) for name in model_names]
    recipes = [model.recipe for model in models] + [PRESETS[preset] for preset in presets]
    titles = _distinct([*(names or [model.name for model in models]), *presets] or ["default"])
    recipes = recipes or [Recipe()]
    for recipe in recipes if folds else ():
        check_recipe(recipe)
    common.require_input(table)

    with ExitStack() as outputs:

        def opened(path: str | Path) -> BinaryIO:
            return outputs.enter_context(open_output(path))

        out, scores_out, report_out = (
            opened(output),
            scores and opened(scores),
            report and opened(report),
        )
        rows, by = _read(table, recipes, by)
        if folds:
            scored = _cross_validate(
                rows, dict(zip(titles, recipes, strict=True)), folds, seed, threads
            )
        else:
            scored = _score(rows, dict(zip(titles, models, strict=True)), threads)
        results = summarise(rows, scored, by, seed)
        if scores_out:
            write_table(scores_out, score_parts(rows, scored))
        if report_out or plots:
            from m5c_tools.evaluation.page import render
            from m5c_tools.evaluation.plots import evaluation_plots

            drawn = evaluation_plots(rows, results, by)
            if report_out:
                values = {"results": results, "models": scored, "plots": drawn, "folds": folds}
                report_out.write(render("evaluation.html", **values))
            if plots:
                Path(plots).mkdir(parents=True, exist_ok=True)
                for plot in drawn:
                    opened(Path(plots, f"{plot.name}.png")).write(plot.png)
        write_table(out, [metrics_columns(results)])
    for result in results:
        if result.subset == WHOLE_TABLE:
            log.info(
                f"{result.model}: AUC {result.metrics['auc']:.3f}, average precision "
                f"{result.metrics['ap']:.4f}, on {result.sites:,} sites and "
                f"{result.negatives:,} negatives."
            )


def _distinct(names: list[str]) -> list[str]:
    return [name if names.count(name) == 1 else f"{name} ({n})" for n, name in enumerate(names, 1)]


def _read(path: str, recipes: list[Recipe], by: str | None) -> tuple[WindowTable, str | None]:
    with open_input(path) as source:
        reader = WindowReader(source)
        reader.warn_if_narrower(max(recipe.flank for recipe in recipes))
        by = by and standard_name(by)
        own = [name for recipe in recipes for name in recipe.own_columns]
        parts = reader.parts(labelled=True, texts=[by] if by else [], numbers=own)
        table = join_parts(with_progress(parts, source))
    table.require_both_classes()
    return table, by


def _score(table: WindowTable, models: dict[str, Model], threads: int) -> list[Scored]:
    digest = table_digest(table)
    scored = []
    for name, model in models.items():
        if model.card.get("table_sha256") == digest:
            log.warning(
                f"{name} was trained on this very table, so its figures flatter it. Use --cv."
            )
        pieces = (table[start : start + _PIECE] for start in range(0, len(table), _PIECE))
        scores = np.concatenate(list(ordered_map(model.score_table, pieces, threads)))
        scored.append(Scored(name, model.describe(), scores, model.curve.fpr(scores)))
    return scored


def _cross_validate(
    table: WindowTable, recipes: dict[str, Recipe], folds: int, seed: int, threads: int
) -> list[Scored]:
    for recipe in recipes.values():
        check_size(recipe, table)
    trainer = Trainer(table, table_groups(table, table.labels), seed, threads, step_reporter())
    return [
        Scored(name, recipe.describe(), trainer.cross_validate(recipe, folds), None)
        for name, recipe in recipes.items()
    ]
