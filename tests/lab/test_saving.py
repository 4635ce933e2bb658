"""Whatever is played can be saved, and whatever is saved can be loaded."""

import json
import os
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import pangaia_sim as ps
from pangaia_sim.cli import main
from pangaia_sim.lab import plots
from pangaia_sim.lab.store import spreadsheets
from tests.lab.test_results_files import assert_same

WEIGHTS = ",".join(f"weight_{number}=0.5" for number in range(300))
LONG = [f"heuristic:{WEIGHTS},odd={value},{WEIGHTS}" for value in (1, 2)]


class First:
    def __init__(self, name="first", **options):
        self.name, self.options = name, lambda game: options

    def act(self, state, rng):
        return state.legal_actions()[0]


@pytest.fixture(autouse=True)
def _folder(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("name", ["a.parquet", "a.csv"])
def test_options_of_any_type_are_saved(name):
    options = {"n": np.int64(3), "w": np.float32([0.5]), "at": Path("net.npz"), "sum": b"\xff\0"}
    agent = First(**options, by={np.int8(1): (2, 3)})
    kept = {"n": 3, "w": [0.5], "at": "net.npz", "sum": "ff00", "by": {"1": [2, 3]}}
    results = ps.simulate("pig", agent, 2)
    ps.save_results(results, name)
    assert_same(ps.load_results(name), results)
    assert results.attrs["pangaia"]["setups"][0]["agents"] == {"first": kept}
    ps.export_games("pig", agent, 1).save("a.npz")
    assert json.loads(np.load("a.npz")["about"].item())["setups"][0]["agents"] == {"first": kept}


@pytest.mark.parametrize(
    "names", [["a\rb", "a\nb", "a\r\nb"], ["a", "a ", " a"], ["a\0", "'a"], LONG]
)
@pytest.mark.parametrize("kind", ["category", str])
def test_any_names_come_back_from_a_csv(names, kind):
    results = ps.simulate("pig", [First(name) for name in names], 6)
    results = results.astype({"agent": kind, "lineup": kind})
    ps.save_results(results, "a.csv")
    assert_same(ps.load_results("a.csv"), results)


def test_long_names_get_short_labels_that_differ(capsys):
    agents = [word for name in LONG for word in ("-a", f"random:name={name.replace(',', ';')}")]
    assert main(["simulate", "pig", *agents, "--games=500", "--out=a.csv"]) == 0
    assert Path("a.csv").stat().st_size < 500_000
    labels = set(pd.read_csv("a.csv")["agent"])
    printed = capsys.readouterr().out
    assert len(labels) == 2 and all(label in printed for label in labels)
    ticks = plots.win_rate_plot(ps.load_results("a.csv")).axes[0].get_yticklabels()
    assert {tick.get_text().replace("\n", "") for tick in ticks} == labels
    assert main(["replay", "a.csv", "3"]) == 0
    assert main(["tournament", "pig", *agents, "--games=2"]) == 0
    assert "weight_150" not in printed + capsys.readouterr().out


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda results: results.head(0), "no games"),
        (lambda results: results.assign(win=results["seat"] * 2.0), "no share from 0 to 1"),
        (lambda results: results.assign(Seat=1), "two columns named 'seat'"),
        (lambda results: results.assign(provenance="mine"), "other than 'provenance'"),
        (lambda results: results.assign(notes="long " * 1000), "may have 10,000 bytes"),
    ],
)
def test_a_csv_that_could_not_be_loaded_is_not_written(change, cause, monkeypatch):
    monkeypatch.setattr(spreadsheets, "MAX_CSV_BYTES", 10_000)
    with pytest.raises(ps.InputError, match=f"cannot write a.csv: .*{cause}"):
        ps.save_results(change(ps.simulate("pig", games=2)), "a.csv")
    assert not list(Path().iterdir())


def test_a_record_that_could_not_be_loaded_is_not_written(monkeypatch):
    monkeypatch.setattr("pangaia_sim.lab.replay.record.MAX_BYTES", 50)
    with pytest.raises(ps.InputError, match="may have 50 bytes"):
        ps.GameRecord(ps.make("pig"), 1).save("a.json")


@pytest.mark.skipif(os.name != "posix", reason="Windows refuses some of these names")
@pytest.mark.parametrize("folder", ["run-17:30", "file:x", "a b*[c]%20#?", "caf\udce9", "a=1"])
@pytest.mark.parametrize("suffix", [".parquet", ".csv"])
def test_any_path_that_the_system_accepts_works(folder, suffix):
    results, path = ps.simulate("pig", games=2), f"{folder}/{folder}{suffix}"
    ps.save_results(results, path)
    assert_same(ps.load_results(path), results)
    assert len(ps.load_results(path, before=1)) == 2
    assert main(["replay", path, "1", "--out", f"{path}.json"]) == 0


@pytest.mark.parametrize(
    "command",
    [
        "simulate pig --out study/results.parquet",
        "simulate pig --out study/shards/../results.parquet",
        "simulate pig --out study/shards/mine.parquet",
        "tournament pig -a random -a random:name=b --out study/results.parquet",
        "replay study 0 --out study/study.json",
    ],
)
def test_no_command_replaces_a_part_of_a_study(command, capsys):
    results = ps.study({"game": "pig", "games": 2, "agents": ["random"]}, "study")
    files = {path: path.read_bytes() for path in Path("study").rglob("*.*")}
    assert main(command.split()) == 2
    assert "belongs to the study" in capsys.readouterr().err
    with pytest.raises(ps.InputError, match="belongs to the study"):
        ps.save_results(results.head(2), "study/results.parquet")
    assert files == {path: path.read_bytes() for path in Path("study").rglob("*.*")}
    assert main(["simulate", "pig", "--games=1", "--out=study/mine.parquet"]) == 0


@pytest.mark.skipif(os.name != "posix", reason="makes a link")
@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--out link/a.csv", "cannot write link"),
        ("--plot link/new/a.png", "cannot write link"),
        (f"--out new/{'a' * 300}.csv", "too long"),
        ("--out a.csv --games 10000000", "use .parquet"),
    ],
    ids=["link", "plot", "name", "size"],
)
def test_an_output_that_cannot_be_written_is_refused_before_play(flags, cause, monkeypatch, capsys):
    monkeypatch.setattr(
        "pangaia_sim.lab.play.arena.play", lambda *_, **__: pytest.fail("it played")
    )
    Path("link").symlink_to("link")
    assert main(["simulate", "pig", *flags.split()]) == 2
    assert cause in capsys.readouterr().err
    assert list(Path().iterdir()) == [Path("link")]
