"""What `dupes` and `identify` share: the cards to compare with."""

from collections.abc import Sequence

from dixit_cards.cards import Card
from dixit_cards.cli.output import progress_bar, warn
from dixit_cards.decks.resolver import resolve
from dixit_cards.library.store import Library
from dixit_cards.pictures.fingerprints import Fingerprint, library_prints
from dixit_cards.text import counted


def prints_of(library: Library, names: Sequence[str] | None) -> dict[Card, list[Fingerprint]]:
    """Of the cards with pictures in these sets or decks, or else in every set."""
    decks = [resolve(library, name) for name in names or [entry.name for entry in library.stored_sets()]]
    cards = list({card.id: card for deck in decks for card in deck.cards if card.picture}.values())
    with progress_bar("Reading the library") as progress:
        prints = library_prints(cards, progress)
    if len(prints) < len(cards):
        warn(f"{counted(len(cards) - len(prints), 'picture')} cannot be read. `dixit verify` lists them.")
    return prints
