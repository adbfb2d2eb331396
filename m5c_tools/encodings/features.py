"""Several encodings side by side, at one flank."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from m5c_tools.encodings.base import Matrix
from m5c_tools.encodings.propensity import Propensity
from m5c_tools.encodings.registry import column_names, parse_encoding
from m5c_tools.errors import InputError
from m5c_tools.formats.alphabet import Codes
from m5c_tools.limits import MAX_FEATURES
from m5c_tools.windows.contexts import with_flank

_CHUNK_CELLS = 1 << 21


class FeatureSet:
    """`columns` picks some of the encodings' features; without it, all are used."""

    def __init__(self, specs: Sequence[str], flank: int, columns: Sequence[str] = ()) -> None:
        self.flank = flank
        self.width = 2 * flank + 1
        self.encodings = list({e.spec: e for e in map(parse_encoding, specs)}.values())
        self.propensities = [e for e in self.encodings if isinstance(e, Propensity)]
        names: list[str] = []
        for encoding in self.encodings:
            if self.width < encoding.min_width:
                raise InputError(
                    f"{encoding.spec} needs windows of at least {encoding.min_width} nt, not "
                    f"{self.width}. Use a wider flank."
                )
            names += column_names(encoding, self.width)
            if len(names) > MAX_FEATURES:
                raise InputError(
                    f"these encodings give more than the limit of {MAX_FEATURES:,} features. "
                    "Use fewer or smaller ones, or a narrower flank."
                )
        places = {name: place for place, name in enumerate(names)}
        for name in columns:
            if name not in places:
                raise InputError(
                    f"the column '{name}' is no feature of {self.width}-nt windows. "
                    "Run encode-features again."
                )
        self.names = list(columns or names)
        self._picked = [places[name] for name in columns] if self.names != names else slice(None)
        self._chunk_rows = max(_CHUNK_CELLS // max(len(names), self.width), 1)

    def fit(self, windows: Codes, labels: NDArray[np.bool_]) -> "FeatureSet":
        for propensity in self.propensities:
            propensity.fit(with_flank(windows, self.flank), labels)
        return self

    def transform(self, windows: Codes) -> Matrix:
        windows = with_flank(windows, self.flank)
        blocks = [encoding.transform(windows) for encoding in self.encodings]
        return np.hstack(blocks)[:, self._picked]

    def transform_into(self, windows: Codes, out: Matrix) -> None:
        """Fills `out` chunk by chunk, so that no second matrix of its size is needed."""
        for rows in self.chunks(len(windows)):
            out[rows] = self.transform(windows[rows])

    def chunks(self, rows: int) -> Iterator[slice]:
        """Runs of rows whose features take a few megabytes."""
        for start in range(0, rows, self._chunk_rows):
            yield slice(start, start + self._chunk_rows)
