"""Who will win a game of Gods, and by how much? This fits the network that says so.

    python experiments/gods_forecast/fit.py --out forecast.npy

It learns from self-play with many setups: first from the heuristic's games, and then from games in
which it improves on the heuristic's moves. That takes about a quarter of an hour. To use the
result, copy it over agents/pangaia_agents/heuristics/gods/forecast.npy.
"""

from __future__ import annotations

from pathlib import Path
from typing import Annotated, Any

import numpy as np
import typer
from learning import Learner, Result, Turn, descend, learn_game
from self_play import Practice, play_game

import pangaia_sim as ps
from pangaia_agents.heuristics.gods import HEURISTIC
from pangaia_agents.heuristics.gods.forecast import Network
from pangaia_agents.heuristics.gods.weights import Weights
from pangaia_sim.cli import run_script
from pangaia_sim.core.chance import word
from pangaia_sim.core.compiled.jit import entry
from pangaia_sim.core.compiled.memory import address_of, at, call, local
from pangaia_sim.core.contract import Outcome
from pangaia_sim.core.engine import Calls, start
from pangaia_sim.core.errors import whole
from pangaia_sim.core.files import write_atomically
from pangaia_sim.core.paths import check_writable
from pangaia_sim.core.records import address
from pangaia_sim.games.gods.setup import SEATS
from pangaia_sim.games.gods.state import Position

SETUPS = 1000
MAX_ROUNDS = 40
BATCH = 6  # Games for each step.
RATE, WARM_UP = 0.0016, 50  # Adam's rate falls to 0, after it has risen for so many steps.
HABIT = 0.25  # The share of the games that the heuristic plays unaided.
SPREADS = {"facts": 0.02, "amounts": 0.1, "middle": 0.15, "outer": 0.03}  # Of the first weights.


@entry
def study_game(p: Practice, players: int) -> int:
    s, outcome, result, game = local(Position), local(Outcome), local(Result), at(Calls, p.game)
    start(game, address_of(s), p.table, players, word(p.stream, 0))
    played = play_game(p, s)
    call(game.outcome, s, p.table, outcome)
    for seat in range(players):
        result.scores[seat] = outcome.scores[seat] / at(Turn, p.turns).claim
        result.wins[seat] = outcome.wins[seat]
    learn_game(at(Learner, p.learner), p.turns, played, result, players)
    return 0


@entry
def take_step(learner: Learner, step: int, steps: int) -> int:
    descend(learner, RATE * min(step / WARM_UP, 1 - step / steps))
    return 0


def some_setup(rng: np.random.Generator) -> dict[str, Any]:
    """Mostly the default rules; otherwise a few changes."""
    setup: dict[str, Any] = {"players": rng.choice([2, 3, 4], p=[0.78, 0.14, 0.08])}
    changes = {
        "turns": rng.integers(8, MAX_ROUNDS + 1),
        "start_population": rng.integers(1, 10),
        "extra_resources": rng.integers(0, 12, 4),
        "claim_cost": np.sort(rng.integers(0, 7, 5)),
        "resource_gain": np.sort(rng.integers(0, 8, 5)),
        "wall_cost": rng.integers(0, 5),
        "break_cost": rng.integers(0, 9),
        "wall_range": rng.integers(1, 6),
        "walls_per_turn": rng.integers(0, 4),
        "retreat": rng.integers(1, 5),
        "pickup_uses_move": True,
        "points.territory": rng.integers(0, 16),
        "points.resources": rng.integers(0, 6),
    }
    share = 0.2 * (rng.random() < 0.25)
    return setup | {key: value for key, value in changes.items() if rng.random() < share}


def new_learner(rng: np.random.Generator) -> Any:
    """It starts on a cache line, as the rows of its network then do."""
    room = np.zeros(Learner.dtype.itemsize + 64, np.uint8)
    learner = room[-address(room) % 64 :][: Learner.dtype.itemsize].view(Learner.dtype)
    net = learner["weights"][0].view(Network.dtype)
    for name, spread in SPREADS.items():
        net[name] = rng.normal(0, spread, net[name].shape)
    return learner


def main(
    out: Annotated[Path, typer.Option(help="Where the network goes.")],
    games: int = 280_000,
    seed: int = 1,
) -> None:
    """Fit the network behind the Gods heuristic's `evaluate`."""
    out, steps = check_writable(out, [".npy"]), whole(games, "games", 10 * BATCH, 10**9) // BATCH
    rng = np.random.default_rng(whole(seed, "seed", 0, 2**62))
    made = [ps.make("gods", **some_setup(rng)) for _ in range(SETUPS)]
    learner, turns = new_learner(rng), np.zeros(SEATS * MAX_ROUNDS, Turn.dtype)
    weights, game = Weights(**HEURISTIC.defaults(made[0].setup)), made[0].engine.calls
    held = {"learner": learner, "game": game, "weights": weights, "turns": turns}
    practice = Practice(**{name: address(value) for name, value in held.items()}, stream=(seed,))
    for step in range(steps):
        practice.looks_ahead = step >= HABIT * steps
        for index in rng.integers(SETUPS, size=BATCH):
            practice.table = address(made[index].table)
            study_game(practice, made[index].players)
        take_step(learner, step, steps)
        if (step + 1) % (steps // 10) == 0:
            loss = learner["loss"][0] / learner["turns"][0]
            print(f"{(step + 1) * BATCH} games: loss {loss:.4f}", flush=True)
            learner["loss"] = learner["turns"] = 0
    with write_atomically(out) as draft, draft.open("wb") as file:
        np.save(file, learner["weights"][0].astype(np.float16))


if __name__ == "__main__":
    run_script(main)
