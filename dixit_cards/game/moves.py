"""The three moves, and their form in a record."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from dixit_cards.errors import DixitError


class IllegalMove(DixitError):
    """Its message is the rule."""


@dataclass(frozen=True)
class Tell:
    player: str
    cards: tuple[str, ...]  # one; none under party rules
    clue: str = ""  # empty if it is spoken or mimed


@dataclass(frozen=True)
class Give:
    player: str
    cards: tuple[str, ...]


@dataclass(frozen=True)
class Vote:
    player: str
    cards: tuple[str, ...]
    red: str | None = None  # the party storyteller's mark


Move = Tell | Give | Vote


def move_document(move: Move) -> dict[str, Any]:
    document: dict[str, Any] = {"move": type(move).__name__.lower(), "player": move.player, "cards": list(move.cards)}
    if isinstance(move, Tell):
        document["clue"] = move.clue
    elif isinstance(move, Vote) and move.red is not None:
        document["red"] = move.red
    return document


def is_texts(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(item, str) for item in value)


def move_from(document: Mapping[str, Any]) -> Move:
    player, cards, clue, red = (document.get(key) for key in ("player", "cards", "clue", "red"))
    if isinstance(player, str) and is_texts(cards):
        named = tuple(cards or ())
        match document.get("move"):
            case "tell" if isinstance(clue, str | None):
                return Tell(player, named, clue or "")
            case "give":
                return Give(player, named)
            case "vote" if isinstance(red, str | None):
                return Vote(player, named, red)
    raise IllegalMove("This is no move. A move is a tell, a give or a vote, with a player and cards.")
