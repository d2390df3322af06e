from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated, Any

import typer

from dixit_cards.cli.dupes import prints_of
from dixit_cards.cli.options import AsJson, Force, complete_name, library_of
from dixit_cards.cli.output import progress_bar, say, say_json, warn
from dixit_cards.errors import DixitError
from dixit_cards.importer.sources import list_sources
from dixit_cards.pictures.matching import KnownCards
from dixit_cards.text import counted, listed

if TYPE_CHECKING:
    from dixit_cards.cutting.identify import Answer


def command(
    ctx: typer.Context,
    photos: Annotated[list[Path], typer.Argument(metavar="PHOTO...", help="Photos of cards, or folders of them.")],
    sheet: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the answers onto the photos: .png, .jpg or .pdf.")
    ] = None,
    decks: Annotated[
        list[str] | None,
        typer.Option(
            "--deck",
            metavar="NAME",
            help="Look only in this deck or set. Can be repeated. Default: every set.",
            autocompletion=complete_name,
        ),
    ] = None,
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """Lay the cards face up and apart, turned any way. A card that the library lacks is called unknown.

    Examples:
      dixit identify table.jpg
      dixit identify photos --deck family --sheet answers.jpg
    """
    # This needs OpenCV, and --help must work without it.
    from dixit_cards.cutting.identify import by_set, check_sheet_path, identify, write_sheet

    library = library_of(ctx)
    if sheet:
        check_sheet_path(sheet, photos, force)
    prints = prints_of(library, decks)
    if not prints:
        raise DixitError(
            f"{listed(decks) if decks else 'the library'} has no pictures to compare with. "
            "Import each box first: `dixit import PHOTOS --scan --name SET`."
        )
    with TemporaryDirectory() as scratch, progress_bar("Identifying") as progress:
        files = list_sources(photos, library.root, Path(scratch))
        results = identify(files, KnownCards(prints), sheet is not None, progress)
    if sheet:
        write_sheet(sheet, results)
    warnings = [warning for photo in results for warning in photo.warnings]
    for warning in warnings:
        warn(warning)
    answers = [answer for photo in results for answer in photo.answers]
    if as_json:
        say_json(_document(answers, by_set(results), sheet, warnings))
    else:
        _show(answers, by_set(results), sheet)


def _document(
    answers: "Sequence[Answer]", sets: "dict[str, list[Answer]]", sheet: Path | None, warnings: list[str]
) -> dict[str, Any]:
    cards = [
        {
            "id": answer.card.id if answer.card else None,
            "source": answer.source,
            "also": [card.id for card in answer.also],
            "corners": answer.corners.round(1).tolist(),
        }
        for answer in answers
    ]
    ids = {name: [answer.card.id for answer in group if answer.card] for name, group in sets.items()}
    return {"cards": cards, "sets": ids, "sheet": sheet, "warnings": warnings}


def _show(answers: "Sequence[Answer]", sets: "dict[str, list[Answer]]", sheet: Path | None) -> None:
    width = max(len(answer.source) for answer in answers)
    for name, group in sets.items():
        say(f"{name}: {counted(len(group), 'card')}")
        for answer in group:
            ids = listed((card.id for card in (answer.card, *answer.also) if card), last="or")
            say(f"  {answer.source:<{width}}  {ids}")
    if unknown := [answer for answer in answers if answer.card is None]:
        say(f"Unknown: {counted(len(unknown), 'card')}, not in the library or not clear on the photo")
        for answer in unknown:
            say(f"  {answer.source}")
    if sheet:
        say(f"Wrote {sheet}.")
    else:
        say("The numbers after # count row by row from the top left. --sheet FILE writes the answers onto the photo.")
