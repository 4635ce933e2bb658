"""Tournaments and their ratings."""

import numpy as np
import pandas as pd
import pytest

import pangaia_sim as ps
from pangaia_sim.cli import main
from pangaia_sim.lab.play.tournament import tournament
from pangaia_sim.lab.stats.ratings import elo_ratings, points_by_deal
from pangaia_sim.lab.store.results import load_results

LADDER = ["heuristic", "heuristic:epsilon=0.5", "random"]


def duels(first_wins):
    """Points by deal for two agents, from the first one's share of each game of each deal."""
    shares = np.array(first_wins, float)
    merit = np.stack([shares.ravel(), 1 - shares.ravel()], axis=1)
    return points_by_deal(merit, np.tile([0, 1], (len(merit), 1)), len(shares), 2)


@pytest.mark.parametrize(
    ("players", "agents", "seatings"), [(2, 3, 6), (3, 3, 6), (3, 2, 6), (4, 2, 14), (4, 3, 36)]
)
def test_each_deal_sees_every_seating_once(players, agents, seatings):
    found = tournament("gods", LADDER[:agents], 2 * seatings - 1, setup={"players": players})
    games = found.results.groupby("game_id").agg({"deal": "first"})
    games["seating"] = list(map(tuple, found.results["agent"].to_numpy().reshape(-1, players)))
    assert games.groupby("deal")["seating"].nunique().tolist() == [seatings, seatings]
    assert len(games) == 2 * seatings
    assert pd.crosstab(found.results["agent"], found.results["seat"]).stack().nunique() == 1


@pytest.mark.parametrize("players", [2, 4])
def test_stronger_agents_are_rated_higher(players):
    found = tournament("gods", LADDER[::-1], 360, setup={"players": players})
    ratings, table = found.ratings, found.head_to_head
    assert ratings["agent"].tolist() == table.index.tolist() == table.columns.tolist() == LADDER
    assert ratings["low"][0] > 0 > ratings["high"][2] and ratings["rating"].sum() == pytest.approx(
        0
    )
    assert np.allclose((table + table.T).fillna(1), 1) and table.iloc[0, 1] > 0.5
    rates = found.results.groupby("agent", observed=True)["win"].mean()
    assert np.allclose(ratings["win_rate"], rates[LADDER])


def test_the_head_to_head_table_of_two_players_holds_their_win_rates():
    found = tournament("gods", ["random:name=a", "random:name=b", "uct:sims=3"], 120)
    games = found.results.query("lineup == 'a vs uct:sims=3' and agent == 'a'")
    assert len(games) == 40 and found.head_to_head.loc["a", "uct:sims=3"] == games["win"].mean()
    assert found.head_to_head.loc["a", "b"] == 0.5


def test_a_tournament_depends_on_its_seed_and_not_on_its_workers():
    one, two, other = (
        tournament("gods", LADDER[1:], 20, seed, workers)
        for seed, workers in [(1, 1), (1, 2), (2, 1)]
    )
    assert all(a.equals(b) for a, b in zip(one, two, strict=True))
    assert not one.results.equals(other.results)


def test_three_wins_in_four_are_191_points():
    rating, low, high = elo_ratings(duels([[1, 1], [1, 0], [1, 0.5], [0.5, 1]] * 1000))
    assert rating[0] - rating[1] == pytest.approx(400 * np.log10(3), abs=0.2)
    assert low[0] < rating[0] < high[0] < low[0] + 15


def test_intervals_count_deals_and_not_games():
    def width(first_wins):
        _, low, high = elo_ratings(duels(first_wins))
        return high[0] - low[0]

    assert width([[1] * 16, [0] * 16] * 50) == pytest.approx(width([[1], [0]] * 50), rel=0.01)
    assert width([[1], [0]] * 800) == pytest.approx(width([[1], [0]] * 50) / 4, rel=0.2)


@pytest.mark.parametrize(("share", "sign"), [(1, 1), (0.5, 0), (0, -1)])
def test_ratings_are_finite_and_uncertain_when_all_games_end_alike(share, sign):
    rating, low, high = elo_ratings(duels([[share] * 2] * 50))
    assert np.isfinite([rating, low, high]).all() and low[0] < rating[0] < high[0]
    assert np.sign(rating[0].round(6)) == sign == np.sign(low[0]) / 2 + np.sign(high[0]) / 2


@pytest.mark.parametrize("players", [1, 3])
def test_in_co_operation_each_agent_plays_every_deal_by_itself(players):
    found = tournament("sprout", ["random", "heuristic"], 40, setup={"players": players})
    wins = found.results.pivot_table("win", "deal", "agent", observed=True)
    assert wins.shape == (20, 2) and (found.results["lineup"] == found.results["agent"]).all()
    gap = (wins["heuristic"] - wins["random"]).mean()
    assert found.head_to_head.loc["heuristic", "random"] == pytest.approx((1 + gap) / 2) and gap > 0


@pytest.mark.parametrize(
    ("agents", "games", "message"),
    [
        ("random", 10, "2 to 32 agents, not 1"),
        ([f"random:name=r{n}" for n in range(33)], 10, "not 33"),
        (["random", "heuristic", "Random"], 10, "'random' is given twice"),
        (LADDER, 0, "games must be"),
    ],
)
def test_a_field_that_cannot_be_played_is_refused(agents, games, message):
    with pytest.raises(ps.InputError, match=message):
        tournament("gods", agents, games)


def test_the_command_prints_both_tables_and_saves_the_games(tmp_path, capsys):
    out = tmp_path / "games.csv"
    agents = ["-a", "heuristic:name=[red]", "-a", "random"]
    assert main(["tournament", "gods", *agents, "--games", "10", "--out", str(out)]) == 0
    printed = capsys.readouterr().out
    assert "1. [red]" in printed and "[red] is unbeaten" in printed and "vs 2" in printed
    expected = tournament("gods", agents[1::2], 10).results
    pd.testing.assert_frame_equal(load_results(out), expected)
