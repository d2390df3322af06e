"""What is allowed, with real cards and on screen alike. Each function returns the refusal, or None if all is well."""

from collections.abc import Sequence

from dixit_cards import limits
from dixit_cards.rules.capacity import cards_to_deal
from dixit_cards.rules.refusals import Breach, Refusal
from dixit_cards.rules.rulesets import RuleSet


def count_refusal(rules: RuleSet, players: int) -> Refusal | None:
    if players in rules.player_counts:
        return None
    return Refusal(Breach.PLAYER_COUNT, rules=rules, players=players)


def deal_refusal(rules: RuleSet, players: int, cards: int) -> Refusal | None:
    needed = cards_to_deal(rules, players)
    if cards >= needed:
        return None
    return Refusal(Breach.TOO_FEW_CARDS, hand=rules.hand_size(players), players=players, needed=needed, cards=cards)


def clue_refusal(clue: str) -> Refusal | None:
    if len(clue) <= limits.CLUE_CHARACTERS:
        return None
    return Refusal(Breach.CLUE_TOO_LONG, most=limits.CLUE_CHARACTERS)


def voter_refusal(rules: RuleSet, players: Sequence[str], storyteller: str, voter: str) -> Refusal | None:
    if not rules.has_story_card:
        return None
    if voter == storyteller:
        return Refusal(Breach.STORYTELLER_VOTES)
    if voter in rules.side(players, storyteller):
        return Refusal(Breach.PARTNER_VOTES)
    return None


def barred_owners(rules: RuleSet, players: Sequence[str], voter: str) -> tuple[str, ...]:
    """The players for whose cards this voter may not vote."""
    return rules.side(players, voter) if rules.has_story_card else ()


def vote_refusal(rules: RuleSet, players: Sequence[str], voter: str, owners: Sequence[str]) -> Refusal | None:
    """`owners` are the players whose cards the voter chose."""
    most = rules.most_votes(len(players))
    if not 1 <= len(owners) <= most:
        return Refusal(Breach.ONE_VOTE if most == 1 else Breach.ONE_OR_TWO_VOTES)
    if any(owner in barred_owners(rules, players, voter) for owner in owners):
        return Refusal(Breach.PAIRS_CARD if rules.has_pairs else Breach.OWN_CARD)
    if len(set(owners)) < len(owners):
        return Refusal(Breach.SAME_VOTE_TWICE)
    return None
