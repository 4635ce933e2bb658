"""What the two searching agents share in Python: their budget, their memory and `analyse`."""

from __future__ import annotations

import ctypes
import sys
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any

import numpy as np

from pangaia_agents.search import Analysis
from pangaia_agents.search.tree import Edge, Node
from pangaia_sim.core.agents import CompiledAgent, draw_seed, live_copy
from pangaia_sim.core.compiled.jit import Entry
from pangaia_sim.core.contract import MAX_ACTIONS
from pangaia_sim.core.errors import whole
from pangaia_sim.core.game import Game
from pangaia_sim.core.records import address
from pangaia_sim.core.seats import Player, decide_once
from pangaia_sim.core.state import State
from pangaia_sim.core.values import real

DEFAULT_SIMS = 1000
MAX_SIMS = 100_000_000
MAX_MS = 3_600_000
MAX_NODES = 1 << 19  # With their edges, 172 MiB. Pages that no search reaches are never touched.
EDGES_PER_NODE = 8
BRIEF_SIMS = 5000  # Ctrl-C can wait for so many.


def _clock() -> int:
    """The address of the C function behind `time.perf_counter`, which needs no GIL."""
    new = sys.version_info >= (3, 13)
    name = "PyTime_PerfCounterRaw" if new else "_PyTime_GetPerfCounterWithInfo"
    return ctypes.cast(ctypes.pythonapi[name], ctypes.c_void_p).value or 0


def _default_sims(ms: float | None) -> int:
    return DEFAULT_SIMS if ms is None else MAX_SIMS


class SearchAgent(CompiledAgent):
    """Spends `sims` simulations or `ms` milliseconds on a decision: whichever runs out first."""

    def __init__(self, sims: int | None, ms: float | None) -> None:
        self.ms = None if ms is None else real(ms, "ms", 0.001, MAX_MS)
        self.sims = _default_sims(ms) if sims is None else whole(sims, "sims", 1, MAX_SIMS)

    def options(self, game: Game) -> dict[str, Any]:
        return {"sims": self.sims} | ({} if self.ms is None else {"ms": self.ms})

    def chosen_budget(self) -> dict[str, Any]:
        """The options that give this budget, less those that could be left out."""
        sims = None if self.sims == _default_sims(self.ms) else self.sims
        return {key: value for key, value in {"sims": sims, "ms": self.ms}.items() if value}

    def allocate(self, game: Game, choose: Entry, memory: Any, nodes: int, **keep: Any) -> Player:
        """Give a `Search` its budget and room for a tree of about so many nodes."""
        memory.node_room = min(nodes + 2, MAX_NODES)
        memory.edge_room = EDGES_PER_NODE * memory.node_room + 2 * MAX_ACTIONS
        keep |= {
            "nodes": np.empty(memory.node_room, Node.dtype),
            "edges": np.empty(memory.edge_room, Edge.dtype),
            "world": game.rules.position(),
            "visits": np.zeros(game.num_actions, np.float32),
            "totals": np.zeros((game.num_actions, game.players)),
        }
        player = Player(game, choose, memory, keep, keep["visits"])
        for name, value in (keep | {"halt": player.halt}).items():
            setattr(memory, name, address(value))
        memory.sims = self.sims
        if self.ms is not None:
            memory.nanoseconds, memory.clock = round(self.ms * 1e6), _clock()
        return player

    def act(self, state: State, rng: Any = None) -> int:
        if self.sims <= BRIEF_SIMS or (self.ms or MAX_MS) <= 1000:
            return super().act(state, rng)
        state = live_copy(state)
        player, stream = self.player(state.game), np.array([draw_seed(rng)], np.int64)
        given = (state.game.engine.calls, player.seat, state.position, state.table, stream)
        player.halt[0] = 0
        # Python hears Ctrl-C only while it is not inside compiled code itself.
        with ThreadPoolExecutor(1) as pool:
            try:
                search = pool.submit(decide_once, *given)
                while not search.done():
                    wait([search], timeout=0.1)
            except BaseException:
                player.halt[0] = 1
                raise
        return search.result()

    def analyse(self, state: State, rng: Any = None) -> Analysis:
        """Search as `act` does, and return the visits and values of the actions too."""
        action = self.act(state, rng)
        player = self.player(state.game)
        visits = player.visits.astype(np.int64)
        values = player.keep["totals"] / np.where(visits, visits, np.nan)[:, None]
        return Analysis(action, visits, values, player.memory.simulations, player.memory.decisions)
