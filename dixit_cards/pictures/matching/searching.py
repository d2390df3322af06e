"""Finding a picture's art among many known ones: a quick look at all of them, and a close one at the likeliest."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from dixit_cards.cards import Card
from dixit_cards.pictures.matching.comparing import Agreement, Array, Zoom, blurred, compare
from dixit_cards.pictures.matching.likeness import DETAIL_SIDE, Fingerprint, alike_cards
from dixit_cards.progress import Progress, no_progress

# The same cut; a border more or less; a tall picture printed whole, or cropped to the card; and the reverse of those.
_ZOOMS: tuple[Zoom, ...] = ((1, 1), (0.92, 0.94), (1.09, 1.06), (0.88, 1), (1, 1.13), (1.13, 1), (1, 0.88))
_SKETCH_SIDE = 14
_SKETCHED = 0.8  # of the picture's width and height, round its middle
_LIGHT_BLUR = 2.0  # in pixels of the sketch
_FLAT = 3.0  # levels of 255
_LEAST_RESEMBLANCE = 0.55
_NEAR_BEST = 0.15  # a resemblance so much under the best one still gets a close look
_MOST_CLOSE_LOOKS = 6
_CLEARLY_BETTER = 1.5  # the ratio of two differences at which the smaller one decides


@dataclass(frozen=True)
class Match:
    card: Card
    quarter_turns: int  # clockwise, that make the new picture lie as the known one does
    agreement: Agreement


def _detail(fingerprint: Fingerprint) -> Array:
    return np.frombuffer(fingerprint.detail, np.uint8).reshape(DETAIL_SIDE, DETAIL_SIDE, 3)


@cache
def _sampling_matrix(zoom: float) -> Array:
    cell = _SKETCHED * zoom * DETAIL_SIDE / _SKETCH_SIDE
    middles = (DETAIL_SIDE - 1) / 2 + cell * (np.arange(_SKETCH_SIDE) - (_SKETCH_SIDE - 1) / 2)
    weights = (1 - np.abs(np.arange(DETAIL_SIDE) - middles[:, None]) / (1.2 * cell)).clip(0)
    return np.asarray(weights / weights.sum(axis=1, keepdims=True), np.float32)


def _sketch(detail: Array, zoom: Zoom) -> Array:
    """A few hundred numbers that change little with the light. Their product with another's is the resemblance."""
    across, down = zoom
    planes = _sampling_matrix(down) @ np.moveaxis(detail, -1, 0).astype(np.float32) @ _sampling_matrix(across).T
    planes -= blurred(planes, _LIGHT_BLUR)
    planes /= np.sqrt(blurred((planes**2).mean(axis=0), _LIGHT_BLUR)) + _FLAT
    return np.asarray(planes.ravel() / (np.linalg.norm(planes) + 1e-6))


def too_close_to_call(closest_first: Sequence[Match]) -> list[Match]:
    """The closest match, and any that are too near it to tell apart."""
    most = _CLEARLY_BETTER * closest_first[0].agreement.worst_difference if closest_first else 0
    return [match for match in closest_first if match.agreement.worst_difference <= most]


class KnownCards:
    """Each card has one detailed fingerprint, or several if its cardboard may look several ways."""

    def __init__(self, prints: Mapping[Card, Sequence[Fingerprint]]) -> None:
        self._prints = prints
        self._entries = [(card, _detail(fingerprint)) for card, own in prints.items() for fingerprint in own]
        self._sketches = np.array([_sketch(detail, (1, 1)) for _, detail in self._entries])

    def matches(self, new: Fingerprint, is_candidate: Array | bool = True) -> list[Match]:
        """The cards that show the same art, the closest first. `is_candidate` has a place for each entry."""
        turned = [np.rot90(_detail(new), -quarter_turns) for quarter_turns in range(4)]
        views = [(quarter_turns, zoom) for quarter_turns in range(4) for zoom in _ZOOMS]
        sketches = np.array([_sketch(turned[quarter_turns], zoom) for quarter_turns, zoom in views])
        resemblance = self._sketches @ sketches.T
        best = np.where(is_candidate, resemblance.max(axis=1), 0)
        found = []
        for index in np.argsort(-best, kind="stable")[:_MOST_CLOSE_LOOKS]:
            if best[index] >= max(_LEAST_RESEMBLANCE, best.max() - _NEAR_BEST):
                card, detail = self._entries[index]
                quarter_turns, zoom = views[resemblance[index].argmax()]
                found.append(Match(card, quarter_turns, compare(detail, turned[quarter_turns], zoom)))
        closest: dict[Card, Match] = {}
        for match in sorted(found, key=lambda match: match.agreement.worst_difference):
            if match.agreement.is_same_art:
                closest.setdefault(match.card, match)
        return list(closest.values())

    def best_matches(self, new: Fingerprint) -> list[Match]:
        return too_close_to_call(self.matches(new))

    def show_same_art(self, one: Card, other: Card) -> bool:
        only_one = KnownCards({one: self._prints[one]})
        return any(only_one.best_matches(fingerprint) for fingerprint in self._prints[other])

    def pairs(self, cards: Sequence[Card], progress: Progress = no_progress) -> Iterator[tuple[Card, Card]]:
        """Each of these known cards with every other that shows its art. The one that was given first comes first."""
        places = {card: place for place, card in enumerate(self._prints)}
        entry_places = np.array([places[card] for card, _ in self._entries])
        is_candidate = np.ones(len(self._entries), bool)
        for done, card in enumerate(cards, 1):
            is_candidate &= entry_places != places[card]  # so each pair is looked at once
            for fingerprint in self._prints[card]:
                for match in self.matches(fingerprint, is_candidate):
                    yield (card, match.card) if places[card] < places[match.card] else (match.card, card)
            progress(done, len(cards))


def duplicates(
    prints: Mapping[Card, Sequence[Fingerprint]], progress: Progress = no_progress
) -> list[tuple[Card, Card]]:
    """Every two cards that are copies or show the same art, in order. A card's first print is its whole picture's."""
    places = {card: place for place, card in enumerate(prints)}
    pairs = set(alike_cards({card: own[0] for card, own in prints.items()}))
    pairs.update(KnownCards(prints).pairs(list(prints), progress))
    return sorted(pairs, key=lambda pair: [places[card] for card in pair])
