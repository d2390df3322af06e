"""The room of an evening: who is there, and a lobby, a game and perhaps a lobby again. The game is the engine's."""

import time
from collections import Counter
from collections.abc import Callable, Mapping
from copy import deepcopy
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from dixit_cards.decks.check import Verdict
from dixit_cards.decks.deck import Deck
from dixit_cards.game.match import Game, Match, PendingGame, next_game
from dixit_cards.game.state import Stop, bot_names, move_from
from dixit_cards.library.store import Library
from dixit_cards.rules.rulesets import RULE_SETS, HouseRules, RuleSet
from dixit_cards.tables.language import translatable
from dixit_cards.tables.phones.saved import first_lobby_path, note_evening
from dixit_cards.tables.phones.seats import LobbyRules, Seat, Seating, save_seating, seats_path
from dixit_cards.tables.phones.sentences import RoomRefusal
from dixit_cards.tables.players import short_names

GRACE_SECONDS = 10  # for a page to ask again after an answer
RELOAD_SECONDS = 2  # for a page that hung up to come back, so that a reload is not shown as leaving
_GAME_ID_LENGTH = 12


@dataclass(frozen=True)
class Visitor:
    """One open page."""

    token: str | None = None  # of its seat, or of its claim to one
    is_host: bool = False
    is_television: bool = False
    browser_id: str = ""  # made up by the browser, to tell those without a seat apart


class Presence:
    """Which pages are there. A page shows that it is alive by asking for news again and again."""

    def __init__(self) -> None:
        self._waiting: Counter[Visitor] = Counter()
        self._expected_until: dict[Visitor, float] = {}
        self.had_host = False

    @property
    def visitors(self) -> set[Visitor]:
        return {*self._waiting, *self._expected_until}

    def arrive(self, visitor: Visitor) -> bool:
        """A page waits for news. Returns whether it was away until now."""
        was_away = visitor not in self.visitors
        self.had_host |= visitor.is_host
        self._waiting[visitor] += 1
        return was_away

    def depart(self, visitor: Visitor, hung_up: bool) -> None:
        self._waiting -= Counter([visitor])
        self._expected_until[visitor] = time.monotonic() + (RELOAD_SECONDS if hung_up else GRACE_SECONDS)

    def forget_the_silent(self) -> bool:
        """Returns whether anybody is now away who was not before."""
        before, now = self.visitors, time.monotonic()
        self._expected_until = {visitor: until for visitor, until in self._expected_until.items() if until > now}
        return self.visitors != before

    def is_online(self, token: str | None) -> bool:
        return token is not None and any(visitor.token == token for visitor in self.visitors)

    @property
    def has_host(self) -> bool:
        return any(visitor.is_host for visitor in self.visitors)

    @property
    def has_television(self) -> bool:
        return any(visitor.is_television for visitor in self.visitors)


class Room:
    def __init__(self, game: Game, seating: Seating, library: Library) -> None:
        self.game, self.seating, self.library = game, seating, library
        self.last_match = self.match  # the game that is on, or else the one before this lobby
        if self.match and seating.lobby:
            rule_set, house = RULE_SETS[seating.lobby.rules], seating.lobby.house
            self.game = replace(next_game(self.match, library), rule_set=rule_set, house=house)
        self.claims: list[Seat] = []  # phones that gave the name of a player, and wait for the host's answer
        self.presence = Presence()
        self.is_stopped = False
        self.listeners: list[Callable[[], None]] = []
        # Pages know a card by a handle, which only a seat that may see the card is ever told.
        self.handles = {card.id: seating.signed("card", card.id) for card in self.deck.cards}
        self.card_ids = {handle: card_id for card_id, handle in self.handles.items()}
        self._last_requests: dict[str, Mapping[str, Any]] = {}
        self._verdicts: dict[tuple[RuleSet, int], Verdict] = {}

    @property
    def match(self) -> Match | None:
        return self.game if isinstance(self.game, Match) else None

    @property
    def deck(self) -> Deck:
        return self.game.header.deck if isinstance(self.game, Match) else self.game.deck

    @property
    def rules(self) -> RuleSet:
        return self.game.state.rules if isinstance(self.game, Match) else self.game.rules

    @property
    def seats(self) -> list[Seat]:
        return self.seating.seats

    @property
    def most_players(self) -> int:
        return max(self.rules.player_counts)

    @property
    def is_over(self) -> bool:
        return self.match is not None and self.match.state.ended_by is not None

    @property
    def host_is_missed(self) -> bool:
        """The host's page is not open, though it was before or somebody waits for its answer."""
        is_expected = self.presence.had_host or bool(self.claims)
        return is_expected and not self.presence.has_host and not self.seating.is_alone

    @property
    def game_id(self) -> str:
        """Tells the evening's games apart, since each has a round 1."""
        header, path = self.running().header, self.running().path
        return self.seating.signed("game", f"{header.seed} {path.name}")[:_GAME_ID_LENGTH]

    @property
    def record_path(self) -> Path:
        """The seats are saved beside it."""
        return self.last_match.path if self.last_match else first_lobby_path(self.library, self.lobby().log)

    def lobby(self) -> PendingGame:
        if not isinstance(self.game, PendingGame):
            raise RoomRefusal(translatable("The game has begun."))
        return self.game

    def running(self) -> Match:
        if self.match is None:
            raise RoomRefusal(translatable("The game has not begun."))
        return self.match

    def changed(self) -> None:
        for listener in list(self.listeners):
            listener()

    def seats_changed(self) -> None:
        seating, game = self.seating, self.game
        if isinstance(game, Match):
            game.bots = {seat.name for seat in self.seats if seat.bot}
            seating.seed, seating.lobby = game.header.seed, None
        else:
            seating.seed, seating.lobby = game.seed, LobbyRules(game.rule_set.name, game.house)
        people = {seat.name for seat in seating.everybody if seat.token}
        self.claims = [claim for claim in self.claims if claim.name in people]
        try:
            self.record_path.parent.mkdir(parents=True, exist_ok=True)
            save_seating(self.record_path, seating)
            note_evening(self.library, self.record_path)
        finally:
            self.changed()

    def short_names(self) -> dict[str, str]:
        return short_names([seat.name for seat in self.seating.everybody])

    def unseated_visitors(self) -> list[Visitor]:
        """One page for each browser that has the players' address open and holds no seat."""
        pages = [visitor for visitor in self.presence.visitors if visitor.browser_id and not visitor.is_television]
        seated = {page.browser_id for page in pages if self.seating.seat_of(page.token)}
        return list({page.browser_id: page for page in pages if page.browser_id not in seated}.values())

    def missing_bots(self) -> tuple[str, ...]:
        """The names of the bots that would fill the seats that the rules still need."""
        players = min(count for count in self.rules.player_counts if count >= len(self.seats))
        return bot_names(players - len(self.seats), [seat.name for seat in self.seats])

    def verdict(self) -> Verdict:
        """The deck's check for a game that starts now. It simulates games, so each result is kept."""
        players = len(self.seats) + len(self.missing_bots())
        if (self.rules, players) not in self._verdicts:
            self._verdicts[self.rules, players] = self.lobby().verdict(players)
        return self._verdicts[self.rules, players]

    def change_rules(self, rule_set: RuleSet, house: HouseRules) -> None:
        changed = replace(self.lobby(), rule_set=rule_set, house=house)
        most = max(changed.rules.player_counts)
        if len(self.seats) > most:
            sentence = translatable("The {rules} rules take {most} players at most. Remove somebody first.")
            raise RoomRefusal(sentence, rules=rule_set.name, most=most)
        self.game = changed
        self.seats_changed()

    def start(self) -> None:
        """Bots fill the seats that the rules still need. A second start changes nothing."""
        if self.match:
            return
        if all(seat.bot for seat in self.seats):
            raise RoomRefusal(translatable("Nobody has joined yet."))
        added = self.missing_bots()
        players = [seat.name for seat in self.seats]
        bots = [seat.name for seat in self.seats if seat.bot]
        before, path_before, seating_before = self.last_match, self.record_path, deepcopy(self.seating)
        self.game = self.last_match = self.lobby().begin([*players, *added], [*bots, *added])
        for name in added:
            self.seating.add_bot(name)
        self.seats_changed()
        if before:
            save_seating(path_before, replace(seating_before, next_record=self.record_path.name))
            before.close()
        else:
            seats_path(path_before).unlink(missing_ok=True)

    def end_game(self) -> None:
        if self.match and not self.is_over:
            self.match.play(Stop())
            self.changed()
        self.play_again()

    def play_again(self) -> None:
        """Go back to the lobby with the same seats, and seat the latecomers. A second call changes nothing."""
        if self.match is None:
            return
        if not self.is_over:
            raise RoomRefusal(translatable("The game is not over yet."))
        self.game = next_game(self.match, self.library)
        self._last_requests.clear()
        self._seat_next_game()
        self.seats_changed()
        if self.seating.is_alone:
            self.start()

    def _seat_next_game(self) -> None:
        """A bot stands in for one game only. Then its person plays, or if they have gone it is a bot like any other."""
        seating = self.seating
        seating.seats = [seat for seat in seating.seats if not seat.is_open]
        for seat in seating.seats:
            seat.bot = seat.bot and not self.presence.is_online(seat.token)
        bots = [seat for seat in seating.seats if seat.bot]
        people = [seat.name for seat in seating.everybody if not seat.bot]
        for seat, name in zip(bots, bot_names(len(bots), people), strict=True):
            seat.name, seat.token = name, None
        latecomers, seating.latecomers = seating.latecomers, []
        for latecomer in latecomers:
            if len(seating.seats) < self.most_players or seating.spare_bots:
                seating.add_person(latecomer, self.most_players)

    def play(self, seat: Seat, request: Mapping[str, Any]) -> None:
        """A request names its game and round, so that one held up by a bad connection cannot count in a later one."""
        if self._last_requests.get(seat.name) == request:
            return  # sent twice, as when the first reply was lost
        match = self.running()
        if seat.bot:
            raise RoomRefusal(translatable("A bot plays for you."))
        if request.get("game") != self.game_id or request.get("round") != match.state.round_number:
            raise RoomRefusal(translatable("That round is over."))
        handles, red = request.get("cards"), request.get("red")
        document = {
            "move": request.get("move"),
            "player": seat.name,
            "clue": request.get("clue"),
            "cards": [self._card_id(handle) for handle in handles] if isinstance(handles, list) else None,
            "red": self._card_id(red) if red else None,
        }
        match.play(move_from(document))
        self._last_requests[seat.name] = request
        self.changed()

    def _card_id(self, handle: object) -> str:
        """Empty for anything that is no card's handle, which the engine then refuses."""
        return self.card_ids.get(handle, "") if isinstance(handle, str) else ""

    def waiting_bots(self) -> list[str]:
        """The bots that are to move. If every seat is a bot's there are none: the game waits for a person."""
        bots = {seat.name for seat in self.seats if seat.bot}
        if self.match is None or len(bots) == len(self.seats):
            return []
        return [player for player in self.match.view(None).awaited if player in bots]
