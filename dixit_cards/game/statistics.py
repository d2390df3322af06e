"""The figures of many games, added up for each card of a deck."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from dixit_cards.cards import Card
from dixit_cards.decks.deck import Deck
from dixit_cards.errors import DixitError
from dixit_cards.game.record import RECORD_SUFFIX, Record, read_record
from dixit_cards.game.state import CardsByPlayer, Give, Handover, Move, Tell, Vote
from dixit_cards.library.identity import CardsToday
from dixit_cards.workers import Progress, no_progress

DEALS_TO_TRUST = 10  # a rule of thumb: with fewer, the luck of the deal outweighs the card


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


def _moves_by_seat(record: Record) -> Iterator[Move]:
    """A seat goes by its first name here, whoever took it over."""
    seat_of = {player: player for player in record.header.players}
    for move in record.moves:
        if isinstance(move, Handover):
            seat_of[move.to] = seat_of[move.player]
        elif isinstance(move, Move):
            yield replace(move, player=seat_of[move.player])


def _rounds(record: Record) -> Iterator[_Round]:
    """In an unfinished game, the last one is the round that is under way."""
    moves_by_round: list[list[Move]] = []
    for move in _moves_by_seat(record):
        if isinstance(move, Tell):
            moves_by_round.append([])
        moves_by_round[-1].append(move)
    hands_by_round = [past.hands for past in record.state.history]
    if not record.state.ended_by:
        hands_by_round.append(record.state.dealt)
    for index, hands in enumerate(hands_by_round):
        hands_by_seat = dict(zip(record.header.players, hands.values(), strict=True))
        yield _Round(hands_by_seat, moves_by_round[index] if index < len(moves_by_round) else ())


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

    moves = list(_moves_by_seat(record))
    if not any(map(counts, moves)):
        return {}
    figures: dict[str, Figures] = defaultdict(Figures)
    # Whether each seat's hand counts. A seat that makes no move in a round is taken to be played as before.
    seat_counts = dict.fromkeys(record.header.players, True)
    if not with_bots:
        seat_counts |= dict.fromkeys(record.header.bots, False)
    seat_counts |= {move.player: counts(move) for move in reversed(moves)}  # each seat's first move wins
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


def _games(paths: Sequence[Path], unreadable: list[Unreadable], progress: Progress) -> list[Record]:
    """Each game once. A copy of a record has the same deal and the same moves, or stops earlier."""
    by_deal: dict[object, list[Record]] = defaultdict(list)
    for done, path in enumerate(paths):
        progress(done, len(paths))
        try:
            record = read_record(path)
        except DixitError as error:
            unreadable.append(Unreadable(path, error))
        except OSError as error:
            unreadable.append(Unreadable(path, DixitError(f"{path}: {error.strerror}.")))
        else:
            header = record.header
            cards = tuple((card.id, card.checksums[:1]) for card in header.deck.cards)
            others = by_deal[header.rules, header.players, header.seed, cards]
            if not any(_goes_on_from(other, record) for other in others):
                others[:] = [*(other for other in others if not _goes_on_from(record, other)), record]
    return [record for records in by_deal.values() for record in records]


def _goes_on_from(record: Record, earlier: Record) -> bool:
    return record.moves[: len(earlier.moves)] == earlier.moves


def summarise(deck: Deck, paths: Sequence[Path], with_bots: bool, progress: Progress = no_progress) -> Summary:
    """A game counts if it was played with any of the deck's cards, whatever its deck was called."""
    cards = {card.id: CardSummary(card) for card in deck.cards}
    summary = Summary(list(cards.values()))
    today = CardsToday(deck.cards, deck.sets)
    for record in _games(paths, summary.unreadable, progress):
        in_deck = {played: card for played, card in today.of(record.header.deck.cards).items() if card.id in cards}
        if not in_deck or not record.moves:
            continue
        figures = count_game(record, with_bots)
        if not figures:
            summary.games_of_bots += 1
            continue
        summary.games += 1
        for played, card in in_deck.items():
            if played.id in figures:
                cards[card.id].figures.add(figures[played.id])
                if played.checksums and card.checksums and card not in today.index.showing(played.checksums):
                    cards[card.id].had_other_picture = True
    summary.cards.sort(key=_place_in_order)
    return summary
