"""Choosing parameters by cross-validation over a grid."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import product
from math import prod
from typing import NamedTuple

from m5c_tools.errors import InputError
from m5c_tools.limits import MAX_FLANK, MAX_SEARCH_POINTS
from m5c_tools.scoring.metrics import Ranking
from m5c_tools.scoring.recipe import Recipe
from m5c_tools.training.fitting import Trainer
from m5c_tools.windows.negatives import parse_ratio

Grid = Mapping[str, Sequence[str]]


class Trial(NamedTuple):
    point: dict[str, str]
    metrics: dict[str, float]


def grid_points(grid: Grid) -> list[dict[str, str]]:
    if (count := prod(map(len, grid.values()))) > MAX_SEARCH_POINTS:
        raise InputError(
            f"the grid has {count:,} points, past the limit of {MAX_SEARCH_POINTS}. "
            "Give fewer values."
        )
    return [dict(zip(grid, values, strict=True)) for values in product(*grid.values())]


def at_point(recipe: Recipe, point: Mapping[str, str]) -> Recipe:
    """`flank` and `negative-ratio` change the recipe; other keys are the classifier's."""
    for key, text in point.items():
        if key == "flank":
            if not (text.isdecimal() and 1 <= int(text) <= MAX_FLANK):
                raise InputError(f"flank must be from 1 to {MAX_FLANK}, not '{text}'.")
            recipe = replace(recipe, flank=int(text))
        elif key in ("negative-ratio", "negative_ratio"):
            recipe = replace(recipe, negative_ratio=parse_ratio(text))
        else:
            recipe = replace(recipe, params=recipe.params | {key: text})
    return recipe


def search(trainer: Trainer, recipe: Recipe, grid: Grid, folds: int) -> list[Trial]:
    """Every point, judged on the same folds and on all of their rows."""
    trials = []
    for point in grid_points(grid):
        trainer.progress("trying " + point_text(point))
        scores = trainer.cross_validate(at_point(recipe, point), folds)
        trials.append(Trial(point, Ranking(scores, trainer.table.labels).metrics()))
    return trials


def point_text(point: Mapping[str, str]) -> str:
    return " ".join(f"{key}={value}" for key, value in point.items())
