"""Can a deck be played by so many, will it be a good game, and what would mend it?

A finding is a code with parameters. Its sentences are in `tables/sentences/findings.py`.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any

from dixit_cards.decks.deck import Deck
from dixit_cards.library.store import Library
from dixit_cards.rules.capacity import cards_for_rounds, cards_to_deal, pile_rounds
from dixit_cards.rules.legality import count_refusal, deal_refusal
from dixit_cards.rules.odds import GOOD_CHANCE, simulate, target_for_95
from dixit_cards.rules.rulesets import RULE_SETS, PileEnd, RuleSet

_MOST_SETS_SUGGESTED = 4


class Level(StrEnum):
    ERROR = "error"
    WARNING = "warning"
    NOTE = "note"


@dataclass(frozen=True)
class Finding:
    level: Level
    code: str
    parameters: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Spare:
    """The cards of a stored set that a deck does not use."""

    set_name: str
    cards: int
    is_whole_set: bool


Spares = Callable[[], Sequence[Spare]]
"""Called only for advice, since it reads the whole library."""


@dataclass(frozen=True)
class Shortage:
    """How many cards a deck lacks, and where they could come from."""

    missing: int
    new_size: int | None = None  # for its recipe, if that fixes the number of cards
    any_of: tuple[Spare, ...] = ()  # each has enough
    all_of: tuple[Spare, ...] = ()  # only together do they have enough


@dataclass(frozen=True)
class Verdict:
    players: int
    rules: RuleSet
    cards: int
    rounds: int | None  # that the pile lasts; None if it is reshuffled
    chance: float | None = None  # that somebody reaches the target; None where that is not the goal
    cards_for_good_chance: int | None = None
    good_target: int | None = None  # the highest, up to the rules' own, that games reach with a good chance
    findings: tuple[Finding, ...] = ()

    def has(self, level: Level) -> bool:
        return any(finding.level is level for finding in self.findings)

    def passes(self, strict: bool = False) -> bool:
        return not self.has(Level.ERROR) and not (strict and self.has(Level.WARNING))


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


def spare_cards(library: Library, deck: Deck) -> list[Spare]:
    used = {card.id for card in deck.cards}
    spares = []
    for card_set in library.readable_sets():
        if unused := sum(card.id not in used for card in card_set.cards):
            spares.append(Spare(card_set.name, unused, is_whole_set=unused == len(card_set.cards)))
    return spares


def _shortage(wanted: int, deck: Deck, spares: Spares) -> Shortage:
    missing = wanted - len(deck.cards)
    if deck.is_sized:
        return Shortage(missing, new_size=wanted)
    available = spares()
    if large_enough := [spare for spare in available if spare.cards >= missing]:
        return Shortage(missing, any_of=tuple(large_enough[:_MOST_SETS_SUGGESTED]))
    together = []
    for spare in sorted(available, key=lambda spare: spare.cards, reverse=True):
        together.append(spare)
        if sum(one.cards for one in together) >= missing:
            return Shortage(missing, all_of=tuple(together))
    return Shortage(missing)


def _reshuffling_rules(verdict: Verdict) -> RuleSet | None:
    """Rules for the same game that shuffle the discards back in."""
    for rules in RULE_SETS.values():
        can_start = verdict.players in rules.player_counts and verdict.cards >= cards_to_deal(rules, verdict.players)
        if can_start and rules.pile_end is PileEnd.RESHUFFLE and rules.plays_like(verdict.rules):
            return rules
    return None


def _kit(deck: Deck, players: int, rules: RuleSet) -> dict[str, Any]:
    """What the command that prints the pieces needs. A deck from a file has no name in the library."""
    return {"deck": deck.name if deck.sets else "DECK", "players": players, "rules": rules}


def _pieces_findings(deck: Deck, players: int, rules: RuleSet) -> Iterator[Finding]:
    """A base of the user's own has no pieces on record, so it sets no limit."""
    box = deck.base_box
    given = {"box": box, **_kit(deck, players, rules)}
    if box and box.pieces and players > box.pieces:
        yield Finding(Level.ERROR, "pieces", given)
    elif box and box.older_edition and players > box.older_edition.pieces:
        yield Finding(Level.WARNING, "older_pieces", given)


def _pile_findings(deck: Deck, verdict: Verdict, spares: Spares) -> Iterator[Finding]:
    rules, players, rounds = verdict.rules, verdict.players, verdict.rounds
    if rounds is None:
        return
    if verdict.chance is not None and verdict.cards_for_good_chance and verdict.chance < GOOD_CHANCE:
        odds = {"rounds": rounds, "chance": verdict.chance, "target": rules.target}
        shortage = _shortage(verdict.cards_for_good_chance, deck, spares)
        mends = {"shortage": shortage, "reshuffling": _reshuffling_rules(verdict), "lower": verdict.good_target}
        yield Finding(Level.WARNING, "short_pile", odds | mends)
    if rounds < players:
        needed = cards_for_rounds(rules, players, players)
        yield Finding(Level.WARNING, "not_all_tell", {"rounds": rounds, "players": players, "needed": needed})
    elif (whole_game := _fixed_rounds(rules, players)) and rounds < whole_game:
        shortage = _shortage(cards_for_rounds(rules, players, whole_game), deck, spares)
        yield Finding(Level.WARNING, "not_all_tell", {"rounds": rounds, "whole_game": whole_game, "shortage": shortage})


def deck_findings(deck: Deck) -> Iterator[Finding]:
    """Those that hold for any number of players."""
    if twins := deck.twins:
        yield Finding(Level.WARNING, "same_picture", {"twins": twins})
    for note in deck.notes:
        yield Finding(Level.WARNING, "recipe", {"note": note})


def draw_findings(library: Library, deck: Deck, players: int, rules: RuleSet) -> Iterator[Finding]:
    """For a deck that was just drawn for so many players."""
    yield from _pieces_findings(deck, players, rules)
    needed = cards_for_a_game(rules, players)
    if len(deck.cards) < needed:
        # The rest of the deck's own sets is no help: those cards were left out on purpose.
        shortage = _shortage(needed, deck, lambda: [one for one in spare_cards(library, deck) if one.is_whole_set])
        counts = {"players": players, "needed": needed, "cards": len(deck.cards)}
        yield Finding(Level.WARNING, "short_draw", {**counts, "shortage": shortage})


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
    cards, target = cards_for_a_game(rules, players), target_for_95(rules, players, verdict.cards)
    return replace(verdict, chance=chance, cards_for_good_chance=cards, good_target=target)


def _most_serious_first(findings: list[Finding]) -> tuple[Finding, ...]:
    """Beside an error, notes would only distract."""
    has_error = any(finding.level is Level.ERROR for finding in findings)
    levels = (Level.ERROR, Level.WARNING) if has_error else (Level.WARNING, Level.NOTE)
    return tuple(finding for level in levels for finding in findings if finding.level is level)


def check_deck(deck: Deck, players: int, rules: RuleSet, spares: Spares = list, needs_pieces: bool = True) -> Verdict:
    """A game on screens needs no pieces."""
    cards = len(deck.cards)
    if refusal := count_refusal(rules, players):
        return Verdict(players, rules, cards, 0, findings=(Finding(Level.ERROR, "players", refusal.parameters),))
    verdict = _with_chance(Verdict(players, rules, cards, pile_rounds(rules, players, cards)))
    findings = list(_pieces_findings(deck, players, rules)) if needs_pieces else []
    if needs_pieces and deck.base is None:
        findings.append(Finding(Level.NOTE, "no_base", _kit(deck, players, rules)))
    if refusal := deal_refusal(rules, players, cards):
        shortage = _shortage(cards_to_deal(rules, players), deck, spares)
        findings.append(Finding(Level.ERROR, "deal", {**refusal.parameters, "shortage": shortage}))
    else:
        findings += _pile_findings(deck, verdict, spares)
    findings += deck_findings(deck)
    return replace(verdict, findings=_most_serious_first(findings))
