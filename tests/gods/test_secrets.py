"""What a seat sees, in numbers and in words."""

import numpy as np
import pytest

import pangaia_sim as ps
from pangaia_sim.core.contract import Event
from pangaia_sim.games.gods.observation import Observation
from tests.gods.written import TOP_OF_0, TOP_OF_1, legal, play, position, rows, seat
from tests.words import names

pytestmark = pytest.mark.rules


def rival_holds(old, new):
    """Seat 1 is moving, and has just picked up one of its two cards."""
    turn = {"picked_up": new}
    return position(None, {"hand": ["Harvest"]}, {"hand": [old, new]}, player=1, turn=turn)


def fields(state, number):
    return state.observe(number).view(Observation.dtype)[0]


def test_a_rivals_cards_change_nothing_that_a_seat_is_given():
    one, other = rival_holds("March", "Plague"), rival_holds("Earthquake", "Harvest")
    assert (one.observe(0) == other.observe(0)).all()
    assert (one.observe(1) != other.observe(1)).any()
    assert one.text(0) == other.text(0) != one.text(1)
    assert one.scores().tolist() == other.scores().tolist()
    assert one.resample(0, 7) == other.resample(0, 7)


def test_a_resampled_rival_still_cannot_play_the_card_that_it_just_picked_up():
    state = position(None, {}, {"hand": ["March"]}, player=1, turn={"picked_up": "March"})
    twins = [state.resample(0, seed) for seed in range(30)]
    assert not any(legal(twin, "play") for twin in twins)
    assert len({seat(twin, 1)["hand"][0] for twin in twins}) > 3


def test_only_its_owner_is_told_which_card_was_drawn():
    state = position()
    told = [state.game.rules.narrate(state, Event("pickup", 0, 2, 0, 0), to) for to in (0, 1, None)]
    assert told == ["the first seat draws March", "", "the first seat draws March"]


def test_the_observation_counts_seats_from_the_observer():
    seen = fields(position(TOP_OF_0, {"population": 30}, {"pawn": "e6", "hand": ["March"]}), 1)
    assert seen["owner"][[80, 0]].tolist() == [[1, 0, 0, 0], [0, 1, 0, 0]]
    assert np.flatnonzero(seen["pawn"]).tolist() == [40, 49]
    assert seen["link"][[1, 40]].tolist() == [[0, -1], [-0.25, 0]]
    assert seen["to_move"].tolist() == seen["holds_top"].tolist() == [0, 1, 0, 0]
    assert seen["population"][1] == 0.5
    assert (seen["hand"][2], seen["unseen"][2]) == (0.25, 0.75)


@pytest.mark.parametrize(
    "change",
    [{"turns": 21}, {"claim_cost.5": 6}, {"population_gain.1": 4}, {"resource_gain.3": 0},
     {"wall_cost": 2}, {"break_cost": 2}, {"wall_range": 3}, {"walls_per_turn": 2}, {"retreat": 1},
     {"pickup_uses_move": True}, {"points.power_cards": 3}, {"spinner": [*range(1, 9), 0]},
     {"events": [{}, {}]}, {"powers.6.war_cry": 2}, {"powers.1.copies": 5}],
    ids=str,
)  # fmt: skip
def test_the_observation_holds_the_setup(change):
    assert (position(setup=change).observe(0) != position().observe(0)).any()


@pytest.mark.parametrize(
    ("action", "facts"),
    [
        ("claim f4", ("f4", "4 population", "8 population", "4 resources")),
        ("wall d5", ("wall", "d5", "1 resource")),
        ("walk west", ("d4",)),
        ("break north", ("e3", "3 resources")),
        ("challenge", ("second seat",)),
        ("play card 3", ("March", "2 resources", 1)),
    ],
)
def test_actions_are_described_in_their_position(action, facts):
    state = position(rows(TOP_OF_1, e3="#"), {"pawn": "e4", "population": 9, "hand": ["March"]})
    assert names(state.describe(action), *facts)


def test_a_battle_is_told_from_the_spins_to_the_retreat():
    state = position(TOP_OF_1, {"pawn": "e4", "war_cry": 8})
    log = play(state, "challenge")
    holder, rival, result, retreat = (state.game.rules.narrate(state, event, 1) for event in log)
    assert names(holder, "second seat", log[0].a)
    assert names(rival, "first seat", log[1].a, "War Cry", log[1].a + 8)
    assert names(result, "first seat", "second seat", "top")
    assert names(retreat, "second seat", "e5", "f6")


def test_an_event_says_when_there_was_less_to_lose():
    log = []
    state = ps.make("gods", events=[{"population": -5, "resources": 1}]).new(1, log)
    told = state.game.rules.narrate(state, log[0], None)
    assert names(told, "first seat", "1 resource", "5 population", "3 population")
