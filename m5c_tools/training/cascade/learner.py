"""A network with one hidden layer in floating point, and its training by AdamW."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from m5c_tools.formats.alphabet import Codes
from m5c_tools.scoring.cascade.network import Network
from m5c_tools.scoring.cascade.sites import Floats, Sites
from m5c_tools.training.cascade.detectors import FAMILIES, Detectors
from m5c_tools.training.cascade.features import FeatureSet
from m5c_tools.training.cascade.rounding import round_network

BATCH = 256
_DETECTOR_RATE = 8.0  # Detectors have few weights, which must move far.
_WARM_UP_STEPS = 30
_MOMENTUM = 0.9
_MEMORY = 0.99


@dataclass(frozen=True)
class Batch:
    windows: Codes
    targets: Floats
    offsets: Floats | float = 0.0  # Known log-odds that the way of sampling adds.


Loss = Callable[[Floats, Batch], Floats]


def logistic_slope(scores: Floats, batch: Batch) -> Floats:
    slope: Floats = expit(scores + batch.offsets) - batch.targets
    return slope


def squared_slope(scores: Floats, batch: Batch) -> Floats:
    return scores - batch.targets


def network_scores(network: Network, windows: Codes) -> Floats:
    parts = np.split(windows, range(4 * BATCH, len(windows), 4 * BATCH))
    return np.concatenate([network.score(Sites.of_windows(part)) for part in parts])


class Learner:
    def __init__(
        self,
        features: Sequence[FeatureSet],
        sample: Codes,
        *,
        units: int,
        detectors: int = 0,
        intercept: float,
        rng: np.random.Generator,
    ) -> None:
        self._features, self._rng = features, rng
        sites = Sites.of_windows(sample)
        self._detectors = [Detectors(f, detectors, sites, rng) for f in FAMILIES if detectors]
        values = [source.values(sites) for source in features]
        self._means = [block.mean(axis=0) for block in values]
        self._emphases = [
            source.emphasis(block).astype(np.float32)
            for source, block in zip(features, values, strict=True)
        ]
        self._weights = [self._random(0.02, block.shape[1], units) for block in values]
        self._weights += [self._random(0.1, detectors, units) for _ in self._detectors]
        self._bias = np.zeros(units, np.float32)
        self._output = self._random(0.1, units)
        self._intercept = np.full(1, intercept, np.float32)

    def _random(self, spread: float, *shape: int) -> Floats:
        return self._rng.normal(0, spread, shape).astype(np.float32)

    def _forward(self, windows: Codes) -> tuple[list[Floats], Floats]:
        """The blocks of inputs, and the hidden units before the ReLU."""
        sites = Sites.of_windows(windows)
        inputs = [source.values(sites) for source in self._features]
        for block, mean, emphasis in zip(inputs, self._means, self._emphases, strict=True):
            block -= mean
            block *= emphasis
        inputs += [detectors.forward(sites) for detectors in self._detectors]
        return inputs, sum(map(np.matmul, inputs, self._weights), self._bias)

    def _gradients(self, batch: Batch, loss: Loss, dropout: float) -> list[Floats]:
        inputs, hidden = self._forward(batch.windows)
        active = (hidden > 0).astype(np.float32)
        if dropout:
            active *= (self._rng.random(hidden.shape, np.float32) > dropout) / np.float32(
                1 - dropout
            )
        hidden *= active
        slope = loss(hidden @ self._output + self._intercept, batch) / BATCH
        upstream = active * self._output * slope[:, None]
        gradients: list[NDArray[Any]] = [block.T @ upstream for block in inputs]
        gradients += [upstream.sum(axis=0), slope @ hidden, slope.sum(keepdims=True)]
        of_helices = self._weights[len(self._features) :]
        for detectors, weights in zip(self._detectors, of_helices, strict=True):
            gradients += detectors.gradients(upstream @ weights.T)
        return gradients

    def fit(
        self,
        batches: Iterable[Batch],
        steps: int,
        loss: Loss,
        *,
        peak_rate: float,
        decay: float = 0.0,
        dropout: float = 0.0,
    ) -> None:
        parameters = [*self._weights, self._bias, self._output, self._intercept]
        rates = [1.0] * len(parameters) + [_DETECTOR_RATE] * 2 * len(self._detectors)
        parameters += [part for found in self._detectors for part in (found.weights, found.bias)]
        means = [np.zeros_like(part) for part in parameters]
        squares = [np.zeros_like(part) for part in parameters]
        for step, batch in zip(range(1, steps + 1), batches, strict=False):
            rate = peak_rate * min(step / _WARM_UP_STEPS, 1) * (1 - step / (steps + 1))
            gradients = self._gradients(batch, loss, dropout)
            for weights in self._weights[: len(self._features)]:
                weights *= np.float32(np.exp(-rate * decay))
            for part, gradient, mean, square, factor in zip(
                parameters, gradients, means, squares, rates, strict=True
            ):
                gradient += 1e-12  # Keeps the moments of idle weights clear of slow subnormals.
                mean += (1 - _MOMENTUM) * (gradient - mean)
                square += max(1 - _MEMORY, 1 / step) * (gradient * gradient - square)
                part -= rate * factor * mean / (np.sqrt(square) + 1e-7)

    def to_payload(self) -> dict[str, Any]:
        """The same function, as the payload of a whole-number `Network`."""
        plain = [w * e[:, None] for w, e in zip(self._weights, self._emphases, strict=False)]
        bias = self._bias - sum(map(np.matmul, self._means, plain))
        sources: list[FeatureSet | Detectors] = [*self._features, *self._detectors]
        weights = plain + self._weights[len(plain) :]
        inputs = [source.fold(block) for source, block in zip(sources, weights, strict=True)]
        return round_network(inputs, bias, self._output, float(self._intercept[0]))
