"""How time and memory grow with ten times the work, what a second core adds, and the start.

python -m benchmarks.scaling
"""

from __future__ import annotations

import os
import statistics
import subprocess
import sys
import tempfile
import time
import tracemalloc
from collections.abc import Callable

import numpy as np

import pangaia_sim as ps
from benchmarks import workloads
from benchmarks.loops import Work
from pangaia_sim.cli.terminal import print_table
from pangaia_sim.envs.vector import SeatVectorEnv
from pangaia_sim.games import GAMES

SECONDS = 2.0  # Of CPU time, for each size.


def searcher(name: str, sims: int) -> Work:
    state, agent = ps.make(name).new(1), ps.agent(f"mcts:sims={sims}")
    return lambda: agent.act(state, 1)


def peak_memory(prepare: Callable[[str, int], Work], name: str, size: int) -> int:
    """Of one piece of work and its preparation."""
    tracemalloc.start()
    prepare(name, size)()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def growth(prepare: Callable[[str, int], Work], name: str, size: int) -> str:
    """Ten small pieces of work and one large one take turns."""
    small, large = prepare(name, size), prepare(name, 10 * size)
    small(), large()
    spent = {small: 0.0, large: 0.0}
    while spent[large] < SECONDS:
        for work in [small] * 10 + [large]:
            began = time.process_time()
            work()
            spent[work] += time.process_time() - began
    memory = peak_memory(prepare, name, 10 * size) / peak_memory(prepare, name, size)
    return f"time {10 * spent[large] / spent[small]:.1f}x, memory {memory:.1f}x"


def seconds(*arguments: str, **variables: str) -> float:
    began = time.perf_counter()
    command = [sys.executable, *arguments]
    subprocess.run(command, env=os.environ | variables, check=True, capture_output=True)
    return time.perf_counter() - began


def start_times(name: str, agent: str) -> tuple[str, str]:
    simulate = ("-m", "pangaia_sim", "simulate", name, "-a", agent, "--games", "10")
    with tempfile.TemporaryDirectory() as cache:
        cold = seconds(*simulate, PANGAIA_CACHE_DIR=cache)
        pairs = [
            (seconds(*simulate, PANGAIA_CACHE_DIR=cache), seconds("-c", "import numba, pandas"))
            for _ in range(3)
        ]
    warm, imports = map(statistics.median, zip(*pairs, strict=True))
    return f"{cold:.0f} s", f"{warm:.2f} s ({warm / imports:.2f}x importing numba and pandas)"


def two_cores(name: str, opponents: str | None, size: int) -> str:
    """How many times quicker a vector environment's step is with two workers, by the wall clock."""
    pair = [
        SeatVectorEnv(name, size, opponents=opponents, copy=False, version=1, workers=workers)
        for workers in (1, 2)
    ]
    masks, spent = [envs.reset(seed=1)[1]["action_mask"] for envs in pair], [0.0, 0.0]
    stream, actions = np.ones(1, np.int64), np.zeros(size, np.int64)
    while spent[0] < SECONDS:
        for index, envs in enumerate(pair):
            workloads.pick_legal(masks[index], *masks[index].shape, stream, actions)
            began = time.perf_counter()
            masks[index] = envs.step(actions)[-1]["action_mask"]
            spent[index] += time.perf_counter() - began
    return f"{spent[0] / spent[1]:.2f}x"


def main() -> None:
    kinds = {
        "games, from 10,000": (workloads.simulator, 10_000),
        "batch size, from 1,024": (workloads.vector_stepper, 1024),
        "simulations, from 1,000": (searcher, 1000),
    }
    rows = [
        [label, *(growth(prepare, name, size) for name in GAMES)]
        for label, (prepare, size) in kinds.items()
    ]
    print_table("Ten times the work", ["", *GAMES], rows)
    loads = (None, 8192), ("heuristic", 8192), ("net", 8192), ("mcts:sims=16", 64)
    rows = [[*map(str, load), *(two_cores(name, *load) for name in GAMES)] for load in loads]
    print_table("A vector environment on two cores", ["opponents", "games", *GAMES], rows)
    rows = [[name, one, *start_times(name, one)] for name in GAMES for one in ("heuristic", "net")]
    print_table("Ten games, by the command", ["", "agent", "first start", "later"], rows)


if __name__ == "__main__":
    main()
