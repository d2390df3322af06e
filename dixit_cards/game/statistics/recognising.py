"""Which card of a deck each card of a record is today. Since the game, its set may have been renamed or changed."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from dixit_cards.cards import Card, card_id
from dixit_cards.decks.deck import Deck

_SAME_SET_SHARE = 0.5  # of a record's pictures from one set. If more kept their numbers in a set, it is that set


@dataclass(frozen=True)
class Recognised:
    card_id: str
    had_other_picture: bool


class RecordMatcher:
    """A picture's checksum decides, since a name can pass to other art. Ids decide only where a picture is lacking."""

    def __init__(self, deck: Deck) -> None:
        self._wanted = {card.id for card in deck.cards}
        # The sets' other cards count too, as evidence of which set a game was played with.
        self._cards = {card.id: card for card_set in deck.sets for card in card_set.cards}
        self._cards |= {card.id: card for card in deck.cards}
        self._showing: dict[str, list[Card]] = defaultdict(list)  # by checksum
        self._once_showing: dict[str, list[Card]] = defaultdict(list)
        for card in self._cards.values():
            for checksum in card.checksums:
                self._showing[checksum].append(card)
        for card_set in deck.sets:
            for number, checksum in card_set.former:
                if still_there := self._cards.get(card_id(card_set.name, number)):
                    self._once_showing[checksum].append(still_there)

    def _by_picture(self, played: Card) -> Card | None:
        now = [card for checksum in played.checksums for card in self._showing.get(checksum, ())]
        once = [card for checksum in played.checksums for card in self._once_showing.get(checksum, ())]
        # Several cards may share a picture. Then the id decides, and after it the number.
        return max(now or once, key=lambda card: (card.id == played.id, card.number == played.number), default=None)

    def _set_names_today(self, matches: dict[Card, Card | None]) -> dict[str, str]:
        pictured = Counter(played.set_name for played in matches if played.checksums)
        kept_numbers = Counter(
            (played.set_name, card.set_name)
            for played, card in matches.items()
            if card and card.number == played.number
        )
        return {
            then: today for (then, today), count in kept_numbers.items() if count > _SAME_SET_SHARE * pictured[then]
        }

    def _by_id(self, played: Card, set_names_today: dict[str, str]) -> Card | None:
        if played.number and played.set_name in set_names_today:
            return self._cards.get(card_id(set_names_today[played.set_name], played.number))
        card = self._cards.get(played.id)
        shows_other_art = card is not None and card.checksums and played.checksums
        return None if shows_other_art else card

    def recognise(self, played_cards: Sequence[Card]) -> dict[str, Recognised]:
        """By the record's ids. Cards that are not in the deck are left out."""
        matches = {played: self._by_picture(played) for played in played_cards}
        set_names_today = self._set_names_today(matches)
        recognised = {}
        for played, match in matches.items():
            card = match or self._by_id(played, set_names_today)
            if card and card.id in self._wanted:
                differs = bool(played.checksums and card.checksums) and set(played.checksums).isdisjoint(card.checksums)
                recognised[played.id] = Recognised(card.id, had_other_picture=differs)
        return recognised
