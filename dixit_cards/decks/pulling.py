"""Telling people which cards to take from each box to put a deck together."""

from dixit_cards.cards import CardSet
from dixit_cards.decks.deck import Deck
from dixit_cards.library.catalogue import box_of, title_of
from dixit_cards.text import counted, listed, ranges


def any_will_do(deck: Deck, card_set: CardSet) -> bool:
    """Real cards carry no numbers. Without pictures, a random draw is as good as any other handful."""
    is_a_part = len(deck.cards_of(card_set)) < len(card_set.cards)
    return is_a_part and card_set.pictured == 0 and deck.chance_choice(card_set.name) is not None


def what_to_pull(deck: Deck, card_set: CardSet) -> str:
    """Such as "all", "all but 3, 40-42", "1-20" or "any 34 cards from Quest"."""
    taken = {card.number for card in deck.cards_of(card_set)}
    left = {card.number for card in card_set.cards} - taken
    if not left:
        return "all"
    if any_will_do(deck, card_set) and (choice := deck.chance_choice(card_set.name)):
        title = title_of(card_set).removeprefix("Dixit ") if box_of(card_set) else title_of(card_set)
        cards = f"{counted(len(taken), 'card')} from {title}"
        return f"{cards}, none that {listed(choice.not_in, 'or')} used" if choice.not_in else f"any {cards}"
    if len(left) < len(taken) and len(ranges(left)) <= len(ranges(taken)):
        return f"all but {ranges(left)}"
    return ranges(taken)
