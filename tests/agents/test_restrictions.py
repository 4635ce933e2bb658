"""`never=` and `always=`: a seat keeps to its restriction wherever it has a choice."""

import pickle

import numpy as np
import pytest

import pangaia_sim as ps
from pangaia_sim.core.seats import decide_once
from pangaia_sim.core.strategies import strategies_of
from pangaia_sim.games.forests.names import CARDS
from pangaia_sim.lab.replay import record_from_results
from tests.forests.scene import scene
from tests.learning.common import pig

pytestmark = pytest.mark.rules

AGENTS = ["random:", "heuristic:", "uct:sims=5,", "mcts:sims=10,", "net:", "net:sims=2,"]


def own_decisions(game, spec, games=2):
    """Each position in which the agent moved against `heuristic`, with its action's name."""
    results = ps.simulate(game, [spec, "heuristic"], games, seed=3, workers=1, record=True)
    for row in results[results.agent == spec].itertuples():
        state = game.new(int(row.deal))
        for move in map(int, row.moves.split()):
            if state.player == row.seat:
                yield state, game.action_names[move]
            state.apply(move)


def legal_names(state):
    return [state.game.action_names[action] for action in state.legal_actions()]


@pytest.mark.parametrize("agent", AGENTS)
def test_any_compiled_agent_keeps_from_one_kind_and_to_another(agent):
    offered = 0
    for state, chosen in own_decisions(ps.make("gods"), f"{agent}never=pick_up,always=wall"):
        could_build = any(name.startswith("wall") for name in legal_names(state))
        assert chosen != "pick up" and chosen.startswith("wall") == could_build
        offered += could_build and "pick up" in legal_names(state)
    assert offered > 10


@pytest.mark.parametrize(
    ("name", "setup", "kind", "column"),
    [
        ("forests", {}, "peak", "peaks"),
        ("forests", {}, "Slot 1", "slot_1_grown"),
        ("forests", {"blessings": True}, "gain_life", "played_gain_life"),
        ("gods", {}, "wall", "walls_built"),
        ("sprout", {}, "magic", "magic_uses"),
    ],
)
def test_a_kind_of_move_is_the_one_that_the_results_count(name, setup, kind, column):
    def mean(spec):
        return ps.simulate(name, spec, 40, seed=1, workers=1, setup=setup)[column].mean()

    assert mean(f"random:never={kind}") == 0 < mean("random") < mean(f"random:always={kind}")


def test_a_card_is_told_from_the_others_of_its_shape():
    played = set()
    for state, chosen in own_decisions(ps.make("forests"), "heuristic:never=peak_sun+star", 20):
        if chosen.startswith("ritual"):
            place, s = chosen.split()[1], state.position
            played.add(CARDS[s.secret[s.player] if place == "secret" else s.open[int(place) - 1]])
    assert "peak rain" in played and "peak sun" not in played
    assert not any(card.startswith("star") for card in played)


def test_only_the_seed_that_costs_life_is_a_paid_growth():
    state = scene("""
        you: seeds b2 a3; life 3
        rival: seeds b2 b2
    """)
    assert {"grow a3", "grow b2"} <= set(legal_names(state))
    for option, names in (("always", {"grow b2"}), ("never", {"grow a3", "done"})):
        agent = ps.agent(f"random:{option}=pay_to_grow")
        assert {state.game.action_names[agent.act(state, n)] for n in range(40)} == names


def test_a_game_that_names_no_kinds_has_one_for_each_verb():
    game = pig(goal=30)
    state = game.from_dict({"banked": [0, 0], "stake": 25})
    assert strategies_of(game) == {"roll": "playing roll", "hold": "playing hold"}
    assert ps.agent("uct:sims=50,never=hold").act(state, 1) == game.action_index("roll")


def test_a_search_plans_within_its_restriction():
    gods = ps.make("gods")
    held = ps.agent("mcts:sims=300,flat=0,never=pick_up").prepare(gods)
    free = ps.agent("mcts:sims=300,flat=0").prepare(gods)
    start, pick_up = gods.new(1), gods.action_index("pick up")

    def planned(player, searcher):
        stream = np.array([1], np.int64)
        decide_once(gods.engine.calls, player.seat, start.position, start.table, stream)
        nodes, edges = searcher.keep["nodes"], searcher.keep["edges"]
        for node in nodes[1 : searcher.memory.nodes_used]:
            edge = node["first"] if node["seat"] == start.player else 0
            while edge:
                yield edges[edge]["action"]
                edge = edges[edge]["next"]

    assert list(planned(free, free)).count(pick_up) > 1
    assert pick_up not in planned(held, held.keep)


@pytest.mark.parametrize("name", ["forests", "gods", "sprout"])
def test_every_kind_that_a_game_names_can_be_played_under_and_changes_some_game(name):
    game = ps.make(name, blessings=True) if name == "forests" else ps.make(name)

    def moves(restriction):
        agent = f"heuristic:epsilon=0.2,{restriction}"
        return list(ps.simulate(game, agent, 30, seed=2, workers=1, record=True).moves)

    for kind in strategies_of(game):
        assert moves(f"never={kind}") != moves(f"always={kind}"), kind


def test_a_restricted_agent_is_stored_pickled_and_replayed():
    agent = ps.agent("heuristic:NEVER=Pick Up+wall,epsilon=0.1")
    results = ps.simulate("gods", [pickle.loads(pickle.dumps(agent)), "heuristic"], 2, seed=1)
    stored = results.attrs["pangaia"]["setups"][0]["agents"]
    assert stored[agent.name]["never"] == "pick_up+wall" and "never" not in stored["heuristic"]
    assert record_from_results(results, 0).state.over


def test_a_restricted_network_trains_within_its_restriction(tmp_path):
    def weights(**restriction):
        agent = ps.train("gods", games=64, workers=1, **restriction)
        return getattr(agent, "free", agent).network.weights

    assert not np.array_equal(weights(never="wall"), weights())
    trained = ps.train("gods", games=64, never="wall", workers=1, out=tmp_path, curve=False)
    assert ps.simulate("gods", trained.spec, 10, seed=1).walls_built.sum() == 0
    with pytest.raises(ps.InputError, match="differs in its never"):
        ps.train("gods", games=64, workers=1, out=tmp_path, curve=False)


def test_a_card_cannot_take_the_name_of_another_kind():
    powers = [{"name": "Wall", "harvest": 1}, {"name": "Sun+Moon"}, {"name": "Gone", "copies": 0}]
    names = strategies_of(ps.make("gods", powers=powers))
    assert names["wall"] == "building a wall" and names["wall_card"] == "playing Wall"
    assert "sun_moon" in names and "gone" not in names


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("heuristic:never=walls", "'walls'.* wall"),
        ("heuristic:never=peak", "no kind of move 'peak'"),
        ("heuristic:never=wall,always=Wall", "both never and always"),
        ("net:always=3", "must name kinds of move"),
        ("random:never=wall+", "must name kinds of move"),
        ("agents.examples.greedy.greedy:never=wall", "only a compiled agent"),
    ],
)
def test_a_bad_restriction_is_refused(spec, message):
    with pytest.raises(ps.InputError, match=message):
        ps.simulate("gods", spec, 1)


def test_a_kind_of_move_that_a_setup_lacks_is_not_taken_for_a_slip():
    design = {"game": "gods", "agents": "heuristic", "setup": {"walls_per_turn": 0}}
    cause = "this setup has no kind of move 'wall'; it has .*walk"
    with pytest.raises(ps.InputError, match=cause):
        ps.study(design | {"games": 2, "strategies": ["wall"]})
    with pytest.raises(ps.InputError, match=cause):
        ps.simulate("gods", "heuristic:never=wall", setup=design["setup"])
