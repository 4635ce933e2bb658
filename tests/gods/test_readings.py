"""The two assumed moves that a setup may take away: the challenge, and walking at will."""

import pytest

import pangaia_sim as ps
from pangaia_sim.core.errors import InputError
from tests.gods.test_heuristic import MID_GAME, MOVED, PICKED, RICH, chances, choices
from tests.gods.written import TOP_FREE, TOP_OF_0, TOP_OF_1, legal, mark, play, position, rows

pytestmark = pytest.mark.rules
NO_CHALLENGE, NO_FREE_WALKING = {"challenge": False}, {"free_walking": False}


def test_both_moves_are_allowed_by_default_and_marked_as_assumed():
    setup = ps.make("gods").setup
    for key in ("challenge", "free_walking"):
        assert getattr(setup, key) is True
        assert type(setup).model_fields[key].description.startswith("Assumed.")


def test_without_the_challenge_a_pawn_beside_the_top_has_all_its_other_moves():
    usual = legal(position(TOP_OF_1, {"pawn": "e4"}))
    without = legal(position(TOP_OF_1, {"pawn": "e4"}, setup=NO_CHALLENGE))
    assert without < usual and usual - without == {"challenge"}


def test_without_the_challenge_the_holder_may_still_battle_and_lose_the_top():
    state = position(TOP_OF_0, {}, {"war_cry": 8}, setup=NO_CHALLENGE)
    play(state, "battle rival 1")
    assert mark(state, "e5") == "1"


def test_without_free_walking_a_pawn_that_can_claim_does_not_walk():
    assert legal(position(TOP_FREE, {"pawn": "d4"} | RICH, setup=NO_FREE_WALKING), "walk") == set()


@pytest.mark.parametrize(
    ("board", "stocks"), [(rows(TOP_FREE, d5="#"), RICH), (TOP_FREE, {"population": 3})]
)
def test_without_free_walking_a_blocked_or_poor_pawn_walks(board, stocks):
    state = position(board, {"pawn": "d4"} | stocks, setup=NO_FREE_WALKING)
    assert legal(state, "walk") == {"north", "east"}


def test_without_free_walking_a_seat_may_wall_its_last_claim_off_and_then_walk():
    state = position(TOP_FREE, {"pawn": "d4"} | RICH, setup=NO_FREE_WALKING)
    play(state, "wall d5")
    assert legal(state, "walk") == {"north", "east"}


def test_without_free_walking_the_holder_never_walks():
    assert legal(position(TOP_OF_0, {"population": 0}, setup=NO_FREE_WALKING), "walk") == set()


@pytest.mark.parametrize("setup", [NO_CHALLENGE, NO_FREE_WALKING])
def test_a_position_of_the_default_reading_is_not_taken_for_one_of_the_other(setup):
    game, state = ps.make("gods", **setup), ps.make("gods").new(1)
    with pytest.raises(InputError, match="another setup"):
        game.from_dict(state.to_dict())
    with pytest.raises(InputError, match="another game or setup"):
        game.rollouts(state, 1)


def test_the_heuristic_does_not_walk_to_a_top_that_it_cannot_challenge():
    me = {"pawn": "d4"} | RICH | PICKED
    assert choices(position(TOP_OF_1, me, **MID_GAME)) <= {"walk east", "claim d5"}
    walled = rows(TOP_OF_1, d5=1, d6=1, f4=1, f5=1)
    assert choices(position(walled, me, **MID_GAME)) == {"walk east"}
    assert choices(position(walled, me, setup=NO_CHALLENGE, **MID_GAME)) == {"walk north"}


def test_the_heuristic_keeps_its_war_cry_when_it_cannot_challenge():
    me = {"pawn": "e4", "hand": ["Plague", "War Cry"]} | RICH
    assert choices(position(TOP_OF_1, me, setup=NO_CHALLENGE, **MID_GAME)) == {"claim f4"}


def test_the_heuristic_walls_no_way_to_a_top_that_nobody_can_challenge():
    board, rival = rows(TOP_OF_0, e6=".", f5="#", g5="#"), {"pawn": "g7"} | RICH
    state = position(board, RICH | PICKED, rival, **MOVED)
    assert choices(state) == {"wall e6"}
    state = position(board, RICH | PICKED, rival, setup=NO_CHALLENGE, **MOVED)
    assert choices(state) == {"end turn"}


def test_the_evaluation_trusts_a_holder_more_when_nobody_can_challenge():
    usual, safe = (
        chances(position(TOP_OF_0, RICH, {"pawn": "e6"} | RICH, setup=setup, round=8))[0]
        for setup in ({}, NO_CHALLENGE)
    )
    assert safe > usual + 0.1


def test_the_evaluation_knows_that_a_pawn_with_a_claim_cannot_walk():
    me = {"pawn": "d3"} | RICH
    usual, bound = (
        chances(position(TOP_OF_1, me, RICH, setup=setup, round=8))[0]
        for setup in ({}, NO_FREE_WALKING)
    )
    assert bound != usual


def test_a_report_points_out_the_assumed_moves_that_were_allowed():
    report = ps.report(ps.simulate("gods", "random", 4, setup=NO_FREE_WALKING))
    findings = " ".join(report.findings)
    assert "challenge = true" in findings and "free_walking" not in findings
