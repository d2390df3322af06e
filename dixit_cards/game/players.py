"""Players' names. Two are the same whatever their case, spacing or Unicode form."""

from collections.abc import Iterable, Sequence
from itertools import count, islice

from dixit_cards import limits
from dixit_cards.rules.refusals import Breach, Refusal
from dixit_cards.text import caseless, fold, tidy


def player_name(typed: str, others: Iterable[str] = ()) -> str:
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
