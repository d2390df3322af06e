"""Giving the cards of a set their crops and their bleed, at the user's request or after an import.

Pillow and NumPy are imported only where a crop is chosen automatically.
"""

import re
import unicodedata
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto

from dixit_cards.cards import CARD_SIZE_MM, MOST_ZOOM, WHOLE_PICTURE, Card, CardSet, Crop, CropKind, Picture
from dixit_cards.decks.changes import transaction
from dixit_cards.errors import DixitError, UsageError
from dixit_cards.geometry import MM_PER_INCH, Size
from dixit_cards.library.selection import choose, typed_numbers, which_cards
from dixit_cards.library.store import Library
from dixit_cards.pictures.crops import crop_window, without_bleed
from dixit_cards.pictures.formats import GOOD_DPI
from dixit_cards.text import how_to_install, quoted, shell_word
from dixit_cards.workers import Progress, in_parallel, no_progress

_NO_FACE_FINDER = (
    "Faces were not looked for, so a crop may cut a person off. Crop again once you have the face finder. "
    + how_to_install("crop")
)
_NOTICED_EXTENSION = 1.01  # times the picture's own length
_NUMBER = r"([0-9]{1,4}(?:\.[0-9]{1,6})?|\.[0-9]{1,6})"


class Way(Enum):
    AUTO = auto()
    AUTO_UNLESS_SET = auto()  # leaves the crops that the user set
    BY_HAND = auto()
    WHOLE = auto()
    RESET = auto()


@dataclass(frozen=True)
class CropRequest:
    way: Way | None  # None leaves the crops as they are
    focus: tuple[float, float] | None = None
    zoom: float | None = None
    bleed_mm: float | None = None


@dataclass(frozen=True)
class CropResult:
    card_set: CardSet
    cards: list[Card]  # that the request was carried out on, as they are now
    spared: list[Card]  # whose crops the user had set
    warnings: list[str]


def _normalised(typed: str) -> str:
    return unicodedata.normalize("NFKC", typed).strip().lower()


def parse_focus(typed: str) -> tuple[float, float]:
    found = re.fullmatch(rf"{_NUMBER} *%? *[,;x× ] *{_NUMBER} *%?", _normalised(typed))
    if not found or max(map(float, found.groups())) > 100:
        raise UsageError(
            f"--focus takes per cent from the left and from the top, from 0 to 100, as in 30,40; not {quoted(typed)}."
        )
    x, y = map(float, found.groups())
    if "." in typed and "%" not in typed and max(x, y) <= 1:
        raise UsageError(
            f"--focus is in per cent, so {quoted(typed)} is the top left corner. Try {x * 100:g},{y * 100:g}."
        )
    return round(x, 2), round(y, 2)


def parse_zoom(typed: str) -> float:
    found = re.fullmatch(rf"{_NUMBER} *(?P<unit>[x×%]?)", _normalised(typed).replace(",", "."))
    if found:
        zoom = float(found[1]) / 100 if found["unit"] == "%" else float(found[1])
        if 1 <= zoom <= MOST_ZOOM:
            return round(zoom, 2)
    raise UsageError(
        f"--zoom takes a number from 1 to {MOST_ZOOM}, such as 1.5, not {quoted(typed)}. To see more, use --whole."
    )


def uncropped(card: Card) -> Card:
    """The card with all of its picture in view, even the bleed that this carries. A crop's per cent are of that."""
    assert card.picture
    return replace(card, crop=None, picture=replace(card.picture, bleed_mm=0))


def _chosen_crop(card: Card) -> Crop:
    from dixit_cards.pictures.autocrop import LOOKING_PX, automatic_crop, find_faces, interest_map
    from dixit_cards.pictures.rendering import card_image

    image = card_image(uncropped(card), (LOOKING_PX, LOOKING_PX))
    return automatic_crop(Size(*image.size), find_faces(image), interest_map(image))


def with_crops(card_set: CardSet, crops: Mapping[str, Crop | None]) -> CardSet:
    """`crops` is by the cards' ids."""
    cards = tuple(replace(card, crop=crops[card.id]) if card.id in crops else card for card in card_set.cards)
    return replace(card_set, cards=cards)


def with_automatic_crops(
    card_set: CardSet, cards: Sequence[Card], progress: Progress = no_progress
) -> tuple[CardSet, list[str]]:
    """The set with a crop chosen for each of these cards, and the warnings about them."""
    if not cards:
        return card_set, []
    from dixit_cards.pictures.autocrop import can_find_faces

    crops = in_parallel(_chosen_crop, cards, progress, len(cards))
    changed = with_crops(card_set, {card.id: chosen for card, chosen in zip(cards, crops, strict=True)})
    warnings = [] if can_find_faces() else [_NO_FACE_FINDER]
    return changed, [*warnings, *crop_warnings(changed, {card.id for card in cards})]


def with_fresh_crops(
    card_set: CardSet, new_ids: Collection[str], crop_all: bool, progress: Progress = no_progress
) -> tuple[CardSet, list[str]]:
    """The set after an import gave these cards new pictures, and the warnings about their crops.

    An automatic crop is chosen anew, and one that the user set stays. A card with no crop gets one with `crop_all`,
    or if it joins a set whose other cards all have one.
    """
    new_ids = set(new_ids)
    pictured = [card for card in card_set.cards if card.picture]
    others = [card for card in pictured if card.id not in new_ids]
    is_cropped_set = any(card.crop for card in pictured) and all(card.crop for card in others)

    def needs_crop(card: Card) -> bool:
        if card.crop:
            return card.crop.kind is CropKind.AUTO
        return crop_all or is_cropped_set

    cards = [card for card in pictured if card.id in new_ids and needs_crop(card)]
    changed, warnings = with_automatic_crops(card_set, cards, progress)
    if not crop_all and (joined := [card for card in cards if card.crop is None]):
        undo = f"dixit crop {shell_word(card_set.name)} {shell_word(typed_numbers(joined))} --reset"
        warnings.append(f"Cropped like the rest of the set: {which_cards(joined)}. `{undo}` drops these crops.")
    return changed, warnings


def crop_warnings(card_set: CardSet, ids: Collection[str]) -> Iterator[str]:
    """What the crops of these cards do that their owner may not expect, on a card of Dixit's size."""
    extended, coarse = [], []
    for card in card_set.cards:
        if card.id not in ids or card.crop is None or card.picture is None:
            continue
        pixels = Size(card.picture.width, card.picture.height)
        art = without_bleed(pixels, CARD_SIZE_MM, card.picture.bleed_mm)
        window = crop_window(card.crop, pixels, CARD_SIZE_MM, art)
        overshoot = max(window.width / art.width, window.height / art.height)
        if card.crop.kind is CropKind.AUTO and overshoot > _NOTICED_EXTENSION:
            extended.append(card)
        if round(window.width / CARD_SIZE_MM.width * MM_PER_INCH) < GOOD_DPI:
            coarse.append(card)
    if extended:
        yield (
            f"To keep every face, the picture lies between plain bands on {which_cards(extended)}. "
            f"`dixit crop {shell_word(card_set.name)} CARD --focus 50,50` fills a card instead."
        )
    if coarse:
        yield f"Under {GOOD_DPI} dpi once cropped, so they may print blurred: {which_cards(coarse)}."


def with_bleed(card_set: CardSet, ids: Collection[str], bleed_mm: float, back_too: bool) -> CardSet:
    """Note the bleed that the pictures of these cards carry."""

    def noted(picture: Picture | None) -> Picture | None:
        return replace(picture, bleed_mm=bleed_mm) if picture else None

    cards = tuple(replace(card, picture=noted(card.picture)) if card.id in ids else card for card in card_set.cards)
    return replace(card_set, cards=cards, back=noted(card_set.back) if back_too else card_set.back)


def shared_bleed_mm(card_set: CardSet) -> float:
    """The bleed that all of a set's pictures carry, which a picture that joins them is taken to have too."""
    bleeds = {card.picture.bleed_mm for card in card_set.cards if card.picture}
    return bleeds.pop() if len(bleeds) == 1 else 0


def _by_hand(old: Crop | None, request: CropRequest) -> Crop:
    """What the request does not name stays as it was."""
    new = replace(old, kind=CropKind.FOCUS, keep=None) if old else Crop(CropKind.FOCUS)
    if request.focus:
        focus_x, focus_y = request.focus
        new = replace(new, focus_x=focus_x, focus_y=focus_y)
    return new if request.zoom is None else replace(new, zoom=request.zoom)


def cropped(
    card_set: CardSet, chosen: Sequence[Card], request: CropRequest, progress: Progress = no_progress
) -> CropResult:
    """What the request makes of these cards. Nothing is saved."""
    cards = [card for card in chosen if card.picture]
    if not cards:
        command = f"dixit import FOLDER --name {shell_word(card_set.name)} --update"
        raise DixitError(f"these cards of {card_set.name} have no pictures to crop. `{command}` adds them.")
    if request.bleed_mm is not None:
        is_whole_set = len(cards) == card_set.pictured
        card_set = with_bleed(card_set, {card.id for card in cards}, request.bleed_mm, back_too=is_whole_set)
    spared = []
    if request.way is Way.AUTO_UNLESS_SET:
        spared = [card for card in cards if card.crop and card.crop.kind is not CropKind.AUTO]
    ids = {card.id for card in cards} - {card.id for card in spared}

    warnings: list[str] = []
    if request.way in (Way.AUTO, Way.AUTO_UNLESS_SET):
        card_set, warnings = with_automatic_crops(card_set, [card for card in cards if card.id in ids], progress)
    elif request.way is Way.BY_HAND:
        card_set = with_crops(card_set, {card.id: _by_hand(card.crop, request) for card in cards})
        warnings = list(crop_warnings(card_set, ids))
    elif request.way is Way.WHOLE:
        card_set = with_crops(card_set, dict.fromkeys(ids, WHOLE_PICTURE))
    elif request.way is Way.RESET:
        card_set = with_crops(card_set, dict.fromkeys(ids, None))
    return CropResult(card_set, [card for card in card_set.cards if card.id in ids], spared, warnings)


def crop(
    library: Library, name: str, typed: Sequence[str], request: CropRequest, progress: Progress = no_progress
) -> CropResult:
    """Carry out the request on the cards of one set that `typed` selects, and save the set."""
    with transaction(library, f"crop {name}") as change:
        card_set = library.load_set(library.find(name))
        result = cropped(card_set, choose(typed, [card_set]), request, progress)
        change.save_set(result.card_set)
    return result
