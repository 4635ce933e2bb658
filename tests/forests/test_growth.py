"""Setup, Grow Seeds, the Spirit's Plant and Rest, and Treetops."""

import pytest

import pangaia_sim as ps
from tests.forests.scene import drawing, end_turn, legal, phase, play, rival, scene, side, you

pytestmark = pytest.mark.rules


@pytest.mark.parametrize(("players", "deck"), [(1, 9), (2, 7), (3, 9), (4, 11)])
def test_the_deal_lays_three_open_rituals_and_a_secret_one_each(players, deck):
    data = ps.make("forests", players=players).new(1).to_dict()
    assert data["deck"] == deck and all(data["open_rituals"])
    assert [bool(seat["secret"]) for seat in data["seats"]] == [players > 1] * players


def test_each_seat_places_its_spirit_on_a_free_lake_and_a_seed_beside_it():
    state = ps.make("forests", map="\n".join(drawing())).new(1)
    assert legal(play(state, "spirit b"), "plant") == {"a1", "a3", "b1", "b2"}
    assert legal(play(state, "plant b2"), "spirit") == set("acdefgh")
    play(state, "spirit f, plant b2")
    assert (state.round, state.player) == (1, 0)
    assert you(state).life == rival(state).life == 1
    assert you(state).seeds == rival(state).seeds == {"b2": 1}


def test_growth_is_optional():
    state = play(scene("you: seeds a1"), "done")
    assert (you(state).seeds, you(state).trees) == ({"a1": 1}, {})


def test_only_your_own_seeds_grow():
    assert legal(scene("you: seeds a1; life 9\n rival: seeds b1"), "grow") == {"a1"}


def test_a_seed_under_a_tree_cannot_grow():
    assert legal(scene("you: seeds a1 b1; life 9\n rival: trees b1"), "grow") == {"a1"}


def test_several_seeds_on_one_space_give_one_tree_and_one_resource():
    state = play(scene("you: seeds a1 a1 a1"), "grow a1")
    assert (you(state).trees, you(state).seeds, you(state).resources) == ({"a1": 1}, {}, {"sun": 1})


@pytest.mark.parametrize(
    ("yours", "theirs", "price"),
    [
        ("seeds b2 b2", "seeds b2; trees a3 b1", 0),
        ("seeds b2; trees a3", "seeds b2", 0),
        ("seeds b2; spirit f", "seeds b2", 0),
        ("seeds b2; spirit a", "seeds b2", 1),
        ("seeds b2; trees a3", "seeds b2; spirit b", 1),
        ("seeds b2; trees a3^4", "seeds b2; trees b1", 1),
        ("seeds b2; trees a3", "seeds b2 b2", 1),
        ("seeds b2", "seeds b2 b2", 2),
        ("seeds b2", "seeds b2 b2 b2 b2", 4),
    ],
)
def test_the_price_of_growth_makes_up_a_majority_or_a_favourable_tie(yours, theirs, price):
    state = play(scene(f"you: {yours}; life 4\n rival: {theirs}"), "grow b2")
    assert you(state).life == 4 - price


def test_life_cannot_go_below_zero():
    assert not legal(scene("you: seeds b2; life 1\n rival: seeds b2 b2"), "grow")


def test_a_tie_must_be_favourable_against_every_rival():
    text = "you: seeds b2; trees a3\n rival: seeds b2\n third: seeds b2; trees {}"
    assert not legal(scene(text.format("b1")), "grow")
    state = play(scene(text.format("d1")), "grow b2")
    assert [side(state, seat).resources for seat in range(3)] == [{"wind": 1}] * 3


def test_a_player_with_fewer_seeds_is_no_rival():
    state = scene("""
        you: seeds b2 b2; trees a3
        rival: seeds b2 b2
        third: seeds b2; trees b1 b3
    """)
    assert legal(state, "grow") == {"b2"}


def test_a_tree_that_has_just_grown_does_not_break_a_tie():
    state = play(scene("you: seeds a3 b2; life 1\n rival: seeds b2"), "grow a3, grow b2")
    assert you(state).life == 0


def test_with_one_tree_left_the_player_picks_which_seed_grows():
    state = scene("you: trees a1 a2 a3 b1 b2 b3 c1 c2 c3; seeds e2 h3")
    assert legal(state, "grow") == {"e2", "h3"}
    play(state, "grow h3")
    assert (phase(state), you(state).seeds) == ("spirit", {"e2": 1})


def test_the_spirit_may_stay_but_never_shares_a_lake():
    assert legal(scene("you: spirit a\n rival: spirit b"), "spirit") == set("acdefgh")


def test_plant_takes_one_seed_or_more_to_a_single_space():
    state = play(scene("you: unlocked A B"), "spirit a")
    assert legal(state) == {"plant a1", "plant a2"}
    assert legal(play(state, "plant a1")) == {"plant a1", "done"}
    assert you(play(state, "plant a1, plant a1")).seeds == {"a1": 3}
    assert state.player == 1


def test_a_seed_may_come_from_the_supply_or_from_the_map():
    state = play(scene("you: seeds h3; unlocked A"), "done, spirit a, plant a1")
    assert legal(state, "seed") == {"supply", "h3"}
    assert you(play(state, "seed h3, done")).seeds == {"a1": 1}


def test_a_seed_may_go_back_on_its_own_space_once():
    state = play(scene("you: seeds a1"), "done, spirit a, plant a1")
    assert (you(state).seeds, state.player) == ({"a1": 1}, 1)


def test_a_seed_may_be_planted_under_any_tree():
    state = play(scene("you: trees a1\n rival: trees a2"), "spirit a")
    assert legal(state, "plant") == {"a1", "a2"}


def test_without_planting_under_trees_a_surrounded_lake_is_closed():
    state = scene("you: trees a1\n rival: trees a2", plant_under_trees=False)
    assert "a" not in legal(state, "spirit")
    assert legal(play(state, "spirit e"), "plant") == {"e1", "e2"}


def test_rest_frees_the_lake_even_when_it_yields_nothing():
    state = play(scene("you: spirit a"), "rest")
    assert (you(state).spirit, you(state).resources) == (None, {})
    assert "a" in legal(state, "spirit")


@pytest.mark.parametrize(("seat", "element"), [*enumerate(["sun", "wind", "rain", "snow"])])
def test_each_seat_rests_for_its_own_element(seat, element):
    state = scene(f"""
        you: trees a1^3
        rival: trees b1^3
        third: trees c1^3
        fourth: trees d1^3
        table: player {seat}
    """)
    assert side(play(state, "rest"), seat).resources == {element: 2}


def test_a_treetop_needs_a_tree():
    assert play(scene("you: life 9"), "rest").player == 1


def test_life_may_replace_any_part_of_a_cost():
    state = play(scene("you: trees a1; life 2; sun 1; rain 5\n table: phase treetops"), "slot 3")
    assert legal(state, "pay") == {"life", "sun", "rain", "sun+rain"}
    play(state, "pay rain")
    assert (you(state).life, you(state).resources) == (1, {"sun": 1, "rain": 4})


def test_several_treetops_grow_in_a_turn_from_any_slots_to_any_height():
    state = scene("you: trees a1^2; life 12\n table: phase treetops")
    play(state, "slot 6, done, slot 5, slot 3, done")
    assert (you(state).trees, you(state).treetops, you(state).life) == ({"a1": 5}, [2, 4], 3)
    assert you(state).grown == [0, 0, 1, 0, 1, 1]


def test_a_seed_unlocks_when_all_its_treetops_are_gone_and_may_be_planted_at_once():
    state = play(scene("you: trees a1; seeds h3; life 3\n table: phase treetops"), "slot 1")
    assert you(state).unlocked == []
    play(state, "slot 2, plant a2, seed supply")
    assert (you(state).unlocked, you(state).seeds) == (["A"], {"a2": 1, "h3": 1})


def test_a_seed_stays_unlocked_when_its_treetops_come_back():
    state = play(scene("you: trees a1^3\n table: open peak sun"), "ritual 1")
    assert (you(state).treetops, you(state).unlocked) == ([1, 2, 3, 4, 5, 6], ["A"])


def test_turns_pass_in_seat_order():
    state, turns = scene("third: life 0"), []
    for _ in range(4):
        turns.append((state.round, state.player))
        end_turn(state)
    assert turns == [(1, 0), (1, 1), (1, 2), (2, 0)]
