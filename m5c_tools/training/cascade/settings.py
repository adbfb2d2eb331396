"""What a user may change about the default learner."""

from dataclasses import dataclass

from m5c_tools.errors import InputError
from m5c_tools.scoring.cascade.inputs import MAX_DETECTORS
from m5c_tools.scoring.cascade.network import MAX_UNITS

_LIMITS = {
    "teachers": (1, 64),
    "epochs": (1, 200),
    "units": (4, MAX_UNITS),
    "detectors": (0, MAX_DETECTORS),
    "decay": (0.0, 10.0),
    "rescored": (0.001, 1.0),
}


@dataclass(frozen=True)
class Settings:
    teachers: int = 6  # Networks whose mean the model learns.
    epochs: int = 32  # Times that each teacher sees each site, within a cap on the steps.
    units: int = 64  # Hidden units of each teacher and of the rescorer.
    detectors: int = 8  # Helix detectors per family, kept only if they help on held-out rows.
    decay: float = 1.0  # Factor on the weight decay that suits the number of sites.
    rescored: float = 0.08  # Least share of unmodified Cs that pass the screen.

    def __post_init__(self) -> None:
        for name, (low, high) in _LIMITS.items():
            value = getattr(self, name)
            if type(value) not in (int, type(low)) or not low <= value <= high:
                kind = "a whole number" if isinstance(low, int) else "a number"
                raise InputError(f"{name} must be {kind} from {low} to {high}, not {value!r}")
