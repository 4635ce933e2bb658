"""Our side of the benchmark: two players and the default setup, on one core unless it says so."""

from __future__ import annotations

import itertools
import multiprocessing
import statistics
import time
from typing import Any

import gymnasium
import numpy as np

import pangaia_sim as ps
from benchmarks.loops import BATCH, Learner, Work, aec_stepper, serve, use_one_core
from pangaia_sim import envs
from pangaia_sim.core.chance import below
from pangaia_sim.core.compiled.jit import entry
from pangaia_sim.core.compiled.memory import array_at
from pangaia_sim.games import GAMES
from pangaia_sim.lab.play import bench
from pangaia_sim.lab.play.timing import rate

SIMULATED = 20_000  # Games in one call of `ps.simulate`.


@entry
def pick_legal(masks: int, rows: int, width: int, stream: int, out: int) -> int:
    """Choose from each row's mask at random, in compiled code, as the peer's driver does."""
    for i in range(rows):
        mask, legal = array_at(np.int8, masks + i * width, width), np.int16(0)
        for action in range(width):
            legal = np.int16(legal + mask[action])
        left, first = below(array_at(np.int64, stream, 1), 0, int(legal)), 0
        while first + 32 <= width:
            passed = np.int8(0)
            for action in range(32):
                passed = np.int8(passed + array_at(np.int8, masks + i * width + first, 32)[action])
            if passed > left:
                break
            left, first = left - int(passed), first + 32
        for action in range(first, min(first + 32, width)):
            left -= mask[action]
            first += left >= 0
        array_at(np.int64, out, rows)[i] = first if legal else 0
    return 0


def vector_stepper(name: str, size: int = BATCH) -> Work:
    """Step every seat, so that a step is one decision, with new observations and masks."""
    env: Any = gymnasium.make_vec(f"pangaia/{name}-v1", size, opponents=None, illegal="raise")
    env.reset(seed=1)
    stream, actions = np.ones(1, np.int64), np.zeros(size, np.int64)
    resetting = 0

    def step() -> int:
        nonlocal resetting
        masks = env.action_masks()
        pick_legal(masks, *masks.shape, stream, actions)
        moved, resetting = size - resetting, int(np.count_nonzero(env.step(actions)[2]))
        return moved

    for _ in range(50):
        step()
    return step


def batch_learner(name: str) -> Work:
    """A `Batch` starts no new games, so it is dealt again while hardly any has ended."""
    game, seeds = ps.make(name), itertools.count()
    batch = ps.Batch.new(game, BATCH, 0)

    def start() -> Any:
        batch[:] = ps.Batch.new(game, BATCH, next(seeds))
        return batch.mask()

    def step(actions: Any) -> Any:
        batch.apply(actions)
        return batch.mask()

    return Learner(start, step, steps=30 if name == "sprout" else 90)


def vector_learner(name: str) -> Work:
    env: Any = gymnasium.make_vec(f"pangaia/{name}-v1", BATCH, opponents=None, copy=False)
    return Learner(
        lambda: env.reset(seed=1)[-1]["action_mask"],
        lambda actions: env.step(actions)[-1]["action_mask"],
    )


def output_copier(name: str) -> Work:
    """The physical limit of `vector_learner`: a step that only copies observations and masks."""
    env = gymnasium.make_vec(f"pangaia/{name}-v1", BATCH, opponents=None)
    observations, infos = env.reset(seed=1)
    masks, reused = infos["action_mask"], observations.copy()

    def step(actions: Any) -> Any:
        np.copyto(reused, observations)
        return masks.copy()

    return Learner(lambda: masks, step)


class Ratings:
    """Whole games of `net`. A rating is of one legal action, in a decision."""

    def __init__(self, name: str) -> None:
        self.game, self.seeds = ps.make(name), itertools.count()
        results = ps.simulate(self.game, "net", 20, record=True)
        choices = []
        for deal, moves in results.loc[results["seat"] == 0, ["deal", "moves"]].to_numpy():
            state = self.game.new(deal)
            for move in moves.split():
                choices.append(len(state.legal_actions()))
                state.apply(int(move))
        self.per_decision = statistics.mean(choices)

    def __call__(self) -> int:
        results = ps.simulate(self.game, "net", 100, next(self.seeds), workers=1)
        return round(self.per_decision * results["seat_decisions"].sum())


def simulator(name: str, games: int = SIMULATED) -> Work:
    seeds = itertools.count()
    return lambda: len(ps.simulate(name, "random", games, next(seeds), workers=1)) // 2


def _play_half(name: str, agent: str, games: int, gate: Any) -> None:
    ps.simulate(name, agent, 10)
    gate.wait()
    ps.simulate(name, agent, games // 2, workers=1)
    gate.wait()


def two_workers(name: str, agent: str, seconds: float) -> float:
    """Two threads' speed as a share of two processes', by the wall clock and without start-up."""
    ps.simulate(name, agent, 10)
    games = round(2 * seconds * rate(lambda: len(ps.simulate(name, agent, 2000)) // 2, 0.1))
    context, shares = multiprocessing.get_context("spawn"), []
    for _ in range(3):
        gate = context.Barrier(3, timeout=600)
        pair = [context.Process(target=_play_half, args=(name, agent, games, gate)) for _ in "ab"]
        for process in pair:
            process.start()
        gate.wait()
        began = time.perf_counter()
        gate.wait()
        apart = time.perf_counter() - began
        for process in pair:
            process.join()
        began = time.perf_counter()
        ps.simulate(name, agent, games, workers=2)
        shares.append(apart / (time.perf_counter() - began))
    return statistics.median(shares)


def main() -> None:
    use_one_core()
    playouts = {name: bench.Playouts(ps.make(name)) for name in GAMES}
    searches = {name: bench.Searches(ps.make(name)) for name in GAMES}
    ratings = {name: Ratings(name) for name in GAMES}
    works: dict[str, Any] = {
        "decisions": playouts,
        "simulated_games": {name: simulator(name) for name in GAMES},
        "simulations": searches,
        "ratings": ratings,
        "batch_steps": {name: batch_learner(name) for name in GAMES},
        "learner_steps": {name: vector_learner(name) for name in GAMES},
        "copied_steps": {name: output_copier(name) for name in GAMES},
        "vector_steps": {name: vector_stepper(name) for name in GAMES},
        "aec_steps": {name: aec_stepper(getattr(envs, f"{name}_v0").env()) for name in GAMES},
    }
    serve(
        works,
        lambda: {
            "decisions_per_game": {name: playouts[name].decisions_per_game for name in GAMES},
            "ratings_per_decision": {name: ratings[name].per_decision for name in GAMES},
            "decisions_per_sim": {name: searches[name].decisions_per_sim for name in GAMES},
        },
    )


if __name__ == "__main__":
    main()
