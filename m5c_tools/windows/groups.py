"""Splitting rows so that related windows never stand on both sides."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from m5c_tools.formats.window_table import WindowTable
from m5c_tools.windows.contexts import Contexts
from m5c_tools.windows.similarity import (
    MIN_IDENTITY,
    compared_width,
    fingerprints,
    first_copies,
    first_equal,
    similar_pairs,
)

Groups = NDArray[np.intp]

# Narrower windows match by chance, and under 31 nt a shared motif alone can reach 80%.
_MIN_COMPARED_WIDTH = 21
_NARROW_WIDTH = 31
_NARROW_IDENTITY = 0.9


def transcript_numbers(table: WindowTable) -> Groups:
    """Rows of one transcript share a number.

    An id that has different windows at one position, like `+sample`, only names a class of
    pre-cut windows. Each of its rows stands alone.
    """
    names, ids = table.choices("seq_id")
    places = table.positions * len(names) + ids
    hashes = fingerprints(Contexts.of_windows(table.windows))
    loose = np.isin(ids, ids[hashes != hashes[first_equal(places)]])
    if "" in names:
        loose |= ids == names.index("")
    return first_equal(np.where(loose, len(names) + np.arange(len(ids)), ids))


def table_groups(table: WindowTable, sites: NDArray[np.bool_]) -> Groups:
    """Rows of one transcript or gene, and near-identical windows, share a number."""
    keys = [transcript_numbers(table)]
    if "gene" in table.texts:
        names, genes = table.choices("gene")
        keys.append(np.where(np.isin(names, ["", "NA"])[genes], -1, genes))
    return link_groups(Contexts.of_windows(table.windows), sites, keys)


def link_groups(
    contexts: Contexts, labels: NDArray[np.bool_], keys: Sequence[NDArray[Any]]
) -> Groups:
    """Numbers the groups of rows that share a key or a near-identical window.

    Each key array numbers something shared, such as the transcript or the gene, with -1 for none.
    Copies are linked everywhere. Inexact matches are sought among the sites and the windows with
    no key, which keeps the cost low when every C of a transcript is a row.
    """
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    rows = np.arange(len(labels))
    links = [np.stack([rows[:0], rows[:0]])]
    keyed = np.zeros(len(rows), bool)
    for key in keys:
        known = np.flatnonzero(key >= 0)
        firsts = first_equal(key[known])
        links.append(np.stack([known, known[firsts]]))
        keyed[known] |= np.bincount(firsts)[firsts] > 1
    if compared_width(contexts) >= _MIN_COMPARED_WIDTH:
        links.append(np.stack([rows, first_copies(contexts)]))
        compared = np.flatnonzero(labels | ~keyed)
        identity = _NARROW_IDENTITY if compared_width(contexts) < _NARROW_WIDTH else MIN_IDENTITY
        links.append(compared[np.stack(similar_pairs(contexts[compared], identity))])
    one, other = np.hstack(links)
    graph = coo_array((np.ones(len(one), bool), (one, other)), shape=(len(rows), len(rows)))
    groups: Groups = connected_components(graph, directed=False)[1].astype(np.intp)
    return groups


def assign_parts(
    groups: Groups, labels: NDArray[np.bool_], shares: Sequence[float], seed: int
) -> NDArray[np.intp]:
    """The part of each row. Groups stay whole; each part gets about its share of each class."""
    sites = np.bincount(groups, labels)
    others = np.bincount(groups, ~labels)
    order = np.random.default_rng(seed).permutation(len(sites))
    # A large group that came last would tip the balance, so those go first.
    large = np.maximum(sites / max(sites.sum(), 1), others / max(others.sum(), 1)) > 0.02
    order = order[np.argsort(~large[order], kind="stable")]
    site_load, other_load = [0.0] * len(shares), [0.0] * len(shares)
    parts = np.empty(len(sites), np.intp)
    for group, site_count, other_count in zip(
        order.tolist(), sites[order].tolist(), others[order].tolist(), strict=True
    ):
        load = site_load if site_count else other_load
        part = load.index(min(load))
        site_load[part] += site_count / shares[part]
        other_load[part] += other_count / shares[part]
        parts[group] = part
    return parts[groups]
