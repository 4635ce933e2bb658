"""The heuristic's judgement, on written positions and over whole games."""

import numpy as np
import pytest

import pangaia_sim as ps
from pangaia_agents.heuristics import Ratings, Values
from pangaia_agents.heuristics.gods import HEURISTIC
from tests.gods.written import TOP_FREE, TOP_OF_0, TOP_OF_1, position, rows

pytestmark = pytest.mark.rules
RICH = {"population": 30, "resources": 10}
# Seat 0's turn, with its pickup made.
PICKED = {"hand": ["Plague"]}
MID_GAME = {"round": 8, "turn": {"picked_up": "Plague"}}
MOVED = {"round": 8, "turn": {"picked_up": "Plague", "moves": 0}}


def choices(state):
    """All that the heuristic plays here, over its ways of breaking ties."""
    agent, rng = ps.agent("heuristic"), np.random.default_rng(0)
    return {state.game.action_names[agent.act(state, rng)] for _ in range(20)}


def judged(state, entry, out, **weights):
    given = HEURISTIC.weights(**HEURISTIC.defaults(state.game.setup) | weights)
    HEURISTIC.entries[entry](state.position, state.table, given, out)
    return np.array(out.of)


def chances(state, **weights):
    return judged(state, 1, Values(), **weights)[: state.game.players]


def test_it_takes_a_free_card_first():
    assert choices(position()) == {"pick up"}


def test_it_breaks_ties_at_random():
    assert choices(position(None, PICKED, **MID_GAME)) == {"claim b1", "claim a2"}


def test_it_takes_the_free_top():
    assert choices(position(TOP_FREE, {"pawn": "e4"} | RICH | PICKED, **MID_GAME)) == {"claim e5"}


def test_it_cries_before_it_challenges():
    me = {"pawn": "e4", "hand": ["Plague", "War Cry"]} | RICH
    assert choices(position(TOP_OF_1, me, **MID_GAME)) == {"play card 6"}
    assert choices(position(TOP_OF_1, me | PICKED, **MID_GAME)) == {"challenge"}


def test_it_claims_and_does_not_gamble_in_the_last_round():
    state = position(TOP_OF_1, {"pawn": "e4"} | RICH | PICKED, **MID_GAME | {"round": 20})
    assert choices(state) == {"claim f4"}


def test_it_walls_off_a_rivals_only_way_to_the_top():
    board = rows(TOP_OF_0, e6=".", f5="#")
    state = position(board, RICH | PICKED, {"pawn": "f6"} | RICH, **MOVED)
    assert choices(state) == {"wall e6"}


def test_it_builds_no_wall_that_hinders_nobody():
    assert choices(position(None, RICH | PICKED, **MOVED)) == {"end turn"}


def test_it_grows_population_when_it_cannot_pay_for_a_claim():
    me = {"population": 0, "hand": ["Fertility", "Plague"]}
    assert choices(position(None, me, **MID_GAME)) == {"play card 2"}


def test_it_reads_a_cards_worth_from_the_setup():
    me = RICH | {"hand": ["Harvest", "Plague"]}
    assert choices(position(None, me, **MOVED)) == {"play card 1"}
    assert choices(position(None, me, setup={"points.power_cards": 9}, **MOVED)) == {"end turn"}


def test_it_reads_the_layers_worth_from_the_setup():
    setup = {"resource_gain": [20, 2, 3, 4, 5]}
    last = MID_GAME | {"round": 20}
    assert choices(position(TOP_OF_0, RICH | PICKED, **last)) == {
        "claim f4",
        "claim d5",
        "claim f5",
    }
    assert choices(position(TOP_OF_0, RICH | PICKED, setup=setup, **last)) == {
        "claim c1",
        "claim a2",
    }


def test_a_lead_counts_for_more_as_the_end_nears():
    early, late = (chances(position(None, {"resources": 13}, round=n))[0] for n in (2, 19))
    assert 0.5 < early < late


@pytest.mark.parametrize("extreme", [-1e6, 1e6])
def test_any_weights_give_finite_ratings(extreme):
    weights = dict.fromkeys(HEURISTIC.weights.fields, extreme)
    state, rng = ps.make("gods", players=3).new(1), np.random.default_rng(0)
    while not state.over:
        assert np.isfinite(judged(state, 0, Ratings(), **weights)[state.legal_actions()]).all()
        assert chances(state, **weights).sum() == pytest.approx(1)
        state.apply(ps.agent("heuristic").act(state, rng))


@pytest.mark.parametrize("players", [2, 3, 4])
def test_its_win_chances_come_true(players):
    game, agent = ps.make("gods", players=players), ps.agent("heuristic")
    rng, given, won = np.random.default_rng(0), [], []
    for deal in range(150):
        state, seen = game.new(deal), None
        while not state.over:
            if seen is None and state.round == 12:
                seen = chances(state)
            state.apply(agent.act(state, rng))
        given.append(seen.max())
        won.append(state.wins()[seen.argmax()])
    assert np.mean(won) > 1 / players + 0.15
    assert np.mean(given) == pytest.approx(np.mean(won), abs=0.1)


def test_it_beats_random_play():
    table = ps.simulate("gods", ["heuristic", "random"], games=400, seed=3)
    assert table.win[table.agent == "heuristic"].mean() >= 0.99
