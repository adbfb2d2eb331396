"""Features for training. Each set is linear in what one kind of scorer input reads."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from m5c_tools.formats.alphabet import Codes, N
from m5c_tools.scoring.cascade import composition
from m5c_tools.scoring.cascade.inputs import FINE
from m5c_tools.scoring.cascade.sites import LETTERS, TILE_STEP, Floats, Sites

Reals = NDArray[np.floating[Any]]

CORE = 20
BAND_EDGES = (CORE, 32, 48, 72, 100, 148, 200)
NEAR_EDGES = (0, 5, 10, CORE)
BOX_RADII = (16, 32, 64, 128)


def cropped(windows: Codes, flank: int) -> Codes:
    spare = max(windows.shape[1] // 2 - flank, 0)
    return windows[:, spare : windows.shape[1] - spare]


@dataclass(frozen=True)
class Folded:
    """A scorer input whose weights (... x unit) are not rounded yet."""

    fields: dict[str, Any]
    weights: Reals
    bound: Reals  # The most that it can add to, or take from, each unit.
    resolution: int = FINE


class FeatureSet(Protocol):
    def values(self, sites: Sites) -> Floats:
        """A site x feature matrix."""

    def emphasis(self, values: Floats) -> Reals:
        """A factor for each feature. Weight decay bears harder on those with a small one."""

    def fold(self, weights: Reals) -> Folded: ...


def _unit_variance(values: Floats) -> Reals:
    scale: Reals = 1 / np.maximum(values.std(axis=0), 1)
    return scale


def _one_hot_kmers(bases: Codes, k: int) -> Codes:
    """Offset x k-mer x site. A k-mer that holds an N is none of them."""
    codes = bases
    for length in range(1, k):
        codes = codes[:-1] * LETTERS + bases[length:]
    wanted = np.ravel_multi_index(tuple(np.indices((N,) * k)), (LETTERS,) * k).astype(np.uint8)
    one_hot: Codes = (codes[:, None] == wanted.reshape(-1, 1)).view(np.uint8)
    return one_hot


class MotifFeatures:
    """1- to 3-mers by position, the longer ones only near the C, and their counts."""

    def __init__(self, first: int, last: int, flank: int) -> None:
        self._offsets = range(max(first, -flank), min(last, flank) + 1)

    def _groups(self, bases: Codes) -> list[tuple[Codes, float]]:
        """Feature x site matrices, each with its emphasis."""
        singles, pairs, triples = (_one_hot_kmers(bases, k) for k in (1, 2, 3))

        def placed(kmers: Codes, start: int, stop: int) -> Codes:
            return kmers[max(start - self._offsets.start, 0) : max(stop - self._offsets.start, 0)]

        def counted(kmers: Codes, start: int = -CORE, stop: int = CORE + 1) -> Codes:
            counts: Codes = placed(kmers, start, stop).sum(axis=0, dtype=np.uint8)
            return counts

        groups = [
            (placed(singles, -10, 11), 1.0),
            (placed(singles, -CORE, -10), 0.5),
            (placed(singles, 11, CORE + 1), 0.5),
            (placed(pairs, -6, 7), 0.8),
            (placed(triples, -3, 5), 0.8),
            *((counted(singles, -b, -a), 1.0) for a, b in pairwise(NEAR_EDGES)),
            *((counted(singles, a + 1, b + 1), 1.0) for a, b in pairwise(NEAR_EDGES)),
            *((singles[frame::3].sum(axis=0, dtype=np.uint8), 0.7) for frame in range(3)),
            (counted(singles), 1.0),
            (counted(pairs, stop=0), 0.5),
            (counted(pairs, start=0), 0.5),
            (counted(pairs), 0.5),
            (counted(triples), 0.7),
        ]
        return [(group.reshape(-1, bases.shape[1]), emphasis) for group, emphasis in groups]

    def _of_bases(self, bases: Codes) -> Floats:
        return np.concatenate([group for group, _ in self._groups(bases)]).astype(np.float32).T

    def values(self, sites: Sites) -> Floats:
        return self._of_bases(sites.bases(self._offsets))

    def emphasis(self, values: Floats) -> Reals:
        groups = self._groups(np.zeros((len(self._offsets), 1), np.uint8))
        factors = np.concatenate([np.full(len(group), emphasis) for group, emphasis in groups])
        return factors * _unit_variance(values)

    def fold(self, weights: Reals) -> Folded:
        # Probe with each 3-mer among Ns, so that the features are defined only once.
        shape = (len(self._offsets) - 2, LETTERS, LETTERS, LETTERS)
        probes = np.full((len(self._offsets), *shape), N, np.uint8)
        for start in range(shape[0]):
            probes[start : start + 3, start] = np.indices(shape[1:])
        effects = (self._of_bases(probes.reshape(len(probes), -1)) @ weights).reshape(*shape, -1)
        # A 3-mer's first two bases were counted with the one before it.
        effects[1:] -= effects[1:, :, :, N:].copy()
        bound = np.abs(effects).max(axis=(1, 2, 3)).sum(axis=0)
        fields = {"kind": "motif", "first": self._offsets.start}
        return Folded(fields, effects, bound, resolution=1)


class BandFeatures:
    """How far base and dinucleotide counts lie from the usual, in bands and in runs of bands."""

    def __init__(self, sample: Sites) -> None:
        reach = sample.flank // TILE_STEP * TILE_STEP
        edges = list(pairwise(sorted({min(edge, reach) for edge in BAND_EDGES})))
        self._bands = [(-b, -a) for a, b in edges] + edges
        counts = composition.band_counts(sample, self._bands)
        usual = counts.reshape(-1, composition.DINUCLEOTIDES).sum(axis=0) + 1.0
        # An excess is zero in a band of Ns, so padding does not look like a poor composition.
        of_pairs = np.eye(len(usual)) - usual / usual.sum()
        of_bases = np.c_[of_pairs.reshape(-1, N, N).sum(axis=2), np.ones(len(usual))]
        outwards = np.triu(np.ones((len(edges), len(edges))))
        one_side, both_sides = np.kron(np.eye(2), outwards), np.r_[outwards, outwards]
        groups = [
            (np.kron(np.eye(len(self._bands)), of_bases), 0.7),
            (np.kron(one_side, of_bases), 0.5),
            (np.kron(both_sides, of_bases), 0.5),
            (np.kron(one_side, of_pairs), 0.2),
            (np.kron(both_sides, of_pairs), 0.2),
        ]
        self._from_counts = np.hstack([group for group, _ in groups], dtype=np.float32)
        self._factors = np.concatenate([np.full(group.shape[1], e) for group, e in groups])

    def values(self, sites: Sites) -> Floats:
        return composition.band_counts(sites, self._bands).astype(np.float32) @ self._from_counts

    def emphasis(self, values: Floats) -> Reals:
        return self._factors * _unit_variance(values)

    def fold(self, weights: Reals) -> Folded:
        of_counts = self._from_counts @ weights
        largest = np.abs(of_counts).reshape(len(self._bands), -1, weights.shape[1]).max(axis=1)
        bands = np.array(self._bands, np.int32)
        bound = (bands[:, 1] - bands[:, 0]) @ largest
        return Folded({"kind": "bands", "bands": bands}, of_counts, bound)


class BoxFeatures:
    """Sums of one value per base: the direction of composition that best follows `scores`."""

    def __init__(self, windows: Codes, scores: Floats) -> None:
        flank = windows.shape[1] // 2
        widest = min(2 ** (flank.bit_length() - 1), composition.MAX_RADIUS)
        self._radii = sorted({min(widest, r) for r in BOX_RADII})
        box = cropped(windows, 32)
        counts = np.stack([(box == base).sum(axis=1) for base in range(N)], axis=1)
        usual = counts.sum(axis=0) / counts.sum()
        excess = counts - np.outer(counts.sum(axis=1), usual)
        slopes = np.linalg.solve(excess.T @ excess + np.eye(N), excess.T @ (scores - scores.mean()))
        # N must stand for the usual base, or padding would look like an odd composition. So try
        # many scales for the one at which all five values are nearest to whole numbers.
        spans = np.linspace(0.4, 1, 200)[:, None] * composition.MAX_BASE_VALUE
        exact = (slopes - slopes.min()) / max(np.ptp(slopes), 1e-9) * spans
        rounded = np.rint(exact)
        of_n = rounded @ usual
        errors = np.abs(exact - rounded).mean(axis=1) + 4 * np.abs(of_n - np.rint(of_n))
        self._base_values = np.rint(np.c_[rounded, of_n][errors.argmin()]).astype(np.uint8)

    def values(self, sites: Sites) -> Floats:
        sums = composition.box_sums(sites, self._base_values, self._radii)
        return np.stack(sums, axis=1, dtype=np.float32)

    def emphasis(self, values: Floats) -> Reals:
        return _unit_variance(values)

    def fold(self, weights: Reals) -> Folded:
        radii = np.array(self._radii, np.int32)
        fields = {"kind": "boxes", "base_values": self._base_values, "radii": radii}
        return Folded(fields, weights, 2.0 * composition.MAX_BASE_VALUE * radii @ np.abs(weights))
