"""Which weights make a game's `evaluate` the best forecast of who wins?

    python experiments/fit_evaluation.py forests
    python experiments/fit_evaluation.py forests --set players=1

The heuristic plays itself with a few mistakes. The weights are fitted by least squares to the
positions at which a turn begins, and the error is measured again on fresh deals.
"""

from __future__ import annotations

from fnmatch import filter as matching
from typing import Annotated

import numpy as np
import typer
from numpy.typing import NDArray
from scipy.optimize import least_squares
from tuning import Out, checked_out, result

import pangaia_sim as ps
from pangaia_agents.heuristics import Values, heuristic_of
from pangaia_sim.cli import run_script
from pangaia_sim.cli.options import GameName, Seed, Settings, SetupFile, setup_keys
from pangaia_sim.cli.terminal import print_table
from pangaia_sim.core.batch import deals_of
from pangaia_sim.core.compiled.jit import entry
from pangaia_sim.core.compiled.memory import array_at, call, row
from pangaia_sim.core.errors import whole
from pangaia_sim.core.records import address
from pangaia_sim.lab.play import arena

SHARE_KEPT = 0.3  # Of the turns, since those of one game say much the same.
PULL = 0.5  # Toward the starting weights, which keeps those in place that the games leave open.


@entry
def evaluate_all(evaluate: int, addresses: int, n: int, weights: int, out: int) -> int:
    pairs = array_at(np.int64, addresses, 2 * n)
    for i in range(n):
        call(evaluate, pairs[2 * i], pairs[2 * i + 1], weights, row(Values, out, i))
    return 0


class Sample:
    """Positions from self-play, and how their games ended."""

    def __init__(self, game: ps.Game, agent: str, games: int, seed: int) -> None:
        deals, rng = deals_of(seed, 0, games), np.random.default_rng(seed)
        seatings = np.zeros((games, game.players))
        played = arena.play(game, [ps.agent(agent)], deals, seatings, record=True)
        self.game, self.states, wins = game, [], []
        for deal, moves, shares in zip(deals, played.moves or [], played.wins, strict=True):
            state = game.new(deal)
            for move in moves[:-1].tolist():
                turn = state.player, state.round
                state.apply(move)
                if turn != (state.player, state.round) and rng.random() < SHARE_KEPT:
                    self.states.append(state.copy())
                    wins.append(shares)
        self.wins = np.array(wins)
        self.addresses = np.array([(address(s.position), address(s.table)) for s in self.states])

    def errors(self, weights: dict[str, float]) -> NDArray[np.float64]:
        heuristic, values = heuristic_of(self.game.name), np.zeros(len(self.wins), Values.dtype)
        _, evaluate = heuristic.entries
        record = heuristic.weights(**heuristic.defaults(self.game.setup) | weights)
        evaluate_all(evaluate.address, self.addresses, len(values), record, values)
        return (values["of"][:, : self.game.players] - self.wins).ravel()


def main(
    game: GameName,
    only: Annotated[str, typer.Option(help="The weights to fit; * is a wildcard.")] = "value_*",
    agent: Annotated[str, typer.Option(help="Who plays the games.")] = "heuristic:epsilon=0.02",
    games: int = 10_000,
    seed: Seed = 1,
    setup: SetupFile = None,
    settings: Settings = None,
    out: Out = None,
) -> None:
    """Fit the weights of a heuristic's evaluation, and print or save them."""
    made, games = ps.make(game, **setup_keys(setup, settings)), whole(games, "games", 10, 10**6)
    start, out = heuristic_of(made.name).defaults(made.setup), checked_out(out)
    sample = Sample(made, agent, games, whole(seed, "seed", 0, 2**62))
    before = sample.errors({})
    names = [n for n in matching(start, only) if np.any(sample.errors({n: start[n] + 1}) != before)]
    if not names:
        raise ps.InputError(f"{only!r} names no weight that the evaluation reads")

    origin = np.array([start[name] for name in names])

    def residuals(point: NDArray[np.float64]) -> NDArray[np.float64]:
        errors = sample.errors(dict(zip(names, point, strict=True)))
        return np.concatenate([errors, PULL * (point - origin)])

    point = least_squares(residuals, origin, diff_step=1e-2, ftol=1e-5, max_nfev=15).x
    fitted = {name: round(float(value), 3) for name, value in zip(names, point, strict=True)}
    print_table("Weights", ("weight", "start", "fitted"), [(n, start[n], fitted[n]) for n in names])
    fresh = Sample(made, agent, games // 2, seed + 1)
    tried = {"start": {}, "fitted": fitted}
    rows = [(name, f"{np.mean(fresh.errors(w) ** 2):.4f}") for name, w in tried.items()]
    print_table("On fresh deals", ("weights", "mean squared error"), rows)
    print(f"\n{result(made, 'mcts', fitted, out)}")


if __name__ == "__main__":
    run_script(main)
