"""The vector environment inside `jit`."""

import numpy as np
import pytest

from pangaia_sim.envs.vector import SeatVectorEnv
from tests.envs.common import assert_same

pytestmark = pytest.mark.ci


def test_a_scan_plays_the_games_of_the_vector_environment():
    import jax

    from pangaia_sim.envs.jax import JaxEnv

    options = {"opponents": None, "turns": 2, "players": 3, "version": 1}
    env = JaxEnv("gods", 4, **options)
    plain = SeatVectorEnv("gods", 4, autoreset_mode="same_step", **options)

    def play(now, _):
        return (env.step(now.action_mask.argmax(axis=1)),) * 2

    scan = jax.jit(lambda now: jax.lax.scan(play, now, length=40)[1])
    scan(env.reset(seed=2))
    steps = jax.device_get(scan(env.reset(seed=1)))
    plain.reset(seed=1)
    for seen, mask, seat, reward, rewards, ended in zip(*steps, strict=True):
        *expected, _, infos = plain.step(plain.action_masks().argmax(axis=1))
        assert_same([seen, reward, ended], expected)
        assert_same([mask, seat], [infos["action_mask"], infos["seat"]])
        assert_same(rewards, infos["final_info"]["rewards"] if ended.any() else np.zeros((4, 3)))
    assert steps.terminated.sum() >= 4 and steps.rewards.any()


def test_the_example_learns():
    from agents.examples.jax_policy_gradient import train

    curve = train()
    assert np.mean(curve[-5:]) > np.mean(curve[:2]) + 0.3
