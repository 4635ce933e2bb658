"""experiments/train_heuristic.py repairs a damaged heuristic, and does so repeatably."""

import runpy
import sys
from pathlib import Path

import pytest

import pangaia_sim as ps

pytestmark = pytest.mark.ci

SCRIPT = Path(__file__).parents[2] / "experiments/train_heuristic.py"
ZEROED = ("site_key", "site_first_tree", "site_room", "spend_life", "pray_life")
DAMAGED = "heuristic:" + ",".join(f"{name}=0" for name in ZEROED)


@pytest.fixture
def run(monkeypatch, capsys):
    """Run the script on Forests, and return its exit code and the last line that it printed."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", [SCRIPT.name, "forests", "--check=20", *arguments])
        with pytest.raises(SystemExit) as ended:
            runpy.run_path(str(SCRIPT), run_name="__main__")
        printed = capsys.readouterr()
        return ended.value.code, (printed.err if ended.value.code else printed.out).splitlines()[-1]

    return run


def wins_against_the_default(spec):
    results = ps.simulate("forests", [spec + ",name=tried", "heuristic"], 2000, 5, 1)
    return ps.win_rates(results).set_index("agent").win_rate["tried"]


def test_training_wins_back_what_zeroed_weights_lost(run):
    only = [f"--only={name}" for name in ZEROED]
    code, trained = run(f"--agent={DAMAGED}", "--games=4000", "--steps=50", *only)
    assert code == 0
    assert wins_against_the_default(DAMAGED) < 0.15
    assert wins_against_the_default(trained) > 0.4


def test_the_result_depends_on_the_seed_and_not_on_the_workers(run):
    one, two, other = (
        run("--games=140", "--steps=2", *more)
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
    code, line = run("--games=10", "--steps=1", argument)
    assert code != 0 and message in line


def test_training_writes_a_file_that_can_be_the_next_start(run, tmp_path):
    out, game = tmp_path / "trained.toml", ps.make("forests")
    brief = ("--games=60", "--steps=2", "--only=site*")
    _, spelt = run(*brief)
    assert run(*brief, f"--out={out}") == (0, f"heuristic:path={out}")
    first = ps.agent(f"heuristic:path={out}").options(game)
    assert first == ps.agent(spelt).options(game) != ps.agent("heuristic").options(game)
    assert "train_heuristic.py forests --check=20 --games=60" in out.read_text()

    assert run(*brief[:2], "--only=pray*", f"--agent=heuristic:path={out}", f"--out={out}")[0] == 0
    second = ps.agent(f"heuristic:path={out}").options(game)
    assert {name[:4] for name in first if first[name] != second[name]} == {"pray"}


def test_the_file_knows_the_rules_that_it_was_tuned_for(run, tmp_path):
    out = tmp_path / "dear.toml"
    _, spec = run("--games=8", "--steps=1", "--only=site*", "--set=slots.1.cost=3", f"--out={out}")
    assert ps.agent(spec).misfit(ps.make("forests", **{"slots.1.cost": 3})) == []
    assert ps.agent(spec).misfit(ps.make("forests")) == ["slots"]
