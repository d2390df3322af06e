"""Whose move it is."""

from dixit_cards.game.state import Phase, State
from dixit_cards.rules.rulesets import Style
from dixit_cards.rules.scoring import PAIR_RULE, side, voter_fault


def giver_fault(state: State, player: str) -> str | None:
    if player in state.played:
        return "The storyteller gives no decoy." if player == state.storyteller else "A player gives only once a round."
    pair = side(state.rules, state.players, player)
    if state.storyteller not in pair and any(member in state.played for member in pair):
        return PAIR_RULE
    return None


def ballot_fault(state: State, player: str) -> str | None:
    if fault := voter_fault(state.rules, state.players, state.storyteller, player):
        return fault
    if state.rules.style is Style.TEAM and player in state.played:
        return PAIR_RULE
    return "A player votes only once a round." if player in state.votes else None


def may_move(state: State, player: str) -> bool:
    match state.phase:
        case Phase.TELL:
            return player == state.storyteller
        case Phase.GIVE:
            return giver_fault(state, player) is None
        case Phase.VOTE:
            return ballot_fault(state, player) is None
    return False


def awaited(state: State) -> tuple[str, ...]:
    """Who is to move, from the storyteller's seat on. Either of a pair may give; they are asked in turn."""
    first = state.players.index(state.storyteller)
    able = [player for player in (*state.players[first:], *state.players[:first]) if may_move(state, player)]
    if state.rules.style is Style.TEAM and state.phase is Phase.GIVE:
        pairs = ((player, side(state.rules, state.players, player)) for player in able)
        return tuple(
            player for player, pair in pairs if state.storyteller in pair or player == pair[state.round_number % 2]
        )
    return tuple(able)


def cards_to_play(state: State) -> int:
    """How many cards the present move takes; for a vote, how many at most."""
    rules, players = state.rules, len(state.players)
    if state.phase is Phase.TELL:
        return int(rules.style is not Style.PARTY)
    return rules.decoys_each(players) if state.phase is Phase.GIVE else rules.most_votes(players)


def marks_red(state: State, player: str) -> bool:
    return state.rules.style is Style.PARTY and state.phase is Phase.VOTE and player == state.storyteller
