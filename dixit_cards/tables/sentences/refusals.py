"""The sentence for each refusal: the rule that was broken."""

from collections.abc import Sequence
from typing import Any

from dixit_cards.rules.refusals import Breach, Refusal
from dixit_cards.rules.rulesets import RuleSet, rule_sets_for
from dixit_cards.tables.language import Language, translatable
from dixit_cards.tables.sentences.points import why_ended
from dixit_cards.tables.sentences.rulebook import player_range
from dixit_cards.text import nearest, quoted

# The refusal's parameters fill these as they are. The other breaches are worded in `_rule`.
_SENTENCES = {
    Breach.TOO_FEW_CARDS: translatable(
        "Too few cards: dealing {hand} each to {players} players needs {needed}, and the deck has {cards}."
    ),
    Breach.LISTED_TWICE: translatable("A card or a player is listed twice."),
    Breach.NAME_EMPTY: translatable("A player needs a name."),
    Breach.NOT_A_MOVE: translatable("That is not a move. A move tells, gives or votes, and names its cards."),
    Breach.NO_CLUE_YET: translatable("Out of turn: the storyteller has not given a clue yet."),
    Breach.TIME_TO_GIVE: translatable("Out of turn: the clue is given, and cards are being gathered."),
    Breach.TIME_TO_VOTE: translatable("Out of turn: the cards are on the table, and it is time to vote."),
    Breach.GAME_OVER: translatable("The game is over."),
    Breach.NOT_THE_STORYTELLER: translatable("Out of turn: {storyteller} is the storyteller."),
    Breach.CLUE_BEFORE_CARDS: translatable("The storyteller gives the clue before looking at any card."),
    Breach.ONE_CARD: translatable("Play 1 card."),
    Breach.TWO_CARDS: translatable("With three players, each gives two cards."),
    Breach.SAME_CARD_TWICE: translatable("The same card cannot be given twice."),
    Breach.CARD_NOT_HELD: translatable("A player may play only a card that they hold."),
    Breach.STORYTELLER_GIVES: translatable("The storyteller gives no decoy."),
    Breach.GIVES_TWICE: translatable("A player gives only once a round."),
    Breach.ONE_OF_A_PAIR: translatable("One of each pair gives a card, and the other votes."),
    Breach.STORYTELLER_VOTES: translatable("The storyteller does not vote."),
    Breach.PARTNER_VOTES: translatable("The storyteller's partner does not vote."),
    Breach.VOTES_TWICE: translatable("A player votes only once a round."),
    Breach.CARD_NOT_ON_TABLE: translatable("Only a card on the table can be chosen."),
    Breach.ONE_VOTE: translatable("Vote for one card."),
    Breach.ONE_OR_TWO_VOTES: translatable("Vote for one card, or for two."),
    Breach.OWN_CARD: translatable("Nobody may vote for their own card."),
    Breach.PAIRS_CARD: translatable("Nobody may vote for their own pair's card."),
    Breach.SAME_VOTE_TWICE: translatable("Two votes must be for different cards."),
    Breach.RED_MARK: translatable("The storyteller of a party round marks one card red, and nobody else does."),
    Breach.REPEATED_VOTER: translatable("{voter} votes twice. A player votes only once a round."),
    Breach.MISSING_RED: translatable(
        'The storyteller marks one card red. Add "red:" with the player whose card it was.'
    ),
    Breach.NO_RED_IN_THESE_RULES: translatable("Only party rules have a red card."),
    Breach.WRONG_STORYTELLER: translatable(
        "{named} tells out of turn; it is {storyteller}'s. "
        '"players" is the seating, the first tells first, and the role passes to the next seat.'
    ),
}


def _player_count(language: Language, rules: RuleSet, players: int) -> str:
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


def _unknown_name(language: Language, typed: str, players: Sequence[str]) -> str:
    if near := nearest(typed, players):
        return language.gettext("{typed} is not playing. Did you mean {name}?", typed=quoted(typed), name=quoted(near))
    return language.gettext(
        "{typed} is not playing. The players are {names}.", typed=quoted(typed), names=language.listed(players)
    )


def _illegal_vote(language: Language, voter: str, owners: Sequence[str], cause: Refusal) -> str:
    if owners:
        vote = language.gettext("{voter} votes for {owners}.", voter=voter, owners=language.listed(owners))
    else:
        vote = language.gettext("{voter} votes for nobody.", voter=voter)
    return f"{vote} {_rule(language, cause)}"


def _rule(language: Language, refusal: Refusal) -> str:
    given: dict[str, Any] = refusal.parameters
    match refusal.breach:
        case Breach.PLAYER_COUNT:
            return _player_count(language, given["rules"], given["players"])
        case Breach.NAME_TOO_LONG:
            return language.gettext(
                "The name {name} is longer than {most} characters. Shorten it.",
                name=quoted(given["typed"]),
                most=given["most"],
            )
        case Breach.NAME_TAKEN:
            return language.gettext(
                "Two players are called {name}. Add an initial to one.", name=quoted(given["typed"])
            )
        case Breach.NAME_UNKNOWN:
            return _unknown_name(language, given["typed"], given["players"])
        case Breach.CLUE_TOO_LONG:
            return language.gettext("A clue has {most:,} characters at most.", most=given["most"])
        case Breach.ILLEGAL_VOTE:
            return _illegal_vote(language, given["voter"], given["owners"], given["cause"])
        case Breach.MISSING_VOTE:
            return language.gettext("A vote is missing: {voter} must vote.", voter=language.either(given["voters"]))
        case Breach.BOTH_VOTE:
            return language.gettext(
                "{voters} both vote. One of each pair gives a card, and the other votes.",
                voters=language.listed(given["voters"]),
            )
        case Breach.ROUND_AFTER_THE_END:
            ended = language.gettext("The game ended with round {number}, so no round follows.", number=given["rounds"])
            return f"{ended} {why_ended(language, given['rules'], given['ended_by'])}"
    return language.gettext(_SENTENCES[refusal.breach], **given)


def refusal_text(language: Language, refusal: Refusal) -> str:
    """The rule, after the file, line and round that break it, if they are known."""
    text = _rule(language, refusal)
    if refusal.round_number:
        text = language.gettext("round {number}: {rule}", number=refusal.round_number, rule=text)
    return f"{refusal.where}: {text}" if refusal.where else text
