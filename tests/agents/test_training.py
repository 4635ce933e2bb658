"""experiments/train_heuristic.py repairs a damaged heuristic, and does so repeatably."""

import runpy
import sys
from pathlib import Path

import pytest

import pangaia_sim as ps

pytestmark = pytest.mark.ci

EXPERIMENTS = Path(__file__).parents[2] / "experiments"
ZEROED = ("site_key", "site_first_tree", "site_room", "spend_life", "pray_life")
DAMAGED = "heuristic:" + ",".join(f"{name}=0" for name in ZEROED)


@pytest.fixture
def run(monkeypatch, capsys):
    """Run a script on Forests, and return its exit code and the last line that it printed."""

    def run(script, *arguments):
        monkeypatch.syspath_prepend(EXPERIMENTS)
        check = [] if script == "fit_evaluation" else ["--check=20"]
        monkeypatch.setattr(sys, "argv", [script, "forests", *check, *arguments])
        with pytest.raises(SystemExit) as ended:
            runpy.run_path(str(EXPERIMENTS / f"{script}.py"), run_name="__main__")
        printed = capsys.readouterr()
        return ended.value.code, (printed.err if ended.value.code else printed.out).splitlines()[-1]

    return run


def wins_against_the_default(spec):
    results = ps.simulate("forests", [spec + ",name=tried", "heuristic"], 2000, 5, 1)
    return ps.win_rates(results).set_index("agent").win_rate["tried"]


def test_training_wins_back_what_zeroed_weights_lost(run):
    only = [f"--only={name}" for name in ZEROED]
    code, trained = run(
        "train_heuristic", f"--agent={DAMAGED}", "--games=4000", "--steps=50", *only
    )
    assert code == 0
    assert wins_against_the_default(DAMAGED) < 0.15
    assert wins_against_the_default(trained) > 0.4


def test_the_result_depends_on_the_seed_and_not_on_the_workers(run):
    one, two, other = (
        run("train_heuristic", "--games=140", "--steps=2", *more)
        for more in (["--workers=1"], ["--workers=2"], ["--seed=2"])
    )
    assert one[0] == other[0] == 0 and one == two != other


@pytest.mark.parametrize(
    ("argument", "message"),
    [
        ("--only=nothing", "no weight"),
        ("--only=value_*", "no weight"),
        ("--agent=mcts", "must be a heuristic"),
        ("--out=weights.txt", "must end in .toml"),
        ("--temperature=0", "temperature must be"),
    ],
)
def test_bad_input_is_refused(run, argument, message):
    code, line = run("train_heuristic", "--games=10", "--steps=1", argument)
    assert code != 0 and message in line


def test_spsa_takes_the_same_flags(run):
    code, tuned = run("tune_heuristic", "--only=pray_life*", "--skip=*_late", "--games=1")
    assert code == 0 and list(ps.agent(tuned).weights) == ["pray_life"]


def test_training_writes_a_file_that_can_be_the_next_start(run, tmp_path):
    out, game = tmp_path / "trained.toml", ps.make("forests")
    brief = ("train_heuristic", "--games=60", "--steps=2", "--only=site*")
    _, spelt = run(*brief)
    assert run(*brief, f"--out={out}") == (0, f"heuristic:path={out}")
    first = ps.agent(f"heuristic:path={out}").options(game)
    assert first == ps.agent(spelt).options(game) != ps.agent("heuristic").options(game)
    assert "train_heuristic.py forests --check=20 --games=60" in out.read_text()

    assert run(*brief[:3], "--only=pray*", f"--agent=heuristic:path={out}", f"--out={out}")[0] == 0
    second = ps.agent(f"heuristic:path={out}").options(game)
    assert {name[:4] for name in first if first[name] != second[name]} == {"pray"}


def test_the_fitted_evaluation_is_saved_for_mcts(run, tmp_path):
    out, game = tmp_path / "fitted.toml", ps.make("forests")
    code, line = run("fit_evaluation", "--games=30", "--only=value_lands", f"--out={out}")
    fitted, start = ps.agent(line).options(game), ps.agent("mcts").options(game)
    assert code == 0 and [name for name in start if start[name] != fitted[name]] == ["value_lands"]
