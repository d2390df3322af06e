"""One import, from the sources to the saved set: all of it, or nothing."""

import re
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from dixit_cards import limits
from dixit_cards.cards import Card, CardSet
from dixit_cards.decks.upkeep import newly_broken
from dixit_cards.errors import DixitError
from dixit_cards.intake.advice import advice
from dixit_cards.intake.extracting import Cutting, extract
from dixit_cards.intake.found import Found, Remark, Skipped, Why, Yielded
from dixit_cards.intake.placing import updating
from dixit_cards.intake.preparing import Arrival, prepare
from dixit_cards.intake.sources.listing import Kind, SourceFile, list_sources, own_name
from dixit_cards.library.catalogue import CATALOGUE
from dixit_cards.library.editing import turned_picture
from dixit_cards.library.names import valid_name
from dixit_cards.library.store import Library
from dixit_cards.library.transaction import Transaction, transaction
from dixit_cards.pictures.checking import picture_fault
from dixit_cards.pictures.formats import FORMAT_NAMES
from dixit_cards.pictures.matching.likeness import fingerprints
from dixit_cards.progress import Progress, no_progress
from dixit_cards.text import counted, indented, listed, quoted
from dixit_cards.workers import in_parallel


@dataclass(frozen=True)
class Request:
    sources: Sequence[Path]
    name: str | None = None
    back: Path | None = None
    cutting: Cutting = Cutting()  # noqa: RUF009 - it is frozen
    update: bool = False
    number: int | None = None  # the card that the one picture is for
    skip_bad: bool = False
    dry_run: bool = False


@dataclass(frozen=True)
class Report:
    card_set: CardSet
    added: list[Card]
    replaced: list[Card]
    back: str | None  # the source of a new back
    skipped: list[Skipped]
    warnings: list[str]


def _default_name(source: Path) -> str:
    name = own_name(source)
    return name if source.is_dir() else re.sub(r"(\.tar)?\.[^.]*$", "", name)


def _destination(library: Library, request: Request) -> CardSet:
    typed = _default_name(request.sources[0]) if request.name is None else request.name
    entry = library.lookup(typed)
    if entry is None:
        if request.update:
            library.find(typed)  # says that there is none, and names the nearest
        return CardSet(valid_name(typed), (), 0)
    if entry.is_deck:
        raise DixitError(f"{quoted(typed)} is taken by the deck {entry.path}. Pick another with --name.")
    card_set = library.load_set(entry)
    if card_set.pictured and not request.update:
        raise DixitError(f"the set {entry.name} exists already. Add --update to add to it, or pick another --name.")
    return card_set


def _without_spare_blanks(library: Library, card_set: CardSet) -> CardSet:
    """An official set has as many cards as its first import, unless a recipe needs the others."""
    pictured = tuple(card for card in card_set.cards if card.picture)
    shorter = replace(card_set, cards=pictured, last_number=len(pictured))
    return card_set if shorter != card_set and newly_broken(library, shorter) else shorter


@contextmanager
def _workplace(library: Library, dry_run: bool) -> Iterator[tuple[Path, Transaction | None]]:
    if dry_run:
        with tempfile.TemporaryDirectory() as folder:
            yield Path(folder), None
    else:
        with transaction(library) as change:
            yield change.staging, change


def _check_count(count: int) -> None:
    if count > limits.CARDS_PER_SET:
        raise DixitError(f"more than the limit of {limits.CARDS_PER_SET:,} cards in one set. Import them as several.")


def _counted(yielded: Iterable[Yielded]) -> Iterator[Yielded]:
    count = 0
    for item in yielded:
        count += isinstance(item, Found) and not item.is_back
        _check_count(count)
        yield item


def _gather(library: Library, request: Request, staging: Path, progress: Progress) -> list[Arrival | Skipped | Remark]:
    if request.back and not request.back.is_file():
        raise DixitError(f"--back {request.back}: no such file. Check the path.")
    files = list_sources(request.sources, library.root, staging)
    kinds = [file.kind for file in files if isinstance(file, SourceFile)]
    _check_count(len(kinds) - 1)  # one may be the back
    one_each = request.cutting == Cutting() and Kind.PDF not in kinds

    def everything() -> Iterator[Yielded]:
        if request.back:
            yield Found(own_name(request.back), request.back, is_back=True)
        yield from _counted(extract(files, request.cutting, staging))

    def prepared(item: Yielded) -> Arrival | Skipped | Remark:
        return prepare(item, staging, not request.dry_run, request.update) if isinstance(item, Found) else item

    return list(in_parallel(prepared, everything(), progress, (len(files) + bool(request.back)) * one_each))


def _refuse_bad(request: Request, skipped: Sequence[Skipped], arrivals: Sequence[Arrival]) -> None:
    bad = [f"{one.name}: {one.reason}" for one in skipped if one.why is Why.BAD]
    if bad and not (request.skip_bad and arrivals):
        mend = "Mend or remove them" + (", or add --skip-bad to go on without them" if arrivals else "")
        raise DixitError(f"{counted(len(bad), 'file')} cannot be read, so nothing was imported. {mend}.{indented(bad)}")
    if not any(request.update or not arrival.is_back for arrival in arrivals):
        seen = indented((f"{one.name}: {one.reason}" for one in skipped), most=5)
        where = listed(map(str, request.sources), most=3)
        raise DixitError(f"no cards in {where}. Import takes pictures ({FORMAT_NAMES}) and PDFs.{seen}")


def _is_intact(card: Card) -> bool:
    return card.picture is not None and not picture_fault(card.picture)


def import_set(library: Library, request: Request, progress: Progress = no_progress) -> Report:
    with _workplace(library, request.dry_run) as (staging, change):
        before = _destination(library, request)
        gathered = _gather(library, request, staging, progress)
        arrivals = [item for item in gathered if isinstance(item, Arrival)]
        skipped = [item for item in gathered if isinstance(item, Skipped)]
        _refuse_bad(request, skipped, arrivals)
        backs = [arrival for arrival in arrivals if arrival.is_back]
        fronts = [arrival for arrival in arrivals if not arrival.is_back]
        others = (back for back in backs if back.picture.sha256 != backs[0].picture.sha256)
        skipped += [Skipped(other.name, f"another back; {backs[0].name} is used") for other in others]

        known = fingerprints([card for card in before.cards if _is_intact(card)])
        plan = (
            updating.plan_one(before, fronts, request.number)
            if request.number
            else updating.plan(before, fronts, known)
        )
        for number, placement in plan.placements.items():
            if placement.quarter_turns and not request.dry_run:
                picture = turned_picture(placement.arrival.picture, placement.quarter_turns, staging)
                plan.placements[number] = replace(placement, arrival=replace(placement.arrival, picture=picture))
        after = updating.applied(before, plan.placements)
        _check_count(len(after.cards))
        if after.name in CATALOGUE and not request.update and library.find(after.name).path is None:
            after = _without_spare_blanks(library, after)
        if backs:
            after = replace(after, back=backs[0].picture)

        new = {card: plan.placements[card.number] for card in after.cards if card.number in plan.placements}
        prints = {card: new[card].arrival.fingerprint if card in new else known.get(card) for card in after.cards}
        warnings = [item.text for item in gathered if isinstance(item, Remark)]
        if any(one.why is Why.BAD for one in skipped):
            warnings.append("No number is kept for a file that was left out. Once mended, it joins with --update.")
        warnings += advice(after, list(new), {card: one for card, one in prints.items() if one})
        if change:
            change.save_set(after)
    return Report(
        after,
        [card for card, placement in new.items() if not placement.replaces],
        [card for card, placement in new.items() if placement.replaces],
        backs[0].name if backs else None,
        [*skipped, *plan.skipped],
        warnings,
    )
