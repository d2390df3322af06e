"""Who sits where, and the keys to the seats. They are kept beside the record, which stays safe to pass on."""

import hmac
import json
import secrets
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from dixit_cards.errors import DixitError
from dixit_cards.game.record import Header
from dixit_cards.library.store import SEATS_FILES
from dixit_cards.storage import jsonfile
from dixit_cards.storage.files import hide_from_git, write_atomic
from dixit_cards.storage.nodes import NewerFormatError, Node
from dixit_cards.tables.players import COLOURS
from dixit_cards.web import same_secret

FORMAT = "dixit-seats/2"

_CODE_CHARACTERS = "abcdefghjkmnpqrstuvwxyz23456789"  # no look-alikes, since the code is typed into televisions
_CODE_LENGTH = 12
_TOKEN_BYTES = 16
_KEY_BYTES = 32


def _fresh_code() -> str:
    return "".join(secrets.choice(_CODE_CHARACTERS) for _ in range(_CODE_LENGTH))


@dataclass
class Seat:
    name: str
    colour: str
    token: str | None = None  # that of the phone that holds the seat
    bot: bool = False  # a bot plays it, for now
    open: bool = False  # any phone without a seat may take it
    former: "Seat | None" = None  # the seat before it was freed or taken, so that a mistake can be undone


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
        """The bots that do not stand in for a person, and so give way to one."""
        return [seat for seat in self.seats if seat.bot and seat.token is None]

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
    fields = node.fields(["name", "colour"], ["token", "bot", "open", "former"])
    return Seat(
        name=fields["name"].text(),
        colour=fields["colour"].choice(COLOURS),
        token=fields["token"].text() if "token" in fields else None,
        bot="bot" in fields and fields["bot"].boolean(),
        open="open" in fields and fields["open"].boolean(),
        former=_read_seat(fields["former"]) if "former" in fields else None,
    )


def _read_seating(path: Path) -> Seating:
    required = ["format", "code", "host_token", "key", "host", "port", "seats"]
    fields = jsonfile.load(path, FORMAT).fields(required, ["spare_port", "latecomers"])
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
    )


def _keyboard_seating(header: Header) -> Seating:
    """A game that began at the keyboard has every person's seat open."""
    seats = []
    for name, colour in zip(header.players, COLOURS, strict=False):
        is_bot = name in header.bots
        seats.append(Seat(name, colour, bot=is_bot, open=not is_bot))
    return Seating(seats=seats)


def _catch_up_with_renaming(seating: Seating, players: Sequence[str]) -> None:
    """A seat's new name reaches the record before this file, so a kill between the two leaves the old one here."""
    for place, (seat, name) in enumerate(zip(seating.seats, players, strict=False)):
        arriving = [latecomer for latecomer in seating.latecomers if latecomer.name == name]
        if arriving:
            seating.latecomers.remove(arriving[0])
            seating.seats[place] = Seat(name, seat.colour, arriving[0].token, former=replace(seat, former=None))
        elif seat.name != name and seat.former and seat.former.name == name:
            seating.seats[place] = replace(seat.former, colour=seat.colour)


def load_seating(record: Path, header: Header) -> Seating:
    """The seats of a game that is resumed."""
    path = seats_path(record)
    if not path.exists():
        return _keyboard_seating(header)
    mend = "Remove it and resume with --phones. Everybody then joins again."
    try:
        seating = _read_seating(path)
    except NewerFormatError:
        raise
    except DixitError:
        raise DixitError(f"{path} is damaged. {mend}") from None
    _catch_up_with_renaming(seating, header.players)
    if tuple(seat.name for seat in seating.seats) != header.players:
        raise DixitError(f"{path} belongs to another game. {mend}")
    return seating
