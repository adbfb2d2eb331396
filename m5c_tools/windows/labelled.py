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
from m5c_tools.windows.similarity import fingerprints, first_equal, is_among, non_redundant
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
        sites = self._thinned(self._sites[self._stands_for_its_base(self._sites)])
        centres = self.transcriptome.middles[self._transcripts :]
        given = self._thinned(centres[self.evidence[centres] != Evidence.SITE])
        if protocol.holdout is None:
            sides, ratios = [np.ones(len(self._genes), bool)], [protocol.negative_ratio]
        else:
            held_out = self._held_out(np.r_[sites, given], protocol.holdout)
            sides = [~held_out, held_out]
            ratios = [protocol.negative_ratio, protocol.holdout_negative_ratio]
        rows: list[Indices] = []
        # The hold-out goes first, so that it is the training side that gives up shared windows.
        for records, ratio in zip(sides[::-1], ratios[::-1], strict=True):
            own_sites, own_given = (
                found[records[self._records(found)]] for found in (sites, given)
            )
            wanted = None if ratio == ALL else ratio * len(own_sites)
            taken = fingerprints(self._contexts(rows[0])) if rows else np.empty(0, np.uint64)
            negatives = self._thinned(self._negatives(records, wanted, np.sort(taken), random))
            rows.insert(0, np.sort(np.concatenate([own_sites, own_given, negatives])))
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

    def _stands_for_its_base(self, indices: Indices) -> Mask:
        """A base that isoforms share is a row of the preferred one alone."""
        ranks = self._preference[self._records(indices)]
        stands: Mask = ranks >= 0
        if self.transcriptome.genome:
            copies = self.transcriptome.in_all_isoforms(indices)
            rivals = self._preference[self._records(copies.indices)]
            stands[copies.queries[(rivals >= 0) & (rivals < ranks[copies.queries])]] = False
        return stands

    @cached_property
    def _suspects(self) -> tuple[NDArray[np.uint64], Indices]:
        """The sorted fingerprints of sites and of uncertain Cs, and the record of each."""
        indices = np.flatnonzero(self.evidence >= Evidence.UNCERTAIN)
        hashes = fingerprints(self._contexts(indices))
        order = np.argsort(hashes)
        return hashes[order], self._records(indices)[order]

    def _may_be_a_site(self, indices: Indices, own_hashes: NDArray[np.uint64]) -> Mask:
        """Unless genes or coordinates say otherwise, a site's window elsewhere is that site."""
        hashes, owners = self._suspects
        order = np.argsort(own_hashes)  # Searching in order stays within the cache.
        sought = own_hashes[order]
        firsts = np.searchsorted(hashes, sought)
        counts = np.searchsorted(hashes, sought, "right") - firsts
        rows, others = order.repeat(counts), owners[runs(firsts, counts)]
        records = self._records(indices[rows])
        named = np.array([bool(gene) for gene in self.transcriptome.genes])
        mapped = self.transcriptome.batch.transcripts >= 0
        apart = named[records] & named[others] & (self._genes[records] != self._genes[others])
        apart |= (records == others) | (mapped[records] & mapped[others])
        return np.bincount(rows[~apart], minlength=len(indices)) > 0

    def _negatives(
        self, records: Mask, wanted: int | None, taken: NDArray[Any], random: np.random.Generator
    ) -> Indices:
        batch = self.transcriptome.batch
        records = records & (self._preference >= 0) & (np.arange(len(records)) < self._transcripts)
        eligible = np.r_[False, records].repeat(np.diff(np.r_[0, batch.starts, len(batch.codes)]))
        eligible &= batch.codes == C
        kinds = [Evidence.UNMODIFIED] + ([] if self.protocol.covered_only else [Evidence.UNLISTED])
        pools = (np.flatnonzero(eligible & (self.evidence == kind)) for kind in kinds)
        repeats = 0

        def allowed(indices: Indices) -> Mask:
            nonlocal repeats
            stands = self._stands_for_its_base(indices)
            hashes = fingerprints(self._contexts(indices))
            repeated = is_among(hashes, taken) | self._may_be_a_site(indices, hashes)
            repeats += int((stands & repeated).sum())
            return stands & ~repeated

        negatives = draw(pools, wanted, allowed, random)
        if repeats and wanted is None:
            log.info(f"Left out {repeats:,} Cs that repeat a site's or a held-out window.")
        return np.sort(negatives)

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
