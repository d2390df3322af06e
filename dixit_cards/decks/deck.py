"""A deck: the cards that its recipe resolves to, and which of them to take from each box."""

from dataclasses import dataclass
from pathlib import Path

from dixit_cards.cards import Card, CardSet
from dixit_cards.library.catalogue import Box, box_of, title_of
from dixit_cards.text import counted, listed, quoted, ranges, shell_word


@dataclass(frozen=True)
class ChanceChoice:
    """A set from which a deck picks no card by its number or tag, so that other cards would do as well."""

    set_name: str
    not_in: tuple[str, ...] = ()  # decks whose cards are left out, and that chose theirs by chance too


@dataclass(frozen=True)
class Deck:
    name: str
    cards: tuple[Card, ...]
    sets: tuple[CardSet, ...] = ()  # each whole, even if the deck takes few of its cards; a manifest has none
    base: str | None = None  # the set that supplies the pieces
    recipe_path: Path | None = None  # None for a set that stands as a deck
    notes: tuple[str, ...] = ()  # lines of the recipe that may not do what their writer meant
    is_sized: bool = False  # its recipe fixes the number of cards
    base_box: Box | None = None  # None if there is no base, or if it is a set of the user's own
    chance_choices: tuple[ChanceChoice, ...] = ()

    def cards_of(self, card_set: CardSet) -> list[Card]:
        return [card for card in self.cards if card.set_name == card_set.name]

    def chance_choice(self, set_name: str) -> ChanceChoice | None:
        return next((choice for choice in self.chance_choices if choice.set_name == set_name), None)

    @property
    def twins(self) -> list[list[str]]:
        """The ids of each group of cards that share a picture."""
        ids_by_checksum: dict[str, list[str]] = {}
        for card in self.cards:
            if card.picture and card.picture.sha256:
                ids_by_checksum.setdefault(card.picture.sha256, []).append(card.id)
        return [ids for ids in ids_by_checksum.values() if len(ids) > 1]


def deck_of_set(card_set: CardSet) -> Deck:
    box = box_of(card_set)
    base_box = box if box and box.pieces else None
    return Deck(
        card_set.name,
        card_set.cards,
        (card_set,),
        base=card_set.name if base_box else None,
        base_box=base_box,
        chance_choices=(ChanceChoice(card_set.name),),
    )


def any_will_do(deck: Deck, card_set: CardSet) -> ChanceChoice | None:
    """Real cards carry no numbers. Without pictures, a random draw is as good as any other handful."""
    is_a_part = len(deck.cards_of(card_set)) < len(card_set.cards)
    return deck.chance_choice(card_set.name) if is_a_part and card_set.pictured == 0 else None


def what_to_pull(deck: Deck, card_set: CardSet) -> str:
    """Such as "all", "all but 3, 40-42", "1-20" or "any 34 cards from Quest"."""
    taken = {card.number for card in deck.cards_of(card_set)}
    left = {card.number for card in card_set.cards} - taken
    if not left:
        return "all"
    if choice := any_will_do(deck, card_set):
        title = title_of(card_set).removeprefix("Dixit ") if box_of(card_set) else title_of(card_set)
        cards = f"{counted(len(taken), 'card')} from {title}"
        return f"{cards}, none that {listed(choice.not_in, 'or')} used" if choice.not_in else f"any {cards}"
    if len(left) < len(taken) and len(ranges(left)) <= len(ranges(taken)):
        return f"all but {ranges(left)}"
    return ranges(taken)


def steps_by_hand(deck: Deck) -> list[str]:
    """Cards without pictures or numbers can be told apart only by the pile that they lie in."""
    choices = [choice for card_set in deck.sets if (choice := any_will_do(deck, card_set))]
    if not choices:
        return []
    earlier = list(dict.fromkeys(name for choice in choices for name in choice.not_in))
    marks = listed(map(quoted, earlier))
    steps = []
    if earlier:
        piles = "pile" if len(earlier) == 1 else "piles"
        steps.append(
            f"Leave the {piles} marked {marks} aside. Any other pile goes back into the boxes. "
            "If you did not keep the cards apart, go on: some will come up again."
        )
    steps.append("Shuffle each box by itself, and count off its cards as listed. Then shuffle those together.")
    if deck.name in earlier:
        steps.append(f"Put the old pile marked {quoted(deck.name)} back into the boxes.")
    steps.append(
        f"For other cards next time, keep these as one pile after the game, marked {quoted(deck.name)}. "
        f"Then mix with --without {shell_word(deck.name)}."
    )
    return [f"{number}. {step}" for number, step in enumerate(steps, 1)]
