"""Encodings by name, and the column names that identify them."""

from collections.abc import Iterable

from m5c_tools.encodings.base import Encoding
from m5c_tools.encodings.composition import KGap, Kmer, NaturalVector, PseEiip, SpacedPairs
from m5c_tools.encodings.positional import ChemicalProperties, Density, Eiip, Enac, OneHot
from m5c_tools.encodings.propensity import Propensity
from m5c_tools.encodings.pseudo import GeneralPseDnc, PseDnc, PseKnc
from m5c_tools.errors import unknown

_KINDS: list[type[Encoding]] = [
    *(OneHot, ChemicalProperties, Density, Eiip, Enac, Propensity),
    *(Kmer, PseEiip, KGap, SpacedPairs, NaturalVector, GeneralPseDnc, PseDnc, PseKnc),
]
ENCODINGS = {kind.name: kind for kind in _KINDS}


def parse_encoding(spec: str) -> Encoding:
    """`kgap:kind=monoDi,gap=2` is a name with settings; the rest keep their defaults."""
    name, _, settings = spec.replace(" ", "").partition(":")
    if name.lower() not in ENCODINGS:
        raise unknown("encoding", name, ENCODINGS)
    pairs = (setting.partition("=") for setting in settings.split(",") if setting)
    return ENCODINGS[name.lower()]({key.lower(): value for key, _, value in pairs})


def column_names(encoding: Encoding, width: int) -> list[str]:
    return [f"{encoding.spec}/{label}" for label in encoding.labels(width)]


def is_feature_column(name: str) -> bool:
    return "/" in name and name.partition("/")[0].partition(":")[0] in ENCODINGS


def specs_of_columns(names: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(name.partition("/")[0] for name in names))
