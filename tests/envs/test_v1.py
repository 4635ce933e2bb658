"""The observation of version 1: its map, its actions and its symmetries."""

import json
import random
import re

import numpy as np
import pytest

import pangaia_sim as ps
from pangaia_agents.ppo import Layer, write_policy
from pangaia_agents.search.batched import BatchSearch
from pangaia_sim.core.positions import read
from pangaia_sim.envs import tables
from pangaia_sim.envs.vector import SeatVectorEnv
from pangaia_sim.games.forests.data.maps import neighbours
from pangaia_sim.games.forests.names import ELEMENTS
from pangaia_sim.lab.export import Decisions
from tests.envs.common import (
    SHORT,
    check_a_run,
    every_game,
    every_setup,
    midgame,
    refused,
)
from tests.invariants.setups import PLAYERS

pytestmark = pytest.mark.rules


def positions(game, seed):
    """Yield each position of a game, forced or not, with the action that is played in it."""
    state, rng = game.new(seed), random.Random(seed)
    while not state.over:
        yield state.copy(), (action := PLAYERS[game.name](state, rng))
        state.step(action)


def swapped(state, symmetry):
    """The position, and its setup, with other names for the elements."""
    names = dict(zip(ELEMENTS, symmetry.name.split(), strict=True))
    text = re.sub(
        "(?<![a-z])(sun|wind|rain|snow)", lambda it: names[it[1]], json.dumps(state.to_dict())
    )
    return json.loads(text)


def turned(state, symmetry):
    """The position, and its corners, as they lie once the board is mirrored and turned."""
    quarters, mirrored = int(symmetry.name.split()[-1]) // 90, "mirrored" in symmetry.name

    def moved(name):
        column, row = "abcdefghi".index(name[0]), int(name[1]) - 1
        column = 8 - column if mirrored else column
        for _ in range(quarters):
            column, row = 8 - row, column
        return f"{'abcdefghi'[column]}{row + 1}"

    data = json.loads(
        re.sub(r"\b[a-i][1-9]\b", lambda it: moved(it[0]), json.dumps(state.to_dict()))
    )
    marks = {
        moved(f"{column}{row}"): mark
        for row, line in enumerate(data["board"], 1)
        for column, mark in zip("abcdefghi", line, strict=True)
    }
    return data | {"board": ["".join(marks[f"{c}{r}"] for c in "abcdefghi") for r in range(1, 10)]}


def image_of(state, symmetry):
    data = (swapped if state.game.name == "forests" else turned)(state, symmetry)
    game = ps.make(data["game"], **data["setup"])
    return read(game, data, settle=False)


def claims_from_the_top(state, action):
    holds_top = state.game.name == "gods" and state.to_dict()["seats"][state.player]["pawn"] == "e5"
    return holds_top and state.game.action_names[action].startswith("claim")


@pytest.mark.parametrize(
    ("name", "setup", "count"),
    [
        ("forests", {"players": 3, "blessings": True, "achievements": ["most_sun_trees"]}, 24),
        ("forests", {"rituals": ["trail sun sun", "star rain", "peak snow"] * 3}, 24),
        ("gods", {"players": 3}, 8),
        ("gods", {"challenge": False, "wall_range": 4}, 8),
    ],
)
def test_a_symmetry_permutes_observations_and_masks_and_keeps_the_outcome(name, setup, count):
    game = ps.make(name, **setup | {"max_rounds": 16} if name == "forests" else setup)
    layout, compared = ps.Layout(game, version=1), 0
    assert len({one.observations.tobytes() for one in layout.symmetries}) == count
    for number, (state, action) in enumerate(positions(game, seed=1)):
        symmetry = layout.symmetries[1 + number % (count - 1)]
        if not symmetry.holds(state.observe(0, 1)):
            assert state.to_dict()["pending"]["ritual"].startswith("trail")
            continue
        image, seats = image_of(state, symmetry), range(game.players)
        assert np.array_equal(image.mask(), state.mask()[symmetry.actions])
        for seat in seats:
            assert np.array_equal(
                image.observe(seat, 1), state.observe(seat, 1)[symmetry.observations]
            )
        after = state.copy()
        after.step(action)
        image.step(symmetry.played[action])
        assert (image.over, image.player) == (after.over, after.player)
        assert np.array_equal(image.scores(), after.scores())
        assert np.array_equal(image.wins(), after.wins())
        # A draw in Forests goes by the order of the cards, and a holder's link by that of spaces.
        drew = name == "forests" and after.to_dict()["chance"] != state.to_dict()["chance"]
        if symmetry.holds(after.observe(0, 1)) and not (drew or claims_from_the_top(state, action)):
            compared += 1
            assert image.to_dict() == image_of(after, symmetry).to_dict()
    assert after.over and compared > 100


@pytest.mark.parametrize(("name", "setup"), [("forests", {"players": 1}), ("sprout", {})])
def test_some_games_have_only_the_identity(name, setup):
    layout = ps.Layout(ps.make(name, **setup), version=1)
    (identity,) = layout.symmetries
    assert identity.observations.tolist() == list(range(layout.size))


@every_setup
def test_the_parts_cover_the_observation_and_each_action_names_its_space(name, setup):
    game = ps.make(name, **setup)
    layout = ps.Layout(game, version=1)
    links = np.arange(layout.size)[layout.slices.get("neighbours", slice(0))]
    assert sorted([*layout.by_space.ravel(), *layout.off_map, *links]) == list(range(layout.size))
    assert layout.size < 2 * game.observation_size  # Under half the bytes of version 0.
    for action, words in enumerate(map(str.split, game.action_names)):
        space = layout.space_of[action]
        assert (layout.spaces[space] == words[-1]) if space >= 0 else words[-1] not in layout.spaces
    verbs = {
        kind: words.split()[0]
        for kind, words in zip(layout.kind_of, game.action_names, strict=True)
    }
    assert [verbs[kind] for kind in layout.kind_of] == [it.split()[0] for it in game.action_names]


@pytest.mark.parametrize("players", [1, 2, 3, 4])
def test_forests_neighbours_are_the_hexes_around_each_space(players):
    game = ps.make("forests", players=players)
    layout, seen = ps.Layout(game, version=1), game.new(players).observe(0, version=1)
    places, there = layout.split(seen)["place"].tolist(), np.flatnonzero(layout.exists(seen))
    assert len(there) == 16 * max(players, 2)
    for space, listed in enumerate(layout.neighbours(seen).tolist()):
        around = neighbours(tuple(places[space])) if space in there else ()
        expected = [other for other in there if tuple(places[other]) in around]
        assert listed == expected + [64] * (6 - len(expected))


def test_a_fixed_map_comes_for_each_observation():
    layout = ps.Layout(game := ps.make("gods"), version=1)
    seen = ps.Batch.new(game, 3, seed=1).observe(version=1)
    assert layout.neighbours(seen)[2, 0].tolist() == [81, 81, 1, 9]
    assert layout.exists(seen).shape == (3, 81)


@pytest.mark.parametrize(
    ("name", "change"),
    [
        *(("forests", {key: False}) for key in ("own_lake_empty", "heal_across_lakes")),
        ("forests", {"extra_points.2": 3}),
        ("forests", {"opening_order": [0, 2, 1], "players": 3}),
        ("forests", {"ritual_scores.star.plus": -2}),
        ("forests", {"min_peak_level": 2}),
        *(("forests", {f"end.{part}": 2}) for part in ("cards", "trees", "rituals_played", "life")),
        ("forests", {"end.round": 9}),
        *(("gods", {key: False}) for key in ("challenge", "free_walking")),
        ("gods", {"extra_points.2": 1}),
    ],
)
def test_each_key_that_still_matters_is_shown(name, change):
    games = ps.make(name, players=change.get("players", 2)), ps.make(name, **change)
    states = [game.new(1) for game in games]
    while "opening_order" in change and states[0].player == 0:
        for state in states:
            state.apply(state.legal_actions()[0])
    assert not np.array_equal(*(state.observe(0, version=1) for state in states))


def test_a_card_shows_the_life_that_playing_it_gives():
    game, met = ps.make("forests"), 0
    layout = ps.Layout(game, version=1)
    for state, _ in positions(game, seed=2):
        life = layout.split(state.observe(state.player, 1))["card_life"][0]
        for place, action in enumerate(("ritual 1", "ritual 2", "ritual 3", "ritual secret")):
            if not state.why_not(action):
                met += 1
                assert f"{life[place]} Life" in state.describe(action)
    assert met > 5


@every_game
def test_a_network_gets_the_version_that_it_asks_for(name):
    class Bytes:
        observation_version = 1

        def act_batch(self, observations, masks):
            seen.append(observations)
            return masks.argmax(axis=1)

    seen, state = [], midgame(ps.make(name))
    ps.agent(Bytes()).act(state)
    ps.simulate(name, Bytes(), 1, setup={"max_rounds": 2} if name == "forests" else {})
    assert np.array_equal(seen[0][0], state.observe(state.player, version=1))
    assert {part.dtype for part in seen} == {np.dtype(np.uint8)}


@pytest.mark.parametrize("asked", ["keyword", "owner", "attribute"])
def test_a_search_gives_its_function_the_version_that_is_asked_for(asked):
    class Network:
        observation_version = int(asked == "owner")

        def evaluate(self, observations, masks):
            seen.append(observations)
            return masks, np.full((len(masks), 2), 0.5)

    seen, states = [], ps.Batch.new(ps.make("gods"), 3, seed=1)
    search = BatchSearch(Network().evaluate, sims=4, version=1 if asked == "keyword" else None)
    if asked == "attribute":
        search.observation_version = 1
    search(states, 1)
    assert np.array_equal(seen[0], states.observe(version=1))
    assert len(seen) > 3 and {part.dtype for part in seen} == {np.dtype(np.uint8)}


def test_exported_games_are_the_same_in_bytes(tmp_path):
    game = ps.make("gods", turns=2)
    ps.export_games(game, games=2, version=1).save(tmp_path / "games.npz")
    data, floats = Decisions.load(tmp_path / "games.npz"), ps.export_games(game, games=2)
    assert np.array_equal(data.actions, floats.actions) and data.observations.dtype == np.uint8
    state, last = game.new(int(data.deal[-1])), data.game_id == 1
    for seen, action in zip(data.observations[last], data.actions[last], strict=True):
        assert np.array_equal(seen, state.observe(state.player, version=1))
        state.apply(action)


def test_a_policy_file_is_shown_the_version_that_it_was_trained_on(tmp_path):
    state = midgame(game := ps.make("gods"))
    seen = state.observe(state.player, version=1)
    weights = np.random.default_rng(1).normal(size=(len(seen), game.num_actions))
    write_policy([Layer(weights, 0 * weights[0])], game, tmp_path / "a.npz", version=1)
    policy = ps.agent(f"ppo:path={tmp_path / 'a.npz'},temperature=0")
    assert policy.options(game)
    assert policy.act(state) == np.where(state.mask(), seen @ weights, -np.inf).argmax()


def test_a_batch_is_assessed_as_its_states_are_and_whatever_their_secrets():
    game, net = ps.make("gods", players=3), ps.agent("net")
    states = ps.Batch([midgame(game, seed) for seed in range(4)])
    chances, priors = net.assess(states)
    assert np.array_equal(priors > 0, states.mask()) and len(set(chances[:, 0])) == 4
    assert np.array_equal(net.assess(states.resample(seed=5)).chances, chances)
    for row, state in enumerate(states):
        assert np.array_equal(np.concatenate(net.assess(state)), [*chances[row], *priors[row]])


def test_a_version_that_does_not_exist_is_refused(monkeypatch):
    with refused("version .* 0 to 1.* 2"):
        ps.make("gods").new(1).observe(0, version=2)
    with refused("version=1"):
        _ = ps.Layout(ps.make("gods")).symmetries
    monkeypatch.setitem(ps.games.GAMES, "pig", "tests.toy")
    with refused("pig has only version 0"):
        ps.Layout(ps.make("pig"), version=1)


@pytest.mark.parametrize("name", ["forests", "gods", "sprout"])
def test_the_printed_tables_give_where_each_feature_and_kind_of_action_starts(name):
    layout = ps.Layout(ps.make(name), version=1)
    starts = [(feature, part.start) for feature, part in layout.slices.items()]
    starts += [(kind, list(layout.kind_of).index(n)) for n, kind in enumerate(layout.kinds)]
    rows = re.findall(r"^\| `(\w+)` \| (\d+)", tables.tables(name), re.MULTILINE)
    assert [(row, int(start)) for row, start in rows] == starts


@every_setup
def test_what_an_environment_keeps_between_steps_changes_no_observation(name, setup):
    check_a_run(SeatVectorEnv(name, 4, opponents=None, copy=False, version=1, **setup), 200)


@pytest.mark.parametrize("mode", ["next_step", "same_step"])
@pytest.mark.parametrize(
    ("name", "setups"),
    [
        ("forests", [{"players": 3, "min_peak_level": 2}, {"players": 4, "blessings": True}]),
        ("gods", [{"players": 3, "wall_cost": 2}, {"players": 4}]),
    ],
)
def test_a_row_keeps_nothing_of_its_last_game(name, setups, mode):
    env = SeatVectorEnv(name, 4, setups=setups, autoreset_mode=mode, version=1, **SHORT[name])
    check_a_run(env, 60)
