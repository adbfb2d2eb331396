"""What the columns of a features table ask of a model."""

from dataclasses import replace

import numpy as np

from m5c_tools.encodings.features import FeatureSet
from m5c_tools.encodings.registry import is_feature_column, specs_of_columns
from m5c_tools.errors import InputError
from m5c_tools.formats.table_reader import is_number
from m5c_tools.formats.window_table import WindowReader
from m5c_tools.scoring.recipe import Recipe


def own_columns(reader: WindowReader) -> tuple[str, ...]:
    """Numeric columns to the right of the first feature.

    Those to its left only passed through, and often give the label away, as `coverage` would.
    """
    names = reader.other_names
    first = next((at for at, name in enumerate(names) if is_feature_column(name)), len(names))
    return tuple(
        name
        for name in names[first:]
        if not is_feature_column(name)
        and is_number(reader.first_rows.texts(reader.column(name))).any()
    )


def with_table_features(recipe: Recipe, reader: WindowReader) -> Recipe:
    """The recipe with the encodings that the table's column names stand for."""
    names = tuple(name for name in reader.names if is_feature_column(name))
    if not names:
        raise InputError(
            f"{recipe.classifier} needs features. Give -e SPEC, or a table from encode-features.",
            reader.source,
        )
    recipe = replace(recipe, encodings=specs_of_columns(names))
    if set(names) != set(FeatureSet(recipe.encodings, reader.width // 2).names):
        recipe = replace(recipe, columns=names)
    _refuse_edited_values(recipe, reader, names)
    return recipe


def _refuse_edited_values(recipe: Recipe, reader: WindowReader, names: tuple[str, ...]) -> None:
    # A model computes its features from sequence, so it could not follow edited ones.
    features = FeatureSet(recipe.encodings, reader.width // 2, names)
    rows = reader.first_rows
    windows = reader.windows(rows)
    expected = features.fit(windows, np.zeros(len(windows), bool)).transform(windows)
    for name, values in zip(names, expected.T, strict=True):
        if not name.startswith("psp:"):
            column = reader.column(name)
            rows.require(
                np.isclose(rows.numbers(column), values, rtol=1e-3, atol=5e-3),
                column,
                "is not what its window gives. Rename an edited column to use it as your own.",
            )
