"""The editor's pages, served for a test."""

import queue
import threading
from contextlib import contextmanager

import httpx


@contextmanager
def served(site):
    """A client whose `base_url` is the page's address."""
    addresses = queue.Queue()
    thread = threading.Thread(target=site.serve, args=(None, False, addresses.put), daemon=True)
    thread.start()
    try:
        with httpx.Client(base_url=addresses.get(timeout=30), trust_env=False, timeout=60) as client:
            yield client
    finally:
        site.stop()
        thread.join()
