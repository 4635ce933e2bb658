"""Each refusal is one line that names the cause, and changes nothing."""

import copy

import numpy as np
import pytest

import pangaia_sim as ps
from tests.forests.scene import drawing, end_turn, scene, scene_data
from tests.reference.compare import Disagreement
from tests.reference.forests.board import ELEMENTS, Board, check_legal

pytestmark = pytest.mark.rules


def refusal(make, *args, **keys):
    with pytest.raises(ps.InputError) as caught:
        make(*args, **keys)
    assert "\n" not in str(caught.value)
    return str(caught.value)


@pytest.mark.parametrize(
    ("setup", "cause"),
    [
        ({"players": 0}, "1 to 4"),
        ({"players": 5}, "1 to 4"),
        ({"players": 2.0}, "whole number"),
        ({"players": True}, "whole number"),
        ({"blesings": True}, "did you mean 'blessings'"),
        ({"blessings": "maybe"}, "blessings"),
        ({"max_rounds": 0}, "max_rounds"),
        ({"max_rounds": 1001}, "1000"),
        ({"slots": []}, "slots"),
        ({"slots.1.cost": 9}, "0 to 8"),
        ({"slots.1.plants": -1}, "0 to 4"),
        ({"slots.1.life": 21}, "0 to 20"),
        ({"slots.1.locks": "D"}, "locks"),
        ({"slots.1.cots": 1}, "did you mean 'cost'"),
        ({"slots.7.cost": 1}, "slots"),
        ({"rituals": []}, "rituals"),
        ({"rituals": ["star sun"] * 101}, "100"),
        ({"rituals": ["star snwo"] * 12}, "snow"),
        ({"rituals": ["trail sun"] * 12}, "trail"),
        ({"ritual_count": 19}, "lists 18 cards"),
        ({"ritual_count": 0}, "ritual_count"),
        ({"rest_resources": ["fire"] * 4}, "fire"),
        ({"players": 3, "rest_resources": ["sun"]}, "rest_resources"),
        ({"achievements": ["tallest"]}, "did you mean 'tallest_tree'"),
        ({"achievements": ["most_trees"] * 2}, "achievements"),
        ({"players": 1, "achievements": True}, "solo"),
        ({"blessing_deck.gain_life": 13}, "0 to 12"),
        ({"blessing_deck.gain_lief": 1}, "did you mean 'gain_life'"),
        ({"players": 1, "weather_deck.storm": 21}, "20"),
        ({"players": 1, "weather_deck": dict.fromkeys(ELEMENTS, 0) | {"storm": 1}}, "weather"),
        ({"players": 1, "weather_deck.storm": 0}, "storm"),
        ({"map": -1}, "map"),
        ({"map": 1.5}, "map"),
        ({"map": "randm"}, "random"),
    ],
)
def test_a_bad_setup_is_refused(setup, cause):
    assert cause in refusal(ps.make, "forests", **setup).lower()


GOOD = "\n".join(drawing())
WITH_A_HOLE = """
a:lake  a:sun   b:lake  b:wind  c:lake  c:rain
    a:sun   a:sun   b:wind  b:wind  c:rain  c:rain
d:lake  d:snow  .       .       e:lake  e:rain
    d:snow  d:snow  .       .       e:rain  e:rain
f:lake  f:snow  g:lake  g:sun   h:lake  h:wind
    f:snow  f:snow  g:sun   g:sun   h:wind  h:wind
"""


@pytest.mark.parametrize(
    ("drawn", "cause"),
    [
        (GOOD.replace("a:lake", "a:sun"), "Lake"),
        (GOOD.replace("a:sun", "a:rain", 1), "tile a"),
        (GOOD.replace("a:lake a:sun", "a:sun a:lake"), "tile a"),
        (GOOD.replace("a:sun", "a:rain"), "element"),
        (GOOD.replace("a:sun", "a:snu"), "sun"),
        (GOOD.replace("a:lake", "lake"), "lake"),
        ("\n".join(drawing(3)), "tiles"),
        ("\n".join([*drawing()[:2], ".", ".", *drawing()[2:]]), "edges"),
        (WITH_A_HOLE, "hole"),
        ("a:sun " * 100_000, "map"),
    ],
    ids=lambda value: value if len(value) < 20 else "",
)
def test_a_bad_drawing_is_refused(drawn, cause):
    assert cause.lower() in refusal(ps.make, "forests", map=drawn).lower()


def test_the_reference_finds_the_hole_too():
    with pytest.raises(Disagreement, match="hole"):
        check_legal(Board(WITH_A_HOLE.strip().splitlines()), 2)


@pytest.mark.parametrize(
    "typed",
    [f"\n{GOOD}\n\n", GOOD.replace("\n", "\r\n"), GOOD.replace(" ", "\t"), GOOD.upper(), drawing()],
    ids=["blank lines", "Windows", "tabs", "capitals", "list"],
)
def test_a_drawing_works_however_it_is_typed(typed):
    plain = ps.make("forests", map=GOOD).new(1).to_dict()["map"]
    assert ps.make("forests", map=typed).new(1).to_dict()["map"] == plain


@pytest.mark.parametrize(
    ("action", "cause"),
    [
        ("grow b1", "may play"),
        ("grwo a1", "did you mean 'grow a1'"),
        (-1, "whole number from 0"),
        (10_000, "whole number from 0"),
        (1.0, "whole number"),
        (True, "whole number"),
        (None, "whole number"),
        (np.array([1, 2]), "whole number"),
    ],
)
def test_a_bad_action_is_refused_and_changes_nothing(action, cause):
    state = scene("you: seeds a1")
    before = state.copy()
    assert cause in refusal(state.apply, action)
    assert state == before


def test_nothing_is_played_after_the_end():
    assert "over" in refusal(end_turn(scene("table: player 1; ending trees")).apply, "rest")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("you: trees a1\n rival: trees a1", "a1"),
        ("you: trees z9", "z9"),
        ("you: trees i1", "i1"),
        ("you: trees a1 a2 a3 b1 b2 b3 c1 c2 c3 d1 d2", "Trees"),
        ("you: trees a1^0", "a1"),
        ("you: trees a1^3; empty 1", "Treetops"),
        ("you: trees a1; empty 1", "Treetops"),
        ("you: seeds a1 a1 a1 a1 a1", "Seeds"),
        ("you: spirit a\n rival: spirit a", "Lake"),
        ("you: spirit i", "no tile i"),
        ("you: life -1", "life"),
        ("you: sun 99999999999", "sun"),
        ("you: hand lord_sun lord_sun", "lord_sun"),
        ("you: secret peak sun\n table: open peak sun", "peak sun"),
        ("table: deck 16", "ritual_count"),
        ("table: phase gorw", "did you mean 'grow'"),
        ("table: phase crown", "crown"),
        ("table: phase bind", "bind"),
        ("table: player 2", "seat 2"),
        ("table: round 201", "round"),
        ("table: ending healed", "healed"),
        ("you: trees a1\n evil: trees a1", "a1"),
        ("you: trees a1\n evil: energy a=0", "corrupted"),
        ("you: seeds a1\n evil: energy a=0", "corrupted"),
        ("evil: energy a=0 b=0 c=0 d=0", "markers"),
        ("evil: energy a=100", "99"),
        ("evil: trees a1^7; bound 1", "Treetops"),
        ("evil: trees a1 a2 a3 b1 b2 b3 c1 c2 c3 d1 d2", "Trees"),
        ("evil: weather storm", "Storm"),
        ("you: spirit a\n evil: spirit a", "Lake"),
    ],
)
def test_an_impossible_position_is_refused(text, cause):
    game, data = scene_data(text)
    before = copy.deepcopy(data)
    assert cause.lower() in refusal(game.from_dict, data).lower()
    assert data == before


def test_a_position_of_another_setup_is_refused():
    data = ps.make("forests", blessings=True).new(1).to_dict()
    assert "blessings" in refusal(ps.make("forests").from_dict, data)


def test_a_typed_position_needs_only_its_seats_when_the_setup_fixes_the_map():
    with pytest.warns(UserWarning, match="left out|no secret"):
        state = ps.make("forests", map=GOOD).from_dict({"seats": [{"seeds": {"a1": 1}}, {}]})
    state.apply("grow a1")
    assert state.to_dict()["seats"][0]["trees"] == {"a1": 1}
