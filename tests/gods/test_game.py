"""The start, events, the end, and the results."""

import numpy as np
import pytest

import pangaia_sim as ps
from tests.gods.written import CALM, TOP_OF_0, play, position, seat, stocks

pytestmark = pytest.mark.rules
LAST_TURN = {"round": 20, "player": 1, "turn": {"moves": 0}}


@pytest.mark.parametrize(
    "corners", [["a1", "i9"], ["a1", "i1", "i9"], ["a1", "i1", "i9", "a9"]], ids=len
)
def test_seats_start_in_corners_with_three_of_each(corners):
    state = ps.make("gods", players=len(corners), **CALM).new(1)
    for number, corner in enumerate(corners):
        assert (seat(state, number)["pawn"], stocks(state, number)) == (corner, (3, 3))
    assert state.scores().tolist() == [5 + 9 + 3] * len(corners)


def test_extra_resources_go_by_seat():
    state = ps.make("gods", extra_resources=[0, 2, 0, 0], **CALM).new(1)
    assert (stocks(state, 0), stocks(state, 1)) == ((3, 3), (3, 5))


def test_a_turn_opens_with_an_event_for_its_seat_alone():
    state = ps.make("gods", events=[{"population": 2, "resources": -1}]).new(1)
    assert (stocks(state, 0), stocks(state, 1)) == ((5, 2), (3, 3))
    play(state, "claim b1", "end turn")
    assert (stocks(state, 0), stocks(state, 1)) == ((9, 3), (5, 2))


def test_an_event_takes_nothing_below_zero():
    log = []
    state = ps.make("gods", events=[{"population": -5, "resources": -4}]).new(1, log)
    assert stocks(state) == (0, 0)
    assert log == [("event", 0, 0, -3, -3)]


@pytest.mark.parametrize("players", [2, 3, 4])
def test_every_seat_has_twenty_turns_in_order(players):
    log = []
    state = ps.make("gods", players=players).new(1, log)
    while not state.over:
        state.apply(state.legal_actions()[0], log)
    assert [event.seat for event in log if event.kind == "event"] == [*range(players)] * 20
    assert (state.round, state.truncated) == (20, False)


def test_a_game_with_no_choice_in_it_ends_by_itself():
    assert ps.make("gods", claim_cost=[50] * 5, walls_per_turn=0, powers=[], **CALM).new(1).over


def test_the_score_is_five_three_two_and_one():
    state = position(TOP_OF_0, {"resources": 7, "population": 11, "hand": ["March", "Plague"]})
    assert state.scores()[0] == 9 * 5 + 7 * 3 + 2 * 2 + 11


@pytest.mark.parametrize(("population", "wins"), [(5, [0, 1]), (6, [0.5, 0.5]), (7, [1, 0])])
def test_the_highest_score_wins_and_equal_scores_share(population, wins):
    state = position(None, {"population": population}, {"resources": 4}, **LAST_TURN)
    assert not state.wins().any()
    play(state, "end turn")
    assert state.wins().tolist() == wins


def test_the_columns_agree_with_the_score_and_with_each_other():
    points = {"territory": 7, "resources": 2, "power_cards": 4, "population": 3}
    table = ps.simulate("gods", "heuristic:epsilon=0.2", games=60, setup={"points": points})
    parts = table[["territory_points", "resource_points", "card_points", "population_points"]]
    assert (parts.to_numpy() == table[list(points)].to_numpy() * [*points.values()]).all()
    assert (parts.sum(axis=1) == table.score).all()
    by_effect = table.filter(like="_played").drop(columns="cards_played")
    assert (by_effect.sum(axis=1) == table.cards_played).all()
    games = table.groupby("game_id")[["battles", "battles_won", "holds_top"]].sum()
    assert (games.battles == 2 * games.battles_won).all() and games.battles.any()
    assert (games.holds_top <= 1).all()


def test_a_plain_greedy_player_always_beats_random_play():
    game, rng = ps.make("gods"), np.random.default_rng(0)
    for deal in range(20):
        state = game.new(deal)
        while not state.over:
            actions = state.legal_actions()
            if state.player == deal % 2:
                state.apply(max(actions, key=lambda action: (gain(state, action), rng.random())))
            else:
                state.apply(actions[rng.integers(len(actions))])
        assert state.wins()[deal % 2] == 1


def gain(state, action):
    after = state.copy()
    after.step(action)
    return after.scores()[state.player]
