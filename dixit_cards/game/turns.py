"""Whose move it is."""

from dixit_cards.game.state import Phase, State
from dixit_cards.rules.legality import voter_refusal
from dixit_cards.rules.refusals import Breach, Refusal


def giving_side(state: State, player: str) -> tuple[str, ...]:
    """Those of whom one gives a card: a pair, or the player alone. Both of the storyteller's pair lay one."""
    side = state.rules.side(state.players, player)
    return (player,) if state.storyteller in side else side


def give_refusal(state: State, player: str) -> Refusal | None:
    if player in state.played:
        laid_story_card = player == state.storyteller and state.rules.has_story_card
        return Refusal(Breach.STORYTELLER_GIVES if laid_story_card else Breach.GIVES_TWICE)
    if any(member in state.played for member in giving_side(state, player)):
        return Refusal(Breach.ONE_OF_A_PAIR)
    return None


def ballot_refusal(state: State, player: str) -> Refusal | None:
    if refusal := voter_refusal(state.rules, state.players, state.storyteller, player):
        return refusal
    if state.rules.has_pairs and player in state.played:
        return Refusal(Breach.ONE_OF_A_PAIR)
    if player in state.votes:
        return Refusal(Breach.VOTES_TWICE)
    return None


def may_move(state: State, player: str) -> bool:
    match state.phase:
        case Phase.TELL:
            return player == state.storyteller
        case Phase.GIVE:
            return player not in state.played and give_refusal(state, player) is None
        case Phase.VOTE:
            return player not in state.votes and ballot_refusal(state, player) is None
    return False


def _able_to_move(state: State) -> list[str]:
    """From the storyteller's seat on."""
    first = state.players.index(state.storyteller)
    return [player for player in (*state.players[first:], *state.players[:first]) if may_move(state, player)]


def awaited_sides(state: State) -> tuple[tuple[str, ...], ...]:
    """Each move that is still due, as the players who may make it. Either of a pair may give its card."""
    if state.phase is not Phase.GIVE:
        return tuple((player,) for player in _able_to_move(state))
    return tuple(dict.fromkeys(giving_side(state, player) for player in _able_to_move(state)))


def awaited(state: State) -> tuple[str, ...]:
    """Who is asked for each move that is still due. Partners take turns, round by round, to be asked for a card."""
    able = _able_to_move(state)
    if state.phase is not Phase.GIVE or not state.rules.has_pairs:
        return tuple(able)

    def is_asked(player: str) -> bool:
        side = giving_side(state, player)
        return player == side[state.round_number % len(side)]

    return tuple(filter(is_asked, able))


def cards_to_play(state: State) -> int:
    """How many cards the present move takes; for a vote, how many at most."""
    if state.phase is Phase.TELL:
        return 1 if state.rules.has_story_card else 0
    if state.phase is Phase.GIVE:
        return state.rules.decoys_each(len(state.players))
    return state.rules.most_votes(len(state.players))


def marks_red(state: State, player: str) -> bool:
    return state.rules.has_red_mark and state.phase is Phase.VOTE and player == state.storyteller
