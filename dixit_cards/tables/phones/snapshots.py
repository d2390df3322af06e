"""What a page is sent: all that it shows, every time, so that a missed message loses nothing.

The game and its rounds come from the seat's view, so they hold no secret.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from dixit_cards import limits
from dixit_cards.game.state import Reveal
from dixit_cards.game.view import View
from dixit_cards.rules.ending import winners
from dixit_cards.rules.rulesets import HOUSE_HANDS, HOUSE_TARGETS, HOUSE_TELLS, RULE_SETS, PileEnd
from dixit_cards.tables.language import Language
from dixit_cards.tables.phones.host import is_full, place_of
from dixit_cards.tables.phones.room import Room, Visitor
from dixit_cards.tables.phones.seats import Seat
from dixit_cards.tables.phones.sentences import TABLE_IS_FULL
from dixit_cards.tables.players import COLOURS
from dixit_cards.tables.sentences import points, rulebook, turn
from dixit_cards.tables.sentences.findings import advice_on_a_page
from dixit_cards.text import plain

_MOST_NAMED = 4  # when the game waits for more players than this, they are counted


@dataclass(frozen=True)
class _Reader:
    """Writes the parts of a game for one seat, in its language."""

    room: Room
    view: View
    language: Language

    def card(self, card_id: str, is_revealed: bool = False) -> dict[str, Any]:
        """Before the reveal, a picture's label holds only its colours: a title or a tag could give a vote away."""
        card = self.room.running().cards[card_id]
        if not is_revealed:
            card = replace(card, title="", tags=())
        words = turn.card_words(self.language, card) if card.picture else ""
        label = plain(words or card.id)
        return {"handle": self.room.handles[card_id], "pictured": card.picture is not None, "label": label}

    def clue(self, told_in: View | Reveal) -> str | None:
        text = turn.clue_text(self.language, told_in)
        return None if text is None else plain(text)

    def cards_in_play(self, card_ids: Sequence[str]) -> list[dict[str, Any]]:
        return [
            {
                **self.card(card_id),
                "own": card_id in self.view.own,
                "voted": card_id in self.view.voted,
                "red": card_id == self.view.red,
                "choosable": card_id in self.view.choices,
            }
            for card_id in card_ids
        ]

    def move(self) -> dict[str, Any]:
        task = turn.task(self.language, self.view)
        if self.view.partner_may_give and (self.view.player,) in self.view.awaited_sides:
            task = self.language.gettext(
                "You give the card this round, and your partner {partner} votes.", partner=self.view.partner
            )
        return {
            "task": task,
            "purpose": turn.purpose(self.language, self.view),
            "least": self.view.least_cards,
            "most": self.view.cards_to_play,
            "redTask": turn.red_task(self.language) if self.view.marks_red else None,
            "redPurpose": turn.red_purpose(self.language) if self.view.marks_red else None,
        }

    def revealed_card(self, reveal: Reveal, card_id: str) -> dict[str, Any]:
        voters = reveal.voters(card_id)
        if voters:
            votes = self.language.ngettext("{count} vote", "{count} votes", len(voters))
        else:
            votes = self.language.gettext("No votes")
        return {
            **self.card(card_id, is_revealed=True),
            "title": self.room.running().cards[card_id].title,
            "owner": reveal.owner(card_id),
            "voters": voters,
            "votes": votes,
            "voted": self.view.player in voters,
            "told": card_id == reveal.story_card,
            "red": card_id == reveal.red,
        }

    def own_points(self, reveal: Reveal) -> dict[str, Any] | None:
        player = self.view.player
        if player is None or player not in reveal.scores:  # the seat was somebody else's then
            return None
        gain = reveal.tally.points[player]
        return {
            "gain": self.language.ngettext("You score {count} point.", "You score {count} points.", gain),
            "reasons": points.reasons(self.language, reveal.tally, player, to_player=True),
        }

    def reveal(self, reveal: Reveal) -> dict[str, Any]:
        return {
            "round": reveal.number,
            "storyteller": reveal.storyteller,
            "clue": self.clue(reveal),
            "verdict": points.verdict(self.language, reveal.tally),
            "guesses": points.guesses(self.language, reveal),
            "yours": self.own_points(reveal),
            "cards": [self.revealed_card(reveal, card_id) for card_id in reveal.table],
            "points": [
                {
                    "name": player,
                    "gain": reveal.tally.points[player],
                    "score": reveal.scores[player],
                    "why": " ".join(points.reasons(self.language, reveal.tally, player)),
                }
                for player in reveal.scores
            ],
        }


def _seat_view(room: Room, seat: Seat | None) -> View:
    """Two people settle who gives their pair's card. A bot cannot be talked to, so it takes turns with its partner."""
    match = room.running()
    view = match.view(seat.name if seat else None)
    sides = tuple(
        tuple(player for player in side if player in view.awaited) if match.bots.intersection(side) else side
        for side in view.awaited_sides
    )
    if seat and not seat.bot and any(seat.name in side for side in sides):
        return replace(view, awaited_sides=sides)
    return replace(view, awaited_sides=sides, task=None, choices=())


def _status(room: Room, view: View, seat: Seat | None, language: Language) -> str:
    """What the game is waiting for."""
    if view.ended_by:
        return language.gettext("That was the last round.")
    if all(other.bot for other in room.seats):
        return language.gettext("Paused, until somebody takes their seat back.")
    if seat and seat.bot:
        return language.gettext("A bot plays for you.")
    if view.may_move:
        return language.gettext("It is your move.")
    if len(view.awaited_sides) > _MOST_NAMED:
        return language.ngettext("Waiting for {count} player.", "Waiting for {count} players.", len(view.awaited_sides))
    short = room.short_names()
    sides = tuple(tuple(short[player] for player in side) for side in view.awaited_sides)
    return turn.waiting(language, replace(view, awaited_sides=sides))


def _game_document(room: Room, seat: Seat | None, language: Language) -> dict[str, Any]:
    view = _seat_view(room, seat)
    reader = _Reader(room, view, language)
    short = room.short_names()
    partner = [language.gettext("Your partner: {name}", name=short[view.partner])] if view.partner else []
    at_reveal = replace(view, round_number=view.last.number) if view.last else view
    return {
        "id": room.game_id,
        "round": view.round_number,
        "phase": view.phase,
        "storyteller": view.storyteller,
        "clue": reader.clue(view),
        "awaited": view.awaited,
        "mayMove": [player for side in view.awaited_sides for player in side],
        "status": _status(room, view, seat, language),
        "progress": turn.progress(language, view) + partner,
        "revealProgress": turn.progress(language, at_reveal) + partner,
        "lastRound": turn.last_round(language, view),
        "scores": [{"name": player, "score": score} for player, score in view.scores.items()],
        "goal": max(view.rules.target or 1, *view.scores.values()),  # the far end of the score track
        "pairs": turn.pairs(language, view.rules, [short[player] for player in view.players]),
        "partner": view.partner,
        "ownMark": turn.own_mark(language, view),
        "hand": reader.cards_in_play(view.hand),
        "table": reader.cards_in_play(view.table),
        "move": reader.move() if view.may_move else None,
        "movesMade": room.running().moves_made_by(seat.name) if seat else 0,
        "last": reader.reveal(view.last) if view.last else None,
        "result": points.result(language, view.rules, view.scores, view.ended_by) if view.ended_by else None,
        "winners": winners(view.scores, view.ended_by),
    }


def _last_game(room: Room, language: Language) -> dict[str, Any] | None:
    """How the game before this lobby ended, for those who were still at its last reveal."""
    if room.match or room.last_match is None:
        return None
    view = room.last_match.view(None)
    if view.ended_by is None:
        return None
    ranked = sorted(view.scores, key=lambda player: -view.scores[player])
    return {
        "result": points.result(language, view.rules, view.scores, view.ended_by),
        "scores": [{"name": player, "score": view.scores[player]} for player in ranked],
    }


def look_back(room: Room, language: Language) -> list[dict[str, Any]]:
    """Every round that has been revealed, as the whole table saw it."""
    view = room.running().view(None)
    reader = _Reader(room, view, language)
    return [reader.reveal(reveal) for reveal in view.reveals]


def reasons_to_wait(room: Room, language: Language) -> list[str]:
    """Why the host is asked first, before a game that starts now."""
    unseated = room.unseated_visitors()
    guests = [visitor for visitor in unseated if not visitor.is_host]
    reasons = []
    if guests and not is_full(room):
        reasons.append(
            language.ngettext("{count} phone is still joining.", "{count} phones are still joining.", len(guests))
        )
    if away := [seat.name for seat in room.seats if not seat.bot and not room.presence.is_online(seat.token)]:
        names = language.listed(away)
        reasons.append(language.ngettext("{names} is away.", "{names} are away.", len(away), names=names))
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
    return advice + advice_on_a_page(language, room.verdict())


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
            "open": seat.is_open,
            "person": not seat.is_spare_bot,
            "online": room.presence.is_online(seat.token),
        }
        for seat in seats
    ]


def snapshot(room: Room, visitor: Visitor, language: Language) -> dict[str, Any]:
    seat, latecomer = room.seating.seat_of(visitor.token), room.seating.latecomer_of(visitor.token)
    place = place_of(room, visitor.token)
    prepares_the_game = visitor.is_host and room.match is None
    full = language.gettext(TABLE_IS_FULL, rules=room.rules.name, most=room.most_players)
    return {
        "language": language.code,
        "stopped": room.is_stopped,
        "deck": plain(room.deck.name),
        "rules": room.rules.name,
        "you": seat.name if seat else None,
        "latecomer": latecomer.name if latecomer else None,
        "claim": place.name if place and place in room.claims else None,
        "claims": [claim.name for claim in room.claims] if visitor.is_host else [],
        "host": visitor.is_host,
        "hostIsAway": room.host_is_missed,
        "colours": COLOURS,
        "limits": {"name": limits.PLAYER_CHARACTERS, "clue": limits.CLUE_CHARACTERS},
        "seats": _seats(room, room.seats),
        "latecomers": _seats(room, room.seating.latecomers),
        "full": full if is_full(room) else None,
        "advice": _advice(room, language) if prepares_the_game else [],
        "reasonsToWait": reasons_to_wait(room, language) if prepares_the_game else [],
        "settings": _settings(room, language) if prepares_the_game else None,
        "lastGame": _last_game(room, language),
        "game": _game_document(room, seat, language) if room.match else None,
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
