"""The values of a game: its state at one moment, secrets included, the three moves, and the players' names."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import count, islice
from typing import Any

from dixit_cards import limits
from dixit_cards.rules.ending import Ending, winners
from dixit_cards.rules.refusals import Breach, Refusal
from dixit_cards.rules.rulesets import RuleSet
from dixit_cards.rules.scoring import Tally
from dixit_cards.text import caseless, fold, tidy

Cards = tuple[str, ...]
CardsByPlayer = Mapping[str, Cards]


class Phase(StrEnum):
    TELL = "tell"
    GIVE = "give"
    VOTE = "vote"
    OVER = "over"


@dataclass(frozen=True)
class Reveal:
    """A scored round, as the whole table saw it."""

    number: int
    storyteller: str
    clue: str
    clue_by_bot: bool
    story_card: str | None  # None under rules without one
    table: Cards
    played: CardsByPlayer
    votes: CardsByPlayer
    red: str | None
    guessers: tuple[str, ...]  # the bots that did not understand the clue
    tally: Tally
    scores: Mapping[str, int]  # after it

    def owner(self, card: str) -> str:
        return owner_of(self.played, card)

    def voters(self, card: str) -> list[str]:
        return [voter for voter, cards in self.votes.items() if card in cards]


@dataclass(frozen=True)
class Round:
    hands: CardsByPlayer  # before any card was played
    reveal: Reveal


@dataclass(frozen=True)
class State:
    rules: RuleSet
    players: tuple[str, ...]
    seed: int
    dealt: CardsByPlayer  # the hands as the round began
    pile: Cards
    scores: Mapping[str, int]
    discards: Cards = ()
    history: tuple[Round, ...] = ()
    ended_by: Ending | None = None
    clue: str | None = None  # None until it is given
    clue_by_bot: bool = False
    played: CardsByPlayer = field(default_factory=dict)
    table: Cards = ()  # the played cards, shuffled, once all are in
    votes: CardsByPlayer = field(default_factory=dict)
    red: str | None = None
    guessers: tuple[str, ...] = ()

    @property
    def card_count(self) -> int:
        return sum(map(len, self.dealt.values())) + len(self.pile) + len(self.discards)

    @property
    def round_number(self) -> int:
        return len(self.history) + 1

    @property
    def storyteller(self) -> str:
        return self.players[len(self.history) % len(self.players)]

    @property
    def phase(self) -> Phase:
        if self.ended_by:
            return Phase.OVER
        if self.clue is None:
            return Phase.TELL
        return Phase.VOTE if self.table else Phase.GIVE

    def hand(self, player: str) -> Cards:
        return tuple(card for card in self.dealt[player] if card not in self.played.get(player, ()))


def owner_of(played: CardsByPlayer, card: str) -> str:
    return next(player for player, cards in played.items() if card in cards)


@dataclass(frozen=True)
class Tell:
    player: str
    cards: tuple[str, ...]  # one; none under rules without a story card
    clue: str = ""  # empty if it is spoken or mimed
    by_bot: bool = False  # a seat can change hands, so each move says who made it


@dataclass(frozen=True)
class Give:
    player: str
    cards: tuple[str, ...]
    by_bot: bool = False


@dataclass(frozen=True)
class Vote:
    player: str
    cards: tuple[str, ...]
    red: str | None = None  # the storyteller's mark, under rules that have one
    by_bot: bool = False
    guessed: bool = False  # the bot did not understand the clue; said at the reveal, but not recorded


@dataclass(frozen=True)
class Handover:
    """Somebody else takes a seat, with its hand and its score. The rounds that are over keep the name that they had."""

    player: str
    to: str


@dataclass(frozen=True)
class Stop:
    """The host ends the game early."""


Move = Tell | Give | Vote
Event = Move | Handover | Stop


def move_document(move: Event) -> dict[str, Any]:
    if isinstance(move, Stop):
        return {"move": "stop"}
    if isinstance(move, Handover):
        return {"move": "handover", "player": move.player, "to": move.to}
    document: dict[str, Any] = {"move": type(move).__name__.lower(), "player": move.player, "cards": list(move.cards)}
    if isinstance(move, Tell):
        document["clue"] = move.clue
    elif isinstance(move, Vote) and move.red is not None:
        document["red"] = move.red
    if move.by_bot:
        document["bot"] = True
    return document


def move_from(document: Mapping[str, Any]) -> Move:
    """A person's move, from a document that may hold anything."""
    player, cards = document.get("player"), document.get("cards")
    clue, red = document.get("clue"), document.get("red")
    if isinstance(player, str) and isinstance(cards, list) and all(isinstance(card, str) for card in cards):
        match document.get("move"):
            case "tell" if isinstance(clue, str | None):
                return Tell(player, tuple(cards), clue or "")
            case "give":
                return Give(player, tuple(cards))
            case "vote" if isinstance(red, str | None):
                return Vote(player, tuple(cards), red)
    raise Refusal(Breach.NOT_A_MOVE)


def player_name(typed: str, others: Iterable[str] = ()) -> str:
    """A new player's name. Two names are the same whatever their case, spacing or Unicode form."""
    name = tidy(typed)
    if not name:
        raise Refusal(Breach.NAME_EMPTY)
    if len(name) > limits.PLAYER_CHARACTERS:
        raise Refusal(Breach.NAME_TOO_LONG, typed=name, most=limits.PLAYER_CHARACTERS)
    if caseless(name) in map(caseless, others):
        raise Refusal(Breach.NAME_TAKEN, typed=name)
    return name


def player_names(typed: Iterable[str]) -> tuple[str, ...]:
    names: list[str] = []
    for one in typed:
        names.append(player_name(one, names))
    return tuple(names)


def split_names(typed: str) -> list[str]:
    return [part for part in typed.replace("，", ",").replace("、", ",").split(",") if part.strip()]


def bot_names(number: int, others: Iterable[str]) -> tuple[str, ...]:
    taken = set(map(caseless, others))
    names = (f"Bot {index}" for index in count(1))
    return tuple(islice((name for name in names if caseless(name) not in taken), number))


def find_player(typed: str, players: Sequence[str]) -> str:
    """Accents may be left out, where that leaves no doubt."""
    for key in (caseless, fold):
        found = [player for player in players if key(player) == key(typed)]
        if len(found) == 1:
            return found[0]
    raise Refusal(Breach.NAME_UNKNOWN, typed=typed, players=players)


def game_document(
    rules: RuleSet, rounds: Sequence[Mapping[str, Any]], scores: Mapping[str, int], ended_by: Ending | None
) -> dict[str, Any]:
    """A game, played or refereed, as `--json` prints it."""
    return {
        "rules": rules.name,
        "players": list(scores),
        "rounds": rounds,
        "scores": scores,
        "winners": winners(scores, ended_by),
        "ended_by": ended_by,
    }


def state_document(state: State) -> dict[str, Any]:
    rounds = [
        {
            "storyteller": past.reveal.storyteller,
            "clue": past.reveal.clue,
            "hands": past.hands,
            "played": past.reveal.played,
            "table": past.reveal.table,
            "votes": past.reveal.votes,
            **({"red": past.reveal.red} if past.reveal.red else {}),
            "points": past.reveal.tally.points,
        }
        for past in state.history
    ]
    return game_document(state.rules, rounds, state.scores, state.ended_by)
