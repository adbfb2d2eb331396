"""The encodings as a scikit-learn transformer."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from m5c_tools.encodings.features import FeatureSet
from m5c_tools.errors import InputError
from m5c_tools.formats.alphabet import INVALID, Codes, encode, encode_sequence


class WindowEncoder(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Turns windows, given as strings of one odd length, into features.

    In a `Pipeline`, `psp` is fitted on each training fold alone.
    """

    def __init__(self, encodings: str | Sequence[str] = "onehot", flank: int | None = None) -> None:
        self.encodings = encodings
        self.flank = flank

    def fit(self, X: ArrayLike, y: ArrayLike | None = None) -> "WindowEncoder":
        self._fit(_as_codes(X), y)
        return self

    def transform(self, X: ArrayLike) -> NDArray[np.float64]:
        check_is_fitted(self)
        return self._transform(_as_codes(X))

    def fit_transform(self, X: ArrayLike, y: ArrayLike | None = None) -> NDArray[np.float64]:
        # The inherited one would read the strings twice, and that is much of the work.
        windows = _as_codes(X)
        self._fit(windows, y)
        return self._transform(windows)

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        check_is_fitted(self)
        return np.array(self.features_.names, object)

    def _fit(self, windows: Codes, y: ArrayLike | None) -> None:
        specs = [self.encodings] if isinstance(self.encodings, str) else self.encodings
        self.features_ = FeatureSet(specs, self.flank or windows.shape[1] // 2)
        if self.features_.propensities:
            classes = np.unique(np.asarray(y)) if y is not None else np.empty(0)
            if len(classes) != 2:
                raise InputError("psp is fitted on labels. Give y, with two classes.")
            self.features_.fit(windows, np.asarray(y) == classes[1])

    def _transform(self, windows: Codes) -> NDArray[np.float64]:
        values = np.empty((len(windows), len(self.features_.names)))
        self.features_.transform_into(windows, values)
        return values


def _as_codes(windows: ArrayLike) -> Codes:
    texts = list(map(str, np.asarray(windows, object).ravel()))
    # One pass over all of them, in which an invalid letter marks the end of each.
    codes = np.frombuffer(encode("|".join([*texts, ""]).encode()), np.uint8)
    ends = np.flatnonzero(codes == INVALID)
    if len(ends) > len(texts):
        for row, text in enumerate(texts):
            encode_sequence(text, f"window {row}")
    widths = np.unique(np.diff(ends, prepend=-1) - 1).tolist()
    if len(widths) != 1 or widths[0] % 2 == 0:
        raise InputError(f"windows need one odd length, but have {widths[:5]}.")
    return codes.reshape(len(texts), -1)[:, :-1]
