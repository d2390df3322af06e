import re
import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from dixit_cards import limits
from dixit_cards.cards import MOST_BLEED_MM, Card
from dixit_cards.cli.options import AsJson, library_of
from dixit_cards.cli.output import progress_bar, remark, say, say_json, say_table, warn
from dixit_cards.cutting.found import Why, parse_pages
from dixit_cards.errors import DixitError, UsageError
from dixit_cards.importer.pipeline import Cutting, Report, Request, import_set
from dixit_cards.importer.update import source_path
from dixit_cards.sharing.sharefile import is_share_file
from dixit_cards.storage.files import refuse_existing
from dixit_cards.text import counted, indented, listed, plain, quoted, ranges, shell_word

# Showing what an import did.

if TYPE_CHECKING:
    from dixit_cards.sharing.receive import Received


def show_report(report: Report, request: Request, as_json: bool) -> None:
    _tell_skipped(report, request)
    for warning in report.warnings:
        warn(warning)
    if request.dry_run and report.removes_most:
        warn("This would remove most of the set. Is it the right folder?")
    if as_json:
        say_json({**_document(report, request.dry_run), "preview": request.preview})
        return
    if request.sync:
        _summarise_sync(report, request.dry_run)
    else:
        _summarise(report, request.dry_run)
    if request.preview:
        say(f"Drew {request.preview}. Nothing was stored. If it looks right, import again without --preview.")
    elif request.dry_run:
        say("Nothing was written.")
    elif report.added or report.replaced or report.removed:
        say(_next_step(report, request))


def _tell_skipped(report: Report, request: Request) -> None:
    if clutter := [one.name for one in report.skipped if one.why is Why.CLUTTER]:
        remark(f"Passed over {counted(len(clutter), 'item')} with no picture: {listed(clutter, most=3)}.")
    known = sum(one.why is Why.KNOWN for one in report.skipped)
    if known and not request.sync:
        remark(f"Passed over {counted(known, 'picture')} that the set has already.")
    if others := [f"{one.name}: {one.reason}" for one in report.skipped if one.why not in (Why.CLUTTER, Why.KNOWN)]:
        warn(f"Left out:{indented(others, most=20)}")


def _ids(cards: Sequence[Card]) -> str:
    return f"{cards[0].set_name}/{ranges(card.number for card in cards)}"


def _summarise(report: Report, dry_run: bool) -> None:
    name = report.card_set.name
    if report.added:
        verb = "Would import" if dry_run else "Imported"
        say(f"{verb} {counted(len(report.added), 'card')} into {name} ({_ids(report.added)}).")
    if report.replaced:
        verb = "Would replace" if dry_run else "Replaced"
        say(f"{verb} {counted(len(report.replaced), 'picture')} in {name} ({_ids(report.replaced)}).")
    if report.back:
        say(f"The back is {report.back}.")
    if not (report.added or report.replaced or report.back):
        say(f"Nothing new for {name}.")


def _summarise_sync(report: Report, dry_run: bool) -> None:
    name, total = report.card_set.name, counted(len(report.card_set.cards), "card")
    changes = {"added": report.added, "replaced": report.replaced, "renamed": report.renamed, "removed": report.removed}
    if not any(changes.values()):
        say(f"{name} matches its source already: {total}.")
        return
    rows = [(card.id, what, source_path(card)) for what, cards in changes.items() for card in cards]
    say_table(["card", "change", "file"], rows)
    counts = ", ".join(f"{len(cards)} {what}" for what, cards in changes.items() if cards)
    say(f"{name} would have {total}: {counts}." if dry_run else f"{name} now has {total}: {counts}.")


def _next_step(report: Report, request: Request) -> str:
    name = report.card_set.name
    is_first_import = len(report.added) == report.card_set.pictured and not report.removed
    if request.sync and not is_first_import:
        export = f"dixit export {shell_word(name)} --out DIR --changed"
        return f"Print what changed with `{export}`, or go back with `dixit undo`."
    return f"Next: dixit show {shell_word(name)} --sheet {shell_word(f'{name}.png')}"


def _document(report: Report, dry_run: bool) -> dict[str, Any]:
    return {
        "set": report.card_set.name,
        "added": len(report.added),
        "replaced": len(report.replaced),
        "removed": len(report.removed),
        "cards": len(report.card_set.cards),
        "added_ids": [card.id for card in report.added],
        "replaced_ids": [card.id for card in report.replaced],
        "renamed_ids": [card.id for card in report.renamed],
        "removed_ids": [card.id for card in report.removed],
        "back": report.back,
        "skipped": [{"source": one.name, "reason": one.reason} for one in report.skipped],
        "warnings": report.warnings,
        "dry_run": dry_run,
    }


def show_received(received: "Received", dry_run: bool, as_json: bool) -> None:
    deck, homes = received.deck, received.homes
    added = [card for home in homes.values() for card in home.added if card.picture]
    warnings = [
        f"The file has other tags or crops for {counted(home.differing, 'card')} of {home.card_set.name}. "
        f"Yours are kept. To take the file's, remove your {home.card_set.name} first."
        for home in homes.values()
        if home.differing
    ]
    for warning in warnings:
        warn(warning)
    if as_json:
        as_an_import = Report(deck.sets[0], added, [], [], [], None, [], warnings)
        sets = {name: home.card_set.name for name, home in homes.items()}
        say_json({**_document(as_an_import, dry_run), "cards": len(deck.cards), "deck": deck.name, "sets": sets})
        return
    rows = []
    for name, home in homes.items():
        new = sum(card.picture is not None for card in home.added)
        note = "" if name == home.card_set.name else f"called {name} in the file"
        rows.append((home.card_set.name, len(home.numbers), new, note))
    say_table(["set", "cards", "new pictures", ""], rows, right=["cards", "new pictures"])
    cards = counted(len(deck.cards), "card")
    if not received.is_new_deck and not any(home.added for home in homes.values()):
        say(f"You have this already, as {deck.name}: {cards}.")
    elif dry_run:
        say(f"Would import {deck.name}: {cards}. Nothing was written.")
    else:
        say(f"Imported {deck.name}: {cards}.")
        say(f"Next: dixit check {shell_word(deck.name)}")


_cutting_option = partial(typer.Option, rich_help_panel="Several cards on a picture or page")
_changing_option = partial(typer.Option, rich_help_panel="Changing a set")


def command(
    ctx: typer.Context,
    sources: Annotated[
        list[Path] | None,
        typer.Argument(metavar="SOURCE", help="Pictures, folders, archives, PDFs, or a share file."),
    ] = None,
    name: Annotated[
        str | None, typer.Option(metavar="SET", help="The set's name. Default: the first source's.")
    ] = None,
    back: Annotated[Path | None, typer.Option(metavar="FILE", help="The picture on the cards' back.")] = None,
    crop: Annotated[bool, typer.Option("--crop", help="Crop each picture to fill its card, keeping faces.")] = False,
    has_bleed: Annotated[
        str | None, typer.Option(metavar="MM", help="The bleed that the pictures carry already. The set remembers it.")
    ] = None,
    skip_bad: Annotated[bool, typer.Option("--skip-bad", help="Go on without damaged pictures.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Tell what would happen, and write nothing.")] = False,
    scan: Annotated[
        bool, _cutting_option("--scan", help="Find the cards that lie loose on each photo or scan.")
    ] = False,
    grid: Annotated[str | None, _cutting_option(metavar="COLSxROWS", help="Cut each picture into a grid.")] = None,
    count: Annotated[
        int | None, _cutting_option(metavar="N", min=1, help="With --grid: only the first N cells.")
    ] = None,
    pages: Annotated[
        str | None, _cutting_option(metavar="PAGES", help="Only these pages of a PDF or TIFF, as in 2-5,8 or odd.")
    ] = None,
    preview: Annotated[
        Path | None, _cutting_option(metavar="FILE", help="Draw the cuts into a .png, .jpg or .pdf, and store nothing.")
    ] = None,
    no_back: Annotated[bool, _cutting_option("--no-back", help="Take no picture for the back: all are cards.")] = False,
    back_is: Annotated[
        str | None, _cutting_option(metavar="NUMBER", help="The picture with this number in --preview is the back.")
    ] = None,
    sync: Annotated[
        bool, _changing_option("--sync", help="Make the set match the folder: add, replace and remove cards.")
    ] = False,
    update: Annotated[
        bool, _changing_option("--update", help="Add new pictures and take better scans. Nothing is removed.")
    ] = False,
    as_card: Annotated[
        str | None, _changing_option("--as", metavar="CARD", help="With --update: the card that the picture is for.")
    ] = None,
    yes: Annotated[
        bool, _changing_option("--yes", "-y", help="With --sync: do not ask before removing most cards.")
    ] = False,
    force: Annotated[bool, typer.Option("--force", help="Replace the --preview file, and act as --yes.")] = False,
    as_json: AsJson = False,
) -> None:
    """Cards are numbered in natural order, and a file called back becomes the back. Your files are only read.

    Examples:
      dixit import scans --name harmonies
      dixit import friend.zip print-and-play.pdf --name homemade
      dixit import sheet.png --grid 10x7 --count 64
      dixit import photos --scan --preview cuts.png
      dixit import art --name prototype --sync
    """
    request = Request(
        sources=sources or [],
        name=name,
        back=back,
        cutting=Cutting(
            grid=None if grid is None else _grid(grid),
            count=count,
            scan=scan,
            pages=None if pages is None else parse_pages(pages),
            no_back=no_back,
            back_is=back_is,
        ),
        update=update,
        sync=sync,
        as_card=as_card,
        crop=crop,
        bleed_mm=None if has_bleed is None else _bleed_mm(has_bleed),
        skip_bad=skip_bad,
        dry_run=dry_run or preview is not None,
        preview=preview,
    )
    _refuse_clashing_flags(request)
    if preview:
        _check_preview(preview, request.sources, force)
    if any(map(is_share_file, request.sources)):
        _import_share_file(ctx, request, as_json)
        return
    with progress_bar("Importing") as progress:
        report = import_set(library_of(ctx), request, partial(_confirm_removal, yes or force), progress)
    show_report(report, request, as_json)


def _refuse_clashing_flags(request: Request) -> None:
    only_adds_a_back = request.back and request.update and request.name
    if not request.sources and not only_adds_a_back:
        raise UsageError("name a SOURCE: a folder, a picture, an archive or a PDF.")
    if request.cutting.grid and request.cutting.scan:
        raise UsageError("--grid and --scan are two ways to cut. Pick one.")
    if request.cutting.count and not request.cutting.grid:
        raise UsageError("--count tells how full a --grid is. Add --grid COLSxROWS.")
    if request.back and request.cutting.back_is:
        raise UsageError("--back and --back-is both name the back. Pick one.")
    if request.sync and request.update:
        raise UsageError("--sync makes the set match the folder, and --update only adds to it. Pick one.")
    if request.as_card is not None and not request.update:
        raise UsageError("--as changes a card of a set. Add --update and --name SET.")


def _check_preview(path: Path, sources: Sequence[Path], overwrite: bool) -> None:
    from dixit_cards.importer.preview import check_preview_path

    check_preview_path(path)
    if any(path.resolve().is_relative_to(source.resolve()) for source in sources):
        raise DixitError(f"--preview {path} lies among the sources, where it would be imported. Name another place.")
    refuse_existing(path, overwrite)


def _import_share_file(ctx: typer.Context, request: Request, as_json: bool) -> None:
    from dixit_cards.sharing.receive import receive

    source = request.sources[0]
    if request != Request([source], name=request.name, dry_run=request.dry_run):
        raise UsageError("a share file is imported alone and as it is. Only --name and --dry-run go with it.")
    with progress_bar("Importing") as progress:
        received = receive(library_of(ctx), source, request.name, request.dry_run, progress)
    show_received(received, request.dry_run, as_json)


def _confirm_removal(yes: bool, report: Report) -> None:
    if yes:
        return
    files = listed((card.source or card.id for card in report.removed), most=3)
    what = f"this sync would remove {counted(len(report.removed), 'card')}, most of {report.card_set.name} ({files})"
    if not sys.stdin.isatty():
        raise DixitError(f"{what}. Nothing was changed. If it is the right folder, add --yes.")
    typer.confirm(plain(f"Careful: {what}. Go on?"), abort=True, err=True)


def _bleed_mm(typed: str) -> float:
    from dixit_cards.printing.style import parse_length

    return parse_length(typed, "--has-bleed", MOST_BLEED_MM)


def _grid(typed: str) -> tuple[int, int]:
    found = re.fullmatch(r"([0-9]{1,5}) *[x×*,] *([0-9]{1,5})", typed.strip().lower())
    if not found or not 1 <= int(found[1]) * int(found[2]) <= limits.CARDS_PER_SET:
        raise UsageError(f"--grid takes columns and rows, as in 10x7, not {quoted(typed)}.")
    return int(found[1]), int(found[2])
