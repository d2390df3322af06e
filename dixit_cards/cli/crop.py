import re
import unicodedata
from typing import Annotated, Any

import typer

from dixit_cards.cards import MOST_BLEED_MM, MOST_ZOOM
from dixit_cards.cli.options import AsJson, SetName, library_of
from dixit_cards.cli.output import progress_bar, say, say_json, warn
from dixit_cards.errors import UsageError
from dixit_cards.library.selection import choose
from dixit_cards.library.setfile import crop_fields
from dixit_cards.library.transaction import transaction
from dixit_cards.maintenance.crops import CropRequest, CropResult, Way, crop_cards, which_cards
from dixit_cards.printing.style import parse_length
from dixit_cards.text import listed, quoted, shell_word

_NUMBER = r"([0-9]{1,4}(?:\.[0-9]{1,6})?|\.[0-9]{1,6})"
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
    whole: Annotated[bool, typer.Option("--whole", help="Show all of the picture, on a blur of its edges.")] = False,
    reset: Annotated[bool, typer.Option("--reset", help="Drop the crop.")] = False,
    has_bleed: Annotated[
        str | None, typer.Option(metavar="MM", help="Remember the bleed that the pictures carry already.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """A cropped card is upright and has no bars, at any card size. The picture itself is never changed.

    Examples:
      dixit crop family
      dixit crop family 7 --focus 30,40 --zoom 1.5
      dixit crop family 12 19 --whole
      dixit crop shop-files --has-bleed 3
    """
    ways = {"--auto": auto, "--focus": focus is not None, "--whole": whole, "--reset": reset}
    ways["--zoom"] = zoom is not None and focus is None
    if len(typed := [flag for flag, is_typed in ways.items() if is_typed]) > 1:
        raise UsageError(f"{listed(typed)} are different ways to crop. Pick one.")
    request = CropRequest(
        way=_way(typed, names_cards=bool(cards), tells_bleed=has_bleed is not None),
        focus=None if focus is None else _focus(focus),
        zoom=None if zoom is None else _zoom(zoom),
        bleed_mm=None if has_bleed is None else parse_length(has_bleed, "--has-bleed", MOST_BLEED_MM),
    )
    library = library_of(ctx)
    with transaction(library, f"crop {name}") as change, progress_bar("Cropping") as progress:
        card_set = library.load_set(library.find(name))
        result = crop_cards(card_set, choose(cards or ["all"], [card_set]), request, progress)
        change.save_set(result.card_set)
    for warning in result.warnings:
        warn(warning)
    if as_json:
        say_json(_document(result))
    else:
        _summarise(result, request)


def _way(flags: list[str], names_cards: bool, tells_bleed: bool) -> Way | None:
    by_flag = {"--auto": Way.AUTO, "--whole": Way.WHOLE, "--reset": Way.RESET}
    if flags:
        return by_flag.get(flags[0], Way.BY_HAND)
    if tells_bleed:
        return None
    return Way.AUTO if names_cards else Way.AUTO_UNLESS_SET


def _plain(typed: str) -> str:
    return unicodedata.normalize("NFKC", typed).strip().lower()


def _focus(typed: str) -> tuple[float, float]:
    found = re.fullmatch(rf"{_NUMBER} *%? *[,;x× ] *{_NUMBER} *%?", _plain(typed))
    if not found or max(map(float, found.groups())) > 100:
        raise UsageError(
            f"--focus takes per cent from the left and from the top, from 0 to 100, as in 30,40; not {quoted(typed)}."
        )
    x, y = map(float, found.groups())
    if "." in typed and "%" not in typed and max(x, y) <= 1:
        raise UsageError(
            f"--focus is in per cent, so {quoted(typed)} is the top left corner. Try {x * 100:g},{y * 100:g}."
        )
    return round(x, 2), round(y, 2)


def _zoom(typed: str) -> float:
    found = re.fullmatch(rf"{_NUMBER} *(?P<unit>[x×%]?)", _plain(typed).replace(",", "."))
    if found:
        zoom = float(found[1]) / 100 if found["unit"] == "%" else float(found[1])
        if 1 <= zoom <= MOST_ZOOM:
            return round(zoom, 2)
    raise UsageError(
        f"--zoom takes a number from 1 to {MOST_ZOOM}, such as 1.5, not {quoted(typed)}. To see more, use --whole."
    )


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
