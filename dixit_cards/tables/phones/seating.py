"""Who sits where, and the keys to the seats. They are kept beside the record, which stays safe to pass on."""

import hmac
import json
import secrets
from dataclasses import asdict, dataclass, field
from pathlib import Path

from dixit_cards.errors import DixitError
from dixit_cards.game.record import Header
from dixit_cards.storage import jsonfile
from dixit_cards.storage.files import write_atomic
from dixit_cards.storage.nodes import NewerFormatError, Node
from dixit_cards.tables.wording import COLOURS

FORMAT = "dixit-seats/1"

_CODE_SIGNS = "abcdefghjkmnpqrstuvwxyz23456789"  # none that is mistaken for another, since a television types it
_CODE_LENGTH = 12


def _fresh_code() -> str:
    return "".join(secrets.choice(_CODE_SIGNS) for _ in range(_CODE_LENGTH))


def same_secret(given: str | None, kept: str | None) -> bool:
    return bool(given and kept) and hmac.compare_digest(ascii(given), ascii(kept))


@dataclass
class Seat:
    name: str
    colour: str
    token: str | None = None
    bot: bool = False  # a bot plays it, for now
    open: bool = False  # the next to join under its name takes it


@dataclass
class Seating:
    code: str = field(default_factory=_fresh_code)
    host_token: str = field(default_factory=lambda: secrets.token_urlsafe(16))
    key: str = field(default_factory=lambda: secrets.token_hex(32))
    host: str | None = None
    port: int | None = None
    seats: list[Seat] = field(default_factory=list)

    def signed(self, purpose: str, text: str) -> str:
        """128 bits that only this game can derive from `text`."""
        return hmac.digest(self.key.encode(), ascii((purpose, text)).encode(), "sha256")[:16].hex()


def seats_path(record: Path) -> Path:
    return record.with_name(f"{record.name}.seats")


def save_seating(record: Path, seating: Seating) -> None:
    write_atomic(seats_path(record), json.dumps({"format": FORMAT, **asdict(seating)}, indent=1).encode(), private=True)


def _read_seat(node: Node) -> Seat:
    fields = node.fields(["name", "colour"], ["token", "bot", "open"])
    return Seat(
        name=fields["name"].text(),
        colour=fields["colour"].choice(COLOURS),
        token=fields["token"].text() if "token" in fields else None,
        bot="bot" in fields and fields["bot"].boolean(),
        open="open" in fields and fields["open"].boolean(),
    )


def _read_seating(path: Path) -> Seating:
    fields = jsonfile.load(path, FORMAT).fields(["format", "code", "host_token", "key", "host", "port", "seats"])
    return Seating(
        code=fields["code"].word(),
        host_token=fields["host_token"].word(),
        key=fields["key"].word(),
        host=fields["host"].word(),
        port=fields["port"].integer(0),
        seats=[_read_seat(node) for node in fields["seats"].items()],
    )


def load_seating(record: Path, header: Header) -> Seating:
    """The seats of a game that goes on. One that began at the keyboard has every person's seat open."""
    path = seats_path(record)
    if not path.exists():
        seats = zip(header.players, COLOURS, strict=False)
        return Seating(
            seats=[Seat(name, colour, None, name in header.bots, name not in header.bots) for name, colour in seats]
        )
    mend = "Remove it; with --phones, everybody then joins again."
    try:
        seating = _read_seating(path)
    except NewerFormatError:
        raise
    except DixitError:
        raise DixitError(f"{path} is damaged. {mend}") from None
    if tuple(seat.name for seat in seating.seats) != header.players:
        raise DixitError(f"{path} belongs to another game. {mend}")
    return seating
