from pathlib import Path
from typing import Annotated

import typer

from dixit_cards.cli.options import AsJson, Force, library_of
from dixit_cards.cli.output import say_result
from dixit_cards.cli.style import Paper
from dixit_cards.errors import UsageError
from dixit_cards.printing.calibration import calibration_pdf, save_offset
from dixit_cards.printing.layout import Flip, parse_offset
from dixit_cards.printing.style import parse_options
from dixit_cards.storage.files import refuse_existing, write_atomic


def command(
    ctx: typer.Context,
    out: Annotated[Path, typer.Option(metavar="FILE", help="The sheet to write.")] = Path("calibration.pdf"),
    backs: Annotated[
        Flip, typer.Option(metavar="long-edge|short-edge", help="The edge on which the paper is flipped.")
    ] = Flip.LONG_EDGE,
    paper: Paper = None,
    offset: Annotated[
        str, typer.Option(metavar="X,Y", help="Test an offset. If it is right, both lines cross their scales at 0.")
    ] = "0,0",
    save: Annotated[str | None, typer.Option(metavar="X,Y", help="Save the two numbers for all later exports.")] = None,
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """Print the sheet on both sides, hold it to a light, read two numbers, and save them.

    Examples:
      dixit calibrate --paper letter
      dixit calibrate --save 1.5,-0.5
    """
    if backs is Flip.NONE:
        raise UsageError("--backs takes long-edge or short-edge, since the calibration sheet has two sides.")
    if save is not None:
        shift = parse_offset(save, "--save")
        path = save_offset(library_of(ctx), backs, shift)
        text = f"Saved in {path}: exports with --backs {backs} move the backs by {shift} mm."
        say_result(text, {"settings": path, "backs": backs, "offset": shift}, as_json)
        return
    content = calibration_pdf(parse_options({"paper": paper}).paper_size, backs, parse_offset(offset, "--offset"))
    refuse_existing(out, force)
    out.parent.mkdir(parents=True, exist_ok=True)
    write_atomic(out, content)
    say_result(f"Wrote {out}. Print it on both sides at 100%, and follow its steps.", {"sheet": out}, as_json)
