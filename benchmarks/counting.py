"""Count a game's instructions with valgrind. Unlike a time, a count repeats on a busy machine."""

from __future__ import annotations

import gc
import json
import os
import re
import subprocess
import sys
import time
from collections.abc import Callable
from typing import NamedTuple

import pangaia_sim as ps

# valgrind knows no AVX-512, so the counted code is compiled for an older processor.
OLDER_CPU = {"NUMBA_CPU_NAME": "haswell", "NUMBA_CPU_FEATURES": "+avx2,+bmi,+bmi2,+lzcnt,+popcnt"}
COUNTER = ["valgrind", "--tool=cachegrind", "--cache-sim=no", "--cachegrind-out-file=/dev/null"]
DEALS, ROLLOUTS, SIMULATIONS = 20, 500, 200


class Cost(NamedTuple):
    start: float  # CPU seconds until both works can run: with an empty cache, of compiling.
    decision: float  # Instructions, in random playouts.
    simulation: float  # Instructions, in `mcts`.


def measure(game: str, without: str = "nothing", **variables: str) -> Cost:
    env = os.environ | OLDER_CPU | {"PYTHONHASHSEED": "0"} | variables
    command = [sys.executable, "-m", "benchmarks.counting", game, without]
    start, decisions = json.loads(subprocess.check_output(command, env=env))
    ended = subprocess.run([*COUNTER, *command], env=env, check=True, capture_output=True)
    found = re.findall(rb"I +refs: +([\d,]+)", ended.stderr)[-4:-1]
    idle, playouts, searches = (int(count.replace(b",", b"")) for count in found)
    return Cost(start, (playouts - idle) / decisions, (searches - idle) / (DEALS * SIMULATIONS))


def labour(name: str, without: str) -> None:
    """Do each work in a fork. Its count includes this process's start, as does an idle one's."""
    if without != "nothing":
        from pangaia_sim.core.compiled.variants import WITHOUT

        WITHOUT[without]()
    game, searcher = ps.make(name), ps.agent(f"mcts:sims={SIMULATIONS}")
    began = time.process_time()
    deals = [game.new(seed) for seed in range(DEALS)]
    middles = [state.copy() for state in deals]
    for seed, state in enumerate(middles):
        for _ in range(seed):  # Too few moves to end a game.
            state.apply(state.legal_actions()[seed % len(state.legal_actions())])

    def playouts(n: int = ROLLOUTS) -> int:
        return sum(int(game.counted_rollouts(s, n, i)[2].sum()) for i, s in enumerate(deals))

    def searches() -> int:
        return sum(searcher.act(state, 1) for state in middles)

    playouts(1), searcher.act(middles[0], 1)
    print(json.dumps([time.process_time() - began, playouts()]), flush=True)
    gc.disable()
    works: list[Callable[[], int]] = [int, playouts, searches]
    for work in works:
        if os.fork() == 0:
            work()
            os._exit(0)
        if os.wait()[1]:
            sys.exit("a counted work failed")


if __name__ == "__main__":
    labour(*sys.argv[1:])
