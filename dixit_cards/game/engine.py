"""`start` and `apply`: the one place where a game changes."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

from dixit_cards.chance import shuffled
from dixit_cards.game.state import (
    Cards,
    Event,
    Give,
    Handover,
    Phase,
    Reveal,
    Round,
    State,
    Stop,
    Tell,
    Vote,
    owner_of,
    player_name,
)
from dixit_cards.game.turns import awaited, ballot_refusal, cards_to_play, give_refusal, marks_red
from dixit_cards.rules.ending import Ending, ending
from dixit_cards.rules.legality import clue_refusal, count_refusal, deal_refusal, vote_refusal
from dixit_cards.rules.refusals import Breach, Refusal, refuse
from dixit_cards.rules.rulesets import PileEnd, RuleSet
from dixit_cards.rules.scoring import score_round

_Value = TypeVar("_Value")

PHASE_OF_MOVE = {Tell: Phase.TELL, Give: Phase.GIVE, Vote: Phase.VOTE}

_OUT_OF_TURN = {
    Phase.TELL: Breach.NO_CLUE_YET,
    Phase.GIVE: Breach.TIME_TO_GIVE,
    Phase.VOTE: Breach.TIME_TO_VOTE,
}
_WRONG_CARD_COUNT = {0: Breach.CLUE_BEFORE_CARDS, 1: Breach.ONE_CARD, 2: Breach.TWO_CARDS}  # by the right count


def start(rules: RuleSet, players: Sequence[str], cards: Sequence[str], seed: int) -> State:
    refuse(count_refusal(rules, len(players)))
    refuse(deal_refusal(rules, len(players), len(cards)))
    if len(set(cards)) < len(cards) or len(set(players)) < len(players):
        raise Refusal(Breach.LISTED_TWICE)
    undealt = State(
        rules=rules,
        players=tuple(players),
        seed=seed,
        dealt=dict.fromkeys(players, ()),
        pile=tuple(shuffled(cards, seed, "deal")),
        scores=dict.fromkeys(players, 0),
    )
    return _refill_hands(undealt)


def _lay_cards(state: State, player: str, cards: Cards) -> State:
    wanted = cards_to_play(state)
    if len(cards) != wanted:
        raise Refusal(_WRONG_CARD_COUNT[wanted])
    if len(set(cards)) < len(cards):
        raise Refusal(Breach.SAME_CARD_TWICE)
    if not set(cards) <= set(state.hand(player)):
        raise Refusal(Breach.CARD_NOT_HELD)
    return replace(state, played={**state.played, player: cards}) if cards else state


def _tell(state: State, move: Tell) -> State:
    if move.player != state.storyteller:
        raise Refusal(Breach.NOT_THE_STORYTELLER, storyteller=state.storyteller)
    refuse(clue_refusal(move.clue))
    return replace(_lay_cards(state, move.player, move.cards), clue=move.clue, clue_by_bot=move.by_bot)


def _give(state: State, move: Give) -> State:
    refuse(give_refusal(state, move.player))
    state = _lay_cards(state, move.player, move.cards)
    if awaited(state):
        return state
    played = (card for cards in state.played.values() for card in cards)
    return replace(state, table=tuple(shuffled(played, state.seed, "table", state.round_number)))


def _vote(state: State, move: Vote) -> State:
    refuse(ballot_refusal(state, move.player))
    named = move.cards if move.red is None else (*move.cards, move.red)
    if not set(named) <= set(state.table):
        raise Refusal(Breach.CARD_NOT_ON_TABLE)
    owners = [owner_of(state.played, card) for card in move.cards]
    refuse(vote_refusal(state.rules, state.players, move.player, owners))
    if marks_red(state, move.player) != (move.red is not None):
        raise Refusal(Breach.RED_MARK)
    state = replace(state, votes={**state.votes, move.player: move.cards}, red=move.red or state.red)
    if move.guessed:
        state = replace(state, guessers=(*state.guessers, move.player))
    return state if awaited(state) else _finish_round(state)


def _refill_hands(state: State) -> State:
    size = state.rules.hand_size(len(state.players))
    pile, discards = state.pile, state.discards
    if len(pile) < sum(size - len(hand) for hand in state.dealt.values()):
        pile = tuple(shuffled((*pile, *discards), state.seed, "reshuffle", state.round_number))
        discards = ()
    hands = {}
    for player in state.players:
        missing = size - len(state.dealt[player])
        hands[player] = (*state.dealt[player], *pile[:missing])
        pile = pile[missing:]
    return replace(state, dealt=hands, pile=pile, discards=discards)


def _pass_hands(state: State) -> State:
    """Each player takes the hand of the seat before theirs."""
    players = state.players
    return replace(state, dealt={player: state.dealt[players[seat - 1]] for seat, player in enumerate(players)})


def _pile_is_spent(state: State) -> bool:
    left_after_refill = len(state.pile) - len(state.table)
    match state.rules.pile_end:
        case PileEnd.SHORT_REFILL:
            return left_after_refill < 0
        case PileEnd.LAST_CARD:
            return left_after_refill <= 0
    return False


def _reveal(state: State) -> Reveal:
    # In seating order, so that nothing depends on who was quicker.
    played = {player: state.played[player] for player in state.players if player in state.played}
    votes = {player: state.votes[player] for player in state.players if player in state.votes}
    owners = {voter: [owner_of(played, card) for card in cards] for voter, cards in votes.items()}
    red_owner = owner_of(played, state.red) if state.red else None
    tally = score_round(state.rules, state.players, state.storyteller, owners, red_owner)
    return Reveal(
        number=state.round_number,
        storyteller=state.storyteller,
        clue=state.clue or "",
        clue_by_bot=state.clue_by_bot,
        story_card=played[state.storyteller][0] if state.rules.has_story_card else None,
        table=state.table,
        played=played,
        votes=votes,
        red=state.red,
        guessers=tuple(player for player in state.players if player in state.guessers),
        tally=tally,
        scores={player: state.scores[player] + tally.points[player] for player in state.players},
    )


def _finish_round(state: State) -> State:
    reveal = _reveal(state)
    after = State(
        rules=state.rules,
        players=state.players,
        seed=state.seed,
        dealt={player: state.hand(player) for player in state.players},
        pile=state.pile,
        scores=reveal.scores,
        discards=(*state.discards, *state.table),
        history=(*state.history, Round(state.dealt, reveal)),
        ended_by=ending(state.rules, reveal.scores, reveal.number, _pile_is_spent(state)),
    )
    if after.ended_by:
        return after
    after = _refill_hands(after)
    return _pass_hands(after) if state.rules.passes_hands else after


def _hand_over(state: State, handover: Handover) -> State:
    name = player_name(handover.to, state.players)

    def successor(player: str) -> str:
        return name if player == handover.player else player

    def passed_on(by_player: Mapping[str, _Value]) -> dict[str, _Value]:
        return {successor(player): value for player, value in by_player.items()}

    return replace(
        state,
        players=tuple(map(successor, state.players)),
        dealt=passed_on(state.dealt),
        scores=passed_on(state.scores),
        played=passed_on(state.played),
        votes=passed_on(state.votes),
    )


def apply(state: State, move: Event) -> State:
    """The state after a move. An illegal one raises a Refusal."""
    if state.ended_by:
        raise Refusal(Breach.GAME_OVER)
    if isinstance(move, Stop):
        return replace(state, ended_by=Ending.HOST)
    if move.player not in state.players:
        raise Refusal(Breach.NAME_UNKNOWN, typed=move.player, players=state.players)
    if isinstance(move, Handover):
        return _hand_over(state, move)
    if PHASE_OF_MOVE[type(move)] is not state.phase:
        raise Refusal(_OUT_OF_TURN[state.phase])
    if isinstance(move, Tell):
        return _tell(state, move)
    if isinstance(move, Give):
        return _give(state, move)
    return _vote(state, move)
