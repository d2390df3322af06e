"""One import, from the sources to the saved set: all of it, or nothing."""

import re
import tempfile
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from dixit_cards.cards import Card, CardSet, Crop, CropKind, Picture, card_id
from dixit_cards.decks.upkeep.changing import deck_outcomes, new_errors, newly_broken
from dixit_cards.errors import DixitError, UsageError
from dixit_cards.intake.advice import advice, lost_edits_warning, redrawn_deck_warnings
from dixit_cards.intake.exports import exported_cards, with_exported_tags, without_inner_exports, without_printed_copies
from dixit_cards.intake.found import Skipped, Why
from dixit_cards.intake.gathering import Gathered, Request, check_count, gather, refuse_unusable, source_files
from dixit_cards.intake.placing import updating
from dixit_cards.intake.placing.changes import SetChange, applied, overwritten_edits, source_path
from dixit_cards.intake.placing.syncing import Incoming, sync
from dixit_cards.intake.preparing import Arrival
from dixit_cards.intake.sources.listing import own_name
from dixit_cards.library.catalogue import box_of
from dixit_cards.library.editing import turned_picture
from dixit_cards.library.names import valid_name
from dixit_cards.library.selection import choose_one
from dixit_cards.library.store import Library
from dixit_cards.library.transaction import transaction
from dixit_cards.pictures.checking import faulty_cards, picture_fault
from dixit_cards.pictures.crops.choosing import shared_bleed_mm, with_bleed, with_crops, with_fresh_crops
from dixit_cards.pictures.matching.likeness import Fingerprint, fingerprints
from dixit_cards.progress import Progress, no_progress
from dixit_cards.text import indented, listed, quoted

_MOST_REMOVED_UNASKED = 0.5  # of a set's pictures. A sync that removes more was probably given the wrong folder


@dataclass(frozen=True)
class Report:
    card_set: CardSet  # as it is afterwards
    added: list[Card]
    replaced: list[Card]
    renamed: list[Card]  # whose source file has another name now
    removed: list[Card]
    back: str | None  # the source of a new back
    skipped: list[Skipped]
    warnings: list[str]

    @property
    def removes_most(self) -> bool:
        pictured_before = self.card_set.pictured - len(self.added) + len(self.removed)
        return len(self.removed) > _MOST_REMOVED_UNASKED * pictured_before


def _default_name(source: Path) -> str:
    name = own_name(source)
    return name if source.is_dir() else re.sub(r"(\.tar)?\.[^.]*$", "", name)


def _destination(library: Library, request: Request) -> CardSet:
    typed = _default_name(request.sources[0]) if request.name is None else request.name
    entry = library.find(typed) if request.update else library.lookup(typed)
    if entry is None:
        return CardSet(valid_name(typed), (), 0)
    if entry.is_deck:
        raise DixitError(f"{quoted(typed)} is taken by the deck {entry.path}. Pick another with --name.")
    card_set = library.load_set(entry)
    if card_set.pictured and not request.changes_a_set:
        raise DixitError(
            f"the set {entry.name} exists already. Add --update to add to it, --sync to make it match, "
            "or pick another --name."
        )
    return card_set


def _without_spare_blanks(library: Library, card_set: CardSet) -> CardSet:
    """An official set has as many cards as its first import, unless a recipe needs the others."""
    pictured = tuple(card for card in card_set.cards if card.picture)
    shorter = replace(card_set, cards=pictured, last_number=len(pictured))
    return card_set if shorter != card_set and newly_broken(library, shorter) else shorter


def _number_of(typed: str, card_set: CardSet) -> int:
    """A number may be that of a removed card, so it is not looked up."""
    if typed.strip().isdecimal():
        if int(typed) < 1:
            raise UsageError("--as takes a card's number, from 1, or the name of its source file.")
        return int(typed)
    return choose_one(typed, card_set).number


def _choose_back(gathered: Gathered, old_back: Picture | None) -> Arrival | None:
    """The first back that was found. A picture that is the back is no card, whatever its file is called."""
    back = gathered.backs[0] if gathered.backs else None
    picture = back.picture if back else old_back
    if picture is None:
        return None

    def is_the_back(front: Incoming) -> bool:
        return isinstance(front, Arrival) and front.picture.sha256 == picture.sha256

    others = (other for other in gathered.backs if other.picture.sha256 != picture.sha256)
    gathered.skipped += [Skipped(other.name, f"another back; {gathered.backs[0].name} is used") for other in others]
    gathered.skipped += [Skipped(one.name, "the back", Why.KNOWN) for one in gathered.fronts if is_the_back(one)]
    gathered.fronts = [front for front in gathered.fronts if not is_the_back(front)]
    return back


def _draw_preview(path: Path, gathered: Gathered, change: SetChange | None) -> list[Path]:
    from dixit_cards.intake.previewing import write_preview

    numbers = [(placement.arrival.name, number) for number, placement in change.placements.items()] if change else None
    path.parent.mkdir(parents=True, exist_ok=True)
    return write_preview(path, gathered.cuts, numbers)


def _refuse_unusable(request: Request, gathered: Gathered) -> None:
    """A preview is drawn all the same, since it helps most when no card was found."""
    try:
        refuse_unusable(request, gathered)
    except DixitError as error:
        if request.preview and _draw_preview(request.preview, gathered, None):
            raise DixitError(f"{error}\n{request.preview} shows what was read.") from error
        raise


def _turn_pictures(change: SetChange, staging: Path) -> None:
    for number, placement in change.placements.items():
        if placement.quarter_turns:
            picture = turned_picture(placement.arrival.picture, placement.quarter_turns, staging)
            change.placements[number] = replace(placement, arrival=replace(placement.arrival, picture=picture))


def _report(
    before: CardSet, after: CardSet, change: SetChange, gathered: Gathered, known: Mapping[Card, Fingerprint]
) -> Report:
    placed = {card: change.placements[card.number] for card in after.cards if card.number in change.placements}
    prints = {card: placed[card].arrival.fingerprint if card in placed else known.get(card) for card in after.cards}
    old_paths = {card.number: source_path(card) for card in before.cards}
    return Report(
        card_set=after,
        added=[card for card, placement in placed.items() if not placement.replaces],
        replaced=[card for card, placement in placed.items() if placement.replaces],
        renamed=[card for card in change.relabelled if not source_path(card).endswith(old_paths[card.number])],
        removed=change.removed,
        back=gathered.backs[0].name if gathered.backs else None,
        skipped=[*gathered.skipped, *change.skipped],
        warnings=[
            *gathered.warnings,
            *change.warnings,
            *advice(after, list(placed), {card: one for card, one in prints.items() if one}),
        ],
    )


def _check_decks(library: Library, before: CardSet, after: CardSet, change: SetChange) -> None:
    """Refuse a removal that breaks a recipe, and warn of a deck whose draw changes."""
    if {card.id for card in before.cards} == {card.id for card in after.cards} or not before.cards:
        return
    old, new = deck_outcomes(library), deck_outcomes(library, [after])
    if change.removed and (errors := new_errors(old, new)):
        gone = listed((f"{card.id} ({source_path(card)})" for card in change.removed), most=5)
        raise DixitError(
            f"nothing was changed, since a recipe would break without {gone}. "
            f"Edit the recipe, or put the file back.{indented(errors)}"
        )
    change.warnings += redrawn_deck_warnings(old, new, change.removed)


def _is_new_back(back: Arrival, card_set: CardSet) -> bool:
    old = card_set.back
    return old is None or old.sha256 != back.picture.sha256 or picture_fault(old) is not None


def _with_crops_and_bleed(
    before: CardSet, after: CardSet, change: SetChange, request: Request, progress: Progress
) -> CardSet:
    """Warnings about the crops are added to the change."""
    new_ids = {card_id(after.name, number) for number in change.placements}
    bleed_mm = shared_bleed_mm(before) if request.bleed_mm is None else request.bleed_mm
    after = with_bleed(after, new_ids, bleed_mm, back_too=after.back != before.back)
    if request.dry_run:  # no picture was written, so none can be looked at
        return with_crops(after, dict.fromkeys(new_ids, Crop(CropKind.AUTO))) if request.crop else after
    after, warnings = with_fresh_crops(after, new_ids, request.crop, progress)
    change.warnings += warnings
    return after


def _work_out(library: Library, request: Request, staging: Path, progress: Progress) -> Report:
    """All of an import but the saving. New pictures are left in `staging`."""
    before = _destination(library, request)
    faulty = faulty_cards([card for card in before.cards if card.picture])
    intact = [card for card in before.cards if card.picture and card not in faulty]

    files = source_files(request, library.root, staging)
    exported = exported_cards(request.sources, staging)
    unchanged = {checksum for card in intact for checksum in card.checksums} if request.sync else set()
    gathered = gather(
        request, without_printed_copies(without_inner_exports(files), exported), staging, unchanged, progress
    )
    _refuse_unusable(request, gathered)
    back = _choose_back(gathered, before.back)

    known = {} if request.sync else fingerprints(intact)
    if request.sync:
        change = sync(before, gathered.fronts, faulty, gathered.unread)
    elif request.as_card is not None:
        change = updating.place_one(before, gathered.arrivals, _number_of(request.as_card, before))
    else:
        change = updating.place_all(before, gathered.arrivals, known)
    if request.preview:
        _draw_preview(request.preview, gathered, change)
    if edited := overwritten_edits(change, faulty):
        change.warnings.append(lost_edits_warning(edited))
    if not request.dry_run:
        _turn_pictures(change, staging)

    after = applied(before, change)
    check_count(len(after.cards))
    if not after.pictured and not request.update:
        raise DixitError("the only picture is the back, so there are no cards to import. Name the cards too.")
    if box_of(after) and not request.update and library.find(after.name).path is None:
        after = _without_spare_blanks(library, after)
    _check_decks(library, before, after, change)
    if back and _is_new_back(back, before):
        after = replace(after, back=back.picture)
    after = with_exported_tags(after, change.placements, exported)
    after = _with_crops_and_bleed(before, after, change, request, progress)
    return _report(before, after, change, gathered, known)


def _description(request: Request, set_name: str) -> str:
    """What `undo` calls this import."""
    if request.sync:
        return f"import {set_name} --sync"
    return f"import {set_name} --update" if request.update else f"import {set_name}"


def import_set(
    library: Library, request: Request, confirm: Callable[[Report], None], progress: Progress = no_progress
) -> Report:
    """`confirm` is called before a sync removes most of a set. It may raise, to call the sync off."""
    if request.dry_run:
        with tempfile.TemporaryDirectory() as scratch:
            return _work_out(library, request, Path(scratch), progress)
    with transaction(library) as change:
        report = _work_out(library, request, change.staging, progress)
        change.description = _description(request, report.card_set.name)
        if report.removes_most:
            confirm(report)
        change.save_set(report.card_set)
    return report
