import itertools
import shutil

import pandas as pd
import pytest

import pangaia_sim as ps
from pangaia_sim.cli import main
from pangaia_sim.cli.options import setup_keys
from pangaia_sim.lab.studies.tuning import trials, tune
from tests.lab.test_studies import games_in
from tests.release.kept import STORED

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


@pytest.fixture
def no_reports(monkeypatch):
    monkeypatch.setattr(tune, "report", lambda *_: None)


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


def test_no_setup_is_tried_twice():
    design = DESIGN | {"games": 10, "second_games": 2, "trials": 40, "ranges": {"goal": [1, 42]}}
    tried = ps.tune(design).trials
    assert tried["setup.goal"].nunique() == len(tried) == 40


def test_a_searched_value_holds_when_another_key_moves_its_default():
    usual = ps.make("sprout").setup.wins_needed
    assert ps.make("sprout", challenges=30).setup.wins_needed != usual
    tuned = ps.tune({
        "game": "sprout", "agents": "random", "second_agents": "random", "games": 2,
        "second_games": 2, "choices": {"challenges": [30], "wins_needed": [usual]},
        "target": {"win_rate": 0.5},
    })  # fmt: skip
    assert tuned.game.setup.wins_needed == usual


def test_a_file_that_its_user_edited_is_kept(tmp_path, no_reports):
    design = DESIGN | {"trials": 2, "second_games": 2}
    ps.tune(design, tmp_path)
    (tmp_path / "tuned.toml").write_text("# Mine.")
    with pytest.warns(UserWarning, match="tuned.toml"):
        ps.tune(design, tmp_path)
    assert "# Mine." in [path.read_text() for path in tmp_path.glob("*/tuned.toml")]


def test_seats_are_tuned_between_equal_agents_only():
    design = DESIGN | {"trials": 1, "second_games": 2, "target": {"even_seats": True}}
    with pytest.raises(ps.InputError, match="equal agents"):
        ps.tune(design | {"agents": ["uct:sims=8", "random"]})
    assert len(ps.tune(design | {"agents": ["random:name=A", "random:name=B"]}).trials) == 1


@pytest.mark.ci
def test_a_stored_tuning_with_cyclic_seatings_says_that_it_is_biased(tmp_path):
    old = shutil.copytree(STORED / "tunings" / "gods-3-mixed", tmp_path / "old")
    assert "biased" in str(ps.tune(STORED / "tunings" / "gods-3-mixed.toml", old).findings)


def test_a_cost_for_each_change_can_keep_the_setup_as_it_is():
    design = DESIGN | {"ranges": {"goal": [48, 52]}, "target": {"win_rate": 0.9, "seat": 0}}
    assert ps.tune(design | {"change_cost": 1}).changes == {}


def test_a_search_goes_on_where_it_stopped_and_writes_a_setup_file(
    tmp_path, monkeypatch, no_reports, played
):
    measure, calls = trials.measure, itertools.count(1)

    def stopping(*given):
        if next(calls) == 13:
            raise KeyboardInterrupt
        return measure(*given)

    unbroken = ps.tune(DESIGN)
    games = games_in(played)
    monkeypatch.setattr(trials, "measure", stopping)
    with pytest.raises(KeyboardInterrupt):
        ps.tune(DESIGN, tmp_path)
    pd.testing.assert_frame_equal(ps.tune(DESIGN, tmp_path).trials, unbroken.trials)
    assert games_in(played) == games
    assert ps.make("pig", **setup_keys(tmp_path / "tuned.toml", None)) == unbroken.game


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
        ({"second_agents": []}, "second_agents.*0 agents"),
        ({"second_agents": ["random", "random", "uct"]}, "second_agents.*3 agents for 2 players"),
    ],
)
def test_a_fault_is_named_before_the_search(tmp_path, change, cause):
    with pytest.raises(ps.InputError, match=cause):
        ps.tune(DESIGN | change, tmp_path / "out")
    assert not (tmp_path / "out").exists()


@pytest.mark.ci
def test_the_command_tunes_a_shared_win_rate(tmp_path, capsys):
    (file := tmp_path / "a.toml").write_text(
        'game = "sprout"\nagents = "heuristic"\ngames = 200\nsecond_agents = ["random"]\n'
        "[ranges]\nwins_needed = [15, 24]\n[target]\nwin_rate = 0\n"
    )
    assert main(["tune", str(file), "--out", str(tmp_path)]) == 0
    assert "wins_needed = 24" in capsys.readouterr().out
    assert len(list(tmp_path.glob("*/report.html"))) == 2
