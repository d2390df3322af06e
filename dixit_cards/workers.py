"""Work on all cores, in order and in bounded memory."""

import os
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import TypeVar

# How long work tells its caller how far it is, without talking to people itself.

Progress = Callable[[int, int], None]
"""Called with the steps done and the steps in all (0 while that is unknown)."""


def no_progress(done: int, total: int) -> None:
    """For callers that show no progress."""


# Work on all cores, in order and in bounded memory.

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")

_MOST_WORKERS = 8
WORKERS = min(os.cpu_count() or 1, _MOST_WORKERS)
THREADS = WORKERS + 1  # one more than the cores, to use them while another waits for the disk

_M_MMAP_THRESHOLD = -3  # from glibc's malloc.h
_LARGE_BLOCK_BYTES = 4 * 1024 * 1024


def in_parallel(
    work: Callable[[_Item], _Result], items: Iterable[_Item], progress: Progress = no_progress, total: int = 0
) -> Iterator[_Result]:
    """Like `map`, on threads: Pillow and hashlib release the GIL. Only a few items are held at once."""
    from concurrent.futures import Future, ThreadPoolExecutor

    most_held = 2 * THREADS

    def results() -> Iterator[_Result]:
        running: deque[Future[_Result]] = deque()
        for item in items:
            running.append(pool.submit(work, item))
            if len(running) > most_held:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()

    pool = ThreadPoolExecutor(THREADS)
    try:
        for done, result in enumerate(results(), 1):
            progress(done, total if total >= done else 0)  # 0 says that the total is unknown
            yield result
    finally:
        pool.shutdown(cancel_futures=True)


@cache
def _return_freed_memory() -> None:
    """From now on, large blocks go back to the system when they are freed.

    Otherwise glibc keeps them for the thread that freed them, so memory grows with the threads even if these take
    turns. Other C libraries need no telling.
    """
    if sys.platform == "linux":
        import ctypes

        if mallopt := getattr(ctypes.CDLL(None), "mallopt", None):
            mallopt(_M_MMAP_THRESHOLD, _LARGE_BLOCK_BYTES)


class MemoryAllowance:
    """Memory that worker threads share, so that its use does not grow with the cores. The unit is the caller's."""

    def __init__(self, total: int) -> None:
        self._total = total
        self._taken: dict[threading.Thread, int] = {}
        self._changed = threading.Condition()

    @contextmanager
    def taken(self, amount: int) -> Iterator[None]:
        """Wait until `amount` is free. More than the total is granted once nobody else holds any.

        A thread that holds some already is not counted again. The main thread is never counted: it waits for the
        workers' results, so they must not wait for it.
        """
        thread = threading.current_thread()
        if thread is threading.main_thread() or thread in self._taken:
            yield
            return
        with self._changed:
            while self._taken and sum(self._taken.values()) + amount > self._total:
                _return_freed_memory()  # it costs time, so only once memory is short
                self._changed.wait()
            self._taken[thread] = amount
        try:
            yield
        finally:
            with self._changed:
                del self._taken[thread]
                self._changed.notify_all()
