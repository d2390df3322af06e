"""Which known card an incoming picture shows."""

import math
from collections.abc import Mapping

from PIL import Image

from dixit_cards.cards import Card
from dixit_cards.intake.preparing import Arrival
from dixit_cards.pictures.matching.likeness import TINY_SIDE, Fingerprint
from dixit_cards.pictures.orientation import turned


class Recogniser:
    """Loads the matching code, which is slow to load, only if there is a card to compare with."""

    def __init__(self, known: Mapping[Card, Fingerprint]) -> None:
        self._known = None
        if known:
            from dixit_cards.pictures.matching.searching import KnownCards

            self._known = KnownCards({card: [fingerprint] for card, fingerprint in known.items()})

    def match(self, arrival: Arrival) -> tuple[Card, int] | None:
        """The card, and the quarter turns that make the picture lie as that card does."""
        matches = self._known.best_matches(arrival.fingerprint) if self._known else []
        return (matches[0].card, matches[0].quarter_turns) if matches else None


def colour_distance(old: Fingerprint, new: Fingerprint, quarter_turns: int) -> float:
    """The root mean square difference in levels of 255, once the new picture is turned."""
    turned_new = turned(Image.frombytes("RGB", (TINY_SIDE, TINY_SIDE), new.tiny), quarter_turns)
    return math.dist(old.tiny, turned_new.tobytes()) / math.sqrt(len(old.tiny))
