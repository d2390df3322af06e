import sys
import tempfile
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from dixit_cards.cards import MOST_BLEED_MM
from dixit_cards.cli.options import AsJson, NoOpen, PagePort, library_of
from dixit_cards.cli.output import progress_bar, remark, say, say_json, say_table, warn
from dixit_cards.cutting.cuts import read_cuts
from dixit_cards.cutting.found import parse_grid, parse_pages
from dixit_cards.errors import DixitError, UsageError
from dixit_cards.geometry import parse_length
from dixit_cards.importer.pipeline import Request, import_set, propose_for_review, save_cuts
from dixit_cards.importer.plan import Cutting, DoubtError
from dixit_cards.importer.preview import check_preview_path, summary_of_cuts
from dixit_cards.importer.report import Report, Summary, summary_of
from dixit_cards.importer.sources import TABLE_SUFFIXES, WORKBOOK_SUFFIXES
from dixit_cards.sharing.sharefile import is_share_file
from dixit_cards.storage.files import refuse_existing
from dixit_cards.text import plain

_cutting_option = partial(typer.Option, rich_help_panel="Several cards on a picture or page")
_changing_option = partial(typer.Option, rich_help_panel="Changing a set")


def command(
    ctx: typer.Context,
    sources: Annotated[
        list[Path] | None,
        typer.Argument(metavar="SOURCE", help="Pictures, folders, archives, PDFs, a share file, or a .csv table."),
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
    review: Annotated[
        bool, _cutting_option("--review", help="See and correct the cuts in your browser, and then import.")
    ] = False,
    preview: Annotated[
        Path | None, _cutting_option(metavar="FILE", help="Draw the cuts into a .png, .jpg or .pdf, and store nothing.")
    ] = None,
    save_to: Annotated[
        Path | None,
        _cutting_option("--save-cuts", metavar="FILE", help="Write the cuts into a .yaml file, and store nothing."),
    ] = None,
    cuts: Annotated[
        Path | None, _cutting_option(metavar="FILE", help="Cut as this file says. The set remembers it.")
    ] = None,
    no_back: Annotated[bool, _cutting_option("--no-back", help="Take no picture for the back: all are cards.")] = False,
    back_is: Annotated[
        str | None, _cutting_option(metavar="NUMBER", help="The picture with this number in --preview is the back.")
    ] = None,
    sync: Annotated[
        bool, _changing_option("--sync", help="Match the folder or share file: add, replace and remove cards.")
    ] = False,
    update: Annotated[
        bool, _changing_option("--update", help="Add new pictures and take better scans. Nothing is removed.")
    ] = False,
    as_card: Annotated[
        str | None, _changing_option("--as", metavar="CARD", help="With --update: the card that the picture is for.")
    ] = None,
    yes: Annotated[
        bool, typer.Option("--yes", "-y", help="Take doubtful cuts, and let --sync lose most cards unasked.")
    ] = False,
    force: Annotated[
        bool, typer.Option("--force", help="Replace the --preview or --save-cuts file, and act as --yes.")
    ] = False,
    port: PagePort = None,
    no_open: NoOpen = False,
    as_json: AsJson = False,
) -> None:
    """Cards are numbered in natural order, and a file called back becomes the back. Your files are only read.

    Examples:
      dixit import scans --name harmonies
      dixit import friend.zip print-and-play.pdf --name homemade
      dixit import sheet.png --grid 10x7 --count 64
      dixit import photos --scan --review
      dixit import --name prototype --sync
      dixit import titles.csv --name prototype --update
    """
    request = Request(
        sources=sources or [],
        name=name,
        back=back,
        cutting=Cutting(grid, count, scan, pages, no_back, back_is),
        cuts=read_cuts(cuts) if cuts else (),
        takes_guess=yes or force,
        update=update,
        sync=sync,
        as_card=as_card,
        crop=crop,
        bleed_mm=None if has_bleed is None else parse_length(has_bleed, "--has-bleed", MOST_BLEED_MM),
        skip_bad=skip_bad,
        dry_run=dry_run or preview is not None,
        preview=preview,
    )
    _refuse_clashing_flags(request)
    if review and (request.dry_run or save_to):
        raise UsageError("--review stores nothing until you say so. Leave out --dry-run, --preview and --save-cuts.")
    if review and any(_is_table(source) or is_share_file(source) for source in request.sources):
        raise UsageError("a table or a share file has no cuts to look at. Leave out --review.")
    if preview:
        check_preview_path(preview, request.sources, force)
    if save_to:
        _save_cuts(ctx, request, save_to, force, as_json)
        return
    if len(request.sources) == 1 and _is_table(request.sources[0]):
        _import_table(ctx, request, as_json)
        return
    if any(map(is_share_file, request.sources)):
        _import_share_file(ctx, request, as_json)
        return
    report = None if review else _import_unless_reviewed(ctx, request)
    _show(summary_of(report or _review(ctx, request, port, not no_open)), as_json)


def _import_unless_reviewed(ctx: typer.Context, request: Request) -> Report | None:
    """None if the cuts are in doubt, and the person at the terminal wants to see them."""
    try:
        with progress_bar("Importing") as progress:
            return import_set(library_of(ctx), request, partial(_confirm_removal, request.takes_guess), progress)
    except DoubtError as error:
        if request.dry_run or not (sys.stdin.isatty() and sys.stderr.isatty()):
            raise
        remark(f"So far, {error}")
    typer.confirm("Review the cuts in your browser now?", default=True, abort=True, err=True)
    return None


def _review(ctx: typer.Context, request: Request, port: int | None, opens_browser: bool) -> Report:
    from dixit_cards.editor.review import Review  # loads the web server, which no other import needs

    def tell(address: str) -> None:
        remark(f"Review the cuts at {address}\nNothing is stored until you choose Import there. Ctrl-C cancels.")

    library = library_of(ctx)
    with tempfile.TemporaryDirectory() as scratch:
        with progress_bar("Finding cuts") as progress:
            plan = propose_for_review(library, request, Path(scratch), progress)
        return Review(library, request, plan, Path(scratch)).run(port, opens_browser, tell)


def _save_cuts(ctx: typer.Context, request: Request, path: Path, overwrite: bool, as_json: bool) -> None:
    if path.suffix.lower() not in (".yaml", ".yml"):
        raise UsageError(f"--save-cuts takes a file that ends in .yaml, not {path}.")
    refuse_existing(path, overwrite)
    with progress_bar("Finding cuts") as progress:
        plan = save_cuts(library_of(ctx), request, path, progress)
    _show(summary_of_cuts(plan, path), as_json)


def _show(summary: Summary, as_json: bool) -> None:
    for text in summary.remarks:
        remark(text)
    for text in summary.warnings:
        warn(text)
    if as_json:
        say_json(summary.document)
        return
    if summary.rows:
        say_table(summary.headings, summary.rows, right=summary.number_columns)
    for line in summary.lines:
        say(line)


def _refuse_clashing_flags(request: Request) -> None:
    if request.cutting.grid is not None:
        parse_grid(request.cutting.grid)
    if request.cutting.pages is not None:
        parse_pages(request.cutting.pages)
    only_adds_a_back = request.back and request.update and request.name
    if not request.sources and not only_adds_a_back and not (request.sync and request.name):
        raise UsageError("name a SOURCE: a folder, a picture, an archive or a PDF. With --sync, --name SET is enough.")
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


def _import_share_file(ctx: typer.Context, request: Request, as_json: bool) -> None:
    from dixit_cards.importer.receive import receive  # loads much of printing, which no other import needs

    yes, source = request.takes_guess, request.sources[0]
    if request != Request([source], name=request.name, takes_guess=yes, sync=request.sync, dry_run=request.dry_run):
        raise UsageError(
            "a share file is imported alone and as it is, with --sync if it is a newer version. "
            "Only --name and --dry-run go with that."
        )
    with progress_bar("Importing") as progress:
        summary = receive(library_of(ctx), request, partial(_confirm_removal, yes), progress)
    _show(summary, as_json)


def _is_table(source: Path) -> bool:
    return source.suffix.lower() in (*TABLE_SUFFIXES, *WORKBOOK_SUFFIXES) and source.is_file()


def _import_table(ctx: typer.Context, request: Request, as_json: bool) -> None:
    from dixit_cards.importer.table import import_table  # which no other import needs
    from dixit_cards.storage.csvfile import workbook_error

    (source,), name, dry_run = request.sources, request.name, request.dry_run
    if source.suffix.lower() in WORKBOOK_SUFFIXES:
        raise workbook_error(source)
    if request != Request([source], name=name, update=True, takes_guess=request.takes_guess, dry_run=dry_run):
        raise UsageError("a table changes the words of a set's cards. It takes --name SET --update, and --dry-run.")
    _show(summary_of(import_table(library_of(ctx), source, name or source.stem, dry_run)), as_json)


def _confirm_removal(yes: bool, report: Report) -> None:
    if yes:
        return
    if not sys.stdin.isatty():
        raise DixitError(f"{report.loss}. Nothing was changed. If it is the right folder, add --yes.")
    typer.confirm(plain(f"Careful: {report.loss}. Go on?"), abort=True, err=True)
