"""Adding feature columns to a windows table."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from m5c_tools.encodings.base import Matrix
from m5c_tools.encodings.features import FeatureSet
from m5c_tools.errors import InputError
from m5c_tools.formats.columns import from_numbers, from_windows
from m5c_tools.formats.table_writer import Rendered, render_with_matrix
from m5c_tools.formats.window_table import WindowTable
from m5c_tools.windows.contexts import with_flank
from m5c_tools.windows.groups import assign_parts, table_groups

CROSS_FIT_FOLDS = 5


def encode_parts(
    parts: Iterable[WindowTable], features: FeatureSet, names: Sequence[str]
) -> Iterator[Rendered]:
    """The columns in `names`, then the features."""
    for part in parts:
        for rows in features.chunks(len(part)):
            chunk = part[rows]
            yield _render(chunk, names, features, features.transform(chunk.windows))


def encode_cross_fitted(
    table: WindowTable, features: FeatureSet, names: Sequence[str], seed: int
) -> Iterator[Rendered]:
    """Gives each row the propensities of the other folds, so none sees its own label."""
    # Folds that balanced the classes would themselves depend on the labels.
    unlabelled = np.zeros(len(table), bool)
    shares = [1.0] * CROSS_FIT_FOLDS
    folds = assign_parts(table_groups(table, unlabelled), unlabelled, shares, seed)
    if not folds.any():
        raise InputError(
            "all rows are from one transcript or near-identical, so psp cannot be cross-fitted. "
            "Give --fit-on.",
            table.source,
        )
    specs = [encoding.spec for encoding in features.encodings]
    fitted = [
        FeatureSet(specs, features.flank).fit(table.windows[others], table.labels[others])
        for others in (folds != fold for fold in range(CROSS_FIT_FOLDS))
    ]
    for rows in features.chunks(len(table)):
        chunk = table[rows]
        values = np.empty((len(chunk), len(features.names)))
        for fold in np.unique(folds[rows]):
            members = folds[rows] == fold
            values[members] = fitted[fold].transform(chunk.windows[members])
        yield _render(chunk, names, features, values)


def _render(
    table: WindowTable, names: Sequence[str], features: FeatureSet, values: Matrix
) -> Rendered:
    given = table.texts | {
        "position": from_numbers(table.positions),
        "window": from_windows(with_flank(table.windows, features.flank)),
    }
    return render_with_matrix({name: given[name] for name in names}, features.names, values)
