"""The three moves, and their form in a record."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from dixit_cards.rules.refusals import Breach, Refusal


@dataclass(frozen=True)
class Tell:
    player: str
    cards: tuple[str, ...]  # one; none under rules without a story card
    clue: str = ""  # empty if it is spoken or mimed
    by_bot: bool = False  # a seat can change hands, so each move says who made it


@dataclass(frozen=True)
class Give:
    player: str
    cards: tuple[str, ...]
    by_bot: bool = False


@dataclass(frozen=True)
class Vote:
    player: str
    cards: tuple[str, ...]
    red: str | None = None  # the storyteller's mark, under rules that have one
    by_bot: bool = False
    guessed: bool = False  # the bot did not understand the clue; said at the reveal, but not recorded


Move = Tell | Give | Vote


def move_document(move: Move) -> dict[str, Any]:
    document: dict[str, Any] = {"move": type(move).__name__.lower(), "player": move.player, "cards": list(move.cards)}
    if isinstance(move, Tell):
        document["clue"] = move.clue
    elif isinstance(move, Vote) and move.red is not None:
        document["red"] = move.red
    if move.by_bot:
        document["bot"] = True
    return document


def move_from(document: Mapping[str, Any]) -> Move:
    """A person's move, from a document that may hold anything."""
    player, cards = document.get("player"), document.get("cards")
    clue, red = document.get("clue"), document.get("red")
    if isinstance(player, str) and isinstance(cards, list) and all(isinstance(card, str) for card in cards):
        match document.get("move"):
            case "tell" if isinstance(clue, str | None):
                return Tell(player, tuple(cards), clue or "")
            case "give":
                return Give(player, tuple(cards))
            case "vote" if isinstance(red, str | None):
                return Vote(player, tuple(cards), red)
    raise Refusal(Breach.NOT_A_MOVE)
