"""What a scan's report needs, gathered in memory that does not grow with the scan."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from m5c_tools.formats.alphabet import Codes, decode
from m5c_tools.formats.window_table import WindowTable
from m5c_tools.scoring.calibration import STRINGENCIES
from m5c_tools.scoring.model import Model
from m5c_tools.scoring.scan import Sites
from m5c_tools.windows.contexts import SHOWN_FLANK, with_flank

TOP_SITES = 25
_TRACK_REACH = 10_000
# Isoforms repeat a site, so more are looked at than are shown.
_CANDIDATES = 4 * TOP_SITES


@dataclass(frozen=True)
class TopSite:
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


@dataclass
class Highlights:
    scored: int = 0
    calls: Counter[str] = field(default_factory=Counter)
    top: list[TopSite] = field(default_factory=list)

    @classmethod
    def of(cls, model: Model, sites: Sites) -> "Highlights":
        calls = {
            name: int(np.count_nonzero(sites.all_scores > model.curve.cutoff(limit)))
            for name, limit in STRINGENCIES.items()
        }
        best = np.argsort(-sites.scores, kind="stable")[:_CANDIDATES].tolist()
        top = _best_distinct(_top_site(model, sites, call) for call in best)
        return cls(len(sites.all_scores), Counter(calls), top)

    def add(self, other: "Highlights") -> None:
        self.scored += other.scored
        self.calls += other.calls
        self.top = _best_distinct(self.top + other.top)


def _best_distinct(sites: Iterable[TopSite]) -> list[TopSite]:
    distinct: dict[str, TopSite] = {}
    for site in sorted(sites, key=lambda site: -site.score):
        distinct.setdefault(site.letters, site)
    return list(distinct.values())[:TOP_SITES]


def _top_site(model: Model, sites: Sites, call: int) -> TopSite:
    row, origin = sites.rows[call], sites.origin
    window = sites.cytosines[row : row + 1].windows(max(model.flank, SHOWN_FLANK))[0]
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
    return TopSite(name, position, sites.scores[call], sites.fprs[call], window, own, track)
