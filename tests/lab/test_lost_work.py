"""Nothing that a user does to a folder costs results, or changes them in silence."""

import shutil

import gymnasium
import pandas as pd
import pytest

import pangaia_sim as ps
from pangaia_sim.cli import main

DESIGN = {"game": "gods", "games": 40, "agents": ["random"], "setup": {"turns": 3}}
ADAPTING = DESIGN | {"games": 8, "agents": ["net"], "adapt": {"games": 64, "runs": 2}}
TRAIN = ["train", "sprout", "--set", "challenges=2", "--games", "64", "--workers", "1", "--out"]

pytestmark = pytest.mark.filterwarnings("ignore")


def test_the_only_copy_of_some_games_is_not_replaced_by_fewer(tmp_path):
    whole = ps.study(DESIGN, tmp_path, workers=1)
    shutil.rmtree(tmp_path / "shards")
    assert len(ps.study(DESIGN | {"games": 4}, tmp_path, workers=1)) == 4 * 2
    assert any(ps.load_results(path).equals(whole) for path in tmp_path.glob("*.parquet"))


def test_a_folder_needs_only_its_shards_and_networks(tmp_path):
    whole = ps.study(ADAPTING, tmp_path, workers=1)
    work = {path: path.stat().st_mtime_ns for path in tmp_path.glob("*/**/*.*")}
    for path in tmp_path.glob("*.*"):
        path.unlink()
    assert ps.study(ADAPTING, tmp_path, workers=1).equals(whole)
    assert {path: path.stat().st_mtime_ns for path in tmp_path.glob("*/**/*.*")} == work


def test_a_network_that_was_copied_over_another_is_not_taken_for_it(tmp_path):
    whole = ps.study(ADAPTING, tmp_path, workers=1)
    shutil.copy(*tmp_path.glob("nets/*/net.npz"))
    again = ps.study(ADAPTING, tmp_path, workers=1)
    assert again.equals(whole) and again.attrs == whole.attrs


def test_a_training_begins_again_once_its_damaged_checkpoint_is_deleted(tmp_path):
    assert main([*TRAIN, str(tmp_path)]) == 0
    network = (tmp_path / "net.npz").read_bytes()
    (tmp_path / "net.npz").unlink()
    (tmp_path / "checkpoint.npz").write_bytes(network[:99])
    assert main([*TRAIN, str(tmp_path)]) == 2
    (tmp_path / "checkpoint.npz").unlink()
    assert main([*TRAIN, str(tmp_path)]) == 0
    assert (tmp_path / "net.npz").read_bytes() == network


def test_a_finished_training_measures_its_end_again_if_its_curve_is_lost(tmp_path):
    assert main([*TRAIN, str(tmp_path)]) == 0
    end = pd.read_csv(tmp_path / "curve.csv").iloc[-1]
    (tmp_path / "curve.csv").unlink()
    assert main([*TRAIN, str(tmp_path)]) == 0
    again = pd.read_csv(tmp_path / "curve.csv").iloc[-1]
    assert again.drop("seconds").equals(end.drop("seconds"))


def test_two_trained_nets_are_two_agents_in_a_study_and_in_a_league():
    nets = [ps.train("gods", {"turns": 3}, games=64, seed=seed, workers=1) for seed in (1, 2)]
    design = {"game": "gods", "games": 2, "setup": {"turns": 3}, "lineups": [nets[:1], nets[1:]]}
    assert ps.study(design, workers=1)["agent"].nunique() == 2
    env = gymnasium.make("pangaia/gods-v1", turns=3, opponents=dict.fromkeys(nets, 1))
    assert len(set(env.unwrapped.opponent_names)) == 2
