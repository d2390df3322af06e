from collections.abc import Sequence
from typing import Annotated, Any

import typer

from dixit_cards.cli.options import AsJson, Hand, Lang, Reshuffle, Target, Tells, as_usage, language_of
from dixit_cards.cli.output import say, say_json, say_table
from dixit_cards.rules.rulesets import DEFAULT, RULE_SETS, HouseRules, RuleSet, find_rules
from dixit_cards.tables.language import ENGLISH, Language
from dixit_cards.tables.sentences.rulebook import explain, goal, hand_size, player_range


def command(
    ctx: typer.Context,
    name: Annotated[str | None, typer.Argument(metavar="NAME", help="Default: a table of all five.")] = None,
    target: Target = None,
    hand: Hand = None,
    reshuffle: Reshuffle = None,
    tells: Tells = None,
    lang: Lang = None,
    as_json: AsJson = False,
) -> None:
    """House rules change the explanation as they would change the game.

    Examples:
      dixit rules
      dixit rules party --tells 2
      dixit rules odyssey --lang fr
    """
    language = language_of(ctx, lang, as_json)
    with as_usage():
        house = HouseRules(target, hand, reshuffle, tells)
        named = None if name is None else find_rules(name)
        if named:
            house.check(named)
    if named:
        _show_one(language, house.applied_to(named), as_json)
    else:
        _show_all(language, [house.applied_to(rules) for rules in RULE_SETS.values()], as_json)


def _show_all(language: Language, rule_sets: Sequence[RuleSet], as_json: bool) -> None:
    if as_json:
        say_json({"rules": [_document(rules) for rules in rule_sets]})
        return
    headings = [
        language.gettext("rules"),
        language.gettext("players"),
        language.gettext("hand"),
        language.gettext("ends when"),
    ]
    rows = (
        (rules.name, player_range(language, rules), hand_size(language, rules), goal(language, rules))
        for rules in rule_sets
    )
    say_table(headings, rows)
    say()
    say(language.gettext("The default is {rules}. `dixit rules NAME` explains one.", rules=DEFAULT.name))


def _show_one(language: Language, rules: RuleSet, as_json: bool) -> None:
    if as_json:
        say_json(_document(rules))
        return
    say(language.gettext("The {rules} rules", rules=rules.name))
    for heading, sentences in explain(language, rules).items():
        say(f"\n{heading}")
        for sentence in sentences:
            say(f"  {sentence}")


def _document(rules: RuleSet) -> dict[str, Any]:
    return {
        "name": rules.name,
        "players": list(rules.player_counts),
        "hand": rules.hand,
        "target": rules.target,
        "tells": rules.tells,
        "bonus_cap": rules.bonus_cap,
        "explanation": explain(ENGLISH, rules),
    }
