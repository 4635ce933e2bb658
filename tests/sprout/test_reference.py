"""The kernels of Sprout in Wasteland against its reference rules."""

import random

import pytest

import pangaia_sim as ps
from tests.reference.compare import Disagreement, Scenario, compare, compare_numbered, unreached
from tests.reference.recorded import rows_with_endings
from tests.reference.sprout.campaign import Campaign
from tests.reference.sprout.challenge import Challenge
from tests.reference.sprout.scenarios import options, stayer

pytestmark = pytest.mark.rules


def test_kernels_and_reference_agree_and_every_rule_is_reached():
    assert unreached("sprout", compare_numbered("sprout", 2, range(150))) == []


def test_nothing_overflows_in_the_longest_campaign():
    setup = {"players": 3, "challenges": 1000, "base_stat": 9}
    tally = compare("sprout", Scenario(setup, (stayer,)), deal=1)
    assert tally.reached["evolve: after the last challenge"] == 3


@pytest.mark.parametrize(
    ("owner", "rule", "broken"),
    [
        (Challenge, "endings", lambda challenge, me: {"stand": None}),
        (Campaign, "reward", lambda game, seat, suits: None),
        (Campaign, "wins", lambda game: [int(not game.perished())] * game.players),
    ],
)
def test_a_broken_rule_is_caught(monkeypatch, owner, rule, broken):
    monkeypatch.setattr(owner, rule, broken)
    with pytest.raises(Disagreement):
        compare_numbered("sprout", 2, range(30))


def test_the_scenarios_vary_every_setup_key():
    varied = {"players", "wins_needed", *options(random.Random(0), 2)}
    assert varied == set(ps.make("sprout").setup_dict)


@pytest.mark.parametrize(
    ("players", "points", "challenges", "needed"),
    [
        (1, 20, 24, 19),
        (2, 10, 24, 19),
        (3, 8, 24, 19),
        (4, 5, 24, 19),
        (5, 5, 25, 20),
        (6, 5, 24, 19),
    ],
)
def test_the_reference_is_given_the_right_defaults(players, points, challenges, needed):
    usual = {
        "players": players,
        "challenges": challenges,
        "wins_needed": needed,
        "challenge_mix": {"easy": 1, "normal": 1, "complex": 1},
        "difficulty": "rulebook",
        "challenge_scale": 1,
        "book_uses": 3,
        "everyone_returns": False,
        "evolve_below": 8,
        "base_stat": 3,
        "extra_points": points,
        "party": [],
    }
    harsh = usual | {"difficulty": "harsh", "challenge_scale": players, "book_uses": 1}
    assert ps.make("sprout", players=players).setup_dict == usual
    assert ps.make("sprout", players=players, difficulty="harsh").setup_dict == harsh


@pytest.mark.parametrize("setup", [{"players": 1}, {"players": 3, "difficulty": "harsh"}])
def test_results_tell_what_the_reference_counted(setup):
    rows = list(rows_with_endings("sprout", setup, "heuristic:epsilon=0.3", games=10))
    for row, end in rows:
        me = end.party[row["seat"]]
        expected = {
            "score": end.won,
            "win": end.wins()[0],
            "rounds": end.round,
            "ending": "perished" if end.perished() else ("too_few_wins", "won")[end.wins()[0]],
            "character_class": me.character_class,
            "main_stat": me.main_stat,
            "generations": me.generation,
            "perished": me.perished,
            "ability_uses": me.ability_uses,
            "magic_uses": me.magic_uses,
            **{f"start_{stat}": n for stat, n in me.first_stats.items()},
            **{f"final_{stat}": n for stat, n in me.stats.items()},
            **{f"{kind}_played": n for kind, n in end.kinds_played.items()},
            **{f"{kind}_won": n for kind, n in end.kinds_won.items()},
        }
        assert {column: row[column] for column in expected} == expected
    assert len(rows) == 10 * setup["players"]
