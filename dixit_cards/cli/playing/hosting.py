"""The shell's side of `play --phones`: the addresses, the news, and Enter to start."""

import asyncio
import os
import socket
import sys
import threading
from collections.abc import Callable
from contextlib import suppress

import segno

from dixit_cards.cli.output import complain, remark, say, warn
from dixit_cards.errors import DixitError
from dixit_cards.game.match import Match
from dixit_cards.game.pending import PendingGame
from dixit_cards.tables import wording
from dixit_cards.tables.phones.room import Room
from dixit_cards.tables.phones.seating import Seating, load_seating
from dixit_cards.tables.phones.web import network
from dixit_cards.tables.phones.web.server import Server


def _listener(seating: Seating, host: str | None, port: int | None) -> socket.socket:
    """A resumed game comes back where the phones are looking for it, if it can."""
    if seating.port and host is None and port is None:
        try:
            return network.listen(seating.host, seating.port)
        except DixitError:
            warn(f"{seating.host}:{seating.port} is no longer free. Free each seat, and let its player join again.")
            return network.listen(seating.host if network.is_own(seating.host) else None, None)
    return network.listen(host or seating.host, seating.port if port is None else port)


def _show_code(address: str) -> None:
    """Dark on light whatever the terminal's colours, since not every camera reads the reverse."""
    from rich.console import Console

    rows = [list(row) for row in segno.make(address, error="L", micro=False).matrix_iter(border=2)]
    console = Console(highlight=False)
    painted = console.color_system is not None and not console.no_color
    signs = " ▄▀█" if painted else "█▀▄ "
    for upper, lower in zip(rows[::2], [*rows[1::2], [0] * len(rows)], strict=False):
        line = "".join(signs[2 * bool(top) + bool(bottom)] for top, bottom in zip(upper, lower, strict=True))
        console.print(line, style="#000000 on #ffffff")


def _news(room: Room) -> Callable[[], None]:
    told: set[str] = set()

    def tell() -> None:
        if room.match is None:
            lines = [f"{seat.name} has joined." for seat in room.seats]
        else:
            view = room.match.view(None)
            lines = [f"Warning: {warning}" for warning in room.match.warnings]
            lines.append(f"The game is on, and is saved in {room.match.path}. Ctrl-C stops it.")
            if view.ended_by:
                lines.append(f"{wording.result(view.rules, view.scores, view.ended_by)} Ctrl-C closes the game.")
        for line in lines:
            if line not in told:
                told.add(line)
                remark(line)

    return tell


def _start(room: Room) -> None:
    try:
        room.start()
    except (DixitError, OSError) as error:
        complain(str(error))


def _start_on_enter(room: Room, loop: asyncio.AbstractEventLoop) -> None:
    with suppress(OSError, RuntimeError):
        while room.match is None and os.read(sys.stdin.fileno(), 1024):
            loop.call_soon_threadsafe(_start, room)


async def _serve(room: Room, address: str, listener: socket.socket) -> None:
    if sys.stdin.isatty():
        threading.Thread(target=_start_on_enter, args=(room, asyncio.get_running_loop()), daemon=True).start()
    server = Server(room, address, lambda error: complain(f"the game cannot be saved, and waits: {error.strerror}."))
    await server.serve_game(listener)


def host_phones(game: Match | PendingGame, bots: int, host: str | None, port: int | None) -> Match | None:
    """Serve until Ctrl-C. None if the game never began."""
    seating = load_seating(game.path, game.header) if isinstance(game, Match) else Seating()
    room = Room(game, seating)
    for _ in range(bots):
        room.add_bot()
    with _listener(seating, host, port) as listener:
        seating.host, seating.port = listener.getsockname()[:2]
        address = f"{network.origin_of(listener)}/{seating.code}/"
        _show_code(address)
        say(f"Players:     {address}")
        say(f"Television:  {address}tv")
        say(f"Host (you):  {address}#host={seating.host_token}")
        say(network.who_can_reach(listener.getsockname()[0]))
        if room.match is None:
            say(f"Once all have joined, start from the host's page{', or press Enter here' * sys.stdin.isatty()}.")
        room.listeners.append(_news(room))
        room.seats_changed()
        with suppress(KeyboardInterrupt):
            asyncio.run(_serve(room, address, listener))
    if room.match:
        room.match.close()
    return room.match
