"""Can a deck be played by so many, will it be a good game, and what would mend it?"""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import StrEnum
from math import ceil

from dixit_cards.decks.deck import Deck, twin_warnings
from dixit_cards.errors import DixitError
from dixit_cards.library.catalogue import BASE_BOXES, CARDS_PER_BOX
from dixit_cards.library.store import Library
from dixit_cards.rules.capacity import cards_for_rounds, cards_to_deal, pile_rounds
from dixit_cards.rules.odds import GOOD_CHANCE, simulate
from dixit_cards.rules.rulesets import RULE_SETS, PileEnd, RuleSet, rule_sets_for
from dixit_cards.text import counted, listed

Spares = Callable[[], Mapping[str, int]]
"""The library's sets, each with the number of its cards that the deck does not use. Called only for advice."""

_ONE_PER_CENT = 0.01
_MOST_SETS_SUGGESTED = 4


class Level(StrEnum):
    ERROR = "error"
    WARNING = "warning"
    NOTE = "note"


@dataclass(frozen=True)
class Finding:
    level: Level
    code: str
    message: str


@dataclass(frozen=True)
class Verdict:
    players: int
    rules: RuleSet
    cards: int
    rounds: int | None  # that the pile lasts; None if it is reshuffled
    chance: float | None = None  # that somebody reaches the target; None where that is not the goal
    cards_for_good_chance: int | None = None
    findings: tuple[Finding, ...] = ()

    def messages(self, level: Level) -> list[str]:
        return [finding.message for finding in self.findings if finding.level is level]

    def passes(self, strict: bool = False) -> bool:
        return not self.messages(Level.ERROR) and not (strict and self.messages(Level.WARNING))


def percent(chance: float) -> str:
    """Rounded, but never up to the chance that would pass.

    >>> percent(0.068), percent(0.948), percent(0.999)
    ('7%', '94%', '100%')
    """
    if chance < GOOD_CHANCE:
        chance = min(chance, GOOD_CHANCE - _ONE_PER_CENT)
    return f"{chance:.0%}"


def players_fault(rules: RuleSet, players: int) -> str | None:
    counts = rules.player_counts
    if players in counts:
        return None
    allowed = f"{counts[0]} to {counts[-1]}" if counts.step == 1 else listed(map(str, counts), "or")
    others = [other.name for other in rule_sets_for(players)]
    mend = f" Try --rules {others[0]}." if others else ""
    return f"The {rules.name} rules take {allowed} players, not {players}.{mend}"


def _fixed_rounds(rules: RuleSet, players: int) -> int | None:
    """The length of a game that ends when everybody has told often enough, not on points."""
    return players * rules.tells if rules.tells else None


def cards_for_a_game(rules: RuleSet, players: int) -> int:
    """The fewest cards that give a good chance of reaching the target, or that last a game of fixed length."""
    if rounds := _fixed_rounds(rules, players):
        return cards_for_rounds(replace(rules, pile_end=PileEnd.SHORT_REFILL), players, rounds)
    if rules.target is None or rules.pile_end is PileEnd.RESHUFFLE:
        return cards_to_deal(rules, players)
    return cards_for_rounds(rules, players, simulate(rules, players, rules.target).safe_rounds)


def spare_cards(library: Library, deck: Deck, whole_sets_only: bool = False) -> Mapping[str, int]:
    """How many cards each stored set could add to the deck."""
    used = {card.id for card in deck.cards}
    spares = {}
    for entry in library.stored_sets():
        with suppress(DixitError):  # a broken set is no advice; `verify` reports it
            cards = library.load_set(entry).cards
            unused = [card for card in cards if card.id not in used]
            if unused and len(unused) == len(cards):
                spares[entry.name] = len(unused)
            elif unused and not whole_sets_only:
                spares[f"the rest of {entry.name}"] = len(unused)
    return spares


def _where_to_get(missing: int, spares: Mapping[str, int]) -> str:
    if large_enough := [name for name, count in spares.items() if count >= missing]:
        return f"{listed(large_enough[:_MOST_SETS_SUGGESTED], 'or')} in your library would do"
    names, total = [], 0
    for name in sorted(spares, key=lambda name: spares[name], reverse=True):
        names.append(name)
        total += spares[name]
        if total >= missing:
            return f"{listed(names)} in your library would do together"
    boxes = ceil(missing / CARDS_PER_BOX)
    more = "one more box" if boxes == 1 else f"{boxes} more boxes"
    return f"{more} would do (`dixit catalog` lists them)"


def _how_to_reach(wanted: int, deck: Deck, spares: Spares) -> str:
    missing = wanted - len(deck.cards)
    if deck.is_sized:
        return f"Add {counted(missing, 'card')}: raise the size in its recipe to {wanted}."
    return f"Add {counted(missing, 'card')}: {_where_to_get(missing, spares())}."


def shortage_advice(deck: Deck, rules: RuleSet, players: int, spares: Mapping[str, int]) -> str:
    """For a deck that was to be drawn for so many players, from too few cards."""
    needed = cards_for_a_game(rules, players)
    return (
        f"{players} players need {needed} cards, but there are only {len(deck.cards)}, so the deck takes them all. "
        f"{_how_to_reach(needed, deck, lambda: spares)}"
    )


def _reshuffling_advice(verdict: Verdict) -> str:
    for rules in RULE_SETS.values():
        can_start = verdict.players in rules.player_counts and verdict.cards >= cards_to_deal(rules, verdict.players)
        if can_start and rules.pile_end is PileEnd.RESHUFFLE and rules.plays_like(verdict.rules):
            return f"Or shuffle the discards back in, as --rules {rules.name} and --reshuffle do."
    return "Or shuffle the discards back in, with --reshuffle."


def pieces_findings(deck: Deck, players: int) -> Iterator[Finding]:
    """A base of the user's own has no pieces on record, so it sets no limit."""
    box = deck.base_box
    if deck.base is None:
        boxes = listed((box.title for box in BASE_BOXES), "or")
        message = f"Playable here as it is. A real table also needs the pieces of a base box ({boxes})."
        yield Finding(Level.NOTE, "no_base", message)
    elif box and box.pieces and players > box.pieces:
        larger = [other.name for other in BASE_BOXES if other.pieces and other.pieces >= players]
        mend = f" A deck whose base is {larger[0]} has enough: see `dixit replace --help`." if larger else ""
        yield Finding(Level.ERROR, "pieces", f"{box.title} has pieces for {box.pieces}, not {players}.{mend}")
    elif box and (older := box.older_edition) and players > older.pieces:
        message = f"{box.title} boxes from before {older.before_year} have pieces for only {older.pieces}. Count yours."
        yield Finding(Level.WARNING, "older_pieces", message)


def _pile_findings(deck: Deck, verdict: Verdict, spares: Spares) -> Iterator[Finding]:
    rules, players, rounds = verdict.rules, verdict.players, verdict.rounds
    if rounds is None:
        return
    lasts = f"The pile lasts {counted(rounds, 'round')}"
    if verdict.chance is not None and verdict.cards_for_good_chance and verdict.chance < GOOD_CHANCE:
        share = "under 1%" if percent(verdict.chance) == "0%" else f"only {percent(verdict.chance)}"
        mend = f"{_how_to_reach(verdict.cards_for_good_chance, deck, spares)} {_reshuffling_advice(verdict)}"
        message = f"{lasts} and {share} of such games reach {rules.target} points. {mend}"
        yield Finding(Level.WARNING, "short_pile", message)
    if rounds < players:
        message = (
            f"{lasts}, so {players - rounds} of the {players} players will never tell a story. "
            f"With {cards_for_rounds(rules, players, players)} cards everybody would."
        )
        yield Finding(Level.WARNING, "not_all_tell", message)
    elif (whole_game := _fixed_rounds(rules, players)) and rounds < whole_game:
        message = (
            f"{lasts}, but the game has {whole_game}. "
            f"{_how_to_reach(cards_for_rounds(rules, players, whole_game), deck, spares)}"
        )
        yield Finding(Level.WARNING, "not_all_tell", message)


def _deal_finding(deck: Deck, rules: RuleSet, players: int, spares: Spares) -> Finding:
    needed = cards_to_deal(rules, players)
    message = (
        f"Too few cards: dealing {rules.hand_size(players)} each to {players} players "
        f"needs {needed}, and the deck has {len(deck.cards)}. {_how_to_reach(needed, deck, spares)}"
    )
    return Finding(Level.ERROR, "deal", message)


def _with_chance(verdict: Verdict) -> Verdict:
    rules, players = verdict.rules, verdict.players
    if rules.target is None or _fixed_rounds(rules, players):
        return verdict
    if verdict.rounds is None:  # the discards are shuffled in, so the game always reaches its target
        chance = 1.0
    elif verdict.rounds == 0:
        chance = 0.0
    else:
        chance = simulate(rules, players, rules.target).chance_within(verdict.rounds)
    return replace(verdict, chance=chance, cards_for_good_chance=cards_for_a_game(rules, players))


def _most_serious_first(findings: list[Finding]) -> tuple[Finding, ...]:
    """Beside an error, notes would only distract."""
    has_error = any(finding.level is Level.ERROR for finding in findings)
    levels = (Level.ERROR, Level.WARNING) if has_error else (Level.WARNING, Level.NOTE)
    return tuple(finding for level in levels for finding in findings if finding.level is level)


def check_deck(deck: Deck, players: int, rules: RuleSet, spares: Spares = dict) -> Verdict:
    cards = len(deck.cards)
    if fault := players_fault(rules, players):
        return Verdict(players, rules, cards, 0, findings=(Finding(Level.ERROR, "players", fault),))
    verdict = _with_chance(Verdict(players, rules, cards, pile_rounds(rules, players, cards)))
    findings = list(pieces_findings(deck, players))
    if cards < cards_to_deal(rules, players):
        findings.append(_deal_finding(deck, rules, players, spares))
    else:
        findings += _pile_findings(deck, verdict, spares)
    findings += [Finding(Level.WARNING, "same_picture", message) for message in twin_warnings(deck.cards)]
    findings += [Finding(Level.WARNING, "recipe", message) for message in deck.notes]
    return replace(verdict, findings=_most_serious_first(findings))
