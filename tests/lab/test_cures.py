"""From an uneven game to a cure: the smallest house rule, confirmed by players who adapt."""

import itertools

import numpy as np
import pandas as pd
import pytest

import pangaia_sim as ps
from pangaia_sim.cli import main
from pangaia_sim.core.labels import seat_name
from pangaia_sim.lab.store import jobs
from pangaia_sim.lab.studies.running import plan_of
from pangaia_sim.lab.studies.tuning import checks, trials, tune

SEATS = {
    "game": "gods", "agents": "random", "second_agents": "random", "games": 2, "second_games": 2,
    "setup": {"players": 4, "turns": 2}, "trials": 20,
    "ranges": {f"extra_points.{seat}": [0, 20] for seat in (2, 3, 4)},
    "target": {"even_seats": True, "tolerance": 0.02},
}  # fmt: skip
POINTS = {
    "game": "gods", "trials": 8, "ranges": {"extra_points.2": [0, 20]},
    "target": {"even_seats": True, "tolerance": 0.02},
}  # fmt: skip


@pytest.fixture(autouse=True)
def no_reports(monkeypatch):
    monkeypatch.setattr(tune, "report", lambda *_: None)


def made_up(changes, lacking, worth):
    """The measures of a game whose later seats lack so many points, each of so much worth."""
    points = [changes.get(f"extra_points.{seat + 2}", 0) for seat in range(len(lacking))]
    strengths = np.exp(worth * np.array([0, *np.subtract(points, lacking)]))
    rates, goal = strengths / strengths.sum(), 1 / len(strengths)
    gaps = abs(rates - goal)
    return pd.DataFrame({
        "aim": "even_seats", "goal": goal, "value": rates, "miss": rates - goal, "games": 1,
        "measure": [f"the {seat_name(seat)}'s win rate" for seat in range(len(rates))],
        "excess": np.maximum(gaps - 0.02, 0), "most": 0.02, "has_goal": True, "compared": True,
        "unit": "share", "who": "net", "skill": None,
        "low": rates - 0.005, "high": rates + 0.005, "off": gaps > 0.025, "met": gaps < 0.015,
    })  # fmt: skip


def with_trials(monkeypatch, lacking, worth):
    def measure(space, store, changes):
        return made_up(changes, lacking, worth)["miss"].tolist()

    monkeypatch.setattr(trials, "measure", measure)


def with_checks(monkeypatch, lacking, worth, faults=()):
    """Return the list of the points that adapted players are asked about."""
    asked = []

    def checked(space, store, name, plan, kept=True):
        changes = plan.design.variants["tuned"]
        asked.extend([changes["extra_points.2"]] if plan.adapt and plan.design.skills == [] else [])
        both = [
            made_up(one, lacking, worth).assign(setup_id=n) for n, one in enumerate(({}, changes))
        ]
        return checks.Check(name, changes, plan, None, pd.concat(both), list(faults))

    monkeypatch.setattr(checks, "checked", checked)
    return asked


def test_the_smallest_of_nine_thousand_house_rules_is_found_in_twenty_trials(monkeypatch):
    with_trials(monkeypatch, [5, 8, 13], 0.12)
    found = tuple(ps.tune(SEATS).changes.values())

    def is_fair(points):
        strengths = np.exp(0.12 * (np.array([0, *points]) - [0, 5, 8, 13]))
        return abs(strengths / strengths.sum() - 0.25).max() < 0.02

    fair = list(filter(is_fair, itertools.product(range(21), repeat=3)))
    assert found in fair and sum(found) == min(map(sum, fair)) < 5 + 8 + 13


@pytest.mark.parametrize(("adapted", "asked"), [(5, [5]), (4, [5, 4]), (11, [5, 11])])
def test_a_winner_that_adapted_players_refute_gives_way_to_a_neighbour(monkeypatch, adapted, asked):
    with_trials(monkeypatch, [5], 0.2)
    points = with_checks(monkeypatch, [adapted], 0.2)
    tuned = ps.tune(POINTS)
    assert (tuned.changes, tuned.confirmed) == ({"extra_points.2": adapted}, True)
    assert points[0] == asked[0] and points[-1] == asked[-1] and len(points) <= len(asked) + 1
    assert tuned.findings[-1].startswith("Confirmed")


@pytest.mark.parametrize(("lacking", "faults"), [(4.5, ()), (5, ["They have not levelled off."])])
def test_a_tuning_says_so_if_no_setup_holds(monkeypatch, lacking, faults):
    with_trials(monkeypatch, [5], 0.4)
    with_checks(monkeypatch, [lacking], 0.4, faults)
    tuned = ps.tune(POINTS)
    assert not tuned.confirmed and tuned.findings[-1].startswith("Not confirmed")
    assert tuned.changes["extra_points.2"] in (4, 5)


def test_a_tuning_that_names_no_agent_searches_quickly_and_ends_with_adapted_players(
    tmp_path, monkeypatch, trained
):
    monkeypatch.setitem(jobs.USUAL_GAMES, "gods", 64)
    monkeypatch.setattr(checks, "MOST_CHECKED", 1)
    monkeypatch.setattr("pangaia_sim.lab.studies.adapting.MATCH_GAMES", 4)
    monkeypatch.setattr("pangaia_sim.lab.studies.adapting.LONGEST", 1)
    (file := tmp_path / "a.toml").write_text(
        'game = "gods"\ngames = 4\nsecond_games = 2\nskills = false\n[setup]\nturns = 3\n'
        "points.territory = 4\n[ranges]\nextra_points.2 = [1, 3]\n[target]\neven_seats = true\n"
    )
    assert main(["tune", str(file), "--out", str(tmp_path), "--workers", "1"]) == 0
    assert len(trained) == 2 * 5 * 2
    assert pd.read_csv(tmp_path / "checks.csv")["runs"].tolist() == [5] * 4 + [0] * 4
    unchanged, tuned = (case.game for case in plan_of(tmp_path / "confirm.toml").cases)
    assert unchanged == ps.make("gods", turns=3, **{"points.territory": 4})
    assert tuned == ps.tune(file, tmp_path).game != unchanged


@pytest.mark.parametrize("keys", [{"adapt": False}, {"agents": "heuristic"}])
def test_players_who_do_not_adapt_confirm_nothing(keys, trained):
    small = {"games": 2, "second_agents": "random", "second_games": 2, "trials": 2}
    with pytest.warns(UserWarning, match="not made for these rules"):
        tuned = ps.tune(POINTS | small | keys | {"setup": {"turns": 2}}, workers=1)
    assert not (trained or tuned.confirmed)


def test_a_tolerance_takes_the_least_change_that_is_near_enough():
    tuning = {
        "game": "pig", "agents": "random", "second_agents": "random", "games": 200, "trials": 10,
        "second_games": 2, "ranges": {"goal": [1, 100]}, "target": {"rounds": 6, "tolerance": 0.3},
    }  # fmt: skip
    tuned = ps.tune(tuning, workers=1)
    near, nearer_to_usual = (
        ps.simulate("pig", "random", 200, setup={"goal": tuned.changes["goal"] + step})["rounds"]
        for step in (0, 1)
    )
    assert near.mean() <= 6 * 1.3 < nearer_to_usual.mean()


def test_with_adapt_every_trial_and_check_is_trained(adapting_pig, tmp_path, trained):
    (net,) = adapting_pig["agents"]
    tuning = {
        "game": "pig", "agents": [net], "second_agents": [f"{net},sims=2"], "games": 20,
        "second_games": 4, "adapt": {"games": 64, "runs": 1}, "choices": {"goal": [10, 30]},
        "target": {"rounds": 1},
    }  # fmt: skip
    tuned = ps.tune(tuning, tmp_path, workers=1)
    assert len(trained) == 2 + 2 * 2
    assert tuned.changes == {"goal": 10} and tuned.checks["runs"].tolist() == [2] * 8
    assert ps.tune(tuning, tmp_path, workers=1).findings == tuned.findings and len(trained) == 6


def test_with_adapt_a_net_searches_and_other_agents_check():
    tuning = SEATS | {"adapt": True, "agents": "heuristic"}
    with pytest.raises(ps.InputError, match="must include net"):
        tune.space_of(tuning)
    del tuning["second_agents"]
    space = tune.space_of(tuning)
    plans = space.check({}), space.second({})
    assert [(p.matchups[0].job.lineup.label, p.runs) for p in plans] == [
        ("net", 5),
        ("heuristic", 0),
    ]


@pytest.mark.parametrize("command", ["simulate", "tournament"])
@pytest.mark.parametrize(("setting", "warned"), [("turns=3", True), ("players=3", False)])
@pytest.mark.filterwarnings("always")
def test_a_command_warns_of_stock_agents_on_changed_rules(capsys, command, setting, warned):
    flags = ["-a", "heuristic", "-a", "random", *["-a", "random:name=b"] * (not warned)]
    assert main([command, "gods", *flags, "--set", setting, "--games=2", "--workers=1"]) == 0
    assert ("heuristic was not made for these rules" in capsys.readouterr().err) == warned


@pytest.mark.parametrize("adapt", ["adapt = false", ""])
@pytest.mark.filterwarnings("always")
def test_a_study_warns_before_it_plays_or_says_what_it_will_train(
    tmp_path, capsys, monkeypatch, adapt
):
    def stop(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr("pangaia_sim.lab.studies.running.run", stop)
    (file := tmp_path / "a.toml").write_text(
        f'game = "gods"\ngames = 2\n{adapt}\n[variants.short]\nturns = 3'
    )
    assert main(["study", str(file), "--out", str(tmp_path / "out")]) == 130
    told = capsys.readouterr()
    assert ("(turns changed)" in told.err) == bool(adapt)
    assert ("10 trainings of 8,000 games" in told.out) != bool(adapt)
