"""What is set on an environment takes effect or is refused, and wrappers may end its games."""

import copy
import pickle
import random

import gymnasium
import numpy as np
import pytest
from gymnasium.vector import SyncVectorEnv
from pettingzoo.utils import BaseWrapper

from pangaia_sim.envs.aec import TableEnv
from tests.envs.common import (
    SHORT,
    assert_same,
    by_chance,
    every_game,
    first_illegal,
    refused,
    some_legal,
)

ID = "pangaia/gods-v0"
CHANGES = [
    ("opponents", "heuristic"),
    ("opponents", by_chance),
    ("opponents", None),
    ("reward", "score"),
    ("seat", 1),
]


def single(**options):
    return gymnasium.make(ID, turns=3, **options)


def native(**options):
    return gymnasium.make_vec(ID, 2, turns=3, **options)


def played(envs, seed=(1, 2), steps=40):
    """All that a vector environment returns while its rows take their first legal actions."""
    seen = [envs.reset(seed=list(seed))] if seed else []
    masks = seen[0][1]["action_mask"] if seed else envs.action_masks()
    for _ in range(steps):
        seen.append(envs.step(masks.argmax(axis=1)))
        masks = seen[-1][-1]["action_mask"]
    return seen


@pytest.mark.parametrize(("name", "value"), CHANGES)
def test_a_keyword_that_is_set_later_gives_the_games_of_one_given_at_once(name, value):
    late, plain = native(), SyncVectorEnv([single] * 2)
    setattr(late, name, value)
    plain.set_attr(name, value)
    assert getattr(late, name) == getattr(plain.envs[0], name) == value
    expected = played(native(**{name: value}))
    assert_same(played(copy.deepcopy(late)), expected)
    assert_same(played(late), expected)
    assert_same([step[:2] for step in played(plain)[1:]], [step[:2] for step in expected[1:]])


def test_new_opponents_take_over_the_games_under_way():
    def counted(state, rng):
        asked.append(state.player)
        return state.legal_actions()[0]

    envs, asked = native(opponents=None), []
    played(envs, steps=3)
    seats = envs.game_states.player.tolist()
    envs.opponents = counted
    assert all(step[-1]["seat"].tolist() == seats for step in played(envs, None, 4))
    assert asked


def test_a_bad_value_is_refused_and_changes_nothing():
    envs = native(seat=0)
    for name, value in [
        ("opponents", "heuristik"), ("opponents", None), ("opponents", ["random"] * 2),
        ("reward", "wins"), ("illegal", 1), ("seat", 2), ("render_mode", "human"),
        ("autoreset_mode", "same_step"),
    ]:  # fmt: skip
        with refused(None):
            setattr(envs, name, value)
    assert_same(played(envs), played(native(seat=0)))
    with refused("copy must be True or False"):
        native(copy="no")


@pytest.mark.parametrize("name", ["players", "turns", "game"])
def test_the_setup_cannot_be_set_later(name):
    with refused("cannot be set on an environment that exists"):
        SyncVectorEnv([single]).set_attr(name, 3)


def test_the_render_mode_and_the_answer_to_illegal_actions_can_be_set():
    seat, table = single(), TableEnv("gods")
    seat.reset(seed=1), table.reset(seed=1)
    seat.illegal, table.illegal = "raise", "random"
    seat.render_mode = table.render_mode = "ansi"
    assert table.render() == table.game_state.text(None) and isinstance(seat.render(), str)
    with refused(None):
        seat.step(first_illegal(seat.action_masks()))
    mover = table.agent_selection
    table.step(first_illegal(table.game_state.mask()))
    assert table.infos[mover]["illegal_action"]


def test_pettingzoos_reward_can_be_set():
    env, rng = TableEnv("gods", turns=3), random.Random(1)
    env.reward = "score"
    env.reset(seed=1)
    paid = dict.fromkeys(env.agents, 0)
    for agent in env.agent_iter():
        seen, reward, over, _, _ = env.last()
        paid[agent] += reward
        env.step(None if over else some_legal(seen["action_mask"], rng))
    assert list(paid.values()) == env.game_state.scores().tolist()


def test_a_row_whose_seed_is_none_goes_on_to_its_next_deal():
    ours, plain = native(), SyncVectorEnv([single] * 2)
    for seed in ([1, 2], [5, None], (None, 7), [None, None]):
        ours.reset(seed=seed), plain.reset(seed=list(seed))
        assert list(ours.game_states) == list(plain.get_attr("game_state"))
    envs = native(), native()
    first, second = (env.reset(seed=[5, None]) and env.game_states for env in envs)
    assert first[0] == second[0] and first[1] != second[1]
    for seed in ([5, None, None], [-1, None], [0.5, None]):
        with refused("seed"):
            ours.reset(seed=seed)


class StopsEarly(BaseWrapper):
    """After five steps it sets a flag, for every agent or only for the next."""

    def __init__(self, env, flags, everyone):
        super().__init__(env)
        self.flags, self.everyone, self.steps = flags, everyone, 0

    def step(self, action):
        super().step(action)
        self.steps += 1
        if self.steps == 5:
            for agent in self.agents if self.everyone else [self.agent_selection]:
                getattr(self.unwrapped, self.flags)[agent] = True


def leaving_order(env, seed):
    rng, left = random.Random(seed), []
    env.reset(seed=seed)
    for agent in env.agent_iter():
        seen, _, terminated, truncated, _ = env.last()
        left += [agent] * (terminated or truncated)
        env.step(None if terminated or truncated else some_legal(seen["action_mask"], rng))
    return left


@every_game
@pytest.mark.parametrize("flags", ["truncations", "terminations"])
@pytest.mark.parametrize("everyone", [True, False])
def test_a_wrapper_can_end_a_game_early(name, flags, everyone):
    env = StopsEarly(TableEnv(name, players=3, **SHORT[name]), flags, everyone)
    assert sorted(leaving_order(env, 1)) == env.possible_agents
    assert env.steps == 5 + 3 and not env.game_state.over
    assert leaving_order(pickle.loads(pickle.dumps(env.unwrapped)), 2) == env.possible_agents


def test_an_agent_that_a_wrapper_stopped_cannot_play_on():
    env = TableEnv("gods")
    env.reset(seed=1)
    env.truncations[env.agent_selection] = True
    with refused("only valid action is None"):
        env.step(int(np.argmax(env.game_state.mask())))


@every_game
def test_at_the_end_the_agents_leave_in_the_order_of_their_seats(name):
    env = TableEnv(name, players=3, **SHORT[name])
    for seed in range(5):
        assert leaving_order(env, seed) == env.possible_agents
