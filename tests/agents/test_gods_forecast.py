"""The network with which `mcts` judges a position of Gods."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import pangaia_sim as ps
from pangaia_agents.heuristics import Values
from pangaia_agents.heuristics.gods import HEURISTIC, forecast
from pangaia_sim.core.compiled.jit import entry
from pangaia_sim.core.compiled.vectors import gather, scatter
from pangaia_sim.core.records import Record, field

OUTLANDISH = {"turns": 200, "resource_gain": [50] * 5, "wall_range": 16, "walls_per_turn": 10}


class Sums(Record):
    matrix: np.ndarray = field(np.float32, 5, 8)
    factors: np.ndarray = field(np.float32, 5)
    chosen: np.ndarray = field(np.int16, 3)
    row: np.ndarray = field(np.float32, 8)


@entry
def there_and_back(sums: Sums) -> int:
    gather(sums.matrix, sums.factors, 4, sums.row)
    gather(sums.matrix, sums.chosen, 3, sums.row)
    scatter(sums.matrix, sums.factors, 5, sums.row)
    scatter(sums.matrix, sums.chosen, 2, sums.row)
    return 0


def test_rows_add_up_as_in_numpy():
    rng, sums = np.random.default_rng(1), np.zeros(1, Sums.dtype)
    matrix, factors, row = (rng.integers(-9, 9, shape) for shape in ((5, 8), 5, 8))
    sums[0] = matrix, factors, (4, 1, 4), row
    there_and_back(sums)
    row += factors[:4] @ matrix[:4] + matrix[[4, 1, 4]].sum(axis=0)
    matrix += np.outer(factors + [0, 1, 0, 0, 1], row)  # noqa: RUF005 (NumPy adds them)
    assert sums["row"][0].tolist() == row.tolist()
    assert sums["matrix"][0].tolist() == matrix.tolist()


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


@pytest.mark.ci
def test_the_fitting_script_learns_a_network_of_the_shipped_shape(tmp_path):
    script, out = Path(__file__).parents[2] / "experiments/gods_forecast/fit.py", tmp_path / "n.npy"
    printed = subprocess.check_output([sys.executable, script, "--games=1200", "--out", out])
    losses = [float(line.split()[-1]) for line in printed.splitlines()]
    assert losses[-1] < 0.8 * losses[0]
    assert np.load(out).shape == forecast.FITTED.shape
