"""How time and memory grow with ten times the work, and how quickly the toolkit starts.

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

import pangaia_sim as ps
from benchmarks import workloads
from benchmarks.loops import Work
from pangaia_sim.cli.terminal import print_table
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


def start_times(name: str) -> tuple[str, str]:
    simulate = ("-m", "pangaia_sim", "simulate", name, "-a", "heuristic", "--games", "10")
    with tempfile.TemporaryDirectory() as cache:
        cold = seconds(*simulate, PANGAIA_CACHE_DIR=cache)
        pairs = [
            (seconds(*simulate, PANGAIA_CACHE_DIR=cache), seconds("-c", "import numba, pandas"))
            for _ in range(7)
        ]
    warm, imports = map(statistics.median, zip(*pairs, strict=True))
    return f"{cold:.0f} s", f"{warm:.2f} s ({warm / imports:.2f}x importing numba and pandas)"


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
    starts = [[name, *start_times(name)] for name in GAMES]
    print_table("Ten games of heuristic, by the command", ["", "first start", "later"], starts)


if __name__ == "__main__":
    main()
