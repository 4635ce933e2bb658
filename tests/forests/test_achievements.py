"""In each scene the rival would lead by a near misreading of the card."""

import pytest

import pangaia_sim as ps
from tests.forests.scene import end_turn, scene

pytestmark = pytest.mark.rules

NO_SLOT_LIFE = {f"slots.{slot}.life": 0 for slot in range(1, 7)}

YOU_LEAD = {
    "tallest_tree": ("trees a1^4", "trees b1^3 c1^3 d1^3"),
    "most_tall_trees": ("trees a1^2 a2^2", "trees b1^7 c1 d1"),
    "most_trees": ("trees a1 c1 e3", "trees b1^4 b2^4"),
    "most_connected_trees": ("trees a2 a3 b2", "trees a1 e1 b3 c2 d2 d3"),
    "most_rituals": ("played peak sun, peak wind", "played peak rain; trees a1 a2 a3"),
    "most_lakes": ("trees a2 c3", "trees b2 b1 a3"),
    "most_sun_trees": ("trees a1 g3", "trees a2^4 b1 c1 d1"),
    "most_wind_trees": ("trees b1 h3", "trees b2^4 a1 c1 d1"),
    "most_rain_trees": ("trees c1 e3", "trees c2^4 a1 b1 d1"),
    "most_snow_trees": ("trees d1 f3", "trees d2^4 a1 b1 c1"),
}


def final_scores(text, *achievements):
    last = text.count("\n")
    text += f"\n table: player {last}; ending trees"
    state = end_turn(scene(text, achievements=list(achievements), **NO_SLOT_LIFE))
    assert state.over
    return state.scores().tolist()


@pytest.mark.parametrize("achievement", YOU_LEAD)
def test_the_leader_gains_three_life(achievement):
    yours, theirs = YOU_LEAD[achievement]
    assert final_scores(f"you: {yours}\n rival: {theirs}", achievement) == [3, 0]
    assert final_scores(f"you: {theirs}\n rival: {yours}", achievement) == [0, 3]


def test_tied_leaders_gain_one_life_each():
    text = "you: trees a1 a2\n rival: trees b1\n third: trees c1 c2"
    assert final_scores(text, "most_trees") == [1, 0, 1]


def test_an_achievement_in_which_nobody_counts_is_not_awarded():
    assert final_scores("you: trees a1\n rival: trees b1", "most_tall_trees") == [0, 0]


def test_achievements_add_up():
    text = "you: trees a1^2\n rival: trees b1"
    assert final_scores(text, "tallest_tree", "most_sun_trees", "most_trees") == [7, 1]


def test_the_secret_ritual_at_the_end_is_not_a_ritual_played():
    assert final_scores("you: trees a1; secret peak sun\n rival:", "most_rituals") == [2, 0]


def test_two_different_achievements_are_drawn():
    game = ps.make("forests", achievements=True)
    assert {len(set(game.new(deal).to_dict()["achievements"])) for deal in range(50)} == {2}
