"""Which games keep their moves, and that a report needs no more than those."""

from pathlib import Path

import pandas as pd
import pytest

import pangaia_sim as ps
from pangaia_sim.lab.play import arena, moves
from pangaia_sim.lab.play.simulation import Lineup
from pangaia_sim.lab.replay import record_from_results
from pangaia_sim.lab.reports import document

SHORT = {"turns": 4}


def first(state, rng):
    return state.legal_actions()[0]


def with_moves(results):
    return results.loc[results["moves"] != "", "game_id"].unique().tolist()


@pytest.fixture
def few(monkeypatch):
    monkeypatch.setattr(moves, "FIRST_GAMES", 5)


def test_the_first_whole_deals_keep_their_moves_however_a_run_is_cut(few):
    agents = ["random", "random:name=b"]
    results, recorded = (ps.simulate("pig", agents, 12, record=all_) for all_ in (False, True))
    assert with_moves(results) == list(range(6)) and with_moves(recorded) == list(range(12))
    pd.testing.assert_frame_equal(results.head(12), recorded.head(12))
    lineup = Lineup(ps.make("pig"), agents)
    parts = [lineup.play(0, start, 4, workers=2) for start in (0, 4, 8)]
    pd.testing.assert_frame_equal(pd.concat(parts, ignore_index=True), results)
    assert with_moves(ps.tournament("pig", agents, 12).results) == list(range(6))


@pytest.mark.parametrize("agent", [first, "net", "net:never=wall", "uct:ms=0.01"])
def test_every_game_of_an_agent_that_may_not_repeat_it_keeps_its_moves(few, agent):
    assert with_moves(ps.simulate("gods", [agent, "random"], 10, setup=SHORT)) == list(range(10))


def test_luck_keeps_no_more_moves_than_were_asked_for(few):
    results = ps.simulate("gods", "random", 8, setup=SHORT, luck=True)
    assert with_moves(results) == list(range(5)) and results["luck"].all()


def test_a_report_plays_no_game_and_watches_those_that_have_moves(few, monkeypatch, tmp_path):
    results = ps.simulate("gods", ["heuristic", "random"], 60, setup=SHORT)
    monkeypatch.setattr(arena, "play", lambda *_, **__: pytest.fail("it played"))
    monkeypatch.setattr(document.Report, "plot", lambda report, name: name)
    monkeypatch.setattr(document, "save_plot", lambda name, path: path.write_text(name))
    monkeypatch.setattr(document, "laid_out", lambda figure: figure)
    monkeypatch.setattr(document, "as_svg", lambda figure: b"")
    assert len(ps.report(results, tmp_path).tables["points_by_source_seat_and_round"])
    watched = pd.read_csv(tmp_path / "games_to_watch.csv")
    assert watched["game_id"].max() < 6
    for deal, command in zip(watched["deal"], watched["command"], strict=True):
        assert ps.GameRecord.load(tmp_path / command.split()[-1]).deal == deal


def test_results_without_moves_give_the_same_report_if_their_agents_repeat_them():
    results = ps.simulate("gods", ["heuristic", "random"], 20, setup=SHORT)
    name, old = "points_by_source_seat_and_round", results.drop(columns="moves")
    assert name not in ps.report(old).tables  # Only for an earlier release's is a game played.
    old.attrs["pangaia"]["format"] = 1
    pd.testing.assert_frame_equal(ps.report(old).tables[name], ps.report(results).tables[name])
    old.attrs["pangaia"]["setups"][0]["agents"]["heuristic"]["epsilon"] = 1.0
    assert not len(ps.report(old).tables.get(name, ()))


def test_a_game_that_its_network_can_no_longer_repeat_is_refused_in_one_line():
    old = ps.simulate("gods", ["net", "random"], 2, setup=SHORT).drop(columns="moves")
    old.attrs["pangaia"]["setups"][0]["agents"]["net"]["checksum"] = "0" * 16
    old.attrs["pangaia"]["format"] = 1
    with pytest.raises(ps.InputError, match=r"^game 1: it has no moves, and cannot be[^\n]*\Z"):
        record_from_results(old, 1)
    assert ps.report(old).verdict


def test_a_report_loads_only_the_first_moves_of_a_large_file(monkeypatch, tmp_path):
    results, path = ps.simulate("pig", "random", 30), Path(tmp_path, "a.parquet")
    ps.save_results(results, path)
    monkeypatch.setattr(document, "GAMES_WITH_MOVES", 4)
    expected = results.assign(moves=results["moves"].where(results["game_id"] < 4, ""))
    pd.testing.assert_frame_equal(ps.report(path).evidence.results, expected)
