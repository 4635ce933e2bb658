"""Do the win chances of the Planet of the Gods heuristic come true?

    python experiments/calibrate_gods.py --games 20000

This fits the `value_*` weights to the results of self-play by least squares, and then compares the
chances that they give with what happened, on fresh deals.
"""

from __future__ import annotations

import sys
from typing import Annotated, Any, NamedTuple

import numpy as np
import typer
from numpy.typing import NDArray
from scipy.optimize import least_squares

import pangaia_sim as ps
from pangaia_agents.heuristics import Values
from pangaia_agents.heuristics.gods import HEURISTIC
from pangaia_sim.cli.options import Seed, Settings, SetupFile, setup_keys
from pangaia_sim.cli.terminal import print_table
from pangaia_sim.core.errors import whole
from pangaia_sim.core.jit import entry
from pangaia_sim.core.memory import call, row
from pangaia_sim.games.gods.state import Position

PLAYER = "heuristic:epsilon=0.03"  # Search also visits positions that follow a mistake.
POSITIONS_PER_GAME = 5
MAX_GAMES = 200_000
BINS = 10


class Sample(NamedTuple):
    positions: NDArray[Any]
    wins: NDArray[np.float64]  # How each position's game ended, by seat.


@entry
def evaluate_all(evaluate: int, positions: int, n: int, table: int, weights: int, out: int) -> int:
    for i in range(n):
        call(evaluate, row(Position, positions, i), table, weights, row(Values, out, i))
    return 0


def sample(game: ps.Game, games: int, seed: int) -> Sample:
    rng, positions, wins = np.random.default_rng(seed), [], []
    results = ps.simulate(game, PLAYER, games, seed, record=True)
    first = results[results.seat == 0]
    ends = results.win.to_numpy().reshape(-1, game.players)
    for deal, record, end in zip(first.deal, first.moves, ends, strict=True):
        state, moves = game.new(deal), [int(move) for move in record.split()]
        kept = set(rng.permutation(len(moves))[:POSITIONS_PER_GAME].tolist())
        for index, move in enumerate(moves):
            if index in kept:
                positions.append(bytes(state.position))
                wins.append(end)
            state.apply(move)
    if not positions:
        raise ps.InputError("this setup leaves its players no choice")
    return Sample(np.frombuffer(b"".join(positions), Position.dtype), np.array(wins))


def chances(game: ps.Game, data: Sample, weights: dict[str, float]) -> NDArray[np.float64]:
    out = np.zeros(len(data.positions), Values.dtype)
    evaluate, record = HEURISTIC.entries[1].address, HEURISTIC.weights(**weights)
    evaluate_all(evaluate, data.positions, len(out), game.table, record, out)
    return out["of"][:, : game.players].astype(np.float64)


def fit(game: ps.Game, data: Sample, start: dict[str, float]) -> dict[str, float]:
    names = [name for name in start if name.startswith("value_")]

    def errors(shifted: NDArray[np.float64]) -> NDArray[np.float64]:
        weights = start | dict(zip(names, shifted - 1, strict=True))
        return (chances(game, data, weights) - data.wins).ravel()

    # The steps of the gradient are relative, and a weight may start at 0: hence the shift.
    best = least_squares(errors, [start[name] + 1 for name in names], diff_step=1e-3, max_nfev=15)
    return {name: float(f"{value - 1:.3g}") for name, value in zip(names, best.x, strict=True)}


def main(
    games: Annotated[int, typer.Option(help="For the fit; a quarter as many check it.")] = 20_000,
    seed: Seed = 1,
    setup: SetupFile = None,
    settings: Settings = None,
) -> None:
    """Fit the weights of the evaluation, and print them with their calibration."""
    game = ps.make("gods", **setup_keys(setup, settings))
    games, start = whole(games, "games", 20, MAX_GAMES), HEURISTIC.defaults(game.setup)
    fitted = fit(game, sample(game, games, seed), start)

    fresh = sample(game, games // 4, seed + 1)
    before, after = (chances(game, fresh, weights) for weights in (start, start | fitted))
    bins = np.minimum(after * BINS, BINS - 1).astype(int)
    rows = [
        (inside.sum(), f"{after[inside].mean():.1%}", f"{fresh.wins[inside].mean():.1%}")
        for inside in (bins == number for number in np.unique(bins))
    ]
    print_table("On fresh deals", ("forecasts", "chance given", "won"), rows)
    for label, given in (("an equal share", 1 / game.players), ("start", before), ("fit", after)):
        print(f"mean squared error of {label}: {np.mean((given - fresh.wins) ** 2):.4f}")
    print(f"\nmcts:{','.join(f'{name}={value}' for name, value in fitted.items())}")


if __name__ == "__main__":
    try:
        typer.run(main)
    except ps.InputError as error:
        sys.exit(f"error: {error}")
