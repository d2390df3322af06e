from typing import Annotated, Any

import typer

from dixit_cards.cli.options import AsJson, Hand, Reshuffle, Target, chosen_rules
from dixit_cards.cli.output import say, say_json, say_table
from dixit_cards.rules.rulesets import DEFAULT, RULE_SETS, RuleSet
from dixit_cards.tables.sentences.rulebook import explain, goal_words, hand_words


def command(
    name: Annotated[str | None, typer.Argument(metavar="[NAME]", help="Default: a table of all five.")] = None,
    target: Target = None,
    hand: Hand = None,
    reshuffle: Reshuffle = None,
    as_json: AsJson = False,
) -> None:
    """The words come from the data that the game runner plays by.

    Examples:
      dixit rules
      dixit rules party
    """
    named, house = chosen_rules(name, target, hand, reshuffle)
    if name is not None:
        _show_one(house.applied_to(named), as_json)
        return
    every = [house.applied_to(rules) for rules in RULE_SETS.values()]
    if as_json:
        say_json({"rules": [_document(rules) for rules in every]})
        return
    rows = ((rules.name, rules.player_range, hand_words(rules), goal_words(rules)) for rules in every)
    say_table(["rules", "players", "hand", "ends when"], rows)
    say(f"\nThe default is {DEFAULT.name}. `dixit rules NAME` explains one.")


def _show_one(rules: RuleSet, as_json: bool) -> None:
    if as_json:
        say_json(_document(rules))
        return
    say(f"The {rules.name} rules")
    for heading, sentences in explain(rules).items():
        say(f"\n{heading}")
        for sentence in sentences:
            say(f"  {sentence}")


def _document(rules: RuleSet) -> dict[str, Any]:
    return {
        "name": rules.name,
        "players": list(rules.player_counts),
        "hand": rules.hand,
        "target": rules.target,
        "bonus_cap": rules.bonus_cap,
        "explanation": explain(rules),
    }
