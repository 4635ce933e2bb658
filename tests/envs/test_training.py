"""Stable-Baselines3, and the training script. These need the `rl` extra."""

import runpy

import gymnasium
import numpy as np
import pandas as pd
import pytest

import pangaia_sim as ps
from pangaia_agents.ppo import save_policy
from tests.envs.common import (
    SHORT,
    assert_same,
    every_game,
    every_version,
    refused,
    some_legal_by_row,
)
from tests.envs.test_ppo import TRAIN

pytestmark = pytest.mark.ci


@pytest.fixture(scope="module")
def script():
    return runpy.run_path(str(TRAIN))


@every_version
@every_game
@pytest.mark.filterwarnings("error::UserWarning")
def test_stable_baselines_accepts_the_seat_view(name, version):
    from stable_baselines3.common.env_checker import check_env

    check_env(gymnasium.make(f"pangaia/{name}-v{version}"))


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


@every_version
def test_a_saved_policy_plays_as_the_model_does(tmp_path, version):
    import torch
    from sb3_contrib import MaskablePPO
    from stable_baselines3.common.vec_env import VecNormalize

    from pangaia_sim.envs.sb3 import SeatVecEnv

    env, path = SeatVecEnv("gods", 8, version=version), tmp_path / "policy.npz"
    model = MaskablePPO("MlpPolicy", env, n_steps=16, seed=1, device="cpu").learn(256)
    save_policy(model, env.game, path)
    data = ps.export_games("gods", games=2, version=version)
    expected, _ = model.predict(data.observations, action_masks=data.masks, deterministic=True)
    chosen = ps.agent(f"ppo:path={path},temperature=0").act_batch(data.observations, data.masks)
    assert np.mean(chosen == expected) > 0.99  # A near tie may fall either way.

    with refused("not GELU"):
        unusual = MaskablePPO("MlpPolicy", env, policy_kwargs={"activation_fn": torch.nn.GELU})
        save_policy(unusual, env.game, path)
    with refused("norm_obs=False"):
        save_policy(MaskablePPO("MlpPolicy", VecNormalize(env)), env.game, path)


def test_a_short_training_learns_to_beat_random(script, tmp_path):
    script["main"]("gods", steps=100_000, out=tmp_path)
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


def test_a_loaded_model_is_refused_if_it_was_trained_on_scaled_observations(tmp_path):
    from sb3_contrib import MaskablePPO
    from stable_baselines3.common.vec_env import VecNormalize

    from pangaia_sim.envs.sb3 import SeatVecEnv

    env, archive, path = SeatVecEnv("gods", 4), tmp_path / "model.zip", tmp_path / "policy.npz"

    def train(under):
        MaskablePPO("MlpPolicy", under, n_steps=16, n_epochs=1, seed=1).learn(64).save(archive)

    train(VecNormalize(env))
    for given in (None, env):
        with refused("norm_obs=False"):
            save_policy(MaskablePPO.load(archive, given), env.game, path)
    assert not path.exists()

    for under in (env, VecNormalize(env, norm_obs=False)):
        train(under)
        for given in (None, under):
            save_policy(MaskablePPO.load(archive, given), env.game, path)
            path.unlink()


def test_set_attr_takes_effect_or_is_refused():
    from pangaia_sim.envs.sb3 import SeatVecEnv

    changes = {"opponents": "heuristic", "reward": "score", "illegal": "raise", "seat": 1}
    late, early = SeatVecEnv("gods", 2, turns=3), SeatVecEnv("gods", 2, turns=3, **changes)
    for name, value in changes.items():
        late.set_attr(name, value)
        assert late.get_attr(name) == [value, value]
    late.seed(1), early.seed(1)
    assert_same(late.reset(), early.reset())
    for _ in range(30):
        actions = late.action_masks().argmax(axis=1)
        assert_same(late.step(actions)[:3], early.step(actions)[:3])
    with refused("row 0"):
        late.step(late.action_masks().argmin(axis=1))
    for name in ("players", "opponent", "num_envs"):
        with refused("cannot be set"):
            late.set_attr(name, 3)
    with refused("for all at once"):
        late.set_attr("reward", "win", indices=[0])


def test_get_attr_gives_what_one_game_has():
    from pangaia_sim.envs.sb3 import SeatVecEnv

    env, one = SeatVecEnv("gods", 3), gymnasium.make("pangaia/gods-v0")
    assert env.get_attr("action_space", [0, 2]) == [one.action_space] * 2
    assert env.get_attr("observation_space", 1) == [one.observation_space]
    seeds = env.seed(1)
    env.reset(), one.reset(seed=seeds[2])
    assert env.get_attr("game_state", 2) == [one.game_state]


def test_the_script_refuses_opponents_where_there_are_no_rivals(script, tmp_path):
    with refused("--opponents needs rivals"):
        script["main"]("sprout", steps=1, opponents="heuristic", out=tmp_path)
