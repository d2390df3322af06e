import sys
from contextlib import chdir, redirect_stdout
from pathlib import Path
from typing import Annotated

import typer

from dixit_cards.cli.app import app
from dixit_cards.cli.options import AsJson
from dixit_cards.cli.output import progress_bar, say, say_json
from dixit_cards.demo import tour
from dixit_cards.demo.scenes import SET_NAMES, WIDTH_PX, draw_sets
from dixit_cards.library.location import DEMO_FOLDER, USUAL_FOLDER
from dixit_cards.library.store import Library
from dixit_cards.text import listed, shell_word


def command(
    out: Annotated[Path, typer.Option(metavar="DIR", help="The one folder that it writes into.")] = DEMO_FOLDER,
    width: Annotated[
        int, typer.Option(metavar="PIXELS", min=60, max=WIDTH_PX, help="The width of each card. Smaller is quicker.")
    ] = WIDTH_PX,
    as_json: AsJson = False,
) -> None:
    """It shows each command before running it, so it also serves as a tutorial.

    Examples:
      dixit demo
    """
    tour.prepare(out)
    manifest, sheets, kit = (out / "out" / name for name in ("manifest.yaml", "sheets.pdf", "kit.pdf"))
    with redirect_stdout(sys.stderr if as_json else sys.stdout):
        say(f"# Drawing two sets of cards, {listed(SET_NAMES)}, into {out / 'pictures'}.")
        with progress_bar("Drawing") as progress:
            draw_sets(out / "pictures", progress, width)
        say(f"$ cd {shell_word(out)}")
        with chdir(out):
            for step in tour.steps():
                say(f"\n# {step.purpose}" if step.purpose else "")
                say(f"$ dixit {' '.join(step.arguments)}")
                if status := app(["--library", str(USUAL_FOLDER), *step.arguments], standalone_mode=False):
                    raise typer.Exit(status)
                if step.tags_for:
                    tour.tag_cards(Library(USUAL_FOLDER), step.tags_for)
        say(f"\n# Your turn. Print {sheets} and {kit}, or play:")
        deck = tour.DECK if out == DEMO_FOLDER else shell_word(manifest)
        say(f"  dixit play {deck} --browser")
        say(f"  dixit play {deck} --phones")
    if as_json:
        say_json(
            {"library": out / USUAL_FOLDER, "deck": tour.DECK, "manifest": manifest, "sheets": [sheets], "kit": kit}
        )
