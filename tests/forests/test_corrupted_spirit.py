"""Solo: the setup and the Corrupted Spirit's turn. A scene's `weather` gives the next action."""

import pytest

import pangaia_sim as ps
from tests.forests.scene import (
    drawing,
    end_turn,
    evil,
    legal,
    phase,
    play,
    scene,
    spirits_turn,
    you,
)

pytestmark = pytest.mark.rules

SPROUT, DECAY, THRIVE, SPREAD = (f"weather {it}" for it in ("rain", "snow", "sun", "wind"))


def after(text, weather, **setup):
    return spirits_turn(scene(text, **setup), weather)


def new_game(deal=1):
    return ps.make("forests", players=1, map="\n".join(drawing())).new(deal)


def test_the_player_starts_with_three_life_and_no_secret_card():
    assert (you(new_game()).life, you(new_game()).secret) == (3, None)


def test_each_tile_starts_with_two_land_energy():
    assert evil(new_game()).energy == dict.fromkeys("abcdefgh", 2)


def test_evil_starts_on_the_furthest_tiles_with_a_tree_nearest_the_middle():
    start = evil(new_game())
    assert (start.trees, start.treetops) == ({"f3": 2}, {"f3": 1})
    assert start.seeds == {"e3": 1, "f1": 1, "g3": 1, "h3": 1}


def test_the_corrupted_spirit_begins_the_game():
    state = play(new_game(), "spirit a")
    assert evil(state).spirit is None
    assert evil(play(state, "plant a1")).spirit is not None


def test_the_flipped_card_leaves_the_deck_and_the_next_is_on_top():
    state = after(f"evil: {DECAY}", "wind")
    assert evil(state).weather == "wind"
    assert evil(state).weather_deck == {"sun": 2, "wind": 1, "rain": 2, "snow": 1, "storm": 1}


def test_it_moves_to_the_matching_tile_with_most_spaces_covered():
    assert evil(after("you: trees e1; seeds e2\n evil: seeds c1 c1 c1", "rain")).spirit == "e"


def test_the_general_tiebreaker_prefers_the_tile_nearer_its_board():
    assert evil(after("evil:", "rain")).spirit == "c"


def test_it_cannot_move_to_the_players_lake():
    state = scene("you: spirit c; trees c1; life 1\n evil:\n table: phase treetops")
    assert evil(spirits_turn(state, "rain")).spirit == "e"


def test_a_corrupted_tile_matches_no_weather():
    assert evil(after("evil: energy c=0; seeds c1 c2", "rain")).spirit == "e"


def test_with_nowhere_to_go_it_remains_and_drains():
    spirit = evil(after("evil: spirit a; energy c=0 e=0", "rain"))
    assert (spirit.spirit, spirit.energy["a"]) == ("a", 1)


def test_moving_to_its_own_lake_is_remaining():
    assert evil(after("evil: spirit c", "rain")).energy["c"] == 1
    assert evil(after("evil: spirit a", "rain")).energy == dict.fromkeys("abcdefgh", 2)


def test_a_storm_holds_it_and_still_lets_it_act_and_then_reshuffles():
    spirit = evil(after(f"evil: spirit a; trees d1; {THRIVE}", "storm"))
    assert (spirit.spirit, spirit.energy["a"], spirit.trees) == ("a", 1, {"d1": 2})
    assert spirit.weather != "storm" and sum(spirit.weather_deck.values()) == 8


def test_off_the_map_it_drains_nothing():
    assert evil(after("evil:", "storm")).energy == dict.fromkeys("abcdefgh", 2)


@pytest.mark.parametrize(
    ("yours", "evils", "left"),
    [("", "trees c1", 1), ("c2", "trees c1^4", 2), ("c2", "trees c1; captive c3^1+1", 1)],
)
def test_more_corrupted_than_healthy_trees_drain_its_tile(yours, evils, left):
    assert evil(after(f"you: trees {yours}\n evil: {evils}", "rain")).energy["c"] == left


@pytest.mark.parametrize(("stacks", "left"), [(True, 0), (False, 1)])
def test_both_causes_drain_in_one_turn_unless_the_setup_says_not(stacks, left):
    assert evil(after("evil: spirit c; trees c1", "storm", drain_stacks=stacks)).energy["c"] == left


def test_a_corrupted_tile_loses_no_more():
    assert evil(after("evil: spirit c; trees c1; energy c=0", "storm")).energy["c"] == 0


def test_corruption_removes_the_players_pieces_and_keeps_those_of_evil():
    state = after(
        """you: trees c1^2 a1^2; seeds c2 a2
        evil: spirit c; energy c=1; seeds c2; captive c3^1+1""",
        "storm",
    )
    assert (you(state).trees, you(state).seeds) == ({"a1": 2}, {"a2": 1})
    assert "c2" in evil(state).seeds and evil(state).captive == ["c3"]
    assert (phase(state), legal(state, "slot")) == ("return", {"1", "2"})


def test_the_fourth_marker_loses_the_game():
    state = after("evil: spirit d; energy a=0 b=0 c=0 d=1", "storm")
    assert (state.over, state.truncated, state.wins().tolist()) == (True, False, [0])
    assert state.to_dict()["ending"] == "corruption"


def test_sprout_grows_each_seed_once_and_moves_it_toward_the_spirit():
    spirit = evil(after(f"evil: spirit a; seeds b2 d3 g3 e2; {SPROUT}", "storm"))
    assert spirit.trees == dict.fromkeys(["b2", "d3", "e2", "g3"], 1)
    assert spirit.seeds == {"a3": 1, "d1": 1, "e1": 1, "g1": 1}


def test_seeds_of_evil_on_one_space_move_on_together():
    spirit = evil(after(f"evil: spirit a; seeds b2 b2 b2 b2; {SPROUT}", "storm"))
    assert (spirit.trees, spirit.seeds) == ({"b2": 1}, {"a3": 4})


def test_the_next_space_is_the_nearest_without_a_tree_even_if_corrupted():
    text = f"you: trees a3 b1 f1\n evil: spirit a; seeds b2 b2 b2 b2; {SPROUT}"
    assert evil(after(text, "storm")).seeds == {"b3": 4}
    text = f"evil: spirit a; seeds b2 b2 b2 b2; energy a=0; {SPROUT}"
    assert evil(after(text, "storm")).seeds == {"a3": 4}


def test_the_players_seed_can_stop_a_sprout():
    state = after(f"you: seeds b2\n evil: spirit a; seeds b2; {SPROUT}", "storm")
    assert "b2" not in evil(state).trees and you(state).seeds == {"b2": 1}


def test_a_sprout_over_the_players_seed_returns_it_with_a_resource():
    state = after(f"you: seeds b2\n evil: spirit b; seeds b2; {SPROUT}", "storm")
    assert "b2" in evil(state).trees
    assert (you(state).seeds, you(state).resources) == ({}, {"wind": 1})


def test_a_tree_of_the_same_sprout_does_not_break_a_tie():
    trees = evil(after(f"you: seeds b2\n evil: spirit a; seeds a3 b2; {SPROUT}", "storm")).trees
    assert "a3" in trees and "b2" not in trees


def test_its_last_tree_goes_to_the_closest_seed():
    nine = "b1 b2 b3 c1 c2 c3 d1 d2 d3"
    spirit = evil(after(f"evil: spirit a; trees {nine}; seeds e3 f3; {SPROUT}", "storm"))
    assert set(spirit.trees) == {*nine.split(), "e3"}


def test_decay_takes_a_level_from_the_closest_healthy_tree():
    state = after(f"you: trees a3^2 d1\n evil: spirit a; captive a1^1+1; {DECAY}", "storm")
    assert (you(state).trees, len(you(state).treetops)) == ({"a3": 1, "d1": 1}, 6)


def test_decay_leaves_no_seed():
    state = after(f"you: trees a3\n evil: spirit a; {DECAY}", "storm")
    assert (you(state).trees, you(state).seeds, phase(state)) == ({}, {}, "spirit")


def test_the_general_tiebreaker_picks_among_equally_close_trees():
    assert you(after(f"you: trees a1 a2\n evil: spirit a; {DECAY}", "storm")).trees == {"a2": 1}


def test_the_action_follows_the_move():
    assert you(after(f"you: trees a1 d1\n evil: spirit a; {DECAY}", "snow")).trees == {"a1": 1}


def test_thrive_crowns_the_closest_corrupted_tree():
    state = after(f"you: trees a1\n evil: spirit a; trees b2 d1; {THRIVE}", "storm")
    assert (evil(state).trees, you(state).trees) == ({"b2": 2, "d1": 1}, {"a1": 1})


def test_spread_corrupts_the_closest_healthy_tree():
    state = after(f"you: trees b2^2 d1\n evil: spirit a; trees a1; {SPREAD}", "storm")
    assert (evil(state).trees["b2"], evil(state).captive) == (3, ["b2"])
    assert you(state).trees == {"d1": 1}


@pytest.mark.parametrize("action", [DECAY, THRIVE, SPREAD])
def test_an_action_with_no_target_does_nothing(action):
    state = after(f"evil: spirit a; {action}", "storm")
    assert evil(state).trees == you(state).trees == {}


def test_with_no_treetop_in_supply_the_furthest_one_moves():
    state = after(f"evil: spirit a; trees a1^2 b2^3 d3^3; bound 1; {THRIVE}", "storm")
    assert evil(state).trees == {"a1": 3, "b2": 3, "d3": 2}


def test_a_tree_never_gives_a_treetop_to_itself():
    assert evil(after(f"evil: spirit a; trees a1^7; {THRIVE}", "storm")).trees == {"a1": 7}


def test_a_captive_tree_that_loses_its_last_corrupted_treetop_is_the_players_again():
    state = after(f"evil: spirit a; trees a1^6; captive d3^2+1; {THRIVE}", "storm")
    assert (you(state).trees, evil(state).captive) == ({"d3": 2}, [])


def test_a_captive_tree_freed_on_a_corrupted_tile_is_removed():
    state = after(f"evil: spirit a; trees a1^6; captive d3^2+1; energy d=0; {THRIVE}", "storm")
    assert (you(state).trees, evil(state).trees) == ({}, {"a1": 7})
    assert len(you(state).treetops) == 6


def test_max_rounds_is_a_truncated_loss():
    state = end_turn(scene("evil:", max_rounds=1))
    assert (state.over, state.truncated, state.wins().tolist()) == (True, True, [0])
