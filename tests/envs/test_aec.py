"""The PettingZoo environment."""

import copy
import json
import pickle
import random

import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from pettingzoo.test import api_test, render_test, seed_test
from pettingzoo.test.state_test import test_state_space as check_state_space

import pangaia_sim as ps
from pangaia_sim import envs
from pangaia_sim.envs import forests_v0, gods_v0
from tests.envs.common import (
    assert_same,
    every_game,
    every_setup,
    every_version,
    first_illegal,
    midgame,
    refused,
    some_legal,
    win_rewards,
)

pytestmark = [
    pytest.mark.rules,
    # PettingZoo's advice on the very dict that its own board games return.
    pytest.mark.filterwarnings("ignore:Observation is not a NumPy array"),
    pytest.mark.filterwarnings("ignore:Observation space for each agent probably"),
]


def make(name, version=0, **options):
    return getattr(envs, f"{name}_v{version}").env(**options)


def play_on(env, seed=0, steps=2**62):
    """Play at random, and return all that `last` said."""
    rng, seen = random.Random(seed), []
    for agent in env.agent_iter(steps):
        observation, _, terminated, _, _ = last = env.last()
        seen.append((agent, *last))
        env.step(None if terminated else some_legal(observation["action_mask"], rng))
    return seen


@every_version
@every_setup
def test_pettingzoo_accepts_it(name, setup, version):
    api_test(make(name, version, reward="score", **setup), num_cycles=40)
    seed_test(lambda: make(name, version, **setup), num_cycles=20)
    check_state_space(make(name, version, **setup))


@pytest.mark.ci
@every_version
@every_setup
@pytest.mark.parametrize("reward", ["win", "score"])
def test_pettingzoo_accepts_whole_games(name, setup, reward, version):
    env = make(name, version, reward=reward, **setup)
    api_test(env, num_cycles=100_000)
    seed_test(lambda: make(name, version, reward=reward, **setup), num_cycles=100_000)


@every_setup
def test_it_plays_the_game_that_a_state_plays_and_pays_all_seats_at_the_end(name, setup):
    env, state, rng = make(name, **setup), ps.make(name, **setup).new(5), random.Random(5)
    env.reset(seed=5)
    keys = list(env.infos["player_0"])
    while not state.over:
        assert env.agent_selection == f"player_{state.player}"
        assert not any(env.rewards.values()) and not any(env.terminations.values())
        seen = env.last()[0]
        assert_same(seen, {"observation": state.observe(state.player), "action_mask": state.mask()})
        action = some_legal(seen["action_mask"], rng)
        env.step(action)
        state.apply(action)
    assert list(env.rewards.values()) == pytest.approx(win_rewards(state))
    assert all(flag is True for flag in env.terminations.values())
    assert all(flag is False for flag in env.truncations.values())

    ends = {agent: rest for agent, *rest in play_on(env)}
    assert sorted(ends) == env.possible_agents and not env.agents
    for seat, agent in enumerate(env.possible_agents):
        seen, reward, _, _, info = ends[agent]
        assert env.observation_space(agent).contains(seen) and not seen["action_mask"].any()
        assert_same(seen["observation"], state.observe(seat))
        assert reward == pytest.approx(win_rewards(state)[seat])
        assert (info["final_score"], info["win"]) == (state.scores()[seat], state.wins()[seat])
        assert list(info) == keys


def test_a_split_win_is_zero_sum():
    points = {"territory": 1, "resources": 0, "power_cards": 0, "population": 0}
    env, seen = gods_v0.env(players=3, turns=3, points=points), set()
    for seed in range(60):
        env.reset(seed=seed)
        seen.add(tuple(sorted(reward for _, _, reward, ended, *_ in play_on(env, seed) if ended)))
    assert seen == {(-0.5, -0.5, 1), (-0.5, 0.25, 0.25), (0, 0, 0)}


@every_game
def test_score_rewards_follow_the_visible_score_and_add_up_to_the_final_one(name):
    env, rng = make(name, players=3, reward="score"), random.Random(2)
    env.reset(seed=2)
    state, totals = env.game_state, np.zeros(3)
    while not state.over:
        before, action = state.scores(), rng.choice(state.legal_actions())
        state.apply(action)
        env.step(action)
        rewards = list(env.rewards.values())
        assert state.over or rewards == (state.scores() - before).tolist()
        totals += rewards
    assert totals.tolist() == state.scores().tolist()
    assert totals.any()

    env.reset(seed=2)
    by_last = dict.fromkeys(env.possible_agents, 0)
    for agent, _, reward, *_ in play_on(env, seed=2):
        by_last[agent] += reward
    assert list(by_last.values()) == env.game_state.scores().tolist()


def test_a_game_stopped_by_max_rounds_is_terminated_paid_and_flagged():
    env = forests_v0.env(max_rounds=2, reward="score")
    env.reset(seed=1)
    *_, (_, _, _, terminated, truncated, info) = play_on(env)
    assert env.game_state.truncated
    assert (terminated, truncated, info["truncated"]) == (True, False, True)
    assert info["final_score"] > 0


@every_game
def test_a_seat_that_waits_sees_its_own_view_and_no_actions(name):
    env = make(name, players=3)
    env.reset(seed=3)
    play_on(env, steps=25)
    state = env.game_state
    for seat, agent in enumerate(env.possible_agents):
        assert_same(env.observe(agent)["observation"], state.observe(seat))
        assert env.observe(agent)["action_mask"].any() == (seat == state.player)
    assert env.state_space.contains(env.state())
    assert_same(env.state().reshape(3, -1), np.array([state.observe(seat) for seat in range(3)]))


def test_arrays_that_it_returned_are_the_callers_own():
    env = gods_v0.env()
    env.reset(seed=1)
    first, kept = env.last()[0], copy.deepcopy(env.last()[0])
    first["observation"][:] = first["action_mask"][:] = 0
    env.game_state.apply(some_legal(kept["action_mask"], random))
    assert_same(env.last()[0], kept)


def test_resets_without_a_seed_follow_from_the_last_seed():
    def deals(seed):
        env, states = forests_v0.env(), []
        for given in (seed, None, None):
            env.reset(seed=given)
            states.append(json.dumps(env.game_state.to_dict()))
        return states

    assert deals(1) == deals(1)
    assert len({*deals(1), *deals(2), *deals(None)}) == 9


@every_game
@pytest.mark.parametrize("form", [lambda state: state, ps.State.to_dict], ids=["state", "dict"])
def test_it_starts_from_a_given_position_and_leaves_that_alone(name, form):
    env, state = make(name), midgame(ps.make(name))
    kept = state.copy()
    env.reset(options={"state": form(state)})
    assert env.game_state == state
    assert env.agent_selection == f"player_{state.player}"
    play_on(env)
    assert state == kept


def test_a_bad_reset_changes_nothing():
    env, ended = gods_v0.env(), gods_v0.env()
    env.reset(seed=1)
    ended.reset(seed=1)
    play_on(ended)
    before = env.game_state
    for arguments, message in [
        ({"seed": -1}, "seed must be"),
        ({"options": {"state": ps.make("gods", players=3).new(1)}}, "another game or setup"),
        ({"options": {"state": ended.game_state}}, "is over"),
        ({"options": {"state": "a1"}}, "a position is a dict"),
        ({"options": before}, "options must be a dict"),
    ]:
        with refused(message):
            env.reset(**arguments)
        assert env.game_state == before
    with pytest.warns(UserWarning, match="'stat'; did you mean 'state'"):
        env.reset(options={"stat": before})


@every_game
@pytest.mark.parametrize("clone", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_made_in_mid_turn_plays_on_alike(name, clone):
    env = make(name, reward="score")
    clone(env).reset(seed=1)
    env.reset(seed=4)
    play_on(env, steps=37)
    twin = clone(env)
    for _ in range(2):  # The second game shows that they share their seed too.
        assert_same(play_on(twin), play_on(env))
        assert_same(clone(env).state(), env.state())
        env.reset()
        twin.reset()


@pytest.mark.parametrize("action", [-1, 10**30, 1.0, True, None, "fly", [1], np.zeros(2, int)])
@pytest.mark.parametrize("illegal", ["raise", "random"])
def test_what_is_no_action_is_refused_in_every_mode(action, illegal):
    env = gods_v0.env(illegal=illegal)
    env.reset(seed=1)
    with refused("action"):
        env.step(action)
    assert env.game_state == env.game.new(1)


def test_an_illegal_action_raises_and_changes_nothing():
    env = gods_v0.env(reward="score")
    env.reset(seed=1)
    play_on(env, steps=9)
    state, last = env.game_state, env.last()
    with refused("is illegal here; the .* seat may play"):
        env.step(first_illegal(state.mask()))
    assert env.game_state == state
    assert_same(env.last(), last)


def test_an_illegal_action_can_be_replaced_and_flagged():
    env, replacements = gods_v0.env(illegal="random"), set()
    start = midgame(env.game)
    for seed in range(12):
        env.reset(seed=seed, options={"state": start})
        mover = env.agent_selection
        env.step(first_illegal(start.mask()))
        assert env.infos[mover]["illegal_action"] is True
        replacements.add(str(env.game_state))
    assert len(replacements) > 1 and str(start) not in replacements
    assert not play_on(env)[-1][-1]["illegal_action"]


@pytest.mark.parametrize("form", [np.int32, np.uint8, np.array, lambda a: np.array([a]), "name"])
def test_an_action_may_come_as_libraries_and_people_give_it(form):
    env, state = gods_v0.env(), ps.make("gods").new(1)
    env.reset(seed=1)
    action = state.legal_actions()[0]
    env.step(state.game.action_names[action] if form == "name" else form(action))
    state.apply(action)
    assert env.game_state == state


def test_use_out_of_order_is_explained():
    env = gods_v0.env(turns=1)
    for call in (env.last, env.state, lambda: env.step(0), lambda: env.observe("player_0")):
        with pytest.raises(ResetNeeded, match="call reset"):
            call()
    env.reset(seed=1)
    while not any(env.terminations.values()):
        env.step(some_legal(env.last()[0]["action_mask"], random))
    with refused("only valid action is None"):
        env.step(0)
    play_on(env)
    with pytest.raises(ResetNeeded, match="call reset"):
        env.step(None)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"rewards": "win"}, "did you mean 'reward'"),
        ({"player": 3}, "did you mean 'players'"),
        ({"reward": "wins"}, "did you mean 'win'"),
        ({"illegal": "ignore"}, "choose from raise, random"),
        ({"render_mode": "rgb"}, "render mode"),
        ({"players": 9}, "players must be"),
    ],
)
def test_a_bad_option_names_the_nearest_good_one(options, message):
    with refused(message):
        gods_v0.env(**options)


def test_ansi_renders_the_text_of_the_state():
    env = gods_v0.env(render_mode="ansi")
    env.reset(seed=1)
    assert env.render() == env.game.new(1).text()


@pytest.mark.ci
@every_version
@every_game
def test_pettingzoo_accepts_every_render_mode(name, version):
    render_test(lambda render_mode: make(name, version, render_mode=render_mode))
