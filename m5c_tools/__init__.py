"""Predict RNA 5-methylcytosine (m5C) sites from sequence."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from m5c_tools.errors import InputError
from m5c_tools.version import VERSION as __version__

if TYPE_CHECKING:
    from m5c_tools.api import scan
    from m5c_tools.encodings.transformer import WindowEncoder
    from m5c_tools.scoring.model import Model, bundled_models, load_model

__all__ = [
    "InputError",
    "Model",
    "WindowEncoder",
    "__version__",
    "bundled_models",
    "load_model",
    "scan",
]

_HOMES = {
    "scan": "api",
    "WindowEncoder": "encodings.transformer",
    **dict.fromkeys(["Model", "bundled_models", "load_model"], "scoring.model"),
}

# Once glibc has freed a block this large, it reuses smaller ones instead of returning them to the
# kernel (mallopt(3), dynamic mmap threshold). Without that, each batch faults its arrays in anew.
bytes(30 << 20)


def __getattr__(name: str) -> Any:
    # On first use, so that no executable pays for libraries that it does not need.
    if name not in _HOMES:
        raise AttributeError(f"module 'm5c_tools' has no attribute '{name}'")
    return getattr(import_module(f"m5c_tools.{_HOMES[name]}"), name)
