"""Who sits where, and the keys to the seats. They are kept beside the record, which stays safe to pass on."""

import hmac
import json
import secrets
from dataclasses import asdict, dataclass, field
from pathlib import Path

from dixit_cards.errors import DixitError
from dixit_cards.game.match import Match
from dixit_cards.game.record import read_house
from dixit_cards.library.store import SEATS_FILES
from dixit_cards.rules.rulesets import RULE_SETS, HouseRules
from dixit_cards.storage import jsonfile
from dixit_cards.storage.files import hide_from_git, write_atomic
from dixit_cards.storage.nodes import NewerFormatError, Node
from dixit_cards.tables.players import COLOURS
from dixit_cards.web import same_secret

FORMAT = "dixit-seats/3"

_CODE_CHARACTERS = "abcdefghjkmnpqrstuvwxyz23456789"  # no look-alikes, since the code is typed into televisions
_CODE_LENGTH = 12
_TOKEN_BYTES = 16
_KEY_BYTES = 32
_MEND = "Remove it and resume with --phones. Everybody then joins again."


def _fresh_code() -> str:
    return "".join(secrets.choice(_CODE_CHARACTERS) for _ in range(_CODE_LENGTH))


@dataclass
class Seat:
    name: str
    colour: str
    token: str | None = None  # that of the phone that holds the seat
    bot: bool = False  # a bot plays it, for now

    @property
    def is_spare_bot(self) -> bool:
        """A bot that does not stand in for a person, and so gives way to one."""
        return self.bot and self.token is None

    @property
    def is_open(self) -> bool:
        """It was played at the keyboard, and the first phone that gives its name has it."""
        return not self.bot and self.token is None


@dataclass(frozen=True)
class LobbyRules:
    rules: str
    house: HouseRules


@dataclass
class Seating:
    code: str = field(default_factory=_fresh_code)
    host_token: str = field(default_factory=lambda: secrets.token_urlsafe(_TOKEN_BYTES))
    key: str = field(default_factory=lambda: secrets.token_hex(_KEY_BYTES))
    host: str | None = None
    port: int | None = None  # where the phones joined
    spare_port: int | None = None  # where the game was served when it could not have `port`
    seats: list[Seat] = field(default_factory=list)
    latecomers: list[Seat] = field(default_factory=list)  # they joined during a game, and play in the next
    deck: str | None = None  # as it was named, for the first lobby, which has no record to take it from
    seed: int | None = None
    lobby: LobbyRules | None = None  # None during a game and on its end screen
    next_record: str | None = None  # the name of the record in which the evening went on
    is_alone: bool = False  # one person plays in this computer's browser

    def signed(self, purpose: str, text: str) -> str:
        """A secret that follows from `text`, and that nobody can derive without this evening's key."""
        return hmac.digest(self.key.encode(), ascii((purpose, text)).encode(), "sha256")[:_TOKEN_BYTES].hex()

    @property
    def everybody(self) -> list[Seat]:
        return [*self.seats, *self.latecomers]

    @property
    def free_colours(self) -> list[str]:
        taken = {seat.colour for seat in self.everybody}
        return [colour for colour in COLOURS if colour not in taken]

    @property
    def spare_bots(self) -> list[Seat]:
        return [seat for seat in self.seats if seat.is_spare_bot]

    @property
    def colours_on_offer(self) -> list[str]:
        """The free ones or, when there are none, those of the bots."""
        waiting_for = {latecomer.colour for latecomer in self.latecomers}
        return self.free_colours or [bot.colour for bot in self.spare_bots if bot.colour not in waiting_for]

    def give_colour(self, seat: Seat, colour: str) -> None:
        """A bot that has the colour swaps with the seat. Another person keeps it."""
        for bot in self.spare_bots:
            if bot.colour == colour:
                bot.colour = seat.colour
        if all(other.colour != colour for other in self.seats):
            seat.colour = colour

    def seat_of(self, token: str | None) -> Seat | None:
        return next((seat for seat in self.seats if same_secret(token, seat.token)), None)

    def latecomer_of(self, token: str | None) -> Seat | None:
        return next((seat for seat in self.latecomers if same_secret(token, seat.token)), None)

    def hand_over(self, seat: Seat, latecomer: Seat) -> None:
        """A person who loses the seat becomes a latecomer, and so plays in the next game."""
        self.latecomers.remove(latecomer)
        if seat.token:
            self.latecomers.append(Seat(seat.name, seat.colour, seat.token))
        seat.name, seat.token, seat.bot = latecomer.name, latecomer.token, False
        self.give_colour(seat, latecomer.colour)

    def add_bot(self, name: str) -> None:
        """A bot takes the last free colour, and leaves the favourites to people."""
        self.seats.append(Seat(name, self.free_colours[-1], bot=True))

    def add_person(self, seat: Seat, most_players: int) -> None:
        """People sit before the bots, so that a person tells first. At a full table, the last bot gives way."""
        if len(self.seats) >= most_players:
            self.seats.remove(self.spare_bots[-1])
        wanted, seat.colour = seat.colour, self.free_colours[0]
        places_after_people = [place + 1 for place, other in enumerate(self.seats) if not other.bot]
        self.seats.insert(max(places_after_people, default=0), seat)
        self.give_colour(seat, wanted)


def seats_path(record: Path) -> Path:
    return record.with_name(f"{record.name}.seats")


def save_seating(record: Path, seating: Seating) -> None:
    content = json.dumps({"format": FORMAT, **asdict(seating)}, indent=1)
    hide_from_git(record.parent, SEATS_FILES)
    write_atomic(seats_path(record), content.encode(), private=True)


def _read_seat(node: Node) -> Seat:
    """Up to version 2 a seat could be freed. One that was freed from a person is open, and no bot's."""
    fields = node.fields(["name", "colour"], ["token", "bot", "open", "former"])
    token = fields["token"].text() if "token" in fields else None
    was_freed_from_person = token is None and "former" in fields and "token" in fields["former"].pairs()
    is_bot = "bot" in fields and fields["bot"].boolean() and not was_freed_from_person
    return Seat(fields["name"].text(), fields["colour"].choice(COLOURS), token, is_bot)


def _read_lobby(node: Node) -> LobbyRules:
    return LobbyRules(node.required("rules").choice(RULE_SETS), read_house(node.required("house").pairs()))


def _read_seating(path: Path) -> Seating:
    required = ["format", "code", "host_token", "key", "host", "port", "seats"]
    optional = ["spare_port", "latecomers", "deck", "seed", "lobby", "next_record", "is_alone"]
    fields = jsonfile.load(path, FORMAT).fields(required, optional)
    latecomers = fields["latecomers"].items() if "latecomers" in fields else []
    return Seating(
        code=fields["code"].word(),
        host_token=fields["host_token"].word(),
        key=fields["key"].word(),
        host=fields["host"].word(),
        port=fields["port"].integer(0),
        spare_port=fields["spare_port"].integer(0) if "spare_port" in fields else None,
        seats=[_read_seat(node) for node in fields["seats"].items()],
        latecomers=[_read_seat(node) for node in latecomers],
        deck=fields["deck"].text() if "deck" in fields else None,
        seed=fields["seed"].integer() if "seed" in fields else None,
        lobby=_read_lobby(fields["lobby"]) if "lobby" in fields else None,
        next_record=fields["next_record"].text() if "next_record" in fields else None,
        is_alone="is_alone" in fields and fields["is_alone"].boolean(),
    )


def read_seating(record: Path) -> Seating | None:
    path = seats_path(record)
    try:
        return _read_seating(path) if path.exists() else None
    except NewerFormatError:
        raise
    except DixitError:
        raise DixitError(f"{path} is damaged. {_MEND}") from None


def load_seating(match: Match) -> Seating:
    """The seats of a game that is resumed. One that began at the keyboard has every person's seat open."""
    seating, players = read_seating(match.path), match.state.players
    if seating is None:
        seats = [Seat(name, colour, bot=name in match.bots) for name, colour in zip(players, COLOURS, strict=False)]
        return Seating(seats=seats)
    if seating.lobby and match.state.ended_by:
        return seating
    # A seat's new name reaches the record before this file, so a kill between the two leaves the old one here.
    for seat, name in zip(seating.seats, players, strict=False):
        if latecomer := next((other for other in seating.latecomers if other.name == name), None):
            seating.hand_over(seat, latecomer)
        elif seating.seed == match.header.seed:
            seat.name = name
    if seating.lobby or tuple(seat.name for seat in seating.seats) != players:
        raise DixitError(f"{seats_path(match.path)} belongs to another game. {_MEND}")
    return seating
