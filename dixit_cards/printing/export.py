"""One export: stage the faces, choose those to print, let the target write, and move it all into the folder.

The steps follow `_export_cards` in order. The folder is not touched until every file is ready.
"""

import shutil
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image

from dixit_cards.cards import Card, Picture, id_ranges
from dixit_cards.decks import manifest
from dixit_cards.decks.deck import Deck
from dixit_cards.errors import DixitError, UsageError
from dixit_cards.library.selection import choose
from dixit_cards.library.store import Library
from dixit_cards.pictures.formats import GOOD_DPI, require_pictures
from dixit_cards.printing.backs import Back, choose_backs, make_backs
from dixit_cards.printing.faces import (
    DEFAULT_DPI,
    VERIFY_HINT,
    Face,
    Quality,
    StagedFace,
    UnusablePictureError,
    preview_image,
    stage_face,
    unstaged_face,
)
from dixit_cards.printing.folder import SPARE_FOLDER, FolderRecord, move_in, read_record
from dixit_cards.printing.reprints import (
    Changes,
    PrintedCard,
    after_reprint,
    change_lines,
    change_warnings,
    compare,
    describe,
)
from dixit_cards.printing.style import Options, flag_of
from dixit_cards.printing.targets.target import (
    CARD_OPTIONS,
    CardToMake,
    ExportRequest,
    Job,
    Maker,
    Result,
    Target,
    TargetRow,
    Written,
)
from dixit_cards.proofs import check_proof_path
from dixit_cards.proofs.contact_sheet import Group, draw_card_sheet, id_caption
from dixit_cards.storage.files import staging_folder
from dixit_cards.storage.locks import locked_folder
from dixit_cards.text import counted, listed, shell_word
from dixit_cards.workers import in_parallel

CARDS_FOLDER, BACK_FOLDER = "cards", "backs"  # within the export's folder
_PREVIEW_PX = 420  # on a card's longer side


@dataclass(frozen=True)
class _StagedDeck:
    fronts: Mapping[str, StagedFace]  # by id: every card that has a picture
    backs: Mapping[str, Back]  # by set
    back_faces: Mapping[Back, StagedFace]

    @property
    def reduced(self) -> int:
        """How many heavy pictures were reduced."""
        return sum(face.is_reduced for face in (*self.fronts.values(), *self.back_faces.values()))

    def piece(self, card_id: str) -> CardToMake:
        back = self.backs.get(Card(card_id).set_name)
        return CardToMake(self.fronts[card_id], self.back_faces[back] if back else None)


@dataclass(frozen=True)
class _Choice:
    ids: Sequence[str]  # of the cards to make now
    box: Sequence[PrintedCard]  # all that counts as printed afterwards
    changes: Changes | None = None  # with --changed
    staying: Sequence[str] = ()  # files of the last export that are neither replaced nor removed


def run_target(row: TargetRow, request: ExportRequest, out: Path | None) -> Result:
    """Where every export starts. With no folder, only a preview is drawn."""
    name, target = row.name, row.target
    idle = [option for option in request.options.given() if option not in target.options]
    request = replace(request, options=request.options.without(idle))
    if out is not None:
        _refuse_unfit_folder(request.library, out)
        result = target.export(request, out)
    elif target.preview and request.options.preview:
        result = target.preview(request, request.options.preview)
    else:
        raise UsageError(f"--for {name} has no preview. Name the folder to write into, with --out DIR.")
    about_idle = [f"{flag_of(option)} has no effect with --for {name}." for option in idle]
    return replace(result, warnings=[*about_idle, *result.warnings])


def _refuse_unfit_folder(library: Library, out: Path) -> None:
    if out.resolve() == library.root.resolve() or out.resolve().is_relative_to(library.sets_folder.resolve()):
        raise DixitError(f"--out {out} is the library's own folder. Name another.")
    if out.exists() and not out.is_dir():
        raise DixitError(f"--out {out} is a file. Name a folder.")


def card_target(maker_for: Callable[[ExportRequest], Maker], own_options: frozenset[str]) -> Target:
    """A target that makes cards. `maker_for` reads the options, and refuses at once what cannot work."""
    return Target(
        export=lambda request, out: _export_cards(request, maker_for(request), out),
        options=CARD_OPTIONS | own_options,
        preview=lambda request, path: _preview_alone(request, maker_for(request), _wanted(request), path),
    )


def _export_cards(request: ExportRequest, maker: Maker, out: Path) -> Result:
    options, wanted = request.options, _wanted(request)
    lines: list[str] = []
    if options.preview:
        check_proof_path(options.preview, "--preview", request.overwrite)
    with locked_folder(out), staging_folder(out) as work:
        before = read_record(out)
        staging, scratch = work / "export", work / "scratch"
        staged = _stage_deck(request, maker, staging, scratch)
        choice = _choose(request, maker, wanted, staged, before, out)
        pieces = [staged.piece(card_id) for card_id in choice.ids]
        job = Job(request.deck.name, pieces, maker.spec, options.ids, staging, out, request.progress)
        written = maker.write(job) if pieces else None
        fronts, backs = [piece.front.face for piece in pieces], [back.face for back in job.backs]
        if options.preview and written:
            if options.preview.resolve() in {(out / name).resolve() for name in written.files}:
                raise UsageError(f"--preview {options.preview} is a file of the export itself. Name another.")
            lines.append(_write_preview(request, options.preview, fronts, backs))
        elif options.preview:
            lines.append(f"No card is printed, so {options.preview} was not drawn.")
        deck, back = _frozen_deck(request.deck, staged), _travelling_back(staged, staging)
        left = move_in(staging, out, deck, back, before, FolderRecord(choice.staying, choice.box), request.overwrite)

    warnings = [*_card_warnings(wanted, fronts, backs), *_bleed_warnings(request.deck, options)]
    if left:
        stale = listed((str(out / name) for name in left), most=3)
        warnings.append(f"Out of date, but could not be removed: {stale}. Close any program that has them open.")
    if choice.changes:
        lines += change_lines(choice.changes, before.printed, out)
        warnings += change_warnings(choice.changes, before.printed, options.ids)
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


def _wanted(request: ExportRequest) -> list[Card]:
    deck, only = request.deck, request.options.only
    return choose(only, deck.sets, among=deck.cards) if only else list(deck.cards)


def _stage_deck(request: ExportRequest, maker: Maker, staging: Path, scratch: Path) -> _StagedDeck:
    """Write `cards/`. What only the target needs goes into `scratch`."""
    (staging / CARDS_FOLDER).mkdir(parents=True)
    scratch.mkdir()
    quality = Quality(request.options.dpi or DEFAULT_DPI, request.options.lossless)
    backs = _backs_of(request, maker, scratch)
    back_faces = {}
    for back in dict.fromkeys(backs.values()):
        shown_stem = None if back.is_plain else scratch / f"{back.card.id}.shown"
        back_faces[back] = stage_face(back.card, back.spec, quality, shown_stem, scratch / back.card.id)

    def stage(card: Card) -> StagedFace:
        stem = card.id.replace("/", "-")
        return stage_face(card, maker.spec, quality, staging / CARDS_FOLDER / stem, scratch / stem)

    cards = _pictured(request.deck.cards, request.options.has_bleed_mm)
    with _naming_every_fault(request.deck):
        fronts = {staged.face.card.id: staged for staged in in_parallel(stage, cards, request.progress, len(cards))}
    return _StagedDeck(fronts, backs, back_faces)


def _backs_of(request: ExportRequest, maker: Maker, scratch: Path) -> dict[str, Back]:
    options = request.options
    if options.back is not None and options.back_text is not None:
        raise UsageError("--back and --back-text each give the back. Keep one of them.")
    if not maker.has_backs:
        return {}
    sources = choose_backs(request.library, request.deck, options.back, options.back_text)
    return make_backs(sources, maker.spec, options.has_bleed_mm, scratch)


def _pictured(cards: Sequence[Card], has_bleed_mm: float | None) -> list[Card]:
    """The cards that have a picture, each with the bleed that --has-bleed gives it."""
    if has_bleed_mm is None:
        return [card for card in cards if card.picture]
    return [replace(card, picture=replace(card.picture, bleed_mm=has_bleed_mm)) for card in cards if card.picture]


@contextmanager
def _naming_every_fault(deck: Deck) -> Iterator[None]:
    """The work stops at the first missing or changed picture, but the message lists them all."""
    try:
        yield
    except UnusablePictureError:
        require_pictures(deck.name, deck.cards, VERIFY_HINT)
        raise


def _choose(
    request: ExportRequest, maker: Maker, wanted: Sequence[Card], staged: _StagedDeck, before: FolderRecord, out: Path
) -> _Choice:
    ids = [card.id for card in wanted if card.picture]
    if not maker.is_on_paper:
        return _Choice(ids, before.printed)
    deck, wanted_ids = _as_printed(request, staged), set(ids)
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


def _as_printed(request: ExportRequest, staged: _StagedDeck) -> list[PrintedCard]:
    back_names = {
        set_name: f"drawn: {back.design.words or ''}" if back.design else staged.back_faces[back].checksum
        for set_name, back in staged.backs.items()
    }
    options = request.options
    return [
        describe(front.face, front.checksum, back_names.get(front.face.card.set_name, ""), options.ids, options.draft)
        for front in staged.fronts.values()
    ]


def _files_of_target(record: FolderRecord, out: Path) -> list[str]:
    for_playing = (manifest.FILE_NAME, CARDS_FOLDER, BACK_FOLDER, SPARE_FOLDER)
    return sorted(name for name in record.files if name.split("/")[0] not in for_playing and (out / name).exists())


def _write_preview(request: ExportRequest, path: Path, fronts: Sequence[Face], backs: Sequence[Face]) -> str:
    """Returns a line for the user."""
    faces = {face.card.id: face for face in (*fronts, *backs)}
    front_ids, spec = {face.card.id for face in fronts}, fronts[0].spec

    def captions(card: Card) -> list[str]:
        faults = ", ".join(_faults(faces[card.id]))
        return [*id_caption(card), faults] if faults else id_caption(card)

    def tile(card: Card, size_px: tuple[int, int]) -> Image.Image:
        return preview_image(faces[card.id], size_px, request.options.ids and card.id in front_ids)

    cards = Group([face.card for face in faces.values()], f"Cut to {spec.size}. The dashes mark the safe zone.")
    width, height = map(round, spec.size.scaled(_PREVIEW_PX / max(spec.size)))
    draw_card_sheet([cards], path, request.progress, captions, tile, (width, height))
    return f"Drew {path}: {counted(len(fronts), 'card')} as cut. What matters should lie inside the dashed line."


def _faults(face: Face) -> Iterator[str]:
    if face.fitting.has_bars:
        yield "has bars"
    if round(face.fitting.dpi) < GOOD_DPI:
        yield f"only {face.fitting.dpi:.0f} dpi"


def _frozen_deck(deck: Deck, staged: _StagedDeck) -> Deck:
    """The deck with the exported pictures. A card remembers its library picture, so that games can find it there."""

    def frozen(card: Card) -> Card:
        if card.picture is None:
            return card
        shown, original = staged.fronts[card.id].shown, card.checksums[0]
        return replace(card, picture=shown, crop=None, original="" if original == shown.sha256 else original)

    return replace(deck, cards=tuple(map(frozen, deck.cards)))


def _travelling_back(staged: _StagedDeck, staging: Path) -> Picture | None:
    """Put the first back into the folder. The plain one need not travel, since any export can draw it."""
    shown = next((face.shown for back, face in staged.back_faces.items() if not back.is_plain), None)
    if shown is None:
        return None
    path = staging / BACK_FOLDER / f"back{shown.path.suffix}"  # import takes a file of that name for the back
    path.parent.mkdir()
    shutil.copyfile(shown.path, path)
    return replace(shown, path=path)


def _card_warnings(wanted: Sequence[Card], fronts: Sequence[Face], backs: Sequence[Face]) -> Iterator[str]:
    if blank := [card.id for card in wanted if card.picture is None]:
        yield f"No pictures, so in the manifest but not printed: {counted(len(blank), 'card')} ({id_ranges(blank)})."
    if coarse := [face for face in fronts if round(face.fitting.dpi) < GOOD_DPI]:
        lowest, named = min(face.fitting.dpi for face in coarse), id_ranges(face.card.id for face in coarse)
        yield f"Under {GOOD_DPI} dpi at this size, down to {lowest:.0f}, so they may print blurred: {named}."
    if barred := [face.card for face in fronts if face.fitting.has_bars]:
        yield (
            f"Plain bars fill the rest of {counted(len(barred), 'card')}, since the picture has another shape: "
            f"{id_ranges(card.id for card in barred)}. To fill the cards with the pictures, "
            f"run `dixit crop {shell_word(barred[0].set_name)}`, or add --fit fill."
        )
    if any(face.fitting.has_bars for face in backs):
        yield "The back has plain bars, since its picture has another shape than the card. --fit fill crops it instead."


def _bleed_warnings(deck: Deck, options: Options) -> Iterator[str]:
    """--has-bleed speaks for every picture, which is seldom right for more than one set."""
    if not options.has_bleed_mm:
        return
    cards = [card for card in deck.cards if card.picture]
    unsure = dict.fromkeys(card.set_name for card in cards if card.picture and not card.picture.bleed_mm)
    if unsure and len({card.set_name for card in cards}) > 1:
        yield (
            f"--has-bleed cuts {options.has_bleed_mm:g} mm off every picture of the deck, those of {listed(unsure)} "
            "too. If only some sets have bleed, leave the flag out, and let each of those remember it: "
            f"`dixit crop SET --has-bleed {options.has_bleed_mm:g}`"
        )


def _lines(
    request: ExportRequest, out: Path, staged: _StagedDeck, choice: _Choice, written: Written | None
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


def _places(names: Sequence[str], out: Path) -> str:
    """Files in a folder of their own are named by that folder."""
    return listed(dict.fromkeys(str(out / name.split("/")[0]) for name in names))


def _preview_alone(request: ExportRequest, maker: Maker, wanted: Sequence[Card], path: Path) -> Result:
    """A preview with no export."""
    if request.options.changed:
        raise UsageError("--changed compares with the last export into a folder. Name that folder with --out DIR.")
    check_proof_path(path, "--preview", request.overwrite)
    if not (cards := _pictured(wanted, request.options.has_bleed_mm)):
        raise DixitError(f"none of these cards of {request.deck.name} has a picture, so there is nothing to preview.")

    with TemporaryDirectory() as scratch:
        distinct_backs = dict.fromkeys(_backs_of(request, maker, Path(scratch)).values())
        backs = [unstaged_face(back.card, back.spec) for back in distinct_backs]
        with _naming_every_fault(request.deck):
            fronts = list(
                in_parallel(lambda card: unstaged_face(card, maker.spec), cards, request.progress, len(cards))
            )
        line = _write_preview(request, path, fronts, backs)
    warnings = [*_card_warnings(wanted, fronts, backs), *_bleed_warnings(request.deck, request.options)]
    return Result([line], warnings=warnings, details={"preview": path})
