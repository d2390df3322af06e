"""Which back each set of a deck gets, and its picture."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from PIL import Image

from dixit_cards.cards import Card, Picture
from dixit_cards.decks.deck import Deck
from dixit_cards.errors import DixitError
from dixit_cards.library.store import Library
from dixit_cards.pictures.decoding import decoded
from dixit_cards.pictures.encoding import encode
from dixit_cards.pictures.formats import FORMAT_NAMES, PictureError
from dixit_cards.printing.layout.fitting import CardSpec, Fit
from dixit_cards.text import shell_word

OWN, PLAIN = "own", "plain"

_PLAIN_MOST_PIXELS = 3000  # on the longer side
_PLAIN_PIXELS_PER_MM = 6
_LILAC, _VIOLET = (238, 233, 246), (150, 135, 195)
_LATTICE_MM, _LATTICE_LINE_MM = 10, 0.4
_LATTICE_LEAN = 1 / 3  # of the height: how far a line's ends lie from its middle


@dataclass(frozen=True)
class Design:
    """A back that is drawn for the export: with these words, or else the plain one."""

    words: str | None = None


BackSource = Picture | Path | Design
"""A set's back, a file that the user named, or a drawn one."""


@dataclass(frozen=True)
class Back:
    card: Card  # whose id is the name of its file: back, or SET-back where there are several
    spec: CardSpec
    design: Design | None

    @property
    def is_plain(self) -> bool:
        return self.design == Design()


def choose_backs(library: Library, deck: Deck, typed: str | None, words: str | None) -> dict[str, BackSource]:
    """The back for each set. Unless told otherwise they all get one, since different backs give cards away."""
    if typed == OWN:
        return {card_set.name: card_set.back or Design() for card_set in deck.sets}
    back: BackSource = Design()
    if words is not None:
        back = Design(words)
    elif typed is None:
        back = next((card_set.back for card_set in deck.sets if card_set.back), Design())
    elif Path(typed).is_file():
        back = Path(typed)
    elif typed != PLAIN:
        back = _back_of_set(library, typed)
    return dict.fromkeys((card_set.name for card_set in deck.sets), back)


def _back_of_set(library: Library, typed: str) -> Picture:
    if (entry := library.lookup(typed)) is None:
        raise DixitError(f"--back {typed}: no such file or set. It takes a picture, a set, {OWN} or {PLAIN}.")
    if (back := library.load_set(entry).back) is None:
        raise DixitError(
            f"{entry.name} has no back. Add one: `dixit import --name {shell_word(entry.name)} --update --back FILE`"
        )
    return back


def _plain_back(spec: CardSpec) -> bytes:
    """A pale lattice with its bleed: little ink, no way up, and no edge that shows a printer's miss."""
    from PIL import ImageDraw

    per_mm = min(_PLAIN_PIXELS_PER_MM, _PLAIN_MOST_PIXELS / max(spec.size))
    width, height = map(round, spec.inked.size.scaled(per_mm))
    image = Image.new("RGB", (width, height), _LILAC)
    draw, step = ImageDraw.Draw(image), _LATTICE_MM * per_mm
    lines_each_way = int((width + height) / step) + 1
    for index in range(-lines_each_way, lines_each_way + 1):
        x = width / 2 + index * step
        for lean in (_LATTICE_LEAN * height, -_LATTICE_LEAN * height):
            draw.line((x - lean, 0, x + lean, height), _VIOLET, max(1, round(_LATTICE_LINE_MM * per_mm)))
    return encode(image, lossy=True)


def _drawn(design: Design, spec: CardSpec) -> bytes:
    if design.words is None:
        return _plain_back(spec)
    from dixit_cards.printing.faces.lettered import lettered_back

    return lettered_back(design.words, spec)


def _saved(content: bytes, path: Path) -> Picture:
    path.write_bytes(content)
    return Picture(path, hashlib.sha256(content).hexdigest())


def _picture_of(source: BackSource, spec: CardSpec, path: Path) -> Picture:
    if isinstance(source, Picture):
        return source
    if isinstance(source, Design):
        return replace(_saved(_drawn(source, spec), path), bleed_mm=spec.bleed_mm)
    try:
        return replace(_saved(encode(*decoded(source)), path), has_rim=True)  # it was never looked at, so it may have
    except PictureError as error:
        raise DixitError(f"--back {source}: {error}. Name a picture ({FORMAT_NAMES}).") from None


def make_backs(
    sources: Mapping[str, BackSource], spec: CardSpec, has_bleed_mm: float | None, scratch: Path
) -> dict[str, Back]:
    """Each set's back. Those that the library does not hold are written into `scratch`."""
    spec = replace(spec, border_mm=0)
    set_names = {source: set_name for set_name, source in sources.items()}
    backs: dict[BackSource, Back] = {}
    for source, set_name in set_names.items():
        name = f"{set_name}-back" if len(set_names) > 1 and source != Design() else "back"
        picture = _picture_of(source, spec, scratch / f"{name}.source")
        if isinstance(source, Design):
            backs[source] = Back(Card(name, picture), replace(spec, fit=Fit.FILL), source)
        else:
            picture = picture if has_bleed_mm is None else replace(picture, bleed_mm=has_bleed_mm)
            backs[source] = Back(Card(name, picture), spec, None)
    return {set_name: backs[source] for set_name, source in sources.items()}
