"""Threads that share one environment get valid games or refusals."""

import contextlib
import copy
import random
from concurrent.futures import ThreadPoolExecutor

import gymnasium
import pytest
from gymnasium.error import ResetNeeded

import pangaia_sim as ps
from pangaia_sim.envs import forests_v0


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
    env, looking = gymnasium.make("pangaia/forests-v0", opponents="uct:sims=3"), [True]
    env.reset(seed=1)

    def play():
        while looking:
            with contextlib.suppress(ResetNeeded):
                while looking:
                    env.step(0)
            env.reset()

    def watch():
        try:
            for _ in range(40):
                seen = look(env)
                assert_possible(seen.game_state)
                assert seen.action_masks().shape == (env.action_space.n,)
        finally:
            looking.clear()

    together(play, watch)
