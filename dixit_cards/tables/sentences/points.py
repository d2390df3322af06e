"""How a round went, why each player got their points, and who has won."""

from collections.abc import Mapping
from typing import NamedTuple

from dixit_cards.game.state import Reveal
from dixit_cards.rules.ending import Ending, winners
from dixit_cards.rules.rulesets import RuleSet
from dixit_cards.rules.scoring import Award, CastVotes, Outcome, Reason, Tally
from dixit_cards.tables.language import Language, translatable


class _Voices(NamedTuple):
    about_player: str  # stands beside the player's name, so it has no subject
    to_player: str

    def pick(self, to_player: bool) -> str:
        return self.to_player if to_player else self.about_player


_VERDICTS = {
    Outcome.EVERYBODY: translatable("Everybody found it: too clear."),
    Outcome.NOBODY: translatable("Nobody found it: too abstract."),
    Outcome.SOME: translatable("Some found it, but not all: well told."),
    Outcome.NO_CARD_TO_FIND: translatable("Votes that agree score, except on the red card."),
}

_AWARDS_IN_TWO_VOICES = {
    Reason.WELL_TOLD: _Voices(
        translatable("Some found the card, but not all: +{points}."),
        translatable("Some found your card, but not all: +{points}."),
    ),
    Reason.TOO_CLEAR: _Voices(
        translatable("The clue was too clear: no points."), translatable("Everybody found your card: no points.")
    ),
    Reason.TOO_ABSTRACT: _Voices(
        translatable("The clue was too abstract: no points."), translatable("Nobody found your card: no points.")
    ),
    Reason.FOUND: _Voices(translatable("Found the card: +{points}."), translatable("You found the card: +{points}.")),
    Reason.SINGLE_VOTE: _Voices(
        translatable("Needed only one vote: +{points}."), translatable("You needed only one vote: +{points}.")
    ),
}
_AWARDS_IN_ONE_VOICE = {
    Reason.EVERYBODY_FOUND: translatable("Everybody found the card: +{points}."),
    Reason.NOBODY_FOUND: translatable("Nobody found the card: +{points}."),
    Reason.LONE_VOTE: translatable("Nobody else chose it: no points."),
    Reason.RED_CARD: translatable("It was the red card: no points."),
}

_VOTED = _Voices(translatable("Voted for {owner}'s card."), translatable("You voted for {owner}'s card."))
_VOTED_TWICE = _Voices(
    translatable("Voted for the cards of {owners}."), translatable("You voted for the cards of {owners}.")
)
_VOTED_FOR_OWN = _Voices(translatable("Voted for their own card."), translatable("You voted for your own card."))
_MARKED = _Voices(translatable("Marked {owner}'s card red."), translatable("You marked {owner}'s card red."))
_MARKED_OWN = _Voices(translatable("Marked their own card red."), translatable("You marked your own card red."))
_HAD_NO_VOTE = _Voices(translatable("Gave a card, and had no vote."), translatable("You gave a card, and had no vote."))


def verdict(language: Language, tally: Tally) -> str:
    return language.gettext(_VERDICTS[tally.outcome])


def _counted_award(language: Language, award: Award, to_player: bool) -> str:
    votes, points = award.votes, award.points
    if award.reason is Reason.WITH_THE_CROWD:
        return language.ngettext(
            "{count} player chose it: +{points}.", "{count} players chose it: +{points}.", votes, points=points
        )
    if to_player:
        return language.ngettext(
            "One player voted for your card: +{points}.",
            "{count} players voted for your card: +{points}.",
            votes,
            points=points,
        )
    return language.ngettext(
        "Their card got one vote: +{points}.", "Their card got {count} votes: +{points}.", votes, points=points
    )


def _award(language: Language, award: Award, to_player: bool) -> list[str]:
    if award.reason in _AWARDS_IN_TWO_VOICES:
        return [language.gettext(_AWARDS_IN_TWO_VOICES[award.reason].pick(to_player), points=award.points)]
    if award.reason in _AWARDS_IN_ONE_VOICE:
        return [language.gettext(_AWARDS_IN_ONE_VOICE[award.reason], points=award.points)]
    sentences = [_counted_award(language, award, to_player)]
    if award.points < award.votes:
        sentences.append(language.gettext("That is the most that counts."))
    return sentences


def _vote(language: Language, cast: CastVotes, player: str, to_player: bool) -> list[str]:
    if player not in cast.votes:
        return [] if player == cast.storyteller else [language.gettext(_HAD_NO_VOTE.pick(to_player))]
    owners = list(cast.votes[player])
    if len(owners) > 1:
        return [language.gettext(_VOTED_TWICE.pick(to_player), owners=language.listed(owners))]
    if cast.rules.has_story_card and owners == [cast.storyteller]:
        return []  # the award says that they found it
    voices = _VOTED_FOR_OWN if owners == [player] else _VOTED
    return [language.gettext(voices.pick(to_player), owner=owners[0])]


def _why_a_giver_has_nothing(language: Language, cast: CastVotes, player: str) -> list[str]:
    partner = cast.rules.partner(cast.players, player)
    if partner == cast.storyteller:
        of_partner = language.gettext("{partner}'s clue scored nothing.", partner=partner)
    else:
        of_partner = language.gettext("{partner} did not find the storyteller's card.", partner=partner)
    return [language.gettext("Nobody voted for your card."), of_partner]


def reasons(language: Language, tally: Tally, player: str, to_player: bool = False) -> list[str]:
    """What the player did in a round, and what each part of it earned. `to_player` says "you"."""
    cast = tally.cast
    sentences = _vote(language, cast, player, to_player)
    awards = [award for award in tally.awards if award.player == player]
    if to_player and player in cast.votes and not awards:
        sentences.append(language.gettext("You did not find the storyteller's card."))
    if to_player and player not in (*cast.votes, cast.storyteller) and not tally.points[player]:
        sentences += _why_a_giver_has_nothing(language, cast, player)
    for award in awards:
        sentences += _award(language, award, to_player)
    if cast.red and player == cast.storyteller:
        voices = _MARKED_OWN if cast.red == player else _MARKED
        sentences.append(language.gettext(voices.pick(to_player), owner=cast.red))
    if from_partner := tally.points[player] - sum(award.points for award in awards):
        partner = cast.rules.partner(cast.players, player)
        sentences.append(
            language.gettext("{partner} scored for the pair: +{points}.", partner=partner, points=from_partner)
        )
    return sentences


def guesses(language: Language, reveal: Reveal) -> list[str]:
    """The sentence about bots that voted at random, if any did."""
    if not reveal.guessers:
        return []
    count, names = len(reveal.guessers), language.listed(reveal.guessers)
    if not reveal.clue:
        return [
            language.ngettext(
                "{names} cannot hear a spoken clue, and guessed.",
                "{names} cannot hear a spoken clue, and guessed.",
                count,
                names=names,
            )
        ]
    return [
        language.ngettext(
            "{names} did not understand the clue, and guessed.",
            "{names} did not understand the clue, and guessed.",
            count,
            names=names,
        )
    ]


def why_ended(language: Language, rules: RuleSet, ended_by: Ending) -> str:
    if ended_by is Ending.POINTS:
        return language.gettext("The target of {target} was reached.", target=rules.target)
    if ended_by is Ending.HOST:
        return language.gettext("The host ended the game.")
    if ended_by is Ending.PILE:
        return language.gettext("The cards ran out.")
    return language.ngettext("Everybody has told once.", "Everybody has told {count} times.", rules.tells or 1)


def result(language: Language, rules: RuleSet, scores: Mapping[str, int], ended_by: Ending) -> str:
    first = winners(scores, ended_by)
    if not first:
        return why_ended(language, rules, ended_by)
    best, names = scores[first[0]], language.listed(first)
    if len(first) == 1:
        won = language.ngettext("{name} wins with {count} point.", "{name} wins with {count} points.", best, name=names)
    elif set(first) == set(rules.side(list(scores), first[0])):
        won = language.ngettext(
            "The pair {names} wins with {count} point.", "The pair {names} wins with {count} points.", best, names=names
        )
    else:
        won = language.ngettext(
            "{names} share the win with {count} point.", "{names} share the win with {count} points.", best, names=names
        )
    return f"{won} {why_ended(language, rules, ended_by)}"
