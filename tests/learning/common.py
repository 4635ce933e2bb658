import random

import numpy as np

import pangaia_sim as ps
from pangaia_agents.net.layers import Rating
from pangaia_sim.core.features import features_of
from tests.invariants.setups import PLAYERS
from tests.toy import RULES as PIG


def pig(**setup):
    return ps.Game(PIG, setup)


def described(state):
    """A `Rating` that holds the state's inputs."""
    rating = Rating()
    features_of(state.game.rules).entry.raw(*map(_address, (state.position, state.table, rating)))
    return rating


def _address(record):
    return np.frombuffer(record, np.uint8).ctypes.data


def notes(rating, candidate=None):
    """The (input, amount) pairs of a candidate, or of the position."""
    span = (
        slice(0, rating.first[0])
        if candidate is None
        else slice(*rating.first[candidate : candidate + 2])
    )
    return list(zip(rating.input[span], rating.amount[span], strict=True))


def everything(rating):
    return notes(rating), [
        (rating.action[candidate], notes(rating, candidate))
        for candidate in range(rating.candidates)
    ]


def positions(game, deal, most=400):
    state, rng = game.new(deal), random.Random(deal)
    for _ in range(most):
        if state.over:
            return
        yield state.copy()
        state.apply(PLAYERS.get(game.name, PLAYERS["gods"])(state, rng))


def wins(game, agent, rival, games):
    """The lower end of the agent's interval."""
    results = ps.simulate(game, [agent, rival], games, seed=4242)
    return ps.win_rates(results).set_index("agent").low[ps.agent(agent).name]
