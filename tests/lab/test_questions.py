"""A study's or a tuning's own question: measures, aims for them, and the skills that judge them."""

import numpy as np
import pandas as pd
import pytest

import pangaia_sim as ps
from pangaia_sim.cli import main
from pangaia_sim.lab.estimates import means
from pangaia_sim.lab.reports import moved
from pangaia_sim.lab.reports.aims import measured
from pangaia_sim.lab.reports.evidence import Evidence
from pangaia_sim.lab.reports.measures import NUMBER, Measure
from pangaia_sim.lab.stats import aims
from pangaia_sim.lab.studies import measuring
from pangaia_sim.lab.studies.aims import Aim
from pangaia_sim.lab.studies.running import plan_of
from tests.lab.made_up import study

pytestmark = pytest.mark.filterwarnings("ignore:.*not made for these rules")
PIG = {"game": "pig", "agents": "random", "games": 400, "setup": {"goal": 20}}
GODS = {"game": "gods", "agents": "heuristic", "games": 200}


def report(design):
    return ps.report(ps.study(design, workers=1))


def test_a_measure_is_what_the_results_give():
    names = ["battles_won / battles", "Score of the second seat", "comebacks"]
    results = ps.study(GODS | {"measures": names}, workers=1)
    found = ps.report(results).tables["measures"].set_index("aim")[["value", "low", "high"]]
    ratio = means(results, "battles_won", [], per="battles").iloc[0]
    assert found.loc[names[0], "value"] == pytest.approx(ratio["mean"])
    score = means(results[results["seat"] == 1], "score", []).iloc[0]
    assert list(found.loc[names[1]]) == pytest.approx(list(score[["mean", "low", "high"]]))
    behind = np.average(results["deficit"] > 0, weights=results["win"])
    assert found.loc["comebacks", "value"] == pytest.approx(behind)


def test_cards_are_ranked_by_what_doing_without_them_costs():
    made = report(GODS | {"measures": "worth of cards"})
    worths = made.tables["measures"].set_index("measure")["value"]
    held = ps.simulate("gods", ["heuristic:never=march,name=held", "heuristic"], 200, workers=1)
    assert len(worths) == 6 and worths.idxmax() == "the worth of playing March"
    assert worths.max() == pytest.approx(0.5 - held["win"][held["agent"] == "held"].mean())
    assert made.verdict[0].index("March") < made.verdict[0].index("Plague")
    assert "seat" not in " ".join(made.verdict) and "`powers`" in made.verdict[-1]


@pytest.mark.parametrize(
    ("game", "group", "size"),
    [("forests", "slots", 6), ("forests", "shapes", 3), ("sprout", "classes", 4)],
)
def test_every_game_has_groups_to_rank(game, group, size):
    design = {"game": game, "agents": "random", "games": 2, "measures": f"worth of {group}"}
    results = ps.study(design, workers=1)
    assert len(measured(results.attrs["pangaia"]["measures"])) == size


def test_the_verdict_names_the_variant_that_meets_every_aim():
    rounds = ps.simulate("pig", "random", 2000, setup={"goal": 40})["rounds"].mean()
    variants = {"short": {"goal": 5}, "long, but fair": {"goal": 40}}
    target = {"rounds": [rounds - 2, rounds + 2], "seats": {"goal": "equal", "tolerance": 0.2}}
    made = report(PIG | {"variants": variants, "target": target})
    assert any('"long, but fair", the target is met. That is not a conf' in x for x in made.verdict)
    met = made.tables["measures"].groupby("setup")["met"].all()
    assert met.to_dict() == {"unchanged": False, "short": False, "long, but fair": True}


def test_aims_that_pull_apart_show_their_trade_off():
    target = {"rounds": [0, 2], "score": [40, np.inf]}
    made = report(PIG | {"sweep": {"goal": [2, 20, 60]}, "setup": {}, "target": target})
    assert made.tables["trade_off"]["unbeaten"].all()
    assert any("trade-off" in line for line in made.verdict)
    tuning = {"choices": {"goal": [2, 60]}, "second_agents": "random", "second_games": 2}
    tuned = ps.tune(PIG | tuning | {"games": 50, "target": target}, workers=1)
    assert tuned.trials["unbeaten"].all() and not tuned.confirmed
    assert any("nearest for score is goal = 60" in line for line in tuned.findings)


def test_a_tuning_finds_the_price_that_gives_a_card_its_worth(tmp_path, monkeypatch):
    monkeypatch.setattr("pangaia_sim.lab.studies.tuning.tune.report", lambda *_: None)
    tuning = GODS | {"check_games": 40, "second_agents": "random", "second_games": 2}
    tuning |= {"choices": {"powers.3.resource_price": [2, 50]}}
    tuned = ps.tune(tuning | {"target": {"worth of march": [-np.inf, 0.05]}}, tmp_path, workers=1)
    assert tuned.changes == {"powers.3.resource_price": 50}
    assert plan_of(tmp_path / "confirm.toml").design.target.aims[0].high == 0.05


def test_a_target_is_judged_at_three_skills_with_the_adapted_networks(adapting_gods, trained):
    results = ps.study(adapting_gods | {"target": {"even_seats": True}}, workers=1)
    assert len(trained) == 2 * 2
    found = measured(results.attrs["pangaia"]["measures"])
    assert list(found["who"].unique()) == ["net", "net:skill=40", "net:skill=70"]
    assert found["adapted"].all() and (found["runs"] == 2).all()
    verdict = " ".join(ps.report(results).verdict)
    assert all(f"For {level} players" in verdict for level in ("casual", "regular", "expert"))


def test_a_table_of_its_own_skill_gets_that_skills_games():
    results = ps.study({"game": "gods", "games": 40, "skills": [15]}, workers=1)
    found = measured(results.attrs["pangaia"]["measures"]).set_index("who")
    theirs = ps.simulate("gods", "net:skill=15", 40, workers=1).groupby("seat")["win"].mean()
    assert list(found.loc["net:skill=15", "value"]) == pytest.approx(list(theirs))


def test_a_ratio_that_never_occurs_meets_no_aim():
    target = {"walls_broken / walls_built": [0, 1]}
    made = report(GODS | {"games": 40, "setup": {"walls_per_turn": 0}, "target": target})
    assert not made.tables["measures"]["met"].any() and "never occurs" in made.verdict[0]


def test_with_nothing_named_the_verdict_says_what_the_change_moved_most():
    variants = {"rich": {"points.population": 3, "extra_points.2": 9}}
    (line,) = (one for one in report(GODS | {"variants": variants}).verdict if "moves most" in one)
    assert "most: the score from population" in line and "extra" not in line


def test_the_terminal_gets_the_verdict_and_the_page_the_rest(tmp_path, capsys):
    (file := tmp_path / "a.toml").write_text(
        'game = "pig"\nagents = "random"\ngames = 60\nmeasures = ["rounds"]\n'
        '[variants."短い、速い"]\ngoal = 10\n',
        "utf-8",
    )
    assert main(["study", str(file), "--out", str(tmp_path), "--workers", "1"]) == 0
    said, made = capsys.readouterr().out, ps.report(tmp_path)
    assert all(line in said for line in made.verdict) and made.findings[0] not in said
    page = (tmp_path / "report.html").read_text("utf-8")
    assert "image/svg+xml" in page and "image/png" not in page
    watched = pd.read_csv(tmp_path / "games_to_watch.csv")
    assert all(f'href="{one}"' in page and (tmp_path / one).exists() for one in watched["page"])
    assert watched["result"].str.startswith("won by the").all()


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"measures": ["batles"]}, "did you mean 'battles'"),
        ({"measures": ["worth of marsh"]}, "did you mean 'worth of march'"),
        ({"measures": ["score / seat / deal"]}, "a ratio is like"),
        ({"measures": ["agent"]}, "holds names"),
        ({"measures": ["score, worth of march"]}, "cannot be compared"),
        ({"measures": ["score of the third seat"]}, "from 0 to 1"),
        ({"measures": [""]}, "a measure is a name"),
        ({"target": {"score": "equal"}}, "several measures"),
        ({"target": {"score": "high"}}, "give a number"),
        ({"target": {"score": [5, 1]}}, "its most"),
        ({"target": {"comebacks": 50}}, "like 0.5"),
        ({"skills": ["casul"]}, "did you mean 'casual'"),
        ({"skills": [30]}, "one net"),
    ],
)
def test_a_question_that_means_nothing_is_refused_before_it_is_played(keys, cause):
    with pytest.raises(ps.InputError, match=cause):
        plan_of(GODS | keys)


def made_up(rng, aim, payoffs, deals=150, runs=3):
    """Measure ratios whose truth is known. The deals' luck is shared, and runs differ."""
    index = pd.MultiIndex.from_product([range(1, runs + 1), range(deals)], names=["run", "deal"])
    luck, tallies = np.tile(rng.normal(size=deals), runs), []
    for payoff in payoffs:
        times = rng.poisson(2, len(index))
        each = payoff + luck + rng.normal(0, 0.05, runs).repeat(deals) + rng.normal(size=len(index))
        counts = {"total": times * each, "weight": times, "games": 1, "copied": False}
        tallies.append(pd.DataFrame(counts, index))
    names = [Measure(str(n), str(n), NUMBER, "") for n in range(len(payoffs))]
    values, tested = zip(*measuring._judged(aim, names, tallies), strict=True)
    about = {"setup_id": 0, "who": ""}
    return measured({"values": [about | one for one in values], "tested": list(tested)})


@pytest.mark.ci
def test_of_equal_measures_one_rarely_stands_out_and_their_values_are_covered():
    rng = np.random.default_rng(1)
    found = pd.concat([made_up(rng, Aim("", ""), [4, 4, 4]) for _ in range(60)])
    assert found["clear"].sum() <= 1
    assert ((found["low"] < 4) & (found["high"] > 4)).mean() >= 0.93
    assert list(made_up(rng, Aim("", ""), [4, 5, 6], runs=8)["clear"]) == [True, False, True]


@pytest.mark.ci
@pytest.mark.parametrize(
    ("aim", "payoffs"),
    [(Aim("", "", low=4), [4]), (Aim("", "", equal=True, tolerance=0.1), [3.6, 4.4])],
)
def test_a_measure_on_the_edge_of_its_aim_is_rarely_put_on_either_side(aim, payoffs):
    rng = np.random.default_rng(2)
    trials = [made_up(rng, aim, payoffs) for _ in range(400)]
    assert np.mean([one["met"].all() or one["off"].any() for one in trials]) <= 0.06


@pytest.mark.ci
def test_a_change_that_moves_nothing_is_not_said_to():
    rng, told = np.random.default_rng(3), 0
    for shift in [0] * 15 + [1]:
        results = study(rng, {"unchanged": 0.5, "other": 0.5}, deals=100)
        for name in "abcde":
            results[name] = rng.poisson(2 + shift * results["setup_id"])
        told += bool(said := moved.sentences(Evidence(results)))
    assert said and told == 1


def test_the_frontier_keeps_ties_and_drops_what_is_beaten():
    table = pd.DataFrame([[0, 2], [0, 2], [1, 1], [1, 2], [np.nan, np.nan]])
    assert aims.frontier(table).tolist() == [True, True, True, False, False]
