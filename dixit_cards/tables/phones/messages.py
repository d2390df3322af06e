"""What a page is sent: all that it shows, every time, so that a missed message loses nothing."""

from typing import Any

from dixit_cards import limits
from dixit_cards.rules.rulesets import HOUSE_HANDS, HOUSE_TARGETS, HOUSE_TELLS, RULE_SETS, PileEnd
from dixit_cards.tables.colours import COLOURS
from dixit_cards.tables.language import Language
from dixit_cards.tables.phones.joining import is_full
from dixit_cards.tables.phones.presence import Visitor
from dixit_cards.tables.phones.room import Room
from dixit_cards.tables.phones.rounds import game_document, last_game
from dixit_cards.tables.phones.seating import Seat
from dixit_cards.tables.phones.sentences import TABLE_IS_FULL
from dixit_cards.tables.sentences import notices, rulebook, turn
from dixit_cards.text import plain


def reasons_to_wait(room: Room, language: Language) -> list[str]:
    """Why the host is asked first, before a game that starts now."""
    unseated = room.unseated_visitors()
    guests = [visitor for visitor in unseated if not visitor.is_host]
    reasons = []
    if guests and not is_full(room):
        reasons.append(
            language.ngettext("{count} phone is still joining.", "{count} phones are still joining.", len(guests))
        )
    if any(visitor.is_host for visitor in unseated):
        reasons.append(language.gettext("You have no seat yourself, so you would not play."))
    return reasons


def _advice(room: Room, language: Language) -> list[str]:
    """What the host should know before starting."""
    bots = room.missing_bots()
    advice = []
    if bots:
        advice.append(language.ngettext("Starting now adds {count} bot.", "Starting now adds {count} bots.", len(bots)))
    advice += turn.pairs(language, room.rules, [*(seat.name for seat in room.seats), *bots])
    return advice + notices.deck_advice(language, room.verdict())


def _number_setting(value: int | None, allowed: range) -> dict[str, Any]:
    return {"value": value, "least": allowed[0], "most": allowed[-1]}


def _settings(room: Room, language: Language) -> dict[str, Any]:
    """The form in which the host changes the rules. A setting that the rules do not have is None."""
    rules = room.rules
    return {
        "ruleSets": [
            {"name": name, "summary": rulebook.summary(language, rule_set)} for name, rule_set in RULE_SETS.items()
        ],
        "target": _number_setting(rules.target, HOUSE_TARGETS),
        "tells": _number_setting(rules.tells, HOUSE_TELLS) if rules.tells else None,
        "hand": _number_setting(room.lobby().house.hand, HOUSE_HANDS),
        "reshuffle": rules.pile_end is PileEnd.RESHUFFLE,
    }


def _seats(room: Room, seats: list[Seat]) -> list[dict[str, Any]]:
    short = room.short_names()
    return [
        {
            "name": seat.name,
            "short": short[seat.name],
            "colour": seat.colour,
            "bot": seat.bot,
            "open": seat.open,
            "claimed": seat.token is not None,
            "online": room.presence.is_online(seat.token),
            "formerName": seat.former.name if seat.former else None,
        }
        for seat in seats
    ]


def snapshot(room: Room, visitor: Visitor, language: Language) -> dict[str, Any]:
    seat, latecomer = room.seating.seat_of(visitor.token), room.seating.latecomer_of(visitor.token)
    prepares_the_game = visitor.is_host and room.match is None
    full = language.gettext(TABLE_IS_FULL, rules=room.rules.name, most=room.most_players)
    return {
        "language": language.code,
        "stopped": room.is_stopped,
        "deck": plain(room.deck.name),
        "rules": room.rules.name,
        "you": seat.name if seat else None,
        "latecomer": latecomer.name if latecomer else None,
        "host": visitor.is_host,
        "colours": COLOURS,
        "limits": {"name": limits.PLAYER_CHARACTERS, "clue": limits.CLUE_CHARACTERS},
        "seats": _seats(room, room.seats),
        "latecomers": _seats(room, room.seating.latecomers),
        "full": full if is_full(room) else None,
        "advice": _advice(room, language) if prepares_the_game else [],
        "reasonsToWait": reasons_to_wait(room, language) if prepares_the_game else [],
        "settings": _settings(room, language) if prepares_the_game else None,
        "lastGame": last_game(room, language),
        "game": game_document(room, seat, language) if room.match else None,
    }


def rules_in_play(room: Room, language: Language) -> list[dict[str, Any]]:
    sections = [
        {"heading": heading, "sentences": sentences}
        for heading, sentences in rulebook.explain(language, room.rules).items()
    ]
    if room.match:
        setup = sections[0]
        setup["sentences"] = [*setup["sentences"], *turn.pairs(language, room.rules, room.match.state.players)]
    return sections
