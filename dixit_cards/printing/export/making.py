"""One export: the manifest with its pictures, and the files of a target."""

import hashlib
import shutil
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from dixit_cards.cards import Card, Picture
from dixit_cards.decks.deck import Deck
from dixit_cards.decks.manifest import FILE_NAME, dump_manifest
from dixit_cards.errors import DixitError
from dixit_cards.geometry import Size
from dixit_cards.library.selection import parse_selectors, select
from dixit_cards.library.store import Library
from dixit_cards.pictures.checking import require_pictures
from dixit_cards.pictures.decoding import opened
from dixit_cards.pictures.formats import suffix_of
from dixit_cards.pictures.metadata import JPEG_START, clean_jpeg, plain_frame, strip_metadata
from dixit_cards.pictures.orientation import orientation_of, oriented_size
from dixit_cards.pictures.quality import GOOD_DPI
from dixit_cards.printing.export.folder import export_folder
from dixit_cards.printing.export.job import Job, Options, Piece, Target, Written
from dixit_cards.printing.faces.backs import BackSource, choose_backs, plain_back, user_back
from dixit_cards.printing.faces.face import Face, make_face
from dixit_cards.printing.layout.duplex import Flip
from dixit_cards.printing.layout.fitting import CardSpec
from dixit_cards.printing.layout.sheet import lay_out
from dixit_cards.printing.targets.sheets import sheet_spec, write_sheets
from dixit_cards.printing.targets.shop import write_shop_files
from dixit_cards.printing.targets.tts import write_tts_deck
from dixit_cards.progress import Progress, no_progress
from dixit_cards.text import counted, listed, ranges
from dixit_cards.workers import in_parallel

TARGETS: dict[str, Target] = {"print": write_sheets, "shop": write_shop_files, "tts": write_tts_deck}

_MEND = "`dixit verify` tells how to bring them back."


@dataclass(frozen=True)
class Export:
    manifest: Path
    made: int  # cards that the target made
    written: Written
    warnings: list[str]


class _Unusable(DixitError):
    pass


def _intact(picture: Picture) -> bytes:
    content = picture.path.read_bytes() if picture.path.is_file() else b""
    if hashlib.sha256(content).hexdigest() != picture.sha256:
        raise _Unusable(f"{picture.path} is missing or has changed. {_MEND}")
    return content


def _staged(name: str, content: bytes, stem: Path, spec: CardSpec, has_rim: bool) -> tuple[Face, bytes | None]:
    """Write a picture without its camera's notes. Also returns the new bytes, if they differ."""
    clean, orientation = strip_metadata(content), 1
    if clean == content and (frame := content.startswith(JPEG_START) and plain_frame(content)):
        pixels = Size(frame.width, frame.height)  # with no notes, there is no orientation to look for
    else:
        with opened(content) as image:
            orientation = orientation_of(image) if content.startswith(JPEG_START) else 1
            pixels = Size(*oriented_size(image.size, orientation))
        clean = clean if orientation == 1 else clean_jpeg(content, orientation)
    (path := stem.with_name(stem.name + suffix_of(content))).write_bytes(clean)
    return make_face(name, path, orientation, pixels, spec, has_rim), None if clean == content else clean


def _stage_cards(deck: Deck, spec: CardSpec, staging: Path, progress: Progress) -> dict[str, Face]:
    """Write `cards/` and the manifest."""

    def stage(card: Card) -> tuple[Face, str]:
        assert card.picture
        stem = staging / "cards" / card.id.replace("/", "-")
        face, changed = _staged(card.id, _intact(card.picture), stem, spec, card.picture.has_rim)
        return face, hashlib.sha256(changed).hexdigest() if changed else card.picture.sha256

    pictured = [card for card in deck.cards if card.picture]
    (staging / "cards").mkdir()
    try:
        staged = {face.name: (face, digest) for face, digest in in_parallel(stage, pictured, progress, len(pictured))}
    except _Unusable:
        require_pictures(deck.name, deck.cards, _MEND)  # names them all
        raise
    cards = (
        replace(card, picture=Picture(staged[card.id][0].path, staged[card.id][1])) if card.picture else card
        for card in deck.cards
    )
    (staging / FILE_NAME).write_bytes(dump_manifest(replace(deck, cards=tuple(cards)), staging))
    return {card_id: face for card_id, (face, _) in staged.items()}


def _stage_back(source: BackSource, spec: CardSpec, stem: Path) -> Face:
    if source is None:
        content, spec = plain_back(spec)
    else:
        content = user_back(source) if isinstance(source, Path) else _intact(source)
    has_rim = source.has_rim if isinstance(source, Picture) else True  # a file was never looked at, so it may
    return _staged(stem.name, content, stem, spec, has_rim)[0]


def _stage_backs(sources: Mapping[str, BackSource], spec: CardSpec, folder: Path) -> dict[str, Face]:
    folder.mkdir()
    users = {source: set_name for set_name, source in sources.items()}
    faces = {
        source: _stage_back(source, spec, folder / (f"{set_name}-back" if source and len(users) > 1 else "back"))
        for source, set_name in users.items()
    }
    return {set_name: faces[source] for set_name, source in sources.items()}


def _wanted(deck: Deck, only: Sequence[str]) -> list[Card]:
    if not only:
        return list(deck.cards)
    ids = {card.id for card in deck.cards}
    named: set[str] = set()
    for selector in (selector for typed in only for selector in parse_selectors(typed)):
        if not (found := ids & {card.id for card in select([selector], deck.sets)}):
            raise DixitError(f"--only {selector} is not in {deck.name}. `dixit show --cards` lists what is.")
        named |= found
    return [card for card in deck.cards if card.id in named]


def _by_set(cards: Sequence[Card]) -> str:
    names = dict.fromkeys(card.set_name for card in cards)
    return listed(f"{name}/{ranges(card.number for card in cards if card.set_name == name)}" for name in names)


def _warnings(wanted: Sequence[Card], faces: Mapping[str, Face]) -> Iterator[str]:
    if blank := [card for card in wanted if card.id not in faces]:
        yield f"No pictures, so in the manifest but not printed: {counted(len(blank), 'card')} ({_by_set(blank)})."
    if coarse := [card for card in wanted if card.id in faces and round(faces[card.id].fitting.dpi) < GOOD_DPI]:
        lowest = min(faces[card.id].fitting.dpi for card in coarse)
        yield f"Under {GOOD_DPI} dpi at this size, down to {lowest:.0f}, so they may print blurred: {_by_set(coarse)}."


def export_deck(
    library: Library, deck: Deck, out: Path, options: Options, overwrite: bool, progress: Progress = no_progress
) -> Export:
    if out.resolve() == library.root.resolve() or out.resolve().is_relative_to(library.sets_folder.resolve()):
        raise DixitError(f"--out {out} is the library's own folder. Name another.")
    wanted = _wanted(deck, options.only)
    if options.target == "print":
        lay_out(sheet_spec(options))  # refuses what cannot fit, before any work
    needs_backs = options.target != "print" or options.flip is not Flip.NONE
    sources = choose_backs(library, deck, options.back) if needs_backs else {}
    with export_folder(out, overwrite) as staging:
        faces = _stage_cards(deck, options.card, staging, progress)
        backs = _stage_backs(sources, options.card, staging / "backs")
        pieces = [Piece(faces[card.id], backs.get(card.set_name)) for card in wanted if card.id in faces]
        job = Job(deck.name, pieces, options, staging, out, progress)
        written = TARGETS[options.target](job) if pieces else Written("nothing to print")
        shutil.rmtree(staging / "backs")
    return Export(out / FILE_NAME, len(pieces), written, [*deck.warnings, *_warnings(wanted, faces), *written.warnings])
