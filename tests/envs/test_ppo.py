"""The `ppo` agent and its file, none of which needs torch."""

import contextlib
import itertools
import json
import pickle
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import gymnasium
import numpy as np
import pandas as pd
import pytest

import pangaia_sim as ps
from pangaia_agents.ppo import Layer, PpoAgent, game_of, write_policy
from pangaia_sim.core.misfits import MisfitWarning
from tests.envs.common import assert_same, midgame, refused

TRAIN = Path(__file__).parents[2] / "experiments/train_ppo.py"


@pytest.fixture
def game():
    return ps.make("gods", turns=3)


@pytest.fixture
def layers(game):
    rng, sizes = np.random.default_rng(0), (game.observation_size, 16, game.num_actions)
    return [
        Layer(rng.normal(0, 0.1, sizes[:2]), rng.normal(size=sizes[1]), "Tanh"),
        Layer(rng.normal(0, 0.3, sizes[1:]), rng.normal(size=sizes[2])),
    ]


@pytest.fixture
def path(game, layers, tmp_path):
    write_policy(layers, game, tmp_path / "my policy.npz")
    return tmp_path / "my policy.npz"


def rewrite(path, about=(), **changes):
    with np.load(path) as stored:
        arrays = dict(stored)
    arrays["about"] = np.array(json.dumps(json.loads(arrays["about"].item()) | dict(about)))
    np.savez(path, **arrays | changes)


def test_it_draws_legal_actions_with_the_policys_odds(game, layers, path):
    state = midgame(game, decisions=4)
    seen, mask = state.observe(state.player), state.mask()
    logits = np.tanh(seen @ layers[0].weights + layers[0].bias) @ layers[1].weights + layers[1].bias
    odds = np.exp(logits) * mask
    assert ps.agent(f"ppo:path={path},temperature=0").act(state) == odds.argmax()

    agent = ps.agent(f"ppo:path={path}")
    counts = np.zeros(game.num_actions)
    for agent.inner.seed in range(2000):
        counts[agent.act_batch(seen[None], mask[None])] += 1
    assert not counts[mask == 0].any()
    assert counts / 2000 == pytest.approx(odds / odds.sum(), abs=0.04)


@pytest.mark.filterwarnings("error")
def test_its_games_do_not_depend_on_the_batch(game, path):
    few, many = (
        ps.simulate(game, [f"ppo:path={path}", "random"], games, record=True) for games in (2, 60)
    )
    pd.testing.assert_frame_equal(few, many.head(4))
    assert len(few.attrs["pangaia"]["setups"][0]["agents"][f"ppo:path={path}"]["sha256"]) == 64


def test_it_enters_a_tournament_and_an_environment(game, path):
    ps.tournament(game, [f"ppo:path={path},name=net", "random"], games=4)
    env = gymnasium.make("pangaia/gods-v0", opponents=f"ppo:path={path}", seat=1, turns=3)
    assert env.reset(seed=1)[1]["seat"] == env.game_state.player == 1


def test_another_setup_only_warns(path):
    with pytest.warns(MisfitWarning, match=r"not made for these rules \(players.*turns"):
        assert (
            len(ps.simulate("gods", f"ppo:path={path}", 1, setup={"players": 3, "turns": 2})) == 3
        )


def test_another_game_or_layout_is_refused(game, path):
    with refused("is for 'gods', not for 'sprout'"):
        ps.simulate("sprout", f"ppo:path={path}")
    with refused("inputs"):
        ps.agent(f"ppo:path={path}").act(ps.make("sprout").new(1))
    rewrite(path, {"layout": "0" * 16})
    with refused("another layout"):
        ps.simulate(game, f"ppo:path={path}")


class Trap:
    def __init__(self, file):
        self.file = file

    def __reduce__(self):
        return Path.touch, (self.file,)


def test_reading_a_file_runs_no_code_from_it(path):
    sprung = path.with_name("sprung")
    rewrite(path, weights_0=np.array([Trap(sprung)], object))
    path.with_name("plain").write_bytes(pickle.dumps(Trap(sprung)))
    for file in (path, path.with_name("plain")):
        with refused("no policy file"):
            ps.agent(f"ppo:path={file}")
    assert not sprung.exists()


def as_sb3_archive(path):
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("policy.pth", "")


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (Path.unlink, "cannot read the policy"),
        (lambda path: path.write_bytes(b""), "damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:-100]), "damaged"),
        (lambda path: rewrite(path, bias_0=np.zeros(3)), "damaged"),
        (lambda path: rewrite(path, bias_0=np.full(16, np.nan)), "damaged"),
        (lambda path: rewrite(path, {"activations": []}), "damaged"),
        (lambda path: rewrite(path, {"activations": ["Tanh", "eval"]}), "damaged"),
        (lambda path: rewrite(path, {"setup": 3}), "damaged"),
        (lambda path: rewrite(path, {"format": 2}), "upgrade pangaia-sim"),
        (as_sb3_archive, "save_policy"),
    ],
)
def test_a_file_that_is_no_policy_is_refused(path, spoil, message):
    spoil(path)
    with refused(message):
        ps.agent(f"ppo:path={path}")


def test_it_says_that_it_needs_a_file():
    with refused("ppo:path=policy.npz"):
        ps.agent("ppo")


@pytest.mark.ci
def test_without_the_extra_a_policy_plays_and_training_says_what_to_install(path):
    code = f"""
import runpy, sys
sys.modules.update(dict.fromkeys(["torch", "stable_baselines3", "sb3_contrib"]))
import pangaia_sim as ps
from pangaia_sim.core.misfits import MisfitWarning
ps.simulate("gods", {f"ppo:path={path}"!r}, 1, setup=dict(turns=3))
try:
    import pangaia_sim.envs.sb3
except ImportError as error:
    print(error)
runpy.run_path({str(TRAIN)!r})
"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert "needs the rl extra" in done.stdout
    assert done.returncode == 1 and "install the rl extra" in done.stderr
    assert "Traceback" not in done.stderr


def test_a_flipped_bit_gives_the_same_policy_or_a_refusal(path):
    whole, sound = path.read_bytes(), ps.agent(f"ppo:path={path}").inner
    heads = [found.start() for found in re.finditer(rb"\x93NUMPY", whole)]
    places = [*range(heads[1], heads[1] + 80), *range(len(whole))[-80:], 9000]
    for place, bit in itertools.product(places, (1, 3, 6)):
        path.write_bytes(whole[:place] + bytes([whole[place] ^ 1 << bit]) + whole[place + 1 :])
        with contextlib.suppress(ps.InputError):
            read = PpoAgent(path)
            assert_same([read.about, read.layers], [sound.about, sound.layers])


def test_a_policy_from_before_a_corrected_rule_keeps_its_own_rules(tmp_path):
    game, path = ps.make("forests", players=1), tmp_path / "old.npz"
    former = game.setup.former
    weights = np.zeros((game.observation_size, game.num_actions))
    write_policy([Layer(weights, weights[0])], game, path)
    lacking = {key: value for key, value in game.setup_dict.items() if key not in former}
    rewrite(path, {"rules": 1, "setup": lacking})
    agent = ps.agent(f"ppo:path={path}")
    assert game_of(path) == ps.make("forests", players=1, **former) != game
    assert agent.misfit(game_of(path)) == []
    assert "heal_across_lakes" in agent.misfit(game)
