"""Two networks and the gate between them."""

from itertools import pairwise
from typing import Self

import numpy as np
from numpy.typing import NDArray

from m5c_tools.formats.alphabet import Codes
from m5c_tools.limits import MAX_FLANK
from m5c_tools.scoring.cascade.network import Network
from m5c_tools.scoring.cascade.sites import Floats, Sites
from m5c_tools.scoring.payload import Payload, field, require

# Small enough for the cache, large enough to outweigh the cost of each numpy call.
CHUNK_BASES = 1 << 18
CHUNK_RESCORED = 2048


class Cascade:
    def __init__(self, payload: Payload) -> None:
        self.flank = field(payload, "flank", int)
        require(0 < self.flank <= MAX_FLANK, "the flank is out of range")
        self._gate = np.float64(field(payload, "gate", float))
        self._screen = Network(field(payload, "screen", dict), self.flank)
        self._rescorer = Network(field(payload, "rescorer", dict), self.flank)
        self._payload = payload

    @classmethod
    def from_payload(cls, payload: Payload) -> Self:
        return cls(payload)

    def to_payload(self) -> dict[str, object]:
        return dict(self._payload)

    def score(self, codes: Codes, centres: NDArray[np.intp]) -> Floats:
        """Log-odds of the Cs at `centres`, which ascend and lie `flank` or more from the ends."""
        scores = np.empty(len(centres), np.float32)
        if not len(centres):
            return scores
        sites = Sites.around(codes, centres, self.flank)
        cuts = np.searchsorted(sites.starts, np.arange(0, len(codes) + CHUNK_BASES, CHUNK_BASES))
        for start, stop in pairwise(cuts):
            if start < stop:
                scores[start:stop] = self._screen.score(sites.stretch(start, stop))
        passed = np.flatnonzero(scores >= self._gate)
        if len(passed):
            for rows in np.array_split(passed, len(passed) // CHUNK_RESCORED + 1):
                scores[rows] = self._rescorer.score(sites.subset(rows))
        return scores
