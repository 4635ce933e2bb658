"""`Game` and `State`, on every game."""

import copy

import numpy as np
import pytest

import pangaia_sim as ps
from pangaia_sim.games import GAMES

pytestmark = pytest.mark.rules


@pytest.fixture(params=list(GAMES))
def game(request):
    return ps.make(request.param)


def test_an_action_is_an_index_or_a_name_however_it_is_typed(game):
    start = game.new(seed=1)
    action = start.legal_actions()[-1]
    name = game.action_names[action]
    ends = []
    for spelling in (action, np.int32(action), np.array(action), name, f" {name.upper()} "):
        ends.append(start.copy())
        ends[-1].apply(spelling)
    assert all(end == ends[0] != start for end in ends)


@pytest.mark.parametrize(
    "action",
    [-1, 10**6, 10**5000, 1.0, True, None, [0], "", "no such move"],
    ids=lambda a: type(a).__name__,
)
def test_a_bad_action_is_refused_and_changes_nothing(game, action):
    state = game.new(seed=1)
    with pytest.raises(ValueError, match="action"):
        state.apply(action)
    assert state == game.new(seed=1)


def test_an_illegal_action_names_legal_ones_and_a_misspelt_one_the_nearest(game):
    state = game.new(seed=1)
    legal = game.action_names[state.legal_actions()[0]]
    with pytest.raises(ValueError, match="illegal") as refusal:
        state.apply(int(np.argmin(state.mask())))
    assert repr(legal) in str(refusal.value)
    with pytest.raises(ValueError, match="did you mean") as refusal:
        state.apply(f"{legal}x")
    assert repr(legal) in str(refusal.value)


def test_a_finished_game_takes_no_action_and_its_rollouts_are_its_result(game):
    state, rng = game.new(seed=2), np.random.default_rng(2)
    assert not state.wins().any()
    while not state.over:
        assert len(state.legal_actions()) > 1
        assert state.mask().nonzero()[0].tolist() == state.legal_actions()
        state.apply(rng.choice(state.legal_actions()))
    with pytest.raises(ValueError, match="over"):
        state.apply(0)
    wins, scores = game.rollouts(state, n=3, seed=1)
    assert (wins == state.wins()).all()
    assert (scores == state.scores()).all()


def test_rollouts_repeat_vary_and_use_no_secret(game):
    state = game.new(seed=3)
    before = state.copy()
    many = game.rollouts(state, n=2100, seed=5)
    assert state == before
    assert many.scores.shape == many.wins.shape == (2100, game.players)
    assert len(np.unique(many.scores, axis=0)) > 5
    few = game.rollouts(state.resample(state.player, seed=9), n=50, seed=5)
    assert (few.scores == many.scores[:50]).all()
    assert (game.rollouts(state, n=50, seed=6).scores != few.scores).any()


def test_a_state_of_another_game_or_setup_is_refused(game):
    other = ps.make(game.name, players=3).new(seed=1)
    with pytest.raises(ValueError, match="another"):
        game.rollouts(other, n=1)
    with pytest.raises(ValueError, match="players is 3"):
        game.from_dict(other.to_dict())
    with pytest.raises(ValueError, match="upgrade"):
        game.from_dict(game.new(seed=1).to_dict() | {"format": 2})


@pytest.mark.parametrize("seed", [-1, 2**63, 1.5, "7"])
def test_a_bad_seed_is_refused(game, seed):
    with pytest.raises(ValueError, match="seed"):
        game.new(seed=seed)


@pytest.mark.parametrize("seat", [-1, 2, 0.0])
def test_a_seat_that_is_not_at_the_table_is_refused(game, seat):
    state = game.new(seed=1)
    for look in (state.observe, state.text, state.resample):
        with pytest.raises(ValueError, match="seat"):
            look(seat)


def test_editing_a_positions_data_changes_neither_state_nor_game(game):
    state = game.new(seed=1)
    data = state.to_dict()
    kept = copy.deepcopy(data)
    data["setup"].clear()
    assert state.to_dict() == kept
