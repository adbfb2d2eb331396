"""Opening inputs and outputs: pipes, compression, and results that appear whole or not at all."""

import io
import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, NamedTuple

import numpy as np
from xopen import xopen

from m5c_tools.errors import InputError

STANDARD_STREAM = "-"
BLOCK_SIZE = 1 << 20

PathLike = str | os.PathLike[str]


class Block(NamedTuple):
    """Whole lines as UTF-8, each ending in a line feed."""

    first_line: int
    data: bytes

    def line_at(self, offset: int) -> int:
        return self.first_line + count_lines(self.data[:offset])


def count_lines(data: bytes) -> int:
    return int(np.count_nonzero(np.frombuffer(data, np.uint8) == ord("\n")))


def decompressed(file: BinaryIO) -> BinaryIO:
    # Without a name, xopen goes by the content: a suffix may be missing or wrong.
    return xopen(open(file.fileno(), "rb", closefd=False), "rb", threads=0)


class Source:
    """A text input, read once. Iterating gives its blocks."""

    def __init__(self, name: str, file: BinaryIO) -> None:
        self.name = name
        self._file = file
        self.size = os.fstat(file.fileno()).st_size if file.seekable() else None
        self._blocks = self._read()
        self._peeked: Block | None = None

    @property
    def bytes_read(self) -> int:
        """How far reading has come, out of `size`. A pipe has neither."""
        return self._file.tell() if self.size else 0

    def peek(self) -> bytes:
        """The first block, without consuming it."""
        self._peeked = self._peeked or next(self._blocks, None)
        return self._peeked.data if self._peeked else b""

    def __iter__(self) -> Iterator[Block]:
        if self._peeked:
            block, self._peeked = self._peeked, None
            yield block
        yield from self._blocks

    def lines(self) -> Iterator[tuple[int, str]]:
        for first_line, data in self:
            yield from enumerate(data[:-1].decode().split("\n"), first_line)

    def _read(self) -> Iterator[Block]:
        line = 1
        try:
            text = io.TextIOWrapper(decompressed(self._file), encoding="utf-8-sig")
            while chunk := text.read(BLOCK_SIZE):
                data = (chunk + text.readline().removesuffix("\n") + "\n").encode()
                yield Block(line, data)
                line += count_lines(data)
        except UnicodeDecodeError:
            raise InputError(
                "this is not UTF-8 text (UTF-16, Latin-1, a workbook or another binary file?). "
                "Save it as plain text in UTF-8.",
                self.name,
            ) from None
        except MemoryError:
            raise
        except Exception as error:  # Each decompressor has an error class of its own.
            raise InputError(
                f"the file is cut short or damaged ({error}). Copy or download it again.", self.name
            ) from None


@contextmanager
def open_input(path: PathLike) -> Iterator[Source]:
    """A plain or compressed file, or standard input for `-`."""
    name = os.fspath(path)
    with open(
        0 if name == STANDARD_STREAM else name, "rb", closefd=name != STANDARD_STREAM
    ) as file:
        yield Source("standard input" if name == STANDARD_STREAM else name, file)


@contextmanager
def open_output(path: PathLike, *, compress_by_suffix: bool = True) -> Iterator[BinaryIO]:
    """Standard output for `-`; otherwise a file that takes its name only on success."""
    if os.fspath(path) == STANDARD_STREAM:
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    if os.path.exists(path) and not os.path.isfile(path):
        with open(path, "wb") as device:
            yield device
        return
    target = Path(path).resolve()
    draft = target.with_name(f".part-{os.urandom(4).hex()}{target.suffix}")
    try:
        try:
            file = xopen(draft, "wb", threads=0) if compress_by_suffix else draft.open("wb")
        except OSError as error:
            raise InputError(f"cannot write here: {error.strerror}.", os.fspath(path)) from None
        with file:
            yield file
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
