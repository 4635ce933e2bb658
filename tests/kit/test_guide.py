"""docs/adding-a-game.md, carried out."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from pettingzoo.test import api_test

import pangaia_sim as ps
from pangaia_sim import cli

GUIDE = (Path(__file__).parents[2] / "docs/adding-a-game.md").read_text(encoding="utf-8")


def blocks(language, start=""):
    found = re.findall(rf"```{language}\n(.*?)```", GUIDE, re.DOTALL)
    return [block for block in found if block.startswith(start)]


def test_the_guide_shows_the_examples():
    assert blocks("python", "# pig.py\n") == ["# pig.py\n" + Path("pig.py").read_text()]
    excerpts = blocks("python", "    card") + blocks("python", "@kit")
    assert [excerpt in Path("bluff.py").read_text() for excerpt in excerpts] == [True, True]


@pytest.mark.filterwarnings("ignore")
def test_its_python_gives_a_state_and_an_environment():
    made = {}
    exec(*blocks("python", "import"), made)
    assert made["state"].game.setup.goal == 30
    api_test(made["env"], 200)


@pytest.mark.ci
def test_its_heuristic_beats_random_play():
    Path("pig.py").write_text("\n".join(blocks("python", "# pig.py")))
    results = ps.simulate("pig.py", ["heuristic:hold_at=25", "random"], 1000, seed=1, workers=1)
    assert results.groupby("agent").win.mean()["heuristic:hold_at=25"] > 0.6
    assert len(ps.simulate("pig.py", "mcts:sims=10,hold_at=9", 2, workers=1)) == 4


@pytest.mark.ci
def test_its_commands_run(capsys):
    for line in "".join(blocks("sh")).splitlines():
        assert cli.main(shlex.split(line)[1:]) == 0, capsys.readouterr().err
    assert "The points that win." in capsys.readouterr().out
    results = ps.load_results("pig.csv")
    assert list(results[results.win == 1].score.between(30, 35)) == [True] * 100


@pytest.mark.ci
def test_an_entry_point_gives_a_game_a_name(tmp_path):
    about = tmp_path / "pig-1.dist-info"
    about.mkdir()
    (about / "METADATA").write_text("Name: pig\nVersion: 1\n")
    (about / "entry_points.txt").write_text(
        blocks("toml", "[project")[0].replace("project.entry-points.", "").replace('"', "")
    )
    script = """
import gymnasium, pangaia_sim as ps
from pangaia_sim.envs import pig_v0

pig_v0.env().reset()
assert "pangaia/pig-v0" in gymnasium.registry
assert "source" in ps.make("pig").identity
record = ps.GameRecord(ps.make("Pig"), 1).to_dict()
assert "source" not in record and ps.GameRecord.from_dict(record).game == ps.make("pig")
"""
    subprocess.run([sys.executable, "-c", script], check=True)
