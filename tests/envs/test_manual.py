"""The examples of docs/rl.md."""

import re
from pathlib import Path

import gymnasium
import pytest

import pangaia_sim  # noqa: F401

PAGE = (Path(__file__).parents[2] / "docs/rl.md").read_text(encoding="utf-8")
EXAMPLES = [
    pytest.param(
        code, id=str(number), marks=[pytest.mark.ci] * bool(re.search("sb3|spiel|jax", code))
    )
    for number, code in enumerate(re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL))
]


@pytest.mark.parametrize("code", EXAMPLES)
def test_an_example_runs(code, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec(code, {})
    assert {file.name for file in tmp_path.iterdir()} == set(re.findall(r"\w+\.npz", code))


def test_with_same_step_every_seats_last_reward_is_in_the_final_info():
    options = {"opponents": None, "autoreset_mode": "same_step", "turns": 2}
    envs, ended = gymnasium.make_vec("pangaia/gods-v0", **options), [False]
    envs.reset(seed=1)
    while not ended[0]:
        _, rewards, ended, _, infos = envs.step(envs.action_masks().argmax(axis=1))
    assert sorted(infos["final_info"]["rewards"][0]) == [-1, 1]
    assert rewards[0] == infos["final_info"]["rewards"][0, infos["final_info"]["seat"][0]]
    assert not infos["rewards"].any()


def test_a_list_of_opponents_sets_the_players():
    assert gymnasium.make("pangaia/gods-v0", opponents=["random"] * 3).game.players == 4
    assert gymnasium.make("pangaia/gods-v0", opponents=["random"], players=3).game.players == 3
