from pathlib import Path
from typing import Annotated, Any

import typer

from dixit_cards.cards import MOST_BLEED_MM, MOST_ZOOM
from dixit_cards.cli.options import AsJson, Force, SetName, library_of
from dixit_cards.cli.output import progress_bar, remark, say, say_json, warn
from dixit_cards.errors import UsageError
from dixit_cards.geometry import parse_length
from dixit_cards.library.selection import choose, which_cards
from dixit_cards.library.setfile import crop_fields
from dixit_cards.library.store import Library
from dixit_cards.maintenance.crops import (
    CropRequest,
    CropResult,
    Way,
    crop,
    cropped,
    parse_focus,
    parse_zoom,
)
from dixit_cards.printing.style import card_spec, read_style
from dixit_cards.proofs import check_proof_path
from dixit_cards.proofs.crop_frames import draw_frames
from dixit_cards.text import listed, shell_word

_DONE = {
    Way.AUTO: "Cropped {cards}.",
    Way.AUTO_UNLESS_SET: "Cropped {cards}.",
    Way.BY_HAND: "Cropped {cards}.",
    Way.WHOLE: "Showing the whole picture on {cards}.",
    Way.RESET: "Dropped the crop of {cards}.",
}


def command(
    ctx: typer.Context,
    name: SetName,
    cards: Annotated[
        list[str] | None,
        typer.Argument(metavar="CARDS", help="Numbers, ranges, tags or file names. Default: all."),
    ] = None,
    auto: Annotated[bool, typer.Option("--auto", help="Keep the faces, or else the subject. The default.")] = False,
    focus: Annotated[
        str | None, typer.Option(metavar="X,Y", help="The point to centre on, in per cent from the left and the top.")
    ] = None,
    zoom: Annotated[
        str | None,
        typer.Option(metavar="TIMES", help=f"Move closer: from 1, which just fills the card, to {MOST_ZOOM}."),
    ] = None,
    whole: Annotated[bool, typer.Option("--whole", help="Show all of the picture, between plain bands.")] = False,
    reset: Annotated[bool, typer.Option("--reset", help="Drop the crop.")] = False,
    has_bleed: Annotated[
        str | None, typer.Option(metavar="MM", help="Remember the bleed that the pictures carry already.")
    ] = None,
    preview: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="Only draw each picture with its frame and a per cent grid. Nothing is stored."
        ),
    ] = None,
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """A cropped card is upright and has no bars, at any card size. The picture itself is never changed.

    Examples:
      dixit crop family
      dixit crop family 7 --preview frame.png
      dixit crop family 7 --focus 30,40 --zoom 1.5
      dixit crop family 12 19 --whole
      dixit crop shop-files --has-bleed 3
    """
    way = _way(auto, focus, zoom, whole, reset)
    if way is None and has_bleed is None and preview is None:
        way = Way.AUTO if cards else Way.AUTO_UNLESS_SET
    request = CropRequest(
        way=way,
        focus=None if focus is None else parse_focus(focus),
        zoom=None if zoom is None else parse_zoom(zoom),
        bleed_mm=None if has_bleed is None else parse_length(has_bleed, "--has-bleed", MOST_BLEED_MM),
    )
    if preview:
        result = _previewed(library_of(ctx), name, cards or ["all"], request, preview, force)
        tell = remark if as_json else say  # standard output is for the JSON alone
        tell(f"Drew {preview}: {which_cards(result.cards)}. Nothing was stored. --focus takes the grid's X,Y.")
    else:
        with progress_bar("Cropping") as progress:
            result = crop(library_of(ctx), name, cards or ["all"], request, progress)
    for warning in result.warnings:
        warn(warning)
    if as_json:
        say_json(_document(result))
    elif not preview:
        _summarise(result, request)


def _way(auto: bool, focus: str | None, zoom: str | None, whole: bool, reset: bool) -> Way | None:
    """The way that the flags name, if they name one."""
    named = {}
    if auto:
        named["--auto"] = Way.AUTO
    if focus is not None:
        named["--focus"] = Way.BY_HAND
    if whole:
        named["--whole"] = Way.WHOLE
    if reset:
        named["--reset"] = Way.RESET
    if zoom is not None and focus is None:
        named["--zoom"] = Way.BY_HAND
    if len(named) > 1:
        raise UsageError(f"{listed(named)} are different ways to crop. Pick one.")
    return next(iter(named.values()), None)


def _previewed(
    library: Library, name: str, typed: list[str], request: CropRequest, path: Path, force: bool
) -> CropResult:
    check_proof_path(path, "--preview", force)
    card_set = library.load_set(library.find(name))
    with progress_bar("Drawing") as progress:
        result = cropped(card_set, choose(typed, [card_set]), request, progress)
        draw_frames(result.cards, card_spec(read_style(library, card_set.name)), path, progress)
    return result


def _summarise(result: CropResult, request: CropRequest) -> None:
    name = result.card_set.name
    if request.bleed_mm is not None:
        say(f"Noted {request.bleed_mm:g} mm of bleed on {which_cards(result.cards)}.")
    if request.way and result.cards:
        say(_DONE[request.way].format(cards=which_cards(result.cards)))
    if result.spared:
        say(f"Kept the crop that you set on {which_cards(result.spared)}. --auto replaces it.")
    say(f"Next: dixit show {shell_word(name)} --sheet {shell_word(f'{name}.png')}")


def _document(result: CropResult) -> dict[str, Any]:
    return {
        "set": result.card_set.name,
        "cards": [card.id for card in result.cards],
        "crops": {card.id: crop_fields(card.crop) if card.crop else None for card in result.cards},
        "warnings": result.warnings,
    }
