"""The network with which `mcts` judges a position of Gods."""

import numpy as np
import pytest

import pangaia_sim as ps
from pangaia_agents.heuristics import Values
from pangaia_agents.heuristics.gods import HEURISTIC

OUTLANDISH = {"turns": 200, "resource_gain": [50] * 5, "wall_range": 16, "walls_per_turn": 10}


def forecasts(game, agent, games):
    """Each turn's forecast, and the wins that followed it."""
    weights, values = HEURISTIC.weights(**HEURISTIC.defaults(game.setup)), Values()
    said, came = [], []
    for row in ps.simulate(game, agent, games, seed=3, record=True).query("seat == 0").itertuples():
        state, mover = game.new(row.deal), None
        for move in row.moves.split():
            if state.player != mover:
                HEURISTIC.entries[1](state.position, state.table, weights, values)
                said.append(values.of[: game.players])
            mover = state.player
            state.apply(int(move))
        came += [state.wins()] * (len(said) - len(came))
    return np.array(said), np.array(came)


@pytest.mark.parametrize("setup", [{}, {"players": 4}, {"turns": 12, "points.resources": 1}])
def test_forecasts_come_true_as_often_as_they_say(setup):
    game = ps.make("gods", **setup)
    said, came = forecasts(game, "heuristic", 400)
    assert np.mean((said - came) ** 2) < 0.75 * np.mean((1 / game.players - came) ** 2)
    for low in (0, 0.25, 0.5, 0.75):
        within = (said >= low) & (said <= low + 0.25)
        assert came[within].mean() == pytest.approx(said[within].mean(), abs=0.08)


@pytest.mark.rules
@pytest.mark.parametrize("setup", [OUTLANDISH, {"players": 4, "turns": 1, "powers": []}])
def test_forecasts_are_chances_in_any_setup(setup):
    said, _ = forecasts(ps.make("gods", **setup), "random", 5)
    assert (said >= 0).all() and said.sum(axis=1) == pytest.approx(1)
