"""Streaming work over several cores.

The workers are forked processes. Scoring makes many short numpy calls, so threads spend their
time waiting for the interpreter lock and are no faster than one.
"""

import os
import signal
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import Any, TypeVar

T = TypeVar("T")
R = TypeVar("R")

# Set in each worker. Forking hands it over, so it may be a closure over large arrays.
_function: Callable[[Any], Any]


def ordered_map(function: Callable[[T], R], items: Iterable[T], workers: int) -> Iterator[R]:
    """Like `map`. Only a few items are under way at once, so memory stays flat."""
    rest = iter(items)
    first = list(islice(rest, workers))
    if len(first) < 2:
        yield from map(function, chain(first, rest))
        return
    from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
    from multiprocessing import get_context

    pool = ProcessPoolExecutor(len(first), get_context("fork"), _start_worker, (function,))
    try:
        running: deque[Future[R]] = deque()
        for item in chain(first, rest):
            running.append(pool.submit(_work, item))
            if len(running) > 2 * workers:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    except BrokenExecutor:
        raise OSError("a worker was killed, perhaps for lack of memory. Lower --threads") from None
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker(function: Callable[[Any], Any]) -> None:
    from threading import Thread

    global _function
    _function = function
    # Ctrl-C reaches every process, and the parent ends the run.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)


def _work(item: Any) -> Any:
    return _function(item)
