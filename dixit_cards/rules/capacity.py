"""What a number of cards is good for."""

from dixit_cards.rules.rulesets import PileEnd, RuleSet


def cards_to_deal(rules: RuleSet, players: int) -> int:
    return rules.hand_size(players) * players


def deal_fault(rules: RuleSet, players: int, cards: int) -> str | None:
    needed = cards_to_deal(rules, players)
    if cards >= needed:
        return None
    return (
        f"Too few cards: dealing {rules.hand_size(players)} each to {players} players "
        f"needs {needed}, and the deck has {cards}."
    )


def pile_rounds(rules: RuleSet, players: int, cards: int) -> int | None:
    """The rounds that the pile lasts: 0 if it cannot be dealt, None if the discards are shuffled in."""
    pile, used = cards - cards_to_deal(rules, players), rules.cards_per_round(players)
    if pile < 0:
        return 0
    if rules.pile_end is PileEnd.RESHUFFLE:
        return None
    return pile // used + 1 if rules.pile_end is PileEnd.SHORT_REFILL else max(1, -(-pile // used))


def cards_for_rounds(rules: RuleSet, players: int, rounds: int) -> int:
    """The fewest cards that last so many rounds."""
    if rules.pile_end is PileEnd.RESHUFFLE or rounds == 1:
        return cards_to_deal(rules, players)
    left_over = rules.pile_end is PileEnd.LAST_CARD
    return cards_to_deal(rules, players) + rules.cards_per_round(players) * (rounds - 1) + left_over
