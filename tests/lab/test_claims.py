"""Each kind of claim in docs/statistics.md, on made-up results whose truth is known."""

import re

import numpy as np
import pandas as pd
import pytest
from scipy import special
from scipy.stats import trim_mean

import pangaia_sim as ps
from pangaia_sim.core import topics
from pangaia_sim.lab.estimates import Groups, means
from pangaia_sim.lab.reports import after_adapting, balance, fairness, usage
from pangaia_sim.lab.reports.answer import Answer
from pangaia_sim.lab.reports.diagnosis import rungs
from pangaia_sim.lab.reports.diagnosis.stored import stored_cost
from pangaia_sim.lab.reports.diagnosis.strategies import verdicts_of
from pangaia_sim.lab.reports.evidence import Evidence
from pangaia_sim.lab.stats import claims, seeds
from pangaia_sim.lab.stats.deals import LEAST_REPLAYED, decided
from pangaia_sim.lab.stats.estimator import (
    SHARE_CHANGE,
    changes,
    mean_of_independent,
    with_interval,
)
from pangaia_sim.lab.stats.ratings import ELO, elo_ratings, rating_against
from tests.lab import made_up
from tests.lab.made_up import rows_of, winners

TRIALS = 1000


@pytest.fixture
def rng():
    return np.random.default_rng(1)


def coverage(rows, truth):
    return ((rows["low"] <= truth) & (truth <= rows["high"])).mean()


def even(seats):
    return np.full(seats, 1 / seats)


def rates_of(wins):
    """Return estimates with a cell for each trial, and a row for each of its seats."""
    groups = Groups(rows_of(wins), ["trial", "seat"])
    names = groups.names.rename(columns={"trial": "cell", "seat": "label"})
    return groups.estimate("win").assign(**names, fair=1 / wins.shape[3])


@pytest.mark.parametrize(
    ("seats", "ties", "deals", "runs", "run_sd"),
    [
        (2, 0, 30, 1, 0), (3, 0.3, 30, 1, 0), (4, 0.1, 60, 1, 0), (2, 0, 30, 5, 0),
        (4, 0, 30, 5, 0.04), (3, 0.3, 60, 5, 0.02), (2, 0, 100, 2, 0.05), (2, 0.1, 100, 3, 0.1),
    ],
)  # fmt: skip
def test_a_win_rate_is_covered(rng, seats, ties, deals, runs, run_sd):
    wins = winners(rng, even(seats), TRIALS, deals, runs, run_sd, ties)
    rows = rows_of(wins[..., :1])
    assert 0.93 <= coverage(ps.win_rates(rows, "trial"), 1 / seats) <= 0.98


@pytest.mark.parametrize("games", [2, 6, 24])
def test_an_agents_rate_over_the_seatings_of_few_deals_is_covered(rng, games):
    wins = rng.random((TRIALS, 30, games, 1)) < rng.beta(5, 15, (TRIALS, 30, 1, 1))
    rows = rows_of(wins).drop(columns=["adapted", "training_run"])
    assert 0.93 <= coverage(ps.win_rates(rows, "trial"), 0.25) <= 0.98


@pytest.mark.parametrize(("runs", "run_sd"), [(2, 1), (5, 0), (5, 1)])
def test_a_mean_over_runs_is_covered(rng, runs, run_sd):
    deal, run = rng.normal(size=(TRIALS, 30, 1, 1)), rng.normal(size=(TRIALS, 1, runs, 1))
    scores = deal + run_sd * run + rng.exponential(2, (TRIALS, 30, runs, 1))
    rows = rows_of(scores).rename(columns={"win": "score"})
    assert 0.93 <= coverage(means(rows, "score", "trial"), 2) <= 0.98


@pytest.mark.parametrize(("runs_before", "runs_after"), [(1, 1), (1, 5), (5, 5), (2, 3)])
@pytest.mark.parametrize("shared", [True, False])
def test_a_change_is_covered_on_shared_deals_and_on_others(rng, runs_before, runs_after, shared):
    trials, luck = 500, rng.random((500, 60, 1)) if shared else None
    sides = []
    for side, (chance, runs) in enumerate([(0.5, runs_before), (0.6, runs_after)]):
        wins = winners(rng, [chance, 1 - chance], trials, 60, runs, 0.04 * (runs > 1), luck=luck)
        rows = rows_of(wins[..., :1], side=side, adapted=runs > 1)
        sides.append(rows.assign(deal=rows["deal"] + (0 if shared else 60 * side)))
    groups = Groups(pd.concat(sides), ["side", "trial"])
    pairs = pd.DataFrame({"cell": trials + np.arange(trials), "baseline": np.arange(trials)})
    found = changes(groups.rows.assign(**groups.keys), "win", pairs, share=True)
    assert (found["paired"] == shared).all()
    # Two sides that have few runs each and share no deals get the freedom of only one.
    assert 0.93 <= coverage(found, 0.1) <= (0.98 if shared or runs_before == 1 else 1)


@pytest.mark.parametrize(("seats", "ties"), [(2, 0), (3, 0), (4, 0), (4, 0.2)])
def test_the_worst_seats_gap_is_covered(rng, seats, ties):
    gaps = fairness.gaps(rates_of(winners(rng, even(seats), TRIALS, 100, ties=ties)))
    assert 0.93 <= (gaps.groupby("cell")["least"].max() == 0).mean() <= 0.98


@pytest.mark.parametrize(("runs", "run_sd"), [(1, 0), (2, 0.05), (5, 0.05)])
def test_so_many_claims_of_no_effect_are_rarely_clear(rng, runs, run_sd):
    """Together they hold as one interval does, which is at least 93% of the time."""
    rates = rates_of(winners(rng, even(2), 4 * TRIALS, 40, runs, run_sd)[..., :1])
    assert claims.is_clear(rates, 0.5, 4).reshape(-1, 4).any(axis=1).mean() <= 0.07
    assert claims.is_clear(rates, 0.5, 1).reshape(-1, 4).any(axis=1).mean() > 0.1


@pytest.mark.parametrize(("runs", "run_sd"), [(1, 0), (5, 0.03)])
def test_a_rate_on_the_edge_of_a_tolerance_is_rarely_put_on_either_side(rng, runs, run_sd):
    rates = rates_of(winners(rng, [0.65, 0.35], TRIALS, 150, runs, run_sd)[..., :1])
    assert (claims.against_goal(rates, 0.5, 0.15) != claims.UNCLEAR).mean() <= 0.07
    assert (claims.against_goal(rates, 0.65, 0.15) == claims.WITHIN).mean() > 0.9
    assert (claims.against_goal(rates, 0.3, 0.15) == claims.OUTSIDE).mean() > 0.9


@pytest.mark.ci
def test_what_is_said_to_be_enough_is(rng):
    def rates(deals, runs, run_sd, trials):
        return rates_of(winners(rng, [0.56, 0.44], trials, deals, runs, run_sd)[..., :1])

    for deals, runs, run_sd in ((100, 1, 0), (500, 5, 0.07)):
        typical = rates(deals, runs, run_sd, 41).sort_values("run_variance").iloc[20]
        advice = re.fullmatch(r"about (\d+) (deals|training runs)", claims.enough(typical, 0.06))
        more = (int(advice[1]), runs) if advice[2] == "deals" else (deals, int(advice[1]))
        assert 0.65 < claims.is_clear(rates(*more, run_sd, 150), 0.5, 1).mean() < 0.92


def test_the_parts_of_a_report_share_one_risk():
    assert sum(claims.RISK.values()) == pytest.approx(1)


@pytest.mark.ci
def test_the_strongest_of_equals_is_rarely_named_but_a_real_one_is(rng):
    def named(chances, trials):
        evidence = Evidence(made_up.study(rng, {"usual": 1 / 3}, players=3, deals=400))
        rows = evidence.rows.assign(agent=evidence.rows["seat"].map("abc".__getitem__))
        for wins in winners(rng, np.array(chances), trials, 400):
            evidence.rows = rows.assign(win=wins.ravel())
            name, leads = balance.leads_of(evidence, 0)
            yield name if leads["clear"].all() else None

    assert sum(map(bool, named([0.47, 0.47, 0.06], 40))) <= 1
    assert set(named([0.3, 0.6, 0.1], 5)) == {"b"}


@pytest.mark.ci
def test_of_equal_variants_all_may_be_as_fair_and_one_on_the_edge_is_not_confirmed(rng):
    def answer():
        on_the_edge = {"unchanged": 0.7} | dict.fromkeys("abcdefghij", 0.53)
        evidence = Evidence(made_up.study(rng, on_the_edge, deals=2000))
        seats = balance.win_exhibits(evidence)["seat"].estimates
        return Answer(evidence, fairness.as_measures(evidence, seats))

    answers = [answer() for _ in range(20)]
    picks = [one.rules[one.best] for one in answers]
    assert sum(one.rivals < 9 for one in answers) <= 1
    assert sum(rows["met"].all() for rows in picks) <= 1
    assert sum(rows["miss"].abs().max() < 0.02 for rows in picks) > 10  # The pick flatters.


def test_a_net_that_learned_nothing_is_rarely_said_to_have_gained(rng):
    evidence = Evidence(made_up.study(rng, {"usual": 0.5}, deals=30))
    rates = ps.win_rates(rows_of(winners(rng, even(2), 200, 100)[..., :1]), "trial")
    gains = rates.assign(setup_id=rates["trial"] // 2, setup="", share=0.5)
    for gain, count in ((0, 0), (0.4, 100)):
        told = after_adapting._on_gains(evidence, gains.assign(gain=gains["win_rate"] - 0.5 + gain))
        assert f"gained in {count} of 100" in told


@pytest.mark.parametrize(("share", "named"), [(0.1, False), (0.9, False), (0, True), (1, True)])
def test_a_part_is_named_only_beyond_its_bound(rng, share, named):
    evidence = Evidence(made_up.study(rng, {"usual": 0.5}, deals=30))
    parts = rates_of(winners(rng, [share, 1 - share], 200, 400)[..., :1])
    parts = parts.assign(label=parts["cell"].astype(str), cell=0)
    topic = topics.Uses("Cards", None, None, "share")
    assert bool(list(usage.findings(evidence, topic, parts, 1))) == named


@pytest.mark.ci
def test_the_cost_of_a_restriction_over_runs_is_covered(rng):
    luck, deals = rng.random((300, 100, 1)), np.arange(100)
    sides = [winners(rng, [p, 1 - p], 300, 100, 5, 0.03, luck=luck)[..., 0] for p in (0.4, 0.5)]
    costs = pd.DataFrame(
        stored_cost(*([pd.DataFrame({"deal": deals, "win": run}) for run in one.T] for one in both))
        for both in zip(*sides, strict=True)
    )
    assert 0.93 <= coverage(with_interval(costs.assign(lower_bound=SHARE_CHANGE)), 0.1) <= 0.98


@pytest.mark.parametrize(
    ("never", "always", "false", "found"),
    [
        (0, 0, {"useful", "harmful", "dominant"}, None),
        (0.03, 0.2, {"dead", "harmful", "dominant"}, None),
        (0.06, 0, {"dead", "harmful", "dominant", "useful"}, None),
        (0.3, 0.03, {"dead", "harmful", "dominant", "useful"}, None),
        (0.3, -0.1, {"dead", "harmful", "useful"}, "dominant"),
        (0.3, 0.3, {"dead", "harmful", "dominant"}, "useful"),
        (-0.2, 0.3, {"useful", "dominant"}, "harmful"),
    ],
)
def test_a_strategy_on_the_edge_of_a_verdict_does_not_get_it(rng, never, always, false, found):
    costs = {f"move {n}": (never, always) for n in range(30)}
    stored = pd.DataFrame(made_up.strategies(rng, costs, 2000, 5, 0.01)["costs"])
    verdicts = verdicts_of(stored.assign(setup=""), 0.03)
    assert not false & set(verdicts["verdict"])
    assert found is None or set(verdicts.query("not adapted")["verdict"]) == {found}


@pytest.mark.parametrize(
    ("on_rungs", "status"), [(0.7, "holds"), (0.5, "absent"), (0.3, "reversed"), (0.6, "holds")]
)
def test_a_finding_holds_only_on_rungs_that_have_it(rng, on_rungs, status):
    finding = rungs.Finding("the first seat is favoured", 0, 0, 0.2, clear=True)
    rates = pd.DataFrame(made_up.ladder(rng, [on_rungs], deals=2000)["rates"]).assign(setup="")
    assert set(rungs.checked([finding], rates, pd.DataFrame())["status"]) == {status}


# Where the deals' chances follow Beta(a, b), the deal decides 1 / (a + b + 1).
@pytest.mark.parametrize(("a", "b"), [(2, 2), (20, 20), (0.3, 0.3), (3, 9)])
def test_the_share_of_the_deal_is_covered(rng, a, b):
    first = rng.random((TRIALS, LEAST_REPLAYED, 16)) < rng.beta(a, b, (TRIALS, LEAST_REPLAYED, 1))
    found = pd.DataFrame(map(decided, np.stack([first, ~first], axis=3).astype(float)))
    assert 0.93 <= coverage(found, 1 / (a + b + 1)) <= 0.98


@pytest.mark.parametrize(("agents", "meetings", "deals"), [(2, 2, 50), (4, 2, 12), (8, 360, 5)])
def test_a_rating_is_covered(rng, agents, meetings, deals):
    truth, covered = np.linspace(-150, 150, agents), []
    for _ in range(1200 // agents):
        form = truth / ELO + rng.normal(0, 0.1, (deals, agents))  # A deal suits some agents.
        ahead = np.triu(rng.binomial(meetings, special.expit(form[..., None] - form[:, None])), 1)
        _, low, high = elo_ratings(ahead + np.tril(meetings - ahead.transpose(0, 2, 1), -1))
        covered.append((low <= truth) & (truth <= high))
    assert 0.93 <= np.mean(covered) <= 0.98


def test_a_scorecards_mean_of_matches_is_covered(rng):
    truth = np.array([0.2, 0.5, 0.7, 0.9])
    rates = ps.win_rates(rows_of(rng.random((TRIALS, 100, 1, 4)) < truth), ["trial", "seat"])
    parts = rates[["win_rate", "low", "high"]].to_numpy().reshape(TRIALS, 4, 3)
    found = [mean_of_independent(*part.T) for part in parts]
    assert 0.93 <= coverage(pd.DataFrame(found, columns=["", "low", "high"]), truth.mean()) <= 0.98


@pytest.mark.ci
@pytest.mark.parametrize(("truth", "runs"), [(300, 1), (1100, 1), (500, 3)])
def test_a_rating_against_a_ladder_is_covered(rng, truth, runs):
    rungs, deals, found = np.array([0, 200, 500, 700, 900]), np.array([96, 96, 96, 96, 48]), []
    rung, deal = np.repeat(range(5), deals), np.concatenate(list(map(np.arange, deals)))
    rows = pd.DataFrame({"rival": rung, "deal": deal, "weight": 1.0})
    rows = pd.concat([rows.assign(seed=seed) for seed in range(runs)], ignore_index=True)
    for _ in range(TRIALS // 4):
        own = truth + 40 * (runs > 1) * rng.normal(size=runs)[rows["seed"]]
        wins = rng.binomial(2, special.expit((own - rungs[rows["rival"]]) / ELO)) / 2
        ends = seeds.score_of(rows.assign(win=wins))[["low", "high"]].to_numpy()[0]
        found.append([rating_against(rungs, 2 * deals, end) for end in ends])
    assert 0.93 <= coverage(pd.DataFrame(found, columns=["low", "high"]), truth) <= 0.99


@pytest.mark.parametrize(("runs", "tasks"), [(1, 4), (3, 1), (5, 1), (3, 4), (5, 8), (10, 4)])
@pytest.mark.parametrize("together", [0, 0.8])
def test_an_interquartile_mean_over_seeds_is_covered(rng, runs, tasks, together):
    """A seed's skill on its tasks may rise and fall `together`. All seeds share the deals' luck."""
    levels, luck = np.linspace(0.35, 0.65, tasks), 0.01

    def scores(runs, noise):
        skill = together * rng.normal(size=(runs, 1))
        return levels + noise * (skill + np.sqrt(1 - together**2) * rng.normal(size=(runs, tasks)))

    noise = 0.06 * (runs > 1)
    truth, found = trim_mean(scores(100_000, noise), 0.25, None), []
    deals = {"mean": levels, "deals": 2500, "squares": (2500 * luck) ** 2, "lower_bound": 0.0}
    for _ in range(TRIALS):
        seen = scores(runs, noise) + luck * rng.normal(size=tasks)
        found.append(seeds.interquartile_mean(seen, deals))
    assert found[-1][0] == pytest.approx(trim_mean(seen, 0.25, None))
    assert 0.93 <= coverage(pd.DataFrame(found, columns=["", "low", "high"]), truth) <= 0.99


@pytest.mark.parametrize(("ours", "theirs", "lead"), [(3, 3, 0.5), (5, 5, 2), (10, 5, 0)])
def test_a_probability_of_improvement_is_covered(rng, ours, theirs, lead):
    found = [
        seeds.improvement(rng.normal(lead, 1, (ours, 1)), rng.normal(0, 1, (theirs, 1)))
        for _ in range(TRIALS)
    ]
    truth = special.ndtr(lead / 2**0.5)
    assert 0.93 <= coverage(pd.DataFrame(found, columns=["", "low", "high"]), truth) <= 0.99


def false_claims(rng, players, runs):
    """Report on three equal setups of a fair game, with a diagnosis in which nothing matters."""
    fair = dict.fromkeys(("unchanged", "one", "two"), 1 / players)
    results = made_up.study(rng, fair, players, 200, runs, 0.02, ties=0.1)
    results.attrs["pangaia"]["diagnosis"] = {
        "strategies": made_up.strategies(rng, dict.fromkeys("abc", (0, 0)), 200, runs, 0.02),
        "ladder": made_up.ladder(rng, list(fair.values()), players, 200),
        "maps": made_up.fair_maps(rng, players, 200),
    }
    results["agent"] = rng.choice(["a", "b"], len(results))
    for entry in results.attrs["pangaia"]["setups"]:
        entry["specs"] = dict.fromkeys("ab", "random")
    report = ps.report(results)
    found = [name for name, table in report.tables.items() if np.any(table.get("clear"))]
    told = " ".join([*report.verdict, *report.findings])
    found += re.findall(
        "strongest agent is|variants is|no cure|clearly uneven too|makes games", told
    )
    tables = report.tables
    found += set(tables["strategies"]["verdict"]) - {"dead", "unclear"}
    found += set(tables["ladder"]["step"]) - {"unclear"}
    return found + list(set(tables["findings_on_every_rung"]["status"]) - {"no edge seen"})


@pytest.mark.ci
def test_a_whole_report_on_no_effect_rarely_claims_anything(rng):
    reports = [false_claims(rng, 2 + n % 3, 5 * (n % 2)) for n in range(42)]
    assert sum(map(bool, reports)) <= 2, [found for found in reports if found]
