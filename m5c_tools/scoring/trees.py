"""Tree ensembles as plain arrays, walked for thousands of rows at once."""

from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray

from m5c_tools.encodings.base import Matrix
from m5c_tools.limits import MAX_TREES
from m5c_tools.scoring.forms import Scores, logistic
from m5c_tools.scoring.payload import Payload, array, field, require

LEAF = -1

# A node is one integer: [feature | left child | largest rank - the threshold's rank]. Adding a
# row's rank for that feature carries into the child field exactly when the row goes right.
_RANK_BITS = 20
_NODE_BITS = 28
_FEATURE_SHIFT = _RANK_BITS + _NODE_BITS
_NODE_MASK = (1 << _NODE_BITS) - 1
_ROWS = 6144
_STEPS_BETWEEN_SWEEPS = 5
# Leaf values are summed as integers, so that the order of arrival cannot matter.
_LEAF_UNIT = 2.0**-30


class _Walk(NamedTuple):
    nodes: NDArray[np.int64]
    roots: NDArray[np.int64]
    thresholds: list[NDArray[np.float32]]  # of each feature, ascending


@dataclass(frozen=True)
class Trees:
    """Each tree lists its nodes breadth first, so the n-th split has children 2n+1 and 2n+2."""

    form: ClassVar[str] = "trees"
    sizes: NDArray[np.int32]
    features: NDArray[np.int16]  # or LEAF
    values: NDArray[np.float32]  # a leaf's value, or the largest value that goes left
    intercept: float
    boosted: bool  # leaves are log-odds to add, not probabilities to average

    @classmethod
    def from_payload(cls, payload: Payload, features: int) -> "Trees":
        sizes = array(payload, "sizes", np.int32, None)
        require(0 < len(sizes) <= MAX_TREES and sizes.min() > 0, "wrong number of trees")
        count = int(sizes.sum(dtype=np.int64))
        tested = array(payload, "features", np.int16, count)
        require(tested.min() >= LEAF and tested.max() < features, "a tree tests no feature")
        for tree in np.split(tested, np.cumsum(sizes)[:-1]):
            splits = np.flatnonzero(tree != LEAF)
            whole = len(tree) == 2 * len(splits) + 1
            require(whole and (splits <= 2 * np.arange(len(splits))).all(), "a tree has a loop")
        values = array(payload, "values", np.float32, count)
        boosted = field(payload, "boosted", bool)
        leaves = values[tested == LEAF]
        low, high = (-1e5, 1e5) if boosted else (0, 1)
        require(low <= leaves.min() and leaves.max() <= high, "a leaf is out of range")
        return cls(sizes, tested, values, field(payload, "intercept", float), boosted)

    def score(self, features: Matrix) -> Scores:
        ranks = self._ranks(features)
        pieces = np.array_split(ranks, max(round(len(ranks) / _ROWS), 1))
        totals = np.concatenate([self._leaf_sums(piece) for piece in pieces]) * _LEAF_UNIT
        return logistic(totals + self.intercept) if self.boosted else totals / len(self.sizes)

    @cached_property
    def _walk(self) -> _Walk:
        splits = np.flatnonzero(self.features != LEAF)
        tested, limits = self.features[splits], self.values[splits]
        order = np.argsort(tested, kind="stable")
        thresholds = []
        ranks = np.empty(len(splits), np.int64)
        for members in np.split(order, np.cumsum(np.bincount(tested))[:-1]):
            thresholds.append(np.unique(limits[members]))
            ranks[members] = np.searchsorted(thresholds[-1], limits[members])
        require(ranks.max(initial=0) + 1 < 1 << _RANK_BITS, "a feature has too many thresholds")
        starts = np.cumsum(self.sizes, dtype=np.int64) - self.sizes
        # A tree has one node more than twice its splits, so each earlier tree adds one.
        trees = np.repeat(np.arange(len(starts)), self.sizes // 2)
        children = 2 * np.arange(len(splits)) + trees + 1
        # A leaf points to itself and reads column 0, which holds rank 0.
        nodes = np.arange(len(self.features), dtype=np.int64) << _RANK_BITS
        columns = tested.astype(np.int64) + 1
        nodes[splits] = (columns << _FEATURE_SHIFT) + ((children + 1) << _RANK_BITS) - 1 - ranks
        return _Walk(nodes, nodes[starts], thresholds)

    def _ranks(self, features: Matrix) -> Matrix:
        """How many thresholds each value exceeds, in the smallest type that holds it."""
        thresholds = self._walk.thresholds
        kind = np.min_scalar_type(max(map(len, thresholds)))
        ranks = np.zeros((len(features), len(thresholds) + 1), kind)
        for column, limits in enumerate(thresholds):
            ranks[:, column + 1] = np.searchsorted(limits, features[:, column].astype(np.float32))
        return ranks

    def _leaf_sums(self, ranks: Matrix) -> NDArray[np.int64]:
        nodes, roots, _ = self._walk
        cells = ranks.ravel()
        row_starts = np.arange(len(ranks)) * ranks.shape[1]
        sums = np.zeros(len(cells), np.int64)
        # A lane is one row in one tree. The next trees' lanes join as others reach a leaf.
        lanes = rows = np.empty(0, np.int64)
        tree = 0
        while tree < len(roots) or len(lanes):
            if len(lanes) < _ROWS // 2 and tree < len(roots):
                joining = roots[tree : tree + max(_ROWS // len(ranks), 1)]
                lanes = np.concatenate([lanes, joining.repeat(len(ranks))])
                rows = np.concatenate([rows, *[row_starts] * len(joining)])
                tree += len(joining)
            index = np.empty_like(lanes)
            for _ in range(_STEPS_BETWEEN_SWEEPS):
                np.right_shift(lanes, _FEATURE_SHIFT, out=index)
                index += rows
                lanes += cells.take(index, mode="wrap")
                np.right_shift(lanes, _RANK_BITS, out=index)
                index &= _NODE_MASK
                nodes.take(index, out=lanes, mode="wrap")
            at_leaf = lanes < 1 << _FEATURE_SHIFT
            done, going = at_leaf.nonzero()[0], (~at_leaf).nonzero()[0]
            leaves = self.values.take(index.take(done)) / _LEAF_UNIT
            np.add.at(sums, rows.take(done), leaves.astype(np.int64))
            lanes, rows = lanes.take(going), rows.take(going)
        return sums[row_starts]
