import pytest

from tests.forests.scene import end_turn, legal, phase, play, rival, scene, you
from tests.reference.forests.table import BLESSINGS

pytestmark = pytest.mark.rules


def deck(**copies):
    return {"blessings": True, "blessing_deck": dict.fromkeys(BLESSINGS, 0) | copies}


def test_the_first_ritual_may_draw_a_blessing():
    state = play(scene("you: trees a1\n table: open peak sun", **deck(gain_life=2)), "ritual 1")
    assert you(play(state.copy(), "take deck")).blessings == ["gain_life"]
    assert you(play(state, "done")).blessings == []


def test_a_later_ritual_draws_none():
    state = scene("you: trees a1; played peak rain\n table: open peak sun", blessings=True)
    assert (phase(play(state, "ritual 1")), you(state).blessings) == ("plant", [])


def test_a_blessing_costs_two_resources_of_one_type_and_never_life():
    assert legal(scene("you: sun 2; wind 1; rain 1; life 9", blessings=True), "buy") == {"sun"}
    assert not legal(scene("you: sun 2"), "buy")


def test_buying_draws_three_keeps_one_and_returns_two():
    state = play(scene("you: sun 5", **deck(gain_life=1, lord_sun=1, decay_tree=1)), "buy sun")
    assert legal(state, "keep") == {"gain_life", "lord_sun", "decay_tree"}
    play(state, "keep lord_sun")
    assert (you(state).blessings, you(state).resources) == (["lord_sun"], {"sun": 3})
    assert legal(play(state, "buy sun"), "keep") == {"gain_life", "decay_tree"}


def test_played_blessings_do_not_return_and_an_empty_deck_sells_nothing():
    state = play(scene("you: sun 4", **deck(gain_life=1)), "buy sun, play gain_life")
    assert (you(state).blessings, you(state).blessings_played) == ([], ["gain_life"])
    assert not legal(state, "buy")


def test_blessings_are_played_in_each_phase_of_a_turn():
    state = scene("you: hand gain_life gain_life gain_life")
    play(state, "play gain_life, done, play gain_life, rest, play gain_life")
    assert (you(state).life, state.player) == (3, 1)


def test_no_blessing_comes_in_the_middle_of_growth_or_of_planting():
    state = play(scene("you: seeds a1 b1; sun 2; hand gain_life"), "grow a1")
    assert legal(state) == {"grow b1", "done"}
    assert legal(play(state, "done, spirit a")) == {"plant a1", "plant a2"}


@pytest.mark.parametrize("kind", ["grow_seed", "grow_treetop", "decay_tree", "lord_sun"])
def test_a_blessing_with_no_target_cannot_be_played(kind):
    assert not legal(scene(f"you: life 9; hand {kind}\n rival: trees a1; seeds a1"), "play")


def test_a_blessing_left_in_hand_is_worth_nothing():
    state = scene("you: hand gain_life\n table: player 1; ending trees")
    assert end_turn(state).scores().tolist() == [0, 0]


def test_grow_a_seed_beats_any_odds():
    state = scene("you: seeds b2; hand grow_seed\n rival: seeds b2 b2 b2")
    play(state, "play grow_seed, grow b2, owner 0")
    assert (you(state).trees, rival(state).seeds) == ({"b2": 1}, {})
    assert you(state).resources == rival(state).resources == {"wind": 1}


def test_grow_a_seed_may_grow_an_opponents():
    state = play(scene("you: hand grow_seed\n rival: seeds b2"), "play grow_seed")
    assert (rival(state).trees, rival(state).resources) == ({"b2": 1}, {"wind": 1})
    assert you(state).resources == {}


def test_grow_a_seed_needs_an_owner_with_a_tree_left():
    state = scene("you: hand grow_seed\n rival: seeds h3; trees a1 a2 a3 b1 b2 b3 c1 c2 c3 d1")
    assert not legal(state, "play")


def test_grow_a_seed_may_grow_one_planted_this_turn():
    state = play(scene("you: hand grow_seed"), "spirit a, plant a1, play grow_seed")
    assert you(state).trees == {"a1": 1}


def test_a_tree_that_a_blessing_grew_in_this_phase_does_not_break_a_tie():
    state = scene("you: seeds a3 b2; life 1; hand grow_seed\n rival: seeds b2")
    assert you(play(state, "play grow_seed, grow a3, grow b2")).life == 0


def test_grow_a_treetop_costs_two_less_and_gives_the_slots_benefits():
    state = play(scene("you: trees a1; sun 1; hand grow_treetop"), "play grow_treetop")
    assert legal(state, "slot") == {"1", "2", "3", "4", "5"}
    play(state, "slot 4, plant a2")
    assert (you(state).trees, you(state).seeds, you(state).resources) == ({"a1": 2}, {"a2": 1}, {})


def test_grow_a_treetop_never_costs_less_than_nothing():
    state = play(scene("you: trees a1; sun 1; hand grow_treetop"), "play grow_treetop, slot 1")
    assert (you(state).trees, you(state).life, you(state).resources) == ({"a1": 2}, 0, {"sun": 1})


def test_decay_a_tree_takes_it_whole_and_plants_up_to_three_seeds():
    state = scene("you: trees a1^2; unlocked A B C; hand decay_tree\n rival: trees b1")
    play(state, "play decay_tree")
    assert (you(state).trees, len(you(state).treetops), you(state).life) == ({}, 6, 0)
    assert legal(state, "plant") == {"a1", "a2", "a3"}
    play(state, "plant a1, plant a2, plant a2")
    assert you(state).seeds == {"a1": 1, "a2": 2} and not legal(state, "plant")


def test_plant_seeds_puts_up_to_two_on_any_one_space():
    state = play(scene("you: unlocked A B; hand plant_seeds"), "play plant_seeds")
    assert len(legal(state, "plant")) == 24
    assert legal(play(state, "plant h3")) == {"plant h3", "done"}
    assert you(play(state, "plant h3")).seeds == {"h3": 2} and not legal(state, "plant")


def test_a_seed_planted_this_turn_does_not_grow_in_grow_seeds():
    state = play(scene("you: hand plant_seeds"), "play plant_seeds, plant h3")
    assert phase(state) == "spirit"


def test_seeds_that_a_blessing_adds_help_a_majority():
    state = scene("you: seeds b2; unlocked A; hand plant_seeds\n rival: seeds b2")
    assert legal(play(state, "play plant_seeds, plant b2, seed supply, done"), "grow") == {"b2"}


@pytest.mark.parametrize(("element", "trees"), [("sun", 1), ("wind", 2), ("rain", 3), ("snow", 4)])
def test_a_lord_gives_a_resource_for_each_tree_on_its_element(element, trees):
    state = scene(f"""
        you: trees a1^3 b1 h1 c1 c2 e1 d1 d2 f1 f2; hand lord_{element}
        rival: trees a2 b2 c3 d3
    """)
    assert you(play(state, f"play lord_{element}")).resources == {element: trees}


@pytest.mark.parametrize(
    ("second", "gained"), [("sun", {"sun": 2}), ("rain", {"sun": 1, "rain": 1})]
)
def test_gain_elements_gives_any_two_resources(second, gained):
    state = play(scene("you: hand gain_elements"), f"play gain_elements, gain sun, gain {second}")
    assert you(state).resources == gained


def test_gain_life_gives_one_life():
    assert you(play(scene("you: life 2; hand gain_life"), "play gain_life")).life == 3
