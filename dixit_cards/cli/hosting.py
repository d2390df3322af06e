"""The shell's side of `play --phones`: the QR code and the addresses."""

from itertools import zip_longest

import segno

from dixit_cards.cli.output import remark, say
from dixit_cards.game.match import Match, PendingGame
from dixit_cards.library.store import Library
from dixit_cards.tables.language import Language
from dixit_cards.tables.phones.evening import open_evening
from dixit_cards.web.server import Place

# One character draws two squares of the code: whether the upper and the lower one have ink.
_BLOCKS = {(False, False): " ", (False, True): "▄", (True, False): "▀", (True, True): "█"}


def _show_qr_code(address: str) -> None:
    """Dark on light whatever the terminal's colours, since not every camera reads the reverse."""
    from rich.console import Console

    console = Console(highlight=False)
    # Without colours, the terminal is taken to write light on dark, so the ink goes on the light squares.
    ink_is_dark = console.color_system is not None and not console.no_color
    squares = segno.make(address, error="L", micro=False).matrix_iter(border=2)
    rows = [[bool(is_dark) == ink_is_dark for is_dark in row] for row in squares]
    margin = rows[0]
    for upper, lower in zip_longest(rows[::2], rows[1::2], fillvalue=margin):
        console.print("".join(_BLOCKS[pair] for pair in zip(upper, lower, strict=True)), style="#000000 on #ffffff")


def host_phones(
    game: Match | PendingGame,
    bots: int,
    host: str | None,
    port: int | None,
    library: Library,
    language: Language,
) -> Match | None:
    """Serve until Ctrl-C. Returns the evening's last game, or None if none began."""
    with open_evening(game, library, bots, Place(host, port), language) as evening:
        _show_qr_code(evening.address)
        for line in evening.invitation():
            say(line)
        return evening.run(remark)
