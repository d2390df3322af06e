import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from dixit_cards.cards import Card
from dixit_cards.cli.options import AsJson, DeckName, Force, SightModel, library_of, library_with
from dixit_cards.cli.output import progress_bar, remark, say, say_json, say_table
from dixit_cards.errors import UsageError
from dixit_cards.maintenance.edits import tag, valid_tags
from dixit_cards.sharing.sharefile import open_deck
from dixit_cards.sight.model import DOWNLOAD_SIZE
from dixit_cards.sight.words import RankedCard
from dixit_cards.tables.sight import USUAL_FINDS, Sight
from dixit_cards.text import counted, listed, quoted, tidy

_PICTURES_PER_LINE = 5
_ROWS_PER_LINE = 16  # of the terminal


def command(
    ctx: typer.Context,
    name: DeckName,
    words: Annotated[list[str], typer.Argument(metavar="WORDS...", help="What to look for, in any language.")],
    top: Annotated[
        int | None,
        typer.Option(
            metavar="N", min=1, help=f"How many cards. Default: {USUAL_FINDS}; without the model, all whose words fit."
        ),
    ] = None,
    sheet: Annotated[Path | None, typer.Option(metavar="FILE", help="Draw the cards: .png, .jpg or .pdf.")] = None,
    tags: Annotated[list[str] | None, typer.Option("--tag", metavar="TAGS", help="Put tags on the cards.")] = None,
    use_sight: Annotated[
        bool | None,
        typer.Option(
            "--sight/--no-sight",
            help=f"Download the model if need be ({DOWNLOAD_SIZE}), or search titles and tags only. "
            "Default: use the model if it is there.",
        ),
    ] = None,
    sight_model: SightModel = None,
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """The best fit comes first. The model makes mistakes, so look at the cards before you rely on it.

    Examples:
      dixit find harmonies "the sea" --sight
      dixit find harmonies "spiders and skeletons" --top 8 --sheet scary.png --tag scary
    """
    library = library_of(ctx) if tags else library_with(ctx, name)
    search = tidy(" ".join(words))
    new_tags = valid_tags(tags or ())
    if not search:
        raise UsageError('say what to look for, as in "spiders and skeletons".')
    if tags and not new_tags:
        raise UsageError("--tag takes a word, as in --tag scary.")
    if new_tags and Path(name).exists() and not library.lookup(name):
        raise UsageError("--tag changes the library, so it takes the name of a set or a deck, not a path.")
    if sheet:
        from dixit_cards.proofs import check_proof_path

        check_proof_path(sheet, "--sheet", force)

    sight = Sight(use_sight, sight_model, remark, progress_bar)
    found, used_sight = sight.find(open_deck(library, name).cards, search, top)
    tell = remark if as_json else say
    if not found:
        tell(f"No card of {name} has a tag or title that fits {quoted(search)}.")
        if new_tags:
            tell("Nothing was tagged.")
    elif not as_json:
        _show(found)
    if sheet and found:
        _draw(found, search, sheet, force)
        tell(f"Drew {sheet}.")
    if new_tags and found:
        tag(library, name, [one.card.id for one in found], new_tags)
        tell(f"Tagged {counted(len(found), 'card')} {listed(map(quoted, new_tags))}. `dixit undo` takes that back.")
    if as_json:
        cards = [{"id": one.card.id, "score": round(one.score, 3)} for one in found]
        say_json({"sight": used_sight, "cards": cards})


def _show(found: Sequence[RankedCard]) -> None:
    if sys.stdout.isatty() and any(one.card.picture for one in found):
        _show_pictures([one.card for one in found])
    rows = (
        (rank, one.card.id, f"{one.score:.2f}", ", ".join(one.card.tags), one.card.title)
        for rank, one in enumerate(found, 1)
    )
    title = "title" if any(one.card.title for one in found) else ""
    say_table(["rank", "card", "score", "tags", title], rows, right=["rank", "score"])


def _show_pictures(cards: Sequence[Card]) -> None:
    from dixit_cards.tables.terminal.gallery import Exhibit, Graphics, Protocol, draw_gallery
    from dixit_cards.tables.terminal.screen import console_on

    graphics = Graphics(console_on(sys.stdout), Protocol.AUTO)
    if graphics.protocol is Protocol.TEXT:
        return
    exhibits = [Exhibit(card, rank) for rank, card in enumerate(cards, 1)]
    for start in range(0, len(exhibits), _PICTURES_PER_LINE):
        draw_gallery(graphics, exhibits[start : start + _PICTURES_PER_LINE], graphics.console.width, _ROWS_PER_LINE)


def _draw(found: Sequence[RankedCard], search: str, sheet: Path, force: bool) -> None:
    from dixit_cards.proofs.contact_sheet import Group, id_caption, write_card_sheet

    captions = {one.card: [*id_caption(one.card), f"score {one.score:.2f}"] for one in found}
    with progress_bar("Drawing") as progress:
        write_card_sheet([Group(list(captions), search)], sheet, force, progress, captions.__getitem__)
