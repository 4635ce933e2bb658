"""Which weights make a game's heuristic strongest?

    python experiments/tune_heuristic.py gods --games 200000
    python experiments/tune_heuristic.py sprout --set difficulty=harsh
    python experiments/tune_heuristic.py forests --agent mcts:sims=30 --only 'value_*'

This is SPSA. A probe moves every weight up or down at random, and plays that against the opposite
move on shared deals. Where all seats win together, each side plays the deals by itself. The result
is the mean of the second half of the steps, and it is measured against the start on fresh deals.
"""

from __future__ import annotations

from typing import Annotated

import numpy as np
import typer
from numpy.typing import NDArray
from tuning import Check, Only, OpenAgent, Out, Skip, StartSpec, checked_out

import pangaia_sim as ps
from pangaia_sim.cli import run_script
from pangaia_sim.cli.options import GameName, Seed, Settings, SetupFile, Workers, setup_keys
from pangaia_sim.cli.terminal import progress_bar
from pangaia_sim.core.agents import Agent
from pangaia_sim.core.batch import deals_of
from pangaia_sim.core.errors import whole
from pangaia_sim.core.values import real
from pangaia_sim.core.workers import checked_workers
from pangaia_sim.lab.play import arena
from pangaia_sim.lab.play.referee import COUNTS
from pangaia_sim.lab.play.simulation import MAX_GAMES

Vector = NDArray[np.float64]
STEPS = 100
PROBES = 16  # In one step.
TRAVEL = 2.0  # How far noise alone moves a weight over all the steps, in probe sizes.
SCREENING_SHARE = 0.1  # Of the games, to find the weights that matter.


class Tuner(OpenAgent):
    def size(self, name: str) -> float:
        return max(abs(self.start[name]), self.typical / 4)

    def weights(self, shifts: Vector) -> dict[str, float]:
        """The weights that lie so many of their sizes from the start."""
        pairs = zip(self.names, shifts, strict=True)
        return {n: float(f"{self.start[n] + shift * self.size(n):.3g}") for n, shift in pairs}

    def shifted(self, shifts: Vector) -> Agent:
        return self.agent(self.weights(shifts))

    def drop_idle_weights(self, games: int, seed: int) -> None:
        """Leave out the weights that change no result, such as those that only search reads."""
        deals = deals_of(seed, 0, 20 + round(SCREENING_SHARE * games / len(self.start) / 2))
        seatings = np.zeros((len(deals), self.game.players))

        def results(shifts: Vector) -> bytes:
            played = arena.play(
                self.game, [self.shifted(shifts)], deals, seatings, workers=self.workers
            )
            return played.counts.tobytes()

        moves = zip(self.names, 0.9 * np.eye(len(self.names)), strict=True)
        self.keep([name for name, move in moves if results(move) != results(-move)])

    def gains(
        self, centre: Vector, probes: Vector, deals: NDArray[np.int64], margin: float
    ) -> Vector:
        """How much better each probe plays than its opposite. `deals` has a row for each."""
        agents = [self.shifted(centre + sign * probe) for probe in probes for sign in (1, -1)]
        seats = np.arange(self.game.players) * (not self.game.cooperative)
        sides = np.tile([seats % 2, 1 - seats % 2], (deals.size, 1))
        seatings = sides + 2 * np.arange(len(probes)).repeat(2 * deals.shape[1])[:, None]
        played = arena.play(self.game, agents, deals.repeat(2), seatings, workers=self.workers)
        merit = played.wins + margin * played.counts[COUNTS.index("score")]
        return (merit * (1 - 2 * sides)).reshape(len(probes), -1).mean(axis=1)

    def tune(self, games: int, reach: float, margin: float, seed: int) -> dict[str, float]:
        rng = np.random.default_rng(seed)
        size = PROBES * max(1, games // (2 * STEPS * PROBES))
        centre, trail, noise = np.zeros(len(self.names)), [], 0.0
        with progress_bar("tuning", STEPS) as advance:
            for step in range(STEPS):
                signs = rng.choice([-1.0, 1.0], (PROBES, len(centre)))
                deals = deals_of(seed, step * size, size).reshape(PROBES, -1)
                gains = self.gains(centre, reach * signs, deals, margin)
                noise += (np.sum(gains**2) - noise) / min(step + 1, 10)
                if noise > 0:
                    centre = centre + TRAVEL * reach * (gains @ signs) / np.sqrt(STEPS * noise)
                trail.append(centre)
                advance(1)
        return self.weights(np.mean(trail[STEPS // 2 :], axis=0))


def main(
    game: GameName,
    agent: StartSpec = "heuristic",
    only: Only = None,
    skip: Skip = None,
    games: Annotated[int, typer.Option(help="For tuning; 3200 at least are played.")] = 100_000,
    check: Check = 10_000,
    reach: Annotated[float, typer.Option(help="A probe, as a share of each weight.")] = 0.25,
    margin: Annotated[float, typer.Option(help="A point of score, in wins; less noise.")] = 0.0,
    seed: Seed = 1,
    workers: Workers = None,
    setup: SetupFile = None,
    settings: Settings = None,
    out: Out = None,
) -> None:
    """Tune a heuristic's weights by self-play, and print or save them."""
    games, check = whole(games, "games", 1, MAX_GAMES), whole(check, "check", 1, MAX_GAMES)
    reach, margin = real(reach, "reach", 0.001, 10), real(margin, "margin", 0, 100)
    made, out = ps.make(game, **setup_keys(setup, settings)), checked_out(out)
    tuner = Tuner(made, agent, only, skip, checked_workers(workers))
    tuner.drop_idle_weights(games, whole(seed, "seed", 0, 2**62))
    tuner.report(tuner.tune(games, reach, margin, seed), check, seed + 1, out)


if __name__ == "__main__":
    run_script(main)
