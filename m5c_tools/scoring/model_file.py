"""The model file: a gzipped pickle of plain data, read so that it can do nothing else."""

import io
import pickle
import pickletools
from pathlib import Path
from typing import Any, BinaryIO, NoReturn

import numpy as np

from m5c_tools.errors import InputError
from m5c_tools.formats.files import decompressed
from m5c_tools.limits import MAX_MODEL_BYTES
from m5c_tools.scoring.payload import DamagedModelError, Payload, field, require

FORMAT = "m5c-tools model"
FORMAT_VERSION = 1

_MAX_OPCODES = 500_000
_MAX_DEPTH = 8
_CODE_OPCODES = {"GLOBAL", "STACK_GLOBAL", "INST", "EXT1", "EXT2", "EXT4", "PERSID", "BINPERSID"}
# Enough for dicts, lists, text, numbers and bytes. Others can make the unpickler allocate or
# recurse without bound.
_DATA_OPCODES = {
    *("PROTO", "FRAME", "STOP", "MARK", "MEMOIZE", "BINGET", "LONG_BINGET"),
    *("EMPTY_DICT", "SETITEM", "SETITEMS", "EMPTY_LIST", "APPEND", "APPENDS"),
    *("NONE", "NEWTRUE", "NEWFALSE", "BININT", "BININT1", "BININT2", "LONG1", "BINFLOAT"),
    *("SHORT_BINUNICODE", "BINUNICODE", "SHORT_BINBYTES", "BINBYTES"),
}
_NOT_A_MODEL = "this is not an m5c-tools model. Give a file from train-model, or a bundled name."
_NAMES_CODE = (
    "this pickle names a Python class or function, so it is not an m5c-tools model and was not "
    "opened. Train the model with train-model."
)


def write_payload(payload: Payload, out: BinaryIO) -> None:
    import joblib

    plain = _pack({"format": FORMAT, "format_version": FORMAT_VERSION, **payload})
    joblib.dump(plain, out, compress=("gzip", 3), protocol=4)


def read_payload(path: Path) -> Payload:
    data = _unpacked(path)
    try:
        _check_opcodes(data)
        plain = _DataUnpickler(io.BytesIO(data)).load()
    except InputError as error:
        raise InputError(str(error), str(path)) from None
    except (pickle.UnpicklingError, ValueError, TypeError, AttributeError, IndexError, EOFError):
        raise InputError(_NOT_A_MODEL, str(path)) from None
    if not isinstance(plain, dict) or plain.get("format") != FORMAT:
        raise InputError(_NOT_A_MODEL, str(path))
    version = field(plain, "format_version", int)
    if version > FORMAT_VERSION:
        raise InputError(
            f"this model has format version {version}, newer than the {FORMAT_VERSION} that this "
            "release reads. Upgrade m5c-tools.",
            str(path),
        )
    require(version == FORMAT_VERSION, "no valid 'format_version'")
    payload: Payload = _unpack(plain, 0, set())
    return payload


class _DataUnpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> NoReturn:
        raise InputError(_NAMES_CODE)


def _unpacked(path: Path) -> bytes:
    # Measured before it is kept, so that a small file cannot fill the memory.
    size = 0
    with path.open("rb") as file:
        try:
            stream = decompressed(file)
            while size <= MAX_MODEL_BYTES and (chunk := stream.read(1 << 22)):
                size += len(chunk)
        except Exception:  # Each decompressor has an error class of its own.
            raise DamagedModelError("it is cut short or corrupt") from None
    if size > MAX_MODEL_BYTES:
        raise InputError(
            f"this file unpacks to more than the limit of {MAX_MODEL_BYTES >> 20} MB for a model. "
            "Train one with fewer or smaller trees.",
            str(path),
        )
    with path.open("rb") as file:
        return decompressed(file).read()


def _check_opcodes(data: bytes) -> None:
    only_data = True
    for number, (opcode, _, _) in enumerate(pickletools.genops(data)):
        if opcode.name in _CODE_OPCODES:
            raise InputError(_NAMES_CODE)
        if number > _MAX_OPCODES:
            raise InputError(_NOT_A_MODEL)
        only_data &= opcode.name in _DATA_OPCODES
    if not only_data:
        raise InputError(_NOT_A_MODEL)


def _pack(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _pack(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_pack(item) for item in value]
    if isinstance(value, np.ndarray):
        buffer = io.BytesIO()
        np.lib.format.write_array(buffer, value.copy(order="C"), (1, 0), allow_pickle=False)
        return buffer.getvalue()
    return value.item() if isinstance(value, np.generic) else value


def _unpack(value: Any, depth: int, seen: set[int]) -> Any:
    if isinstance(value, dict | list | bytes):
        # A part that stands in many places would multiply on the way out.
        require(depth < _MAX_DEPTH and id(value) not in seen, "its parts are nested wrongly")
        seen.add(id(value))
    if isinstance(value, dict):
        require(all(isinstance(key, str) for key in value), "a key is not text")
        return {key: _unpack(item, depth + 1, seen) for key, item in value.items()}
    if isinstance(value, list):
        return [_unpack(item, depth + 1, seen) for item in value]
    return _read_array(value) if isinstance(value, bytes) else value


def _read_array(data: bytes) -> Any:
    # np.load would allocate whatever size the header claims.
    stream = io.BytesIO(data)
    try:
        np.lib.format.read_magic(stream)
        shape, fortran_order, dtype = np.lib.format.read_array_header_1_0(stream)
        require(dtype.kind in "biuf" and not fortran_order, "not numbers in C order")
        return np.frombuffer(data, dtype, offset=stream.tell()).reshape(shape)
    except Exception:
        # The header is parsed as a Python literal, which can fail in many ways.
        raise DamagedModelError("an array cannot be read") from None
