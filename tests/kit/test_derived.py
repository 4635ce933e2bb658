"""What `define` derives from a game's records."""

import pickle
import random
from pathlib import Path

import numpy as np
import pytest

import pangaia_sim as ps
from pangaia_sim.core.errors import PositionError, SetupError
from pangaia_sim.games.kit.fields import MAX_STEPS
from tests import toy


def states_of(game, seed):
    state, choices = game.new(seed), random.Random(seed)
    while not state.over:
        yield state.copy()
        state.apply(choices.choice(state.legal_actions()))
    yield state


def test_pig_plays_the_games_of_the_same_rules_written_in_full():
    games = ps.make("pig.py", players=3), ps.Game(toy.RULES, {"players": 3})
    ours, full = (ps.simulate(game, "random", 300, seed=1, workers=1) for game in games)
    shared = ["deal", "score", "win", "rounds", "decisions"]
    assert ours[shared].equals(full[shared])


@pytest.mark.parametrize("file", ["pig.py", "bluff.py"])
def test_positions_come_back_from_data_and_are_observed_within_bounds(file):
    game = ps.make(file)
    for state in states_of(game, 1):
        assert game.from_dict(state.to_dict()) == state == pickle.loads(pickle.dumps(state))
        assert 0 <= state.observe(1).min() <= state.observe(1).max() <= 1
        assert np.array_equal(state.observe(1, 1), state.resample(1).observe(1, 1))


def test_a_seat_observes_its_own_numbers_first():
    state = ps.make("pig.py").from_dict({"score": [21, 42], "stake": 2})
    assert state.observe(0)[:2] == pytest.approx([0.2, 0.4])
    assert state.observe(1)[:2] == pytest.approx([0.4, 0.2])
    assert state.observe(1, version=1)[:2].tolist() == [42, 21]


def test_bytes_show_a_large_number_exactly_and_name_the_setup(edited):
    game = ps.make(
        edited("pig.py", "stake = kit", "pot = kit.public(high=70_000)\n    stake = kit"), goal=30
    )
    layout = ps.Layout(game, version=1)
    seen = game.from_dict({"score": [0, 0], "stake": 2, "pot": 66_051}).observe(0, version=1)
    assert layout.split(seen)["pot"].tolist() == [255 * 66_051 // 70_000, 3, 2, 1]
    assert layout.split(seen)["setup.goal"] == 30 - 1 and layout.kinds == ("roll", "hold")
    assert layout.box().contains(seen)


@pytest.mark.parametrize(
    ("data", "fault"),
    [
        ({"score": [0, 106], "stake": 2}, "score.2 must be a whole number from 0 to 105"),
        ({"score": [0, 0, 0], "stake": 2}, "score must list 2"),
        ({"score": [0, 0], "stake": True}, "stake must be a whole number"),
        ({"score": [0, 0]}, "stake is missing"),
        ({"score": [0, 0], "steak": 2}, "did you mean 'stake'"),
    ],
)
def test_a_position_is_checked_against_its_bounds(data, fault):
    with pytest.raises(PositionError, match=fault):
        ps.make("pig.py").from_dict(data)


@pytest.mark.parametrize("goal", [0, 101, 5.5, True, "5"])
def test_a_setup_is_checked_against_its_bounds(goal):
    with pytest.raises(SetupError, match="goal must be a whole number from 1 to 100"):
        ps.make("pig.py", goal=goal)


def test_a_seat_cannot_tell_positions_that_differ_in_a_rivals_secret():
    game = ps.make("bluff.py")
    low, high = (game.from_dict({"score": [0, 0], "card": [5, n], "raised": 0}) for n in (1, 9))
    assert low.text(0) == high.text(0) and low.text(1) != high.text(1)
    assert (low.observe(0) == high.observe(0)).all() and (low.observe(1) != high.observe(1)).any()
    assert low.resample(0, seed=3) == high.resample(0, seed=3)
    assert len({low.resample(0, seed).position.card[1] for seed in range(99)}) == 9


@pytest.mark.ci
def test_no_derived_part_tells_a_secret_that_the_game_is_careless_of(edited):
    careless = "s.card[1 - seat] = kit.roll(s, CARDS)", "pass", ", announce=announce", ""
    game = ps.make(edited("bluff.py", *careless))
    low, high = (game.from_dict({"score": [0, 0], "card": [5, n], "raised": 0}) for n in (1, 9))
    assert low.resample(0, seed=3) == high.resample(0, seed=3)
    record = ps.GameRecord(game, 1, ["raise", "call"])
    assert "second seat: call" in record.text() and "rolls" in record.text()
    assert "second seat: call" not in record.text(0) and "rolls" not in record.text(0)


CARDS = """
from pangaia_sim.games import kit

class Keys(kit.Setup):
    players: int = kit.key(2, low=1, high=3)
    start: tuple[int, ...] = kit.key((0, 0, 0), high=5)
    endless: bool = kit.key(False)

class Cards(kit.Position):
    score = kit.public(kit.SEATS, high=5)
    taken = kit.public(kit.SEATS, low=-1, high=2)
    pile = kit.public(3, high=3)
    grid = kit.public(2, 3, high=2)

MIXED = (1, 0.5)

@kit.kernel
def deal(s, t):
    for kind in range(3):
        s.pile[kind], s.grid[0, kind], s.score[kind] = kind + MIXED[0], kind, t.start[kind]
    kit.shuffle(s, s.grid[0])
    while True:
        s.grid[1, 0] += 1
        while s.grid[1, 1] < s.grid[1, 0]:
            s.grid[1, 1] += 1
        if s.grid[1, 0] == 2:
            break
    s.grid[kit.roll(s, 1)][-1] += 2

@kit.kernel
def offer(s, t):
    kit.allow(s, 0)
    kit.allow(s, 1)

@kit.kernel
def step(s, t, action):
    if not t.endless:
        s.taken[s.player] = kit.draw(s, s.pile)
        s.over = 1

RULES = kit.define(
    "cards", setup=Keys, position=Cards, actions=["a", "b"], deal=deal, offer=offer, step=step
)
"""


@pytest.mark.ci
def test_cards_tuples_ties_and_a_game_that_never_ends():
    Path("cards.py").write_text(CARDS)
    game = ps.make("cards.py", players=3, **{"start.1": 4, "start.3": 4})
    results = ps.simulate(game, "random", 6000, seed=1, workers=1)
    assert results.groupby("seat").win.mean().tolist() == [0.5, 0, 0.5]
    drawn = np.bincount(results[results.seat == 0].final_taken) / 6000
    assert drawn == pytest.approx([1 / 6, 2 / 6, 3 / 6], abs=0.03)
    grids = [game.new(seed).to_dict()["grid"] for seed in range(99)]
    assert len({tuple(top) for top, _ in grids}) == 6 and grids[0][1] == [2, 2, 2]
    endless = ps.simulate(ps.make("cards.py", endless=True), "random", 1, workers=1)
    assert endless.truncated.all() and (endless.decisions == MAX_STEPS).all()
    with pytest.raises(SetupError, match="start must list 3"):
        ps.make("cards.py", start=[1])
