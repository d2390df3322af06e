"""The demo's folder, and the commands that it runs there."""

import shutil
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from dixit_cards.cards import Card, CardSet
from dixit_cards.demo.scenes import SET_NAMES, set_tags
from dixit_cards.errors import DixitError
from dixit_cards.library.store import Library
from dixit_cards.maintenance.edits import change_cards
from dixit_cards.storage.files import write_atomic

DECK = "dreams"

_MARK = ".dixit-demo"
_FORMAT = "dixit-demo/1"
_RECORD = "game.jsonl"


@dataclass(frozen=True)
class TourStep:
    purpose: str
    arguments: Sequence[str]
    tags_for: str | None = None  # the set that the step imports


def steps() -> list[TourStep]:
    """Each runs inside the demo's folder."""
    first, second = SET_NAMES
    return [
        TourStep("Import each folder of pictures as a set.", ["import", f"pictures/{first}", "--name", first], first),
        TourStep("", ["import", f"pictures/{second}", "--name", second], second),
        TourStep("Is one set enough for six players?", ["check", first, "--players", "6"]),
        TourStep("Merge the two, and ask again.", ["merge", first, second, "--name", DECK, "--force"]),
        TourStep("", ["check", DECK, "--players", "6"]),
        TourStep(
            "Make sheets to print, and a manifest to play.", ["export", DECK, "--out", "out", "--backs", "long-edge"]
        ),
        TourStep(
            "Add tokens, a score track, the rules and a box.",
            ["export", DECK, "--out", "out", "--for", "kit", "--players", "6"],
        ),
        TourStep(
            "Let four bots play a short game.",
            ["play", "out/manifest.yaml", "--bots", "4", "--target", "8", "--seed", "1", "--log", _RECORD],
        ),
    ]


def prepare(folder: Path) -> None:
    """Make the folder, or clear what an earlier demo made in it. Whatever else people put there stays."""
    if folder.exists() and not (folder / _MARK).exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise DixitError(f"{folder} is in use, and not by the demo. Name an empty or new folder with --out.")
    folder.mkdir(parents=True, exist_ok=True)
    write_atomic(folder / _MARK, f"format: {_FORMAT}\n".encode())
    (folder / _RECORD).unlink(missing_ok=True)
    for name in SET_NAMES:
        for made in (folder / "pictures" / name, folder / "decks" / "sets" / name):
            shutil.rmtree(made, ignore_errors=True)


def tag_cards(library: Library, name: str) -> None:
    """Tag each card with what it shows."""
    tags = set_tags(name)

    def change(card_set: CardSet, cards: list[Card], _: Path) -> CardSet:
        return replace(card_set, cards=tuple(replace(card, tags=tags[card.number - 1]) for card in cards))

    change_cards(library, name, ["all"], change)
