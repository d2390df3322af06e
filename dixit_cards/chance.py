"""Chance that is the same on every machine and in every release.

Python's `random` promises that only for `random()` itself. Here each draw is a SHA-256 of a seed and a
purpose, so no draw depends on an earlier one and none can be guessed from the others.
"""

import hashlib
import os
from collections.abc import Iterable


def draw(*key: object) -> int:
    """A number below 2**64 that only `key` decides."""
    text = "\x1f".join(map(str, key))
    return int.from_bytes(hashlib.sha256(text.encode(errors="surrogatepass")).digest()[:8], "big")


def fraction(*key: object) -> float:
    """A number from 0 up to 1 that only `key` decides."""
    return draw(*key) / 2**64


def shuffled(names: Iterable[str], *key: object) -> list[str]:
    """A random order that depends on `key`, and not on the order in which the names came."""
    return sorted(names, key=lambda name: (draw(*key, name), name))


def fresh_seed(digits: int) -> int:
    return int.from_bytes(os.urandom(16), "big") % int(10**digits)
