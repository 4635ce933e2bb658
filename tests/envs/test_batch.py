"""Batches of states, the layout of observations, and the export of games."""

import copy
import json
import pickle

import numpy as np
import pytest

import pangaia_sim as ps
from tests.envs.common import (
    SHORT,
    Network,
    assert_same,
    by_chance,
    every_game,
    every_setup,
    first_illegal,
    midgame,
    refused,
    some_legal_by_row,
)

pytestmark = pytest.mark.rules


@every_game
def test_a_batch_plays_as_its_states_do(name):
    game, rng = ps.make(name, players=3, **SHORT[name]), np.random.default_rng(0)
    batch, states = ps.Batch.new(game, 4, [5, 6, 7, 8]), [game.new(seed) for seed in (5, 6, 7, 8)]
    while not all(state.over for state in states):
        actions = some_legal_by_row(batch.mask(), rng)
        batch.apply(np.where(batch.over, -99, actions))
        for state, action in zip(states, actions, strict=True):
            if not state.over:
                state.apply(action)
        assert list(batch) == states
        for part in ("player", "round", "over", "truncated"):
            assert getattr(batch, part).tolist() == [getattr(state, part) for state in states]
        for part in ("mask", "scores", "wins"):
            assert_same(list(getattr(batch, part)()), [getattr(state, part)() for state in states])
        assert_same(list(batch.observe()), [state.observe(state.player) for state in states])
        assert_same(list(batch.observe(2)), [state.observe(2) for state in states])


@every_game
def test_resampling_deals_each_row_on_its_own_and_keeps_what_the_seat_sees(name):
    state = midgame(ps.make(name))
    batch, seats = ps.Batch([state] * 4), [0, 1, 1, 0]
    twins = batch.resample(seats, seed=[1, 2, 3, 4])
    assert list(twins) == [state.resample(seat, row + 1) for row, seat in enumerate(seats)]
    assert list(batch) == [state] * 4
    twins = batch.resample(seed=1)
    assert_same(twins.observe(), batch.observe())
    assert len({json.dumps(twin.to_dict()) for twin in twins}) == 4


def test_rows_are_taken_and_set_as_copies():
    game = ps.make("forests")
    batch = ps.Batch.new(game, 4, seed=1)
    states = list(batch)
    clones = [batch.copy(), batch[:], copy.deepcopy(batch), pickle.loads(pickle.dumps(batch))]
    for clone in clones:
        assert list(clone) == states
        clone.apply(clone.mask().argmax(axis=1))
    batch[0].apply(states[0].legal_actions()[0])
    assert list(batch) == states
    assert list(batch[[3, 3, -4]]) == [states[3], states[3], states[0]]
    assert batch[batch.over].observe().shape == (0, game.observation_size)
    batch[:2], batch[3] = batch[[1, 0]], game.new(9)
    assert list(batch) == [states[1], states[0], states[2], game.new(9)]


def test_bad_input_is_refused_and_changes_no_row():
    game = ps.make("gods")
    batch, other = ps.Batch.new(game, 2, seed=1), ps.make("gods", turns=3).new(1)
    states, masks = list(batch), batch.mask()
    for call, message in [
        (lambda: batch.apply([masks[0].argmax(), first_illegal(masks[1])]), "row 1: .* illegal"),
        (lambda: batch.apply([masks[0].argmax(), 512]), "row 1"),
        (lambda: batch.apply(3), "shape"),
        (lambda: batch.observe(2), "from 0 to 1"),
        (lambda: batch.observe([0, -1]), "from 0 to 1"),
        (lambda: batch.resample([0, 2]), "from 0 to 1"),
        (lambda: batch.resample(seed=[1, -1]), "seeds"),
        (lambda: batch.__setitem__(0, other), "turns=3"),
        (lambda: batch.__setitem__(0, batch), "2 states cannot fill 1"),
        (lambda: ps.Batch([states[0], other]), "another game or setup"),
        (lambda: ps.Batch([]), "list of states"),
        (lambda: ps.Batch.new("gods", 2), "expected a Game"),
        (lambda: ps.Batch.new(game, 10**15), "n must be"),
    ]:
        with refused(message):
            call()
    for index in (2, [0, 2], (0, 1)):
        with pytest.raises(IndexError):
            batch[index]
    assert list(batch) == states


@every_setup
def test_equal_observations_give_equal_masks_and_lie_in_one_box(name, setup):
    game, rng = ps.make(name, **setup), np.random.default_rng(0)
    layout = ps.Layout(game)
    assert layout.box() == ps.Layout(ps.make(name)).box()
    # Rows that share a deal meet equal observations by different moves.
    batch, masks_by_sight, repeats = ps.Batch.new(game, 8, [1] * 8), {}, 0
    for _ in range(200):
        both = ps.Batch([*batch, *batch.resample(seed=1)]) if repeats < 200 else batch
        observations, masks = both.observe(), both.mask()
        assert (layout.low <= observations).all() and (observations <= layout.high).all()
        for seen, mask in zip(observations, masks, strict=True):
            repeats += seen.tobytes() in masks_by_sight
            assert masks_by_sight.setdefault(seen.tobytes(), mask.tobytes()) == mask.tobytes()
        batch.apply(some_legal_by_row(masks[:8], rng))
    assert repeats >= 200


@every_game
def test_named_slices_cover_the_observation_in_the_records_shapes(name):
    state = midgame(ps.make(name))
    layout, seen = ps.Layout(state.game), state.observe(0)
    record = seen.view(state.game.rules.observation.dtype)[0]
    assert_same(layout.split(seen), {field: record[field] for field in record.dtype.names})
    assert_same(np.concatenate([seen[part] for part in layout.slices.values()]), seen)
    for field, part in layout.split(np.tile(seen, (5, 2, 1))).items():
        assert part.shape == (5, 2, *layout.shapes[field])
    with refused("numbers"):
        layout.split(seen[1:])


@every_game
@pytest.mark.parametrize("other", ["heuristic", by_chance, Network()], ids=type)
def test_an_export_holds_every_decision_of_the_games_that_simulate_plays(name, other):
    run = {"game": name, "agents": ["uct:sims=12", other], "games": 4, "setup": SHORT[name]}
    data, table = ps.export_games(**run, workers=2), ps.simulate(**run, record=True, workers=1)
    row = 0
    for game_id, seats in table.groupby("game_id"):
        state = ps.make(name, **SHORT[name]).new(int(seats["deal"].iloc[0]))
        for action in map(int, seats["moves"].iloc[0].split()):
            seat = seats.iloc[state.player]
            assert_same(data.observations[row], state.observe(state.player))
            assert_same(data.masks[row], state.mask())
            assert (data.actions[row], data.game_id[row]) == (action, game_id)
            for column in ("seat", "deal", "win", "score"):
                assert getattr(data, column)[row] == seat[column]
            assert data.about["agents"][data.agent[row]] == seat["agent"]
            visits = data.visits[row]
            assert not visits[state.mask() == 0].any()
            assert visits[action] == visits.max()
            assert visits.sum() >= 12 if seat["agent"] == "uct:sims=12" else not visits.any()
            state.apply(action)
            row += 1
    assert row == len(data)


def test_an_export_in_parts_is_the_whole_and_saves_as_plain_arrays(tmp_path):
    run = {"game": "gods", "agents": ["uct:sims=2", "random"], "setup": {"turns": 5}, "workers": 1}
    whole = ps.export_games(**run, games=700)
    assert len(whole) > 1 << 14  # More than the arena's buffer holds at once.
    rest = ps.export_games(**run, games=4, first=696)
    rest.save(tmp_path / "games.npz")
    with np.load(tmp_path / "games.npz") as stored:
        for name in set(stored) - {"about"}:
            assert_same(stored[name], getattr(whole, name)[-len(rest) :])
        about = json.loads(stored["about"].item())
    assert (about["format"], about["game"]) == (1, "gods")
    assert about["setups"][0]["setup"]["turns"] == 5


def test_an_export_too_large_for_memory_is_refused_before_it_is_played():
    with refused("at most.*`first`"):
        ps.export_games("forests", games=1_000_000)
