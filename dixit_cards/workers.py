"""Work on all cores, in order and in bounded memory."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from dixit_cards.progress import Progress, no_progress

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")

WORKERS = min(os.cpu_count() or 1, 8)


def in_parallel(
    work: Callable[[_Item], _Result], items: Iterable[_Item], progress: Progress = no_progress, total: int = 0
) -> Iterator[_Result]:
    """Like `map`, on threads: Pillow and hashlib let go of the interpreter. Only a few items are held at once."""
    from concurrent.futures import Future, ThreadPoolExecutor

    def results() -> Iterator[_Result]:
        running: deque[Future[_Result]] = deque()
        for item in items:
            running.append(pool.submit(work, item))
            if len(running) > 2 * WORKERS + 2:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()

    # One thread more than the cores, to use them while another waits for the disk.
    pool = ThreadPoolExecutor(WORKERS + 1)
    try:
        for done, result in enumerate(results(), 1):
            progress(done, total if total >= done else 0)
            yield result
    finally:
        pool.shutdown(cancel_futures=True)
