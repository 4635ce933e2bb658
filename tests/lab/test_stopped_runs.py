"""A run that is stopped, or whose file cannot be written, keeps the deals that it finished."""

import _thread
import contextlib
import errno
import os
import signal
import threading
from pathlib import Path

import pandas as pd
import pytest

import pangaia_sim as ps
from pangaia_sim.cli import main
from pangaia_sim.lab.play import arena
from pangaia_sim.lab.store import spreadsheets
from tests.lab.test_results_files import assert_same

AGENTS = ["uct:sims=20", "random", "random:name=b"]
FLAGS = ["pig", "--set=players=3", "--workers=2", *(f"--agent={agent}" for agent in AGENTS)]


@pytest.fixture(autouse=True)
def _folder(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)


def on_progress(monkeypatch, command, happen):
    """Have something happen once, when the command's first deal or two are over."""
    ended = [0]

    def advance(games):
        ended.append(ended[-1] + games)
        if ended[-2] < 30 <= ended[-1]:
            happen()

    bar = f"pangaia_sim.cli.commands.{command}.progress_bar"
    monkeypatch.setattr(bar, lambda *_: contextlib.nullcontext(advance))


def ctrl_c():
    signal.raise_signal(signal.SIGINT)


@pytest.mark.parametrize("name", ["a.parquet", "a.csv"])
def test_a_stopped_simulate_saves_what_a_shorter_one_would(name, monkeypatch, capsys):
    on_progress(monkeypatch, "simulate", ctrl_c)
    assert main(["simulate", *FLAGS, "--games=1000000", "--record", "--out", name]) == 130
    kept, told = ps.load_results(name), capsys.readouterr()
    games = kept["game_id"].nunique()
    assert_same(kept, ps.simulate("pig", AGENTS, games, record=True))
    assert f"{games:,} games" in told.err and f"in {name}" in told.err
    assert "Win rate by agent" in told.out


def test_a_terminated_tournament_leaves_an_earlier_file_alone(monkeypatch, capsys):
    Path("a.csv").write_text("earlier")
    on_progress(monkeypatch, "tournament", lambda: signal.raise_signal(signal.SIGTERM))
    before = signal.signal(signal.SIGTERM, lambda *_: pytest.fail("the process would have died"))
    try:
        assert main(["tournament", *FLAGS, "--games=1000000", "--out=a.csv"]) == 130
    finally:
        signal.signal(signal.SIGTERM, before)
    assert "in a-stopped-1.csv" in capsys.readouterr().err
    assert Path("a.csv").read_text() == "earlier"
    assert set(ps.load_results("a-stopped-1.csv").groupby("deal")["game_id"].nunique()) == {6}


def test_a_stopped_python_agent_leaves_the_first_deals_and_not_the_shortest():
    def lasting(decisions):
        left = iter(range(decisions))

        def first(state, rng):
            next(left)
            return state.legal_actions()[0]

        return [first, "random"]

    whole = ps.simulate("pig", lasting(10**9), 100, record=True)
    decisions = whole.loc[whole["agent"] == "first", "seat_decisions"].sum()
    with pytest.raises(ps.InputError, match="Finished") as stop:
        ps.simulate("pig", lasting(decisions * 9 // 10), 100, record=True)
    kept = stop.value.results
    assert 0 < len(kept) < len(whole)
    assert_same(kept, whole.head(len(kept)))


def test_results_that_a_full_disk_refuses_are_saved_elsewhere(monkeypatch, capsys):
    fsync = os.fsync

    def full(file):
        if list(Path("full").glob(".draft-*")):
            raise OSError(errno.ENOSPC, "No space left on device")
        fsync(file)

    monkeypatch.setattr(os, "fsync", full)
    Path("a-rescued-1.parquet").write_text("mine")
    assert main(["simulate", *FLAGS, "--games=6", "--out=full/a.csv"]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert "No space left" in line and str(Path("full/a.csv")) in line
    assert line.endswith("a-rescued-2.parquet")
    assert_same(ps.load_results("a-rescued-2.parquet"), ps.simulate("pig", AGENTS, 6))


def test_results_too_large_for_a_csv_are_saved_as_parquet(monkeypatch, capsys):
    monkeypatch.setattr(spreadsheets, "MAX_CSV_BYTES", 1300)  # Too much to refuse before play.
    assert main(["simulate", *FLAGS, "--games=6", "--out=a.csv"]) == 2
    assert "a-rescued-1.parquet" in capsys.readouterr().err
    assert len(ps.load_results("a-rescued-1.parquet")) == 18


def test_ctrl_c_does_not_break_off_the_saving(monkeypatch):
    to_csv = pd.DataFrame.to_csv
    monkeypatch.setattr(pd.DataFrame, "to_csv", lambda *a, **k: ctrl_c() or to_csv(*a, **k))
    assert main(["simulate", *FLAGS, "--games=6", "--out=a.csv"]) == 0
    assert len(ps.load_results("a.csv")) == 18


def test_ctrl_c_is_heard_while_threads_play_beside_a_python_agent(monkeypatch):
    """As on Windows, `interrupt_main` does not wake a thread that waits."""
    stopped = []

    def play_until_stopped(worker, first, last):
        nap = threading.Event()
        nap.wait(0.3)  # For the main thread to begin its wait.
        _thread.interrupt_main()
        stopped.append(any(nap.wait(0.01) or worker.match.stop for _ in range(1000)))

    monkeypatch.setattr(arena._Worker, "play", play_until_stopped)
    with pytest.raises(KeyboardInterrupt):
        ps.simulate("pig", [lambda state, rng: 0, "random"], 2, workers=1)
    assert stopped == [True]
