from dataclasses import replace
from functools import cache, partial
from typing import Annotated, Any

import typer

from dixit_cards.cli.options import (
    AsJson,
    DeckName,
    Hand,
    Reshuffle,
    RulesName,
    Target,
    Tells,
    chosen_rules,
    library_with,
)
from dixit_cards.cli.output import say, say_json, say_table, say_wrapped
from dixit_cards.decks.check import Finding, Verdict, check_deck, spare_cards
from dixit_cards.rules.odds import GOOD_CHANCE
from dixit_cards.sharing.sharefile import open_deck
from dixit_cards.tables.language import ENGLISH
from dixit_cards.tables.sentences.findings import finding_text, percent
from dixit_cards.text import counted

# The findings that depend on the number of players, in a few words for the table of all counts.
_SHORT_REMARKS = {
    "deal": "too few cards to deal",
    "pieces": "too few pieces",
    "older_pieces": "older boxes lack pieces",
    "short_pile": "cards may run out",
    "not_all_tell": "not all get to tell",
}


def command(
    ctx: typer.Context,
    name: DeckName,
    players: Annotated[int | None, typer.Option(metavar="N", help="Default: a table for every count.")] = None,
    rules: RulesName = None,
    target: Target = None,
    hand: Hand = None,
    reshuffle: Reshuffle = None,
    tells: Tells = None,
    strict: Annotated[bool, typer.Option("--strict", help="Fail on warnings too.")] = False,
    as_json: AsJson = False,
) -> None:
    """Looks at the rule set's range, the deal, the base box's pieces and how long the pile lasts.
    DECK may be a manifest too. Exits with 1 if it cannot be played.
    Chances are simulated: each voter finds the card 48% of the time, or else picks any decoy.

    Examples:
      dixit check harmonies --players 6
      dixit check family-night
      dixit check family-night --players 9 --rules odyssey
    """
    rule_set, house = chosen_rules(rules, target, hand, reshuffle, tells)
    library = library_with(ctx, name)
    deck = open_deck(library, name)
    spares = cache(partial(spare_cards, library, deck))
    counts = rule_set.player_counts if players is None else [players]
    verdicts = [check_deck(deck, count, house.applied_to(rule_set), spares) for count in counts]
    ok = any(verdict.passes(strict) for verdict in verdicts)
    heading = f"{deck.name}: {counted(len(deck.cards), 'card')}, {rule_set.name} rules"
    if as_json:
        say_json(_overview(verdicts, strict) if players is None else _document(verdicts[0], strict))
    elif players is None:
        _show_table(heading, verdicts)
    else:
        _show_one(heading, verdicts[0])
    if not ok:
        raise typer.Exit(1)


def _document(verdict: Verdict, strict: bool) -> dict[str, Any]:
    return {
        "ok": verdict.passes(strict),
        "players": verdict.players,
        "rules": verdict.rules.name,
        "cards": verdict.cards,
        "rounds": verdict.rounds,
        "chance": None if verdict.chance is None else round(verdict.chance, 3),
        "cards_for_95": verdict.cards_for_good_chance,
        "target_for_95": verdict.good_target,
        "findings": [
            {"level": one.level, "code": one.code, "message": finding_text(ENGLISH, one)} for one in verdict.findings
        ],
    }


def _overview(verdicts: list[Verdict], strict: bool) -> dict[str, Any]:
    """It has the keys of one count's document. Those that depend on the count are null."""
    documents = [_document(verdict, strict) for verdict in verdicts]
    first = documents[0]
    return {
        **dict.fromkeys(first),
        "ok": any(document["ok"] for document in documents),
        "rules": first["rules"],
        "cards": first["cards"],
        "findings": [finding for finding in first["findings"] if finding["code"] not in _SHORT_REMARKS],
        "counts": documents,
    }


def _headline(verdict: Verdict) -> str:
    if not verdict.passes():
        return "Not playable."
    if any(finding.code == "short_pile" for finding in verdict.findings):
        return "Playable, but short of cards."
    if verdict.rounds is None:
        return "Playable. The discards are shuffled in, so the cards never run out."
    lasts = f"Playable. The pile lasts {counted(verdict.rounds, 'round')}"
    if verdict.chance is None:
        return f"{lasts}."
    return f"{lasts} and {percent(verdict.chance)} of such games reach {verdict.rules.target} points."


def _show_finding(finding: Finding) -> None:
    say_wrapped(f"{finding.level.capitalize()}: {finding_text(ENGLISH, finding)}")


def _show_one(heading: str, verdict: Verdict) -> None:
    say(f"{heading}, {counted(verdict.players, 'player')}.")
    say(_headline(verdict))
    for finding in verdict.findings:
        _show_finding(finding)


def _row(verdict: Verdict) -> list[object]:
    remarks = ", ".join(_SHORT_REMARKS[finding.code] for finding in verdict.findings if finding.code in _SHORT_REMARKS)
    odds: list[object] = []
    if verdict.chance is not None:
        odds = [percent(verdict.chance), verdict.cards_for_good_chance, verdict.good_target]
    return [
        verdict.players,
        "yes" if verdict.passes() else "no",
        "no end" if verdict.rounds is None else verdict.rounds,
        *odds,
        remarks,
    ]


def _show_table(heading: str, verdicts: list[Verdict]) -> None:
    first = verdicts[0]
    odds = []
    if first.chance is not None:
        odds = [f"reach {first.rules.target}", f"cards for {GOOD_CHANCE:.0%}", "or play to"]
    say(f"{heading}.\n")
    say_table(["players", "playable", "rounds", *odds, ""], map(_row, verdicts), right=["players", "rounds", *odds])
    say()
    for finding in first.findings:
        if finding.code not in _SHORT_REMARKS:
            _show_finding(replace(finding, parameters={**finding.parameters, "players": "N"}))
    if any(not verdict.passes(strict=True) for verdict in verdicts):
        say("Add --players N for advice on one count.")
