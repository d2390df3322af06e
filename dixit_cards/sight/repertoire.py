"""Some hundreds of unrelated phrases. Bots that see tell with them, and their average is a text about nothing."""

from functools import cache
from pathlib import Path

PHRASES_PATH = Path(__file__).with_name("repertoire.txt")
# Their vectors are shipped, since working them out takes longer than looking at a whole box of cards.
VECTORS_PATH = Path(__file__).with_name("repertoire.npy")


@cache
def phrases() -> tuple[str, ...]:
    lines = PHRASES_PATH.read_text("utf-8").splitlines()
    return tuple(line for line in lines if line and not line.startswith("#"))
