"""Questions on which a report is easily wrong, asked as a user would ask them."""

import re

import numpy as np
import pandas as pd
import pytest

import pangaia_sim as ps
from pangaia_sim.lab.estimates import differences, means
from tests.lab import made_up

CURED = {"unchanged": 0.7, "short": (0.6, 0.5)}


@pytest.fixture
def rng():
    return np.random.default_rng(1)


def cured(rng, **how):
    return made_up.study(rng, CURED, deals=1500, runs=5, **how)


def assert_unfit(results, fault):
    verdict = ps.report(results).verdict
    assert re.search(fault, verdict[0]), verdict
    assert "confirmed" not in " ".join(verdict)


def test_fit_results_can_confirm_a_cure(rng):
    verdict = ps.report(cured(rng)).verdict
    assert "clear advantage" in verdict[0] and "is a confirmed cure" in " ".join(verdict)


def test_a_fair_seat_is_covered_when_two_training_runs_differ(rng):
    wins = made_up.winners(rng, [0.5, 0.5], 400, 1000, runs=2, run_sd=0.05)
    rates = ps.win_rates(made_up.rows_of(wins[..., :1]), "trial")
    assert 0.93 <= ((rates["low"] <= 0.5) & (rates["high"] >= 0.5)).mean() <= 0.98


def test_players_from_before_and_after_adapting_are_not_pooled(rng):
    results = made_up.study(rng, {"unchanged": 0.5, "short": (0.5, 0.8)}, runs=3)
    short = results.query("setup_id == 1 and seat == 0")
    assert ps.win_rates(short)["win_rate"].tolist() == pytest.approx([0.5, 0.8], abs=0.04)
    assert means(short, "rounds", [])["adapted"].tolist() == [False, True]
    found = differences(results).query("seat == 0")
    assert found["difference"].tolist() == pytest.approx([0, 0.3], abs=0.05)
    assert "adapted" not in ps.win_rates(short.query("adapted"))
    assert differences(short, by=[], between="adapted")["clear"].tolist() == [True]


def test_seats_are_not_judged_between_unequal_agents():
    results = ps.simulate("gods", ["heuristic", "random"], 400, workers=1)
    report = ps.report(results)
    assert "unequal agents" in report.verdict[0] and '["heuristic"]' in report.verdict[0]
    assert not re.search("no seat has|any seat from", " ".join(report.verdict + report.findings))


@pytest.mark.ci
def test_seats_are_judged_by_the_line_up_of_equals(rng):
    results = made_up.study(rng, {"unchanged": 0.5, "short": 0.7})
    mixed = results.assign(lineup="other vs random", game_id=results["game_id"] + len(results))
    mixed["agent"] = np.where((mixed["game_id"] + mixed["seat"]) % 2, "random", "other")
    mixed["win"] = 1.0 * (mixed["agent"] == "other")
    verdict = " ".join(ps.report(pd.concat([mixed, results])).verdict)
    assert "not judged" not in verdict and "Under short, the first seat wins" in verdict
    assert not re.search(r"seat wins 50\.0%", verdict)


def test_neither_of_two_equal_agents_is_the_strongest():
    agents = ["heuristic:name=a", "heuristic:name=b", "random"]
    verdict = " ".join(ps.report(ps.simulate("gods", agents, 300, workers=1)).verdict)
    assert "no agent is clearly the strongest" in verdict


@pytest.mark.ci
def test_the_gap_of_the_worst_of_four_fair_seats_covers_none(rng):
    fair = {f"variant {n}": 0.25 for n in range(100)}
    report = ps.report(made_up.study(rng, fair, players=4, deals=100))
    assert (report.tables["fairness"]["low"] == 0).mean() >= 0.92
    assert "98 others may be as fair" in " ".join(report.verdict)


@pytest.mark.ci
def test_few_deals_do_not_tell_how_much_the_deal_decides():
    ladder = ["random", "random:name=b"]
    results = ps.study({"game": "pig", "games": 400, "agents": ["random"], "ladder": ladder})
    told = " ".join(ps.report(results).findings)
    assert "25 deals are too few" in told and not re.search(r"deal decides \d", told)


def test_ratings_from_one_deal_are_not_shrunk_and_have_no_interval():
    agents = ["heuristic:epsilon=0.7", *(f"random:name=r{n}" for n in range(4))]
    found = ps.tournament("gods", agents, 1, setup={"players": 4, "turns": 3}, workers=1)
    ahead, rating = found.head_to_head.iloc[0].mean(), found.ratings["rating"]
    lead = 400 * np.log10(ahead / (1 - ahead))
    assert rating[0] - rating[1:].mean() == pytest.approx(lead, rel=0.15)
    assert np.isinf(found.ratings[["low", "high"]]).all(axis=None)


def test_players_who_have_not_levelled_off_confirm_nothing(rng):
    assert_unfit(cured(rng, levelled=False), "not shown to have levelled off")
    del (results := cured(rng)).attrs["pangaia"]["adaptation"]["levelling"]
    assert_unfit(results, "do not record whether")
    assert_unfit(cured(rng).query("training_run < 2"), "trained only once")


def test_players_who_never_meet_a_rule_say_nothing_of_it():
    keys = {"agents": ["heuristic:never=wall"], "variants": {"dear": {"wall_cost": 2}}}
    report = ps.report(ps.study({"game": "gods", "games": 100, **keys}, workers=1))
    assert "hardly ever meet the changed rule" in report.verdict[0]
    assert not re.search("no clear (effect|change)", " ".join(report.verdict + report.findings))


@pytest.mark.parametrize("different", [1, 12])
def test_copies_of_a_game_count_once(different):
    played = ps.simulate("gods", "heuristic", different, workers=1)
    results = pd.concat([played] * (480 // different), ignore_index=True)
    results["game_id"] = results["deal"] = results.index // 2
    columns = ["deals", "win_rate", "low", "high"]
    once = ps.win_rates(played, "seat")[columns]
    pd.testing.assert_frame_equal(ps.win_rates(results, "seat")[columns], once)
    assert_unfit(results, "The games are copies")


def test_short_games_that_end_alike_by_chance_are_no_copies():
    results = ps.simulate("pig", "random", 2000, setup={"goal": 1})
    assert ps.win_rates(results, "seat")["deals"].tolist() == [2000, 2000]


@pytest.mark.ci
def test_ties_and_truncation_come_first_and_confirm_nothing(rng):
    results = cured(rng)
    short = results["setup_id"] == 1
    assert_unfit(results.assign(win=results["win"].mask(short, 0.5)), r"100.0% .* tied \(in short")
    assert_unfit(results.assign(truncated=short), r"100.0% .* truncated")


def test_no_finding_does_not_hold_on_every_rung(rng):
    results = made_up.study(rng, {"unchanged": 0.5}, deals=20)
    results.attrs["pangaia"]["diagnosis"] = {"ladder": made_up.ladder(rng, [0.5], deals=20)}
    assert "holds on every rung" not in " ".join(ps.report(results).findings)
    assert_unfit(results, "too little evidence: 20 deals")


@pytest.mark.ci
def test_stalls_are_counted_apart_from_the_length(rng):
    results = made_up.study(rng, {"unchanged": 0.5, "slow": 0.5})
    slow = results["setup_id"] == 1
    stalls = slow & (results["deal"] < 50)
    results["rounds"] = (results["rounds"] + slow).mask(stalls, 150)
    report = ps.report(results)
    assert report.tables["change_in_length"]["value"][0] == pytest.approx(1, abs=0.2)
    assert report.tables["summary"]["rounds"].max() < 10.5
    assert report.plot("game_length").axes[0].get_xlim()[1] < 15
    assert_unfit(results, r"5.0% of the games stalled.*\(in slow\)")


def test_a_handicap_is_no_lead():
    usual, helped = (
        ps.simulate("gods", "random", 200, setup={"extra_points.2": points}, workers=1)
        for points in (0, 5)
    )
    # The same moves are made, so only the last standing differs.
    assert (helped["lead_changes"] - usual["lead_changes"]).abs().max() <= 1
    far_ahead = (helped["seat"] == 0) & (helped["win"] == 1)
    assert helped["deficit"][far_ahead].tolist() == usual["deficit"][far_ahead].tolist()


@pytest.mark.parametrize(("deals", "verdict"), [(600, "unclear"), (40_000, "dominant")])
def test_a_move_that_may_be_dominant_is_not_called_useful(rng, deals, verdict):
    results = made_up.study(rng, {"unchanged": 0.5}, deals=30)
    diagnosis = {"strategies": made_up.strategies(rng, {"march": (0.3, 0.01)}, deals)}
    results.attrs["pangaia"]["diagnosis"] = diagnosis
    assert ps.report(results).tables["strategies"]["verdict"].tolist() == [verdict]


def test_those_alive_when_the_game_ends_have_survived():
    results = ps.simulate("sprout", "heuristic", 200, setup={"players": 1}, workers=1)
    table = ps.report(results).tables["survival_by_generation"]
    for generation, survived in enumerate(table["value"], 1):
        reached = results[results["generations"] >= generation]
        died = (reached["generations"] == generation) & (reached["perished"] == 1)
        assert survived == pytest.approx(1 - died.mean())
