"""A deck as the page shows it: its cards, what is wrong with each, their pictures, and where a crop's frame lies."""

import hashlib
import threading
from collections.abc import Sequence
from concurrent.futures import CancelledError
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from dixit_cards.cards import MOST_ZOOM, Card, Crop, CropKind
from dixit_cards.decks.deck import Deck
from dixit_cards.decks.resolver import resolve
from dixit_cards.errors import DixitError
from dixit_cards.geometry import Rect, Size
from dixit_cards.library.catalogue import title_of
from dixit_cards.library.selection import source_path
from dixit_cards.library.store import Library
from dixit_cards.maintenance.crops import uncropped
from dixit_cards.pictures.decoding import encode
from dixit_cards.pictures.fingerprints import library_prints
from dixit_cards.pictures.fit import Artwork, CardSpec, fit_picture
from dixit_cards.pictures.rendering import card_image, lay_face, lies_turned, whole_pixels
from dixit_cards.pictures.stored import held
from dixit_cards.printing.faces import DEFAULT_DPI, finished_file, unstaged_face
from dixit_cards.printing.style import card_spec, style_of
from dixit_cards.text import listed

LONGER_SIDE_PX = {"small": 420, "large": 1100, "whole": 1400}  # "whole" is the picture, and the others are the card

_PICTURES_FIRST_SECONDS = 1.5  # comparing waits this long, to leave the processor to the first pictures
_ALL = Rect(0, 0, 1, 1)


def digest(*values: object) -> str:
    return hashlib.sha256(ascii(values).encode()).hexdigest()[:16]


def changeable(card: Card) -> dict[str, str]:
    """What a change on the page can overwrite. "art" stands for the picture and its crop."""
    return {"art": digest(card.picture and card.picture.sha256, card.crop), **card.words}


class LookAlikes:
    """Comparing takes long, so a thread does it. It goes by the whole pictures, so that a new crop costs nothing."""

    def __init__(self, turn: threading.Lock) -> None:
        self._turn = turn  # held while the page waits for an answer
        self._compared: set[Card] = set()
        self._pairs: list[tuple[Card, Card]] = []
        self._worker: threading.Thread | None = None
        self._closed = threading.Event()

    @property
    def is_busy(self) -> bool:
        return self._worker is not None

    def close(self) -> None:
        """Call off the comparison, and wait until it reads and writes no more files."""
        self._closed.set()
        with self._turn:
            worker = self._worker
        if worker:
            worker.join()

    def _give_way(self, done: int, total: int) -> None:
        with self._turn:
            if self._closed.is_set():
                raise CancelledError

    def _compare(self, cards: Sequence[Card]) -> None:
        if self._closed.wait(_PICTURES_FIRST_SECONDS):
            return
        pairs = self._pairs
        try:
            with suppress(CancelledError):
                from dixit_cards.pictures.matching import duplicates  # loads NumPy

                prints = library_prints(cards, self._give_way)
                known = [(one, other) for one, other in pairs if one in prints and other in prints]
                pairs = list(dict.fromkeys([*known, *duplicates(prints, self._give_way, self._compared)]))
        finally:
            with self._turn:  # so that no answer holds half of the news
                self._pairs, self._compared, self._worker = pairs, set(cards), None

    def among(self, deck: Deck) -> dict[str, list[str]]:
        """For each id, the others that are known so far to look like it."""
        cards = {Card(card.id, card.picture): None for card in deck.cards if card.picture}
        if not self.is_busy and not self._compared.issuperset(cards):
            self._worker = threading.Thread(target=self._compare, args=(list(cards),), daemon=True)
            self._worker.start()
        others: dict[str, list[str]] = {}
        for one, other in self._pairs:
            if one in cards and other in cards:
                others.setdefault(one.id, []).append(other.id)
                others.setdefault(other.id, []).append(one.id)
        return others


@dataclass(frozen=True)
class ShownDeck:
    deck: Deck
    spec: CardSpec  # of the cut card, with square corners: the page rounds them
    corner_mm: float
    with_ids: bool
    can_leave_out: bool  # it has a recipe in the library

    @classmethod
    def read(cls, library: Library, name: str) -> "ShownDeck":
        deck = resolve(library, name)
        style = style_of(library, deck)
        spec = card_spec(style)
        is_own = deck.recipe_path is not None and library.holds_recipe(deck.recipe_path)
        return cls(deck, replace(spec, bleed_mm=0, corner_mm=0), spec.corner_mm, bool(style.ids), is_own)

    def pictured_card(self, card_id: str) -> Card:
        card = next((card for card in self.deck.cards if card.id == card_id and card.picture), None)
        if card is None:
            raise DixitError(f"{card_id} has no picture in {self.deck.name}.")
        return card

    def _problems(self, card: Card, look_alikes: Sequence[str]) -> dict[str, str]:
        """Each kind, with a caption. No picture is opened for it, so a scanner's thin rim counts as art."""
        if card.picture is None or not card.picture.path.is_file():
            return {"no picture": "picture is missing" if card.picture else "no picture"}
        pixels = Size(card.picture.width, card.picture.height)
        is_turned = lies_turned(card, pixels, self.spec)
        artwork = Artwork(pixels.swapped if is_turned else pixels, card.picture.bleed_mm, crop=card.crop)
        problems = fit_picture(artwork, self.spec).faults
        if is_turned:
            problems["on its side"] = "on its side"
        if look_alikes:
            problems["look-alike"] = f"looks like {listed(look_alikes, most=2)}"
        return problems

    def document(self, look_alikes: dict[str, list[str]]) -> dict[str, Any]:
        deck, spec = self.deck, self.spec
        cards = [
            {
                "id": card.id,
                "set": card.set_name,
                "label": f"{card.set_name}/{card.number}" if deck.recipe_path else str(card.number),
                "source": source_path(card),
                "tags": card.tags,
                "crop": card.crop.kind if card.crop else "none",
                "problems": self._problems(card, look_alikes.get(card.id, ())),
                "picture": card.picture and self.picture_version(card, "whole"),
                "look": self.picture_version(card, "large"),
                **changeable(card),
            }
            for card in deck.cards
        ]
        return {
            "name": deck.name,
            "canLeaveOut": self.can_leave_out,
            "boxes": [[card_set.name, title_of(card_set)] for card_set in deck.sets],
            "size": str(spec.size),
            "shape": spec.size.height / spec.size.width,
            "corner": self.corner_mm / spec.size.width,
            "inside": spec.inside_border.mapped(spec.cut, _ALL),
            "safe": spec.cut.grown(-spec.safe_mm).mapped(spec.cut, _ALL),
            "mostZoom": MOST_ZOOM,
            "cards": cards,
        }

    def picture_version(self, card: Card, size: str) -> str:
        """Changes whenever the picture does, so that the browser can keep what it has loaded."""
        if size == "whole":
            return digest(card.picture)
        return digest(card.picture, card.crop, card.title, card.artist, self.spec, self.with_ids)

    def picture(self, card: Card, size: str) -> bytes:
        longer_px = LONGER_SIDE_PX[size]
        if size == "whole":
            return encode(card_image(uncropped(card), (longer_px, longer_px)), lossy=True)
        size_px = whole_pixels(self.spec.size.scaled(longer_px / max(self.spec.size)))
        return finished_file(unstaged_face(card, self.spec), size_px, self.with_ids, DEFAULT_DPI)

    def frame(self, card: Card) -> dict[str, Any]:
        """In shares of the upright picture: what the card shows, its size at a zoom of 1, and where it may go."""
        assert card.picture
        face = unstaged_face(card, self.spec)
        with held(card.picture, is_checked=True) as stored:
            corners = [replace(card, crop=Crop(CropKind.FOCUS, place, place)) for place in (0, 100)]
            views = [face.view, *(lay_face(stored, one, self.spec).view for one in corners)]
        view, first, last = (one.mapped(Rect.at(0, 0, face.pixels), _ALL) for one in views)
        return {
            "shape": face.pixels.height / face.pixels.width,
            "view": view,
            "widest": first.size,
            "room": Rect(first.left, first.top, last.right, last.bottom),
            "zoom": card.crop.zoom if card.crop else 1,
            "dpi": round(face.fitting.dpi),
        }
