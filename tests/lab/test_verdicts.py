"""What a report concludes, on results whose truth is planted."""

import re

import numpy as np
import pytest

import pangaia_sim as ps
from pangaia_sim.cli import main
from tests.lab import made_up


def verdict_on(short, **how):
    how = {"deals": 8000, "runs": 5, "run_sd": 0.005} | how
    results = made_up.study(np.random.default_rng(1), {"unchanged": 0.7, "short": short}, **how)
    return ps.report(results).verdict


@pytest.mark.parametrize(
    ("short", "how", "told"),
    [
        ((0.6, 0.5), {}, "That is a confirmed cure, over 5 training runs"),
        ((0.5, 0.68), {}, "no cure. For random before adapting, under short, the seats are even"),
        ((0.5, 0.5), {"run_sd": 0.03}, "training runs to tell"),
        ((0.5, 0.5), {"deals": 200}, "deals to tell"),
    ],
)
def test_a_cure_takes_adapted_players_and_enough_evidence(short, how, told):
    verdict = verdict_on(short, **how)
    assert "the first seat has a clear advantage" in verdict[0]
    assert told in " ".join(verdict)
    assert ("is a confirmed" in " ".join(verdict)) == ("is a confirmed" in told)


def test_a_fault_blocks_only_the_setup_that_has_it():
    chances = {"unchanged": 0.7, "short": 0.5, "long": 0.5}
    results = made_up.study(np.random.default_rng(1), chances, deals=2500, runs=5)
    tests = results.attrs["pangaia"]["adaptation"]["levelling"]
    for faulty, cure in ((1, "long"), (2, "short")):
        for test in tests:
            test["levelled"] = test["setup_id"] not in (0, faulty)
        fault, *verdict = ps.report(results).verdict
        assert "levelled off" in fault
        assert any(cure in line and "is a confirmed cure" in line for line in verdict)


def test_a_variant_that_overshoots_is_told_with_its_figure():
    chances = {"unchanged": 0.6, "short": 0.5, "long": 0.3}
    results = made_up.study(np.random.default_rng(1), chances, deals=1000)
    won = results.query("setup_id == 2 and seat == 0")["win"].mean()
    assert any("long" in line and f"{won:.1%}" in line for line in ps.report(results).verdict)


def test_even_seats_get_one_verdict_whether_or_not_they_are_asked_for():
    design = {"game": "pig", "agents": "random", "games": 600, "variants": {"short": {"goal": 2}}}
    usual, asked = (
        ps.report(ps.study(design | keys)).verdict for keys in ({}, {"target": {"seats": "equal"}})
    )
    assert len(asked) > 3 and asked == usual[: len(asked)]


def test_two_runs_that_disagree_are_too_little_evidence_of_an_edge():
    results = made_up.study(np.random.default_rng(1), {"unchanged": 0.6}, runs=2, run_sd=0.1)
    report = ps.report(results)
    assert not report.tables["win_rate_by_seat"].query("adapted")["clear"].any()
    assert "too little evidence" in report.verdict[0]
    assert re.search("it would take .* training runs", " ".join(report.verdict))


def test_the_fairest_variant_is_named_with_its_cost_but_is_unconfirmed_without_adapt():
    variants = {f"plus-{n}": {"extra_points.2": n} for n in (1, 3, 9)}
    variants["short"] = {"extra_points.2": 3, "ritual_count": 8}
    report = ps.report(
        ps.study({"game": "forests", "games": 1500, "agents": ["heuristic"], "variants": variants})
    )
    seats = report.tables["win_rate_by_seat"].query("label == 'first seat'").set_index("setup")
    best, verdict = (seats["value"] - 0.5).abs().idxmin(), " ".join(report.verdict)
    assert f"The fairest of 4 variants is {best}," in verdict
    assert "heuristic was not made for these rules (" in verdict
    assert f"The variant {best} makes" in verdict and "is a confirmed" not in verdict


def test_an_edge_is_traced_to_its_sources_rounds_and_rituals():
    results = ps.simulate("forests", "heuristic", 1000, seed=1)
    report, by_seat = ps.report(results), results.groupby("seat")
    leads = report.tables["lead_by_source_and_seat"].query("of == 'first seat'")
    leads = leads.set_index("label")["value"]
    assert leads["whole score"] == pytest.approx(-by_seat["score"].mean().diff()[1])
    assert leads.drop("whole score").sum() == pytest.approx(leads["whole score"])
    rounds = report.tables["points_by_source_seat_and_round"].query("source == 'whole score'")
    assert rounds["points"].tail(2).tolist() == pytest.approx(by_seat["score"].mean().tolist())
    more = -by_seat["rituals_played"].mean().diff()[1]
    assert more > 0.5 and f"has {more:.1f} more Rituals" in " ".join(report.verdict)


def test_a_slot_that_nobody_can_pay_for_is_found_by_name():
    def told(**setup):
        return " ".join(ps.report(ps.simulate("forests", "net", 400, setup=setup)).findings)

    assert "slot 1" not in told().partition("Hardly ever")[2]
    assert "slot 1" in told(**{"slots.1.cost": 8}).partition("Hardly ever")[2]


@pytest.mark.parametrize(("seed", "how"), [(0, "in pairs, on shared deals"), (1, "unpaired")])
def test_two_folders_are_compared_in_pairs_where_they_share_deals(tmp_path, capsys, seed, how):
    design = {"game": "pig", "games": 400, "agents": ["random"]}
    long = ps.study(design, out=tmp_path / "long")
    short = ps.study(design | {"seed": seed, "setup": {"goal": 1}}, out=tmp_path / "short")
    assert main(["report", str(tmp_path / "long"), str(tmp_path / "short")]) == 0
    assert (tmp_path / "long-vs-short-report/report.html").exists()
    assert f"Compared {how}" in capsys.readouterr().out
    change = ps.report([long, short]).tables["change_in_win_rate_by_seat"].iloc[0]
    first_seat = [results["win"][::2].mean() for results in (long, short)]
    assert change["value"] == pytest.approx(first_seat[1] - first_seat[0]) and change["clear"]


def test_results_of_two_games_are_not_compared():
    with pytest.raises(ps.InputError, match="only results of one game"):
        ps.report([ps.simulate(game, "random", 4) for game in ("pig", "gods")])
