import contextlib
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

import pandas as pd
import pytest

import pangaia_sim as ps
from pangaia_agents.net.learning import learner, training
from pangaia_agents.net.releases import shipped, shipped_path
from pangaia_agents.net.weights import Network
from pangaia_sim.cli import main
from pangaia_sim.core.agents import AgentError
from pangaia_sim.lab.store import tasks
from pangaia_sim.lab.studies import curve
from tests.learning.common import pig, wins

NOTHING = {"start": "nothing", "seed": 1}


@pytest.fixture(autouse=True)
def short_curves(monkeypatch):
    monkeypatch.setattr(curve, "POINTS", 2)
    monkeypatch.setattr(curve, "GAMES", 20)


@pytest.mark.rules
def test_a_game_with_no_features_and_no_heuristic_learns_to_beat_random():
    assert wins(pig(), ps.train(pig(), games=30_000, **NOTHING), "random", 1000) > 0.75


@pytest.mark.rules
@pytest.mark.parametrize(
    ("name", "setup"),
    [
        ("forests", [{"players": 1}, {"players": 3, "blessings": True, "achievements": True}]),
        ("gods", {"players": 4}),
        ("sprout", {"players": 6}),
    ],
)
def test_games_and_a_seed_give_the_same_network_on_any_number_of_workers(name, setup):
    runs = [(1, 1), (12, 1), (1, 2)]
    sums = [ps.train(name, setup, games=100, workers=n, seed=s).network.checksum for n, s in runs]
    assert sums[0] == sums[1] != sums[2] != shipped(ps.make(name).rules).checksum


def test_from_nothing_reads_no_heuristic_and_no_shipped_weights(monkeypatch):
    def forbidden(*_):
        raise AssertionError

    monkeypatch.setattr("pangaia_agents.heuristics.Heuristic.entries", property(forbidden))
    monkeypatch.setattr("pangaia_agents.net.shipped", forbidden)
    assert ps.train("gods", games=64, **NOTHING).network.history[0]["start"] == "nothing"


def stopping_after(steps):
    @contextlib.contextmanager
    def display(label, total, done):
        taken = []

        def advance(games):
            taken.append(games)
            if len(taken) == steps:
                raise KeyboardInterrupt

        yield advance

    return display


def test_a_stopped_run_goes_on_to_the_same_network_and_curve(tmp_path, monkeypatch):
    monkeypatch.setattr(tasks, "CHECKPOINT_SECONDS", -1)
    monkeypatch.setattr(learner.Method, "batch", lambda *_: 64)
    how = {"games": 1000, **NOTHING}
    ps.train(pig(), out=tmp_path / "whole", **how)
    for steps in (3, 7):
        with pytest.raises(KeyboardInterrupt):
            ps.train(pig(), out=tmp_path / "parts", display=stopping_after(steps), **how)
    ps.train(pig(), out=tmp_path / "parts", display=stopping_after(9), **how)  # It needs only 8.
    whole, parts = (tmp_path / name for name in ("whole", "parts"))
    assert (parts / "net.npz").read_bytes() == (whole / "net.npz").read_bytes()
    curves = [pd.read_csv(out / "curve.csv").drop(columns="seconds") for out in (whole, parts)]
    assert curves[0].equals(curves[1]) and curves[0].trained_games.tolist() == [0, 512, 1000]
    assert {path.name for path in parts.glob("[!.]*")} == {"net.npz", "curve.csv", "curve.png"}


def test_a_run_that_began_from_an_earlier_shipped_network_goes_on_from_it(tmp_path, monkeypatch):
    monkeypatch.setattr(tasks, "CHECKPOINT_SECONDS", -1)
    how = {"games": 64, "curve": False}
    first = shipped_path(ps.make("gods").rules, 1)
    with pytest.raises(KeyboardInterrupt):
        ps.train("gods", start=first, out=tmp_path, display=stopping_after(3), **how)
    resumed, unbroken = ps.train("gods", out=tmp_path, **how), ps.train("gods", start=first, **how)
    assert resumed.network.checksum == unbroken.network.checksum
    assert resumed.network.checksum != ps.train("gods", **how).network.checksum


def test_the_order_of_the_setups_picks_neither_the_network_nor_the_method():
    solo, two = {"players": 1}, {"players": 2}
    one, other = (ps.train("forests", both, games=1).network for both in ([solo, two], [two, solo]))
    assert all(one.history[-1][key] == other.history[-1][key] for key in ("start", "method"))


@pytest.mark.ci
def test_a_killed_command_goes_on_from_its_checkpoint(tmp_path):
    def command(out):
        words = ["train", "sprout", "--games", "40000", "--workers", "1", "--out", str(out)]
        return [sys.executable, "-m", "pangaia_sim", *words]

    run, checkpoint = subprocess.Popen(command(tmp_path / "a")), tmp_path / "a/checkpoint.npz"
    try:
        while not checkpoint.exists() and run.poll() is None:
            time.sleep(0.1)
        first = checkpoint.read_bytes()
        while checkpoint.read_bytes() == first:
            time.sleep(0.1)
    finally:
        run.send_signal(signal.SIGKILL)
        run.wait()
    again = subprocess.run(command(tmp_path / "a"), capture_output=True, text=True, check=True)
    assert "are saved already" in again.stderr
    unbroken = ps.train("sprout", games=40_000)
    assert Network.load(tmp_path / "a/net.npz").checksum == unbroken.network.checksum


def test_the_command_writes_a_network_that_records_it(tmp_path, capsys):
    out = tmp_path / "run, 17:30"
    words = ["train", "gods", "--set", "turns=5", "--games", "200", "--against", "heuristic"]
    assert main([*words, "--out", str(out)]) == 0
    spec = capsys.readouterr().out.split("Play it as the agent ")[1].strip()
    *earlier, run = ps.agent(spec).network.history
    assert earlier == shipped(ps.make("gods").rules).history
    assert run["command"] == " ".join(["pangaia", *words, "--seed", "0"]) and run["games"] == 200
    assert set(pd.read_csv(out / "curve.csv").rival) == {"the start", "heuristic"}
    written = (out / "net.npz").stat().st_mtime_ns
    assert main([*words, "--out", str(out)]) == 0
    assert main([*words, "--seed", "3", "--out", str(out)]) == 2
    assert "differs in its seed" in capsys.readouterr().err
    assert (out / "net.npz").stat().st_mtime_ns == written


@pytest.mark.parametrize("name", ["net.npz", "checkpoint.npz", "curve.csv", "curve.png"])
def test_no_file_of_the_user_is_replaced(tmp_path, name):
    (tmp_path / name).write_text("mine")
    with pytest.raises(ps.InputError, match=name):
        ps.train(pig(), games=10, out=tmp_path, **NOTHING)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [(name, "mine")]


def test_minutes_end_a_run(tmp_path):
    trained = ps.train(pig(), minutes=0.01, out=tmp_path, **NOTHING)
    assert (
        trained.network.history[0]["games"]
        == pd.read_csv(tmp_path / "curve.csv").trained_games.max()
        > 0
    )


def test_against_a_weak_agent_it_learns_to_win_and_to_expect_to():
    trained = ps.train(pig(), games=30_000, against="random", **NOTHING)
    assert wins(pig(), trained, "random", 1000) > 0.75
    level = pig().from_dict({"banked": [0, 0], "stake": 4})
    assert trained.assess(level).chances[0] > 0.7


def test_a_python_rival_takes_every_seat_but_one_and_the_run_repeats():
    seats = set()

    def coin(state, rng):
        seats.add(state.player)
        return rng.choice(state.legal_actions())

    runs = [ps.train(pig(players=3), games=70, against=coin, workers=n, **NOTHING) for n in (1, 2)]
    assert seats == {0, 1, 2} and runs[0].network.checksum == runs[1].network.checksum


def test_a_rival_that_fails_stops_the_run():
    with pytest.raises(AgentError, match="ZeroDivisionError") as caught:
        ps.train(pig(), games=10**6, against=lambda state, rng: 1 / 0, **NOTHING)
    assert pig().from_dict(caught.value.position).legal_actions() == [0, 1]


@pytest.mark.parametrize(
    ("game", "how", "message"),
    [
        ("gods", {"minutes": 1, "games": 1}, "not both"),
        ("gods", {"minutes": float("nan")}, "minutes must be"),
        ("gods", {"games": 0}, "games must be"),
        ("gods", {"setup": []}, "number of setups"),
        ("gods", {"start": "no-such.npz"}, "cannot read no-such.npz"),
        ("gods", {"start": ""}, "cannot read"),
        ("gods", {"against": "heurstic"}, "did you mean"),
        ("sprout", {"against": "random"}, "nobody to train against"),
    ],
)
def test_a_bad_request_is_refused(game, how, message):
    with pytest.raises(ps.InputError, match=message):
        ps.train(game, **how)


@pytest.mark.ci
def test_the_examples_of_the_manual_run(tmp_path, monkeypatch):
    page = (Path(__file__).parents[2] / "docs/learning.md").read_text(encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    commands, code = (
        re.search(rf"```{kind}\n(.*?)```", page, re.DOTALL)[1] for kind in ("sh", "python")
    )
    assert [main(line.split()[1:]) for line in commands.splitlines()] == [0, 0]
    exec(code, {})


def test_a_share_of_the_games_can_be_against_an_agent():
    asked = []

    def rival(state, rng):
        asked.append(state.round)
        return state.legal_actions()[0]

    def decisions(share, setups=None):
        asked.clear()
        ps.train("gods", setups, games=64, against=rival, against_share=share, workers=1)
        return len(asked)

    short = {"turns": 1}
    assert decisions(0, short) == 0 < 0.3 < decisions(0.5, short) / decisions(1, short) < 0.7
    assert ps.train("sprout", games=8, against="random", against_share=0.5).network.history
    with pytest.raises(ps.InputError, match="only with an agent"):
        ps.train("gods", games=64, against_share=0.5)


@pytest.mark.parametrize("name", ["forests", "gods", "sprout"])
def test_the_learners_version_rises_with_any_change_to_what_it_learns(name):
    """Studies key their networks by it. If this fails, raise it, and then write the new values."""
    known = {"forests": "905d6c77", "gods": "b45b5152", "sprout": "fb3a6fe6"}
    trained = ps.train(name, games=72, workers=1)
    assert (training.VERSION, trained.network.checksum[:8]) == (4, known[name])
