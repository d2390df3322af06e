"""What happened to each card in one game."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from dixit_cards.game.moves import Give, Move, Tell, Vote
from dixit_cards.game.record import Record
from dixit_cards.game.state import CardsByPlayer


@dataclass
class Figures:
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
    # A seat that makes no move in a round is taken to be in the same hands as before.
    seat_counts = dict.fromkeys(record.state.players, True)
    if not with_bots:
        seat_counts |= dict.fromkeys(record.header.bots, False)
    seat_counts |= {move.player: counts(move) for move in reversed(record.moves)}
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
