"""`start` and `apply`: the one place where a game changes."""

from collections.abc import Sequence
from dataclasses import replace

from dixit_cards import limits
from dixit_cards.chance import shuffled
from dixit_cards.errors import DixitError
from dixit_cards.game.moves import Give, IllegalMove, Move, Tell, Vote
from dixit_cards.game.state import Cards, Phase, Reveal, Round, State, owner_of
from dixit_cards.game.turns import awaited, ballot_fault, cards_to_play, giver_fault, marks_red
from dixit_cards.rules.capacity import deal_fault
from dixit_cards.rules.ending import ending
from dixit_cards.rules.rulesets import PileEnd, RuleSet, Style, count_fault
from dixit_cards.rules.scoring import score_round, vote_fault
from dixit_cards.text import counted, quoted

_PHASES = {Tell: Phase.TELL, Give: Phase.GIVE, Vote: Phase.VOTE}
_OUT_OF_TURN = {
    Phase.TELL: "Out of turn: the storyteller has not given a clue yet.",
    Phase.GIVE: "Out of turn: the clue is given, and cards are being gathered.",
    Phase.VOTE: "Out of turn: the cards are on the table, and it is time to vote.",
    Phase.OVER: "The game is over.",
}


def start(rules: RuleSet, players: Sequence[str], cards: Sequence[str], seed: int) -> State:
    if fault := count_fault(rules, len(players)) or deal_fault(rules, len(players), len(cards)):
        raise DixitError(fault)
    if len(set(cards)) < len(cards) or len(set(players)) < len(players):
        raise DixitError("A card or a player is listed twice.")
    pile = tuple(shuffled(cards, seed, "deal"))
    return _refilled(State(rules, tuple(players), seed, dict.fromkeys(players, ()), pile, dict.fromkeys(players, 0)))


def _refuse(fault: str | None) -> None:
    if fault:
        raise IllegalMove(fault)


def clue_fault(clue: str) -> str | None:
    too_long = len(clue) > limits.CLUE_CHARACTERS
    return f"A clue has {limits.CLUE_CHARACTERS:,} characters at most." if too_long else None


def _laid(state: State, player: str, cards: Cards) -> State:
    wanted = cards_to_play(state)
    if len(cards) != wanted:
        three = "With three players, each gives two cards." if wanted == 2 else f"Play {counted(wanted, 'card')}."
        raise IllegalMove(three if wanted else "The storyteller gives the clue before looking at any card.")
    if len(set(cards)) < len(cards):
        raise IllegalMove("The same card cannot be given twice.")
    if not set(cards) <= set(state.hand(player)):
        raise IllegalMove("A player may play only a card that they hold.")
    return replace(state, played={**state.played, player: cards}) if cards else state


def _tell(state: State, move: Tell) -> State:
    _refuse(None if move.player == state.storyteller else f"Out of turn: {state.storyteller} is the storyteller.")
    _refuse(clue_fault(move.clue))
    return replace(_laid(state, move.player, move.cards), clue=move.clue)


def _give(state: State, move: Give) -> State:
    _refuse(giver_fault(state, move.player))
    state = _laid(state, move.player, move.cards)
    if awaited(state):
        return state
    played = (card for cards in state.played.values() for card in cards)
    return replace(state, table=tuple(shuffled(played, state.seed, "table", state.round_number)))


def _vote(state: State, move: Vote) -> State:
    _refuse(ballot_fault(state, move.player))
    if not {*move.cards, *([] if move.red is None else [move.red])} <= set(state.table):
        raise IllegalMove("Only a card on the table can be chosen.")
    _refuse(vote_fault(state.rules, state.players, move.player, [owner_of(state.played, card) for card in move.cards]))
    if marks_red(state, move.player) != (move.red is not None):
        raise IllegalMove("The storyteller of a party round marks one card red, and nobody else does.")
    state = replace(state, votes={**state.votes, move.player: move.cards}, red=move.red or state.red)
    return state if awaited(state) else _scored(state)


def _refilled(state: State) -> State:
    size, pile, discards = state.rules.hand_size(len(state.players)), state.pile, state.discards
    if len(pile) < sum(size - len(hand) for hand in state.dealt.values()):
        pile, discards = tuple(shuffled((*pile, *discards), state.seed, "reshuffle", state.round_number)), ()
    hands = {}
    for player in state.players:
        missing = size - len(state.dealt[player])
        hands[player], pile = (*state.dealt[player], *pile[:missing]), pile[missing:]
    return replace(state, dealt=hands, pile=pile, discards=discards)


def _pile_is_spent(state: State) -> bool:
    left = len(state.pile) - len(state.table)
    return {PileEnd.SHORT_REFILL: left < 0, PileEnd.LAST_CARD: left <= 0, PileEnd.RESHUFFLE: False}[
        state.rules.pile_end
    ]


def _scored(state: State) -> State:
    rules, players = state.rules, state.players
    # In seating order, so that nothing depends on who was quicker.
    played = {player: state.played[player] for player in players if player in state.played}
    votes = {player: state.votes[player] for player in players if player in state.votes}
    chosen = {voter: [owner_of(played, card) for card in cards] for voter, cards in votes.items()}
    tally = score_round(rules, players, state.storyteller, chosen, state.red and owner_of(played, state.red))
    scores = {player: state.scores[player] + tally.points[player] for player in players}
    number = state.round_number
    reveal = Reveal(number, state.storyteller, state.clue or "", state.table, played, votes, state.red, tally, scores)
    after = State(
        rules,
        players,
        state.seed,
        {player: state.hand(player) for player in players},
        state.pile,
        scores,
        (*state.discards, *state.table),
        (*state.history, Round(state.dealt, reveal)),
        ending(rules, scores, number, _pile_is_spent(state)),
    )
    if after.ended_by:
        return after
    after = _refilled(after)
    if rules.style is Style.PARTY:
        return replace(after, dealt={player: after.dealt[players[seat - 1]] for seat, player in enumerate(players)})
    return after


def apply(state: State, move: Move) -> State:
    """The state after a move. An illegal one raises IllegalMove."""
    if move.player not in state.players:
        raise IllegalMove(f"{quoted(move.player)} is not in this game.")
    if _PHASES[type(move)] is not state.phase:
        raise IllegalMove(_OUT_OF_TURN[state.phase])
    if isinstance(move, Tell):
        return _tell(state, move)
    return _give(state, move) if isinstance(move, Give) else _vote(state, move)
