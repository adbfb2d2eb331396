"""Matching sequence names that two files spell differently."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property

MISSING = -1
AMBIGUOUS = -2


class NameIndex:
    """Finds a name as it is, or under another spelling where only one name has it.

    `chr1` is `1`, `tx.2` is `tx`, and `tx|gene|...` is `tx`. But `tx.1` is never `tx.2`, which in
    plants is another isoform.
    """

    def __init__(self, names: Sequence[str]) -> None:
        self._names = names
        self._exact = _numbered(names)

    def find(self, name: str) -> int:
        """The name's number, MISSING or AMBIGUOUS."""
        if name in self._exact:
            return self._exact[name]
        plain = _plain(name)
        if plain in self._plain:
            return self._plain[plain]
        if (bare := _without_version(plain)) != plain:
            return self._plain.get(bare, MISSING)
        return self._versionless.get(plain, MISSING)

    @cached_property
    def _plain(self) -> dict[str, int]:
        return _numbered(map(_plain, self._names))

    @cached_property
    def _versionless(self) -> dict[str, int]:
        return _numbered(_without_version(_plain(name)) for name in self._names)


def examples(names: Iterable[str]) -> str:
    """The first few names, to show how a file spells them."""
    return ", ".join(f"'{name[:60]}'" for _, name in zip(range(3), names, strict=False))


def _numbered(names: Iterable[str]) -> dict[str, int]:
    numbers: dict[str, int] = {}
    for number, name in enumerate(names):
        numbers[name] = AMBIGUOUS if name in numbers else number
    return numbers


def _plain(name: str) -> str:
    first = name.partition("|")[0]
    # GENCODE and Ensembl put the id first; in NCBI's `gi|...` the first field is only a tag.
    name = (first if any(map(str.isdigit, first)) else name).lower().removeprefix("chr")
    return "mt" if name == "m" else name


def _without_version(name: str) -> str:
    return re.sub(r"\.\d+$", "", name)
