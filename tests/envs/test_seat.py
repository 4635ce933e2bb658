"""The Gymnasium view of one seat."""

import copy
import pickle
import random

import gymnasium
import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import check_env

import pangaia_sim as ps
from pangaia_sim.core.agents import AgentError
from tests.envs.common import (
    SHORT,
    Network,
    assert_same,
    by_chance,
    every_game,
    every_setup,
    every_version,
    first_illegal,
    midgame,
    refused,
    some_legal,
    win_rewards,
)

pytestmark = pytest.mark.rules


def make(name, version=0, **options):
    return gymnasium.make(f"pangaia_sim:pangaia/{name}-v{version}", **options)


def play_on(env, seed=0, steps=2**62):
    rng, seen = random.Random(seed), []
    while len(seen) < steps and not (seen and seen[-1][2]):
        seen.append(env.step(some_legal(env.action_masks(), rng)))
    return seen


@every_version
@every_setup
@pytest.mark.filterwarnings("error", "ignore:.*-v0 is out of date")
def test_gymnasium_accepts_it(name, setup, version):
    check_env(make(name, version, **setup), skip_render_check=True)


@every_game
@pytest.mark.parametrize(
    "opponents",
    [["random", "heuristic"], ["mcts:sims=8", Network()], [by_chance, by_chance]],
    ids=["compiled", "search-and-network", "python"],
)
def test_it_plays_the_games_that_simulate_plays(name, opponents):
    learner, setup = Network(), SHORT[name] | {"players": 3}
    table = ps.simulate(name, [learner, *opponents], 3, setup=setup, record=True, workers=1)
    by_name = {ps.agent(one).name: one for one in opponents} | {"Network #3": opponents[1]}
    for _, rows in table.groupby("game_id"):
        seat = int(rows["seat"][rows["agent"] == "Network"].iloc[0])
        after = [by_name[rows["agent"].iloc[(seat + ahead) % 3]] for ahead in (1, 2)]
        env = make(name, opponents=after, seat=seat, reward="score", **setup)
        (observation, info), ended, total = env.reset(seed=int(rows["deal"].iloc[0])), False, 0
        while not ended:
            action = learner.act_batch(observation[None], env.action_masks()[None])[0]
            observation, reward, ended, _, info = env.step(action)
            total += reward
        state = env.game.new(info["deal"])
        for move in rows["moves"].iloc[0].split():
            state.apply(int(move))
        assert env.game_state == state
        assert total == info["final_score"] == rows["score"].iloc[seat]


@every_setup
def test_it_shows_only_the_learners_turns_and_pays_at_the_end(name, setup):
    env, rng = make(name, **setup | SHORT[name]), random.Random(1)
    (observation, info), ended = env.reset(seed=1), False
    seat = info["seat"]
    while not ended:
        state = env.game_state
        assert state.player == seat == info["seat"]
        assert_same((observation, env.action_masks()), (state.observe(seat), state.mask()))
        assert_same(info["action_mask"], state.mask())
        observation, reward, ended, truncated, info = env.step(some_legal(state.mask(), rng))
        assert (type(reward), type(ended), truncated) == (float, bool, False)
        assert ended or reward == 0
    state = env.game_state
    assert state.over and not env.action_masks().any()
    assert reward == pytest.approx(win_rewards(state)[seat])
    assert (info["win"], info["truncated"]) == (state.wins()[seat], state.truncated)
    assert_same(observation, state.observe(seat))
    with pytest.raises(ResetNeeded):
        env.step(0)


def test_a_random_seat_is_drawn_anew_for_each_game():
    env = make("gods", players=3)
    env.reset(seed=1)
    seats = np.bincount([env.reset()[1]["seat"] for _ in range(600)])
    assert len(seats) == 3 and seats.min() > 150


@every_game
def test_without_opponents_the_caller_plays_every_seat(name):
    env = make(name, opponents=None, reward="score", players=3, **SHORT[name])
    state, rng, totals = env.game.new(7), random.Random(7), np.zeros(3)
    observation, info = env.reset(seed=7)
    while not state.over:
        mover, action = state.player, rng.choice(state.legal_actions())
        assert info["seat"] == mover
        assert_same(observation, state.observe(mover))
        observation, reward, ended, _, info = env.step(action)
        state.apply(action)
        assert (reward, ended) == (info["rewards"][mover], state.over)
        totals += info["rewards"]
    assert totals.tolist() == state.scores().tolist()


@every_game
def test_by_default_illegal_actions_neither_raise_nor_loop(name):
    env = make(name)
    env.reset(seed=1)
    for _ in range(20_000):
        _, _, ended, _, info = env.step(first_illegal(env.action_masks()))
        assert info["illegal_action"] is True
        if ended:
            break
    assert env.game_state.over
    env.reset()
    assert play_on(env, steps=1)[0][-1]["illegal_action"] is False


def test_illegal_actions_can_raise_and_then_change_nothing():
    env = make("gods", illegal="raise", seat=0)
    env.reset(seed=1)
    for action in (first_illegal(env.action_masks()), -1, 0.5):
        with refused("action"):
            env.step(action)
        assert env.game_state == env.game.new(1)


@every_game
def test_it_starts_from_a_given_position_in_the_seat_to_move(name):
    env, state = make(name), midgame(ps.make(name))
    observation, info = env.reset(options={"state": state})
    assert (env.game_state, info["seat"]) == (state, state.player)
    assert_same(observation, state.observe(state.player))

    other = make(name, seat=1 - state.player)
    other.reset(seed=1, options={"state": state.to_dict()})
    assert other.game_state.player == 1 - state.player


def test_a_position_that_leaves_the_learner_no_choice_is_refused():
    game, rng = ps.make("gods", turns=1), random.Random(1)
    state = game.new(1)
    while state.player == 0:
        state.apply(rng.choice(state.legal_actions()))
    with refused("ends before the learner"):
        make("gods", turns=1, seat=0).reset(options={"state": state})


@pytest.mark.parametrize("opponents", ["heuristic", "mcts:sims=8", by_chance])
@pytest.mark.parametrize("clone", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_made_in_mid_turn_plays_on_alike(opponents, clone):
    env = make("gods", opponents=opponents, reward="score", turns=5)
    env.reset(seed=2)
    play_on(env, steps=5)
    twin = clone(env)
    assert_same(play_on(twin), play_on(env))
    assert_same(twin.reset(), env.reset())


def test_the_same_seed_repeats_a_python_opponent():
    env, games = make("gods", opponents=by_chance, turns=3), []
    for _ in range(2):
        games.append([env.reset(seed=3), *play_on(env)])
    assert_same(*games)


def test_an_opponent_that_fails_is_named_and_the_environment_recovers():
    faults = [ZeroDivisionError("oops")]

    def shaky(state, rng):
        if faults:
            raise faults.pop()
        return by_chance(state, rng)

    env = make("gods", opponents=shaky, seat=0, turns=2)
    env.reset(seed=1)
    with pytest.raises(
        AgentError, match="'shaky' failed in the second seat of deal 1: ZeroDivisionError"
    ):
        play_on(env)
    with pytest.raises(ResetNeeded):
        env.step(0)
    env.reset(seed=1)
    assert play_on(env)[-1][2]


def test_several_opponents_set_the_number_of_players():
    assert make("gods", opponents=["random", "heuristic", "random"]).game.players == 4


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"opponent": "random"}, "did you mean 'opponents'"),
        ({"opponents": "heuristc"}, "did you mean 'heuristic'"),
        ({"opponents": "heuristic:nonsense=1"}, "nonsense"),
        ({"opponents": ["random"] * 2, "players": 4}, "2 opponents for 4 players"),
        ({"opponents": []}, "0 opponents"),
        ({"seat": 2}, "from 0 to 1"),
        ({"seat": 0, "opponents": None}, "plays every seat"),
    ],
)
def test_a_bad_option_is_explained(options, message):
    with refused(message):
        make("gods", **options)


def test_it_renders_only_what_the_learner_may_know():
    env = make("forests", render_mode="ansi", seat=1)
    env.reset(seed=1)
    play_on(env, steps=10)
    assert env.render() == env.game_state.text(1) != env.game_state.text()
