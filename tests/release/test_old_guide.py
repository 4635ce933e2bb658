"""A game and its heuristic, written from the release's guide to adding a game, still run."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from tests.release.kept import STORED

ROOT = Path(__file__).parents[2]
MORE = """
searched = ps.simulate("pig", ["mcts:sims=20", "uct:sims=20"], games=10, seed=1)
print(results["score"].sum(), searched["score"].sum(), state.to_dict()["stake"])
"""


def code(name):
    return (STORED / f"pig/{name}.txt").read_text("utf-8")


def test_pig_plays_the_games_that_it_played(tmp_path):
    for package in ("pangaia_sim", "agents/pangaia_agents"):
        shutil.copytree(ROOT / package, tmp_path / package)
    games = tmp_path / "pangaia_sim/games"
    (games / "pig").mkdir()
    (games / "pig/__init__.py").write_text(code("game"), "utf-8")
    registry = (games / "__init__.py").read_text("utf-8")
    registry = registry.replace("GAMES = {\n", "GAMES = {\n" + code("registry"))
    (games / "__init__.py").write_text(registry, "utf-8")
    (tmp_path / "agents/pangaia_agents/heuristics/pig.py").write_text(code("heuristic"), "utf-8")
    done = subprocess.run(
        [sys.executable, "-c", code("use") + MORE],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": os.pathsep.join([str(tmp_path), str(tmp_path / "agents")])},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    assert done.stdout.splitlines()[-2:] == ["Passed API test", "74772 757 9"]
