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
BAND_EDGES = (CORE, 48, 100, 200)
NEAR_EDGES = (0, 5, 10, CORE)
DI = 0.5
FAR = 0.5
NEAR = 10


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


@dataclass(frozen=True)
class MotifFeatures:
    """Bases and central dinucleotides by position, and their counts on each side."""

    radius: int
    pair_radius: int = 6

    def _groups(self, bases: Codes) -> list[tuple[Codes, float]]:
        """Feature x site matrices, each with its emphasis."""
        centre = self.radius
        letters = np.arange(N, dtype=np.uint8)
        pair_codes = (letters[:, None] * LETTERS + letters).ravel()
        singles = (bases[:, None] == letters[:, None]).view(np.uint8)
        pairs = ((bases[:-1] * LETTERS + bases[1:])[:, None] == pair_codes[:, None]).view(np.uint8)
        near = max(centre - NEAR, 0)
        groups = [
            (singles[near : len(bases) - near], 1.0),
            (singles[:near], FAR),
            (singles[len(bases) - near :], FAR),
            (pairs[max(centre - self.pair_radius, 0) : centre + self.pair_radius + 1], DI),
        ]
        for side in singles[:centre][::-1], singles[centre + 1 :]:
            groups += [(side[a:b].sum(axis=0, dtype="u1"), 1.0) for a, b in pairwise(NEAR_EDGES)]
        groups += [(side.sum(axis=0, dtype="u1"), 1.0) for side in np.split(pairs, 2)]
        return [(group.reshape(-1, bases.shape[1]), emphasis) for group, emphasis in groups]

    def _of_bases(self, bases: Codes) -> Floats:
        return np.concatenate([group for group, _ in self._groups(bases)], dtype=np.float32).T

    def values(self, sites: Sites) -> Floats:
        return self._of_bases(sites.bases(range(-self.radius, self.radius + 1)))

    def emphasis(self, values: Floats) -> Reals:
        groups = self._groups(np.zeros((2 * self.radius + 1, 1), np.uint8))
        factors = np.concatenate([np.full(len(group), emphasis) for group, emphasis in groups])
        return factors * _unit_variance(values)

    def fold(self, weights: Reals) -> Folded:
        # Probe with each dinucleotide among Ns, so that the features are defined only once.
        steps = 2 * self.radius
        probes = np.full((steps + 1, steps, LETTERS, LETTERS), N, np.uint8)
        for step in range(steps):
            probes[step : step + 2, step] = np.indices((LETTERS, LETTERS))
        effects = self._of_bases(probes.reshape(steps + 1, -1)) @ weights
        effects = effects.reshape(steps, LETTERS, LETTERS, -1)
        # A base is in two dinucleotides, and its own effect must count once.
        effects[1:] -= effects[1:, :, N:].copy()
        bound = np.abs(effects).max(axis=(1, 2)).sum(axis=0)
        return Folded({"kind": "motif"}, effects, bound, resolution=1)


class BandFeatures:
    """How far each band's base and dinucleotide counts lie from the usual, and its length."""

    def __init__(self, sample: Sites) -> None:
        reach = sample.flank // TILE_STEP * TILE_STEP
        edges = sorted({min(edge, reach) for edge in BAND_EDGES})
        self._bands = [band for a, b in pairwise(edges) for band in ((-b, -a), (a, b))]
        counts = composition.band_counts(sample, self._bands)
        usual = counts.reshape(-1, composition.DINUCLEOTIDES).sum(axis=0) + 1.0
        # An excess is zero in a band of Ns, so padding does not look like a poor composition.
        excess = np.eye(len(usual)) - usual / usual.sum()
        of_bases = excess.reshape(-1, N, N).sum(axis=2)
        self._from_counts = np.c_[excess, of_bases, np.ones(len(usual))].astype(np.float32)

    def values(self, sites: Sites) -> Floats:
        counts = composition.band_counts(sites, self._bands).astype(np.float32)
        by_band = counts.reshape(-1, composition.DINUCLEOTIDES) @ self._from_counts
        return by_band.reshape(len(counts), -1)

    def emphasis(self, values: Floats) -> Reals:
        factors = np.r_[np.full(composition.DINUCLEOTIDES, BDI), np.ones(N + 1)]
        return np.tile(factors, len(self._bands)) * _unit_variance(values)

    def fold(self, weights: Reals) -> Folded:
        by_band = self._from_counts @ weights.reshape(len(self._bands), -1, weights.shape[1])
        bands = np.array(self._bands, np.int32)
        bound = (bands[:, 1] - bands[:, 0]) @ np.abs(by_band).max(axis=1)
        return Folded({"kind": "bands", "bands": bands}, np.concatenate(by_band), bound)


BDI = 0.5


class BoxFeatures:
    """Sums of one value per base: the direction of composition that best follows `scores`."""

    def __init__(self, windows: Codes, scores: Floats) -> None:
        flank = windows.shape[1] // 2
        widest = min(2 ** (flank.bit_length() - 1), composition.MAX_RADIUS)
        self._radii = sorted({min(widest, 32), widest})
        box = windows[:, flank - self._radii[0] : flank + self._radii[0]]
        counts = np.stack([(box == base).sum(axis=1) for base in range(N)], axis=1)
        usual = counts.sum(axis=0) / counts.sum()
        excess = counts - np.outer(counts.sum(axis=1), usual)
        slopes = np.linalg.solve(excess.T @ excess + np.eye(N), excess.T @ (scores - scores.mean()))
        values = np.r_[slopes, slopes @ usual] - slopes.min()
        values *= composition.MAX_BASE_VALUE / max(values.max(), 1e-9)
        self._base_values = np.rint(values).astype(np.uint8)

    def values(self, sites: Sites) -> Floats:
        sums = composition.box_sums(sites, self._base_values, self._radii)
        return np.stack(sums, axis=1, dtype=np.float32)

    def emphasis(self, values: Floats) -> Reals:
        return _unit_variance(values)

    def fold(self, weights: Reals) -> Folded:
        radii = np.array(self._radii, np.int32)
        fields = {"kind": "boxes", "base_values": self._base_values, "radii": radii}
        return Folded(fields, weights, 2 * composition.MAX_BASE_VALUE * radii @ np.abs(weights))
