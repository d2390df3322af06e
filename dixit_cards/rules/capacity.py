"""What a number of cards is good for."""

from math import ceil

from dixit_cards.rules.rulesets import PileEnd, RuleSet


def cards_to_deal(rules: RuleSet, players: int) -> int:
    return rules.hand_size(players) * players


def pile_rounds(rules: RuleSet, players: int, cards: int) -> int | None:
    """The rounds that the pile lasts: 0 if it cannot be dealt, None if the discards are shuffled in."""
    pile = cards - cards_to_deal(rules, players)
    if pile < 0:
        return 0
    if rules.pile_end is PileEnd.RESHUFFLE:
        return None
    if rules.pile_end is PileEnd.SHORT_REFILL:
        whole_refills = pile // rules.cards_per_round(players)
        return whole_refills + 1
    return max(1, ceil(pile / rules.cards_per_round(players)))


def most_rounds(rules: RuleSet, players: int, cards: int) -> int | None:
    """The round with which the game ends at the latest. None if only the target ends it."""
    by_pile = pile_rounds(rules, players, cards)
    if rules.tells is None:
        return by_pile
    by_tells = rules.tells * players
    return by_tells if by_pile is None else min(by_tells, by_pile)


def cards_for_rounds(rules: RuleSet, players: int, rounds: int) -> int:
    """The fewest cards that last so many rounds."""
    cards = cards_to_deal(rules, players)
    if rules.pile_end is PileEnd.RESHUFFLE or rounds == 1:
        return cards
    cards += rules.cards_per_round(players) * (rounds - 1)
    if rules.pile_end is PileEnd.LAST_CARD:
        cards += 1  # one must stay in the pile, or the refill before the last round ends the game
    return cards
