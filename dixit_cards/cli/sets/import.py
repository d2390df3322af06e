import re
from pathlib import Path
from typing import Annotated, Any

import typer

from dixit_cards import limits
from dixit_cards.cli.options import AsJson, library_of
from dixit_cards.cli.output import progress_bar, remark, say, say_json, warn
from dixit_cards.errors import UsageError
from dixit_cards.intake.extracting import Cutting
from dixit_cards.intake.found import Why
from dixit_cards.intake.importing import Report, Request, import_set
from dixit_cards.text import counted, indented, listed, quoted, ranges, shell_word


def command(
    ctx: typer.Context,
    sources: Annotated[
        list[Path] | None, typer.Argument(metavar="SOURCE...", help="Pictures, folders, zip or tar archives, PDFs.")
    ] = None,
    name: Annotated[str | None, typer.Option(metavar="SET", help="Default: the first source's name.")] = None,
    back: Annotated[Path | None, typer.Option(metavar="FILE", help="The picture on the cards' back.")] = None,
    grid: Annotated[str | None, typer.Option(metavar="COLSxROWS", help="Cut each picture into a grid.")] = None,
    count: Annotated[int | None, typer.Option(metavar="N", min=1, help="With --grid: only the first N cells.")] = None,
    scan: Annotated[bool, typer.Option("--scan", help="Find the cards that lie loose on each picture.")] = False,
    update: Annotated[bool, typer.Option("--update", help="Add new pictures to a set, and take better scans.")] = False,
    number: Annotated[
        int | None, typer.Option("--as", metavar="NUMBER", min=1, help="With --update: the card that the picture is.")
    ] = None,
    skip_bad: Annotated[bool, typer.Option("--skip-bad", help="Go on without damaged pictures.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Tell what would happen, and write nothing.")] = False,
    as_json: AsJson = False,
) -> None:
    """Cards are numbered in natural order, and a file called back becomes the back. Your files are only read.

    Examples:
      dixit import scans --name harmonies
      dixit import friend.zip print-and-play.pdf --name homemade
      dixit import sheet.png --grid 10x7 --count 64
      dixit import flatbed --scan --name harmonies --update
    """
    faults = {
        "name a SOURCE: a folder, a picture, an archive or a PDF.": not sources and not (back and update and name),
        "--grid and --scan are two ways to cut. Pick one.": grid and scan,
        "--count tells how full a --grid is. Add --grid COLSxROWS.": count and not grid,
        "--as changes a card of a set. Add --update and --name SET.": number and not update,
    }
    if fault := next((text for text, holds in faults.items() if holds), None):
        raise UsageError(fault)
    library = library_of(ctx)
    cutting = Cutting(None if grid is None else _grid(grid), count, scan)
    with progress_bar("Importing") as progress:
        report = import_set(
            library, Request(sources or [], name, back, cutting, update, number, skip_bad, dry_run), progress
        )
    _tell_skipped(report)
    for warning in report.warnings:
        warn(warning)
    if as_json:
        say_json(_document(report, dry_run))
    else:
        _summarise(report, dry_run)


def _grid(typed: str) -> tuple[int, int]:
    found = re.fullmatch(r"([0-9]{1,5}) *[x×*,] *([0-9]{1,5})", typed.strip().lower())
    if not found or not 1 <= int(found[1]) * int(found[2]) <= limits.CARDS_PER_SET:
        raise UsageError(f"--grid takes columns and rows, as in 10x7, not {quoted(typed)}.")
    return int(found[1]), int(found[2])


def _tell_skipped(report: Report) -> None:
    if clutter := [one.name for one in report.skipped if one.why is Why.CLUTTER]:
        remark(f"Passed over {counted(len(clutter), 'item')} with no picture: {listed(clutter, most=3)}.")
    if known := sum(one.why is Why.KNOWN for one in report.skipped):
        remark(f"Passed over {counted(known, 'picture')} that the set has already.")
    if others := [f"{one.name}: {one.reason}" for one in report.skipped if one.why in (Why.LEFT_OUT, Why.BAD)]:
        warn(f"Left out:{indented(others, most=20)}")


def _summarise(report: Report, dry_run: bool) -> None:
    name, added, replaced = report.card_set.name, report.added, report.replaced
    ids = f" ({name}/{ranges(card.number for card in added)})" if added else ""
    say(f"{'Would import' if dry_run else 'Imported'} {counted(len(added), 'card')} into {name}{ids}.")
    if replaced:
        say(f"{'Would replace' if dry_run else 'Replaced'} the picture of {name}/{ranges(c.number for c in replaced)}.")
    if report.back:
        say(f"The back is {report.back}.")
    if dry_run:
        say("Nothing was written.")
    elif added or replaced:
        say(f"Next: dixit show {shell_word(name)} --sheet {shell_word(f'{name}.png')}")


def _document(report: Report, dry_run: bool) -> dict[str, Any]:
    return {
        "set": report.card_set.name,
        "added": len(report.added),
        "replaced": len(report.replaced),
        "cards": len(report.card_set.cards),
        "added_ids": [card.id for card in report.added],
        "replaced_ids": [card.id for card in report.replaced],
        "back": report.back,
        "skipped": [{"source": one.name, "reason": one.reason} for one in report.skipped],
        "warnings": report.warnings,
        "dry_run": dry_run,
    }
