"""The kernels of Planet of the Gods against its reference rules."""

import random

import pytest

import pangaia_sim as ps
from tests.reference.compare import Disagreement, Scenario, compare, compare_numbered, unreached
from tests.reference.gods.rules import EFFECTS, Gods
from tests.reference.gods.scenarios import hoarder, options
from tests.reference.players import preferring
from tests.reference.recorded import rows_with_endings

pytestmark = pytest.mark.rules

# Seat 0 claimed f5 from the top, lost the top, and has come round to f5: too rare to wait for.
STRANDED = Scenario(
    {"turns": 15},
    agents=(lambda state, rng: "challenge" if state.mask()[170] else state.legal_actions()[-1],),
    position={
        "round": 15,
        "board": [
            "00.......",
            ".00......",
            "..00.....",
            "...000...",
            "....10...",
            "....11...",
            ".....11..",
            "......11.",
            ".......11",
        ],
        "links": {"f5": None},
        "seats": [{"pawn": "f5"}, {"war_cry": 9, "played": ["War Cry"] * 3}],
    },
)


def test_kernels_and_reference_agree_and_every_rule_is_reached():
    tally = compare_numbered("gods", 2, range(150))
    tally.add(compare("gods", STRANDED, deal=1))
    assert unreached("gods", tally) == []


@pytest.mark.parametrize("agent", [hoarder, preferring({"battle": 0, "challenge": 0, "end": 0})])
def test_nothing_overflows_in_the_richest_and_longest_game(agent):
    card = {"copies": 50, "harvest": 50, "fertility": 50, "war_cry": 50, "march": 3}
    setup = {
        "turns": 200,
        "population_gain": [50] * 5,
        "resource_gain": [50] * 5,
        "events": [{"population": 50, "resources": 50}],
        "points": {"territory": 50, "resources": 50, "power_cards": 50, "population": 50},
        "powers": [card | {"name": f"Plenty {number}"} for number in range(12)],
    }
    assert compare("gods", Scenario(setup, (agent,)), deal=1).decisions > 800


@pytest.mark.parametrize(
    ("rule", "broken"),
    [
        ("retreat", lambda game, seat: None),
        ("may_pick_up", lambda game: game.turn.picked_up is None and not game.turn.walls),
        ("wins", lambda game: [1 / game.players] * game.players),
    ],
)
def test_a_broken_rule_is_caught(monkeypatch, rule, broken):
    monkeypatch.setattr(Gods, rule, broken)
    with pytest.raises(Disagreement):
        compare_numbered("gods", 2, range(30))


def test_the_scenarios_vary_every_setup_key():
    assert {"players", *options(random.Random(0), 2)} == set(ps.make("gods").setup_dict)


def test_the_reference_is_given_the_rulebooks_numbers():
    rulebook = {
        "turns": 20,
        "start_population": 3,
        "start_resources": 3,
        "extra_resources": [0, 0, 0, 0],
        "claim_cost": [1, 2, 3, 4, 5],
        "population_gain": [5, 6, 7, 8, 9],
        "resource_gain": [1, 2, 3, 4, 5],
        "wall_cost": 1,
        "break_cost": 3,
        "wall_range": 2,
        "retreat": 2,
        "points": {"territory": 5, "resources": 3, "power_cards": 2, "population": 1},
    }
    setup = ps.make("gods").setup_dict
    assert {key: setup[key] for key in rulebook} == rulebook


def test_the_reference_is_given_the_assumed_components():
    setup = ps.make("gods").setup_dict
    assert setup["spinner"] == [1, 2, 3, 4, 5, 6, 7, 8]
    assert (setup["walls_per_turn"], setup["pickup_uses_move"]) == (1, False)
    assert [(card["population"], card["resources"]) for card in setup["events"]] == [
        *((change, 0) for change in (3, 2, 1, -1, -2, -3)),
        *((0, change) for change in (2, 1, 1, -1, -1, -2)),
    ]
    assert [{key: value for key, value in card.items() if value} for card in setup["powers"]] == [
        {"name": "Harvest", "copies": 4, "population_price": 4, "harvest": 3},
        {"name": "Fertility", "copies": 4, "resource_price": 1, "fertility": 7},
        {"name": "March", "copies": 4, "resource_price": 2, "march": 1},
        {"name": "Earthquake", "copies": 4, "population_price": 2, "earthquake": True},
        {"name": "Plague", "copies": 4, "resource_price": 1, "plague": 4},
        {"name": "War Cry", "copies": 4, "population_price": 2, "war_cry": 3},
    ]
    corners = [ps.make("gods", players=n).setup_dict["corners"] for n in (2, 3, 4)]
    assert corners == [["a1", "i9"], ["a1", "i1", "i9"], ["a1", "i1", "i9", "a9"]]


@pytest.mark.parametrize("players", [2, 3, 4])
def test_results_tell_what_the_reference_counted(players):
    counts = ("battles", "battles_won", "walls_built", "walls_broken", "top_round", "top_turns")
    rows = list(rows_with_endings("gods", {"players": players}, "heuristic:epsilon=0.3", games=6))
    for row, end in rows:
        seat, me, has = row["seat"], end.seats[row["seat"]], end.holdings(row["seat"])
        expected = {
            "score": end.scores()[seat],
            "win": end.wins()[seat],
            "rounds": end.round,
            "territory_points": 5 * has["territory"],
            "resource_points": 3 * has["resources"],
            "card_points": 2 * has["power_cards"],
            "population_points": has["population"],
            "cards_played": len(me.played),
            "holds_top": end.holder == seat,
            **has,
            **{count: getattr(me, count) for count in counts},
            **{f"{e}_played": sum(end.cards[card][e] > 0 for card in me.played) for e in EFFECTS},
        }
        assert {column: row[column] for column in expected} == expected
    assert len(rows) == 6 * players
