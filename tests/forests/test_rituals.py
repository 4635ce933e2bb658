"""Pray, decay, the ends of the game, and scoring."""

import pytest

from tests.forests.scene import end_turn, legal, phase, play, rival, scene, you

pytestmark = pytest.mark.rules

TEN_TREES = "a1 a2 a3 b1 b2 b3 c1 c2 c3 e1"


@pytest.mark.parametrize(
    ("card", "yours", "theirs", "playable"),
    [
        ("trail sun wind", "a3 b2", "", True),
        ("trail sun wind", "a3", "b2", False),
        ("trail sun wind", "a1 b1", "", False),  # A Lake lies between them.
        ("trail sun wind", "a1 b1", "a3^4 b2", True),
        ("trail sun sun", "a1", "a2", False),
        ("trail sun sun", "a1 a2", "", True),
        ("star sun", "a3", "", False),
        ("star sun", "a3", "b2^3", True),
        ("star sun", "b2", "a3", False),
        ("peak sun", "a3^2 a1", "b2 b3^5", True),
        ("peak sun", "a3^2", "b2^2", False),
        ("peak sun", "a3^2 b2^2", "", False),
        ("peak sun", "b2^3", "", False),
    ],
)
def test_pray_needs_a_ritual_that_is_fulfilled(card, yours, theirs, playable):
    text = f"you: trees {yours}\n rival: trees {theirs}\n table: open {card}"
    state = scene(text, rituals=[card, "trail sun snow", "trail wind snow"])
    assert ("ritual 1" in legal(state)) == playable


def test_pray_frees_the_lake_and_the_card_is_replaced_in_its_place():
    state = scene("you: trees a1; spirit a\n table: open star sun, peak sun, star wind; deck 3")
    data = play(state, "ritual 2").to_dict()
    assert (you(state).spirit, you(state).rituals, data["deck"]) == (None, ["peak sun"], 2)
    assert data["open_rituals"][::2] == ["star sun", "star wind"]
    assert data["open_rituals"][1] not in (None, "peak sun")


def test_the_player_picks_both_ends_of_a_trail():
    state = play(scene("you: trees a1 a3 b2 b3 g3 h3\n table: open trail sun wind"), "ritual 1")
    assert legal(state, "tree") == {"a1", "a3"}
    assert legal(play(state, "tree a1"), "tree") == {"b2", "b3"}
    assert you(play(state, "tree b3")).life == 4


def test_the_player_picks_among_the_shortest_paths():
    state = scene("you: trees a3 f2\n rival: trees b2 f1 e1^2 e3^2\n table: open trail sun snow")
    assert legal(play(state, "ritual 1"), "tree") == {"b2", "e1"}
    assert you(play(state.copy(), "tree b2")).life == 4
    play(state, "tree e1")
    assert (you(state).life, rival(state).resources) == (2, {"rain": 2})


def test_a_trail_never_takes_a_longer_path():
    state = scene("you: trees a3 b3\n rival: trees b2^2 b1 f1\n table: open trail sun wind")
    assert you(play(state, "ritual 1")).life == 2


def test_a_star_takes_in_every_neighbour_and_no_more():
    state = scene("you: trees a3^3 a1 b3\n rival: trees b2^2 e1\n table: open star sun")
    play(state, "ritual 1, tree a3, slot 2")
    assert (you(state).life, you(state).trees) == (3, {"a3": 2, "b3": 1})
    assert (rival(state).resources, rival(state).trees) == ({"wind": 1}, {"b2": 2, "e1": 1})


def test_the_player_picks_the_slots_for_returned_treetops():
    state = play(scene("you: trees a3^2 b2^3; empty 1 4 6\n table: open star sun"), "ritual 1")
    assert legal(state, "slot") == {"1", "4", "6"}
    assert you(play(state, "slot 4, slot 1")).treetops == [1, 2, 3, 4, 5]


def test_each_vacated_space_may_get_one_seed():
    state = scene("you: trees a3 b2 e1^2; unlocked A B\n table: open star sun")
    assert legal(play(state, "ritual 1")) == {"plant a3", "plant b2", "done"}
    assert legal(play(state, "plant a3")) == {"plant b2", "done"}


def test_one_seed_cannot_serve_two_vacated_spaces():
    state = play(scene("you: trees a3 b2\n table: open star sun"), "ritual 1, plant a3")
    assert (you(state).seeds, state.player) == ({"a3": 1}, 1)


def test_a_seed_under_a_decayed_tree_grows_in_its_owners_turn():
    state = scene("you: trees a1\n rival: seeds a1\n table: open peak sun")
    assert legal(play(state, "ritual 1, done"), "grow") == {"a1"}


def test_a_peak_leaves_its_neighbours_alone():
    state = scene("you: trees a3^4 a1^2\n rival: trees b2^3 e1\n table: open peak sun")
    play(state, "ritual 1, slot 1, slot 2, slot 3")
    assert (you(state).life, you(state).trees, rival(state).resources) == (5, {"a1": 2}, {})


def test_the_secret_card_is_replaced_from_the_row_or_the_deck():
    state = scene("you: trees a1; secret peak sun\n table: open star wind; deck 2")
    assert legal(play(state, "ritual secret"), "take") == {"1", "2", "3", "deck"}
    from_row, from_deck = play(state.copy(), "take 1"), play(state, "take deck")
    assert (you(from_row).secret, you(from_row).secret_known) == ("star wind", True)
    assert you(from_deck).secret and not you(from_deck).secret_known
    for each in (from_row, from_deck):
        assert each.to_dict()["deck"] == 1 and all(each.to_dict()["open_rituals"])


def test_an_empty_deck_does_not_end_the_game():
    state = scene("you: trees a1\n table: open peak sun, star wind; deck 0")
    end_turn(play(state, "ritual 1, done"))
    assert (state.round, state.to_dict()["ending"]) == (2, None)


def test_the_last_open_card_ends_the_game_after_the_round():
    state = play(scene("you: trees a1\n table: open peak sun; deck 0"), "ritual 1, done")
    assert (state.over, state.player) == (False, 1)
    assert end_turn(state).over and not state.truncated
    assert state.to_dict()["ending"] == "cards"


def test_taking_the_last_open_card_as_a_secret_one_ends_the_game_too():
    state = scene("""
        you: trees a1; secret peak sun
        rival: trees b1; secret peak wind
        table: open star rain; deck 0
    """)
    play(state, "ritual secret, done, ritual secret, done")
    assert state.over and (you(state).secret, rival(state).secret) == ("star rain", None)


def test_ten_trees_and_no_ritual_to_fulfil_end_the_game():
    state = scene(f"you: trees {TEN_TREES}\n table: open star snow, star snow, peak snow")
    assert end_turn(end_turn(state)).over
    assert state.to_dict()["ending"] == "trees"


@pytest.mark.parametrize("card", ["table: open star sun", "you: secret star sun"])
def test_ten_trees_end_nothing_while_a_ritual_can_be_fulfilled(card):
    state = scene(f"you: trees {TEN_TREES}\n {card}")
    assert end_turn(end_turn(state)).round == 2


def test_ten_trees_are_checked_for_every_player_after_each_turn():
    state = scene(f"you: trees {TEN_TREES}\n table: player 1")
    assert end_turn(state).over


def test_an_end_stands_once_it_is_triggered():
    state = scene("you: life 0\n table: player 1; ending trees")
    assert end_turn(state).over


def last_turn(text, **setup):
    return end_turn(scene(f"{text}\n table: player 1; ending trees", **setup))


def test_final_growth_gives_no_resources_and_takes_no_life_or_blessings():
    state = last_turn("you: seeds a1 b2; life 5; hand gain_life\n rival: seeds b2 c1")
    assert (phase(state), legal(state)) == ("final_growth", {"grow a1", "done"})
    play(state, "grow a1, grow c1")
    assert state.over and you(state).resources == rival(state).resources == {}
    assert (you(state).trees, rival(state).trees) == ({"a1": 1}, {"c1": 1})


def test_final_growth_goes_in_seat_order_so_an_earlier_tree_counts_in_a_tie():
    state = last_turn("you: seeds a3 b2\n rival: seeds b2; trees b1")
    assert legal(play(state.copy(), "done"), "grow") == {"b2"}
    assert play(state, "grow a3").over


def test_the_score_is_life_and_the_secret_ritual_and_empty_slots():
    state = scene("""
        you: life 4; trees a1^3; empty 5 6; secret peak sun
        rival: life 1; secret peak wind
        table: player 1; ending trees
    """)
    assert state.scores().tolist() == [4 + 5, 1]
    assert end_turn(state).scores().tolist() == [4 + 4 + 5, 1]
    assert state.wins().tolist() == [1, 0]


def test_the_secret_ritual_scores_its_best_choice_and_nothing_decays():
    state = last_turn("you: trees a3 f2; secret trail sun snow\n rival: trees b2 f1 e1^2 e3")
    assert state.scores()[0] == 4
    assert (you(state).trees, you(state).rituals) == ({"a3": 1, "f2": 1}, [])
    assert "rain" not in rival(state).resources


def test_the_secret_ritual_breaks_a_tie():
    state = last_turn("you: life 2\n rival: trees b1; secret peak wind")
    assert (state.scores().tolist(), state.wins().tolist()) == ([2, 2], [0, 1])


def test_a_further_tie_shares_the_win():
    assert last_turn("you: life 2\n rival: life 2").wins().tolist() == [0.5, 0.5]


def test_max_rounds_stops_the_game_as_it_stands():
    state = scene("you: seeds a1; trees b1; secret peak wind\n table: player 1", max_rounds=1)
    assert end_turn(state).over and state.truncated
    assert (you(state).seeds, state.scores().tolist()) == ({"a1": 1}, [2, 0])


def test_a_game_that_ends_in_its_last_round_is_not_truncated():
    state = last_turn("you: life 1", max_rounds=1)
    assert state.over and not state.truncated
