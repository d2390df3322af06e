from collections import Counter
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from dixit_cards.cards import Card
from dixit_cards.decks.check import check_deck
from dixit_cards.decks.deck import Deck
from dixit_cards.errors import DixitError
from dixit_cards.game.engine import apply, start
from dixit_cards.game.state import Give, Phase, Tell, Vote
from dixit_cards.game.turns import awaited
from dixit_cards.game.view import view
from dixit_cards.rules.refusals import Refusal
from dixit_cards.rules.rulesets import CLASSIC, HARMONIES, ODYSSEY, PARTY, RULE_SETS, TEAM, HouseRules
from dixit_cards.tables.language import ENGLISH
from dixit_cards.tables.sentences.notices import refusal_text

TABLES = [(rules, count) for rules in RULE_SETS.values() for count in rules.player_counts]
HOUSES = st.builds(
    HouseRules,
    st.none() | st.integers(1, 40),
    st.none() | st.integers(2, 8),
    st.none() | st.booleans(),
    st.none() | st.integers(1, 2),
)


def card_ids(count):
    return [f"c/{number:03}" for number in range(count)]


def dealt(rules, players, cards=84, seed=1):
    return start(rules, "ABCDEFGHIJKL"[:players], card_ids(cards), seed)


def move_of(seat, cards, red=None):
    if seat.phase is Phase.VOTE:
        return Vote(seat.player, tuple(cards), (red or seat.table[0]) if seat.marks_red else None)
    return Tell(seat.player, tuple(cards), "clue") if seat.phase is Phase.TELL else Give(seat.player, tuple(cards))


def step(state):
    seat = view(state, awaited(state)[0])
    return apply(state, move_of(seat, seat.choices[: seat.least_cards]))


def until(state, done):
    while not done(state):
        state = step(state)
    return state


def voting(rules, players):
    return until(dealt(rules, players), lambda state: state.table)


class Game(RuleBasedStateMachine):
    @initialize(table=st.sampled_from(TABLES), house=HOUSES, spare=st.integers(0, 30), seed=st.integers(0, 99))
    def deal(self, table, house, spare, seed):
        rules, players = house.applied_to(table[0]), table[1]
        self.cards = card_ids(rules.hand_size(players) * players + spare)
        self.state = dealt(rules, players, len(self.cards), seed)

    @precondition(lambda self: not self.state.ended_by)
    @rule(chance=st.randoms(use_true_random=False), moves=st.integers(1, 5))
    def move_legally(self, chance, moves):
        for _ in range(moves):
            if seats := [seat for player in self.state.players if (seat := view(self.state, player)).may_move]:
                seat = chance.choice(seats)
                cards = chance.sample(seat.choices, chance.randint(seat.least_cards, seat.cards_to_play))
                self.state = apply(self.state, move_of(seat, cards, seat.table and chance.choice(seat.table)))

    @rule(data=st.data())
    def move_anyhow(self, data):
        """What the engine accepts is exactly what the view offers."""
        seat = view(self.state, data.draw(st.sampled_from(self.state.players)))
        near = [*seat.hand, *seat.table, self.cards[0]]
        cards = data.draw(st.lists(st.sampled_from(near), max_size=3))
        offered = (
            seat.may_move
            and seat.least_cards <= len(cards) == len(set(cards) & set(seat.choices)) <= seat.cards_to_play
        )
        if offered:
            self.state = apply(self.state, move_of(seat, cards))
        else:
            with pytest.raises(Refusal):
                apply(self.state, move_of(seat, cards))

    @invariant()
    def every_card_is_in_exactly_one_place(self):
        state = self.state
        held = [card for player in state.players for card in (*state.hand(player), *state.played.get(player, ()))]
        assert sorted([*held, *state.pile, *state.discards]) == self.cards

    @invariant()
    def hands_have_their_size(self):
        if self.state.phase is Phase.TELL:
            size = self.state.rules.hand_size(len(self.state.players))
            assert {len(self.state.hand(player)) for player in self.state.players} == {size}

    @invariant()
    def a_view_names_no_hidden_card(self):
        state = self.state
        for player in (*state.players, None):
            seat = view(state, player)
            known = {*state.dealt.get(player, ()), *state.table, *state.played.get(seat.partner, ())}
            shown = repr(replace(seat, reveals=()))
            assert {card for card in self.cards if card in shown} <= known
            if seat.last:
                assert {card for card in self.cards if card in repr(seat.last)} == set(seat.last.table)

    @invariant()
    def a_view_is_the_same_whoever_played_what_and_however_the_others_voted(self):
        state = self.state
        for player in (*state.players[:3], None):
            own = (player, view(state, player).partner)
            others = [other for other in state.played if other not in own]
            shifted = dict(zip(others, [state.played[other] for other in others[1:] + others[:1]], strict=True))
            votes = {voter: cards if voter == player else ("x",) for voter, cards in state.votes.items()}
            red = state.red if player == state.storyteller else None
            twin = replace(
                state, played={**state.played, **shifted}, votes=votes, red=red, seed=-1, pile=state.pile[::-1]
            )
            assert view(twin, player) == view(state, player)

    def teardown(self):
        if hasattr(self, "state"):
            assert until(self.state, lambda state: state.ended_by or state.round_number > 300).ended_by


TestGame = Game.TestCase
TestGame.settings = settings(max_examples=35, stateful_step_count=25)


@settings(max_examples=150)
@given(st.sampled_from(list(RULE_SETS.values())), HOUSES, st.integers(2, 13), st.integers(10, 130), st.integers(0, 9))
def test_the_check_and_the_runner_never_disagree(rule_set, house, players, cards, seed):
    rules = house.applied_to(rule_set)
    verdict = check_deck(Deck("deck", tuple(map(Card, card_ids(cards)))), players, rules)
    if not verdict.passes():
        with pytest.raises(DixitError):
            start(rules, list(map(str, range(players))), card_ids(cards), seed)
        return
    end = until(dealt(rules, players, cards, seed), lambda state: state.ended_by)
    if end.ended_by == "pile":
        assert len(end.history) == verdict.rounds
    else:
        assert verdict.rounds is None or len(end.history) <= verdict.rounds


@pytest.mark.parametrize(("rules", "players", "places"), [(HARMONIES, 3, 5), (HARMONIES, 5, 5), (TEAM, 6, 4)])
def test_the_storytellers_place_on_the_table_is_uniform(rules, players, places):
    tables = (until(dealt(rules, players, 36, seed), lambda state: state.table) for seed in range(1000))
    counts = Counter(state.table.index(state.played["A"][0]) for state in tables)
    expected = 1000 / places
    assert sum((counts[place] - expected) ** 2 / expected for place in range(places)) < 16  # chi-squared, p = 0.003


@pytest.mark.parametrize(
    ("rules", "cards", "rounds"), [(HARMONIES, 28, 2), (HARMONIES, 27, 1), (CLASSIC, 28, 1), (CLASSIC, 29, 2)]
)
def test_a_refill_that_empties_the_pile_allows_one_more_round_only_under_harmonies(rules, cards, rounds):
    end = until(dealt(rules, 4, cards), lambda state: state.ended_by)
    assert (len(end.history), end.ended_by) == (rounds, "pile")


def test_three_players_hold_six_or_seven_and_lay_five_cards():
    assert [len(dealt(rules, 3).hand("A")) for rules in (HARMONIES, CLASSIC, ODYSSEY)] == [6, 7, 7]
    assert len(voting(HARMONIES, 3).table) == 5


def test_a_party_storyteller_sees_no_card_before_the_clue_and_hands_pass_on():
    first = dealt(PARTY, 6)
    assert view(first, "A").hand == () and len(view(step(first), "A").hand) == 5
    second = until(first, lambda state: state.history)
    assert second.hand("B")[:4] == first.hand("A")[1:]


def test_either_of_a_pair_may_give_and_then_the_other_votes():
    told = step(dealt(TEAM, 6))
    for giver, voter in ("BE", "EB"):
        state = apply(told, Give(giver, told.hand(giver)[:1]))
        seat = view(until(state, lambda state: state.table), voter)
        assert seat.may_move and seat.own == told.hand(giver)[:1] and seat.own[0] not in seat.choices


def refusal(state, move):
    with pytest.raises(Refusal) as error:
        apply(state, move)
    return refusal_text(ENGLISH, error.value)


def test_an_illegal_move_is_refused_with_its_rule():
    fresh, told, laid = dealt(HARMONIES, 3), step(dealt(HARMONIES, 3)), voting(HARMONIES, 3)
    six, seven, party, team = voting(ODYSSEY, 6), voting(ODYSSEY, 7), voting(PARTY, 6), voting(TEAM, 6)
    assert "A is the storyteller" in refusal(fresh, Tell("B", fresh.hand("B")[:1]))
    assert "Out of turn" in refusal(fresh, Give("B", fresh.hand("B")[:2]))
    assert "1,000 characters" in refusal(fresh, Tell("A", fresh.hand("A")[:1], "x" * 1001))
    assert "that they hold" in refusal(told, Give("B", told.hand("C")[:2]))
    assert "twice" in refusal(told, Give("B", told.hand("B")[:1] * 2))
    assert "each gives two" in refusal(told, Give("B", told.hand("B")[:1]))
    assert "their own card" in refusal(laid, Vote("B", laid.played["B"][1:]))
    assert "storyteller does not vote" in refusal(laid, Vote("A", laid.played["B"][1:]))
    assert "only once" in refusal(step(laid), Vote("B", laid.played["A"]))
    assert "Vote for one card." in refusal(six, Vote("B", six.played["A"] + six.played["C"]))
    assert "different cards" in refusal(seven, Vote("B", seven.played["A"] * 2))
    assert "red" in refusal(party, Vote("A", party.table[:1]))
    assert "partner does not vote" in refusal(team, Vote("D", team.played["A"]))


def test_the_storyteller_is_not_shown_which_decoy_is_the_partners():
    state = voting(TEAM, 6)
    assert view(state, "A").own == state.played["A"] and view(state, "D").own == state.played["D"]


def test_both_partners_are_awaited_and_they_take_turns_to_be_asked():
    first = step(dealt(TEAM, 6))
    assert view(first, None).awaited_sides == (("B", "E"), ("C", "F"), ("D",))
    second = step(until(first, lambda state: state.history))
    assert "F" in awaited(first) and "C" in awaited(second)


def test_only_the_storyteller_is_shown_the_red_mark_before_the_reveal():
    state = voting(PARTY, 6)
    marked = apply(state, Vote("A", state.table[:1], red=state.table[1]))
    assert (view(marked, "A").voted, view(marked, "A").red) == (state.table[:1], state.table[1])
    assert view(marked, "B").red is view(marked, None).red is None


@given(st.sampled_from(TABLES), HOUSES, st.integers(0, 40))
def test_a_round_is_announced_as_the_last_exactly_when_no_score_could_prolong_the_game(table, house, spare):
    rules, players = house.applied_to(table[0]), table[1]
    state = dealt(rules, players, rules.hand_size(players) * players + spare)
    while not state.ended_by:
        announced, rounds = view(state, None).is_last_round, len(state.history)
        state = until(state, lambda later, rounds=rounds: len(later.history) > rounds)
        if state.ended_by != "points":
            assert announced == (state.ended_by is not None)
