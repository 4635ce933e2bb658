"""Challenges, battles and retreats. A War Cry of 8 or more decides a battle beforehand."""

import pytest

from tests.gods.written import (
    TOP_FREE,
    TOP_OF_0,
    TOP_OF_1,
    legal,
    mark,
    play,
    position,
    rows,
    seat,
    stocks,
)

pytestmark = pytest.mark.rules
SURE = {"war_cry": 8}


def test_a_challenge_needs_a_holder_and_a_pawn_beside_the_top():
    assert "challenge" in legal(position(TOP_OF_1, {"pawn": "e4"}))
    assert "challenge" not in legal(position(TOP_OF_1, {"pawn": "d4"}))
    assert "challenge" not in legal(position(TOP_FREE, {"pawn": "e4"}))


def test_a_winning_challenger_takes_only_the_top_and_gains_nothing():
    state = position(TOP_OF_1, {"pawn": "e4"} | SURE)
    play(state, "challenge")
    assert state.to_dict()["board"] == rows(TOP_OF_0)
    assert (seat(state)["pawn"], stocks(state)) == ("e5", (3, 3))
    assert state.scores().tolist() == [9 * 5 + 12, 8 * 5 + 12]


def test_a_deposed_holder_leaves_by_the_old_link_which_is_then_reset():
    state = position(TOP_OF_1, {"pawn": "e4"} | SURE)
    play(state, "challenge")
    assert seat(state, 1)["pawn"] == "f6"
    assert state.to_dict()["links"]["e5"] == "e4"


def test_a_losing_challenger_goes_back_two_spaces_and_has_used_its_move():
    state = position(TOP_OF_1, {"pawn": "e4"}, SURE)
    play(state, "challenge")
    assert (seat(state)["pawn"], seat(state, 1)["pawn"]) == ("d3", "e5")
    assert "end turn" in legal(state)


@pytest.mark.parametrize(("pawn", "stop"), [("h8", "i9"), ("h9", "i9"), ("i9", "i9")])
def test_the_way_back_ends_at_the_corner(pawn, stop):
    state = position(TOP_OF_0, SURE, {"pawn": pawn})
    play(state, "battle rival 1")
    assert seat(state, 1)["pawn"] == stop


def test_a_loser_on_a_space_with_no_link_stays():
    state = position(rows(TOP_OF_0, d5=1), SURE, {"pawn": "d5"}, links={"d5": None})
    play(state, "battle rival 1")
    assert seat(state, 1)["pawn"] == "d5"


def test_the_retreat_follows_the_setup():
    state = position(TOP_OF_0, SURE, {"pawn": "e6"}, setup={"retreat": 3})
    play(state, "battle rival 1")
    assert seat(state, 1)["pawn"] == "g7"


def test_the_holder_battles_once_a_turn_besides_its_move():
    state = position(TOP_OF_0, SURE)
    play(state, "battle rival 1")
    assert legal(state, "battle") == set()
    assert "claim a2" in legal(state)


def test_only_the_holder_battles():
    assert legal(position(TOP_OF_1, {"pawn": "e4"}), "battle") == set()


def test_rivals_are_counted_from_the_holder():
    board = rows(TOP_OF_1, i1=2)
    setup = {"players": 3, "corners": ["a1", "i9", "i1"]}
    state = position(board, {"pawn": "e4"}, SURE, setup=setup, player=1)
    assert legal(state, "battle rival") == {"1", "2"}
    play(state, "battle rival 2")
    assert seat(state)["pawn"] == "d3"


def test_a_distant_winner_takes_the_top_and_later_falls_back_to_where_it_was():
    state = position(TOP_OF_0, {}, {"pawn": "h8"} | SURE)
    play(state, "battle rival 1")
    assert (seat(state)["pawn"], seat(state, 1)["pawn"], mark(state, "e5")) == ("d4", "e5", "1")

    data = state.to_dict()
    data["seats"][0] |= {"pawn": "e4"} | SURE
    state = state.game.from_dict(data)
    play(state, "challenge")
    assert seat(state, 1)["pawn"] == "h9"


def test_a_holder_that_loses_its_own_battle_moves_on_from_below():
    state = position(TOP_OF_0, {"population": 9}, SURE)
    play(state, "battle rival 1")
    assert legal(state, "claim") == {"d5"}


def test_a_new_holder_may_battle_at_once():
    claimed = position(TOP_FREE, {"pawn": "e4", "population": 5})
    play(claimed, "claim e5")
    won = position(TOP_OF_1, {"pawn": "e4"} | SURE)
    play(won, "challenge")
    assert "battle rival 1" in legal(claimed) & legal(won)


def test_the_holder_spins_first_and_equal_totals_spin_again_with_the_war_cry():
    longest = 0
    for chance in range(40):
        setup = {"spinner": [1, 2, 3]}
        state = position(TOP_OF_1, {"pawn": "e4", "war_cry": 1}, setup=setup, chance=chance)
        *spins, result, _ = play(state, "challenge")
        assert [(spin.seat, spin.b) for spin in spins] == [(1, 0), (0, 1)] * (len(spins) // 2)
        *ties, lead = (a.a - b.a - 1 for a, b in zip(spins[::2], spins[1::2], strict=True))
        assert lead != 0 and not any(ties)
        assert result.seat == (lead > 0)
        longest = max(longest, len(ties))
    assert longest >= 2


def test_a_battle_spends_the_war_cries_of_both_sides_and_of_nobody_else():
    setup = {"players": 3, "corners": ["a1", "i9", "i1"]}
    state = position(rows(TOP_OF_0, i1=2), SURE, {"war_cry": 3}, {"war_cry": 6}, setup=setup)
    play(state, "battle rival 1")
    assert [seat(state, number)["war_cry"] for number in range(3)] == [0, 0, 6]


def test_a_battle_ends_even_if_both_seats_were_given_the_same_stream_of_spins():
    state = position(TOP_OF_1, {"pawn": "e4"}, chance=["0" * 16] * 12)
    assert "battle" in [event.kind for event in play(state, "challenge")]
