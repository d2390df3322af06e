"""Giving the cards of a set their crops and their bleed. Each function returns the changed set."""

from collections.abc import Collection, Mapping
from dataclasses import replace

from dixit_cards.cards import Card, CardSet, Crop, CropKind, Picture
from dixit_cards.progress import Progress, no_progress


def with_crops(card_set: CardSet, crops: Mapping[str, Crop | None]) -> CardSet:
    """`crops` is by the cards' ids."""
    cards = tuple(replace(card, crop=crops[card.id]) if card.id in crops else card for card in card_set.cards)
    return replace(card_set, cards=cards)


def with_fresh_crops(
    card_set: CardSet, new_ids: Collection[str], crop_all: bool, progress: Progress = no_progress
) -> tuple[CardSet, list[str]]:
    """The set after an import gave these cards new pictures, and the warnings about their crops.

    Automatic crops are chosen anew, and a crop that the user set stays. A card with no crop gets one with `crop_all`.
    """

    def needs_crop(card: Card) -> bool:
        return card.crop.kind is CropKind.AUTO if card.crop else crop_all

    cards = [card for card in card_set.cards if card.id in new_ids and card.picture and needs_crop(card)]
    return with_crops(card_set, {card.id: Crop(CropKind.AUTO) for card in cards}), []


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
