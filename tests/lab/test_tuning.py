import pandas as pd
import pytest

import pangaia_sim as ps
from pangaia_sim.cli import main
from pangaia_sim.cli.options import setup_keys
from pangaia_sim.lab.tuning import search

DESIGN = {
    "game": "pig",
    "agents": ["random"],
    "second_agents": ["uct:sims=4"],
    "games": 100,
    "second_games": 40,
    "trials": 16,
    "ranges": {"goal": [1, 100]},
    "target": {"rounds": 5},
}


def test_the_winner_reaches_the_target_on_fresh_deals():
    tuned = ps.tune(DESIGN)
    assert ps.simulate(tuned.game, "random", 2000, seed=9)["rounds"].mean() == pytest.approx(
        5, 0.15
    )
    checks = tuned.checks.set_index(["check", "variant"])
    assert checks.loc["check", "unchanged"]["off"]
    assert checks.loc["second", "tuned"]["lineup"] == "uct:sims=4"
    searched, fresh = (ps.simulate(tuned.game, "random", 400, seed)["rounds"] for seed in (0, 1))
    assert checks.loc["check", "tuned"]["value"] == fresh.mean() != searched.mean()


def test_few_setups_are_all_tried_and_a_miss_is_admitted():
    design = DESIGN | {"ranges": {}, "choices": {"goal": [1, 2]}, "target": {"even_seats": True}}
    tuned = ps.tune(design)
    assert tuned.trials["setup.goal"].tolist() == [1, 2]
    assert "  It clearly misses the target." in tuned.findings


def test_a_cost_for_each_change_can_keep_the_setup_as_it_is():
    design = DESIGN | {"ranges": {"goal": [48, 52]}, "target": {"win_rate": 0.9, "seat": 0}}
    assert ps.tune(design | {"change_cost": 1}).changes == {}


def test_a_search_goes_on_where_it_stopped_and_writes_a_setup_file(tmp_path, monkeypatch):
    measure, measured = search._distance, []

    def distance(space, changes, workers):
        measured.append(changes)
        if len(measured) == 13:
            raise KeyboardInterrupt
        return measure(space, changes, workers)

    unbroken = ps.tune(DESIGN)
    monkeypatch.setattr(search, "_distance", distance)
    monkeypatch.setattr(search.Report, "save", lambda *_: None)
    with pytest.raises(KeyboardInterrupt):
        ps.tune(DESIGN, tmp_path)
    pd.testing.assert_frame_equal(ps.tune(DESIGN, tmp_path).trials, unbroken.trials)
    assert len(measured) == unbroken.trials["setup.goal"].nunique() + 1
    assert ps.make("pig", **setup_keys(tmp_path / "tuned.toml", None)) == unbroken.game
    with pytest.raises(ps.InputError, match="holds another study"):
        ps.tune(DESIGN | {"target": {"rounds": 6}}, tmp_path)
    with pytest.raises(ps.InputError, match="holds a tuning"):
        ps.report(tmp_path)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"ranges": {"gaol": [1, 5]}}, "did you mean 'goal'"),
        ({"ranges": {"goal": [1, 500]}}, "goal = 500.*from 1 to 100"),
        ({"ranges": {"goal": [1, 2, 3]}}, "its least and its most"),
        ({"ranges": {}, "choices": {"goal": range(10_001)}}, "the limit is 10,000"),
        ({"ranges": {}}, "keys to search"),
        ({"ranges": {"players": [2, 3]}}, "players cannot be searched"),
        ({"target": {}}, "give even_seats"),
        ({"target": {"win_rate": 0.5}}, "whose win_rate"),
        ({"target": {"win_rate": 0.5, "seat": 2}}, "seat must be from 0 to 1"),
        ({"second_agents": ["utc"]}, "did you mean 'uct'"),
    ],
)
def test_a_fault_is_named_before_the_search(tmp_path, change, cause):
    with pytest.raises(ps.InputError, match=cause):
        ps.tune(DESIGN | change, tmp_path / "out")
    assert not (tmp_path / "out").exists()


@pytest.mark.ci
def test_the_command_tunes_a_shared_win_rate(tmp_path, capsys):
    (file := tmp_path / "a.toml").write_text(
        'game = "sprout"\ngames = 200\nsecond_agents = ["random"]\n'
        "[ranges]\nwins_needed = [15, 24]\n[target]\nwin_rate = 0\n"
    )
    assert main(["tune", str(file), "--out", str(tmp_path)]) == 0
    assert "wins_needed = 24" in capsys.readouterr().out
    assert len(list(tmp_path.glob("*/report.html"))) == 2
