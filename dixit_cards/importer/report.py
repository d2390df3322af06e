"""What people should know about a set that they have just imported."""

from collections.abc import Iterator, Mapping, Sequence

from dixit_cards.cards import CARD_SIZE_MM, Card, CardSet
from dixit_cards.decks.deck import Deck
from dixit_cards.geometry import MM_PER_INCH, Size
from dixit_cards.library.catalogue import CARDS_PER_BOX, box_of
from dixit_cards.maintenance.edits import Outcomes
from dixit_cards.pictures.fingerprints import Fingerprint, copied_cards, in_order
from dixit_cards.pictures.formats import GOOD_DPI, fills_card, is_sideways, printed_dpi
from dixit_cards.text import counted, listed, ranges, shell_word


def _numbers(cards: Sequence[Card]) -> str:
    return ranges(card.number for card in cards)


def _which(cards: Sequence[Card]) -> str:
    return f"{counted(len(cards), 'picture')} ({cards[0].set_name}/{_numbers(cards)})"


def _count_advice(card_set: CardSet) -> Iterator[str]:
    box = box_of(card_set)
    if box and card_set.pictured != CARDS_PER_BOX:
        blank = len(card_set.cards) - card_set.pictured
        rest = f" The other {blank} stay in the set without pictures." if blank else ""
        yield f"{counted(card_set.pictured, 'card')}; {box.title.removeprefix('Dixit ')} has {CARDS_PER_BOX}.{rest}"


def _look_alikes(new: Sequence[Card], prints: Mapping[Card, Fingerprint]) -> list[tuple[Card, Card]]:
    """Copies of the new cards and, where their prints are detailed, other scans and photos of their art."""
    pairs = copied_cards(prints)
    detailed = {card: [fingerprint] for card, fingerprint in prints.items() if fingerprint.detail}
    if wanted := [card for card in new if card in detailed]:
        from dixit_cards.pictures.matching import KnownCards  # loads NumPy

        pairs.update(KnownCards(detailed).pairs(wanted))
    fresh = set(new)
    return in_order((pair for pair in pairs if not fresh.isdisjoint(pair)), prints)


def _look_alike_advice(set_name: str, new: Sequence[Card], prints: Mapping[Card, Fingerprint]) -> Iterator[str]:
    if pairs := _look_alikes(new, prints):
        named = (f"{one.id} ({one.source}) ~ {other.id} ({other.source})" for one, other in pairs)
        remove = f"dixit remove {shell_word(set_name)} NUMBER"
        yield f"Look-alikes, all kept: {listed(named, most=5)}. `{remove}` drops a card."


def _size_with_bleed(card: Card) -> Size:
    bleed_mm = card.picture.bleed_mm if card.picture else 0
    return Size(CARD_SIZE_MM.width + 2 * bleed_mm, CARD_SIZE_MM.height + 2 * bleed_mm)


def _shape_advice(set_name: str, new: Sequence[Card]) -> Iterator[str]:
    """Cards with a crop got their own warnings when it was chosen."""
    sizes = {card: (card.picture.width, card.picture.height) for card in new if card.picture and not card.crop}
    if coarse := [card for card, size in sizes.items() if round(printed_dpi(size, CARD_SIZE_MM)) < GOOD_DPI]:
        lowest = min(printed_dpi(sizes[card], CARD_SIZE_MM) for card in coarse)
        width, height = (round(side / MM_PER_INCH * GOOD_DPI) for side in CARD_SIZE_MM)
        yield (
            f"Too few pixels to print well: {_which(coarse)}, down to {lowest:.0f} dpi. "
            f"{width} x {height} pixels give {GOOD_DPI} dpi."
        )
    name = shell_word(set_name)
    if odd := [card for card in sizes if not fills_card(sizes[card], _size_with_bleed(card))]:
        yield (
            f"An odd shape, not a Dixit card's 2:3: {_which(odd)}. They are printed whole, with a border. "
            f"`dixit crop {name}` makes them fill their cards, as import's --crop does."
        )
    if sideways := [card for card in sizes if is_sideways(sizes[card], CARD_SIZE_MM)]:
        cards = _numbers(sideways).replace(" ", "")
        yield (
            f"Wider than high: {_which(sideways)}. They are printed on their side. `dixit crop {name} {cards}` or "
            f"--crop cuts upright cards from them, and `dixit rotate {name} {cards}` turns them."
        )


def advice(card_set: CardSet, new: Sequence[Card], prints: Mapping[Card, Fingerprint]) -> Iterator[str]:
    """`new` are the cards that got a picture. Look-alikes are sought among the cards in `prints`."""
    yield from _count_advice(card_set)
    yield from _look_alike_advice(card_set.name, new, prints)
    yield from _shape_advice(card_set.name, new)


def lost_edits_warning(cards: Sequence[Card]) -> str:
    return (
        f"Edited inside the library, and no longer in use: {_which(cards)}. "
        "To keep the edits, run `dixit verify --accept` before this import. `dixit undo` takes an import back."
    )


def redrawn_deck_warnings(before: Outcomes, after: Outcomes, removed: Sequence[Card]) -> Iterator[str]:
    """About each deck that loses cards which are still in their set, since its recipe now draws others."""
    for name, old in before.items():
        new = after.get(name)
        if isinstance(old, Deck) and isinstance(new, Deck):
            lost = {card.id for card in old.cards} - {card.id for card in (*new.cards, *removed)}
            if lost:
                yield (
                    f"The deck {name} now draws other cards, and loses {listed(sorted(lost), most=5)}. "
                    "A deck that is made with --freeze never changes."
                )
