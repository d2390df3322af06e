"""The kit target. It settles the game and its words here, and hands them down to `printing/kit/`, which draws."""

from dataclasses import replace

from dixit_cards.errors import UsageError
from dixit_cards.printing.style import LOOK_FIELDS
from dixit_cards.printing.targets import Job, Result, Target
from dixit_cards.rules.legality import count_refusal, deal_refusal
from dixit_cards.rules.odds import target_for_95
from dixit_cards.rules.rulesets import DEFAULT, HouseRules
from dixit_cards.tables.language import ENGLISH, best_language

_GAME_OPTIONS = {"players", "rules", "target", "hand", "reshuffle", "tells", "lang"}
_PAPER_OPTIONS = {"paper", "margin_mm", "marks", "offset", "parts", "thickness_mm", "sleeves"}
_OPTIONS = LOOK_FIELDS - {"ids", "has_bleed_mm"} | _GAME_OPTIONS | _PAPER_OPTIONS


def _write(job: Job) -> Result:
    # Every export loads this module, and only the kit needs these.
    from dixit_cards.printing.kit.sheets import write_kit
    from dixit_cards.tables.sentences.kit import kit_words
    from dixit_cards.tables.sentences.notices import refusal_text

    options, cards = job.options, len(job.deck.cards)
    if (players := options.players) is None:
        raise UsageError("a kit needs the number of players. Add --players N, for the most who will play.")
    house = HouseRules(options.target, options.hand, options.reshuffle, options.tells)
    rules, lines, warnings = house.applied_to(options.rules or DEFAULT), [], []
    if refusal := count_refusal(rules, players):
        raise UsageError(refusal_text(ENGLISH, refusal))
    if refusal := deal_refusal(rules, players, cards):
        warnings.append(refusal_text(ENGLISH, refusal))
    elif not house.target and (target := target_for_95(rules, players, cards)) != rules.target:
        lines.append(
            f"The kit plays to {target}, the highest target that 95% of games reach with {cards} cards and "
            f"{players} players. For {rules.target}, add --reshuffle or --target {rules.target}."
        )
        rules = replace(rules, target=target)
    result = write_kit(job, rules, kit_words(best_language([options.lang or ""]), rules, players, cards))
    return replace(result, lines=[*result.lines, *lines], warnings=warnings)


TARGET = Target("kit", "pieces, rules and a box", _OPTIONS, _write, makes_cards=False, chosen_by="players")
