"""Threads share one allowance of memory."""

import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from PIL import Image

from dixit_cards.workers import MemoryAllowance, in_parallel


def most_held_at_once(allowance, amounts):
    held, peaks = [], []

    def work(amount):
        with allowance.taken(amount), allowance.taken(amount):
            held.append(amount)
            time.sleep(0.01)
            peaks.append(sum(held))
            held.remove(amount)

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(work, amounts, timeout=30))
    return max(peaks)


def test_threads_together_stay_within_the_allowance():
    assert most_held_at_once(MemoryAllowance(10), [4] * 16) <= 8


def test_more_than_the_allowance_is_granted_to_one_thread_alone():
    assert most_held_at_once(MemoryAllowance(10), [4, 50, 4, 50, 4]) == 50


def test_workers_never_wait_for_the_main_thread():
    allowance = MemoryAllowance(10)
    with allowance.taken(10):
        worker = threading.Thread(target=most_held_at_once, args=(allowance, [10]), daemon=True)
        worker.start()
        worker.join(10)
        assert not worker.is_alive()


def test_parallel_work_keeps_its_order_and_reads_only_a_little_ahead():
    read = []
    results = in_parallel(lambda number: number * 2, (read.append(number) or number for number in range(200)))
    assert next(results) == 0 and len(read) < 25
    assert list(results) == list(range(2, 400, 2))


SHORT_OF_MEMORY = """
import resource, sys
from pathlib import Path
from dixit_cards.cards import Card, Picture
from dixit_cards.errors import DixitError
from dixit_cards.pictures.rendering import card_image
from PIL import Image
Image.init()
used = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + 10 * 2**20, resource.RLIM_INFINITY))
for name in sys.argv[1:]:
    try:
        card_image(Card("mine/001", Picture(Path(name), "", 2500, 2500)), (80, 120))
    except DixitError as error:
        print(error)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux holds a process to a limit of memory")
def test_an_intact_picture_is_not_called_damaged_when_memory_runs_out():
    names = ["red.png", "red.jpg", "red.webp"]
    for name in names:
        Image.new("RGB", (2500, 2500), "red").save(name, progressive=True, method=0, compress_level=1)
    told = subprocess.run([sys.executable, "-c", SHORT_OF_MEMORY, *names], capture_output=True, text=True).stdout
    assert told.count("too large for the free memory") == 3 and "damaged" not in told
