"""How a model is made, in enough detail to make it again on other data."""

from dataclasses import asdict, dataclass
from dataclasses import field as dataclass_field
from typing import Any

from m5c_tools.encodings.features import FeatureSet
from m5c_tools.limits import MAX_FLANK
from m5c_tools.scoring.payload import Payload, field, require, texts

NETWORK = "network"


@dataclass(frozen=True)
class Recipe:
    classifier: str = NETWORK
    params: dict[str, str] = dataclass_field(default_factory=dict)
    encodings: tuple[str, ...] = ()
    columns: tuple[str, ...] = ()  # some of the encodings' features; empty for all
    own_columns: tuple[str, ...] = ()  # numbers that the user added to the table
    flank: int = 0  # 0 for that of the training table
    negative_ratio: int = 0  # at most so many negatives per site; 0 for all
    tissue: str = ""

    def feature_set(self, table_flank: int) -> FeatureSet:
        return FeatureSet(self.encodings, self.flank or table_flank, self.columns)

    def describe(self) -> dict[str, str]:
        facts = {
            "classifier": self.classifier,
            "parameters": " ".join(f"{key}={value}" for key, value in self.params.items()),
            "encodings": " ".join(self.encodings),
            "selected_features": len(self.columns),
            "own_columns": " ".join(self.own_columns),
            "flank": self.flank,
            "negative_ratio": self.negative_ratio,
            "tissue": self.tissue,
        }
        return {key: str(value) for key, value in facts.items() if value}

    def to_payload(self) -> dict[str, Any]:
        return {k: list(v) if isinstance(v, tuple) else v for k, v in asdict(self).items()}

    @classmethod
    def from_payload(cls, payload: Payload) -> "Recipe":
        params = field(payload, "params", dict)
        require(all(isinstance(value, str) for value in params.values()), "no valid 'params'")
        flank, ratio = field(payload, "flank", int), field(payload, "negative_ratio", int)
        require(0 < flank <= MAX_FLANK, f"the flank is not from 1 to {MAX_FLANK}")
        require(ratio >= 0, "no valid 'negative_ratio'")
        return cls(
            classifier=field(payload, "classifier", str),
            params=params,
            encodings=texts(payload, "encodings"),
            columns=texts(payload, "columns"),
            own_columns=texts(payload, "own_columns"),
            flank=flank,
            negative_ratio=ratio,
            tissue=field(payload, "tissue", str),
        )
