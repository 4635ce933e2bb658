"""Solo: the player's turn. Three Snow in a scene only offer a trade, which holds the turn open."""

import pytest

from tests.forests.scene import end_turn, evil, legal, phase, play, scene, you

pytestmark = pytest.mark.rules


def star(yours, evils, table="", **setup):
    """Play a Star around the player's Tree on b2, whose neighbours are a3, b1, b3 and f1."""
    text = f"you: trees b2; snow 3; {yours}\n evil: {evils}\n table: open star wind; {table}"
    return play(scene(text, **setup), "done, ritual 1")


def test_three_equal_resources_trade_for_one_life_in_each_phase():
    state = scene("you: sun 9; wind 2; rain 1\n evil:")
    assert legal(state, "trade") == {"sun"}
    play(state, "trade sun, done, trade sun, rest, trade sun")
    assert (you(state).life, you(state).resources) == (3, {"wind": 2, "rain": 1})


def test_a_trade_can_pay_for_the_next_growth():
    state = scene("you: seeds a1 b2; sun 2\n evil: seeds b2")
    assert you(play(state, "grow a1, trade sun, grow b2")).trees == {"a1": 1, "b2": 1}


def test_there_is_no_trading_with_more_players():
    assert not legal(scene("you: sun 9"), "trade")


def test_growing_over_evil_moves_its_seed_toward_the_spirit():
    state = play(scene("you: seeds b2 b2\n evil: spirit d; seeds b2"), "grow b2")
    assert you(state).trees == {"b2": 1}
    assert "b2" not in evil(state).seeds and "b1" in evil(state).seeds


def test_a_displaced_seed_does_not_hinder_growth_in_the_same_phase():
    state = play(scene("you: seeds b2 b2 b1\n evil: spirit d; seeds b2"), "grow b2, grow b1")
    assert you(state).trees == {"b1": 1, "b2": 1} and "b3" in evil(state).seeds


def test_a_captive_tree_counts_for_evil_in_a_tie():
    text = "you: seeds b2; trees a3\n evil: seeds b2; {}"
    assert legal(scene(text.format("")), "grow") == {"b2"}
    assert not legal(scene(text.format("captive b1^1+1")), "grow")


def test_a_captive_tree_is_one_of_the_players_ten():
    state = scene("you: seeds e2; trees a1 a2 a3 b1 b2 b3 c1 c2 c3\n evil: captive d1^1+1")
    assert not legal(state, "grow")


def test_a_captive_tree_takes_none_of_the_players_treetops():
    state = scene("you: trees a1 a2; life 1\n evil: captive a3^1+1\n table: phase treetops")
    assert legal(play(state, "slot 1"), "tree") == {"a1", "a2"}


def test_the_player_cannot_plant_on_a_corrupted_tile():
    assert legal(play(scene("evil: energy a=0"), "spirit b"), "plant") == {"b1", "b2"}


def test_the_player_cannot_take_the_corrupted_spirits_lake():
    assert legal(scene("evil: spirit a"), "spirit") == set("bcdefgh")


def test_healing_reaches_the_tiles_beside_the_lake():
    assert legal(play(scene("you: life 3\n evil:"), "spirit f"), "heal") == set("abef")


def test_three_life_add_one_land_energy_before_or_after_planting():
    state = play(scene("you: life 10\n evil:"), "spirit a, heal a, heal a")
    assert "done" not in legal(state)
    play(state, "plant a1")
    assert (evil(state).energy["a"], you(state).life) == (4, 4)
    assert legal(state) == {"heal a", "done"}


def test_six_life_remove_a_marker_and_leave_one_land_energy():
    assert "a" not in legal(play(scene("you: life 5\n evil: energy a=0"), "spirit b"), "heal")
    state = play(scene("you: life 6\n evil: energy a=0"), "spirit a, heal a")
    assert (evil(state).energy["a"], you(state).life) == (1, 0)
    assert legal(state) == {"plant a1", "plant a2"}


def test_planting_may_be_skipped_when_no_space_allows_it():
    assert legal(play(scene("you: life 6\n evil: energy a=0"), "spirit a")) == {"heal a", "done"}


def test_a_tile_holds_at_most_99_land_energy():
    state = play(scene("you: life 9\n evil: energy a=98"), "spirit a, heal a")
    assert evil(state).energy["a"] == 99 and not legal(state, "heal")


@pytest.mark.parametrize(
    ("card", "yours", "evils", "playable"),
    [
        ("trail sun wind", "a3 b3", "trees b2", True),
        ("trail sun wind", "a3", "captive b2^1+1", False),
        ("star wind", "b2", "trees a3", True),
        ("star wind", "a3", "captive b2^1+1", False),
        ("peak wind", "b2^2", "trees a3", True),
        ("peak wind", "b2^2", "captive a3^1+1", False),
        ("peak wind", "", "captive b2^3+1", False),
    ],
)
def test_corrupted_trees_join_a_ritual_but_never_anchor_one(card, yours, evils, playable):
    state = scene(f"you: trees {yours}\n evil: {evils}\n table: open {card}")
    assert ("ritual 1" in legal(state)) == playable


def test_corrupted_trees_score_nothing_and_decay_by_a_level():
    state = star("", "trees a3^3 b1 d1^2")
    assert (you(state).life, evil(state).trees) == (1, {"a3": 2, "d1": 2})


def test_a_peak_purges_nothing():
    state = scene("you: trees b2^3\n evil: trees a3^2\n table: open peak wind")
    assert evil(play(state, "ritual 1")).trees == {"a3": 2}


def test_a_tree_that_a_ritual_frees_neither_scores_nor_decays():
    state = star("", "captive a3^2+1")
    assert (you(state).life, you(state).trees, evil(state).trees) == (1, {"a3": 2}, {})


def test_the_nearest_seed_of_evil_replaces_a_fallen_tree_and_the_player_plants_elsewhere():
    state = star("", "trees a3; seeds e2 d1 d2 d3")
    assert evil(state).seeds == {"a3": 1, "d1": 1, "d2": 1, "d3": 1}
    assert legal(state, "plant") == {"b2"}


def test_a_seed_from_a_stack_is_preferred():
    assert evil(star("", "trees a3; seeds a2 d1 d1 d3")).seeds == dict.fromkeys(
        ["a2", "a3", "d1", "d3"], 1
    )


def test_fallen_trees_are_seeded_closest_to_the_spirit_first_and_each_seed_moves_once():
    text = "trees a3 b1 b3; seeds h3 h2; bound 1 2 3 4; spirit {}"
    assert set(evil(star("", text.format("d"))).seeds) == {"b1", "b3"}
    assert set(evil(star("", text.format("a"))).seeds) == {"a3", "b1"}


def test_binding_pays_the_slots_cost_and_gives_no_planting_or_life():
    state = star("sun 1", "trees a3^2")
    assert legal(state, "slot") == {"1", "2", "3", "4", "5"}
    play(state, "slot 3, pay sun+snow")
    assert (evil(state).bound, you(state).resources, you(state).life) == ([3], {"snow": 2}, 1)
    assert legal(state, "plant") == {"b2"}


def test_a_treetop_may_be_left_unbound():
    state = play(star("", "trees a3^2"), "done")
    assert (evil(state).bound, evil(state).treetops, phase(state)) == ([], {}, "plant")


def test_a_bound_slot_is_not_offered_again():
    assert legal(star("life 9", "trees a3^2; bound 1 4"), "slot") == {"2", "3", "5", "6"}


@pytest.mark.parametrize(("slot", "blessings"), [(1, 0), (2, 1), (5, 2), (6, 3)])
def test_binding_gives_as_many_blessings_as_the_slot_shows_life(slot, blessings):
    state = play(star("life 9", "trees a3^2"), f"slot {slot}, pay life")
    assert len(you(state).blessings) == blessings


@pytest.mark.parametrize("before", [True, False])
def test_blessings_may_be_played_between_two_bindings(before):
    state = star("life 9; hand gain_life", "trees a3^2 b1^2", blessings_before_binding=before)
    assert bool(legal(state, "play")) == before
    play(state, "slot 1, pay life, play gain_life")
    assert (phase(state), you(state).life) == ("bind", 10)


def test_filling_a_seeds_slots_cleanses_a_seed_of_the_players_choice():
    state = play(star("", "trees a3^2; bound 2; seeds d1 d1 e2 h3"), "slot 1, pay snow")
    assert legal(state, "seed") == {"d1", "e2", "h3"}
    assert evil(play(state, "seed d1")).seeds == {"d1": 1, "e2": 1, "h3": 1}


def test_blessings_are_neither_bought_nor_a_rituals_reward():
    assert not legal(scene("you: sun 2\n evil:"), "buy")
    state = star("", "trees a3")
    assert (phase(state), you(state).blessings) == ("plant", [])


def test_blessings_see_only_healthy_trees():
    state = scene("you: life 9; hand lord_sun decay_tree grow_treetop\n evil: captive a1^1+1")
    assert not legal(state, "play")


def test_plant_seeds_keeps_off_corrupted_tiles():
    state = play(scene("you: hand plant_seeds\n evil: energy a=0 b=0"), "play plant_seeds")
    assert {space[0] for space in legal(state, "plant")} == set("cdefgh")


def test_grow_a_seed_may_grow_a_seed_of_evil_as_sprout_would():
    state = scene("you: seeds b2; hand grow_seed\n evil: spirit a; seeds b2")
    play(state, "play grow_seed, grow b2, owner 1")
    assert (evil(state).trees, you(state).resources) == ({"b2": 1}, {"wind": 1})
    assert "a3" in evil(state).seeds


def test_ten_trees_end_nothing():
    state = end_turn(scene("you: trees a1 a2 a3 b1 b2 b3 c1 c2 c3 e1\n evil:"))
    assert (state.over, state.to_dict()["ending"]) == (False, None)


@pytest.mark.parametrize("table", ["", "deck 0"], ids=["cards left", "with the last Ritual"])
def test_binding_the_last_treetop_wins_at_once(table):
    state = play(star("", "trees a3^2; bound 2 3 4 5 6", table), "slot 1, pay snow, seed h3")
    assert (state.over, state.wins().tolist(), state.to_dict()["ending"]) == (True, [1], "healed")
    assert sum(evil(state).seeds.values()) == 1


def test_the_last_ritual_loses_unless_it_completes_the_healing():
    state = play(star("", "trees a3^2", "deck 0"), "slot 1, pay snow")
    assert (state.over, state.wins().tolist(), state.to_dict()["ending"]) == (True, [0], "rituals")


@pytest.mark.parametrize(
    ("markers", "title"),
    [("", "saviour"), ("c=0", "guardian"), ("c=0 d=0", "defender"), ("c=0 d=0 e=0", "survivor")],
)
def test_the_title_counts_the_markers_on_the_map(markers, title):
    state = star("", f"trees a3^2; bound 2 3 4 5 6; energy {markers}")
    assert title in play(state, "slot 1, pay snow, seed h3").text().lower()
