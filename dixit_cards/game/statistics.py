"""The figures of many games, added up for each card of a deck."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from dixit_cards.cards import Card, card_id
from dixit_cards.decks.deck import Deck
from dixit_cards.errors import DixitError
from dixit_cards.game.record import RECORD_SUFFIX, Record, read_record
from dixit_cards.game.state import CardsByPlayer, Give, Move, Tell, Vote
from dixit_cards.workers import Progress, no_progress

DEALS_TO_TRUST = 10  # a rule of thumb: with fewer, the luck of the deal outweighs the card
_SAME_SET_SHARE = 0.5  # of a record's pictures from one set. If more kept their numbers in a set, it is that set


@dataclass
class Figures:
    """What happened to one card."""

    dealt: int = 0
    told: int = 0
    given: int = 0
    passed_over: int = 0  # turns in which its holder played another card
    votes: int = 0
    clues: list[str] = field(default_factory=list)  # the typed ones that it was told with

    @property
    def played(self) -> int:
        return self.told + self.given

    def add(self, other: "Figures") -> None:
        self.dealt += other.dealt
        self.told += other.told
        self.given += other.given
        self.passed_over += other.passed_over
        self.votes += other.votes
        self.clues += other.clues


@dataclass(frozen=True)
class _Round:
    hands: CardsByPlayer  # as the round began
    moves: Sequence[Move]


def _rounds(record: Record) -> Iterator[_Round]:
    """In an unfinished game, the last one is the round that is under way."""
    moves_by_round: list[list[Move]] = []
    for move in record.moves:
        if isinstance(move, Tell):
            moves_by_round.append([])
        moves_by_round[-1].append(move)
    hands_by_round = [past.hands for past in record.state.history]
    if not record.state.ended_by:
        hands_by_round.append(record.state.dealt)
    for index, hands in enumerate(hands_by_round):
        yield _Round(hands, moves_by_round[index] if index < len(moves_by_round) else ())


def _count_move(move: Move, hand: Sequence[str], figures: dict[str, Figures]) -> None:
    for card in move.cards:
        if isinstance(move, Vote):
            figures[card].votes += 1
        elif isinstance(move, Give):
            figures[card].given += 1
        else:
            figures[card].told += 1
            if move.clue:
                figures[card].clues.append(move.clue)
    if move.cards and not isinstance(move, Vote):
        for card in set(hand) - set(move.cards):
            figures[card].passed_over += 1


def count_game(record: Record, with_bots: bool) -> dict[str, Figures]:
    """By the record's card ids. It is empty if no move counts.

    A seat can pass between a person and a bot, so each move is judged by who made it.
    """

    def counts(move: Move) -> bool:
        return with_bots or not move.by_bot

    if not any(map(counts, record.moves)):
        return {}
    figures: dict[str, Figures] = defaultdict(Figures)
    # Whether each seat's hand counts. A seat that makes no move in a round is taken to be played as before.
    seat_counts = dict.fromkeys(record.state.players, True)
    if not with_bots:
        seat_counts |= dict.fromkeys(record.header.bots, False)
    seat_counts |= {move.player: counts(move) for move in reversed(record.moves)}  # each seat's first move wins
    counted_as_dealt: set[str] = set()  # until they are played, after which a reshuffle may deal them again

    for game_round in _rounds(record):
        counted_moves = [move for move in game_round.moves if counts(move)]
        seat_counts |= {move.player: False for move in game_round.moves}
        seat_counts |= {move.player: True for move in counted_moves}
        held = {card for player, hand in game_round.hands.items() if seat_counts[player] for card in hand}
        for card in held - counted_as_dealt:
            figures[card].dealt += 1
        for move in counted_moves:
            _count_move(move, game_round.hands[move.player], figures)
        played = {card for move in game_round.moves if not isinstance(move, Vote) for card in move.cards}
        counted_as_dealt = (counted_as_dealt | held) - played
    return dict(figures)


@dataclass(frozen=True)
class Recognised:
    card_id: str
    had_other_picture: bool


class RecordMatcher:
    """Which card of a deck each card of a record is today. Since the game, its set may have been renamed or changed.

    A picture's checksum decides, since a name can pass to other art. Ids decide only where a picture is lacking.
    """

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


@dataclass
class CardSummary:
    card: Card
    figures: Figures = field(default_factory=Figures)
    had_other_picture: bool = False  # in some of the games

    @property
    def is_shunned(self) -> bool:
        """Its holders had the chance to play it, and never did."""
        return self.figures.passed_over > 0 and self.figures.played == 0


@dataclass(frozen=True)
class Unreadable:
    path: Path
    error: DixitError


@dataclass
class Summary:
    cards: list[CardSummary]  # the least played first, and last those that nobody could play
    games: int = 0
    games_of_bots: int = 0  # left out, since no person moved in them
    unreadable: list[Unreadable] = field(default_factory=list)

    @property
    def deals_per_card(self) -> float:
        return sum(one.figures.dealt for one in self.cards) / max(1, len(self.cards))


def _records_in(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.rglob("*")):
        is_hidden = any(part.startswith(".") for part in path.relative_to(folder).parts)
        if path.suffix.lower() == RECORD_SUFFIX and not is_hidden and path.is_file():
            yield path


def record_paths(games_folder: Path, named: Sequence[Path]) -> list[Path]:
    """Each named record, and those in each named folder, once. If none is named, those of the library."""
    paths = [] if named else list(_records_in(games_folder))
    for path in named:
        if path.is_dir():
            paths += _records_in(path)
        elif path.is_file():
            paths.append(path)
        else:
            raise DixitError(f"{path}: no such record or folder. Check the path.")
    return list({path.resolve(): path for path in paths}.values())


def _place_in_order(one: CardSummary) -> tuple[bool, float, int]:
    figures = one.figures
    chances = figures.played + figures.passed_over
    share_played = figures.played / chances if chances else 0
    return chances == 0, share_played, -chances


def summarise(deck: Deck, paths: Sequence[Path], with_bots: bool, progress: Progress = no_progress) -> Summary:
    """A game counts if it was played with any of the deck's cards, whatever its deck was called."""
    cards = {card.id: CardSummary(card) for card in deck.cards}
    summary = Summary(list(cards.values()))
    recogniser = RecordMatcher(deck)
    for done, path in enumerate(paths):
        progress(done, len(paths))
        try:
            record = read_record(path)
        except DixitError as error:
            summary.unreadable.append(Unreadable(path, error))
            continue
        except OSError as error:
            summary.unreadable.append(Unreadable(path, DixitError(f"{path}: {error.strerror}.")))
            continue
        recognised = recogniser.recognise(record.header.deck.cards)
        if not recognised or not record.moves:
            continue
        figures_by_card = count_game(record, with_bots)
        if not figures_by_card:
            summary.games_of_bots += 1
            continue
        summary.games += 1
        for played_id, figures in figures_by_card.items():
            if match := recognised.get(played_id):
                cards[match.card_id].figures.add(figures)
                cards[match.card_id].had_other_picture |= match.had_other_picture
    summary.cards.sort(key=_place_in_order)
    return summary
