"""Whether picture files are still the ones on record. No picture is decoded for this."""

from collections.abc import Sequence

from dixit_cards.cards import Card, Picture
from dixit_cards.errors import DixitError
from dixit_cards.storage.files import sha256_of
from dixit_cards.text import indented
from dixit_cards.workers import in_parallel


def picture_fault(picture: Picture | None) -> str | None:
    if picture is None:
        return None
    if not picture.path.is_file():
        return f"{picture.path} is missing"
    if picture.sha256 and sha256_of(picture.path) != picture.sha256:
        return f"{picture.path} has changed"
    return None


def faulty_cards(cards: Sequence[Card]) -> dict[Card, str]:
    """Each card whose picture is missing or has changed, with what is wrong."""
    faults = in_parallel(picture_fault, (card.picture for card in cards))
    return {card: fault for card, fault in zip(cards, faults, strict=True) if fault}


def require_pictures(deck_name: str, cards: Sequence[Card], advice: str) -> None:
    """Refuse to go on if any picture is missing or has changed. `advice` tells what to do about it."""
    if faults := faulty_cards(cards):
        lines = (f"{card.id}: {fault}" for card, fault in faults.items())
        raise DixitError(f"pictures of {deck_name} are missing or changed. {advice}{indented(lines, most=10)}")
