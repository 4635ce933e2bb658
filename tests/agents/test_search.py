"""Budgets, memory and reports of the two searches, and the options of all our agents."""

import _thread
import pickle
import threading
import time

import numpy as np
import pandas as pd
import pytest

import pangaia_sim as ps
from pangaia_agents.heuristics import heuristic_of
from pangaia_agents.search import budget
from pangaia_agents.yardsticks import guided
from pangaia_agents.yardsticks.mcts import KNOBS
from pangaia_sim.core.batch import deals_of
from pangaia_sim.core.seats import decide_once
from pangaia_sim.games import GAMES
from pangaia_sim.lab.play import arena
from tests import toy

pytestmark = pytest.mark.rules
both = pytest.mark.parametrize("kind", ["uct", "mcts"])


@both
@pytest.mark.parametrize("name", GAMES)
def test_an_analysis_spends_its_budget_on_legal_actions(kind, name):
    state, agent = ps.make(name, players=3).new(1), ps.agent(f"{kind}:sims=150")
    before, found = state.copy(), agent.analyse(state, 4)
    assert state == before
    assert found.visits.sum() == found.simulations == 150 <= found.decisions
    assert not found.visits[state.mask() == 0].any()
    assert found.action == agent.act(state, 4) and found.visits[found.action] == found.visits.max()
    assert agent.player(state.game).visits.tolist() == found.visits.tolist()
    tried = found.values[found.visits > 0]
    assert ((tried >= 0) & (tried <= 1)).all() and np.isnan(found.values[found.visits == 0]).all()
    assert np.allclose(tried, tried[:, :1]) if name == "sprout" else np.allclose(tried.sum(1), 1)


def test_uct_plays_a_game_that_it_has_never_met():
    game = ps.Game(toy.RULES, {})
    results = ps.simulate(game, ["uct:sims=100", "random"], games=100, seed=1)
    assert results[results["agent"] != "random"]["win"].mean() > 0.7
    with pytest.raises(ValueError, match="pig has no heuristic"):
        ps.simulate(game, "mcts")


def test_uct_values_approach_the_true_odds():
    """A roll wins with 5 chances in 6. After a 1, the rival misses its own with 1 in 6."""
    state = ps.Game(toy.RULES, {"goal": 10}).from_dict({"banked": [6, 8], "stake": 2})
    found = ps.agent("uct:sims=20000").analyse(state, 1)
    afresh = (1 / 2 + 1 / 3 * 5 / 6) / (1 - 2 / 9 / 6)  # From 6: one good roll, or two; or again.
    assert found.action == toy.ROLL
    assert found.values[toy.ROLL, 0] == pytest.approx(5 / 6 + afresh / 36, abs=0.015)


@both
def test_a_time_budget_ends_the_search_and_sims_can_end_it_sooner(kind):
    state = ps.make("gods").new(1)
    assert 1 <= ps.agent(f"{kind}:ms=5").analyse(state, 1).simulations < 1_000_000
    assert ps.agent(f"{kind}:ms=600000,sims=50").analyse(state, 1).simulations == 50


@both
def test_a_full_tree_stops_growing_and_the_search_goes_on(kind, monkeypatch):
    monkeypatch.setattr(budget, "MAX_NODES", 20)
    state, agent = ps.make("forests").new(1), ps.agent(f"{kind}:sims=3000")
    assert agent.analyse(state, 1).visits.sum() == 3000
    memory = agent.player(state.game).memory
    assert memory.nodes_used == memory.node_room == 20 and memory.edges_used <= memory.edge_room
    assert ps.simulate("gods", f"{kind}:sims=100", games=1)["win"].sum() == 1


def test_mcts_keeps_its_tree_within_a_turn_but_not_past_a_draw():
    def visits_after(first, spec="mcts:sims=300,floor=1,flat=0,paired=0"):
        state = ps.make("gods").new(1)
        player, stream = ps.agent(spec).player(state.game), np.ones(1, np.int64)
        calls = state.game.engine.calls
        decide_once(calls, player.seat, state.position, state.table, stream)
        state.apply(first)
        previous = state.game.action_index(first)
        guided.choose(player.memory, calls, state.position, state.table, stream, previous)
        return player.visits.sum()

    assert visits_after("claim b1") > 300 == visits_after("pick up")
    assert visits_after("claim b1", "mcts:sims=300,floor=1,flat=0,paired=1") == 300


def test_a_flat_tree_grows_only_when_the_end_is_in_sight():
    def nodes(turns):
        agent, state = ps.agent("mcts:sims=100,flat=1"), ps.make("gods", turns=turns).new(1)
        agent.act(state, 1)
        return agent.player(state.game).memory.nodes_used - 1

    assert nodes(20) == 1 < nodes(2)


def test_a_paired_search_may_outlast_its_worlds():
    state, sims = ps.make("gods", turns=1).new(1), 3 * guided.WORLDS
    found = ps.agent(f"mcts:sims={sims},paired=1,exploration=0").analyse(state, 1)
    assert found.visits.sum() == sims and found.visits.max() > guided.WORLDS


@both
@pytest.mark.parametrize("through", ["act", "simulate"])
def test_ctrl_c_ends_the_longest_search(kind, through):
    game, agent = ps.make("gods", turns=1), ps.agent(f"{kind}:sims={budget.MAX_SIMS},ms=60000")
    ps.simulate(game, f"{kind}:sims=1", games=1)
    state, began = game.new(1), time.monotonic()
    threading.Timer(0.3, _thread.interrupt_main).start()
    with pytest.raises(KeyboardInterrupt):
        agent.act(state, 1) if through == "act" else ps.simulate(game, agent, games=1)
    assert time.monotonic() - began < 50, "the search ran to its end"


class InPython:
    def act_batch(self, observations, masks):
        return masks.argmax(axis=1)


@pytest.mark.parametrize("name", GAMES)
def test_both_paths_of_the_arena_give_the_same_games(name):
    game = ps.make(name, players=3)
    agents = [ps.agent(spec) for spec in ("mcts:sims=12", "uct:sims=2", "heuristic:epsilon=0.1")]
    deals, seatings = deals_of(1, 0, 4), [[0, 1, 2], [0, 0, 2], [2, 0, 0], [1, 2, 0]]
    whole = arena.play(game, agents, deals, seatings, record=True)
    # One game with a Python agent takes them all down the other path.
    stepped = arena.play(
        game, [*agents, ps.agent(InPython())], [5, *deals], [[3, 0, 2], *seatings],
        record=True, workers=2,
    )  # fmt: skip
    assert [m.tolist() for m in whole.moves] == [m.tolist() for m in stepped.moves[1:]]
    assert (whole.wins == stepped.wins[1:]).all() and (whole.counts == stepped.counts[:, 1:]).all()


@both
def test_a_search_gives_one_table_for_any_workers_and_after_a_pickle(kind):
    agent = ps.agent(f"{kind}:sims=15")
    agent.act(ps.make("gods").new(1), 1)
    alone = ps.simulate("gods", [agent, "heuristic"], games=6, workers=1)
    copied = pickle.loads(pickle.dumps(agent))
    pd.testing.assert_frame_equal(alone, ps.simulate("gods", [copied, "heuristic"], 6, workers=2))


@pytest.mark.parametrize("name", GAMES)
def test_every_weight_is_an_option_of_mcts_and_is_recorded(name):
    game, weights = ps.make(name), heuristic_of(ps.make(name).rules).weights.fields
    assert not set(weights) & {*KNOBS, "sims", "ms", "epsilon", "name"}
    first = next(iter(weights))
    options = ps.agent(f"mcts:sims=7,exploration=3,{first}=0.125").options(game)
    assert set(options) == {"sims", *KNOBS, *weights}
    assert (options["sims"], options["exploration"], options[first]) == (7, 3, 0.125)
    assert ps.agent("mcts").options(game)["sims"] == 1000
    every = ",".join(f"{name}=-0.001234" for name in weights)
    options = ps.agent(f"mcts:{every}").options(game)
    assert {options[name] for name in weights} == {-0.001234}


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("mtcs", "did you mean 'mcts'"),
        ("mcts:simz=5", "did you mean 'sims'"),
        ("uct:simz=5", "did you mean 'sims'"),
        ("heuristic:epsilom=0.1", "did you mean 'epsilon'"),
        ("random:sims=5", "there are none"),
        ("mcts:sims", "expected KEY=VALUE"),
        ("mcts:sims=5,sims=6", "given twice"),
        ("mcts:name=", "cannot be empty"),
        *((f"mcts:sims={bad}", "sims must be") for bad in (0, -1, 2.5, "many", "true", 10**12)),
        *((f"uct:ms={bad}", "ms must be") for bad in (0, "nan", "inf")),
        ("mcts:temperature=0", "temperature must be"),
        ("mcts:playout=1.5", "playout must be"),
        ("heuristic:epsilon=2", "epsilon must be"),
        ("heuristic:patience=nan", "patience must be"),
    ],
)
def test_a_bad_name_or_option_is_refused_at_once(spec, message):
    with pytest.raises(ValueError, match=message):
        ps.agent(spec)


@pytest.mark.parametrize("kind", ["heuristic", "mcts"])
def test_a_weight_of_another_game_is_refused(kind):
    with pytest.raises(ValueError, match="unknown option for sprout 'war_cry'"):
        ps.simulate("sprout", f"{kind}:war_cry=1")


@pytest.mark.parametrize("spec", ["random", "heuristic", "uct", "mcts", "mcts:sims=100000"])
def test_no_agent_acts_once_the_game_is_over(spec):
    state = ps.make("gods", turns=1).new(1)
    while not state.over:
        state.apply(state.legal_actions()[0])
    with pytest.raises(ValueError, match="the game is over"):
        ps.agent(spec).act(state, 1)


def test_an_endless_name_is_refused():
    with pytest.raises(ps.InputError, match="20000 characters at most"):
        ps.agent("mcts:name=" + "x" * 20_000)


def test_mcts_beats_the_heuristic_that_guides_it():
    results = ps.simulate("forests", ["mcts:sims=40,name=search", "heuristic"], 40, seed=1)
    assert ps.win_rates(results).set_index("agent")["low"]["search"] > 0.5
