"""Showing what an import did."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from dixit_cards.cards import Card
from dixit_cards.cli.output import remark, say, say_json, say_table, warn
from dixit_cards.intake.found import Why
from dixit_cards.intake.gathering import Request
from dixit_cards.intake.importing import Report
from dixit_cards.intake.placing.changes import source_path
from dixit_cards.text import counted, indented, listed, ranges, shell_word

if TYPE_CHECKING:
    from dixit_cards.intake.receiving import Received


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
