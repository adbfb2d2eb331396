"""A trained model: what it scores with, how it was made, and how far to trust it."""

import os
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from m5c_tools.errors import InputError
from m5c_tools.formats.files import PathLike
from m5c_tools.formats.window_table import WindowTable
from m5c_tools.scoring.calibration import FprCurve, ShortInputMap
from m5c_tools.scoring.forms import Scores
from m5c_tools.scoring.model_file import read_payload, write_payload
from m5c_tools.scoring.payload import DamagedModelError, Payload, field, require
from m5c_tools.scoring.recipe import Recipe
from m5c_tools.scoring.scorers import OwnColumns, Scorer, scorer_from_payload
from m5c_tools.scoring.writers import WriterModel
from m5c_tools.windows.contexts import Contexts

BUNDLE = Path(__file__).parents[1] / "models"

Card = dict[str, str | int | float]


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    recipe: Recipe
    scorer: Scorer
    curve: FprCurve
    card: Card
    short_input: ShortInputMap | None = None
    writers: WriterModel | None = None
    name: str = "model"

    def __repr__(self) -> str:
        return f"<Model {self.name}: {self.recipe.classifier}, flank {self.flank}>"

    @property
    def flank(self) -> int:
        return self.scorer.flank

    def score(self, contexts: Contexts, own: OwnColumns | None = None) -> Scores:
        """One score from 0 to 1 per C."""
        if self.recipe.own_columns and not own:
            raise InputError(
                f"this model reads the columns {', '.join(self.recipe.own_columns)}, which a "
                "sequence does not have. Give it a table with them.",
                self.name,
            )
        scores = self.scorer.score(contexts, own or {})
        if np.isnan(scores).any():
            raise InputError("the model gives no score for some Cs. Train it again.", self.name)
        if self.short_input:
            self.short_input.apply(contexts, scores, self.flank)
        return scores

    def score_table(self, table: WindowTable) -> Scores:
        return self.score(Contexts.of_windows(table.windows), table.numbers)

    def describe(self) -> dict[str, str]:
        """The recipe and the card as text."""
        facts = {"name": self.name, **self.recipe.describe(), "flank": self.flank, **self.card}
        if self.writers:
            facts["writers"] = " ".join(self.writers.names)
        return {key: str(value) for key, value in facts.items()}

    def save(self, out: BinaryIO) -> None:
        payload: dict[str, Any] = {
            "recipe": self.recipe.to_payload(),
            "scorer": self.scorer.to_payload(),
            "curve": asdict(self.curve),
            "card": self.card,
        }
        if self.short_input:
            payload["short_input"] = asdict(self.short_input)
        if self.writers:
            payload["writers"] = asdict(self.writers)
        write_payload(payload, out)


def bundled_models() -> list[str]:
    """The names of the models that come with the package."""
    return sorted(path.stem for path in BUNDLE.glob("*.joblib"))


def load_model(model: PathLike) -> Model:
    """Opens a bundled model by name, or a model file by path. No code in the file is run."""
    name = os.fspath(model)
    if isinstance(model, str) and name.lower() in bundled_models():
        path = BUNDLE / f"{name.lower()}.joblib"
    elif os.path.isfile(name):
        path = Path(name)
    else:
        choices = ", ".join(bundled_models())
        raise InputError(f"'{name}' is neither a model file nor a bundled model ({choices}).")
    try:
        return replace(_from_payload(read_payload(path)), name=path.name.removesuffix(".joblib"))
    except DamagedModelError as error:
        raise InputError(
            f"the model file is damaged ({error}). Copy it again, or train it again.", name
        ) from None


def _from_payload(payload: Payload) -> Model:
    recipe = Recipe.from_payload(field(payload, "recipe", dict))
    card = field(payload, "card", dict)
    require(all(isinstance(v, str | int | float) for v in card.values()), "no valid 'card'")
    return Model(
        recipe,
        scorer_from_payload(field(payload, "scorer", dict), recipe),
        FprCurve.from_payload(field(payload, "curve", dict)),
        card,
        ShortInputMap.from_payload(payload["short_input"]) if "short_input" in payload else None,
        WriterModel.from_payload(payload["writers"]) if "writers" in payload else None,
    )
