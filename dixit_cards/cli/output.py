"""Printing. Results go to standard output and all else to standard error. Users' text is never read as markup."""

import json
import sys
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from textwrap import fill
from typing import TYPE_CHECKING, TextIO

from dixit_cards.cards import Card, id_ranges
from dixit_cards.text import counted, plain
from dixit_cards.workers import Progress, no_progress

if TYPE_CHECKING:
    from dixit_cards.library.history import DeckChange

_LINE_WIDTH = 100
_PIPE_WIDTH = 100_000  # columns: so many that no row is wrapped

_deck_changes: "list[DeckChange]" = []  # of the command that is running


def _lines(text: str) -> str:
    return "\n".join(map(plain, text.split("\n")))


def say(text: str = "") -> None:
    print(_lines(text), flush=True)


def say_wrapped(text: str) -> None:
    """A paragraph with a hanging indent. Any further lines hold commands, which stay whole."""
    paragraph, *commands = text.split("\n")
    say("\n".join([fill(paragraph, _LINE_WIDTH, subsequent_indent="  ", break_on_hyphens=False), *commands]))


def remark(text: str) -> None:
    print(_lines(text), file=sys.stderr, flush=True)


def warn(text: str) -> None:
    remark(f"Warning: {text}")


def complain(text: str) -> None:
    remark(f"Error: {text}")


def players_stream(as_json: bool) -> TextIO:
    """Where the players read. With --json, standard output holds only the document."""
    return sys.stderr if as_json else sys.stdout


@contextmanager
def deck_changes_told() -> "Iterator[Callable[[Sequence[DeckChange]], None]]":
    """A listener for the library. What it hears joins the command's JSON, and is told when the command ends."""
    try:
        yield _deck_changes.extend
    finally:
        changes = _deck_changes.copy()
        _deck_changes.clear()
        for text in filter(None, map(str, changes)):
            remark(text)


def say_json(document: object) -> None:
    if _deck_changes and isinstance(document, dict):
        keys = ("deck", "joined", "left", "recipe_updated")
        document = {**document, "deck_changes": [{key: getattr(one, key) for key in keys} for one in _deck_changes]}
    print(json.dumps(document, indent=2, default=str), flush=True)


def say_result(text: str, document: object, as_json: bool) -> None:
    if as_json:
        say_json(document)
    else:
        say(text)


def say_changed(verb: str, cards: Sequence[Card], as_json: bool) -> None:
    """The result of a change to some cards of one set."""
    text = f"{verb} {counted(len(cards), 'card')}: {id_ranges(card.id for card in cards)}."
    say_result(text, {"set": cards[0].set_name, "cards": [card.id for card in cards]}, as_json)


def say_table(headings: Sequence[str], rows: Iterable[Sequence[object]], right: Collection[str] = ()) -> None:
    """Columns whose heading is in `right` are right-aligned. In a pipe, no row is wrapped."""
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=None, pad_edge=False)
    for heading in headings:
        table.add_column(Text(plain(heading)), justify="right" if heading in right else "left", overflow="fold")
    for row in rows:
        table.add_row(*(Text(plain("" if cell is None else str(cell))) for cell in row))
    console = Console(width=None if sys.stdout.isatty() else _PIPE_WIDTH)
    with console.capture() as captured:
        console.print(table)
    print("\n".join(line.rstrip() for line in captured.get().splitlines()), flush=True)


@contextmanager
def progress_bar(label: str) -> Iterator[Progress]:
    """A bar on a terminal's standard error, gone once the work is done; nothing in a pipe."""
    if not sys.stderr.isatty():
        yield no_progress
        return
    from rich import progress
    from rich.console import Console

    columns = (
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
    )
    with progress.Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(plain(label), total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total or None)
