"""Setups for every game and player count, and plain ways to play them."""

import pickle
import random

import numpy as np
import pytest

import pangaia_sim as ps
from pangaia_sim.games import GAMES
from tests.invariants.setups import SETUPS

every_game = pytest.mark.parametrize("name", GAMES)
every_version = pytest.mark.parametrize("version", [0, 1])
every_setup = pytest.mark.parametrize(
    ("name", "setup"),
    [
        pytest.param(name, setup, id=f"{name}-{label}")
        for name, setups in SETUPS.items()
        for label, setup in setups.items()
    ],
)
# Games of a few dozen decisions, for tests that need many ends.
SHORT = {"forests": {"max_rounds": 3}, "gods": {"turns": 2}, "sprout": {"challenges": 2}}


def some_legal(mask, rng):
    return rng.choice(np.flatnonzero(mask).tolist())


def some_legal_by_row(masks, rng):
    return (masks * (1 + rng.random(masks.shape))).argmax(axis=1)


def midgame(game, seed=1, decisions=30):
    state, rng = game.new(seed), random.Random(seed)
    for _ in range(decisions):
        state.apply(rng.choice(state.legal_actions()))
    assert not state.over
    return state


def win_rewards(state):
    """What `reward="win"` owes each seat, by the words of the manual."""
    wins, players = state.wins(), state.game.players
    if state.game.cooperative or players == 1:
        return np.where(wins == 1, 1.0, -1.0)
    return wins - (1 - wins) / (players - 1)


def assert_same(one, other):
    """Compare nested results of `reset` or `step`."""
    if isinstance(one, dict):
        assert one.keys() == other.keys()
        for key in one:
            assert_same(one[key], other[key])
    elif isinstance(one, tuple | list) or getattr(one, "dtype", None) == np.dtype(object):
        for pair in zip(one, other, strict=True):
            assert_same(*pair)
    else:
        assert np.array_equal(one, other)


def by_chance(state, rng):
    legal = state.legal_actions()
    return legal[rng.integers(len(legal))]


class Network:
    """A batched agent whose choice follows from the observation alone."""

    def __init__(self):
        self.batches = []

    def act_batch(self, observations, masks):
        self.batches.append(len(masks))
        keys = observations.view(np.uint32).sum(axis=1, dtype=np.int64) // 7
        return (masks.cumsum(axis=1) > (keys % masks.sum(axis=1))[:, None]).argmax(axis=1)


def first_illegal(mask):
    return int(np.flatnonzero(np.asarray(mask) == 0)[0])


def refused(match):
    return pytest.raises(ps.InputError, match=match)


def check_a_run(env, steps):
    """Spoil every array that comes back, and start rows anew in each way that there is."""
    rng, half = np.random.default_rng(0), np.arange(env.num_envs) % 2 == 0
    seen, infos = env.reset(seed=3)
    for step in range(steps):
        states = list(env.game_states)
        assert_same(seen, [it.observe(infos["seat"][n], 1) for n, it in enumerate(states)])
        assert_same(infos["action_mask"], [state.mask() for state in states])
        actions = some_legal_by_row(infos["action_mask"], rng)
        seen[:] = infos["action_mask"][:] = 77
        assert_same(env.action_masks(), [state.mask() for state in states])
        if step == steps // 2:
            env = pickle.loads(pickle.dumps(env))
        if step == steps // 3:
            seen, infos = env.reset(options={"reset_mask": half})
        elif step == steps // 4 and isinstance(env.game_states, ps.Batch):
            seen, infos = env.reset(options={"state": midgame(env.game, 9, 4), "reset_mask": ~half})
        else:
            seen, *_, infos = env.step(actions)
