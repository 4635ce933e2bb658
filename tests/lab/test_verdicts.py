"""What a report concludes, on results whose truth is planted."""

import numpy as np
import pytest

import pangaia_sim as ps
from pangaia_sim.cli import main

DEALS = 8000


@pytest.fixture
def planted(adapting_pig):
    """Give results in which the first seat wins at some rates: by variant, and by training run."""
    results = ps.study(adapting_pig | {"games": DEALS, "adapt": {"games": 1}})
    luck = np.random.default_rng(1).random(len(results) // 2).repeat(2)

    def with_rates(**rates):
        cases = zip(results["variant"], results["training_run"], strict=True)
        first_wins = luck < [rates[variant][run] for variant, run in cases]
        return results.assign(win=(first_wins == (results["seat"] == 0)).astype(float))

    return with_rates


@pytest.mark.parametrize(
    ("short", "told", "untold"),
    [
        ((0.6, 0.5, 0.5), "That is a confirmed cure: over 2 training runs", "no cure"),
        ((0.5, 0.68, 0.68), "looks like one only to net, which has not adapted", "confirmed"),
        ((0.5, 0.42, 0.58), "not a confirmed cure: the training runs disagree", "is a confirmed"),
    ],
)
def test_a_cure_takes_adapted_players_whose_runs_agree(planted, short, told, untold):
    verdict = ps.report(planted(unchanged=(0.7, 0.7, 0.7), short=short)).verdict
    assert len(verdict) <= 5 and "the first seat has a clear advantage" in verdict[0]
    assert told in " ".join(verdict) and untold not in " ".join(verdict)


def test_nothing_is_claimed_of_an_edge_that_one_run_lacks(planted):
    report = ps.report(planted(unchanged=(0.5, 0.5, 0.7), short=(0.5, 0.5, 0.5)))
    assert not report.tables["win_rate_by_seat"]["clear"].any()
    assert "the training runs disagree" in report.verdict[0]


def test_the_fairest_variant_is_named_with_its_cost_but_is_unconfirmed_without_adapt():
    variants = {f"plus-{n}": {"extra_points.2": n} for n in (1, 3, 9)}
    variants["short"] = {"extra_points.2": 3, "ritual_count": 8}
    report = ps.report(ps.study({"game": "forests", "games": 1500, "variants": variants}))
    seats = report.tables["win_rate_by_seat"].query("label == 'first seat'").set_index("setup")
    best, verdict = (seats["value"] - 0.5).abs().idxmin(), " ".join(report.verdict)
    assert len(report.verdict) == 5 and f"The fairest of 4 variants is {best}," in verdict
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
