"""Choosing the rows of a labelled table, and of its hold-out."""

import logging
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from m5c_tools.errors import InputError
from m5c_tools.formats.alphabet import C
from m5c_tools.formats.sites import Evidence
from m5c_tools.windows.contexts import Contexts
from m5c_tools.windows.groups import assign_parts, link_groups
from m5c_tools.windows.negatives import ALL, Indices, draw
from m5c_tools.windows.similarity import fingerprints, first_equal, non_redundant
from m5c_tools.windows.transcriptome import Transcriptome, runs

log = logging.getLogger(__name__)

Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class Protocol:
    negative_ratio: int = 30
    holdout: float | None = None
    holdout_negative_ratio: int = ALL
    one_per_gene: bool = False
    covered_only: bool = False
    max_identity: float | None = None
    seed: int = 0


@dataclass(frozen=True)
class Sampler:
    """Rows are indices into the transcriptome's codes.

    The centres of pre-cut windows are rows as they stand, and no other C of theirs is.
    """

    transcriptome: Transcriptome
    evidence: NDArray[np.int8]
    protocol: Protocol

    def sides(self) -> list[Indices]:
        """The rows of the table, then those of the hold-out if there is one."""
        protocol = self.protocol
        random = np.random.default_rng(protocol.seed)
        sites = self._thinned(self._cytosines(self._sites))
        centres = self.transcriptome.middles[self._transcripts :]
        given = self._thinned(centres[self.evidence[centres] != Evidence.SITE])
        if protocol.holdout is None:
            sides, ratios = [np.ones(len(self._genes), bool)], [protocol.negative_ratio]
        else:
            held_out = self._held_out(np.r_[sites, given], protocol.holdout)
            sides = [~held_out, held_out]
            ratios = [protocol.negative_ratio, protocol.holdout_negative_ratio]
        pool = self._negative_pool()
        rows: list[Indices] = []
        # The hold-out goes first, so that it is the training side that gives up shared windows.
        for records, ratio in zip(sides[::-1], ratios[::-1], strict=True):
            own = [indices[records[self._records(indices)]] for indices in (sites, given, pool)]
            wanted = None if ratio == ALL else ratio * len(own[0])
            taken = fingerprints(self._contexts(rows[0])) if rows else np.empty(0, np.uint64)
            negatives = self._thinned(self._negatives(own[2], wanted, np.sort(taken), random))
            rows.insert(0, np.sort(np.concatenate([own[0], own[1], negatives])))
        return rows

    @cached_property
    def _sites(self) -> Indices:
        return np.flatnonzero(self.evidence == Evidence.SITE)

    @cached_property
    def _transcripts(self) -> int:
        return len(self.transcriptome.ids)

    @cached_property
    def _genes(self) -> Indices:
        """A number for each record's gene. A record with none stands alone."""
        numbers: dict[str | int, int] = {}
        genes = enumerate(self.transcriptome.genes)
        return np.array([numbers.setdefault(gene or n, len(numbers)) for n, gene in genes])

    @cached_property
    def _preference(self) -> Indices:
        """Each record's rank: most sites first, then the longest. Negative if left out."""
        counts = np.bincount(self._records(self._sites), minlength=len(self._genes))
        order = np.lexsort((-self.transcriptome.lengths, -counts))
        ranks = np.argsort(order)
        if self.protocol.one_per_gene:
            if not any(self.transcriptome.genes):
                raise InputError(
                    "--one-per-gene needs genes. Give --annotation, or headers with gene=ID."
                )
            chosen = np.empty(len(order), bool)
            chosen[order] = first_equal(self._genes[order]) == np.arange(len(order))
            chosen &= counts > 0
            chosen[self._transcripts :] = True
            log.info(f"Kept one transcript for each of {chosen.sum():,} genes with sites.")
            ranks[~chosen] = -1
        return ranks

    def _records(self, indices: Indices) -> Indices:
        return self.transcriptome.batch.locate(indices)[0]

    def _contexts(self, indices: Indices) -> Contexts:
        return Contexts(self.transcriptome.batch.codes, indices, self.transcriptome.batch.flank)

    def _cytosines(self, indices: Indices) -> Indices:
        """Those on the chosen records. A base that isoforms share stands once, in the first."""
        ranks = self._preference[self._records(indices)]
        indices, ranks = indices[ranks >= 0], ranks[ranks >= 0]
        if not self.transcriptome.genome:
            return indices
        indices = indices[np.argsort(ranks, kind="stable")]
        firsts = np.unique(self.transcriptome.place_keys(indices), return_index=True)[1]
        return np.sort(indices[firsts])

    def _negative_pool(self) -> Indices:
        batch = self.transcriptome.batch
        end = np.append(batch.starts, len(batch.codes))[self._transcripts]
        pool = np.flatnonzero(batch.codes[:end] == C)
        evidence = self.evidence[pool]
        lowest = Evidence.UNMODIFIED if self.protocol.covered_only else Evidence.UNLISTED
        return self._cytosines(pool[(evidence >= lowest) & (evidence <= Evidence.UNMODIFIED)])

    def _negatives(
        self, pool: Indices, wanted: int | None, taken: NDArray[Any], random: np.random.Generator
    ) -> Indices:
        suspects = np.flatnonzero(self.evidence >= Evidence.UNCERTAIN)
        hashes = fingerprints(self._contexts(suspects))
        order = np.argsort(hashes)
        hashes, owners = hashes[order], self._records(suspects)[order]

        def allowed(indices: Indices) -> Mask:
            own = fingerprints(self._contexts(indices))
            kept: Mask = np.searchsorted(taken, own) == np.searchsorted(taken, own, "right")
            # Where no annotation tells, a site's window in another record is the same site.
            firsts = np.searchsorted(hashes, own)
            counts = np.searchsorted(hashes, own, "right") - firsts
            rows, sites = np.arange(len(own)).repeat(counts), owners[runs(firsts, counts)]
            records = self._records(indices[rows])
            genes = np.array([bool(gene) for gene in self.transcriptome.genes])
            apart = genes[records] & genes[sites] & (self._genes[records] != self._genes[sites])
            mapped = self.transcriptome.batch.transcripts >= 0
            apart |= (records == sites) | (mapped[records] & mapped[sites])
            kept[rows[~apart]] = False
            if wanted is None and not kept.all():
                log.info(
                    f"Left out {(~kept).sum():,} Cs that repeat a site's or a held-out window."
                )
            return kept

        covered = self.evidence[pool] == Evidence.UNMODIFIED
        return draw([pool[covered], pool[~covered]], wanted, allowed, random)

    def _thinned(self, indices: Indices) -> Indices:
        if self.protocol.max_identity is None or not len(indices):
            return indices
        kept = non_redundant(self._contexts(indices), self.protocol.max_identity)
        kind = "sites" if self.evidence[indices[0]] == Evidence.SITE else "negatives"
        log.info(f"Removed {(~kept).sum():,} of {len(kept):,} {kind} as redundant.")
        return indices[kept]

    def _held_out(self, rows: Indices, share: float) -> Mask:
        """Which records are held out. A gene, and genes with near-identical sites, go together."""
        # Each transcript gets a stand-in row, so that those without sites are placed too.
        stand_ins = self.transcriptome.middles[: self._transcripts]
        rows = np.r_[rows, stand_ins]
        labels = self.evidence[rows] == Evidence.SITE
        labels[len(rows) - len(stand_ins) :] = False
        records = self._records(rows)
        groups = link_groups(self._contexts(rows), labels, [self._genes[records]])
        parts = assign_parts(groups, labels, [1 - share, share], self.protocol.seed)
        if len(np.unique(parts[labels])) < 2:
            raise InputError(
                "all sites are on one gene or near-identical, so none can be held out. Leave "
                "--holdout out, or add sites from more genes."
            )
        held_out = np.zeros(len(self._genes), bool)
        held_out[records] = parts == 1
        return held_out
