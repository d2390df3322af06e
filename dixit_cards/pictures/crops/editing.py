"""What `dixit crop` does to a set."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto

from dixit_cards.cards import WHOLE_PICTURE, Card, CardSet, Crop, CropKind
from dixit_cards.errors import DixitError
from dixit_cards.pictures.crops.choosing import crop_warnings, with_automatic_crops, with_bleed, with_crops
from dixit_cards.progress import Progress, no_progress
from dixit_cards.text import shell_word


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


def _by_hand(old: Crop | None, request: CropRequest) -> Crop:
    """What the request does not name stays as it was."""
    crop = replace(old, kind=CropKind.FOCUS, keep=None) if old else Crop(CropKind.FOCUS)
    if request.focus:
        focus_x, focus_y = request.focus
        crop = replace(crop, focus_x=focus_x, focus_y=focus_y)
    return crop if request.zoom is None else replace(crop, zoom=request.zoom)


def crop_cards(
    card_set: CardSet, chosen: Sequence[Card], request: CropRequest, progress: Progress = no_progress
) -> CropResult:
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
