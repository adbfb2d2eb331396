"""Self-contained HTML pages with plots: no script, no network, and users' text as text."""

import base64
import io
import math
import warnings
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from m5c_tools.version import VERSION

# Told apart under the common forms of colour blindness (Okabe and Ito).
BASE_COLOURS = ("#009E73", "#0072B2", "#E69F00", "#D55E00")
_DPI = 120
_LONGEST_LABEL = 40


@dataclass(frozen=True)
class Plot:
    name: str
    caption: str
    figure: Figure

    @cached_property
    def png(self) -> bytes:
        image = io.BytesIO()
        # A name in a script that the font lacks is still whole in the page's text.
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph")
            self.figure.savefig(image, format="png", dpi=_DPI, metadata={"Software": None})
        return image.getvalue()

    @property
    def data_url(self) -> str:
        return "data:image/png;base64," + base64.b64encode(self.png).decode()

    @property
    def width(self) -> int:
        return round(self.figure.get_figwidth() * 96)


def new_axes(width: float, height: float) -> tuple[Figure, Axes]:
    figure = Figure((width, height), layout="constrained")
    axes = figure.add_subplot()
    axes.spines[["top", "right"]].set_visible(False)
    return figure, axes


def plain(text: str) -> str:
    """Matplotlib reads $...$ as a formula, and hides a label that starts with an underscore."""
    if len(text) > _LONGEST_LABEL:
        text = text[: _LONGEST_LABEL - 3] + "..."
    return (" " if text.startswith("_") else "") + text.replace("$", r"\$")


def render(template: str, **values: Any) -> bytes:
    environment = Environment(
        loader=PackageLoader("m5c_tools.evaluation"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["count"] = lambda number: f"{number:,.0f}"
    environment.filters["figure"] = _figure
    return environment.get_template(template).render(version=VERSION, **values).encode()


def _figure(value: float) -> str:
    if math.isnan(value):
        return "NA"
    return f"{value:.4f}" if 0 < abs(value) < 0.1 else f"{value:.3f}"
