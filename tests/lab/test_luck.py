"""Win rates with the luck taken out."""

import _thread
import threading

import numpy as np
import pandas as pd
import pytest

import pangaia_sim as ps
from pangaia_sim.cli import main
from pangaia_sim.lab.estimates import means
from pangaia_sim.lab.play import luck
from pangaia_sim.lab.replay import record_from_results


def first_seat(results, by=()):
    return ps.win_rates(results[results["seat"] == 0], list(by))


def test_adjusted_intervals_are_unbiased_narrower_and_cover():
    results = ps.simulate("gods", "heuristic", 9000, 1, setup={"turns": 10}, luck=True)
    truth = first_seat(ps.simulate("gods", "heuristic", 40_000, 2, setup={"turns": 10})).iloc[0]
    whole = first_seat(results).iloc[0]
    margin = whole.adjusted_high - whole.adjusted + truth.high - truth.win_rate
    assert abs(whole.adjusted - truth.win_rate) < margin < 0.015
    runs = first_seat(results.assign(run=results["game_id"] // 45), ["run"])
    assert runs["adjusted"].std() < 0.75 * runs["win_rate"].std()
    covered = (runs["adjusted_low"] < truth.win_rate) & (truth.win_rate < runs["adjusted_high"])
    assert 0.93 <= covered.mean() < 1


@pytest.mark.parametrize(
    ("name", "setup"),
    [("forests", {"players": 3, "blessings": True}), ("sprout", {"difficulty": "harsh"})],
)
def test_luck_comes_to_nothing_over_many_games(name, setup):
    results = ps.simulate(name, "heuristic:epsilon=0.1", 400, 1, setup=setup, luck=True)
    found = means(results, "luck", "seat", confidence=0.999)
    assert ((found["low"] < 0) & (found["high"] > 0)).all()
    assert results["luck"].corr(results["win"]) > 0.1


def test_it_changes_no_game_and_is_the_same_from_stored_moves_on_any_workers(tmp_path):
    run = ("gods", ["heuristic", "random"], 12, 1)
    recorded, lucky = ps.simulate(*run, record=True), ps.simulate(*run, workers=1, luck=True)
    pd.testing.assert_frame_equal(lucky.drop(columns="luck"), recorded)
    assert ps.with_luck(recorded[::-1], workers=2)["luck"][::-1].equals(lucky["luck"])
    for name in ("results.csv", "results.parquet"):
        ps.save_results(lucky, tmp_path / name)
        pd.testing.assert_frame_equal(ps.load_results(tmp_path / name), lucky)
    assert "adjusted" not in ps.win_rates(pd.concat([lucky, recorded]))


def test_a_review_finds_the_luck_that_the_results_have():
    results = ps.simulate("gods", "heuristic", 1, 3, setup={"turns": 2}, luck=True)
    found = ps.review(record_from_results(results, 0), judge="net:release=2").luck
    assert found == pytest.approx(results["luck"].tolist(), abs=1e-3) and any(found)


def test_ctrl_c_is_heard_while_luck_is_measured(monkeypatch):
    """As on Windows, `interrupt_main` does not wake a thread that waits."""
    results, asarray, nap = ps.simulate("gods", "random", 200, record=True), np.asarray, []
    ps.with_luck(results.head(2))

    def slowly(make):
        def made(*given, **keywords):
            if threading.current_thread() is not threading.main_thread():
                nap.append(threading.Event().wait(0.01))
                if len(nap) == 10:
                    _thread.interrupt_main()
            return make(*given, **keywords)

        return made

    monkeypatch.setattr(np, "array", slowly(np.array))
    monkeypatch.setattr(np, "asarray", slowly(asarray))
    with pytest.raises(KeyboardInterrupt):
        ps.with_luck(results, workers=1)
    assert len(nap) < 200


def test_each_setup_of_a_study_is_judged_by_its_own_rules():
    design = {"game": "gods", "games": 6, "agents": "heuristic", "sweep": {"players": [2, 3]}}
    results = ps.with_luck(ps.study(design))
    alone = ps.simulate("gods", "heuristic", 6, setup={"players": 3}, luck=True)
    assert np.array_equal(results.loc[results["players"] == 3, "luck"], alone["luck"])


@pytest.mark.parametrize(
    ("moves", "cause"),
    [(None, "made with record"), ("7 x", "damaged"), ("0", "whole game"), ("9999", "whole game")],
)
def test_missing_or_damaged_moves_are_refused(moves, cause):
    with pytest.raises(ps.InputError, match=cause):
        ps.with_luck(ps.simulate("gods", "random", 1).assign(moves=moves))


@pytest.mark.parametrize(
    ("arguments", "shown"),
    [
        ("gods -a mcts:sims=8 --games 4", True),
        ("gods -a mcts:sims=8 --games 4 --no-luck", False),
        ("gods -a mcts:sims=8 --games 3", False),
        ("gods -a heuristic --games 4", False),
        ("gods -a heuristic --games 4 --luck", True),
        ("forests -a mcts:sims=8 --games 4", False),
    ],
)
def test_the_command_takes_it_out_where_that_pays(arguments, shown, capsys, monkeypatch):
    monkeypatch.setattr(luck, "LEAST_GAMES", 4)
    main(["simulate", *arguments.split()])
    assert ("without luck" in capsys.readouterr().out) == shown
