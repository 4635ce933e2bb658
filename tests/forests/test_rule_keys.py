"""The rules that a setup key can switch: three corrections, and one reading of a gap."""

import pickle

import numpy as np
import pytest

import pangaia_sim as ps
from pangaia_sim.envs import forests_v0
from tests.forests.scene import evil, legal, phase, play, scene, scene_data, spirits_turn, you

pytestmark = pytest.mark.rules

FORMER = {"heal_across_lakes": False, "blessings_before_binding": False, "fresh_seeds_grow": True}


def between_lakes(evils="", **setup):
    """On the map of deal 0, Lake e touches tile d only at its Lake."""
    text = f"you: life 12; seeds e2\n evil: {evils}\n table: phase spirit"
    game, data = scene_data(text, **setup)
    return game.from_dict(data | {"map": game.new(0).to_dict()["map"]})


def test_a_tile_is_healed_from_a_lake_that_touches_only_its_lake():
    state = play(between_lakes(), "spirit e, heal d")
    assert (evil(state).energy["d"], you(state).life) == (3, 9)


def test_without_heal_across_lakes_healing_needs_a_land_space_beside_the_lake():
    now, before = (play(between_lakes(**keys), "spirit e") for keys in ({}, FORMER))
    assert legal(now, "heal") - legal(before, "heal") == {"d"}


@pytest.mark.parametrize(("across", "lakes"), [(True, "e"), (False, "cdg")])
def test_the_heuristic_knows_from_which_lakes_it_can_heal(across, lakes):
    """This one puts lifting the marker on d first, and then standing by its Seed at Lake e."""
    agent = ps.agent("heuristic:heal=-400,heal_marker=900,plant_guard=200")
    state = between_lakes("energy d=0", heal_across_lakes=across)
    action = agent.act(state, np.random.default_rng(0))
    assert state.game.action_names[action] in [f"spirit {lake}" for lake in lakes]


def about_to_bind(hand, **setup):
    """The Star gives 1 Life, and the only free slots cost 3 and 4."""
    text = f"""you: trees b2; hand {hand}
        evil: trees a3^2; bound 1 2 3 4
        table: open star wind; phase spirit"""
    return play(scene(text, **setup), "ritual 1")


def test_gain_elements_can_pay_for_the_first_binding_of_a_ritual():
    state = about_to_bind("gain_elements")
    assert (phase(state), legal(state)) == ("bind", {"play gain_elements", "done"})
    play(state, "play gain_elements, gain sun, gain rain, slot 5")
    assert 5 in evil(state).bound


def test_without_blessings_before_binding_the_first_binding_comes_first():
    state = about_to_bind("gain_elements", blessings_before_binding=False)
    assert phase(state) == "plant" and evil(state).bound == [1, 2, 3, 4]


@pytest.mark.parametrize(
    ("hand", "choice"),
    [("plant_seeds gain_elements", "play gain_elements"), ("plant_seeds", "done")],
)
def test_before_a_binding_the_heuristic_plays_only_what_helps_to_pay(hand, choice):
    state = about_to_bind(hand)
    action = ps.agent("heuristic").act(state, np.random.default_rng(0))
    assert (phase(state), state.game.action_names[action]) == ("bind", choice)


# Each leaves a Seed that was planted in this turn on b2, where an older one lay.
REPLANTED = {
    "moved away, and another planted": (
        "trees b2; seeds b2; unlocked A; hand plant_seeds decay_tree",
        "play plant_seeds, plant d1, seed b2, done, play decay_tree, plant b2, seed supply, done",
    ),
    "grown, felled, and another planted": (
        "seeds b2; hand grow_seed decay_tree",
        "play grow_seed, play decay_tree, plant b2",
    ),
    "put back": ("seeds b2; hand plant_seeds", "play plant_seeds, plant b2"),
    "joined by another, and then moved away": (
        "trees b2; seeds b2; unlocked A; hand decay_tree",
        "play decay_tree, plant b2, seed supply, plant b1",
    ),
}


def replanted(case, **setup):
    facts, actions = REPLANTED[case]
    state = play(scene(f"you: {facts}", **setup), actions)
    assert you(state).seeds["b2"] == 1
    return state


@pytest.mark.parametrize("case", REPLANTED)
def test_a_seed_planted_in_this_turn_does_not_grow_where_an_older_one_lay(case):
    assert "grow b2" not in legal(replanted(case))


@pytest.mark.parametrize("case", REPLANTED)
def test_with_fresh_seeds_grow_it_does(case):
    assert "grow b2" in legal(replanted(case, fresh_seeds_grow=True))


def test_an_older_seed_still_grows_when_a_newer_one_has_come_and_gone():
    state = scene("you: seeds b2; unlocked A; hand plant_seeds plant_seeds")
    play(state, "play plant_seeds, plant b2, seed supply, done")
    play(state, "play plant_seeds, plant d1, seed b2, done")
    assert legal(state, "grow") == {"b2"}


@pytest.mark.parametrize(("empty", "lake", "energy"), [(True, "c", 1), (False, "e", 2)])
def test_the_corrupted_spirit_stays_on_its_own_lake_only_if_that_counts_as_empty(
    empty, lake, energy
):
    spirit = evil(spirits_turn(scene("evil: spirit c", own_lake_empty=empty), "rain"))
    assert (spirit.spirit, spirit.energy["c"]) == (lake, energy)


def test_with_no_other_matching_tile_it_remains_and_drains_all_the_same():
    spirit = evil(spirits_turn(scene("evil: spirit c; energy e=0", own_lake_empty=False), "rain"))
    assert (spirit.spirit, spirit.energy["c"]) == ("c", 1)


def under_rules_1(state):
    """A position as it was stored before the keys existed."""
    data = state.to_dict()
    new = {*FORMER, "own_lake_empty"}
    return data | {"rules": 1, "setup": {k: v for k, v in data["setup"].items() if k not in new}}


def test_a_position_of_rules_1_plays_on_by_them_however_often_it_is_stored_again():
    game = between_lakes().game
    state = game.from_dict(under_rules_1(between_lakes()))
    for again in (state, game.from_dict(state.to_dict()), pickle.loads(pickle.dumps(state))):
        assert "heal d" not in legal(play(again.copy(), "spirit e"))


def test_where_no_correction_applies_a_position_of_rules_1_is_one_of_today():
    game = ps.make("forests", players=3, achievements=True)
    state = game.from_dict(under_rules_1(game.new(1)))
    assert state == game.new(1) and state.game == game


def test_a_batch_holds_positions_of_both_rules_and_plays_each_by_its_own():
    new = between_lakes()
    old = new.game.from_dict(under_rules_1(new))
    filled, refilled = ps.Batch([new, new]), ps.Batch([old, old])
    filled[0], refilled[1] = old, new
    for batch in (ps.Batch([old, new]), filled, refilled):
        assert list(batch) == [old, new]
        batch.apply([new.game.action_index("spirit e")] * 2)
        assert batch.mask()[:, new.game.action_index("heal d")].tolist() == [0, 1]


def test_rollouts_and_environments_start_from_a_position_of_rules_1():
    game = ps.make("forests", players=1)
    stored = under_rules_1(game.new(1))
    assert game.rollouts(game.from_dict(stored), 3, seed=1).wins.shape == (3, 1)
    env = forests_v0.env(players=1)
    env.reset(options={"state": stored})
    assert env.last()[0]["action_mask"].tolist() == game.new(1).mask().tolist()
