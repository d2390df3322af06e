"""All that one seat may know. Terminal, phones and bots see a game only through this."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from dixit_cards.game.state import Cards, Phase, Reveal, State
from dixit_cards.game.turns import awaited, cards_to_play, marks_red, may_move
from dixit_cards.rules.ending import Ending
from dixit_cards.rules.rulesets import RuleSet, Style
from dixit_cards.rules.scoring import side, vote_fault


@dataclass(frozen=True)
class View:
    rules: RuleSet
    players: tuple[str, ...]
    round_number: int
    phase: Phase
    storyteller: str
    clue: str | None
    table: Cards
    awaited: tuple[str, ...]
    scores: Mapping[str, int]
    last: Reveal | None
    ended_by: Ending | None
    cards_to_play: int  # for a vote, at most

    player: str | None = None  # None for an onlooker
    partner: str | None = None
    hand: Cards = ()
    own: Cards = ()  # played this round, by this seat or for its pair
    voted: Cards = ()
    may_move: bool = False
    choices: Cards = ()  # the cards that the move may name
    marks_red: bool = False
    partner_may_give: bool = False  # in this seat's place

    @property
    def least_cards(self) -> int:
        return 1 if self.phase is Phase.VOTE else self.cards_to_play


def view(state: State, player: str | None) -> View:
    public = View(
        state.rules,
        state.players,
        state.round_number,
        state.phase,
        state.storyteller,
        state.clue,
        state.table,
        awaited(state),
        state.scores,
        state.history[-1].reveal if state.history else None,
        state.ended_by,
        cards_to_play(state),
    )
    if player is None:
        return public
    pair = side(state.rules, state.players, player)
    blind = state.rules.style is Style.PARTY and state.phase is Phase.TELL and player == state.storyteller
    hand = () if blind else state.hand(player)
    choices = hand
    if state.phase is Phase.VOTE:
        owners = (owner for owner in state.played if not vote_fault(state.rules, state.players, player, [owner]))
        allowed = {card for owner in owners for card in state.played[owner]}
        choices = tuple(card for card in state.table if card in allowed)
    # A voter must know their pair's card, to keep off it. The storyteller's pair does not vote.
    known = (player,) if state.storyteller in pair else pair
    able, partner = may_move(state, player), next((member for member in pair if member != player), None)
    return replace(
        public,
        player=player,
        partner=partner,
        hand=hand,
        own=tuple(card for member in known for card in state.played.get(member, ())),
        voted=state.votes.get(player, ()),
        may_move=able,
        choices=choices if able else (),
        marks_red=marks_red(state, player),
        partner_may_give=able and partner is not None and state.phase is Phase.GIVE and may_move(state, partner),
    )
