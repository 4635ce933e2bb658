"""Intervals are tried on made-up games, whose true rates are known."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import pangaia_sim as ps
from pangaia_sim.lab.estimates import differences, means

TRIALS = 2000


def table(values, column="win"):
    """Results from an array by trial, deal and game of that deal."""
    trial, deal, _ = np.indices(values.shape).reshape(3, -1)
    game = np.arange(values.size)
    return pd.DataFrame(
        {"trial": trial, "deal": deal, "game_id": game, "players": 2, column: values.ravel()}
    )


def coverage(rows, truth):
    return ((rows["low"] <= truth) & (truth <= rows["high"])).mean()


@pytest.fixture
def rng():
    return np.random.default_rng(1)


@pytest.mark.parametrize(("rate", "deals"), [(0.5, 200), (0.25, 60), (0.9, 150)])
def test_95_percent_of_intervals_cover_the_true_rate(rng, rate, deals):
    wins = (rng.random((TRIALS, deals, 1)) < rate).astype(float)
    assert 0.935 < coverage(ps.win_rates(table(wins), "trial"), rate) < 0.97


@pytest.mark.parametrize(("rate", "deals"), [(0.01, 40), (0.995, 100), (0.5, 5)])
def test_intervals_hold_for_rare_wins_and_few_deals(rng, rate, deals):
    wins = (rng.random((TRIALS, deals, 1)) < rate).astype(float)
    assert coverage(ps.win_rates(table(wins), "trial"), rate) > 0.925


def test_split_wins_narrow_the_interval_and_it_still_covers(rng):
    wins = rng.choice([0, 0.5, 1], (TRIALS, 150, 1), p=[0.2, 0.6, 0.2])
    rates = ps.win_rates(table(wins), "trial")
    assert 0.935 < coverage(rates, 0.5) < 0.97
    assert (rates["high"] - rates["low"]).mean() < 0.7 * 1.96 / np.sqrt(150)


def test_games_of_one_deal_do_not_count_as_independent(rng):
    luck = rng.beta(0.3, 0.3, (TRIALS, 60, 1))
    results = table((rng.random((TRIALS, 60, 4)) < luck).astype(float))
    assert 0.93 < coverage(ps.win_rates(results, "trial"), 0.5) < 0.97
    assert coverage(ps.win_rates(results.assign(deal=results["game_id"]), "trial"), 0.5) < 0.85


@pytest.mark.parametrize("deals", [1, 10, 1000])
def test_winning_every_game_gives_an_interval_like_the_exact_one(deals):
    (row,) = ps.win_rates(table(np.ones((1, deals, 2))), []).itertuples()
    exact = stats.binomtest(deals, deals).proportion_ci().low
    assert (row.win_rate, row.high, row.games, row.deals) == (1, 1, 2 * deals, deals)
    assert 0.8 < (1 - row.low) / (1 - exact) < 1.3


def test_deals_that_all_split_evenly_leave_room_for_one_that_does_not():
    (row,) = ps.win_rates(table(np.tile([0.0, 1.0], (1, 50, 1))), []).itertuples()
    assert row.low < 0.47 < 0.53 < row.high


def test_a_mean_of_single_games_has_students_interval(rng):
    scores = rng.normal(10, 3, (1, 12, 1))
    (row,) = means(table(scores, "score"), "score", []).itertuples()
    assert (row.low, row.high) == pytest.approx(
        stats.ttest_1samp(scores.ravel(), 0).confidence_interval()
    )


def test_a_ratio_of_totals_is_covered(rng):
    played = rng.poisson(2, (TRIALS, 80, 1))
    results = table(rng.poisson(3 * played), "life").assign(played=played.ravel())
    assert 0.93 < coverage(means(results, "life", "trial", per="played"), 3) < 0.97


def two_setups(rng, shift, trials=TRIALS, deals=200):
    luck = rng.random((trials, deals, 1))
    again = np.where(rng.random(luck.shape) < 0.3, rng.random(luck.shape), luck)
    sides = (luck < 0.5, again < 0.5 + shift)
    return pd.concat(table(won.astype(float)).assign(setup_id=i) for i, won in enumerate(sides))


@pytest.mark.parametrize("shift", [0, 0.1])
def test_paired_differences_cover_the_truth_and_gain_from_pairing(rng, shift):
    found = differences(two_setups(rng, shift), by="trial")
    assert 0.935 < coverage(found, shift) < 0.975
    assert (found["high"] - found["low"]).mean() / 2 < 0.75 * 1.96 * np.sqrt(0.5 / 200)


def test_many_comparisons_of_equal_setups_yield_no_claim(rng):
    found = differences(two_setups(rng, 0, trials=500), by="trial")
    assert ((found["low"] > 0) | (found["high"] < 0)).sum() > 5
    assert not found["clear"].any()
    assert differences(two_setups(rng, 0.3, trials=20), by="trial")["clear"].all()


def test_setups_without_shared_deals_cannot_be_paired(rng):
    results = two_setups(rng, 0, trials=1)
    with pytest.raises(ps.InputError, match="share no deals"):
        differences(results.assign(deal=results["deal"] + 1000 * results["setup_id"]), by=[])


def test_a_misspelt_column_names_the_nearest():
    with pytest.raises(ps.InputError, match="did you mean 'trial'"):
        ps.win_rates(table(np.ones((1, 2, 1))), "trail")
