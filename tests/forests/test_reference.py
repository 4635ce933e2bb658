"""A quick share of `python -m tests.reference forests`."""

import random

import pytest

from tests.forests.scene import drawing, scene_data
from tests.reference.compare import (
    Disagreement,
    Scenario,
    Tally,
    compare,
    compare_numbered,
    unreached,
)
from tests.reference.forests import game as reference_game
from tests.reference.forests import growth, scenario
from tests.reference.forests.board import Board, check_legal
from tests.reference.forests.scenarios import OTHER_READINGS, devout, gardener
from tests.reference.players import preferring

pytestmark = pytest.mark.rules

LAST_TURN = "table: player 1; ending trees"
BINDING = """you: trees b2; life 9; hand gain_life gain_elements lord_sun decay_tree
    evil: trees a3^2 b1^2; spirit g
    table: open star wind; phase spirit"""
GARDEN = """you: trees a3 c2; seeds b2 b3; unlocked A B
    you: hand plant_seeds plant_seeds plant_seeds decay_tree decay_tree
    rival:"""
# Scenes that lead to the rules that play seldom reaches.
RARE = [
    (f"you: trees b1; secret peak wind\n rival: life 2\n {LAST_TURN}", {}),
    (f"you: life 2\n rival: life 2\n {LAST_TURN}", {"achievements": ["most_rituals"]}),
    ("you: seeds b2; life 1\n rival: seeds b2\n third: seeds b2", {}),
    (
        """you: trees b2; seeds f1 b2; life 9; sun 4
        you: hand grow_seed grow_seed plant_seeds decay_tree grow_treetop gain_elements
        evil: trees a3^2 f1; captive b1^2+1 b3^1+2; seeds d1 d1 e1; spirit g
        table: open star wind; phase spirit""",
        {},
    ),
    ("you: trees b2\n evil: trees a3 b1 b3; bound 1 2 3 4\n table: open star wind", {}),
    ("you: trees b2\n evil:\n table: open peak wind; deck 0", {}),
    ("you: life 30\n evil: energy a=0 f=0 g=0", {}),
    ("you: trees b2; life 9\n evil: trees a3^2; bound 1 2 3 4 5\n table: open star wind", {}),
    (
        "you: trees d1 d2\n rival:\n table: open trail snow snow; deck 0",
        {"rituals": ["trail snow snow"] * 12},
    ),
    (
        "you: trees b2^7\n rival:\n table: open peak wind; phase spirit",
        {"ritual_scores": {"peak": {"each": 5, "plus": 10}}},
    ),
    (
        "you: trees a1 a2 a3 c1 c2 c3 e1 e2 e3 g1\n rival:\n table: open star snow; deck 0",
        {"end": {"trees": 0}},
    ),
    (BINDING, {}),
    (BINDING, {"blessings_before_binding": False}),
]
REPLANTING = [(GARDEN, {}), (GARDEN, {"fresh_seeds_grow": True})]
# Fresh Seeds join the old one on b2, and then some of them move.
CROWDING = [("you: seeds b2; unlocked A B; hand plant_seeds plant_seeds\n rival:", {})]
crowder = preferring(
    {
        "play": 1e6,
        "plant": lambda it: 1e3 * (it == "plant b2"),
        "seed": lambda it: it == "seed supply",
    }
)


def compare_rare_scenes(deals):
    tally = Tally()
    for scenes, player in ((RARE, devout), (REPLANTING, gardener), (CROWDING, crowder)):
        for text, setup in scenes:
            game, position = scene_data(text, max_rounds=3, **setup)
            for deal in deals:
                tally.add(compare("forests", Scenario(game.setup_dict, (player,), position), deal))
    return tally


def test_kernels_and_reference_agree_and_every_rule_is_reached():
    """No skilled agent plays here, so that tuning one cannot change what is reached."""
    tally = compare_rare_scenes(range(6))
    for number in range(150):
        short = scenario(random.Random(number))
        short.setup["max_rounds"] = min(short.setup["max_rounds"], 12)
        short.agents = [it if callable(it) or it == "random" else devout for it in short.agents]
        tally.add(compare("forests", short, number))
    assert unreached("forests", tally) == []


@pytest.mark.parametrize("players", [1, 2, 3, 4])
def test_they_agree_on_a_whole_game_by_skilled_agents(players):
    setup = {"players": players, "blessings": True, "achievements": players > 1}
    tally = compare("forests", Scenario(setup, ("heuristic:epsilon=0.1",)), players)
    assert tally.reached["action: ritual"] > 0


@pytest.mark.ci
def test_they_agree_on_more_games():
    assert compare_numbered("forests", 1, range(400)).games == 400
    assert compare_rare_scenes(range(6, 100)).reached["solo: a Blessing between two bindings"]


def test_the_comparison_notices_a_changed_rule(monkeypatch):
    monkeypatch.setattr(growth, "support", lambda t, owner, space: 0)
    with pytest.raises(Disagreement, match="the difference"):
        for deal in range(20):
            compare("forests", Scenario({"players": 4}), deal)


@pytest.mark.parametrize("key", OTHER_READINGS)
def test_the_comparison_notices_a_key_that_is_ignored(monkeypatch, key):
    lay_table = reference_game.lay_table
    monkeypatch.setattr(
        reference_game,
        "lay_table",
        lambda setup, *others: lay_table(setup | {key: OTHER_READINGS[key]}, *others),
    )
    with pytest.raises(Disagreement, match="the difference"):
        compare_rare_scenes(range(6))
        for deal in range(20):
            compare("forests", Scenario({"players": 1}, (devout,)), deal)


def test_the_reference_notices_an_illegal_map():
    apart = [*drawing()[:2], ".", ".", *drawing()[2:]]
    with pytest.raises(Disagreement, match="too few edges"):
        check_legal(Board(apart), 2)
