"""Threads that share one environment get valid games or refusals."""

import copy
import pickle
import random
import threading
from concurrent.futures import ThreadPoolExecutor

import gymnasium
import pytest

import pangaia_sim as ps
from pangaia_sim.envs import forests_v0
from pangaia_sim.envs.vector import SeatVectorEnv
from tests.envs.common import Network, assert_same


def together(*jobs):
    with ThreadPoolExecutor(len(jobs)) as pool:
        for job in [pool.submit(job) for job in jobs]:
            job.result()


def assert_possible(state):
    assert state.game.from_dict(state.to_dict()).legal_actions() == state.legal_actions()


def test_two_threads_on_a_pettingzoo_environment_keep_its_game_possible():
    env = forests_v0.env(illegal="random", reward="score")
    env.reset(seed=1)

    def play():
        rng = random.Random(1)
        for step in range(10_000):
            try:
                env.step(rng.randrange(env.game.num_actions))
            except ps.InputError as refusal:
                assert "the game is over" in str(refusal)
                env.reset()
            if step % 50 == 0:
                assert_possible(env.game_state)

    together(play, play)


@pytest.mark.parametrize("look", [lambda env: env, copy.deepcopy], ids=["itself", "a copy"])
def test_a_thread_that_looks_at_one_seat_waits_for_the_step_under_way(look):
    thinking, looked = threading.Event(), threading.Event()

    def slow(state, rng):
        if not thinking.is_set():
            thinking.set()
            looked.wait(0.2)
        return state.legal_actions()[0]

    env = gymnasium.make("pangaia/gods-v0", opponents=slow, seat=0)
    env.reset(seed=1)

    def play():
        while not thinking.is_set():
            env.step(0)

    def watch():
        assert thinking.wait(600)
        seen = look(env)
        state = seen.game_state
        looked.set()
        assert state.player == 0 and (seen.action_masks() == state.mask()).all()

    together(play, watch)


@pytest.mark.parametrize(
    "opponents", [None, "mcts:sims=4", {"heuristic": 1, Network(): 1}], ids=["self", "mcts", "pool"]
)
def test_a_vector_environment_plays_the_same_games_on_any_number_of_workers(opponents):
    def steps(workers):
        envs = SeatVectorEnv("gods", 37, opponents=opponents, workers=workers, turns=3)
        played = [envs.reset(seed=1)]
        for step in range(30):
            envs = pickle.loads(pickle.dumps(envs)) if step == 10 else envs
            played.append(envs.step(envs.action_masks().argmax(axis=1)))
        return played

    assert_same(steps(3), steps(1))
