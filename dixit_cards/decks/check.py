"""Can a deck be played by so many, will it be a good game, and what would mend it?"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from enum import StrEnum

from dixit_cards.decks.deck import Deck, twin_warnings
from dixit_cards.library.catalogue import BASE_BOXES, CARDS_PER_BOX, CATALOGUE
from dixit_cards.rules.capacity import cards_for_rounds, cards_to_deal, deal_fault, pile_rounds
from dixit_cards.rules.ending import tells_once
from dixit_cards.rules.odds import GOOD_CHANCE, simulate
from dixit_cards.rules.rulesets import RULE_SETS, PileEnd, RuleSet, count_fault
from dixit_cards.text import counted, listed

Spares = Callable[[], Mapping[str, int]]
"""The library's sets, each with the number of its cards that the deck does not use. Called only for advice."""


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
    return f"{min(chance, GOOD_CHANCE - 0.01) if chance < GOOD_CHANCE else chance:.0%}"


def _where_to_get(missing: int, spares: Mapping[str, int]) -> str:
    if enough := [name for name, count in spares.items() if count >= missing]:
        return f"{listed(enough[:4], 'or')} in your library would do"
    if sum(spares.values()) >= missing:
        names: list[str] = []
        for name in sorted(spares, key=lambda name: -spares[name]):
            if sum(spares[taken] for taken in names) < missing:
                names.append(name)
        return f"{listed(names)} in your library would do together"
    boxes = -(-missing // CARDS_PER_BOX)
    return f"{'one more box' if boxes == 1 else f'{boxes} more boxes'} would do (`dixit catalog` lists them)"


def _add(deck: Deck, wanted: int, spares: Spares) -> str:
    missing = wanted - len(deck.cards)
    if deck.is_sized:
        return f"Add {counted(missing, 'card')}: raise the size in its recipe to {wanted}."
    return f"Add {counted(missing, 'card')}: {_where_to_get(missing, spares())}."


def _or_reshuffle(verdict: Verdict) -> str:
    for rules in RULE_SETS.values():
        fits = not count_fault(rules, verdict.players) and not deal_fault(rules, verdict.players, verdict.cards)
        if fits and rules.pile_end is PileEnd.RESHUFFLE and rules.style is verdict.rules.style:
            return f" Or shuffle the discards back in, as --rules {rules.name} and --reshuffle do."
    return " Or shuffle the discards back in, with --reshuffle."


def _piece_findings(base: str | None, players: int) -> Iterator[Finding]:
    if base is None:
        boxes = listed((box.title for box in BASE_BOXES), "or")
        message = f"Playable here as it is. A real table also needs the pieces of a base box ({boxes})."
        yield Finding(Level.NOTE, "no_base", message)
    elif (box := CATALOGUE.get(base)) and box.pieces:
        if players > box.pieces:
            larger = [other.name for other in BASE_BOXES if players <= (other.pieces or 0)]
            mend = f" A deck whose base is {larger[0]} has enough: see `dixit replace`." if larger else ""
            yield Finding(Level.ERROR, "pieces", f"{box.title} has pieces for {box.pieces}, not {players}.{mend}")
        elif box.older_pieces and players > box.older_pieces[0]:
            older, year = box.older_pieces
            message = f"{box.title} boxes from before {year} have pieces for only {older}. Count yours."
            yield Finding(Level.WARNING, "older_pieces", message)


def _pile_findings(deck: Deck, verdict: Verdict, spares: Spares) -> Iterator[Finding]:
    rules, players, rounds = verdict.rules, verdict.players, verdict.rounds
    if rounds is None:
        return
    lasts = f"The pile lasts {counted(rounds, 'round')}"
    if verdict.chance is not None and verdict.cards_for_good_chance and verdict.chance < GOOD_CHANCE:
        share = f"only {percent(verdict.chance)}" if verdict.chance >= 0.005 else "under 1%"
        mend = _add(deck, verdict.cards_for_good_chance, spares) + _or_reshuffle(verdict)
        message = f"{lasts} and {share} of such games reach {rules.target} points. {mend}"
        yield Finding(Level.WARNING, "short_pile", message)
    if rounds < players:
        message = (
            f"{lasts}, so {players - rounds} of the {players} players will never tell a story. "
            f"With {cards_for_rounds(rules, players, players)} cards everybody would."
        )
        yield Finding(Level.WARNING, "not_all_tell", message)


def check_deck(deck: Deck, players: int, rules: RuleSet, spares: Spares = dict) -> Verdict:
    cards = len(deck.cards)
    if fault := count_fault(rules, players):
        return Verdict(players, rules, cards, 0, findings=(Finding(Level.ERROR, "players", fault),))
    verdict = Verdict(players, rules, cards, pile_rounds(rules, players, cards))
    if rules.target and not tells_once(rules):
        if rules.pile_end is PileEnd.RESHUFFLE:
            chance, rounds_needed = float(verdict.rounds is None), 1
        else:
            odds = simulate(rules, players, rules.target)
            chance, rounds_needed = odds.chance_within(verdict.rounds or 0), odds.safe_rounds
        verdict = replace(verdict, chance=chance, cards_for_good_chance=cards_for_rounds(rules, players, rounds_needed))
    findings = [*_piece_findings(deck.base, players)]
    if fault := deal_fault(rules, players, cards):
        mend = _add(deck, cards_to_deal(rules, players), spares)
        findings.append(Finding(Level.ERROR, "deal", f"{fault} {mend}"))
    else:
        findings += _pile_findings(deck, verdict, spares)
    twins = twin_warnings(deck.cards)
    findings += [Finding(Level.WARNING, "same_picture", message) for message in twins]
    findings += [Finding(Level.WARNING, "recipe", message) for message in deck.notes]
    if any(finding.level is Level.ERROR for finding in findings):
        findings = [finding for finding in findings if finding.level is not Level.NOTE]
    return replace(verdict, findings=tuple(sorted(findings, key=lambda finding: list(Level).index(finding.level))))
