"""What a seat is asked to do and why, and how the game stands."""

from collections.abc import Sequence

from dixit_cards.cards import Card
from dixit_cards.game.state import Reveal
from dixit_cards.game.view import Task, View
from dixit_cards.rules.rulesets import PileEnd, RuleSet
from dixit_cards.tables.language import Language, translatable
from dixit_cards.text import plain

CLUE_CONTEXT = "clue"
"""The gettext context of what bots say. They tell in English, so that a record does not depend on a language."""

_MOST_CARD_WORDS = 4

_TASKS = {
    Task.TELL: translatable("You tell. Choose a card, then give a clue."),
    Task.TELL_UNSEEN: translatable("You tell. Give a clue before you see your hand."),
    Task.GIVE: translatable("Give the card that fits the clue best."),
    Task.GIVE_TWO: translatable("Give the two cards that fit the clue best."),
    Task.GIVE_FOR_PAIR: translatable("You or your partner {partner} gives a card, and the other votes."),
    Task.GIVE_AS_PARTNER: translatable("Your partner {partner} tells. Add a decoy."),
    Task.GIVE_TO_CROWD: translatable("Give the card that fits the clue best."),
    Task.FIND: translatable("Which card is {storyteller}'s?"),
    Task.FIND_WITH_TWO_VOTES: translatable("Which card is {storyteller}'s? Vote for one, or for two."),
    Task.VOTE_WITH_CROWD: translatable("Vote for the card that most will choose."),
}
_PURPOSES = {
    Task.TELL: translatable("Some should find it, but not all."),
    Task.TELL_UNSEEN: translatable("Everybody then gives a card for it, you too."),
    Task.GIVE: translatable("Votes for your card score."),
    Task.GIVE_TWO: translatable("Votes for your cards score."),
    Task.GIVE_FOR_PAIR: translatable("Votes for your pair's card score."),
    Task.GIVE_AS_PARTNER: translatable("Votes for your decoy score for your pair."),
    Task.GIVE_TO_CROWD: translatable("Then everybody votes, and those who agree score. Your hand passes on."),
    Task.FIND: translatable("Find it to score."),
    Task.FIND_WITH_TWO_VOTES: translatable("Find it with a single vote for an extra point."),
    Task.VOTE_WITH_CROWD: translatable(
        "Each vote on it is a point, unless you are alone or it has the secret red mark."
    ),
}


def task(language: Language, view: View) -> str:
    """For a seat that may move."""
    if view.task is None:
        return ""
    return language.gettext(_TASKS[view.task], partner=view.partner, storyteller=view.storyteller)


def purpose(language: Language, view: View) -> str:
    """What the move is for."""
    return language.gettext(_PURPOSES[view.task]) if view.task else ""


def red_task(language: Language) -> str:
    return language.gettext("Mark one card red. A vote on it scores nothing.")


def red_purpose(language: Language) -> str:
    return language.gettext("It is a secret trap: pick a card that others will vote for.")


def own_mark(language: Language, view: View) -> str:
    """The label of the cards in `view.own`."""
    shares_a_card = view.partner is not None and view.storyteller not in (view.player, view.partner)
    return language.gettext("Your pair's") if shares_a_card else language.gettext("Yours")


def clue_text(language: Language, told: View | Reveal) -> str | None:
    """None until the clue is given. What a person typed is never translated."""
    if told.clue is None:
        return None
    if not told.clue:
        return language.gettext("(spoken or mimed)")
    return plain(language.pgettext(CLUE_CONTEXT, told.clue) if told.clue_by_bot else told.clue)


def card_word(language: Language, word: str) -> str:
    """A tag or a colour word, as a bot would say it in a clue."""
    return language.pgettext(CLUE_CONTEXT, word)


def card_words(language: Language, card: Card) -> str:
    """What a card shows, for somebody who cannot see its picture."""
    words = [card_word(language, word) for word in (*card.tags, *card.looks)[:_MOST_CARD_WORDS]]
    return ", ".join([f'"{card.title}"', *words] if card.title else words)


def progress(language: Language, view: View) -> list[str]:
    """Short labels that tell how far the end is."""
    labels = []
    if target := view.rules.target:
        labels.append(language.ngettext("Target: {count} point", "Target: {count} points", target))
    if view.rules.tells and view.most_rounds:
        number = min(view.round_number, view.most_rounds)
        labels.append(language.gettext("Round {number} of {rounds}", number=number, rounds=view.most_rounds))
    left = view.cards_left
    if view.rules.pile_end is PileEnd.RESHUFFLE:
        labels.append(language.ngettext("{count} card until the reshuffle", "{count} cards until the reshuffle", left))
    else:
        labels.append(language.ngettext("{count} card left", "{count} cards left", left))
    return labels


def last_round_notice(language: Language) -> str:
    return language.gettext("This is the last round.")


def last_round(language: Language, view: View) -> str | None:
    return last_round_notice(language) if view.is_last_round else None


def waiting(language: Language, view: View) -> str:
    """Empty once the game is over."""
    if not view.awaited_sides:
        return ""
    sides = [language.either(side) for side in view.awaited_sides]
    has_pairs = any(len(side) > 1 for side in view.awaited_sides)
    names = "; ".join(sides) if has_pairs else language.listed(sides)
    return language.gettext("Waiting for {names}.", names=names)


def pairs(language: Language, rules: RuleSet, players: Sequence[str]) -> list[str]:
    """The sentence that names them, if the rules have pairs."""
    if not rules.has_pairs:
        return []
    names = language.listed(" + ".join(side) for side in rules.sides(players))
    return [language.gettext("The pairs: {pairs}.", pairs=names)]
