"""Which back each set of a deck gets, and its picture."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from dixit_cards.cards import Card, CardSet, Picture
from dixit_cards.decks.deck import Deck
from dixit_cards.geometry import Size
from dixit_cards.pictures.decoding import opened, upright_size
from dixit_cards.pictures.fit import CardSpec, Fit
from dixit_cards.pictures.formats import is_sideways, suffix_of
from dixit_cards.pictures.rendering import lies_turned
from dixit_cards.printing.back_art import canvas_px, lettered_back, lettered_photo, plain_back
from dixit_cards.printing.faces import render_finished, shown_part, unstaged_face
from dixit_cards.printing.style import OWN, PLAIN, BackPicture, Options, copy_of
from dixit_cards.storage import cache


@dataclass(frozen=True)
class Back:
    card: Card  # whose id is the name of its file: back, or SET-back where there are several
    spec: CardSpec
    name: str  # by which an export's folder knows it, at any size

    @property
    def is_plain(self) -> bool:
        return self.name == _drawn_name("")


def _drawn_name(words: str) -> str:
    return f"drawn: {words}"


def _pictures(sets: Sequence[CardSet], back: BackPicture | str | None) -> dict[str, BackPicture | None]:
    """By set, with None for a drawn back. Unless told otherwise all get one, since different backs give cards away."""
    own = (copy_of(one.back, one.name) if one.back else None for one in sets)
    if back == OWN:
        return {one.name: picture for one, picture in zip(sets, own, strict=True)}
    if back is None:
        back = next(filter(None, own), None)
    return {one.name: back if isinstance(back, BackPicture) else None for one in sets}


def _saved(content: bytes, path: Path, bleed_mm: float) -> Picture:
    path.write_bytes(content)
    return Picture(path, hashlib.sha256(content).hexdigest(), bleed_mm=bleed_mm)


def _has_turned_fronts(deck: Deck, spec: CardSpec) -> bool:
    """Such cards are held sideways, so a sideways back that came with them is the right way up already."""
    pictured = ((card, card.picture) for card in deck.cards if card.picture)
    return all(lies_turned(card, Size(one.width, one.height), spec) for card, one in pictured)


def _pictured_back(card_id: str, source: BackPicture, deck: Deck, options: Options, spec: CardSpec, path: Path) -> Back:
    bleed_mm = source.bleed_mm if options.has_bleed_mm is None else options.has_bleed_mm
    picture = _saved(source.content, path, bleed_mm)
    with opened(source.content) as image:
        width, height = upright_size(image)
    card = Card(card_id, replace(picture, width=width, height=height, has_rim=True))  # it may have: nobody has looked
    is_turned_with_fronts = not isinstance(options.back, BackPicture) and _has_turned_fronts(deck, spec)
    if not is_sideways((width, height), spec.size) or is_turned_with_fronts:
        return Back(card, spec, source.cut_from or picture.sha256)
    from dixit_cards.maintenance.crops import with_automatic_crops  # which no other export needs

    cropped, _ = with_automatic_crops(CardSet("", (card,), 0), [card])
    return Back(cropped.cards[0], spec, source.cut_from or f"{picture.sha256}, upright")


def shown_back(source: BackPicture, deck: Deck, options: Options, spec: CardSpec, stem: Path) -> tuple[Picture, str]:
    """What the cards show of a back's picture, in a file whose name starts as `stem`, and the back's name."""
    is_lettered = options.back_text and isinstance(options.back, BackPicture)
    spec = replace(spec, border_mm=0, fit=Fit.FILL if is_lettered else spec.fit)
    whole = _pictured_back(
        "back", source, deck, options, spec, stem.with_name(f"{stem.name}-whole{suffix_of(source.content)}")
    )
    picture = shown_part(whole.card, spec, stem).picture
    assert picture
    return picture, whole.name


def with_shown_back(options: Options, deck: Deck, spec: CardSpec, scratch: Path) -> Options:
    """For the copy in an export's folder, which people pass on."""
    if not isinstance(options.back, BackPicture) or options.back.cut_from:
        return options
    picture, name = shown_back(options.back, deck, options, spec, scratch / "shown-back")
    content = picture.path.read_bytes()
    return options if content == options.back.content else replace(options, back=BackPicture(content, cut_from=name))


def _drawn_back(card_id: str, words: str, photo: Back | None, spec: CardSpec, path: Path) -> Back:
    spec = replace(spec, fit=Fit.FILL)

    def draw() -> bytes:
        if photo:
            face = unstaged_face(photo.card, replace(spec, corner_mm=0))
            return lettered_photo(words, spec, render_finished(face, canvas_px(spec)))
        return lettered_back(words, spec) if words else plain_back(spec)

    name = f"{photo.name}, {_drawn_name(words)}" if photo else _drawn_name(words)
    how_laid = (photo.card.crop, photo.card.picture.bleed_mm) if photo and photo.card.picture else None
    content = cache.kept("backs", repr((name, spec, how_laid)), draw)
    return Back(Card(card_id, _saved(content, path, spec.bleed_mm)), spec, name)


def make_backs(deck: Deck, options: Options, spec: CardSpec, scratch: Path) -> dict[str, Back]:
    """Each set's back, whose picture is written into `scratch`. Words lie over a picture only if --back names one."""
    spec, words = replace(spec, border_mm=0), options.back_text or ""
    pictures = _pictures(deck.sets, options.back or (PLAIN if words else None))
    set_names = {picture: set_name for set_name, picture in pictures.items()}
    backs = {}
    for picture, set_name in set_names.items():
        card_id = f"{set_name}-back" if len(set_names) > 1 and picture else "back"
        back = None
        if picture:
            back = _pictured_back(card_id, picture, deck, options, spec, scratch / f"{card_id}.source")
        if words or not back:
            back = _drawn_back(card_id, words, back, spec, scratch / f"{card_id}.drawn")
        backs[picture] = back
    return {set_name: backs[picture] for set_name, picture in pictures.items()}
