from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from dixit_cards.cli.options import AsJson, library_flag
from dixit_cards.cli.output import say, say_json, warn
from dixit_cards.errors import DixitError, UsageError
from dixit_cards.library import location
from dixit_cards.library.location import ChosenBy
from dixit_cards.text import shell_word

_REASONS = {
    ChosenBy.FLAG: "--library names it.",
    ChosenBy.VARIABLE: f"The variable {location.VARIABLE} names it.",
    ChosenBy.HERE: "It is the decks folder of the folder that you are in.",
    ChosenBy.REMEMBERED: "It is the one that you chose with `dixit library PATH`.",
    ChosenBy.NEW: "It does not exist yet. The first import or merge makes it.",
}


def command(
    ctx: typer.Context,
    path: Annotated[Path | None, typer.Argument(metavar="[PATH]", help="Remember this folder as the library.")] = None,
    forget: Annotated[bool, typer.Option("--forget", help="Forget the remembered library. Its files stay.")] = False,
    as_json: AsJson = False,
) -> None:
    """The library is the first of these: --library, DIXIT_LIBRARY, a library in ./decks,
    the remembered one, and a new one in ./decks.

    Examples:
      dixit library
      dixit library ~/dixit-cards
    """
    if path and forget:
        raise UsageError("name a PATH to remember, or use --forget, but not both.")
    if forget:
        location.forget()
    if path:
        _remember(path)
    in_use, remembered = location.locate(library_flag(ctx)), location.remembered()
    root = in_use.root.absolute()
    if as_json:
        say_json({"library": root, "reason": in_use.reason, "remembered": remembered})
        return
    if path:
        say(f"Remembered {remembered}, in {location.config_path()}.")
    say(f"The library is {root}")
    say(_REASONS[in_use.reason] + location.nearby_hint(in_use.root))
    if remembered and remembered.resolve() != root.resolve():
        say(f"That comes before the remembered library, {remembered}.")
    elif not remembered and in_use.reason is ChosenBy.HERE:
        say("To use it from any folder: dixit library decks")


def _remember(path: Path) -> None:
    earlier = None
    with suppress(DixitError):  # a damaged setting is about to be replaced
        earlier = location.remembered()
    root = location.remember(path)
    if not location.holds_library(root):
        back = f" To go back: dixit library {shell_word(earlier)}" if earlier and earlier != root else ""
        warn(f"{root} holds no sets or decks, so this library is empty.{back}")
