"""The one answer to "is this the same card?", for imports, games, statistics, share files and reprints.

The evidence, from the strongest to the weakest:

1. the checksum of its picture, or of the file that the picture was made from. Metadata does not count;
2. the checksum of a picture that it once had;
3. its art, which survives a retouch or a new scan;
4. its id or the name of its file. These can pass to other art, so they decide only where nothing else does.
"""

import base64
import hashlib
import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

from dixit_cards import limits
from dixit_cards.cards import Card, CardSet, Picture, card_id
from dixit_cards.errors import DixitError
from dixit_cards.pictures.formats import picture_fault

if TYPE_CHECKING:
    from dixit_cards.pictures.fingerprints import Fingerprint
    from dixit_cards.pictures.matching import KnownCards


# By checksum


def bare_file(content: bytes, checksum: str) -> tuple[bytes, str]:
    """A stored picture without its metadata, and the checksum of that. Only earlier releases stored any metadata."""
    from dixit_cards.pictures.decoding import stripped_file  # loads Pillow

    bare, _ = stripped_file(content)
    return bare, checksum if bare == content else hashlib.sha256(bare).hexdigest()


def bare_checksum(picture: Picture) -> str:
    """Of a picture that is intact."""
    _, checksum = bare_file(picture.path.read_bytes(), picture.sha256)
    return checksum


class CardIndex:
    """Finds cards by checksum. The `sets` add what they remember: removed cards, and pictures that were replaced."""

    def __init__(self, cards: Iterable[Card], sets: Iterable[CardSet] = ()) -> None:
        self._cards = list(cards)
        self._now: dict[str, list[Card]] = defaultdict(list)
        self._once: dict[str, list[Card]] = defaultdict(list)
        for card in self._cards:
            for checksum in card.checksums:
                self._now[checksum].append(card)
        for card_set in sets:
            by_number = {card.number: card for card in (*card_set.removed, *card_set.cards)}
            removed = ((card.number, checksum) for card in card_set.removed for checksum in card.checksums)
            for number, checksum in (*removed, *card_set.former):
                if number in by_number:
                    self._once[checksum].append(by_number[number])

    @cached_property
    def _bare(self) -> dict[str, list[Card]]:
        """Pictures that an earlier release stored, before there were sketches, may still have their metadata."""
        cards: dict[str, list[Card]] = defaultdict(list)
        for card in self._cards:
            with suppress(DixitError, OSError):  # `verify` reports a lost picture
                if card.picture and card.picture.sha256 and not card.sketch and not picture_fault(card.picture):
                    cards[bare_checksum(card.picture)].append(card)
        return cards

    def with_picture(self, checksum: str) -> list[Card]:
        """The cards that have these very pixels."""
        same = [card for card in self._now.get(checksum, ()) if card.picture and card.picture.sha256 == checksum]
        return same or self._bare.get(checksum, [])

    def showing(self, checksums: Sequence[str]) -> list[Card]:
        """The cards that have this picture, or one that was made from it by converting, turning or editing."""
        found = [card for checksum in checksums for card in self._now.get(checksum, ())]
        return found or [card for checksum in checksums for card in self._bare.get(checksum, ())]

    def once_showing(self, checksums: Sequence[str]) -> list[Card]:
        """The cards that had this picture until it was replaced, or until they were removed."""
        return [card for checksum in checksums for card in self._once.get(checksum, ())]


# The cards of a record

_SAME_SET_SHARE = 0.5  # of a record's pictures from one set. If more kept their numbers in a set, it is that set


class CardsToday:
    """Which card each card of a record is today. Since the game, its set may have been renamed or changed."""

    def __init__(self, cards: Iterable[Card], sets: Sequence[CardSet]) -> None:
        # The sets' other cards count too, as evidence of which set a game was played with.
        self._cards = {card.id: card for card_set in sets for card in card_set.cards}
        self._cards |= {card.id: card for card in cards}
        self.index = CardIndex(self._cards.values(), sets)

    def _by_picture(self, played: Card) -> Card | None:
        found = self.index.showing(played.checksums) or self.index.once_showing(played.checksums)
        # Several cards may share a picture. Then the id decides, and after it the number.
        return max(found, key=lambda card: (card.id == played.id, card.number == played.number), default=None)

    def _by_id(self, played: Card, set_names_today: Mapping[str, str]) -> Card | None:
        if played.number and played.set_name in set_names_today:
            return self._cards.get(card_id(set_names_today[played.set_name], played.number))
        card = self._cards.get(played.id)
        shows_other_art = card is not None and card.checksums and played.checksums
        return None if shows_other_art else card

    def of(self, played_cards: Sequence[Card]) -> dict[Card, Card]:
        """A card that cannot be found is left out."""
        matches = {played: card for played in played_cards if (card := self._by_picture(played))}
        pictured = Counter(played.set_name for played in played_cards if played.checksums)
        kept_numbers = Counter(
            (played.set_name, card.set_name) for played, card in matches.items() if card.number == played.number
        )
        names = {
            then: today for (then, today), count in kept_numbers.items() if count > _SAME_SET_SHARE * pictured[then]
        }
        return {played: card for played in played_cards if (card := matches.get(played) or self._by_id(played, names))}


# By art. A fingerprint's `tiny` is a square of RGB levels, row by row.

_SKETCH_SIDE = 4
# Levels of 255 by which saving a file again may change a square of its sketch. A JPEG keeps colour less exactly.
_RESAVED_BRIGHTNESS, _RESAVED_COLOUR = 3, 14
_RETOUCHED_LEVELS = 10  # by which most squares may differ after a retouch
_LEAST_EDGE = 10  # levels, summed over a pixel's four neighbours. Less is noise, or a smooth gradient
_RETOUCHED_LIKENESS = 0.6  # other cards of one tarot reach 0.3; a quarter painted over leaves about 0.7
_CLEARLY_NEARER = 0.7  # the ratio of two differences at which the smaller one decides


def _side(tiny: bytes) -> int:
    return math.isqrt(len(tiny) // 3)


def _turned(tiny: bytes, quarter_turns: int) -> bytes:
    side = _side(tiny)
    for _ in range(quarter_turns % 4):
        starts = (3 * (row * side + column) for column in range(side) for row in reversed(range(side)))
        tiny = b"".join(tiny[start : start + 3] for start in starts)
    return tiny


def sketch_of(fingerprint: "Fingerprint") -> str:
    """The mean colours of 4 x 4 squares, as text. A card keeps this of its file, to know it without having it."""
    tiny, side = fingerprint.tiny, _side(fingerprint.tiny)
    step = side // _SKETCH_SIDE
    rows = [tiny[start : start + 3 * side] for start in range(0, len(tiny), 3 * side)]
    sums = []
    for top in range(0, side, step):
        columns = list(map(sum, zip(*rows[top : top + step], strict=True)))  # red, green and blue of each
        for left in range(0, 3 * side, 3 * step):
            sums += [sum(columns[left + channel : left + 3 * step : 3]) for channel in range(3)]
    return base64.urlsafe_b64encode(bytes(round(total / step**2) for total in sums)).decode()


def _sketch_differences(card: Card, new: "Fingerprint") -> list[int]:
    old_levels, new_levels = map(base64.urlsafe_b64decode, (card.sketch, sketch_of(new)))
    return [level - old for old, level in zip(old_levels, new_levels, strict=True)]


def is_saved_again(card: Card, new: "Fingerprint") -> bool:
    """Whether a picture looks just as the card's file did. Without a sketch, nothing shows that it differs."""
    if not card.sketch:
        return True
    changes = _sketch_differences(card, new)
    squares = zip(changes[0::3], changes[1::3], changes[2::3], strict=True)
    brightness = (0.299 * red + 0.587 * green + 0.114 * blue for red, green, blue in squares)  # as JPEG weighs them
    return max(map(abs, brightness)) <= _RESAVED_BRIGHTNESS and max(map(abs, changes)) <= _RESAVED_COLOUR


def is_mostly_as_it_was(card: Card, new: "Fingerprint") -> bool:
    """For a removed card, whose picture is no longer there to compare."""
    differences = sorted(map(abs, _sketch_differences(card, new))) if card.sketch else []
    return bool(differences) and differences[len(differences) // 2] <= _RETOUCHED_LEVELS


def colour_distance(old: "Fingerprint", new: "Fingerprint", quarter_turns: int) -> float:
    """The root mean square difference in levels of 255, once the new picture is turned clockwise."""
    return math.dist(old.tiny, _turned(new.tiny, quarter_turns)) / math.sqrt(len(old.tiny))


@lru_cache(maxsize=4 * limits.CARDS_PER_SET)
def _edges(tiny: bytes, quarter_turns: int) -> tuple[int, int]:
    """Two sets of bits: the levels that are lighter than their neighbours, and those that are darker."""
    tiny, side = _turned(tiny, quarter_turns), _side(tiny)
    row_bytes, lighter, darker = 3 * side, 0, 0
    for row in range(1, side - 1):
        for at in range(row * row_bytes + 3, (row + 1) * row_bytes - 3):
            edge = 4 * tiny[at] - tiny[at - 3] - tiny[at + 3] - tiny[at - row_bytes] - tiny[at + row_bytes]
            if edge > _LEAST_EDGE:
                lighter |= 1 << at
            elif edge < -_LEAST_EDGE:
                darker |= 1 << at
    return lighter, darker


def likeness(old: "Fingerprint", new: "Fingerprint", quarter_turns: int = 0) -> float:
    """How far the edges agree, up to 1. Light changes it little, and a retouch only by the share that it covers."""
    (old_light, old_dark), (new_light, new_dark) = _edges(old.tiny, 0), _edges(new.tiny, quarter_turns)
    agreeing = (old_light & new_light | old_dark & new_dark).bit_count()
    opposed = (old_light & new_dark | old_dark & new_light).bit_count()
    edges = (old_light | old_dark).bit_count() * (new_light | new_dark).bit_count()
    return (agreeing - opposed) / math.sqrt(edges) if edges else 0


class KnownArt:
    """Finds cards by their art. It decodes a card's picture only when it has to be compared."""

    def __init__(self, cards: Iterable[Card]) -> None:
        self._cards = list(cards)
        self._prints: dict[Card, Fingerprint | None] = {}

    def prints(self, cards: Sequence[Card]) -> dict[Card, "Fingerprint"]:
        """Of those whose pictures can be read."""
        from dixit_cards.pictures.fingerprints import fingerprints  # loads Pillow

        if new := [card for card in cards if card not in self._prints]:
            self._prints |= dict.fromkeys(new) | fingerprints(new)
        return {card: found for card in cards if (found := self._prints[card])}

    def _likenesses(self, new: "Fingerprint", cards: Sequence[Card]) -> dict[Card, float]:
        return {
            card: max(likeness(old, new, turns) for turns in {0, card.quarter_turns})
            for card, old in self.prints(cards).items()
        }

    def resembles(self, card: Card, new: "Fingerprint") -> bool:
        return self._likenesses(new, [card]).get(card, 0) >= _RETOUCHED_LIKENESS

    def retouched(self, new: "Fingerprint", among: Sequence[Card]) -> list[Card]:
        """The one card that a picture is a retouch of, if any.

        Cards may share a frame or a background, so the picture must be clearly nearer to it than to any other.
        """
        likenesses = self._likenesses(new, among)
        best = max(likenesses, key=likenesses.__getitem__, default=None)
        if best is None or likenesses[best] < _RETOUCHED_LIKENESS:
            return []
        rivals = self._likenesses(new, [card for card in self._cards if card != best])
        return [best] if 1 - likenesses[best] < _CLEARLY_NEARER * (1 - max(rivals.values(), default=0)) else []

    def turns_for(self, card: Card, picture: Picture, new: "Fingerprint") -> int:
        """How to turn the new picture of a card. It is turned as the card was, unless it lies that way already."""
        assert card.picture
        if card.quarter_turns % 2 == 1:
            was_wide, is_wide = (one.width > one.height for one in (card.picture, picture))
            return card.quarter_turns if was_wide != is_wide else 0
        # Its shape cannot tell whether it is upside down too, but a retouched picture still resembles the old one.
        if card.quarter_turns and (old := self.prints([card]).get(card)):
            as_it_lies, when_turned = (colour_distance(old, new, turns) for turns in (0, card.quarter_turns))
            return card.quarter_turns if when_turned < _CLEARLY_NEARER * as_it_lies else 0
        return card.quarter_turns

    @cached_property
    def _scans(self) -> "KnownCards":
        from dixit_cards.pictures.matching import KnownCards  # loads NumPy

        return KnownCards({card: [found] for card, found in self.prints(self._cards).items()})

    def rescanned(self, new: "Fingerprint") -> dict[Card, int]:
        """The cards that a picture is another scan or photo of, with the quarter turns that make it lie as they do."""
        matches = self._scans.best_matches(new) if self.prints(self._cards) else []
        return {match.card: match.quarter_turns for match in matches}
