"""No result depends on the order in which agents are listed."""

import collections
import itertools
import warnings

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pangaia_sim as ps
from pangaia_sim.lab.play.simulation import Lineup

A, B = "heuristic:name=A", "heuristic:name=B"
OTHERS = ["random", "random:name=C", "heuristic:epsilon=0.5", "heuristic:name=D"]
SHORT = {"turns": 4}
examples = settings(max_examples=25, deadline=None, derandomize=True)


@st.composite
def lineups(draw):
    """Three to six seats, of which the twins A and B have equally many."""
    twins = [A, B] * draw(st.integers(1, 2))
    others = st.lists(st.sampled_from(OTHERS), min_size=1, max_size=6 - len(twins))
    return draw(st.permutations(twins + draw(others)))


def play(agents, games, seed=1):
    """Only Sprout has more than four seats."""
    game, setup = ("gods", SHORT) if len(agents) <= 4 else ("sprout", {"challenges": 1})
    return ps.simulate(game, agents, games, seed, 1, setup)


def seatings_of(results):
    return [tuple(game) for game in results["agent"].to_numpy().reshape(-1, results["players"][0])]


def wins_of(results):
    return results.groupby("agent", observed=True)["win"].sum()


def games_of(results):
    return results.drop(columns="lineup").astype({"agent": str})


@examples
@given(lineups(), st.integers(1, 40), st.integers(0, 99))
def test_any_order_of_the_list_plays_the_same_games(agents, games, seed):
    one, two = (play(order, games, seed) for order in (agents, sorted(agents)))
    pd.testing.assert_frame_equal(games_of(one), games_of(two))
    assert games <= one["game_id"].nunique() < games + 24
    assert (pd.crosstab(one["agent"], one["seat"]).nunique(axis=1) == 1).all()


@examples
@given(lineups(), st.integers(1, 40))
def test_twins_are_level(agents, games):
    every = set(itertools.permutations(agents))
    if len(every) <= 24:
        totals = (
            play(agents, games)
            .groupby("agent", observed=True)[["win", "score", "seat_decisions"]]
            .sum()
        )
        assert totals.loc["A"].tolist() == pytest.approx(totals.loc["B"].tolist())
    else:  # Different deals take the different orders, so the twins are level but for chance.
        played = collections.Counter(seatings_of(play(agents, 720)))
        assert len(played) == len(every)
        assert len(set(played.values())) == 1


def test_a_run_too_short_for_all_orders_favours_no_neighbour():
    agents = [f"random:name={name}" for name in "abcdef"]
    runs = (play(agents, 5, seed) for seed in range(100))
    orders = ("".join(seatings_of(run)[0]) * 2 for run in runs)
    after_a = collections.Counter(order[order.index("a") + 1] for order in orders)
    assert sorted(after_a) == list("bcdef") and max(after_a.values()) < 35


@pytest.mark.parametrize("agents", [[A, B, "random"], ["random", B, "random", A]])
def test_twins_are_level_in_studies_and_exports(agents):
    wins = wins_of(ps.study({"game": "gods", "games": 50, "agents": agents, "setup": SHORT}))
    assert wins["A"] == pytest.approx(wins["B"])
    data = ps.export_games("gods", agents, 50, setup=SHORT)
    a, b = (data.agent == data.about["agents"].index(name) for name in "AB")
    assert sorted(data.actions[a]) == sorted(data.actions[b])
    assert data.win[a].sum() == pytest.approx(data.win[b].sum())


def test_tuning_finds_the_same_in_any_order_of_the_list():
    design = {
        "game": "gods", "setup": SHORT, "ranges": {"extra_resources.2": [0, 1]}, "games": 20,
        "target": {"battles": 1}, "second_agents": ["random"], "second_games": 5,
    }  # fmt: skip
    agents = [A, "heuristic:epsilon=0.5", "random"]
    one, two = (ps.tune(design | {"agents": order}) for order in (agents, agents[::-1]))
    pd.testing.assert_frame_equal(one.trials, two.trials)
    pd.testing.assert_series_equal(one.checks["value"], two.checks["value"])


@pytest.mark.parametrize("players", [2, 4])
def test_a_tournament_rates_alike_in_any_order_of_the_list(players, monkeypatch):
    one, two = (
        ps.tournament("gods", agents, 100, setup=SHORT | {"players": players})
        for agents in ([A, B, "random"], ["random", B, A])
    )
    pd.testing.assert_frame_equal(one.ratings, two.ratings)
    pd.testing.assert_frame_equal(one.head_to_head, two.head_to_head)
    assert one.head_to_head.loc["A", "B"] == 0.5


def test_two_agents_start_as_they_are_listed():
    results = ps.simulate("pig", ["random:name=z", "random:name=a"], 3)
    assert seatings_of(results) == [("z", "a"), ("a", "z")] * 2


def test_a_run_in_parts_has_the_seatings_of_the_whole():
    lineup = Lineup(ps.make("sprout", players=5), [A, B, *OTHERS[:3]])
    parts = [lineup.schedule(3, first, 7)[1] for first in range(0, 140, 7)]
    assert np.array_equal(np.concatenate(parts), lineup.schedule(3, 0, 140)[1])


def cyclic(letters):
    game = ps.make("gods", players=len(letters), **SHORT)
    return Lineup(game, [f"random:name={name}" for name in letters], "cyclic").play(0, 0, 12)


def test_the_cyclic_scheme_rotates_the_list_and_is_recorded():
    results = cyclic("cab")
    assert list(map("".join, seatings_of(results))) == ["cab", "bca", "abc"] * 4
    assert results.attrs["pangaia"]["seating"] == "cyclic"
    assert ps.simulate("pig", games=1).attrs["pangaia"]["seating"] == "balanced"


@pytest.mark.parametrize(
    ("letters", "biased"),
    [("abc", True), ("abab", True), ("aabb", True), ("ab", False), ("abb", False), ("aaa", False)],
)
def test_win_rates_warn_where_rotations_left_seatings_out(letters, biased):
    results = cyclic(letters).sample(frac=1, random_state=0)
    del results.attrs["pangaia"]["seating"]
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        ps.win_rates(results)
    assert ["biased" in str(warning.message) for warning in caught] == [True] * biased


@pytest.mark.filterwarnings("error::pangaia_sim.lab.seating.BiasedSeatingWarning")
def test_fair_results_that_name_no_scheme_get_no_warning():
    results = play([A, B, *OTHERS[:3]], 10)
    results.attrs = {}
    assert len(ps.win_rates(results)) == 5
