"""Choosing rows by tissue, or by any other column that names a subset.

A cell may list several names, separated by commas. A negative with an empty cell serves them all.
"""

import numpy as np
from numpy.typing import NDArray

from m5c_tools.errors import InputError, unknown
from m5c_tools.formats.window_table import WindowTable, listed_names
from m5c_tools.limits import MAX_SUBSETS
from m5c_tools.windows.contexts import Contexts
from m5c_tools.windows.similarity import first_copies

Rows = NDArray[np.bool_]


def training_rows(table: WindowTable, tissue: str) -> Rows:
    """Every site seen in this tissue, and its negatives."""
    if "tissue" not in table.texts:
        raise InputError(
            "there is no 'tissue' column. Give fasta-to-windows one --sites file per tissue, or "
            "a site table with a tissue column.",
            table.source,
        )
    members, shared = _members(table, "tissue")
    if tissue not in members:
        raise unknown("tissue", tissue, members)
    return members[tissue] | shared


def subsets(table: WindowTable, column: str) -> dict[str, Rows]:
    """The rows of each name. A tissue gets only the sites that no other tissue has."""
    members, shared = _members(table, column)
    if column == "tissue":
        sites = np.flatnonzero(table.labels)
        # A site may also stand once for each tissue, in rows of its own.
        copies = first_copies(Contexts.of_windows(table.windows)[sites])
        seen_in = np.zeros(len(sites), np.intp)
        for rows in members.values():
            seen_in[np.unique(copies[rows[sites]])] += 1
        for rows in members.values():
            rows[sites[seen_in[copies] > 1]] = False
    return {name: rows | shared for name, rows in members.items()}


def _members(table: WindowTable, column: str) -> tuple[dict[str, Rows], Rows]:
    cells, picks = table.choices(column)
    lists = [set(listed_names(cell)) for cell in cells]
    names = sorted(set().union(*lists))
    if len(names) > MAX_SUBSETS:
        raise InputError(
            f"the column '{column}' has {len(names):,} values, past the limit of {MAX_SUBSETS}. "
            "Choose a column that names a few groups.",
            table.source,
        )
    members = {name: np.array([name in listed for listed in lists])[picks] for name in names}
    return members, np.array([not listed for listed in lists])[picks] & ~table.labels
