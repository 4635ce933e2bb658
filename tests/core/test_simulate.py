import io
import os
import signal
import subprocess
import sys
import threading

import numpy as np
import pandas as pd
import pytest

import pangaia_sim as ps
from pangaia_sim.cli import main, run_script
from pangaia_sim.games import GAMES
from pangaia_sim.lab.play import arena

COLUMNS = "game_id setup_id lineup deal seat agent players score win truncated rounds decisions"


@pytest.mark.parametrize("name", GAMES)
def test_the_table_depends_on_the_seed_and_not_on_the_workers(name):
    def run(seed, workers):
        agents = ["heuristic", "mcts:sims=4", "random"]
        return ps.simulate(name, agents, games=24, seed=seed, workers=workers, record=True)

    results = run(1, 1)
    assert list(results.columns[:12]) == COLUMNS.split()
    pd.testing.assert_frame_equal(results, run(1, 2))
    assert not set(results.deal) & set(run(2, 2).deal)


@pytest.mark.parametrize(
    ("agents", "asked", "played", "per_deal"),
    [("hrr", 4, 6, 3), ("hrhr", 7, 12, 6), ("hh", 3, 3, 1)],
)
def test_agents_change_seats_on_shared_deals_with_no_seating_twice(agents, asked, played, per_deal):
    names = [{"h": "heuristic", "r": "random"}[letter] for letter in agents]
    results = ps.simulate("forests", names, games=asked)
    games = results.groupby("game_id").agg(deal=("deal", "first"), seating=("agent", "".join))
    assert len(games) == played
    assert not games.duplicated().any()
    assert set(games.groupby("deal").size()) == {per_deal}


def test_tied_wins_are_split():
    results = ps.simulate("forests", "random", games=300, setup={"players": 3, "max_rounds": 1})
    assert np.allclose(results.groupby("game_id").win.sum(), 1)
    assert {0, 0.5, 1} <= set(results.win)
    assert results.truncated.all()


@pytest.mark.parametrize("name", GAMES)
def test_recorded_moves_replay_to_the_results(name, monkeypatch):
    monkeypatch.setattr(arena, "MOVES_ROOM", 7)  # So that games break off, and go on.
    game = ps.make(name)
    for _, rows in ps.simulate(game, ["heuristic", "random"], 6, record=True).groupby("game_id"):
        state, moves = game.new(rows.deal.iloc[0]), rows.moves.iloc[0].split()
        for move in moves:
            state.apply(int(move))
        assert state.over
        assert state.scores().tolist() == rows.score.tolist()
        assert state.wins().tolist() == rows.win.tolist()
        assert len(moves) == rows.decisions.iloc[0] == rows.seat_decisions.sum()


def test_leads_are_followed_round_by_round():
    game = ps.make("forests")
    results = ps.simulate(game, "heuristic", 20, record=True)
    assert results.lead_changes.max() > 1
    for _, rows in results.groupby("game_id"):
        state, gaps = game.new(rows.deal.iloc[0]), []
        for move in rows.moves.iloc[0].split():
            before = max(state.round, 1)
            state.apply(int(move))
            if state.round > before or state.over:
                gaps.append(int(np.diff(state.scores())[0]))
        leaders = np.sign([gap for gap in gaps if gap])
        assert rows.lead_changes.iloc[0] == np.count_nonzero(np.diff(leaders))
        assert rows.deficit.tolist() == [max(0, *gaps), -min(0, *gaps)]


def test_forests_points_add_up_to_the_score():
    setup = {"players": 3, "achievements": True, "blessings": True}
    results = ps.simulate("forests", "heuristic", 200, setup=setup)
    parts = results[["life", "secret", "slot_points", "achievement_points"]]
    assert (parts.sum(axis=1) == results.score).all()
    assert (parts.max() > 0).all()
    assert (results.trails + results.stars + results.peaks == results.rituals_played).all()


def test_the_forests_heuristic_beats_random_and_wins_solo():
    duel = ps.simulate("forests", ["heuristic", "random"], 200)
    assert duel[duel.agent == "heuristic"].win.mean() >= 0.99
    solo = ps.simulate("forests", "heuristic", 200, setup={"players": 1})
    won = solo[solo.win == 1]
    assert 100 < len(won) < 200
    assert (won.treetops_bound == 6).all()
    assert ((solo.title == "untitled") == (solo.defeat != "undefeated")).all()


@pytest.mark.skipif(os.name != "posix", reason="sends a signal")
def test_ctrl_c_ends_a_long_run():
    ps.simulate("forests", "uct:sims=1", games=1)
    sent = threading.Event()

    def interrupt(games):
        if not sent.is_set():
            sent.set()
            signal.raise_signal(signal.SIGINT)

    threads = threading.active_count()
    with pytest.raises(KeyboardInterrupt):
        ps.simulate("forests", "uct:sims=100000", games=1000, progress=interrupt)
    assert threading.active_count() == threads


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("simulat forests", "did you mean 'simulate'"),
        ("simulate forest -a random", "did you mean 'forests'"),
        ("simulate forests -a mtcs", "did you mean 'mcts'"),
        ("simulate forests -a mcts:sim=3", "did you mean 'sims'"),
        ("simulate forests -a random --set player=3", "did you mean 'players'"),
        ("simulate forests -a random --set players", "KEY=VALUE"),
        ("simulate forests -a random -a random --set players=3", "2 agents for 3 players"),
        ("simulate forests -a random --games 0", "games must be"),
        ("simulate forests -a random --games many", "'many'"),
        ("simulate forests -a random --games 1e1", "'1e1'"),
        ("simulate forests -a random:name=\udcff", "not UTF-8 text"),
        ("bench --seconds 1,5", "'1,5'"),
        ("simulate forests -a random --setup missing.toml", "cannot read missing.toml"),
        ("bench chess", "unknown game"),
    ],
)
def test_the_command_line_answers_bad_input_with_one_line(arguments, message, capsys):
    assert main(arguments.split()) != 0
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line


def test_a_script_answers_bad_input_as_the_command_does(monkeypatch, capsys):
    def script(games: int = 1):
        ps.simulate("forests", games=games)

    for given, told in (("1e1", "'1e1'"), ("0", "not 0")):
        monkeypatch.setattr(sys, "argv", ["script", f"--games={given}"])
        with pytest.raises(SystemExit, match="2"):
            run_script(script)
        (line,) = capsys.readouterr().err.splitlines()
        assert line.startswith("error: ")
        assert told in line


def test_a_name_that_the_output_cannot_encode_is_spelt_out(monkeypatch):
    pipe = io.TextIOWrapper(io.BytesIO(), "cp1252", write_through=True)
    monkeypatch.setattr(sys, "stdout", pipe)
    assert main(["simulate", "forests", "-a", "random:name=\u6728", "--games=1"]) == 0
    assert rb"\u6728" in pipe.buffer.getvalue()


def imports_and_output(*arguments):
    command = [sys.executable, "-X", "importtime", "-m", "pangaia_sim", *arguments]
    ended = subprocess.run(command, capture_output=True, text=True, check=True)
    return {line.split("|")[-1].strip() for line in ended.stderr.splitlines()}, ended


def test_help_imports_neither_numba_nor_pandas():
    modules, ended = imports_and_output("--help")
    assert "simulate" in ended.stdout
    assert "typer" in modules
    assert not modules & {"numba", "pandas", "numpy"}


def test_a_second_start_compiles_nothing_and_loads_one_game():
    ps.simulate("forests", "heuristic", games=1)
    modules, ended = imports_and_output("simulate", "forests", "-a", "heuristic", "--games", "10")
    assert "compiling" not in ended.stderr
    assert "%" in ended.stdout
    assert "pangaia_sim.games.forests.rules.rituals" in modules
    assert not modules & {"pangaia_sim.games.gods.state", "matplotlib", "scipy.stats", "torch"}


def test_record_must_be_a_truth_value():
    with pytest.raises(ValueError, match="record must be True or False"):
        ps.simulate("forests", "random", games=1, record="False")
