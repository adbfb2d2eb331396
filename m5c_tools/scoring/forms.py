"""Fitted classifiers as plain arrays. Each turns features into scores from 0 to 1."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from m5c_tools.encodings.base import Matrix
from m5c_tools.scoring.payload import Payload, array, field, require

Scores = NDArray[np.floating[Any]]

_KERNEL_ROWS = 512
_KERNEL_COLUMNS = 512


def logistic(log_odds: Scores) -> Scores:
    with np.errstate(over="ignore"):
        scores: Scores = np.exp(-log_odds)
    scores += 1
    return np.reciprocal(scores, out=scores)


@dataclass(frozen=True)
class Quadratic:
    """Logistic regression, or Gaussian naive Bayes, whose log-odds also hold squares."""

    form: ClassVar[str] = "quadratic"
    squares: NDArray[np.float64]
    weights: NDArray[np.float64]
    intercept: float

    @classmethod
    def from_payload(cls, payload: Payload, features: int) -> "Quadratic":
        squares, weights = (array(payload, k, np.float64, features) for k in ("squares", "weights"))
        return cls(squares, weights, field(payload, "intercept", float))

    def score(self, features: Matrix) -> Scores:
        slopes = features * self.squares + self.weights
        return logistic(np.einsum("rf,rf->r", slopes, features) + self.intercept)


@dataclass(frozen=True)
class RbfKernel:
    """An SVM. The score is the logistic function of its decision value."""

    form: ClassVar[str] = "rbf"
    vectors: NDArray[np.float32]
    weights: NDArray[np.float64]
    gamma: float
    intercept: float

    @classmethod
    def from_payload(cls, payload: Payload, features: int) -> "RbfKernel":
        vectors = array(payload, "vectors", np.float32, None, features)
        gamma = field(payload, "gamma", float)
        require(len(vectors) and gamma >= 0, "the kernel is empty")
        weights = array(payload, "weights", np.float64, len(vectors))
        return cls(vectors, weights, gamma, field(payload, "intercept", float))

    @cached_property
    def _centre(self) -> Matrix:
        """Distances from here keep the digits that float32 would otherwise cancel."""
        centre: Matrix = self.vectors.mean(0, np.float64)
        return centre

    @cached_property
    def _right_factor(self) -> Matrix:
        # Two more columns put all of -gamma * |x - v|^2 into one matrix product.
        vectors = self.vectors - self._centre
        columns = (2 * vectors, -np.ones(len(vectors)), -(vectors**2).sum(1))
        return (self.gamma * np.column_stack(columns)).astype(np.float32)

    def score(self, features: Matrix) -> Scores:
        centred = features - self._centre
        columns = [centred, np.einsum("rf,rf->r", centred, centred), np.ones(len(centred))]
        left = np.column_stack(columns).astype(np.float32)
        weights = self.weights.astype(np.float32)
        decisions = np.full(len(left), self.intercept)
        for row in range(0, len(left), _KERNEL_ROWS):
            rows = slice(row, row + _KERNEL_ROWS)
            for vector in range(0, len(weights), _KERNEL_COLUMNS):
                vectors = slice(vector, vector + _KERNEL_COLUMNS)
                kernel = left[rows] @ self._right_factor[vectors].T
                decisions[rows] += np.exp(kernel, out=kernel) @ weights[vectors]
        return logistic(decisions)
