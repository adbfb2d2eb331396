"""Which enzyme most likely methylates a site."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from m5c_tools.encodings.base import pattern_codes
from m5c_tools.formats.alphabet import Codes
from m5c_tools.limits import MAX_SUBSETS
from m5c_tools.scoring.payload import Payload, array, require, texts
from m5c_tools.windows.contexts import with_flank

WRITER_FLANK = 8
# Each of the window's dinucleotides is one of 16, or holds an N.
WRITER_CELLS = 2 * WRITER_FLANK * 17


def writer_cells(windows: Codes) -> NDArray[np.intp]:
    pairs = pattern_codes(with_flank(windows, WRITER_FLANK), range(2))
    return pairs + np.arange(0, WRITER_CELLS, 17)


@dataclass(frozen=True)
class WriterModel:
    """Multinomial regression on the dinucleotides around the C."""

    names: tuple[str, ...]
    weights: NDArray[np.float32]

    def predict(self, windows: Codes) -> NDArray[np.intp]:
        """Indices into `names`."""
        votes = np.zeros((len(windows), len(self.names)), np.float32)
        for cells in writer_cells(windows).T:
            votes += self.weights.take(cells, axis=0)
        winners: NDArray[np.intp] = votes.argmax(1)
        return winners

    @classmethod
    def from_payload(cls, payload: Payload) -> "WriterModel":
        names = texts(payload, "names")
        require(0 < len(names) <= MAX_SUBSETS, "wrong number of writers")
        return cls(names, array(payload, "weights", np.float32, WRITER_CELLS, len(names)))
