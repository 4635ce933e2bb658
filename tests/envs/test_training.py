"""Stable-Baselines3, and the training script. These need the `rl` extra."""

import runpy

import gymnasium
import numpy as np
import pandas as pd
import pytest

import pangaia_sim as ps
from pangaia_agents.ppo import save_policy
from tests.envs.common import SHORT, assert_same, every_game, refused, some_legal_by_row
from tests.envs.test_ppo import TRAIN

pytestmark = pytest.mark.ci


@pytest.fixture(scope="module")
def script():
    return runpy.run_path(str(TRAIN))


@every_game
@pytest.mark.filterwarnings("error::UserWarning")
def test_stable_baselines_accepts_the_seat_view(name):
    from stable_baselines3.common.env_checker import check_env

    check_env(gymnasium.make(f"pangaia/{name}-v0"))


@every_game
def test_the_adapter_matches_stable_baselines_own_vector_environment(name):
    from sb3_contrib.common.maskable.utils import get_action_masks, is_masking_supported
    from stable_baselines3.common.monitor import Monitor
    from stable_baselines3.common.vec_env import DummyVecEnv

    from pangaia_sim.envs.sb3 import SeatVecEnv

    options = SHORT[name] | {"reward": "score"}
    ours = SeatVecEnv(name, 3, **options)
    plain = DummyVecEnv([lambda: Monitor(gymnasium.make(f"pangaia/{name}-v0", **options))] * 3)
    plain._seeds = ours.seed(1)
    assert is_masking_supported(ours) and not ours.has_attr("nonsense")
    assert_same(ours.reset(), plain.reset())
    rng, ends = np.random.default_rng(0), 0
    while ends < 6:
        masks = get_action_masks(ours)
        assert_same(masks, get_action_masks(plain))
        actions = some_legal_by_row(masks, rng)
        (*arrays, infos), (*expected, plain_infos) = ours.step(actions), plain.step(actions)
        assert_same(arrays, expected)
        for info, plain_info in zip(infos, plain_infos, strict=True):
            assert ("episode" in info) == ("episode" in plain_info)
            if "episode" in info:
                ends += 1
                info["episode"]["t"] = plain_info["episode"]["t"]
                assert info.pop("is_success") == (plain_info["win"] == 1)
            assert_same(info, {key: plain_info[key] for key in info})


def test_a_saved_policy_plays_as_the_model_does(tmp_path):
    import torch
    from sb3_contrib import MaskablePPO
    from stable_baselines3.common.vec_env import VecNormalize

    from pangaia_sim.envs.sb3 import SeatVecEnv

    env, path = SeatVecEnv("gods", 8), tmp_path / "policy.npz"
    model = MaskablePPO("MlpPolicy", env, n_steps=16, seed=1, device="cpu").learn(256)
    save_policy(model, env.game, path)
    data = ps.export_games("gods", games=2)
    expected, _ = model.predict(data.observations, action_masks=data.masks, deterministic=True)
    chosen = ps.agent(f"ppo:path={path},temperature=0").act_batch(data.observations, data.masks)
    assert np.mean(chosen == expected) > 0.99  # A near tie may fall either way.

    with refused("not GELU"):
        unusual = MaskablePPO("MlpPolicy", env, policy_kwargs={"activation_fn": torch.nn.GELU})
        save_policy(unusual, env.game, path)
    with refused("norm_obs=False"):
        save_policy(MaskablePPO("MlpPolicy", VecNormalize(env)), env.game, path)


def test_a_short_training_learns_to_beat_random(script, tmp_path):
    script["main"]("gods", steps=100_000, games=200, out=tmp_path)
    curve, results = (pd.read_csv(tmp_path / f"{name}.csv") for name in ("curve", "results"))
    assert curve["score"].iloc[-1] > curve["score"].iloc[0] + 50
    assert results.set_index(["lineup", "agent"]).loc[("ppo vs random", "ppo"), "low"] > 0.9
    assert (tmp_path / "curve.png").read_bytes().startswith(b"\x89PNG")


def test_the_steps_of_a_timed_run_train_the_same_policy_again(script, tmp_path):
    def train(seconds, steps, name):
        curve = script["train"](ps.make("sprout"), "", "score", seconds, steps, 1, tmp_path / name)
        with np.load(tmp_path / name) as stored:
            return int(curve["steps"].iloc[-1]), dict(stored)

    steps, timed = train(2, 10**12, "timed.npz")
    assert steps > 0
    assert_same(train(np.inf, steps, "counted.npz"), (steps, timed))
