from pathlib import Path
from typing import Annotated, Any

import typer

from dixit_cards.cli.options import AsJson, DeckName, Force, library_with
from dixit_cards.cli.output import progress_bar, remark, say, say_json, say_table, warn
from dixit_cards.game.statistics import DEALS_TO_TRUST, CardSummary, Summary, record_paths, summarise
from dixit_cards.library.selection import source_path
from dixit_cards.sharing.sharefile import open_deck
from dixit_cards.storage import csvfile
from dixit_cards.tables.language import ENGLISH
from dixit_cards.tables.sentences.notices import error_text
from dixit_cards.text import counted, indented, listed, plain, quoted

_CSV_COLUMNS = ("id", "file", "title", "dealt", "passed_over", "told", "given", "votes", "clues", "redrawn")
_MOST_NAMED = 10  # cards or files in one message
_CLUES_IN_TABLE = 3
_CLUE_CHARACTERS_IN_TABLE = 40


def command(
    ctx: typer.Context,
    name: DeckName,
    records: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[RECORD...]", help="Records, or folders of them. Default: the library's games."),
    ] = None,
    with_bots: Annotated[bool, typer.Option("--with-bots", help="Count the moves of bots too.")] = False,
    sheet: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Draw the cards with their figures: .png, .jpg or .pdf.")
    ] = None,
    csv: Annotated[Path | None, typer.Option(metavar="FILE", help="Write the figures, for a spreadsheet.")] = None,
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """The cards that people hold and never play come first.

    Examples:
      dixit stats prototype
      dixit stats prototype --sheet playtest.png
      dixit stats prototype friday.jsonl --with-bots
    """
    library = library_with(ctx, name)
    deck = open_deck(library, name)
    paths = record_paths(library.games_folder, records or ())
    with progress_bar("Reading games") as progress:
        summary = summarise(deck, paths, with_bots, progress)
    if summary.unreadable:
        reasons = indented((error_text(ENGLISH, one.error) for one in summary.unreadable), most=_MOST_NAMED)
        warn(f"Left out {counted(len(summary.unreadable), 'file')} that could not be read as a game:{reasons}")
    if csv:
        csvfile.write(csv, _CSV_COLUMNS, map(_csv_row, summary.cards), force)
    if sheet:
        _draw(summary, sheet, force)

    tell = remark if as_json else say
    if as_json:
        say_json({"games": summary.games, "cards": [_card_document(one) for one in summary.cards]})
    elif summary.games:
        say(f"{deck.name}: {counted(summary.games, 'game')}, with the moves of {_movers(with_bots)}.\n")
        _say_cards(summary)
    if not summary.games:
        tell(f"No saved game has a move by {_movers(with_bots, 'or')} with the cards of {deck.name}.")
    if not summary.games and not records:
        tell(f"Games are read from {library.games_folder}. Name a record from elsewhere: dixit stats DECK RECORD")
    for note in _notes(summary):
        tell(note)
    if sheet:
        tell(f"Drew {sheet}.")
    if csv:
        tell(f"Wrote {csv}.")


def _movers(with_bots: bool, joined_by: str = "and") -> str:
    return f"people {joined_by} bots" if with_bots else "people"


def _card_document(one: CardSummary) -> dict[str, Any]:
    figures = one.figures
    return {
        "id": one.card.id,
        "dealt": figures.dealt,
        "told": figures.told,
        "given": figures.given,
        "votes": figures.votes,
        "passed_over": figures.passed_over,
        "clues": figures.clues,
        "redrawn": one.had_other_picture,
    }


def _csv_row(one: CardSummary) -> list[object]:
    cells = _card_document(one) | {"file": source_path(one.card), "title": one.card.title}
    cells |= {"clues": "\n".join(map(plain, one.figures.clues)), "redrawn": "yes" if one.had_other_picture else "no"}
    return [cells[column] for column in _CSV_COLUMNS]


def _row(one: CardSummary) -> list[object]:
    figures = one.figures
    latest_first = (quoted(clue, _CLUE_CHARACTERS_IN_TABLE) for clue in reversed(figures.clues))
    clues = listed(latest_first, most=_CLUES_IN_TABLE)
    return [one.card.id, figures.dealt, figures.passed_over, figures.told, figures.given, figures.votes, clues]


def _say_cards(summary: Summary) -> None:
    numbers = ["dealt", "passed over", "told", "given", "votes"]
    seen = [one for one in summary.cards if one.figures.dealt or one.figures.votes]
    say_table(["card", *numbers, "clues"], map(_row, seen), right=numbers)
    say()
    if shunned := [one.card.id for one in summary.cards if one.is_shunned]:
        say(f"Held and never played, the most often passed over first: {listed(shunned, most=_MOST_NAMED)}.")
    if unseen := [one.card.id for one in summary.cards if not one.figures.dealt and not one.figures.votes]:
        say(f"No figures yet: {listed(unseen, most=_MOST_NAMED)}.")


def _notes(summary: Summary) -> list[str]:
    notes = []
    if redrawn := [one.card.id for one in summary.cards if one.had_other_picture]:
        notes.append(f"Some games were played with an earlier picture of {listed(redrawn, most=_MOST_NAMED)}.")
    if summary.games_of_bots:
        notes.append(f"Left out {counted(summary.games_of_bots, 'game')} in which only bots moved. Add --with-bots.")
    if summary.games:
        notes.append(_caution(summary))
    return notes


def _caution(summary: Summary) -> str:
    deals = f"A card was dealt {summary.deals_per_card:.1f} times on average."
    if summary.deals_per_card >= DEALS_TO_TRUST:
        return f"{deals} Large differences mean something by now, but small ones are still chance."
    return (
        f"{deals} So few games prove little: even a good card can sit in a hand for a whole game.\n"
        f"Take these figures as hints until cards have been dealt about {DEALS_TO_TRUST} times."
    )


def _draw(summary: Summary, sheet: Path, force: bool) -> None:
    from dixit_cards.proofs.contact_sheet import Group, id_caption, write_card_sheet

    captions = {}
    shunned, played, others = [], [], []
    for one in summary.cards:
        figures = one.figures
        captions[one.card] = [
            *id_caption(one.card),
            f"dealt {figures.dealt}, votes {figures.votes}",
            f"told {figures.told}, given {figures.given}",
            f"passed over {figures.passed_over}",
        ]
        if one.is_shunned:
            shunned.append(one.card)
        elif figures.played:
            played.append(one.card)
        else:
            others.append(one.card)
    groups = [
        Group(shunned, "Held and never played"),
        Group(played, "Played, the least often first"),
        Group(others, "No chance to be played yet"),
    ]
    with progress_bar("Drawing") as progress:
        write_card_sheet(groups, sheet, force, progress, captions.__getitem__)
