"""Networks that ask for each row's game, seat, start and key."""

from collections import Counter

import gymnasium
import numpy as np

import pangaia_sim as ps
from agents.examples.recurrent import Recurrent
from pangaia_sim.lab.replay import record_from_results

SHORT = {"turns": 3}


class Listener:
    def __init__(self):
        self.rows = []

    def act_batch(self, observations, masks, context):
        self.rows += zip(*(part.tolist() for part in context), strict=True)
        return masks.argmax(axis=1)


def test_each_seat_of_each_game_starts_once_and_every_key_is_new():
    listener = Listener()
    results = ps.simulate("gods", listener, 1030, seed=1, setup={"turns": 1})
    games, seats, starts, keys = zip(*listener.rows, strict=True)
    assert sum(starts) == 2 * 1030 and max(games) == 1023 and min(keys) >= 0
    assert len(set(keys)) == len(keys) == results.seat_decisions.sum()
    assert Counter(seats)[1] == results[results.seat == 1].seat_decisions.sum()


def test_a_recurrent_sampling_network_plays_a_game_alike_in_any_batch():
    results = ps.simulate("gods", [Recurrent(), "random"], 12, seed=1, setup=SHORT, record=True)
    alone = record_from_results(results.drop(columns="moves"), 7, [Recurrent()])
    assert list(alone.moves) == list(record_from_results(results, 7).moves)
    assert results.moves.nunique() == 12


def test_an_opponent_starts_anew_with_each_game_of_an_environment_and_with_each_seed():
    listener = Listener()
    envs = gymnasium.make_vec("pangaia/gods-v0", 3, opponents=listener, seat=1, **SHORT)

    def heard():
        listener.rows = []
        envs.reset(seed=1)
        ended = [envs.step(envs.action_masks().argmax(axis=1))[2] for _ in range(40)]
        return listener.rows, 3 + sum(rows.sum() for rows in ended[:-1])

    rows, games = heard()
    assert sum(start for _, _, start, _ in rows) == games > 3
    assert heard() == (rows, games)


def test_a_lone_decision_is_a_start_with_a_key_from_its_seed():
    listener, state = Listener(), ps.make("gods").new(1)
    for seed in (4, 4, 5):
        ps.agent(listener).act(state, seed)
    assert listener.rows == [(0, 0, True, 4), (0, 0, True, 4), (0, 0, True, 5)]


def test_a_network_with_an_optional_context_of_its_own_is_left_alone():
    class Older:
        def act_batch(self, observations, masks, context="mine"):
            assert context == "mine"
            return np.argmax(masks, axis=1)

    assert len(ps.simulate("gods", Older(), 2, setup=SHORT)) == 4
