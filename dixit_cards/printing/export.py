"""One export: settle its options, stage the faces, choose those to make, let the target write, and move it all in.

The steps follow `export` and `_export_cards` in order. The folder is not touched until every file is ready.
"""

import shutil
from collections.abc import Iterator, Mapping, Sequence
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
from dixit_cards.pictures.rendering import Face
from dixit_cards.pictures.stored import UnusablePictureError
from dixit_cards.printing.backs import Back, make_backs, with_shown_back
from dixit_cards.printing.faces import (
    DEFAULT_DPI,
    VERIFY_HINT,
    Quality,
    StagedFace,
    preview_image,
    stage_face,
    unstaged_face,
)
from dixit_cards.printing.folder import Contents, default_folder, move_in, move_parcels_in, read_contents
from dixit_cards.printing.layout import Flip
from dixit_cards.printing.reprints import (
    BACK_COPIES,
    Batch,
    Changes,
    Made,
    PrintedCard,
    after_reprint,
    change_lines,
    change_warnings,
    compare,
    describe,
    difference_warnings,
    for_the_paper,
    ids_today,
    inheritance_lines,
    inherited,
    look_of,
    mismatch_warnings,
    places,
    reprint_warnings,
    words_to_remember,
)
from dixit_cards.printing.style import LOOK_FIELDS, Options, flag_of, style_of, with_back_picture
from dixit_cards.printing.targets import Job, Piece, Result, Target
from dixit_cards.proofs import check_proof_path
from dixit_cards.storage.files import files_in, staging_folder
from dixit_cards.storage.locks import locked_folder
from dixit_cards.text import counted, indented, listed, natural_key, quoted, shell_word
from dixit_cards.workers import Progress, in_parallel

CARDS_FOLDER, BACK_FOLDER = "cards", "backs"  # within the export's folder
CREDITS_FILE = "credits.txt"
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

    def piece(self, card_id: str) -> Piece:
        back = self.backs.get(Card(card_id).set_name)
        return Piece(self.fronts[card_id], self.back_faces[back] if back else None)


def choose_target(targets: Sequence[Target], name: str | None, typed: Options) -> Target:
    """The first is the default."""
    if name is None:
        return next((target for target in targets if target.chosen_by in typed.given()), targets[0])
    by_name = {target.name: target for target in targets}
    if name not in by_name:
        raise UsageError(f"--for takes {listed(by_name, 'or')}, not {quoted(name)}.")
    return by_name[name]


def export(
    library: Library,
    deck: Deck,
    target: Target,
    typed: Options,
    out: Path | None,
    overwrite: bool,
    progress: Progress,
    is_behind: bool,
) -> Result:
    """With --preview and no folder, only the preview is drawn."""
    is_preview_alone = out is None and typed.preview is not None
    if is_preview_alone and "preview" not in target.options:
        raise UsageError(f"--for {target.name} has no preview. Leave out --preview.")
    if is_preview_alone and typed.changed:
        raise UsageError("--changed compares with the last export into a folder. Name that folder with --out DIR.")
    idle = [name for name in typed.given() if name not in target.options]
    typed = with_back_picture(library, typed.taking(Options(), idle))
    if typed.preview:
        check_proof_path(typed.preview, "--preview", overwrite)
    style, out = style_of(library, deck), out or default_folder(library, deck, target.name, bool(typed.changed))

    with _workplace(library, None if is_preview_alone else out) as (work, before):
        related = {
            name: made for name, made in before.targets.items() if name == target.name or made.is_of(deck, library)
        }
        settled = inherited(style, typed, target.name, related, out).under(typed)
        options = settled.taking(Options(), settled.given().keys() - target.options)
        job = Job(library, deck, options, target.card_spec(options, typed), work / "export", out, progress, is_behind)
        job.staging.mkdir()
        if is_preview_alone:
            result = _preview_alone(job, target, work)
        elif target.makes_cards:
            # A look that this target ignores is remembered too, for the next target that is added.
            result = _export_cards(job, target, options.taking(settled, LOOK_FIELDS), style, before, overwrite)
        else:
            result = target.write(job)
            move_parcels_in(job.staging, out, before, overwrite)
    about_idle = [f"{flag_of(name)} has no effect with --for {target.name}." for name in idle]
    lines = [*inheritance_lines(style, options, typed, out), *result.lines]
    return replace(result, lines=lines, warnings=[*about_idle, *result.warnings])


@contextmanager
def _workplace(library: Library, out: Path | None) -> Iterator[tuple[Path, Contents]]:
    """An empty folder to work in, and the contents of `out`, which no other export changes meanwhile."""
    if out is None:
        with TemporaryDirectory() as work_name:
            yield Path(work_name), Contents()
        return
    if out.resolve() == library.root.resolve() or out.resolve().is_relative_to(library.sets_folder.resolve()):
        raise DixitError(f"--out {out} is the library's own folder. Name another.")
    if out.exists() and not out.is_dir():
        raise DixitError(f"--out {out} is a file. Name a folder.")
    with locked_folder(out), staging_folder(out) as work:
        yield work, read_contents(out)


def _export_cards(
    job: Job, target: Target, settled: Options, style: Options, before: Contents, overwrite: bool
) -> Result:
    options, out, wanted = job.options, job.out, _wanted(job)
    own = before.targets.get(target.name, Made())
    staged = _stage_deck(job, target, job.staging.with_name("scratch"))
    recorded = with_shown_back(settled, job.deck, job.spec, job.staging.with_name("scratch"))
    made = Made(job.deck.name, words_to_remember(recorded, own), style.words(), _as_printed(job, staged))
    made, changes = _choose(job, target, [card.id for card in wanted if card.picture], made, own)
    ids = () if made.latest is own.latest else made.latest.ids
    job = replace(job, pieces=[staged.piece(card_id) for card_id in ids])
    fronts, backs = [piece.front.face for piece in job.pieces], [back.face for back in job.backs]

    result, lines = Result(), []
    if ids:
        result = target.write(job)
        made = replace(made, latest=replace(made.latest, files=_files_of_target(job.staging)))
    if options.preview and ids:
        if options.preview.resolve() in {(out / name).resolve() for name in made.latest.files}:
            raise UsageError(f"--preview {options.preview} is a file of the export itself. Name another.")
        lines.append(_write_preview(job, options.preview, fronts, backs))
    elif options.preview:
        lines.append(f"No card is printed, so {options.preview} was not drawn.")
    _stage_copy_of_back(recorded, made, job.staging)
    lines += _stage_credits(job)
    frozen, back = _frozen_deck(job.deck, staged), _travelling_back(staged, job.staging)
    made, left = move_in(job.staging, out, frozen, back, before, target.name, made, overwrite)

    warnings = [*_card_warnings(wanted, fronts, backs), *_bleed_warnings(job.deck, options), *result.warnings]
    if changes:
        lines += change_lines(changes, own.printed, out, () if changes.to_print else ids, job.is_behind)
        warnings += change_warnings(changes, own.printed)
    if options.changed or options.only:
        warnings += [*reprint_warnings(style, settled, own), *mismatch_warnings(made.printed, ids)]
    else:
        warnings += difference_warnings(made, {k: one for k, one in before.targets.items() if k != target.name}, out)
    if left:
        stale = listed((str(out / name) for name in left), most=3)
        warnings.append(f"Out of date, but could not be removed: {stale}. Close any program that has them open.")
    details = {
        "manifest": out / manifest.FILE_NAME,
        "printed": len(ids),
        "printed_ids": ids,
        "take_out": [card.id for card in changes.take_out] if changes else [],
        "earlier": [out / name for batch in made.earlier for name in batch.files],
        "reduced": staged.reduced,
        "preview": options.preview if ids else None,
    }
    lines += [*result.lines, *_folder_lines(job, made, staged.reduced)]
    return replace(result, lines=lines, warnings=warnings, details={**result.details, **details})


def _wanted(job: Job) -> list[Card]:
    deck, only = job.deck, job.options.only
    return choose(only, deck.sets, among=deck.cards) if only else list(deck.cards)


def _stage_deck(job: Job, target: Target, scratch: Path) -> _StagedDeck:
    """Write `cards/`. What only the target needs goes into `scratch`."""
    (job.staging / CARDS_FOLDER).mkdir(parents=True)
    scratch.mkdir()
    quality = Quality(job.options.dpi or DEFAULT_DPI, bool(job.options.lossless))
    backs = _backs_of(job, target, scratch)
    back_faces = {}
    for back in dict.fromkeys(backs.values()):
        shown_stem = None if back.is_plain else scratch / f"{back.card.id}.shown"
        back_faces[back] = stage_face(back.card, back.spec, quality, shown_stem, scratch / back.card.id)

    def stage(card: Card) -> StagedFace:
        stem = card.id.replace("/", "-")
        return stage_face(card, job.spec, quality, job.staging / CARDS_FOLDER / stem, scratch / stem)

    cards = _pictured(job.deck.cards, job.options.has_bleed_mm)
    with _naming_every_fault(job.deck):
        fronts = {staged.face.card.id: staged for staged in in_parallel(stage, cards, job.progress, len(cards))}
    return _StagedDeck(fronts, backs, back_faces)


def _backs_of(job: Job, target: Target, scratch: Path) -> dict[str, Back]:
    """A target that does not take --backs always has them."""
    if "backs" in target.options and job.options.flip is Flip.NONE:
        return {}
    return make_backs(job.deck, job.options, job.spec, scratch)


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


def _as_printed(job: Job, staged: _StagedDeck) -> list[PrintedCard]:
    back_names = {set_name: back.name for set_name, back in staged.backs.items()}
    shows_id, is_draft = bool(job.options.ids), bool(job.options.draft)
    return [
        describe(front.face, front.checksum, back_names.get(front.face.card.set_name, ""), shows_id, is_draft)
        for front in staged.fronts.values()
    ]


def _choose(job: Job, target: Target, ids: Sequence[str], full: Made, own: Made) -> tuple[Made, Changes | None]:
    """What the target has made after this run, given `full` for a run that makes every card, and `own` from before.

    Its latest batch holds the cards to make now, or is `own.latest` itself if there are none.
    """
    options, wanted = job.options, set(ids)
    if "changed" not in target.options or not (options.changed or options.only):
        return replace(full, latest=Batch(ids=ids)), None
    if options.changed:
        changes = compare(own.printed, full.printed, wanted, ids_today(own.printed, job.deck))
        box, chosen = [*changes.kept, *changes.to_print], {card.id for card in changes.to_print}
        is_for_other_paper = for_the_paper(full.options or {}) != for_the_paper(own.options or {})
        if not chosen and own.latest.is_reprint and is_for_other_paper:
            chosen = set(own.latest.ids)
    else:
        changes, chosen = None, wanted
        box = after_reprint(own.printed, [card for card in full.printed if card.id in wanted])
    if not (ids := [card_id for card_id in ids if card_id in chosen]):
        return replace(own, printed=box), changes
    deck_style = (
        full.deck_style if own.options is None else {**for_the_paper(full.deck_style), **look_of(own.deck_style)}
    )
    latest = Batch(ids=ids, is_reprint=True)
    return replace(full, deck_style=deck_style, printed=box, latest=latest, earlier=own.earlier), changes


def _files_of_target(staging: Path) -> list[str]:
    tops = (path for path in staging.iterdir() if path.name != CARDS_FOLDER)
    return sorted(path.relative_to(staging).as_posix() for top in tops for path in files_in(top))


def _stage_copy_of_back(options: Options, made: Made, staging: Path) -> None:
    """So that a later export can match this one, whatever has become of the file that --back named."""
    for file_name, content in options.files().items():
        if (name := f"{BACK_COPIES}/{file_name}") in made.files:
            (staging / BACK_COPIES).mkdir()
            (staging / name).write_bytes(content)


def _stage_credits(job: Job) -> list[str]:
    """Who made which picture, for the whole deck, as free licences ask. Returns lines for the user."""
    works: dict[str, list[str]] = {}
    for card in job.deck.cards:
        if card.artist:
            works.setdefault(card.artist, []).append(f"{card.id}  {card.title}".rstrip())
    if not works:
        return []
    credits = (artist + indented(works[artist]) for artist in sorted(works, key=natural_key))
    text = "\n\n".join([f"The pictures of {job.deck.name} are by:", *credits])
    (job.staging / CREDITS_FILE).write_text(f"{text}\n", encoding="utf-8")
    return [f"Wrote {job.out / CREDITS_FILE}: {counted(len(works), 'artist')}. Keep it with the cards."]


def _write_preview(job: Job, path: Path, fronts: Sequence[Face], backs: Sequence[Face]) -> str:
    """Returns a line for the user."""
    from dixit_cards.proofs.contact_sheet import Group, draw_card_sheet, id_caption  # only a preview needs them

    faces = {face.card.id: face for face in (*fronts, *backs)}
    front_ids, spec = {face.card.id for face in fronts}, fronts[0].spec

    def captions(card: Card) -> list[str]:
        faults = ", ".join(faces[card.id].fitting.faults.values())
        return [*id_caption(card), faults] if faults else id_caption(card)

    def tile(card: Card, size_px: tuple[int, int]) -> Image.Image:
        return preview_image(faces[card.id], size_px, card.id in front_ids and bool(job.options.ids))

    cards = Group([face.card for face in faces.values()], f"Cut to {spec.size}. The dashes mark the safe zone.")
    width, height = map(round, spec.size.scaled(_PREVIEW_PX / max(spec.size)))
    draw_card_sheet([cards], path, job.progress, captions, tile, (width, height))
    return f"Drew {path}: {counted(len(fronts), 'card')} as cut. What matters should lie inside the dashed line."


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
    if any(face.spec.has_captions for face in fronts):
        from dixit_cards.printing.captions import caption_warnings  # which most exports do not need

        yield from caption_warnings(fronts)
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


def _folder_lines(job: Job, made: Made, reduced: int) -> Iterator[str]:
    yield f"Wrote {job.out / manifest.FILE_NAME}: {counted(len(job.deck.cards), 'card')}, for `dixit play`."
    if reduced:
        yield (
            f"Reduced {counted(reduced, 'heavy picture')} to high-quality JPEG of at most "
            f"{job.options.dpi or DEFAULT_DPI} dpi. --lossless keeps every pixel, in larger files."
        )
    batches = made.earlier if job.pieces else [*made.earlier, made.latest]
    if kept := [batch for batch in batches if batch.files and (job.out / batch.files[0]).exists()]:
        named = (f"{places(one.files, job.out)}: {id_ranges(one.ids) or 'from an earlier release'}" for one in kept)
        yield f"Kept from earlier exports, in case you have not printed them yet:{indented(named)}"


def _preview_alone(job: Job, target: Target, scratch: Path) -> Result:
    path, wanted = job.options.preview, _wanted(job)
    assert path
    if not (cards := _pictured(wanted, job.options.has_bleed_mm)):
        raise DixitError(f"none of these cards of {job.deck.name} has a picture, so there is nothing to preview.")
    backs = [unstaged_face(back.card, back.spec) for back in dict.fromkeys(_backs_of(job, target, scratch).values())]
    with _naming_every_fault(job.deck):
        fronts = list(in_parallel(lambda card: unstaged_face(card, job.spec), cards, job.progress, len(cards)))
    warnings = [*_card_warnings(wanted, fronts, backs), *_bleed_warnings(job.deck, job.options)]
    return Result([_write_preview(job, path, fronts, backs)], warnings=warnings, details={"preview": path})
