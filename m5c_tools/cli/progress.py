"""Progress on standard error."""

import logging
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from m5c_tools.formats.files import Source

log = logging.getLogger(__name__)

T = TypeVar("T")


def step_reporter() -> Callable[[str], None]:
    """Logs each step of a long job, with the time so far."""
    start = time.monotonic()
    return lambda step: log.info(f"[{time.monotonic() - start:4.0f} s] {step}")


def with_progress(items: Iterable[T], source: Source) -> Iterator[T]:
    """Passes the items on, while a bar on the terminal follows the reading of their source."""
    if not (sys.stderr.isatty() and log.isEnabledFor(logging.INFO)):
        yield from items
        return
    from tqdm import tqdm

    unit = "B" if source.size else " batches"
    with tqdm(total=source.size, unit=unit, unit_scale=bool(source.size), leave=False) as bar:
        for item in items:
            yield item
            bar.update(source.bytes_read - bar.n if source.size else 1)
