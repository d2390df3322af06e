"""How a bot chooses a move, from its seat's view and from what it perceives of the cards."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from math import log

from dixit_cards.cards import Card
from dixit_cards.game.bots.perception import Luck, Perception
from dixit_cards.game.bots.words import BY_WORDS
from dixit_cards.game.state import Give, Move, Phase, Tell, Vote
from dixit_cards.game.view import View

# How far chance moves a choice away from the best fit, on the scale of a fit.
_DOUBT = 0.2  # with less, decoys fit an abstract clue better than the storyteller's card does
_SECOND_VOTE_SHARE = 0.8  # a second vote goes to a card that fits at least this share of the first one's fit
_LEAST_TOSS = 1e-12  # zero has no logarithm


@dataclass(frozen=True)
class _Choice:
    card_id: str
    fit: float


def _ranked(choices: Sequence[_Choice], doubt: float, luck: Luck) -> list[_Choice]:
    """Best first, with Gumbel noise: the odds that a card comes first grow smoothly with its fit."""
    # A clue of many words can fit far above 1, but is no surer than a clue of one word.
    spread = doubt * max(1, *(choice.fit for choice in choices))

    def appeal(choice: _Choice) -> float:
        toss = max(luck.toss(luck.phase, choice.card_id), _LEAST_TOSS)
        return choice.fit - spread * log(-log(toss))

    return sorted(choices, key=appeal, reverse=True)


def _vote(player: str, view: View, ranked: Sequence[_Choice]) -> Vote:
    favourite, *others = ranked
    runners_up = others[: view.cards_to_play - 1]
    second_votes = [choice.card_id for choice in runners_up if choice.fit >= _SECOND_VOTE_SHARE * favourite.fit]
    # The red mark goes on the strongest rival of the bot's own vote.
    red = others[0].card_id if view.marks_red else None
    return Vote(player, (favourite.card_id, *second_votes), red)


def bot_move(
    view: View,
    cards: Mapping[str, Card],
    luck: int,
    perception: Perception = BY_WORDS,
    used_clues: Collection[str] = (),
) -> Move:
    """`luck` decides the bot's taste and every toss, so the same view and luck give the same move."""
    assert view.player is not None and view.may_move
    luck_now = Luck(luck, view.round_number, view.phase.value)
    offered = [cards[card_id] for card_id in view.choices]

    if view.phase is Phase.TELL:
        if view.cards_to_play == 0:
            return Tell(view.player, (), perception.clue_without_card(luck_now, used_clues))
        story = perception.story(offered, cards.values(), luck_now, used_clues)
        return Tell(view.player, (story.card.id,), story.clue)

    fits = perception.fits(view.clue or "", offered, luck_now)
    choices = [_Choice(card.id, fit) for card, fit in zip(offered, fits, strict=True)]
    if view.phase is Phase.GIVE:
        best = _ranked(choices, _DOUBT, luck_now)[: view.cards_to_play]
        return Give(view.player, tuple(choice.card_id for choice in best))
    doubt = perception.doubt_about_bots if view.clue_by_bot else _DOUBT
    return _vote(view.player, view, _ranked(choices, doubt, luck_now))


def only_guesses(view: View, cards: Mapping[str, Card], perception: Perception = BY_WORDS) -> bool:
    """Whether a bot with this view has to vote at random, because the clue tells it nothing."""
    if view.phase is not Phase.VOTE or not view.may_move:
        return False
    return not perception.understands(view.clue or "", [cards[card_id] for card_id in view.choices])
