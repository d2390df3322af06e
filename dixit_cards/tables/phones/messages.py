"""What a page is sent: all that it shows, every time, so that a missed message loses nothing.

All of a game that is in it comes from the seat's view.
"""

from collections.abc import Collection
from typing import Any

from dixit_cards import limits
from dixit_cards.game.state import Reveal
from dixit_cards.game.view import View
from dixit_cards.rules.ending import leaders
from dixit_cards.rules.rulesets import Style
from dixit_cards.rules.scoring import VERDICTS
from dixit_cards.tables import wording
from dixit_cards.tables.phones.room import Room
from dixit_cards.tables.phones.seating import Seat
from dixit_cards.text import plain


def _card(room: Room, card_id: str) -> dict[str, Any]:
    assert room.match
    card = room.match.cards[card_id]
    words = wording.card_words(card) if card.picture else ""
    return {"handle": room.handles[card_id], "pictured": card.picture is not None, "label": plain(words or card.id)}


def _clue(clue: str | None) -> str | None:
    return None if clue is None else plain(clue) or wording.SPOKEN


def _reveal(room: Room, view: View, reveal: Reveal) -> dict[str, Any]:
    has_story = view.rules.style is not Style.PARTY
    return {
        "round": reveal.number,
        "storyteller": reveal.storyteller,
        "clue": _clue(reveal.clue),
        "verdict": VERDICTS[reveal.tally.outcome],
        "cards": [
            {
                **_card(room, card),
                "owner": reveal.owner(card),
                "voters": reveal.voters(card),
                "told": has_story and reveal.owner(card) == reveal.storyteller,
                "red": card == reveal.red,
            }
            for card in reveal.table
        ],
        "points": [
            {
                "name": player,
                "gain": reveal.tally.points[player],
                "score": reveal.scores[player],
                "why": wording.reasons(view.rules, view.players, reveal.tally, player),
            }
            for player in view.players
        ],
    }


def _game(room: Room, view: View, plays: bool) -> dict[str, Any]:
    def cards(ids: Collection[str]) -> list[dict[str, Any]]:
        marks = {"own": view.own, "voted": view.voted, "choosable": view.choices if plays else ()}
        return [{**_card(room, card), **{mark: card in marked for mark, marked in marks.items()}} for card in ids]

    move = {
        "task": wording.task(view),
        "least": view.least_cards,
        "most": view.cards_to_play,
        "redTask": wording.RED_TASK if view.marks_red else None,
    }
    return {
        "round": view.round_number,
        "phase": view.phase,
        "storyteller": view.storyteller,
        "clue": _clue(view.clue),
        "awaited": view.awaited,
        "scores": [{"name": player, "score": score} for player, score in view.scores.items()],
        "goal": max(view.rules.target or 1, *view.scores.values()),
        "pairs": wording.pairs(view.rules, view.players),
        "ownMark": wording.own_mark(view),
        "hand": cards(view.hand),
        "table": cards(view.table),
        "move": move if view.may_move and plays else None,
        "last": view.last and _reveal(room, view, view.last),
        "result": view.ended_by and wording.result(view.rules, view.scores, view.ended_by),
        "winners": leaders(view.scores) if view.ended_by else [],
    }


def snapshot(room: Room, seat: Seat | None, is_host: bool, online: Collection[str]) -> dict[str, Any]:
    return {
        "deck": plain(room.deck.name),
        "rules": room.rules.name,
        "you": seat and seat.name,
        "host": is_host,
        "colours": wording.COLOURS,
        "limits": {"name": limits.PLAYER_CHARACTERS, "clue": limits.CLUE_CHARACTERS},
        "seats": [
            {
                "name": one.name,
                "colour": one.colour,
                "bot": one.bot,
                "open": one.open,
                "claimed": one.token is not None,
                "online": one.name in online,
            }
            for one in room.seats
        ],
        "advice": room.advice() if is_host and not room.match else [],
        "game": room.match and _game(room, room.match.view(seat.name if seat else None), bool(seat and not seat.bot)),
    }
