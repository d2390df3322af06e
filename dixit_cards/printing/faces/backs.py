"""Which back each card of a deck gets."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from PIL import Image, ImageDraw

from dixit_cards.cards import Picture
from dixit_cards.decks.deck import Deck
from dixit_cards.errors import DixitError
from dixit_cards.library.store import Library
from dixit_cards.pictures.decoding import decoded
from dixit_cards.pictures.encoding import encode
from dixit_cards.pictures.formats import FORMAT_NAMES, PictureError
from dixit_cards.printing.layout.fitting import CardSpec, Fit

OWN, PLAIN = "own", "plain"

BackSource = Picture | Path | None
"""A set's back, a file that the user named, or the plain back."""

_PLAIN_PIXELS_PER_MM = 6
_LATTICE_MM = 10


def choose_backs(library: Library, deck: Deck, typed: str | None) -> Mapping[str, BackSource]:
    """The back for each set. Unless told otherwise they all get one, since different backs give cards away."""
    if typed == OWN:
        return {card_set.name: card_set.back for card_set in deck.sets}
    back: BackSource = None
    if typed is None:
        back = next((card_set.back for card_set in deck.sets if card_set.back), None)
    elif Path(typed).is_file():
        back = Path(typed)
    elif typed != PLAIN:
        if (entry := library.lookup(typed)) is None:
            raise DixitError(f"--back {typed}: no such file or set. It takes a picture, a set, {OWN} or {PLAIN}.")
        if (back := library.load_set(entry).back) is None:
            raise DixitError(f"{entry.name} has no back. Add one: dixit import --name SET --update --back FILE")
    return dict.fromkeys((card_set.name for card_set in deck.sets), back)


def user_back(path: Path) -> bytes:
    """The file as a stored picture."""
    try:
        return encode(*decoded(path))
    except PictureError as error:
        raise DixitError(f"--back {path}: {error}. Name a picture ({FORMAT_NAMES}).") from None


def plain_back(spec: CardSpec) -> tuple[bytes, CardSpec]:
    """A pale lattice with its bleed: little ink, no way up, and no edge that shows a printer's miss."""
    scale = min(_PLAIN_PIXELS_PER_MM, 3000 / max(spec.size))
    width, height = round(spec.inked.width * scale), round(spec.inked.height * scale)
    image = Image.new("RGB", (width, height), (238, 233, 246))
    draw, step = ImageDraw.Draw(image), _LATTICE_MM * scale
    reach = int((width + height) / step) + 1
    for index in range(-reach, reach + 1):
        for lean in (height / 3, -height / 3):
            x = width / 2 + index * step
            draw.line((x - lean, 0, x + lean, height), (150, 135, 195), max(1, round(0.4 * scale)))
    return encode(image, lossy=True), replace(spec, has_bleed_mm=spec.bleed_mm, fit=Fit.FILL)
