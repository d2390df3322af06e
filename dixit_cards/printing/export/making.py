"""An export of cards, step by step: stage the faces, choose those to print, let the target write, and move it in."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from dixit_cards.cards import Card
from dixit_cards.decks import manifest
from dixit_cards.errors import UsageError
from dixit_cards.library.selection import choose
from dixit_cards.printing.export import wording
from dixit_cards.printing.export.changes import Changes, PrintedCard, after_reprint, compare
from dixit_cards.printing.export.folder import SPARE_FOLDER, move_in
from dixit_cards.printing.export.job import CARD_OPTIONS, Job, Maker, Written
from dixit_cards.printing.export.record import FolderRecord, read_record
from dixit_cards.printing.export.staging import (
    BACK_FOLDER,
    CARDS_FOLDER,
    StagedDeck,
    as_printed,
    frozen_deck,
    stage_deck,
    travelling_back,
)
from dixit_cards.printing.faces.files import DEFAULT_DPI
from dixit_cards.printing.targets.target import ExportRequest, Result, Target
from dixit_cards.storage.files import locked_folder, staging_folder
from dixit_cards.text import counted, listed


@dataclass(frozen=True)
class _Choice:
    ids: Sequence[str]  # of the cards to make now
    box: Sequence[PrintedCard]  # all that counts as printed afterwards
    changes: Changes | None = None  # with --changed
    staying: Sequence[str] = ()  # files of the last export that are neither replaced nor removed


def _wanted(request: ExportRequest) -> list[Card]:
    deck, only = request.deck, request.options.only
    return choose(only, deck.sets, among=deck.cards) if only else list(deck.cards)


def _files_of_target(record: FolderRecord, out: Path) -> list[str]:
    for_playing = (manifest.FILE_NAME, CARDS_FOLDER, BACK_FOLDER, SPARE_FOLDER)
    return sorted(name for name in record.files if name.split("/")[0] not in for_playing and (out / name).exists())


def _choose(
    request: ExportRequest, maker: Maker, wanted: Sequence[Card], staged: StagedDeck, before: FolderRecord, out: Path
) -> _Choice:
    ids = [card.id for card in wanted if card.picture]
    if not maker.is_on_paper:
        return _Choice(ids, before.printed)
    deck, wanted_ids = as_printed(request, staged), set(ids)
    if request.options.changed:
        changes = compare(before.printed, deck, wanted_ids)
        changed_ids = {card.id for card in changes.to_print}
        # A second run must not take away sheets that nobody has printed yet.
        staying = [] if changed_ids else _files_of_target(before, out)
        ids = [card_id for card_id in ids if card_id in changed_ids]
        return _Choice(ids, [*changes.kept, *changes.to_print], changes, staying)
    if request.options.only:
        return _Choice(ids, after_reprint(before.printed, [card for card in deck if card.id in wanted_ids]))
    return _Choice(ids, deck)


def _places(names: Sequence[str], out: Path) -> str:
    """Files in a folder of their own are named by that folder."""
    return listed(dict.fromkeys(str(out / name.split("/")[0]) for name in names))


def _lines(
    request: ExportRequest, out: Path, staged: StagedDeck, choice: _Choice, written: Written | None
) -> Iterator[str]:
    if choice.staying:
        yield f"Left as the earlier export wrote it: {_places(choice.staying, out)}. --only prints any card again."
    if written:
        yield f"Wrote {_places(written.files, out)}: {written.summary}."
    yield f"Wrote {out / manifest.FILE_NAME}: {counted(len(request.deck.cards), 'card')}, for `dixit play`."
    if staged.reduced:
        yield (
            f"Reduced {counted(staged.reduced, 'heavy picture')} to high-quality JPEG of at most "
            f"{request.options.dpi or DEFAULT_DPI} dpi. --lossless keeps every pixel, in larger files."
        )
    if written:
        yield from written.next_steps


def _export(request: ExportRequest, maker: Maker, out: Path) -> Result:
    options, wanted, lines = request.options, _wanted(request), []
    if options.preview:
        from dixit_cards.printing.export.preview import check_preview, write_preview

        check_preview(request, options.preview)
    with locked_folder(out), staging_folder(out) as work:
        before = read_record(out)
        staging, scratch = work / "export", work / "scratch"
        staged = stage_deck(request, maker, staging, scratch)
        choice = _choose(request, maker, wanted, staged, before, out)
        pieces = [staged.piece(card_id) for card_id in choice.ids]
        job = Job(request.deck.name, pieces, maker.spec, options.ids, staging, out, request.progress)
        written = maker.write(job) if pieces else None
        fronts, backs = [piece.front.face for piece in pieces], [back.face for back in job.backs]
        if options.preview and written:
            if options.preview.resolve() in {(out / name).resolve() for name in written.files}:
                raise UsageError(f"--preview {options.preview} is a file of the export itself. Name another.")
            lines.append(write_preview(request, options.preview, fronts, backs))
        elif options.preview:
            lines.append(f"No card is printed, so {options.preview} was not drawn.")
        deck, back = frozen_deck(request.deck, staged), travelling_back(staged, staging)
        left = move_in(staging, out, deck, back, before, FolderRecord(choice.staying, choice.box), request.overwrite)

    warnings = [*wording.card_warnings(wanted, fronts, backs), *wording.bleed_warnings(request.deck, options)]
    if left:
        stale = listed((str(out / name) for name in left), most=3)
        warnings.append(f"Out of date, but could not be removed: {stale}. Close any program that has them open.")
    if choice.changes:
        lines += wording.change_lines(choice.changes, before.printed, out)
        warnings += wording.change_warnings(choice.changes, before.printed, options.ids)
    return Result(
        lines=[*lines, *_lines(request, out, staged, choice, written)],
        files=[out / name for name in written.files] if written else [],
        warnings=[*warnings, *written.warnings] if written else warnings,
        manifest=out / manifest.FILE_NAME,
        pages=written.pages if written else 0,
        printed=len(pieces),
        details={
            "printed_ids": choice.ids,
            "take_out": [card.id for card in choice.changes.take_out] if choice.changes else [],
            "reduced": staged.reduced,
            "preview": options.preview if written else None,
        },
    )


def card_target(maker_for: Callable[[ExportRequest], Maker], own_options: frozenset[str]) -> Target:
    """A target that makes cards. `maker_for` reads the options, and refuses at once what cannot work."""

    def preview(request: ExportRequest, path: Path) -> Result:
        from dixit_cards.printing.export.preview import preview_alone

        return preview_alone(request, maker_for(request), _wanted(request), path)

    return Target(lambda request, out: _export(request, maker_for(request), out), CARD_OPTIONS | own_options, preview)
