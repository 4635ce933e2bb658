"""Claims, walks and walls."""

import pytest

from tests.gods.written import TOP_FREE, TOP_OF_0, legal, mark, play, position, rows, seat, stocks

pytestmark = pytest.mark.rules
RICH = {"population": 20, "resources": 10}


@pytest.mark.parametrize(
    ("pawn", "space", "cost", "population", "resources"),
    [("a1", "a2", 1, 5, 1), ("c2", "d2", 2, 6, 2), ("d3", "e3", 3, 7, 3), ("e4", "f4", 4, 8, 4),
     ("e4", "e5", 5, 9, 5)],
)  # fmt: skip
def test_each_layer_has_its_cost_and_gain(pawn, space, cost, population, resources):
    state = position(TOP_FREE, {"pawn": pawn, "population": cost, "resources": 0})
    play(state, f"claim {space}")
    assert stocks(state) == (population, resources)
    assert (mark(state, space), seat(state)["pawn"]) == ("0", space)


def test_a_claim_is_paid_in_full_before_its_gain():
    assert legal(position(TOP_FREE, {"pawn": "e4", "population": 4}), "claim") == {"f4"}
    assert legal(position(TOP_FREE, {"pawn": "e4", "population": 3}), "claim") == set()


def test_a_claim_goes_beside_or_upward_and_never_down_or_across_a_corner():
    assert legal(position(TOP_FREE, {"pawn": "d3"} | RICH), "claim") == {"e3"}
    assert legal(position(rows(b1=0), {"pawn": "b1"} | RICH), "claim") == {"c1", "b2"}


def test_the_board_does_not_wrap_round():
    state = position(setup={"corners": ["i1", "a9"]})
    assert legal(state, "claim") == {"h1", "i2"}
    assert legal(state, "wall") == {"g1", "h1", "h2", "i2", "i3"}


def test_a_rivals_space_is_neither_claimed_nor_walked_on():
    state = position(rows(TOP_FREE, e5=1, f5=1, f4=1), {"pawn": "e4"} | RICH)
    assert legal(state, "claim") == set()
    assert legal(state, "walk") == {"west"}


def test_a_turn_has_one_move_which_must_be_made():
    state = position()
    assert not legal(state) & {"end turn", "pass"}
    play(state, "claim b1")
    assert {name.split()[0] for name in legal(state)} == {"wall", "pick", "end"}


def test_a_walk_is_free_and_may_go_down():
    state = position(TOP_FREE, {"pawn": "d4"})
    assert legal(state, "walk") == {"north", "east"}
    play(state, "walk north")
    assert (seat(state)["pawn"], stocks(state)) == ("d3", (3, 3))
    assert "end turn" in legal(state)


def test_a_walk_leaves_the_links_as_they_are():
    state = position(rows(b1=0, a2=0, b2=0), {"pawn": "a2"}, links={"b2": "b1"})
    play(state, "walk east")
    assert state.to_dict()["links"]["b2"] == "b1"


def test_a_seat_may_pass_only_without_a_claim_even_if_it_could_walk():
    state = position(rows(b1=0), {"pawn": "b1", "population": 0})
    assert {"pass", "walk west"} <= legal(state)
    play(state, "pass")
    assert "end turn" in legal(state)


def test_the_holder_claims_next_to_any_of_its_land_and_stays():
    state = position(TOP_OF_0, RICH)
    assert legal(state, "claim") == {
        *("c1", "a2", "d2", "b3", "e3", "c4", "f4", "d5", "f5"),
    }
    play(state, "claim a2")
    assert (seat(state)["pawn"], stocks(state)) == ("e5", (24, 11))


def test_the_holder_pays_the_layers_cost():
    assert legal(position(TOP_OF_0, {"population": 1}), "claim") == {"c1", "a2"}


def test_the_holder_does_not_walk():
    assert legal(position(TOP_OF_0, {"population": 0}), "walk") == set()


def test_a_space_links_to_where_the_pawn_stood():
    state = position(rows(b1=0, a2=0), {"pawn": "a2"})
    play(state, "claim b2")
    assert state.to_dict()["links"]["b2"] == "a2"


@pytest.mark.parametrize(("space", "link"), [("d5", "d4"), ("d2", "c2"), ("f5", None)])
def test_a_claim_from_the_top_links_to_its_first_own_neighbour_but_the_top(space, link):
    state = position(TOP_OF_0, RICH)
    play(state, f"claim {space}")
    assert state.to_dict()["links"][space] == link


def test_a_wall_goes_on_a_free_space_within_two_steps_but_not_on_the_top():
    state = position(rows(TOP_FREE, f4="#"), {"pawn": "e4"})
    assert legal(state, "wall") == {"e2", "e3", "f3", "c4", "g4", "d5", "f5"}


def test_a_wall_costs_a_resource_and_no_move():
    state = position()
    play(state, "wall b2")
    assert (mark(state, "b2"), stocks(state)) == ("#", (3, 2))
    assert legal(state, "claim") == {"b1", "a2"}


def test_a_wall_needs_its_resource():
    assert legal(position(None, {"resources": 0}), "wall") == set()


@pytest.mark.parametrize("allowed", [0, 1, 2])
def test_a_turn_has_so_many_walls(allowed):
    state = position(setup={"walls_per_turn": allowed})
    play(state, *["wall c1", "wall a3"][:allowed])
    assert legal(state, "wall") == set()


def test_the_longest_range_covers_the_board():
    assert len(legal(position(setup={"wall_range": 16}), "wall")) == 81 - 3


def test_a_wall_blocks_its_builder_too():
    state = position()
    play(state, "wall b1")
    assert legal(state, "claim") == {"a2"}


def test_breaking_a_wall_costs_three_resources_and_the_move():
    state = position(rows(b1="#", b2="#"))
    assert legal(state, "break") == {"east"}
    play(state, "break east")
    assert (mark(state, "b1"), seat(state)["pawn"], stocks(state)) == (".", "a1", (3, 0))
    assert legal(state, "claim") == set()
    play(state, "end turn", "claim h9", "end turn")
    assert "claim b1" in legal(state)


def test_a_wall_is_not_broken_with_two_resources():
    assert legal(position(rows(b1="#"), {"resources": 2}), "break") == set()
