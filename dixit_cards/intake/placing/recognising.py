"""Which known card an incoming picture shows."""

from collections.abc import Mapping

from dixit_cards.cards import Card
from dixit_cards.intake.preparing import Arrival
from dixit_cards.pictures.matching.likeness import Fingerprint


class Recogniser:
    """Loads the matching code, which is slow to load, only if there is a card to compare with."""

    def __init__(self, known: Mapping[Card, Fingerprint]) -> None:
        self._known = None
        if known:
            from dixit_cards.pictures.matching.rescans import KnownCards

            self._known = KnownCards(known)

    def match(self, arrival: Arrival) -> tuple[Card, int] | None:
        """The card, and the quarter turns that make the picture lie as that card does."""
        return self._known.match(arrival.fingerprint) if self._known else None
