"""One game night: the lobby, the seats and the host's powers. The game itself is the engine's."""

from collections.abc import Callable, Mapping
from typing import Any

from dixit_cards.decks.check import Level
from dixit_cards.errors import DixitError
from dixit_cards.game.match import Match
from dixit_cards.game.moves import move_from
from dixit_cards.game.pending import PendingGame
from dixit_cards.game.players import bot_names, player_name
from dixit_cards.tables.phones.seating import Seat, Seating, same_secret, save_seating
from dixit_cards.tables.wording import COLOURS, pairs
from dixit_cards.text import caseless, counted, quoted

_LEAST_NONCE = 16


class Room:
    def __init__(self, game: PendingGame | Match, seating: Seating) -> None:
        self.game, self.seating = game, seating
        self.deck = game.deck if isinstance(game, PendingGame) else game.header.deck
        self.rules = game.rules if isinstance(game, PendingGame) else game.state.rules
        # A card is known outside by a handle, which only a seat that may see the card is ever told.
        self.handles = {card.id: seating.signed("card", card.id) for card in self.deck.cards}
        self.card_ids = {handle: card_id for card_id, handle in self.handles.items()}
        self.listeners: list[Callable[[], None]] = []
        self._last_requests: dict[str, Mapping[str, Any]] = {}

    @property
    def match(self) -> Match | None:
        return self.game if isinstance(self.game, Match) else None

    @property
    def seats(self) -> list[Seat]:
        return self.seating.seats

    @property
    def free_colours(self) -> list[str]:
        return [colour for colour in COLOURS if all(seat.colour != colour for seat in self.seats)]

    def seat_of(self, token: str | None) -> Seat | None:
        return next((seat for seat in self.seats if same_secret(token, seat.token)), None)

    def changed(self) -> None:
        for listener in list(self.listeners):
            listener()

    def seats_changed(self) -> None:
        if self.match:
            save_seating(self.match.path, self.seating)
        self.changed()

    def _sit(self, name: str, colour: object, token: str | None) -> None:
        if len(self.seats) >= self.rules.player_counts[-1]:
            raise DixitError(f"The table is full: the {self.rules.name} rules take {self.rules.player_range} players.")
        free = self.free_colours
        # A bot takes from the far end, and leaves the favourites to people.
        chosen = colour if isinstance(colour, str) and colour in free else free[0 if token else -1]
        # People sit before the bots, so that a person tells first.
        place = max((index + 1 for index, seat in enumerate(self.seats) if not (token and seat.bot)), default=0)
        self.seats.insert(place, Seat(name, chosen, token, bot=token is None))

    def join(self, typed: str, colour: object, nonce: str) -> str:
        """The seat's token. It follows from the phone's nonce, so a join that is sent twice makes one seat."""
        if len(nonce) < _LEAST_NONCE:
            raise DixitError("Reload the page, and join again.")
        token = self.seating.signed("seat", nonce)
        if self.seat_of(token):
            return token
        namesake = next((seat for seat in self.seats if caseless(seat.name) == caseless(typed)), None)
        if namesake and namesake.open:
            namesake.token, namesake.bot, namesake.open = token, False, False
        elif self.match:
            raise DixitError("The game has begun. The host can free a seat for you.")
        else:
            self._sit(player_name(typed, [seat.name for seat in self.seats]), colour, token)
        self.seats_changed()
        return token

    def add_bot(self) -> None:
        self._lobby()
        self._sit(bot_names(1, [seat.name for seat in self.seats])[0], None, None)
        self.seats_changed()

    def _lobby(self) -> PendingGame:
        if not isinstance(self.game, PendingGame):
            raise DixitError("The game has begun.")
        return self.game

    def bots_needed(self) -> int:
        return next(count for count in self.rules.player_counts if count >= len(self.seats)) - len(self.seats)

    def advice(self) -> list[str]:
        """What the host should know before starting."""
        needed = self.bots_needed()
        verdict = self._lobby().verdict(len(self.seats) + needed)
        fill = [f"Starting now adds {counted(needed, 'bot')}."] if needed else []
        names = [seat.name for seat in self.seats]
        fill += pairs(self.rules, [*names, *bot_names(needed, names)])
        return [*fill, *verdict.messages(Level.ERROR), *verdict.messages(Level.WARNING)]

    def start(self) -> None:
        """Empty seats that the rules need are filled with bots. A second start changes nothing."""
        if not isinstance(self.game, PendingGame):
            return
        if all(seat.bot for seat in self.seats):
            raise DixitError("Nobody has joined yet.")
        names = [seat.name for seat in self.seats]
        extra = bot_names(self.bots_needed(), names)
        self.game = self.game.begin([*names, *extra], [*(seat.name for seat in self.seats if seat.bot), *extra])
        for name in extra:
            self._sit(name, None, None)
        self.seats_changed()

    def reassign(self, action: str, name: str) -> None:
        seat = next((seat for seat in self.seats if seat.name == name), None)
        if seat is None:
            raise DixitError(f"{quoted(name)} has no seat.")
        if action in ("remove", "up"):
            self._lobby()
            place = self.seats.index(seat)
            self.seats.remove(seat)
            if action == "up":
                self.seats.insert(max(0, place - 1), seat)
        elif action == "bot":
            seat.bot = True
        elif action == "person" and seat.token:
            seat.bot = False
        elif action == "free" and self.match:
            seat.token, seat.open = None, True
        else:
            raise DixitError("That cannot be done with this seat.")
        self.seats_changed()

    def play(self, seat: Seat, request: Mapping[str, Any]) -> None:
        """A request names its round, so that one held up by a bad connection cannot count in a later one."""
        if self._last_requests.get(seat.name) == request:
            return  # a double tap
        if self.match is None:
            raise DixitError("The game has not begun.")
        if seat.bot:
            raise DixitError("A bot has your seat. Ask the host to hand it back.")
        if request.get("round") != self.match.view(None).round_number:
            raise DixitError("That round is over.")

        def card_id(handle: object) -> str:
            return self.card_ids.get(handle, "") if isinstance(handle, str) else ""

        cards, red = request.get("cards"), request.get("red")
        named = {"cards": list(map(card_id, cards)) if isinstance(cards, list) else None, "red": red and card_id(red)}
        self.match.play(move_from({**request, **named, "player": seat.name}))
        self._last_requests[seat.name] = request
        self.changed()

    def waiting_bots(self) -> list[str]:
        """None while every seat is a bot's: the game waits for somebody to come back."""
        bots = {seat.name for seat in self.seats if seat.bot}
        if len(bots) == len(self.seats):
            return []
        return [player for player in self.match.view(None).awaited if player in bots] if self.match else []

    def move_bots(self) -> None:
        for name in self.waiting_bots():
            assert self.match
            self.match.play_for(name)
        self.changed()
