"""Reading single-base substitutions from VCF."""

import logging
from array import array
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from m5c_tools.errors import InputError
from m5c_tools.formats.alphabet import CODE_OF_BYTE, Codes, N
from m5c_tools.formats.files import Source
from m5c_tools.limits import MAX_POSITION

log = logging.getLogger(__name__)

_CODES = {letter: CODE_OF_BYTE[ord(letter)] for letter in "ACGTU"}


@dataclass(frozen=True)
class Variants:
    """One entry per ALT allele. Bases are those of the plus strand."""

    source: str
    ids: list[str]
    names: list[str]
    name_numbers: NDArray[np.int64]
    positions: NDArray[np.int64]  # 0-based
    lines: NDArray[np.int64]
    refs: Codes
    alts: Codes


def read_variants(source: Source) -> Variants:
    ids: list[str] = []
    names: dict[str, int] = {}
    numbers = array("q")
    skipped: list[int] = []
    for number, line in source.lines():
        cells = line.split(None, 5)
        if not cells or cells[0].lstrip('"').startswith("#") or cells[0].upper() == "CHROM":
            continue
        if "\t" in line:
            cells = [cell.strip('" ') for cell in line.split("\t", 5)[:5]]
        if len(cells) < 5 or not (cells[1].isdecimal() and len(cells[1]) < len(str(MAX_POSITION))):
            raise InputError(
                "expected the tab-separated VCF columns CHROM, POS, ID, REF and ALT.",
                source.name,
                number,
            )
        chrom, start, name, ref, alts = cells[:5]
        for alt in alts.upper().split(","):
            change = _substitution(ref.upper(), alt)
            if change is None:
                skipped.append(number)
                continue
            ids.append(name if name not in (".", "") else f"{chrom}:{start}:{ref}>{alt}")
            chrom_number = names.setdefault(chrom, len(names))
            numbers.extend((chrom_number, int(start) - 1 + change[0], number, *change[1:]))
    if not ids:
        raise InputError("no single-base substitution. Only those are scored.", source.name)
    if skipped:
        log.warning(
            f"{source.name}: skipped {len(skipped):,} allele(s) that are not single-base "
            f"substitutions (insertions, deletions and the like), first on line {skipped[0]}."
        )
    chroms, positions, lines, refs, new = np.array(numbers).reshape(-1, 5).T
    return Variants(
        source.name,
        ids,
        list(names),
        chroms,
        positions,
        lines,
        refs.astype(np.uint8),
        new.astype(np.uint8),
    )


def _substitution(ref: str, alt: str) -> tuple[int, int, int] | None:
    """The offset and codes of the one base that differs. Beside an indel, alleles are padded."""
    if len(ref) != len(alt):
        return None
    offsets = [0] if len(ref) == 1 else [i for i in range(len(ref)) if ref[i] != alt[i]]
    if len(offsets) != 1:
        return None
    old, new = _CODES.get(ref[offsets[0]], N), _CODES.get(alt[offsets[0]], N)
    return (offsets[0], old, new) if N not in (old, new) and old != new else None
