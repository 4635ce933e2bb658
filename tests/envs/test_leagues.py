"""Pools of opponents, many setups, and steps that do not wait."""

import copy
import pickle

import numpy as np
import pytest
from scipy import stats

import pangaia_sim as ps
from pangaia_sim.envs.vector import SeatVectorEnv
from tests.envs.common import (
    SHORT,
    Network,
    assert_same,
    by_chance,
    every_game,
    refused,
    some_legal_by_row,
)

pytestmark = pytest.mark.rules


def make(name, n=8, **options):
    return SeatVectorEnv(name, n, version=1, **SHORT[name] | options)


def first_legal(masks):
    return masks.argmax(axis=1)


def endings(envs, games, seed=1):
    """The last `info` of so many games in each row, in which the first legal action is played."""
    found = [[] for _ in range(envs.num_envs)]
    _, infos = envs.reset(seed=seed)
    while min(map(len, found)) < games:
        *_, ended, _, infos = envs.step(first_legal(infos["action_mask"]))
        for row in np.flatnonzero(ended):
            found[row].append({key: infos[key][row].tolist() for key in infos if key[0] != "_"})
    return [ending for row in found for ending in row[:games]]


def replayed(game, ending, opponents):
    """The score of the same game in an environment of one setup and one line-up."""
    envs = SeatVectorEnv(game, opponents=opponents, seat=ending["seat"])
    return endings(envs, 1, seed=[ending["deal"]])[0]["final_score"]


def test_each_seat_draws_its_opponent_by_weight():
    envs = make("gods", 3000, players=3, opponents={"random": 1, "heuristic": 3, "uct": 0})
    _, infos = envs.reset(seed=1)
    assert envs.opponent_names == ["random", "heuristic", "uct"]
    assert (infos["opponents"][np.arange(3000), infos["seat"]] == -1).all()
    pairs = infos["opponents"][infos["opponents"] >= 0].reshape(-1, 2)
    counts = np.bincount(pairs @ [2, 1])
    assert stats.chisquare(counts, 3000 * np.outer([1, 3], [1, 3]).ravel() / 16).pvalue > 0.001


@every_game
def test_the_opponents_that_are_reported_are_those_that_played(name):
    pool = ["random", "heuristic", Network(), by_chance]
    envs = make(name, 6, players=3, opponents=dict.fromkeys(pool, 1))
    for ending in endings(envs, 2):
        met = np.roll(ending["opponents"], -ending["seat"])[1:]
        assert ending["final_score"] == replayed(envs.game, ending, [pool[n] for n in met])


def test_a_new_pool_leaves_the_games_under_way_alone():
    envs = make("gods", 16, turns=4, opponents={"random": 1, Network(): 1})
    _, first = envs.reset(seed=1)
    undisturbed, finished = copy.deepcopy(envs), np.zeros(16, bool)
    envs.opponents = {"heuristic": 1, "random": 0}
    while not finished.all():
        ours, theirs = (one.step(first_legal(one.action_masks())) for one in (envs, undisturbed))
        assert_same(ours[0][~finished], theirs[0][~finished])
        assert_same(ours[4]["opponents"][~finished], first["opponents"][~finished])
        assert (ours[4]["opponents"][finished].max(axis=1) == 2).all()
        finished |= ours[2]
    assert envs.opponent_names == ["random", "Network", "heuristic"]


def test_an_opponent_is_let_go_once_no_game_has_it():
    envs = make("gods", opponents={Network(): 1})
    envs.reset(seed=1)
    envs.opponents = {"random": 1}
    assert len(envs._episodes.league.agents) == 2
    envs.reset(seed=1)
    envs.opponents = {"random": 2}
    assert list(envs._episodes.league.agents) == [1]


def test_self_play_can_go_on_against_a_pool():
    envs = make("gods", opponents=None)
    envs.reset(seed=1)
    envs.opponents = {"heuristic": 1}
    assert set(envs.step(first_legal(envs.action_masks()))[4]["opponents"].ravel()) == {-1, 0}


@pytest.mark.parametrize("opponents", ["heuristic", by_chance, Network()])
@every_game
def test_each_game_is_that_of_its_own_setup(name, opponents):
    setups = [{"players": n} for n in range(2 if name == "gods" else 1, 5)]
    envs = make(name, 12, setups=setups, opponents=opponents)
    found = endings(envs, 2)
    assert {ending["setup"] for ending in found} == set(range(len(setups)))
    for ending in found:
        game = envs.games[ending["setup"]]
        assert ending["final_score"] == replayed(game, ending, opponents)
        assert sum(number >= 0 for number in ending["opponents"]) == game.players - 1
        assert game.cooperative or sum(ending["rewards"]) == pytest.approx(0)


def test_the_positions_of_many_setups_are_whole_states_and_survive_a_pickle():
    envs = make("forests", setups=[{"players": 1}, {"players": 4}], opponents={"heuristic": 1})
    seen, infos = envs.reset(seed=1)
    for row, state in enumerate(envs.game_states):
        assert state == state.game.from_dict(state.to_dict())
        assert state.game is envs.games[infos["setup"][row]]
        assert_same(seen[row], state.observe(infos["seat"][row], version=1))
    twin, rng = pickle.loads(pickle.dumps(envs)), np.random.default_rng(1)
    for _ in range(60):
        actions = some_legal_by_row(envs.action_masks(), rng)
        assert_same(envs.step(actions), twin.step(actions))


@every_game
@pytest.mark.parametrize("mode", ["next_step", "same_step"])
def test_steps_that_do_not_wait_play_the_same_games_for_the_same_rewards(name, mode):
    def games(wait):
        network = Network()
        options = {"opponents": {network: 2, "heuristic": 1}, "players": 3, "reward": "score"}
        envs = make(name, wait=wait, illegal="raise", autoreset_mode=mode, **options)
        seen, infos = envs.reset(seed=1)
        played, calls = [[] for _ in range(8)], 0
        while min(row.count("end") for row in played) < 3:
            for row in np.flatnonzero(infos["action_mask"].any(axis=1)):
                played[row].append(seen[row].tobytes())
            network.batches.clear()
            seen, rewards, ended, _, infos = envs.step(first_legal(infos["action_mask"]))
            calls = max(calls, len(network.batches))
            for row in range(8):
                played[row] += [rewards[row]] * bool(rewards[row]) + ["end"] * bool(ended[row])
        return played, calls

    (waited, many), (hurried, one) = games(True), games(False)
    assert one == 1 < many
    for ours, theirs in zip(waited, hurried, strict=True):
        shared = min(len(ours), len(theirs))
        assert ours[:shared] == theirs[:shared]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"opponents": {}}, "from 1 to 1,000 agents"),
        ({"opponents": {"random": -1}}, "the weight of 'random'"),
        ({"opponents": {"random": float("nan")}}, "the weight of 'random'"),
        ({"opponents": {"random": 0}}, "a weight above 0"),
        ({"opponents": {"randm": 1}}, "random"),
        ({"setups": []}, "setups must list"),
        ({"setups": {"players": 2}}, "setups must list"),
        ({"setups": [{}, 3]}, r"setups\[1\] must be a dict"),
        ({"setups": [{}, {"players": 9}]}, r"setups\[1\]: .*players"),
        ({"setups": [{}, {"players": 3}], "seat": 2}, "from 0 to 1"),
        ({"setups": [{"players": 4}, {}], "opponents": ["random"] * 2}, "2 opponents for 4"),
        ({"wait": "no"}, "wait must be True or False"),
    ],
)
def test_a_bad_option_is_refused(options, cause):
    with refused(cause):
        make("gods", **options)


def test_a_refused_pool_changes_nothing_and_a_position_needs_one_setup():
    envs = make("gods", opponents={"random": 1}, setups=[{}, {"players": 3}])
    with refused("unknown agent"):
        envs.opponents = {"heuristic": 1, "nobody": 1}
    assert (envs.opponents, envs.opponent_names) == ({"random": 1}, ["random"])
    with refused("one setup"):
        envs.reset(options={"state": ps.make("gods", **SHORT["gods"]).new(1)})
