"""What single-base variants do to the sites around them."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from m5c_tools.errors import InputError
from m5c_tools.formats.alphabet import COMPLEMENT, C, Codes
from m5c_tools.formats.columns import from_choices, from_numbers
from m5c_tools.formats.variants import Variants
from m5c_tools.scoring.model import Model
from m5c_tools.scoring.scan import shown_scores
from m5c_tools.windows.batches import BATCH_SIZE
from m5c_tools.windows.contexts import Contexts
from m5c_tools.windows.transcriptome import Hits, Transcriptome

log = logging.getLogger(__name__)

EFFECTS = ("created", "destroyed", "changed", "unchanged")
_CREATED, _DESTROYED, _CHANGED, _UNCHANGED = range(4)


def place_variants(variants: Variants, transcriptome: Transcriptome) -> Hits:
    """Each variant on each transcript whose base is its REF, in the order of the file."""
    references = transcriptome.references(variants.names, variants.source)
    named = references[variants.name_numbers]
    unknown = [name for name, n in zip(variants.names, references, strict=True) if n < 0]
    if (named < 0).all():
        raise InputError(
            f"no name matches. {transcriptome.name_mismatch(unknown)}", variants.source
        )
    hits = transcriptome.find(named, variants.positions)
    fits = transcriptome.batch.codes[hits.indices] == _as_in_rna(variants.refs, hits)
    on_transcripts, used = np.zeros((2, len(named)), bool)
    on_transcripts[hits.queries], used[hits.queries[fits]] = True, True
    if (wrong := np.flatnonzero(on_transcripts & ~used)).size:
        problem = (
            f"{len(wrong):,} of {on_transcripts.sum():,} variant(s) on transcripts have a REF that "
            f"is not the sequence's base, first '{variants.ids[wrong[0]]}'"
        )
        if len(wrong) > used.sum():
            remedy = "Use the assembly that the variants were called on."
            raise InputError(f"{problem}. {remedy}", variants.source, int(variants.lines[wrong[0]]))
        log.warning(f"{variants.source}: {problem} on line {variants.lines[wrong[0]]}. Skipped.")
    if unknown:
        log.warning(
            f"{variants.source}: skipped {(named < 0).sum():,} variant(s) on unknown sequences. "
            + transcriptome.name_mismatch(unknown)
        )
    log.log(
        logging.INFO if used.any() else logging.WARNING,
        f"{used.sum():,} of {len(named):,} substitutions can be scored; "
        f"{((named >= 0) & ~on_transcripts).sum():,} lie on no transcript.",
    )
    order = np.flatnonzero(fits)[np.argsort(hits.queries[fits], kind="stable")]
    return hits.pick(order)


@dataclass(frozen=True)
class EffectScanner:
    """The transcriptome needs twice the model's flank between its records."""

    model: Model
    transcriptome: Transcriptome
    variants: Variants
    max_fpr: float

    def chunks(self, hits: Hits) -> Iterator[Hits]:
        step = BATCH_SIZE // (4 * self.model.flank + 1)
        for start in range(0, max(len(hits.queries), 1), step):
            yield hits.pick(slice(start, start + step))

    def effects(self, hits: Hits) -> dict[str, pa.Array]:
        """One row per variant, transcript and C that is a call before or after."""
        flank, batch = self.model.flank, self.transcriptome.batch
        # Each stretch holds the whole window of every C that can see the variant.
        stretches = Contexts(batch.codes, hits.indices, 2 * flank).windows(2 * flank)
        before = self._scores(stretches)
        stretches[:, 2 * flank] = _as_in_rna(self.variants.alts, hits)
        after = self._scores(stretches)
        cutoff = self.model.curve.cutoff(self.max_fpr)
        was, now = before > cutoff, after > cutoff
        shown = was | now if self.max_fpr == 1 else (was | now) & (before != after)
        cells = rows, offsets = np.nonzero(shown)
        kinds = [~was[cells], ~now[cells], before[cells] != after[cells]]
        records, positions = batch.locate(hits.indices[rows] + offsets - flank)
        distinct, picks = np.unique(hits.queries[rows], return_inverse=True)
        columns = {
            "variant": from_choices([self.variants.ids[number] for number in distinct], picks),
            "ref": from_choices("ACGT", self.variants.refs[hits.queries[rows]]),
            "alt": from_choices("ACGT", self.variants.alts[hits.queries[rows]]),
            "seq_id": batch.id_column(records),
            "position": from_numbers(positions + 1),
            "distance": from_numbers(flank - offsets),
            "effect": from_choices(
                EFFECTS, np.select(kinds, [_CREATED, _DESTROYED, _CHANGED], _UNCHANGED)
            ),
        }
        for when, scores in ("before", before[cells]), ("after", after[cells]):
            columns[f"score_{when}"] = from_numbers(shown_scores(scores))
            columns[f"fpr_{when}"] = from_numbers(self.model.curve.fpr(scores), np.isnan(scores))
        if genome := self.transcriptome.genome:
            columns |= genome.columns(batch.transcripts[records], positions)
        return columns

    def _scores(self, stretches: Codes) -> NDArray[Any]:
        """For each base within a flank of the variant; NaN where it is no C."""
        flank = self.model.flank
        is_c = stretches[:, flank:-flank] == C
        cells = np.flatnonzero(is_c)
        centres = cells + cells // is_c.shape[1] * (2 * flank) + flank
        found = self.model.score(Contexts(stretches.ravel(), centres, flank))
        scores = np.full(is_c.shape, np.nan, found.dtype)
        scores.ravel()[cells] = found
        return scores


def _as_in_rna(bases: Codes, hits: Hits) -> Codes:
    return np.where(hits.strands < 0, COMPLEMENT[bases[hits.queries]], bases[hits.queries])
