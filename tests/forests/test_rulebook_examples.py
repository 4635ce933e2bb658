"""Each worked example of the rulebook, in its order. Its pictures are rebuilt from the text."""

import pytest

from tests.forests.scene import legal, phase, play, rival, scene, you

pytestmark = pytest.mark.rules


def test_a_first_turn():
    state = play(scene("you: spirit d; seeds d2; life 1"), "grow d2")
    assert (you(state).trees, you(state).seeds) == ({"d2": 1}, {})
    assert you(state).resources == {"snow": 1}
    play(state, "spirit d, plant c3, slot 1, pay snow, tree d2")
    assert (you(state).trees, you(state).seeds) == ({"d2": 2}, {"c3": 1})
    assert (you(state).resources, you(state).life, state.player) == ({}, 1, 1)


def test_a_lone_seed_grows_on_wind():
    state = play(scene("you: seeds b2"), "grow b2")
    assert (you(state).trees, you(state).resources) == ({"b2": 1}, {"wind": 1})


def test_a_spirit_makes_a_tie_favourable():
    state = scene("""
        you: seeds b2; trees a3; spirit b
        rival: seeds b2; trees b3
    """)
    play(state, "grow b2")
    assert you(state).trees == {"a3": 1, "b2": 1}
    assert you(state).resources == rival(state).resources == {"wind": 1}


def test_a_tied_seed_is_dormant_unless_one_life_is_paid():
    text = "you: seeds b2; trees a3; life {}\n rival: seeds b2; trees b3"
    assert phase(scene(text.format(0))) == "spirit"
    state = play(scene(text.format(1)), "grow b2")
    assert (you(state).life, you(state).trees) == (0, {"a3": 1, "b2": 1})


def test_a_majority_grows_on_sun_and_both_players_take_their_seeds_back():
    state = play(scene("you: seeds a3 a3\n rival: seeds a3"), "grow a3")
    assert you(state).trees == {"a3": 1}
    assert you(state).seeds == rival(state).seeds == {}
    assert you(state).resources == rival(state).resources == {"sun": 1}


def test_resting_with_three_treetops_on_the_map_gives_three_sun():
    assert you(play(scene("you: trees a1^3 b1^2"), "rest")).resources == {"sun": 3}


def test_a_trail_from_snow_to_wind_needs_an_unbroken_path():
    text = "you: trees d2 b3\n rival: trees c3 {}\n table: open trail wind snow"
    assert "ritual 1" in legal(scene(text.format("c2")))
    assert "ritual 1" not in legal(scene(text.format("c1")))


def test_a_trail_of_five_trees_gives_four_life():
    state = scene("""
        you: trees b2^2 c2 d2; unlocked A
        rival: trees b3 c3^2
        table: open trail wind snow
    """)
    play(state, "ritual 1, tree b2, tree d2, plant c2, plant d2")
    assert (you(state).life, rival(state).resources) == (4, {"rain": 1})
    assert (you(state).trees, you(state).treetops) == ({"b2": 1}, [1, 2, 3, 4, 5, 6])
    assert you(state).seeds == {"c2": 1, "d2": 1}
    assert rival(state).trees == {"b3": 1, "c3": 2}


def test_a_star_around_rain_gives_five_life():
    state = scene("you: trees c2 b3^2 g1\n rival: trees c1 c3\n table: open star rain")
    assert you(play(state, "ritual 1")).life == 5


def test_a_single_tree_on_wind_is_a_peak():
    assert you(play(scene("you: trees b2\n table: open peak wind"), "ritual 1")).life == 2


def test_a_peak_of_level_three_gives_four_life_and_three_seeds():
    state = scene("you: trees b2^3; unlocked A B C\n table: open peak wind")
    play(state, "ritual 1")
    assert (you(state).life, you(state).trees) == (4, {})
    assert legal(state, "plant") == {"b2", "a3", "b1", "b3", "f1"}
    play(state, "plant b2, seed supply, plant a3, seed supply, plant a3, seed supply")
    assert (you(state).seeds, state.player) == ({"b2": 1, "a3": 2}, 1)


def test_a_cost_of_three_is_not_paid_with_resources_of_one_type():
    text = "you: trees a1; {}\n table: phase treetops"
    assert legal(scene(text.format("sun 3")), "slot") == {"1"}
    state = play(scene(text.format("sun 2; wind 1; rain 1; snow 1")), "slot 4")
    assert legal(state, "pay") == {
        *("sun+wind+rain", "sun+wind+snow", "sun+rain+snow", "wind+rain+snow")
    }


def test_a_treetop_for_rain_sun_and_wind_plants_two_seeds_around_its_tree():
    state = scene("you: trees b2; sun 1; wind 1; rain 1; unlocked A\n table: phase treetops")
    play(state, "slot 4, pay sun+wind+rain, tree b2")
    assert legal(state, "plant") == {"a3", "b1", "b3", "f1"}
    play(state, "plant a3, plant f1")
    assert (you(state).trees, you(state).seeds) == ({"b2": 2}, {"a3": 1, "f1": 1})
    assert you(state).resources == {}
