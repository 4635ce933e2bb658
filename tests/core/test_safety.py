"""Nothing public crashes the process or spoils a game: not a blank state, nor a second thread."""

import contextlib
import io
import itertools
import pickle
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import pangaia_sim as ps
from pangaia_sim.games import GAMES

ON_A_STATE = {
    "rollouts": lambda state: state.game.rollouts(state, 2),
    "apply": lambda state: state.apply(0),
    "step": lambda state: state.step(0, []),
    "describe": lambda state: state.describe(0),
    "scores": ps.State.scores,
    "wins": ps.State.wins,
    "observe": lambda state: state.observe(0),
    "resample": lambda state: state.resample(0),
    "text": str,
    "picture": ps.State.picture,
    "to_dict": ps.State.to_dict,
    "pickle": pickle.dumps,
    "batch": lambda state: ps.Batch([state]),
    "row": lambda state: ps.Batch.new(state.game, 1).__setitem__(0, state),
    "random": lambda state: ps.agent("random").act(state),
    "long search": lambda state: ps.agent("uct:sims=100000").act(state),
    "function": lambda state: ps.agent(lambda view, rng: 0).act(state),
}
ON_A_BATCH = {
    "apply": lambda batch: batch.apply([0, 0]),
    "mask": ps.Batch.mask,
    "observe": ps.Batch.observe,
    "resample": ps.Batch.resample,
    "scores": ps.Batch.scores,
    "wins": ps.Batch.wins,
    "pickle": pickle.dumps,
    "part": lambda batch: batch[1:].observe(),
    "row": lambda batch: batch[1].scores(),
    "rows": lambda batch: ps.Batch.new(batch.game, 2).__setitem__(slice(None), batch),
}


@pytest.fixture(params=list(GAMES))
def game(request):
    return ps.make(request.param)


@pytest.fixture
def eager_threads():
    before = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    yield
    sys.setswitchinterval(before)


@pytest.mark.parametrize("use", ON_A_STATE)
def test_a_blank_state_is_refused(game, use):
    with pytest.raises(ps.InputError, match="is blank"):
        ON_A_STATE[use](game.blank())


@pytest.mark.parametrize("use", ON_A_BATCH)
def test_a_batch_with_a_blank_row_is_refused(game, use):
    batch = ps.Batch.blank(game, 2)
    batch[0] = game.new(1)
    with pytest.raises(ps.InputError, match="is blank"):
        ON_A_BATCH[use](batch)


def test_a_blank_batch_plays_once_its_rows_are_filled(game):
    batch, state = ps.Batch.blank(game, 2), game.new(1)
    batch[:] = state
    assert (batch.mask() == state.mask()).all()


def test_the_memory_that_kernels_use_cannot_be_swapped_for_another_games():
    state, other = ps.make("forests").new(1), ps.make("sprout").new(1)
    with pytest.raises(ps.InputError, match="that game's position and table"):
        ps.State(state.game, other.position, other.table)
    for name in ("game", "position", "table"):
        with pytest.raises(AttributeError):
            setattr(state, name, getattr(other, name))
    for name in ("game", "positions", "tables"):
        with pytest.raises(AttributeError):
            setattr(ps.Batch([state]), name, getattr(ps.Batch([other]), name))


def test_a_log_that_is_no_list_is_refused_before_the_move(game):
    state = game.new(1)
    with pytest.raises(ps.InputError, match="log must be a list"):
        state.apply(state.legal_actions()[0], log=True)
    assert state == game.new(1)


def first_actions_to_the_end(game, seed):
    """Every position of the game in which each seat plays its first legal action."""
    course = [game.new(seed)]
    while not course[-1].over:
        course.append(course[-1].copy())
        course[-1].apply(course[-1].legal_actions()[0])
    return course


def test_threads_on_one_state_play_legal_moves_and_see_whole_positions(game, eager_threads):
    def play(state):
        rng = np.random.default_rng(1)
        while legal := state.legal_actions():
            with contextlib.suppress(ps.InputError):  # Another thread came first.
                state.apply(legal[rng.integers(len(legal))])

    def watch(state):
        while not state.over:
            game.from_dict(state.to_dict())

    with ThreadPoolExecutor(4) as pool:
        for seed in range(40):
            state = game.new(seed)
            for task in [pool.submit(work, state) for work in (play, play, play, watch)]:
                task.result()
            assert game.from_dict(state.to_dict()).over


def test_of_two_threads_with_one_move_only_one_plays_wherever_the_second_comes_in(game):
    before, after = next(
        (before, after)
        for before, after in itertools.pairwise(first_actions_to_the_end(game, 1))
        if before.legal_actions()[0] not in after.legal_actions()
    )

    def play(state):
        with contextlib.suppress(ps.InputError):
            state.apply(before.legal_actions()[0])
            played.append(state)

    def interrupt(frame, event, argument):
        if next(lines) == line:
            pool.submit(play, state).result(timeout=60)
        return interrupt

    with ThreadPoolExecutor(1) as pool:
        for line in itertools.count():
            state, played, lines, tracer = before.copy(), [], itertools.count(), sys.gettrace()
            sys.settrace(interrupt)
            try:
                play(state)
            finally:
                sys.settrace(tracer)
            assert played == [after]
            if next(lines) <= line:  # The first thread ended before that line.
                break


def test_threads_on_one_batch_take_turns(game, eager_threads):
    """Each thread plays the first legal actions, so one that is late repeats the other's."""

    def play(batch):
        for _ in range(30):
            with contextlib.suppress(ps.InputError):
                batch.apply(batch.mask().argmax(axis=1))

    batch = ps.Batch([game.new(1)] * 5000)
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(play, [batch] * 3))
    assert (batch.positions == batch.positions[0]).all()
    assert batch[0] != game.new(1)
    game.from_dict(batch[0].to_dict())


@pytest.mark.parametrize("encoding", ["cp1252", "ascii"])
def test_every_state_prints_into_a_narrow_pipe(game, encoding, monkeypatch):
    monkeypatch.setattr(sys, "stdout", pipe := io.TextIOWrapper(io.BytesIO(), encoding))
    course = first_actions_to_the_end(game, 1)[:100]
    for state in course:
        print(state)
    pipe.flush()
    printed = pipe.buffer.getvalue().decode(encoding).splitlines()
    exact = [line for state in course for line in state.text().split("\n")]
    assert list(map(len, printed)) == list(map(len, exact))


def test_a_name_is_escaped_only_where_the_stream_lacks_its_letters(monkeypatch):
    state = ps.make("sprout", party=[{"plant": "é竹"}]).new(1)
    monkeypatch.setattr("locale.getpreferredencoding", lambda _: "utf-8")
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), "utf-8"))
    assert str(state) == state.text()
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), "cp1252"))
    assert "(é\\u7af9)" in str(state)
    assert "S Strength" in str(state)
