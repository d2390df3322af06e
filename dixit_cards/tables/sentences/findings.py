"""The sentences for what the check finds in a deck, and for what would mend it."""

from collections.abc import Mapping, Sequence
from math import ceil
from typing import Any

from dixit_cards.decks.check import Finding, Level, Shortage, Spare, Verdict, deck_findings
from dixit_cards.decks.deck import Deck
from dixit_cards.library.catalogue import CARDS_PER_BOX
from dixit_cards.rules.odds import GOOD_CHANCE
from dixit_cards.rules.rulesets import DEFAULT, RuleSet, rule_sets_for
from dixit_cards.tables.language import ENGLISH, Language, translatable
from dixit_cards.tables.sentences.rulebook import player_range
from dixit_cards.text import shell_word

TOO_FEW_CARDS = translatable(
    "Too few cards: dealing {hand} each to {players} players needs {needed}, and the deck has {cards}."
)

_ONE_PER_CENT = 0.01
_MOST_TWINS_NAMED = 5


def percent(chance: float) -> str:
    """Rounded, but never up to the chance that would pass.

    >>> percent(0.068), percent(0.948), percent(0.999)
    ('7%', '94%', '100%')
    """
    if chance < GOOD_CHANCE:
        chance = min(chance, GOOD_CHANCE - _ONE_PER_CENT)
    return f"{chance:.0%}"


def wrong_player_count(language: Language, rules: RuleSet, players: int) -> str:
    sentence = language.gettext(
        "The {rules} rules take {allowed} players, not {players}.",
        rules=rules.name,
        allowed=player_range(language, rules),
        players=players,
    )
    if others := rule_sets_for(players):
        advice = language.gettext("Try --rules {rules}.", rules=others[0].name)
        return f"{sentence} {advice}"
    return sentence


def _spare_names(language: Language, spares: Sequence[Spare]) -> list[str]:
    return [
        spare.set_name if spare.is_whole_set else language.gettext("the rest of {name}", name=spare.set_name)
        for spare in spares
    ]


def _where_to_get(language: Language, shortage: Shortage) -> str:
    if shortage.new_size:
        return language.gettext("raise the size in its recipe to {size}", size=shortage.new_size)
    if shortage.any_of:
        sets = language.either(_spare_names(language, shortage.any_of))
        return language.gettext("{sets} in your library would do", sets=sets)
    if shortage.all_of:
        sets = language.listed(_spare_names(language, shortage.all_of))
        return language.gettext("{sets} in your library would do together", sets=sets)
    return language.ngettext(
        "one more box would do (`dixit catalog` lists them)",
        "{count} more boxes would do (`dixit catalog` lists them)",
        ceil(shortage.missing / CARDS_PER_BOX),
    )


def _add_cards(language: Language, shortage: Shortage) -> str:
    how = _where_to_get(language, shortage)
    return language.ngettext("Add {count} card: {how}.", "Add {count} cards: {how}.", shortage.missing, how=how)


def _pile_lasts(language: Language, rounds: int) -> str:
    return language.ngettext("The pile lasts {count} round", "The pile lasts {count} rounds", rounds)


def _odds(language: Language, given: Mapping[str, Any]) -> str:
    chance = percent(given["chance"])
    share = language.gettext("under 1%") if chance == "0%" else language.gettext("only {chance}", chance=chance)
    return language.gettext(
        "{pile_lasts} and {share} of such games reach {target} points.",
        pile_lasts=_pile_lasts(language, given["rounds"]),
        share=share,
        target=given["target"],
    )


def _short_pile(language: Language, given: Mapping[str, Any]) -> str:
    if rules := given["reshuffling"]:
        reshuffle = language.gettext(
            "Or shuffle the discards back in, as --rules {rules} and --reshuffle do.", rules=rules.name
        )
    else:
        reshuffle = language.gettext("Or shuffle the discards back in, with --reshuffle.")
    lower = language.gettext(
        "Or play to {target} points, which {chance} of games reach: --target {target}.",
        target=given["lower"],
        chance=percent(GOOD_CHANCE),
    )
    return f"{_odds(language, given)} {_add_cards(language, given['shortage'])} {lower} {reshuffle}"


def _not_all_tell(language: Language, given: Mapping[str, Any]) -> str:
    pile_lasts = _pile_lasts(language, given["rounds"])
    if "whole_game" in given:
        return language.gettext("{pile_lasts}, but the game has {whole_game}.", pile_lasts=pile_lasts, **given)
    return language.gettext(
        "{pile_lasts}, so {silent} of the {players} players will never tell a story. "
        "With {needed} cards everybody would.",
        pile_lasts=pile_lasts,
        silent=given["players"] - given["rounds"],
        **given,
    )


def _print_pieces(language: Language, given: Mapping[str, Any]) -> str:
    """The command has a line of its own, so that it can be copied."""
    command = f"dixit export {shell_word(given['deck'])} --out kit --for kit --players {given['players']}"
    if given["rules"].name != DEFAULT.name:
        command += f" --rules {given['rules'].name}"
    advice = language.gettext("A game on screens needs none. For a table, the kit prints them:")
    return f"{advice}\n  {command}"


def _lacking_pieces(language: Language, finding: Finding) -> str:
    if finding.code == "no_base":
        return language.gettext("The deck names no base box, so it has no pieces.")
    box, players = finding.parameters["box"], finding.parameters["players"]
    if finding.code == "pieces":
        return language.gettext(
            "{box} has pieces for {pieces}, not {players}.", box=box.title, pieces=box.pieces, players=players
        )
    return language.gettext(
        "{box} boxes from before {year} have pieces for only {pieces}. Count yours.",
        box=box.title,
        year=box.older_edition.before_year,
        pieces=box.older_edition.pieces,
    )


def _same_picture(language: Language, twins: Sequence[Sequence[str]]) -> str:
    groups = [" = ".join(ids) for ids in twins]
    unnamed = len(groups) - _MOST_TWINS_NAMED
    if unnamed > 1:
        groups = [*groups[:_MOST_TWINS_NAMED], language.gettext("{count} more", count=unnamed)]
    return language.gettext(
        "The same picture is in the deck twice: {twins}. Exclude one of each.", twins=language.listed(groups)
    )


def finding_text(language: Language, finding: Finding) -> str:
    given = finding.parameters
    match finding.code:
        case "players":
            return wrong_player_count(language, given["rules"], given["players"])
        case "deal":
            return f"{language.gettext(TOO_FEW_CARDS, **given)} {_add_cards(language, given['shortage'])}"
        case "no_base" | "pieces" | "older_pieces":
            return f"{_lacking_pieces(language, finding)} {_print_pieces(language, given)}"
        case "short_pile":
            return _short_pile(language, given)
        case "not_all_tell" if "whole_game" in given:
            return f"{_not_all_tell(language, given)} {_add_cards(language, given['shortage'])}"
        case "not_all_tell":
            return _not_all_tell(language, given)
        case "short_draw":
            sentence = language.gettext(
                "{players} players need {needed} cards, but there are only {cards}, so the deck takes them all.",
                **given,
            )
            return f"{sentence} {_add_cards(language, given['shortage'])}"
        case "same_picture":
            return _same_picture(language, given["twins"])
    return str(given["note"])  # about a line of a recipe, which is written in English


def findings_at(language: Language, verdict: Verdict, level: Level) -> list[str]:
    return [finding_text(language, finding) for finding in verdict.findings if finding.level is level]


def advice_on_a_page(language: Language, verdict: Verdict) -> list[str]:
    """A phone has no shell, so it is told only what matters to this game, and what its host can do about it there."""
    advice = []
    for finding in verdict.findings:
        given = finding.parameters
        if finding.code == "deal":
            advice.append(language.gettext(TOO_FEW_CARDS, **given))
        elif finding.code == "short_pile":
            mend = language.gettext(
                "Change the rules to shuffle the discards back in, or to play to {target} points.",
                target=given["lower"],
            )
            advice.append(f"{_odds(language, given)} {mend}")
        elif finding.code == "not_all_tell":
            advice.append(_not_all_tell(language, given))
    return advice


def deck_warnings(deck: Deck) -> list[str]:
    """For the commands that show or export a deck."""
    return [finding_text(ENGLISH, finding) for finding in deck_findings(deck)]
