"""The examples and figures of docs/lab.md and docs/statistics.md."""

import re
import tomllib
from pathlib import Path

import pandas as pd

import pangaia_sim as ps
from pangaia_sim.lab.studies.running import plan_of
from pangaia_sim.lab.studies.tuning.tune import space_of

DOCS = Path(__file__).parents[2] / "docs"
PAGE, STATISTICS = (
    (DOCS / name).read_text(encoding="utf-8") for name in ("lab.md", "statistics.md")
)


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", PAGE, re.DOTALL)


def test_the_study_and_the_tuning_on_the_page_are_valid():
    study, cure = map(tomllib.loads, blocks("toml"))
    assert [case.game.setup.extra_points[1] for case in plan_of(study).cases] == [0, 2]
    assert space_of(cure).size == 13


def test_the_questions_of_the_manual_are_valid():
    page = (DOCS / "questions.md").read_text(encoding="utf-8")
    *studies, tuning = map(tomllib.loads, re.findall(r"```toml\n(.*?)```", page, re.DOTALL))
    assert all(plan_of(study).games for study in studies)
    assert space_of(tuning).size == 19


def test_the_python_example_runs():
    (code,), names = blocks("python"), {}
    exec(code, names)
    assert any("from turns=20 to turns=15" in finding for finding in names["report"].findings)


def test_the_default_trainings_are_those_of_the_code():
    for game in ("forests", "gods", "sprout"):
        plan = plan_of({"game": game, "games": 1, "adapt": True})
        assert f"{game.title()} {plan.training_games:,};" in PAGE


def test_the_figures_on_intervals_are_those_of_the_code():
    assert f"`0.01` is {plan_of({'game': 'gods', 'precision': 0.01}).games:,} deals" in PAGE
    won = pd.DataFrame({"game_id": range(100), "deal": range(100), "players": 2, "win": 1.0})
    assert f"all of 100 deals gives {ps.win_rates(won, [])['low'][0]:.1%} to 100%" in STATISTICS
