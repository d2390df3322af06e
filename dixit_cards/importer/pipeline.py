"""One import, from the sources to the saved set: all of it, or nothing. The steps follow `import_set` in order."""

import re
import tempfile
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path

from dixit_cards import limits
from dixit_cards.cards import Card, CardSet, Crop, CropKind, Picture, card_id
from dixit_cards.cutting.cuts import Page, dump_pages
from dixit_cards.cutting.found import Found, Kind, Skipped, SourceFile, Why
from dixit_cards.decks.changes import BrokenDeckError, foreseen, transaction
from dixit_cards.errors import DixitError, UsageError
from dixit_cards.importer.origin import is_origin, remember_places, remembered_sources, with_origin
from dixit_cards.importer.plan import (
    FILE_NAME,
    Cutting,
    DoubtError,
    Plan,
    Remembered,
    dump_memory,
    plan_cuts,
    recall,
    stop_on_doubt,
)
from dixit_cards.importer.preview import write_preview
from dixit_cards.importer.report import Report, advice, lost_edits_warning
from dixit_cards.importer.sources import card_sources, own_name, tables_among, with_exported_tags
from dixit_cards.importer.sync import Incoming, KnownFile, sync
from dixit_cards.importer.update import SetChange, applied, overwritten_edits, place_all, place_one
from dixit_cards.library.catalogue import box_of
from dixit_cards.library.identity import KnownArt
from dixit_cards.library.selection import choose_one, source_file, source_path
from dixit_cards.library.store import Library, valid_name
from dixit_cards.library.transaction import with_undone_cards
from dixit_cards.maintenance.crops import shared_bleed_mm, with_bleed, with_crops, with_fresh_crops
from dixit_cards.maintenance.edits import turned_picture
from dixit_cards.pictures.fingerprints import Fingerprint
from dixit_cards.pictures.formats import (
    FORMAT_NAMES,
    PictureError,
    faulty_cards,
    picture_fault,
)
from dixit_cards.pictures.preparation import Arrival, is_from_camera, known_checksum, prepare
from dixit_cards.storage.files import sha256_of, write_atomic
from dixit_cards.text import counted, indented, listed, quoted
from dixit_cards.workers import Progress, in_parallel, no_progress


@dataclass(frozen=True)
class Request:
    """An import as it was asked for."""

    sources: Sequence[Path]
    name: str | None = None
    back: Path | None = None
    cutting: Cutting = field(default_factory=Cutting)
    cuts: Sequence[Page] = ()  # that a person gave. They are used as they stand
    takes_guess: bool = False  # even where the cuts are in doubt
    update: bool = False
    sync: bool = False
    as_card: str | None = None  # the card that the one picture is for
    crop: bool = False
    bleed_mm: float | None = None  # that the pictures carry already
    skip_bad: bool = False
    dry_run: bool = False
    preview: Path | None = None  # only with `dry_run`

    @property
    def changes_a_set(self) -> bool:
        return self.update or self.sync


@dataclass
class _Gathered:
    fronts: list[Incoming] = field(default_factory=list)
    backs: list[Arrival] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)  # files that are there, but are damaged or were not opened
    warnings: list[str] = field(default_factory=list)
    checksums: dict[Path, str] = field(default_factory=dict)  # of the files that were read whole

    @property
    def arrivals(self) -> list[Arrival]:
        return [front for front in self.fronts if isinstance(front, Arrival)]


def import_set(
    library: Library, request: Request, confirm: Callable[[Report], None], progress: Progress = no_progress
) -> Report:
    """`confirm` is called before a sync loses most of a set's art. It may raise, to call the sync off."""
    request = _with_sources(library, request)
    if request.dry_run:
        with tempfile.TemporaryDirectory() as scratch:
            report, _ = _work_out(library, request, Path(scratch), progress)
        library.listener(foreseen(library, [report.card_set]))
        return report
    with transaction(library) as change:
        report, memory = _work_out(library, request, change.staging, progress)
        change.description = _description(request, report.card_set.name)
        if report.loses_most:
            confirm(report)
        change.save_set(report.card_set)
        if memory and (folder := library.find(report.card_set.name).path):
            change.write_file(folder / FILE_NAME, dump_memory(memory))
        if is_origin(request.sources, report.card_set, library):
            remember_places(request.sources, library)
    return report


def propose(library: Library, request: Request, scratch: Path, progress: Progress = no_progress) -> Plan:
    """The pages of an import with their cuts and doubts. Nothing is stored, and `scratch` must outlive the plan."""
    request = _with_sources(library, request)
    files, _ = card_sources(request.sources, library.root, scratch)
    return _plan(request, files, _memory(library, request), scratch, progress)


def propose_for_review(library: Library, request: Request, scratch: Path, progress: Progress = no_progress) -> Plan:
    """As `propose`, but what no cut can mend is refused now, before a person has spent work on the cuts."""
    _destination(library, _with_sources(library, request))
    plan = propose(library, request, scratch, progress)
    if not plan.pages:
        _refuse_unusable(request, _Gathered(skipped=plan.skipped))
    _refuse_damaged(request, plan.skipped, has_pictures=True)
    return plan


def save_cuts(library: Library, request: Request, path: Path, progress: Progress = no_progress) -> Plan:
    """Even doubtful cuts are written, and pages with none."""
    with tempfile.TemporaryDirectory() as scratch:
        plan = propose(library, request, Path(scratch), progress)
        if not plan.pages:
            _refuse_unusable(request, _Gathered(skipped=plan.skipped))
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomic(path, dump_pages(plan.pages))
        if request.preview:
            write_preview(request.preview, plan)
    return plan


def _with_sources(library: Library, request: Request) -> Request:
    if request.sync and request.name and not request.sources:
        return replace(request, sources=remembered_sources(library.load_set(library.find(request.name)), library))
    return request


def _memory(library: Library, request: Request) -> list[Remembered]:
    entry = library.lookup(_typed_name(request)) if request.changes_a_set else None
    return recall(entry.path) if entry and not entry.is_deck else []


def _plan(
    request: Request, files: list[SourceFile | Skipped], memory: list[Remembered], scratch: Path, progress: Progress
) -> Plan:
    return plan_cuts(
        _card_files(request, files),
        request.cutting,
        scratch,
        typed=request.cuts,
        memory=memory,
        has_back=request.back is not None,
        keep_landscape=request.crop,
        progress=progress,
    )


def _work_out(library: Library, request: Request, staging: Path, progress: Progress) -> tuple[Report, list[Remembered]]:
    """All of an import but the saving, and the cuts that the set is to remember. New pictures are left in `staging`."""
    before = _destination(library, request)
    faulty = faulty_cards([card for card in before.cards if card.picture])
    intact = [card for card in before.cards if card.picture and card not in faulty]

    files, exported = card_sources(request.sources, library.root, staging)
    memory = _memory(library, request)
    plan = _plan(request, files, memory, staging, progress)
    if not (request.takes_guess or request.preview):
        stop_on_doubt(plan)
    unchanged = {checksum for card in intact for checksum in card.checksums} if request.sync else set()
    gathered = _gather(request, plan, before, staging, unchanged, progress)
    gathered.unread += [file.name for file in files if isinstance(file, Skipped) and file.why is Why.LEFT_OUT]
    _refuse_with_preview(request, plan, gathered)
    checksums = {one.name: one.original for one in (*gathered.fronts, *gathered.backs)}
    back = _choose_back(gathered, before.back)

    art = KnownArt(intact)
    if request.sync:
        change = sync(before, gathered.fronts, faulty, gathered.unread)
    elif request.as_card is not None:
        change = place_one(before, gathered.arrivals, _number_of(request.as_card, before))
    else:
        change = place_all(before, gathered.arrivals, faulty, _photos(files) if intact else (), art)
    if request.preview:
        write_preview(request.preview, plan, [(one.arrival.name, number) for number, one in change.placements.items()])
    if edited := overwritten_edits(before, change, faulty):
        change.warnings.append(lost_edits_warning(edited))
    if not request.dry_run:
        _turn_pictures(change, staging)

    after = applied(before, change)
    _check_count(len(after.cards))
    if not after.pictured and not request.update:
        raise DixitError("the only picture is the back, so there are no cards to import. Name the cards too.")
    if box_of(after) and not request.update and library.find(after.name).path is None:
        after = _without_spare_blanks(library, after)
    if back and _is_new_back(back, before):
        after = replace(after, back=back.picture)
    after = with_exported_tags(after, change.placements, exported)
    after = _with_crops_and_bleed(before, after, change, request, progress)
    is_own_source = is_origin(request.sources, before, library)
    if request.sources and (request.sync or not before.pictured):
        after = with_origin(after, request.sources, library, files, gathered.checksums)
    elif is_own_source:
        taken = {source_file(card) for card in after.cards if card.number in change.placements}
        after = with_origin(after, request.sources, library, files, gathered.checksums, only=taken)
    report = _report(request, before, after, change, gathered, {} if request.sync else art.prints(intact))
    report = _with_tables(replace(report, lost=_lost_art(before, change, is_own_source)), request, files, library)
    return report, plan.to_remember(checksums, memory, request.sync)


def _with_tables(report: Report, request: Request, files: Sequence[SourceFile | Skipped], library: Library) -> Report:
    tables, warnings = tables_among(request.sources, files)
    report = replace(report, warnings=[*report.warnings, *warnings])
    if not tables:
        return report
    from dixit_cards.importer.table import with_tables  # few folders have a table

    is_own = is_origin(request.sources, report.card_set, library)
    merged = with_tables(report.card_set, tables, [file.name for file in files], is_own)
    return replace(
        report,
        card_set=merged.card_set,
        reworded=merged.changes,
        skipped=[one for one in report.skipped if one.name not in tables],
        remarks=merged.remarks,
        warnings=[*report.warnings, *merged.warnings],
    )


def _lost_art(before: CardSet, change: SetChange, is_own_source: bool) -> list[Card]:
    """In the set's own folder, people redraw as much as they like. Only if nothing is left is it in doubt too."""
    lost = [*change.removed, *change.redrawn]
    is_in_doubt = not is_own_source or len(lost) == before.pictured
    return lost if is_in_doubt and before.pictured > 1 else change.removed


def _photos(files: Sequence[SourceFile | Skipped]) -> set[str]:
    pictures = (file for file in files if isinstance(file, SourceFile) and file.kind is Kind.PICTURE)
    return {file.name for file in pictures if is_from_camera(file.path)}


def _description(request: Request, set_name: str) -> str:
    """What `undo` calls this import."""
    if request.sync:
        return f"import {set_name} --sync"
    return f"import {set_name} --update" if request.update else f"import {set_name}"


def _typed_name(request: Request) -> str:
    return _default_name(request.sources[0]) if request.name is None else request.name


def _destination(library: Library, request: Request) -> CardSet:
    typed = _typed_name(request)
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
    return with_undone_cards(library, card_set, may_return=request.sync)


def _default_name(source: Path) -> str:
    name = own_name(source)
    return name if source.is_dir() else re.sub(r"(\.tar)?\.[^.]*$", "", name)


def _card_files(request: Request, files: list[SourceFile | Skipped]) -> list[SourceFile | Skipped]:
    if request.back and not request.back.is_file():
        raise DixitError(f"--back {request.back}: no such file. Check the path.")
    _check_count(sum(isinstance(file, SourceFile) for file in files) - 1)  # one may be the back
    if back := request.back:
        return [file for file in files if not (isinstance(file, SourceFile) and file.path.samefile(back))]
    return files


def _check_count(cards: int) -> None:
    if cards > limits.CARDS_PER_SET:
        raise DixitError(f"more than the limit of {limits.CARDS_PER_SET:,} cards in one set. Import them as several.")


def _gather(
    request: Request, plan: Plan, before: CardSet, staging: Path, known: set[str], progress: Progress
) -> _Gathered:
    """A file whose checksum is `known` is not decoded."""

    def prepared(item: Found | KnownFile | Skipped) -> Incoming | Skipped:
        if not isinstance(item, Found):
            return item
        if known and not item.is_back:
            checksum = gathered.checksums[item.content] = sha256_of(item.content)
            if (found := checksum if checksum in known else known_checksum(checksum)) and found in known:
                return KnownFile(item.name, found)
        try:
            arrival = prepare(
                item.name,
                item.content,
                staging,
                is_back=item.is_back,
                detailed=request.changes_a_set or request.cutting.scan,
            )
        except PictureError as error:
            return Skipped(item.name, str(error), Why.BAD)
        gathered.checksums[item.content] = arrival.file_checksum
        return arrival

    gathered = _Gathered(warnings=list(plan.warnings))
    if request.preview and not request.takes_guess:
        gathered.warnings += [f"In doubt, so it needs --yes or another way: {line}" for line in plan.doubt_lines()]
    cuts = [cut for page in plan.pages for cut in page.cuts]
    _check_count(sum(not cut.back for cut in cuts))
    backs = [Found(own_name(request.back), request.back, is_back=True)] if request.back else []
    found = chain(backs, plan.cut_out(before if request.sync else None, known))
    for item in in_parallel(prepared, found, progress, len(backs) + len(cuts) + len(plan.skipped)):
        if isinstance(item, Skipped):
            gathered.skipped.append(item)
        elif isinstance(item, Arrival) and item.is_back:
            gathered.backs.append(item)
        else:
            gathered.fronts.append(item)
    gathered.unread += [one.name for one in gathered.skipped if one.why in (Why.BAD, Why.NO_CARD)]
    return gathered


def _refuse_with_preview(request: Request, plan: Plan, gathered: _Gathered) -> None:
    """A preview is drawn all the same, since it helps most when no card was found."""
    try:
        _refuse_unusable(request, gathered)
    except DixitError as error:
        if request.preview and write_preview(request.preview, plan):
            raise DixitError(f"{error}\n{request.preview} shows what was read.") from error
        raise


def _refuse_damaged(request: Request, skipped: Sequence[Skipped], has_pictures: bool) -> None:
    bad = [f"{one.name}: {one.reason}" for one in skipped if one.why is Why.BAD]
    if bad and not (request.skip_bad and has_pictures):
        mend = "Mend or remove what is listed" + (", or add --skip-bad to go on without it" if has_pictures else "")
        raise DixitError(f"{counted(len(bad), 'file')} cannot be read, so nothing was imported. {mend}.{indented(bad)}")


def _refuse_unusable(request: Request, gathered: _Gathered) -> None:
    _refuse_damaged(request, gathered.skipped, has_pictures=bool(gathered.fronts or gathered.backs))
    if not request.sync and any(one.why is Why.BAD for one in gathered.skipped):
        gathered.warnings.append("No number is kept for a file that was left out. Once mended, it joins with --update.")
    if not gathered.fronts and not (request.update and gathered.backs):
        seen = indented((f"{one.name}: {one.reason}" for one in gathered.skipped), most=5)
        where = listed(map(str, request.sources), most=3)
        if empty := [f"{one.name}: {one.reason}" for one in gathered.skipped if one.why is Why.NO_CARD]:
            raise DoubtError(
                f"no card was found in {where}, so nothing was imported.{indented(empty, most=5)}\n"
                "--review lets you draw the cuts in your browser. --save-cuts FILE writes a file to type them in."
            )
        raise DixitError(f"no cards in {where}. Import takes pictures ({FORMAT_NAMES}) and PDFs.{seen}")


def _choose_back(gathered: _Gathered, old_back: Picture | None) -> Arrival | None:
    """The first back that was found. A picture that is the back is no card, whatever its file is called."""
    back = gathered.backs[0] if gathered.backs else None
    picture = back.picture if back else old_back
    if picture is None:
        return None

    def is_the_back(front: Incoming) -> bool:
        return isinstance(front, Arrival) and picture.sha256 in front.checksums

    others = (other for other in gathered.backs if other.picture.sha256 != picture.sha256)
    gathered.skipped += [Skipped(other.name, f"another back; {gathered.backs[0].name} is used") for other in others]
    gathered.skipped += [Skipped(one.name, "the back", Why.KNOWN) for one in gathered.fronts if is_the_back(one)]
    gathered.fronts = [front for front in gathered.fronts if not is_the_back(front)]
    return back


def _number_of(typed: str, card_set: CardSet) -> int:
    """A number may be that of a removed card, so it is not looked up."""
    if typed.strip().isdecimal():
        if int(typed) < 1:
            raise UsageError("--as takes a card's number, from 1, or the name of its source file.")
        return int(typed)
    return choose_one(typed, card_set).number


def _turn_pictures(change: SetChange, staging: Path) -> None:
    for number, placement in change.placements.items():
        if placement.quarter_turns:
            picture = turned_picture(placement.arrival.picture, placement.quarter_turns, staging)
            change.placements[number] = replace(placement, arrival=replace(placement.arrival, picture=picture))


def _without_spare_blanks(library: Library, card_set: CardSet) -> CardSet:
    """An official set has as many cards as its first import, unless a recipe needs the others."""
    pictured = tuple(card for card in card_set.cards if card.picture)
    shorter = replace(card_set, cards=pictured, last_number=len(pictured))
    try:
        foreseen(library, [shorter])
    except BrokenDeckError:
        return card_set
    return shorter


def _is_new_back(back: Arrival, card_set: CardSet) -> bool:
    old = card_set.back
    return old is None or old.sha256 not in back.checksums or picture_fault(old) is not None


def _with_crops_and_bleed(
    before: CardSet, after: CardSet, change: SetChange, request: Request, progress: Progress
) -> CardSet:
    """Warnings about the crops are added to the change."""
    new_ids = {card_id(after.name, number) for number, one in change.placements.items() if not one.has_returned}
    bleed_mm = shared_bleed_mm(before) if request.bleed_mm is None else request.bleed_mm
    after = with_bleed(after, new_ids, bleed_mm, back_too=after.back != before.back)
    if request.dry_run:  # choosing a crop is slow, and changes nothing that a dry run tells
        return with_crops(after, dict.fromkeys(new_ids, Crop(CropKind.AUTO))) if request.crop else after
    after, warnings = with_fresh_crops(after, new_ids, request.crop, progress)
    change.warnings += warnings
    return after


def _report(
    request: Request,
    before: CardSet,
    after: CardSet,
    change: SetChange,
    gathered: _Gathered,
    known: Mapping[Card, Fingerprint],
) -> Report:
    placed = {card: change.placements[card.number] for card in after.cards if card.number in change.placements}
    prints = {**known, **{card: placement.arrival.fingerprint for card, placement in placed.items()}}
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
            *advice(after, list(placed), {card: prints[card] for card in after.cards if card in prints}),
        ],
        is_sync=request.sync,
        dry_run=request.dry_run,
        preview=request.preview,
    )
