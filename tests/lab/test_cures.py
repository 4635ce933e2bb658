"""From an uneven game to a cure: the smallest house rule, and tunings whose agents adapt."""

import itertools
import shlex

import numpy as np
import pandas as pd
import pytest

import pangaia_sim as ps
from pangaia_sim.cli import main
from pangaia_sim.lab.studies.running import plan_of
from pangaia_sim.lab.studies.tuning import checks, search

SEATS = {
    "game": "gods", "agents": "random", "second_agents": "random", "games": 2, "second_games": 2,
    "setup": {"players": 4, "turns": 2}, "trials": 20,
    "ranges": {f"extra_points.{seat}": [0, 20] for seat in (2, 3, 4)},
    "target": {"even_seats": True, "tolerance": 0.02},
}  # fmt: skip


def win_rates(points):
    """A made-up game, in which the later seats lack 5, 8 and 13 points."""
    strengths = np.exp(0.12 * (np.array([0, *points]) - [0, 5, 8, 13]))
    return strengths / strengths.sum()


def test_the_smallest_of_nine_thousand_house_rules_is_found_in_twenty_trials(monkeypatch):
    def measure(distances, changes):
        rates = win_rates([changes.get(key, 0) for key in SEATS["ranges"]])
        return pd.DataFrame({"aim": "even_seats", "goal": 0.25, "value": rates})

    monkeypatch.setattr(search.Distances, "measure", measure)
    tuned = ps.tune(SEATS)
    fair = [
        p for p in itertools.product(range(21), repeat=3) if abs(win_rates(p) - 0.25).max() < 0.02
    ]
    found = tuple(tuned.changes.values())
    assert found in fair and sum(found) == min(map(sum, fair)) < 5 + 8 + 13
    assert tuned.findings[0].startswith("The smallest change that met the target in 20 trials")


def test_a_tolerance_takes_the_least_change_that_is_near_enough(tmp_path, monkeypatch):
    monkeypatch.setattr(search.Report, "save", lambda *_: None)
    tuning = {
        "game": "pig", "agents": "random", "second_agents": "random", "games": 200, "trials": 10,
        "second_games": 2, "ranges": {"goal": [1, 100]}, "target": {"rounds": 6, "tolerance": 0.3},
    }  # fmt: skip
    tuned = ps.tune(tuning, tmp_path, workers=1)
    near, nearer_to_usual = (
        ps.simulate("pig", "random", 200, setup={"goal": tuned.changes["goal"] + step})["rounds"]
        for step in (0, 1)
    )
    assert near.mean() <= 6 * 1.3 < nearer_to_usual.mean()
    monkeypatch.setattr(search.Distances, "measure", None)
    pd.testing.assert_frame_equal(ps.tune(tuning, tmp_path).trials, tuned.trials)


@pytest.mark.parametrize(
    ("off", "met", "words"),
    [
        ([True, True], [False, False], "clearly misses"),
        ([True, False], [False, True], "runs disagree"),
        ([False, False], [False, True], "cannot tell whether it is within"),
        ([False, False], [True, True], "It is within the tolerance"),
    ],
)
def test_a_check_claims_only_what_all_runs_agree_on(off, met, words):
    assert words in checks._verdict(pd.DataFrame({"training_run": [1, 2], "off": off, "met": met}))


def test_every_trial_and_check_is_trained(adapting_pig, tmp_path, trained, monkeypatch):
    monkeypatch.setattr(search.Report, "save", lambda *_: None)
    (net,) = adapting_pig["agents"]
    tuning = {
        "game": "pig", "agents": [net], "second_agents": [f"{net},sims=2"], "games": 20,
        "second_games": 4, "adapt": {"games": 64, "runs": 1}, "choices": {"goal": [10, 30]},
        "target": {"rounds": 1},
    }  # fmt: skip
    tuned = ps.tune(tuning, tmp_path, workers=1)
    assert len(trained) == len(set(trained)) == search.space_of(tuning).trainings() == 2 + 2 * 2
    assert tuned.changes == {"goal": 10}
    assert tuned.checks["training_run"].tolist() == [1, 2] * 4
    assert "With net, adapted in 2 runs, in 80 games on fresh deals:" in tuned.findings
    assert ps.tune(tuning, tmp_path, workers=1).findings == tuned.findings and len(trained) == 6
    with pytest.raises(ps.InputError, match="another value of `adapt`"):
        ps.tune(tuning | {"adapt": {"games": 65}}, tmp_path)


def test_with_adapt_a_net_searches_and_other_agents_check():
    tuning = SEATS | {"adapt": True, "agents": "heuristic"}
    with pytest.raises(ps.InputError, match="must include net"):
        search.space_of(tuning)
    del tuning["second_agents"]
    plans = search.space_of(tuning).checks({})
    assert {name: (plan.cells[0].lineup.label, plan.runs) for name, plan in plans.items()} == {
        "check": ("net", 2),
        "second": ("heuristic", 0),
    }


def test_a_tuning_ends_with_the_command_that_confirms_it(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(search.Report, "save", lambda *_: None)
    (file := tmp_path / "a.toml").write_text(
        'game = "gods"\ngames = 2\nsecond_agents = "random"\nsecond_games = 2\n'
        "[setup]\nturns = 3\npoints.territory = 4\n"
        "[ranges]\nextra_points.2 = [1, 2]\n[target]\neven_seats = true\n"
    )
    assert main(["tune", str(file), "--out", str(tmp_path / "my cure")]) == 0
    told = capsys.readouterr()
    assert "warning: heuristic was not made for these rules" in told.err
    _, command, study, *_ = shlex.split(told.out.splitlines()[-1].partition(": ")[2])
    plan = plan_of(study)
    assert (command, plan.runs, plan.design.seed) == ("study", 2, 2)
    unchanged, tuned = (case.game for case in plan.cases)
    assert unchanged == ps.make("gods", turns=3, **{"points.territory": 4})
    assert tuned == ps.tune(file).game != unchanged


@pytest.mark.parametrize("command", ["simulate", "tournament"])
@pytest.mark.parametrize(("setting", "warned"), [("turns=3", True), ("players=3", False)])
def test_a_command_warns_of_stock_agents_on_changed_rules(capsys, command, setting, warned):
    flags = ["-a", "heuristic", "-a", "random", *["-a", "random:name=b"] * (not warned)]
    assert main([command, "gods", *flags, "--set", setting, "--games=2", "--workers=1"]) == 0
    assert ("heuristic was not made for these rules" in capsys.readouterr().err) == warned


@pytest.mark.parametrize("adapt", ["false", "{ games = 8, runs = 1 }"])
def test_a_study_warns_before_it_plays_or_says_what_it_will_train(
    tmp_path, capsys, monkeypatch, adapt
):
    def stop(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr("pangaia_sim.lab.studies.running.run_in_folder", stop)
    (file := tmp_path / "a.toml").write_text(
        f'game = "gods"\ngames = 2\nadapt = {adapt}\n[variants.short]\nturns = 3'
    )
    assert main(["study", str(file), "--out", str(tmp_path / "out")]) == 130
    told = capsys.readouterr()
    assert ("(turns changed)" in told.err) == (adapt == "false")
    assert ("2 trainings of 8 games" in told.out) == (adapt != "false")
