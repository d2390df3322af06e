"""The faces of a whole deck, written as files before anything in the export's folder is touched."""

import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from dixit_cards.cards import Card, Picture
from dixit_cards.decks.deck import Deck
from dixit_cards.errors import UsageError
from dixit_cards.pictures.checking import require_pictures
from dixit_cards.printing.export.changes import PrintedCard, describe
from dixit_cards.printing.export.job import CardToMake, Maker
from dixit_cards.printing.faces.backs import Back, choose_backs, make_backs
from dixit_cards.printing.faces.files import (
    DEFAULT_DPI,
    VERIFY_HINT,
    Quality,
    StagedFace,
    UnusablePictureError,
    stage_face,
)
from dixit_cards.printing.targets.target import ExportRequest
from dixit_cards.workers import in_parallel

CARDS_FOLDER, BACK_FOLDER = "cards", "backs"  # within the export's folder


@dataclass(frozen=True)
class StagedDeck:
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


def pictured(cards: Sequence[Card], has_bleed_mm: float | None) -> list[Card]:
    """The cards that have a picture, each with the bleed that --has-bleed gives it."""
    if has_bleed_mm is None:
        return [card for card in cards if card.picture]
    return [replace(card, picture=replace(card.picture, bleed_mm=has_bleed_mm)) for card in cards if card.picture]


def backs_of(request: ExportRequest, maker: Maker, scratch: Path) -> dict[str, Back]:
    options = request.options
    if options.back is not None and options.back_text is not None:
        raise UsageError("--back and --back-text each give the back. Keep one of them.")
    if not maker.has_backs:
        return {}
    sources = choose_backs(request.library, request.deck, options.back, options.back_text)
    return make_backs(sources, maker.spec, options.has_bleed_mm, scratch)


@contextmanager
def naming_every_fault(deck: Deck) -> Iterator[None]:
    """The work stops at the first missing or changed picture, but the message lists them all."""
    try:
        yield
    except UnusablePictureError:
        require_pictures(deck.name, deck.cards, VERIFY_HINT)
        raise


def stage_deck(request: ExportRequest, maker: Maker, staging: Path, scratch: Path) -> StagedDeck:
    """Write `cards/`. What only the target needs goes into `scratch`."""
    (staging / CARDS_FOLDER).mkdir(parents=True)
    scratch.mkdir()
    quality = Quality(request.options.dpi or DEFAULT_DPI, request.options.lossless)
    backs = backs_of(request, maker, scratch)
    back_faces = {}
    for back in dict.fromkeys(backs.values()):
        shown_stem = None if back.is_plain else scratch / f"{back.card.id}.shown"
        back_faces[back] = stage_face(back.card, back.spec, quality, shown_stem, scratch / back.card.id)

    def stage(card: Card) -> StagedFace:
        stem = card.id.replace("/", "-")
        return stage_face(card, maker.spec, quality, staging / CARDS_FOLDER / stem, scratch / stem)

    cards = pictured(request.deck.cards, request.options.has_bleed_mm)
    with naming_every_fault(request.deck):
        fronts = {staged.face.card.id: staged for staged in in_parallel(stage, cards, request.progress, len(cards))}
    return StagedDeck(fronts, backs, back_faces)


def as_printed(request: ExportRequest, staged: StagedDeck) -> list[PrintedCard]:
    back_names = {
        set_name: f"drawn: {back.design.words or ''}" if back.design else staged.back_faces[back].checksum
        for set_name, back in staged.backs.items()
    }
    options = request.options
    return [
        describe(front.face, front.checksum, back_names.get(front.face.card.set_name, ""), options.ids, options.draft)
        for front in staged.fronts.values()
    ]


def frozen_deck(deck: Deck, staged: StagedDeck) -> Deck:
    """The deck with the exported pictures. A card remembers its library picture, so that games can find it there."""

    def frozen(card: Card) -> Card:
        if card.picture is None:
            return card
        shown, original = staged.fronts[card.id].shown, card.checksums[0]
        return replace(card, picture=shown, crop=None, original="" if original == shown.sha256 else original)

    return replace(deck, cards=tuple(map(frozen, deck.cards)))


def travelling_back(staged: StagedDeck, staging: Path) -> Picture | None:
    """Put the first back into the folder. The plain one need not travel, since any export can draw it."""
    shown = next((face.shown for back, face in staged.back_faces.items() if not back.is_plain), None)
    if shown is None:
        return None
    path = staging / BACK_FOLDER / f"back{shown.path.suffix}"  # import takes a file of that name for the back
    path.parent.mkdir()
    shutil.copyfile(shown.path, path)
    return replace(shown, path=path)
