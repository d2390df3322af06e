"""A rule set in words, from the data that the engine plays by."""

from collections.abc import Iterator
from dataclasses import replace

from dixit_cards.rules import scoring
from dixit_cards.rules.rulesets import PileEnd, RuleSet
from dixit_cards.tables.language import Language, translatable

_PILE_ENDS = {
    PileEnd.SHORT_REFILL: translatable("The game also ends when the pile cannot refill every hand."),
    PileEnd.LAST_CARD: translatable("The game also ends when the last card is drawn."),
    PileEnd.RESHUFFLE: translatable("If the pile runs short, the discards are shuffled in."),
}


def player_range(language: Language, rules: RuleSet) -> str:
    counts = rules.player_counts
    if counts.step == 1 and len(counts) > 1:
        return language.gettext("{least} to {most}", least=counts[0], most=counts[-1])
    return language.either(map(str, counts))


def hand_size(language: Language, rules: RuleSet) -> str:
    if 3 in rules.player_counts and rules.hand_for_three != rules.hand:
        return language.gettext("{usual} ({three} with three players)", usual=rules.hand, three=rules.hand_for_three)
    return str(rules.hand)


def goal(language: Language, rules: RuleSet) -> str:
    """A label for a table, under the heading "ends when"."""
    goals = []
    if rules.target:
        goals.append(language.gettext("somebody reaches {target}", target=rules.target))
    if rules.tells:
        goals.append(language.ngettext("each player has told once", "each player has told {count} times", rules.tells))
    return language.either(goals)


def summary(language: Language, rules: RuleSet) -> str:
    """One line that sets it apart from the others."""
    if not rules.has_story_card:
        return language.gettext("Everybody gives and votes. Vote with the others, and avoid the red card.")
    if rules.has_pairs:
        return language.gettext("Played in pairs: one partner gives a card, and the other votes.")
    if rules.two_votes_from:
        return language.gettext("Find the storyteller's card. At a large table you may vote twice.")
    if rules.pile_end is PileEnd.LAST_CARD:
        return language.gettext("Find the storyteller's card, as in the first box.")
    return language.gettext("Find the storyteller's card, and win votes with yours.")


def _setup(language: Language, rules: RuleSet) -> Iterator[str]:
    players = player_range(language, rules)
    if rules.has_pairs:
        yield language.gettext("{players} players, in pairs who sit opposite each other.", players=players)
    else:
        yield language.gettext("{players} players.", players=players)
    yield language.gettext("Cards in a hand: {hand}.", hand=hand_size(language, rules))


def _round(language: Language, rules: RuleSet) -> Iterator[str]:
    if rules.has_story_card:
        yield language.gettext(
            "The storyteller lays one card face down and gives a clue: a word, a phrase, a sound or a gesture."
        )
    else:
        yield language.gettext("The storyteller gives a clue before looking at their hand.")

    shown = language.gettext("These cards are shuffled and laid out face up.")
    if not rules.has_story_card:
        yield language.gettext("Everybody, the storyteller too, plays one card.")
        yield shown
        yield language.gettext("Everybody votes, for their own card if they like.")
    elif rules.has_pairs:
        yield language.gettext("The storyteller's partner adds a decoy; neither of them votes.")
        yield language.gettext(
            "In each other pair, one gives a card and the other votes. Nobody may vote for their own pair's card."
        )
        yield shown
    else:
        if 3 in rules.player_counts:
            yield language.gettext("Every other player gives one card; with three players, two each.")
        else:
            yield language.gettext("Every other player gives one card.")
        yield shown
        yield language.gettext("All but the storyteller vote in secret. Nobody may vote for their own card.")

    if rules.has_red_mark:
        yield language.gettext("The storyteller also marks one card red, in secret.")
    if rules.two_votes_from:
        yield language.gettext(
            "From {players} players, a voter may vote for two different cards.", players=rules.two_votes_from
        )
    if rules.passes_hands:
        yield language.gettext("Hands are refilled, and each passes to the next seat.")
    else:
        yield language.gettext("Hands are refilled, and the next seat tells.")


def _crowd_points(language: Language) -> Iterator[str]:
    yield language.gettext(
        "A voter scores the votes on the card that they chose, {most} at most.", most=scoring.CROWD_MOST_POINTS
    )
    yield language.gettext("A lone vote, or a vote on the red card, scores 0.")


def _story_points(language: Language, rules: RuleSet) -> Iterator[str]:
    yield language.gettext(
        "If some find the card, they and the storyteller score {points}.", points=scoring.FOUND_POINTS
    )
    yield language.gettext(
        "If everybody or nobody finds it, the storyteller scores 0 and each voter {points}.",
        points=scoring.CONSOLATION_POINTS,
    )
    if rules.bonus_cap is None:
        yield language.gettext("Each vote on a decoy earns its player 1 point, with no cap.")
    else:
        yield language.gettext(
            "Each vote on a decoy earns its player 1 point, {most} a round at most.", most=rules.bonus_cap
        )
    if rules.two_votes_from:
        yield language.gettext(
            "Where two votes are allowed, a finder who cast one scores {points} more.",
            points=scoring.SINGLE_VOTE_POINTS,
        )
    if rules.has_pairs:
        yield language.gettext("Partners share one score.")


def _end(language: Language, rules: RuleSet) -> Iterator[str]:
    if rules.tells:
        yield language.ngettext(
            "The game ends when each player has told once.",
            "The game ends when each player has told {count} times.",
            rules.tells,
        )
    if rules.target and rules.tells:
        yield language.gettext("It ends sooner if somebody reaches {target}.", target=rules.target)
    elif rules.target:
        yield language.gettext("The game ends with the round in which somebody reaches {target}.", target=rules.target)
    yield language.gettext(_PILE_ENDS[rules.pile_end])
    yield language.gettext("The highest score wins. A tie is a shared win.")


def for_players(rules: RuleSet, players: int) -> RuleSet:
    """The same game, without what holds only for other numbers of players."""
    two_votes_from = rules.two_votes_from if rules.most_votes(players) > 1 else None
    counts = range(players, players + 1)
    return replace(rules, player_counts=counts, hand=rules.hand_size(players), two_votes_from=two_votes_from)


def explain(language: Language, rules: RuleSet) -> dict[str, list[str]]:
    """Sentences under their headings."""
    points = _story_points(language, rules) if rules.has_story_card else _crowd_points(language)
    return {
        language.gettext("Setup"): list(_setup(language, rules)),
        language.gettext("A round"): list(_round(language, rules)),
        language.gettext("Points"): list(points),
        language.gettext("The end"): list(_end(language, rules)),
    }
