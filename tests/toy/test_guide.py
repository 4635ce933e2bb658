"""docs/adding-a-game.md, carried out in a copy of the package."""

import ast
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

ROOT = Path(__file__).parents[2]
GUIDE = (ROOT / "docs/adding-a-game.md").read_text(encoding="utf-8")


def section(step):
    return next(part for part in GUIDE.split("\n## ") if part.startswith(f"{step}."))


def code(step, language="python"):
    return "\n\n".join(re.findall(rf"```{language}\n(.*?)```", section(step), re.DOTALL))


def named_file(step, copy):
    """The first file that a step names, in the copy."""
    return copy / re.search(r"`(\S+/\S+\.py)`", section(step))[1]


@pytest.fixture(scope="module")
def copy(tmp_path_factory):
    copy = tmp_path_factory.mktemp("repository")
    for package in ("pangaia_sim", "agents/pangaia_agents"):
        shutil.copytree(ROOT / package, copy / package)
    for path, source in re.findall(r"```python\n# (\S+)\n(.*?)```", section(1), re.DOTALL):
        (copy / path).parent.mkdir(exist_ok=True)
        (copy / path).write_text(source)
    registry = named_file(2, copy)
    registry.write_text(registry.read_text().replace("GAMES = {\n", "GAMES = {\n" + code(2)))
    named_file(3, copy).write_text(code(3))
    return copy


def python(copy, *arguments):
    path = os.pathsep.join([str(copy), str(copy / "agents")])
    done = subprocess.run(
        [sys.executable, *arguments],
        cwd=copy,
        env=os.environ | {"PYTHONPATH": path},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_the_guide_shows_the_whole_toy_game():
    """Other tests play that game, which is the guide's in one file."""

    def statements(source):
        body = ast.parse(source).body
        return sorted(
            ast.dump(s) for s in body if not isinstance(s, ast.Import | ast.ImportFrom | ast.Expr)
        )

    assert statements(code(1)) == statements((ROOT / "tests/toy/__init__.py").read_text())


def test_the_new_game_has_agents_results_and_an_environment(copy):
    printed = python(copy, "-c", code(4) + "results.to_csv('results.csv')")
    assert "Passed API test" in printed
    results = pd.read_csv(copy / "results.csv")
    assert len(results) == 2000
    assert (results.short_by == (50 - results.score).clip(lower=0)).all()
    assert results.groupby("agent").win.mean()["heuristic:hold_at=22"] > 0.6


@pytest.mark.ci
def test_the_new_game_has_a_command_line(copy):
    commands = [shlex.split(line) for line in code(4, "sh").splitlines()]
    assert {command[0] for command in commands} == {"pangaia"}
    printed = [python(copy, "-m", "pangaia_sim", *command[1:]) for command in commands]
    assert "The points that win." in printed[0]
    results = pd.read_csv(copy / "pig.csv")
    assert set(results.agent) == {"mcts:sims=50", "uct:sims=50"}
    assert list(results[results.win == 1].score.between(30, 35)) == [True] * 20
    assert any("Pig" in page.read_text(encoding="utf-8") for page in copy.glob("pig*/*.html"))
