"""A network with one hidden layer, in whole numbers so that every sum is exact."""

import numpy as np

from m5c_tools.scoring.cascade.inputs import KINDS
from m5c_tools.scoring.cascade.sites import Floats, Sites
from m5c_tools.scoring.payload import Payload, array, field, require

MAX_UNITS = 256
MAX_INPUTS = 6
MAX_LOG_ODDS = 1000.0


class Network:
    def __init__(self, payload: Payload, flank: int) -> None:
        self._output = array(payload, "output", np.int16, None).astype(np.float32)
        units = len(self._output)
        require(0 < units <= MAX_UNITS, "wrong number of hidden units")
        self._scale = field(payload, "scale", float)
        self._offset = field(payload, "offset", float)
        require(0 < self._scale <= 1 and abs(self._offset) < MAX_LOG_ODDS, "wrong score range")
        inputs = field(payload, "inputs", list)
        require(0 < len(inputs) <= MAX_INPUTS, "wrong number of network inputs")
        kinds = [field(entry, "kind", str) for entry in inputs]
        require(kinds[0] == "motif" and KINDS.keys() >= set(kinds), "unknown network input")
        self._inputs = [KINDS[entry["kind"]](entry, units, flank) for entry in inputs]

    def score(self, sites: Sites) -> Floats:
        terms = (term for source in self._inputs for term in source.terms(sites))
        hidden = next(terms)
        for term in terms:
            hidden += term
        # The ReLU. Unlike `maximum`, `clip` has a SIMD loop for integers and a scalar.
        hidden.clip(np.int16(0), np.int16(2**15 - 1), out=hidden)
        scores: Floats = hidden.astype(np.float32) @ self._output
        scores *= self._scale
        scores += self._offset
        return scores
