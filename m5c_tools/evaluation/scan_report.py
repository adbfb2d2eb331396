"""The HTML page that explains a scan."""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray

from m5c_tools.encodings.base import Matrix
from m5c_tools.evaluation.highlights import Highlights, TopSite
from m5c_tools.evaluation.page import BASE_COLOURS, Plot, new_axes, plain, render
from m5c_tools.formats.alphabet import BASES, Codes, N
from m5c_tools.scoring.calibration import STRINGENCIES
from m5c_tools.scoring.model import Model
from m5c_tools.windows.contexts import SHOWN_FLANK, Contexts, with_flank

EXPLAINED_SITES = 6
TOP_TRANSCRIPTS = 6


def scan_page(model: Model, highlights: Highlights, source: str) -> bytes:
    top, writers = highlights.top, model.writers
    tracks: dict[str, Plot] = {}
    for site in top:
        if site.track and site.seq_id not in tracks and len(tracks) < TOP_TRANSCRIPTS:
            figure = _track(model, site.seq_id, *site.track)
            tracks[site.seq_id] = Plot("track", f"Best site: position {site.position}.", figure)
    changes = []
    for site in top[:EXPLAINED_SITES]:
        caption = f"{site.seq_id}, position {site.position}, score {site.score:.3g}."
        changes.append(Plot("changes", caption, _changes(model, site)))
    return render(
        "scan.html",
        source=Path(source).name,
        scored=highlights.scored,
        stringencies=[(name, rate, highlights.calls[name]) for name, rate in STRINGENCIES.items()],
        sites=top,
        writers=[writers.names[writers.predict(s.window[None])[0]] for s in top] if writers else [],
        tracks=list(tracks.values()),
        changes=changes,
        description=model.describe(),
    )


def _track(model: Model, name: str, positions: Matrix, scores: Matrix) -> Figure:
    figure, axes = new_axes(9.8, 1.9)
    cutoff = model.curve.cutoff(STRINGENCIES["high"])
    called = scores > cutoff
    axes.vlines(positions[~called], 0, scores[~called], "#8a94a3", lw=0.8)
    axes.vlines(positions[called], 0, scores[called], BASE_COLOURS[3], lw=0.8)
    axes.plot(positions[called], scores[called], "o", color=BASE_COLOURS[3], markersize=3.5)
    if np.isfinite(cutoff):
        axes.axhline(cutoff, linestyle=":", color="black", linewidth=0.8)
    axes.set(xlabel=f"Position in {plain(name)}", ylabel="Score", ylim=(0, None))
    return figure


def _changes(model: Model, site: TopSite) -> Figure:
    changes = score_changes(model, site.window, site.own)
    flank = changes.shape[1] // 2
    figure, axes = new_axes(9.8, 2.0)
    reach = np.nanmax(np.abs(changes), initial=1e-6)
    extent = (-flank - 0.5, flank + 0.5, 3.5, -0.5)
    image = axes.imshow(changes, "RdBu_r", vmin=-reach, vmax=reach, extent=extent, aspect="auto")
    for offset, base in enumerate(with_flank(site.window[None], flank)[0].tolist(), -flank):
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
