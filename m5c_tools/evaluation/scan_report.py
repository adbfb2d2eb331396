"""The HTML page that explains a scan."""

from dataclasses import dataclass
from heapq import nlargest
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray

from m5c_tools.evaluation.page import BASE_COLOURS, Plot, new_axes, plain, render
from m5c_tools.formats.alphabet import BASES, Codes, N, decode
from m5c_tools.formats.window_table import WindowTable
from m5c_tools.scoring.calibration import STRINGENCIES
from m5c_tools.scoring.model import Model
from m5c_tools.scoring.scan import Sites
from m5c_tools.windows.contexts import SHOWN_FLANK, Contexts, with_flank

TOP_SITES = 25
EXPLAINED_SITES = 6
TOP_TRANSCRIPTS = 6
_TRACK_REACH = 10_000
# Isoforms repeat a site, so more are looked at than are shown.
_CANDIDATES = 8 * TOP_SITES


@dataclass(frozen=True)
class _Site:
    seq_id: str
    position: int
    score: float
    fpr: float
    window: Codes
    own: dict[str, float]
    track: tuple[NDArray[Any], NDArray[Any]] | None  # positions and scores of the Cs around it

    @property
    def letters(self) -> str:
        return decode(with_flank(self.window[None], SHOWN_FLANK)).decode()


class Highlights:
    """Counts and the best sites of a scan, in memory that does not grow with it."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self.scored = 0
        self.calls = dict.fromkeys(STRINGENCIES, 0)
        self.top: list[_Site] = []

    def add(self, sites: Sites) -> None:
        self.scored += len(sites.all_scores)
        for name, limit in STRINGENCIES.items():
            cutoff = np.float64(self.model.curve.cutoff(limit))
            self.calls[name] += int(np.count_nonzero(sites.all_scores > cutoff))
        bar = self.top[-1].score if len(self.top) == TOP_SITES else -1
        better = np.flatnonzero(sites.scores > bar)
        best = better[np.argsort(-sites.scores[better], kind="stable")[:_CANDIDATES]]
        distinct: dict[str, _Site] = {}
        for site in [*self.top, *(self._site(sites, call) for call in best.tolist())]:
            if site.letters not in distinct or site.score > distinct[site.letters].score:
                distinct[site.letters] = site
        self.top = nlargest(TOP_SITES, distinct.values(), key=lambda site: site.score)

    def page(self, source: str) -> bytes:
        tracked: dict[str, _Site] = {}
        for site in self.top:
            if site.track is not None and len(tracked) < TOP_TRANSCRIPTS:
                tracked.setdefault(site.seq_id, site)
        writers = self.model.writers
        return render(
            "scan.html",
            source=Path(source).name,
            scored=self.scored,
            stringencies=[(name, STRINGENCIES[name], calls) for name, calls in self.calls.items()],
            sites=self.top,
            writers=[writers.names[writers.predict(s.window[None])[0]] for s in self.top]
            if writers
            else [],
            tracks=[Plot("track", site.seq_id, self._track(site)) for site in tracked.values()],
            changes=[
                Plot(
                    "changes",
                    f"{s.seq_id}, position {s.position}, score {s.score:.3g}",
                    self._changes(s),
                )
                for s in self.top[:EXPLAINED_SITES]
            ],
            description=self.model.describe(),
        )

    def _site(self, sites: Sites, call: int) -> _Site:
        row, origin = sites.rows[call], sites.origin
        window = sites.cytosines[row : row + 1].windows(max(self.model.flank, SHOWN_FLANK))[0]
        own, track = {}, None
        if isinstance(origin, WindowTable):
            own = {name: float(values[row]) for name, values in origin.numbers.items()}
        else:
            centres = sites.cytosines.centres
            near = slice(*np.searchsorted(centres, centres[row] + np.array([-1, 1]) * _TRACK_REACH))
            records, positions = origin.locate(centres[near])
            same = records == records[row - near.start]
            track = positions[same] + 1, sites.all_scores[near][same]
        name, position = sites.ids[call].as_py(), int(sites.positions[call]) + 1
        return _Site(name, position, sites.scores[call], sites.fprs[call], window, own, track)

    def _track(self, site: _Site) -> Figure:
        assert site.track is not None
        positions, scores = site.track
        figure, axes = new_axes(9.8, 1.9)
        cutoff = self.model.curve.cutoff(STRINGENCIES["high"])
        called = scores > cutoff
        axes.vlines(
            positions, 0, scores, [BASE_COLOURS[3] if c else "#8a94a3" for c in called], lw=0.8
        )
        axes.plot(positions[called], scores[called], "o", color=BASE_COLOURS[3], markersize=3.5)
        if np.isfinite(cutoff):
            axes.axhline(cutoff, linestyle=":", color="black", linewidth=0.8)
        axes.set(xlabel=f"Position in {plain(site.seq_id)}", ylabel="Score", ylim=(0, None))
        return figure

    def _changes(self, site: _Site) -> Figure:
        changes = score_changes(self.model, site.window, site.own)
        flank = changes.shape[1] // 2
        bases = with_flank(site.window[None], flank)[0]
        figure, axes = new_axes(9.8, 2.0)
        reach = np.nanmax(np.abs(changes), initial=1e-6)
        extent = (-flank - 0.5, flank + 0.5, 3.5, -0.5)
        image = axes.imshow(
            changes, "RdBu_r", vmin=-reach, vmax=reach, extent=extent, aspect="auto"
        )
        for offset, base in enumerate(bases.tolist(), -flank):
            if base != N:
                weight = "bold" if offset == 0 else "normal"
                axes.text(offset, base, BASES[base], ha="center", va="center", weight=weight)
        axes.set_yticks(range(4), BASES)
        axes.set(xlabel="Position relative to the C", ylabel="New base")
        figure.colorbar(image, label="Score change", pad=0.01)
        return figure


def score_changes(model: Model, window: Codes, own: dict[str, float]) -> NDArray[np.float64]:
    """For each base and nearby position, how putting it there moves the score.

    NaN at the C itself and past the sequence's ends.
    """
    flank = min(model.flank, SHOWN_FLANK)
    places = len(window) // 2 + np.arange(-flank, flank + 1)
    free = (window[places] != N) & (places != len(window) // 2)
    bases, columns = np.nonzero(np.broadcast_to(free, (4, len(places))))
    mutants = np.tile(window, (len(bases) + 1, 1))
    mutants[np.arange(len(bases)), places[columns]] = bases
    values = {name: np.full(len(mutants), value) for name, value in own.items()}
    scores = model.score(Contexts.of_windows(mutants), values)
    changes = np.full((4, len(places)), np.nan)
    changes[bases, columns] = scores[:-1] - scores[-1]
    return changes
