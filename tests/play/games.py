"""Games for these tests to look at."""

import functools

import numpy as np
import pytest

import pangaia_sim as ps
from pangaia_sim.lab.replay import GameRecord
from pangaia_sim.lab.store import jobs

SETUPS = {
    "forests": ("forests", {"blessings": True, "achievements": True}),
    "forests-4": ("forests", {"players": 4, "blessings": True}),
    "solo": ("forests", {"players": 1}),
    "gods": ("gods", {"players": 3, "turns": 8}),
    "sprout": ("sprout", {"challenges": 6}),
    "sprout-6": ("sprout", {"players": 6, "challenges": 3, "difficulty": "harsh"}),
}
WITH_SECRETS = ("forests", "forests-4", "gods")


@pytest.fixture(autouse=True)
def brief_training(monkeypatch):
    """Short games are changed rules, to which a judge would adapt for long."""
    monkeypatch.setattr(jobs, "USUAL_GAMES", dict.fromkeys(jobs.USUAL_GAMES, 8))


def played(game, deal=1, agents=()):
    state, moves, rng = game.new(deal), [], np.random.default_rng(deal)
    while not state.over:
        moves.append(int(rng.choice(state.legal_actions())))
        state.apply(moves[-1])
    return GameRecord(game, deal, moves, agents)


@functools.cache
def record_of(label):
    name, setup = SETUPS[label]
    game = ps.make(name, **setup)
    return played(game, agents=["random"] * game.players)


def forced_payment():
    """Slot 2 now takes the only Life, and a Seed that it plants can only come from the map."""
    game, rival = ps.make("forests"), ps.agent("heuristic")
    state, moves = game.new(5), []
    for move in ("spirit e", "plant d3", "grow d3", "spirit g", "plant e3"):
        while state.player:
            moves.append(rival.act(state, 0))
            state.apply(moves[-1])
        moves.append(move)
        state.apply(move)
    return GameRecord(game, 5, moves, ["human", "random"])
