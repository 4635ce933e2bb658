"""Setups and positions that are refused, and those that are only typed loosely."""

import pytest

import pangaia_sim as ps
from pangaia_sim.core.errors import PositionError, SetupError
from tests.gods.written import TOP_FREE, TOP_OF_0, position, rows, seat

pytestmark = pytest.mark.rules
SQUARE = rows(b1=0, a2=0, b2=0)


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"players": 1}, "players must be a whole number from 2 to 4"),
        ({"players": 3, "corners": ["a1", "i9"]}, "each of the 3 players"),
        ({"corners": ["a1", "A1"]}, "a different corner"),
        ({"corners": ["a1", "e5"]}, "unknown corner 'e5'"),
        ({"turns": 0}, "turns must be a whole number from 1 to 200"),
        ({"claim_cost": [1, 2, 3]}, "claim_cost must list 5 numbers"),
        ({"claim_cost.2": -1}, "claim_cost.2 must be"),
        ({"spinner": [4, 4]}, "two different numbers"),
        ({"spinner": list(range(21))}, "2 to 20 numbers"),
        ({"events": []}, "1 to 32 cards"),
        ({"events": [{"people": 1}]}, "unknown key 'people'"),
        ({"powers": [{"name": str(n)} for n in range(13)]}, "0 to 12 kinds"),
        ({"powers": [{"harvest": 1}]}, "name is missing"),
        ({"powers.2.name": " harvest"}, "two kinds of card named"),
        ({"powers.1.name": "red\x1b[31m"}, "printable"),
        ({"powers.3.march": 4}, "from 0 to 3"),
        ({"wall_costs": 1}, "did you mean 'wall_cost'"),
    ],
)
def test_a_bad_setup_is_refused_with_its_cause(keys, cause):
    with pytest.raises(SetupError, match=cause):
        ps.make("gods", **keys)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ({"round": 21}, "round must be from 1 to 20"),
        ({"over": True}, "over only after the second seat in round 20"),
        ({"board": rows()[:8]}, "needs 9 rows"),
        ({"board": ["0", *rows()[1:]]}, "row 1 of the board needs 9"),
        ({"board": rows(i1=2)}, "'2' in row 1"),
        ({"board": rows(a1=".")}, "must own its corner"),
        ({"board": rows(e5="#")}, "top cannot have a wall"),
        ({"board": rows(c1=0)}, "c1 has no way back"),
        ({"board": SQUARE, "links": {"b1": "b2", "b2": "b1"}}, "b1 has no way back"),
        ({"board": SQUARE, "links": {"b2": "a1"}}, "not adjacent"),
        ({"board": SQUARE, "links": {"b1": "c1"}}, "not its owner's"),
        ({"board": SQUARE, "links": {"b1": None}}, "b1 needs a link"),
        ({"board": SQUARE, "links": {"a1": "b1"}}, "corner a1 cannot have a link"),
        ({"board": rows(TOP_OF_0), "links": {"e4": "e5"}}, "links to the top"),
        ({"board": rows(TOP_OF_0), "links": {"e5": None}}, "e5 needs a link"),
        ({"links": {"c3": "c2"}}, "no owner"),
        ({"links": {"z1": "a1"}}, "unknown space 'z1'"),
        ({"seats": [{}]}, "1 seats for 2 players"),
        ({"seats": [{"pawn": "b1"}, {}]}, "off its territory"),
        ({"board": rows(TOP_OF_0), "seats": [{"pawn": "e4"}, {}]}, "must stand there"),
        ({"seats": [{"population": -1}, {}]}, "population must be a whole number"),
        ({"seats": [{"resources": 999_999}, {}]}, "resources is above the limit"),
        ({"seats": [{"hand": ["Marsh"]}, {}]}, "did you mean 'March'"),
        ({"seats": [{"hand": ["March"] * 3}, {"played": ["March"] * 2}]}, "only 4 of 'March'"),
        ({"seats": [{"battles_won": 1}, {}]}, "won more battles"),
        ({"seats": [{"top_turns": 1}, {}]}, "top_turns"),
        ({"turn": {"moves": 2}}, "of at most 1"),
        ({"turn": {"walls": 2}}, "2 walls were built"),
        ({"turn": {"played": True}}, "lists none"),
        ({"turn": {"battled": True}}, "no holder"),
        ({"turn": {"picked_up": "March"}}, "not in the first seat's hand"),
        ({"turn": {"phase": "earthquake"}}, "no Earthquake"),
        (
            {
                "seats": [{"played": ["Earthquake"]}, {}],
                "turn": {"phase": "earthquake", "played": True},
            },
            "no wall next to the pawn",
        ),
    ],
)
def test_an_impossible_position_is_refused_with_its_cause(data, cause):
    with pytest.raises(PositionError, match=cause):
        ps.make("gods").from_dict(data)


def test_an_empty_position_is_the_start():
    game = ps.make("gods", events=[{}])
    assert game.from_dict({}).to_dict() | {"chance": 0} == game.new(1).to_dict() | {"chance": 0}


def test_names_and_rows_may_be_typed_loosely():
    spaced = [" ".join(row) + "\r" for row in rows(TOP_FREE)]
    loose = position(spaced, {"Pawn": " E4", "hand": ["war-cry", "HARVEST "]})
    assert loose == position(TOP_FREE, {"pawn": "e4", "hand": ["Harvest", "War Cry"]})


def test_the_largest_setup_and_stocks_play_to_the_end_and_stay_readable():
    gift = {"name": "Gift", "copies": 50, "harvest": 50, "fertility": 50, "war_cry": 50, "march": 3}
    setup = {
        "turns": 200,
        "events": [{"population": 50, "resources": 50}],
        "powers": [gift | {"name": f"Gift {number}"} for number in range(12)],
        "points": dict.fromkeys(["territory", "resources", "power_cards", "population"], 50),
    }
    state = position(None, dict.fromkeys(["population", "resources"], 950_000), setup=setup)
    while not state.over:
        state.apply(state.legal_actions()[-1])
    assert seat(state)["resources"] > 950_000
    assert state.scores()[0] > 95_000_000
    assert state.game.from_dict(state.to_dict()) == state


def with_hands(mine, theirs, **keys):
    return ps.make("gods").from_dict({"seats": [{"hand": mine}, {"hand": theirs}], **keys})


def test_unknown_cards_are_dealt_from_those_that_are_named_nowhere():
    dealt = set()
    for chance in range(40):
        state = with_hands(["March"] * 4, ["Unknown", "Plague", "unknown"], chance=chance)
        hand = seat(state, 1)["hand"]
        assert len(hand) == 3 and "Plague" in hand
        assert state.game.from_dict(state.to_dict()) == state
        dealt |= set(hand)
    assert dealt == {"Harvest", "Fertility", "Earthquake", "Plague", "War Cry"}


def test_no_more_cards_can_be_unknown_than_the_deck_has_left():
    assert len(seat(with_hands(["March"], ["unknown"] * 23), 1)["hand"]) == 23
    with pytest.raises(PositionError, match="24 unknown cards, of 23 left"):
        with_hands(["March"], ["unknown"] * 24)


def test_an_unknown_card_of_the_mover_is_warned_of_and_may_be_the_one_picked_up():
    with pytest.warns(UserWarning, match="first seat is to move"):
        data = with_hands(["unknown"], [], turn={"picked_up": "unknown"}).to_dict()
    assert [data["turn"]["picked_up"]] == data["seats"][0]["hand"]
    with pytest.raises(PositionError, match="not in the first seat's hand"):
        with_hands(["March"], ["unknown"], turn={"picked_up": "unknown"})


def test_a_card_that_is_named_unknown_is_that_card():
    setup = {"powers": [{"name": "Unknown", "copies": 1}, {"name": "Other", "copies": 50}]}
    assert seat(position(None, {}, {"hand": ["unknown"]}, setup=setup), 1)["hand"] == ["Unknown"]


def test_the_top_and_the_cards_answer_to_the_names_that_the_text_prints():
    assert position(TOP_OF_0, {"pawn": "top"}) == position(TOP_OF_0, {"pawn": "e5"})
    state = position(TOP_FREE, {"pawn": "e4", "population": 9, "hand": ["War Cry"]})
    state.apply("play War Cry")
    state.apply("claim the top")
    assert (seat(state)["played"], seat(state)["pawn"]) == (["War Cry"], "e5")


def test_extra_resources_for_an_empty_seat_are_warned_of():
    with pytest.warns(UserWarning, match="extra_resources has no effect beyond the 2 seats"):
        ps.make("gods", extra_resources=[0, 0, 5, 0])
