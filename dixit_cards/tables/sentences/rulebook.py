"""A rule set in words, from the data that the engine plays by."""

from collections.abc import Iterator

from dixit_cards.rules import scoring
from dixit_cards.rules.ending import tells_once
from dixit_cards.rules.rulesets import PileEnd, RuleSet, Style

PILE_WORDS = {
    PileEnd.SHORT_REFILL: "the game ends when the pile cannot refill every hand",
    PileEnd.LAST_CARD: "the game ends when the last card is drawn",
    PileEnd.RESHUFFLE: "the discards are shuffled in",
}


def hand_words(rules: RuleSet) -> str:
    differs = 3 in rules.player_counts and rules.hand_for_three != rules.hand
    return f"{rules.hand} ({rules.hand_for_three} with three players)" if differs else str(rules.hand)


def goal_words(rules: RuleSet) -> str:
    goals = [f"somebody reaches {rules.target}"] if rules.target else []
    return " or ".join(goals + ["each player has told once"] * tells_once(rules))


def _round(rules: RuleSet) -> Iterator[str]:
    if rules.style is Style.PARTY:
        yield "The storyteller gives a clue before looking at their hand."
        yield "Everybody, the storyteller too, plays one card."
        yield "Everybody votes, for their own card if they like. The storyteller also marks one card red, in secret."
        yield "Hands are refilled, and each passes to the next seat."
        return
    yield "The storyteller lays one card face down and gives a clue: a word, a phrase, a sound or a gesture."
    if rules.style is Style.TEAM:
        yield "The storyteller's partner adds a decoy; neither of them votes."
        yield "In each other pair, one gives a card and the other votes. Nobody may vote for their own pair's card."
    else:
        yield f"Every other player gives one card; with three players, {rules.decoys_each(3)} each."
        yield "All but the storyteller vote in secret. Nobody may vote for their own card."
    if rules.two_votes_from:
        yield f"From {rules.two_votes_from} players, a voter may vote for two different cards."
    yield "Hands are refilled, and the next seat tells."


def _scoring(rules: RuleSet) -> Iterator[str]:
    if rules.style is Style.PARTY:
        yield f"A voter scores the votes on the card that they chose, {scoring.PARTY_MOST_POINTS} at most."
        yield "A lone vote, or a vote on the red card, scores 0."
        return
    yield f"If some find the card, they and the storyteller score {scoring.FOUND_POINTS}."
    yield f"If everybody or nobody finds it, the storyteller scores 0 and each voter {scoring.CONSOLATION_POINTS}."
    cap = "with no cap" if rules.bonus_cap is None else f"{rules.bonus_cap} a round at most"
    yield f"Each vote on a decoy earns its player 1 point, {cap}."
    if rules.two_votes_from:
        yield f"Where two votes are allowed, a finder who cast one scores {scoring.SINGLE_VOTE_POINTS} more."
    if rules.style is Style.TEAM:
        yield "Partners share one score."


def explain(rules: RuleSet) -> dict[str, list[str]]:
    """Sentences under their headings."""
    pairs = ", in pairs who sit opposite each other" if rules.style is Style.TEAM else ""
    return {
        "Setup": [f"{rules.player_range} players{pairs}.", f"Cards in a hand: {hand_words(rules)}."],
        "A round": [*_round(rules)],
        "Points": [*_scoring(rules)],
        "The end": [
            f"The game ends with the round in which {goal_words(rules)}.",
            f"If the pile runs short, {PILE_WORDS[rules.pile_end]}.",
            "The highest score wins. A tie is a shared win.",
        ],
    }
