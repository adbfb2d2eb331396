"""Bases as small integers: A, C, G, U and N are 0 to 4."""

from typing import Any

import numpy as np
from Bio.Data.IUPACData import ambiguous_dna_values
from numpy.typing import NDArray

from m5c_tools.errors import InputError

Codes = NDArray[np.uint8]

BASES = "ACGU"
A, C, G, U, N = range(5)
INVALID = 255
COMPLEMENT = np.array([U, G, C, A, N], np.uint8)


def _code_of(letter: str) -> int:
    letter = letter.upper().replace("T", "U")
    if len(letter) == 1 and letter in BASES:
        return BASES.index(letter)
    return N if letter in ambiguous_dna_values else INVALID


CODE_OF_BYTE = bytes(_code_of(chr(byte)) for byte in range(256))
_COMPLEMENT_OF_CODE = COMPLEMENT.tobytes().ljust(256)
_LETTER_OF_CODE = (BASES + "N").encode().ljust(256, b"?")


def encode(letters: bytes) -> bytes:
    """One code per letter, white space left out. What is no nucleotide becomes INVALID."""
    return letters.translate(CODE_OF_BYTE, b" \t\r\n")


def decode(codes: NDArray[Any]) -> bytes:
    """Upper-case RNA, row after row."""
    return codes.tobytes().translate(_LETTER_OF_CODE)


def reverse_complement(codes: bytes) -> bytes:
    return codes[::-1].translate(_COMPLEMENT_OF_CODE)


def first_invalid(letters: bytes) -> tuple[int, str]:
    """The offset of the first character that is no nucleotide, and what to tell the user."""
    codes = letters.translate(bytes.maketrans(b" \t\r\n", b"AAAA")).translate(CODE_OF_BYTE)
    at = codes.index(INVALID)
    character = letters[at : at + 4].decode(errors="ignore")[:1]
    if character.upper() in "EFIJLOPQZ*":
        remedy = "This looks like protein; give RNA or DNA."
    elif character == ">":
        remedy = "Start each header on a line of its own."
    else:
        remedy = "Remove gaps, numbers and other marks, or write N for an unknown base."
    return at, f"{character!r} is not a nucleotide. {remedy}"


def encode_sequence(sequence: str, name: str) -> bytes:
    codes = encode(sequence.encode())
    if INVALID in codes:
        raise InputError(first_invalid(sequence.encode())[1], name)
    return codes
