"""Compiling side by side: while this process compiles a game, others compile its agents.

numba holds the GIL, so threads would not do. The processes share only the cache, so one that fails
costs nothing but time.
"""

from __future__ import annotations

import atexit
import contextlib
import functools
import os
import pickle
import subprocess
import sys
from collections.abc import Iterable

from pangaia_sim.core.agents import agent
from pangaia_sim.core.compiled import cache, jit
from pangaia_sim.core.game import Game
from pangaia_sim.core.workers import usable_cores


def expect(game: Game, specs: Iterable[str | None]) -> None:
    """Say which agents are about to play. Nothing happens unless some code has to be compiled."""
    names = dict.fromkeys(spec.partition(":")[0] for spec in specs if spec)
    ours = [name for name in names if "." not in name and name != "random"]
    jit.before_compiling[:] = [functools.partial(_start, game, ours[::-1])]


def _start(game: Game, names: list[str]) -> None:
    if cache.folder() is None or not (names or _lacks_rules(game)):
        return
    processes = min(usable_cores() - 1, len(names) + _lacks_rules(game))
    for index in range(processes):
        command = [sys.executable, "-P", "-m", __name__, *names[index::processes]]
        with contextlib.suppress(OSError):
            quiet = subprocess.DEVNULL
            process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=quiet, stderr=quiet)
            atexit.register(_stop, process, os.getpid())
            with process.stdin as pipe:  # type: ignore[union-attr]
                pickle.dump(game, pipe)


def _lacks_rules(game: Game) -> bool:
    return not game.engine.advance.is_stored


def _stop(process: subprocess.Popen[bytes], parent: int) -> None:
    if os.getpid() == parent:
        process.terminate()
        process.wait()


def _compile(game: Game, names: list[str]) -> None:
    """Go in the reverse of the first process's order, to meet it in the middle."""
    for one in map(agent, names):
        one.prepare(game)  # type: ignore[attr-defined]
    engine = game.engine
    for entry in (engine.report, engine.outcome, engine.resample):
        _ = entry.address


if __name__ == "__main__":
    _compile(pickle.load(sys.stdin.buffer), sys.argv[1:])
