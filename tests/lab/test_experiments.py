"""The shipped studies and notebooks still run."""

import json
import runpy
import subprocess
import sys
from pathlib import Path

import pytest

from pangaia_sim.lab.studies.running import plan_of

ROOT = Path(__file__).parents[2]
BALANCE = ROOT / "experiments" / "balance"
NOTEBOOKS = sorted((ROOT / "notebooks").glob("*.ipynb"))
PLOTS = {
    "seats": "seats", "options": "blessings", "assumptions": "assumptions", "solo": "solo",
    "sprout": "sprout", "fair_gods": "fair_gods",
}  # fmt: skip


def test_the_demo_is_a_valid_study():
    plan = plan_of(ROOT / "experiments" / "seat_advantage.toml")
    assert [case.game.players for case in plan.cases] == [2, 3, 4]


@pytest.mark.parametrize("game", ["forests", "gods"])
def test_a_diagnosis_is_a_valid_study(game):
    assert plan_of(BALANCE / f"diagnosis_{game}.toml").design.strategies


@pytest.mark.ci
@pytest.mark.parametrize("script", PLOTS)
def test_a_balance_study_runs_in_quick_mode(script, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(BALANCE)
    monkeypatch.setattr(sys, "argv", [script, "--quick", "--out", str(tmp_path)])
    with pytest.raises(SystemExit) as ended:
        runpy.run_path(str(BALANCE / f"{script}.py"), run_name="__main__")
    assert ended.value.code == 0
    assert (tmp_path / f"{PLOTS[script]}.png").exists()


@pytest.mark.ci
def test_the_search_for_cures_runs_in_quick_mode(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "argv", ["cures", "--quick", "--only=gods-2", f"--out={tmp_path}"])
    with pytest.raises(SystemExit) as ended:
        runpy.run_path(str(BALANCE / "cures.py"), run_name="__main__")
    assert ended.value.code == 0
    assert "no-challenge-tuned" in (tmp_path / "gods-2/confirm/report.html").read_text("utf-8")


@pytest.mark.ci
def test_a_study_killed_twice_ends_like_an_unbroken_one():
    script = ROOT / "experiments" / "interrupted_study.py"
    ran = subprocess.run([sys.executable, script, "--games=70000"], capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr
    assert ran.stdout.count("killed at") == 2
    assert "The same 140,000 rows" in ran.stdout


def test_notebooks_are_stored_without_outputs():
    assert len(NOTEBOOKS) == 3
    for path in NOTEBOOKS:
        assert not any(cell.get("outputs") for cell in json.loads(path.read_text())["cells"])


@pytest.mark.ci
@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_notebook_runs_and_shows_a_picture(path, tmp_path):
    import nbclient
    import nbformat

    notebook = nbformat.read(path, as_version=4)
    nbclient.execute(notebook, cwd=str(tmp_path), timeout=600)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    assert any("image/png" in output.get("data", ()) for output in outputs)
