"""The games in OpenSpiel."""

import copy
import pickle
import random
from collections import Counter

import numpy as np
import pytest
from scipy.stats import chisquare

import pangaia_sim as ps

pytestmark = pytest.mark.ci

SHORT = {"forests": {"max_rounds": 4}, "gods": {"turns": 2}, "sprout": {"challenges": 2}}
SHORT["sprout"]["wins_needed"] = 1
MODES = [(name, {}) for name in SHORT]
MODES += [("forests", {"players": 1}), ("forests", {"players": 3, "blessings": True})]
MODES += [("gods", {"players": 4}), ("sprout", {"players": 1})]


@pytest.fixture(scope="module")
def pyspiel():
    import pyspiel

    import pangaia_sim.envs.open_spiel  # noqa: F401

    return pyspiel


def walk(game, seed, bot=None):
    """Each state of a game. Chance, and the seats that are not the bot's, are random."""
    state, rng = game.new_initial_state(), random.Random(seed)
    while not state.is_terminal():
        yield state
        own = bot and state.current_player() == 0
        state.apply_action(bot.step(state) if own else rng.choice(state.legal_actions()))
    yield state


@pytest.mark.parametrize(("name", "keys"), MODES)
def test_it_passes_the_random_simulation_test(pyspiel, name, keys):
    game = pyspiel.load_game(f"pangaia_{name}", SHORT[name] | keys)
    pyspiel.random_sim_test(game, num_sims=2, serialize=True, verbose=False)
    assert game.game == ps.make(name, **SHORT[name] | keys) == pyspiel.load_game(str(game)).game


@pytest.mark.parametrize("name", SHORT)
def test_a_whole_default_game_passes_too_and_pays_as_the_environments_do(pyspiel, name):
    game = pyspiel.load_game(f"pangaia_{name}")
    pyspiel.random_sim_test(game, num_sims=1, serialize=False, verbose=False)
    *_, last = walk(game, 1)
    assert last.returns() == (2 * last.state.wins() - 1).tolist()
    assert pickle.loads(pickle.dumps(last)).state == last.state


@pytest.mark.parametrize("version", [0, 1])
def test_only_the_observation_has_a_tensor_since_it_forgets(pyspiel, version):
    game = pyspiel.load_game("pangaia_gods", {"turns": 2, "version": version})
    pyspiel.random_sim_test(game, num_sims=1, serialize=True, verbose=False)
    *_, last = walk(game, 1)
    assert last.observation_tensor(1) == last.state.observe(1, version).tolist()
    assert not game.get_type().provides_information_state_tensor


def test_a_setup_comes_from_keys_and_from_a_file(pyspiel, tmp_path):
    assert pyspiel.load_game("pangaia_forests", {"players": 1}).game.setup.blessings
    (tmp_path / "rim.toml").write_text("claim_cost = [0, 2, 3, 4, 5]\nturns = 3\n")
    game = pyspiel.load_game("pangaia_gods", {"setup": str(tmp_path / "rim.toml"), "turns": 5})
    assert game.game == ps.make("gods", claim_cost=[0, 2, 3, 4, 5], turns=5)
    with pytest.raises(ValueError, match="players"):
        pyspiel.load_game("pangaia_gods", {"players": 9})


@pytest.mark.parametrize("again", [copy.deepcopy, lambda it: pickle.loads(pickle.dumps(it))])
def test_a_copy_of_a_game_plays_the_same_game(pyspiel, again):
    game = pyspiel.load_game("pangaia_gods", {"turns": 2, "players": 3})
    twin = again(game)
    assert str(twin) == str(game) and twin.num_players() == 3
    assert list(map(str, walk(twin, 1))) == list(map(str, walk(game, 1)))


@pytest.mark.parametrize("name", ["a,b=c (1).toml", "100%2C é#?.toml"])
def test_a_state_is_stored_whatever_the_name_of_its_setup_file(pyspiel, tmp_path, name):
    (tmp_path / name).write_text("claim_cost = [0, 2, 3, 4, 5]\nturns = 2\n")
    game = pyspiel.load_game("pangaia_gods", {"setup": str(tmp_path / name)})
    *_, last = walk(game, 1)
    loaded, state = pyspiel.deserialize_game_and_state(pyspiel.serialize_game_and_state(game, last))
    assert loaded.game == game.game == ps.make("gods", claim_cost=[0, 2, 3, 4, 5], turns=2)
    assert state.state == pickle.loads(pickle.dumps(last)).state == last.state


def test_a_clone_foresees_no_draw_and_the_draws_are_fair(pyspiel):
    game, drawn = pyspiel.load_game("pangaia_gods"), Counter()
    for seed in range(600):
        state = next(one for one in walk(game, seed) if not one.is_chance_node())
        assert not any(state.state.position.chance)
        state.apply_action(game.game.action_index("pick up"))
        assert state.is_chance_node() and not state.state.to_dict()["seats"][0]["hand"]
        drawn.update(state.child(0).state.to_dict()["seats"][0]["hand"])
    assert len(drawn) == 6 and chisquare(list(drawn.values())).pvalue > 0.001
    assert len({str(state.child(outcome)) for outcome in range(60)}) == 6


@pytest.mark.parametrize("name", ["forests", "gods"])
def test_a_resample_keeps_what_the_seat_knows_and_nothing_else(pyspiel, name):
    game, varied = pyspiel.load_game(f"pangaia_{name}", SHORT[name]), 0
    for state in walk(game, 3):
        if (seat := state.current_player()) < 0:
            continue
        twin = state.resample_from_infostate(seat, lambda: 0.25)
        assert twin.information_state_string() == state.information_state_string()
        assert twin.observation_string() == state.observation_string()
        assert twin.observation_tensor() == state.state.observe(seat).tolist()
        other = state.resample_from_infostate(seat, lambda: 0.75)
        assert vars(other.resample_from_infostate(seat, lambda: 0.25)) == vars(twin)
        assert not twin.history()
        varied += other.state != twin.state
    assert varied >= 3


@pytest.mark.parametrize("name", SHORT)
def test_its_python_ismcts_plays_a_game(pyspiel, name):
    from open_spiel.python.algorithms import ismcts, mcts

    game, rng = pyspiel.load_game(f"pangaia_{name}", SHORT[name]), np.random.RandomState(0)
    bot = ismcts.ISMCTSBot(game, mcts.RandomRolloutEvaluator(1, rng), 1.0, 5, random_state=rng)
    *_, last = walk(game, 1, bot)
    assert last.state.over and sum(item.player == 0 for item in last.full_history()) > 3


def test_its_dqn_learns(pyspiel):
    from agents.examples.open_spiel_dqn import train

    before, after = train()
    assert after > before + 0.3
