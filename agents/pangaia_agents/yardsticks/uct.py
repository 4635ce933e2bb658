"""The `uct` agent: textbook information-set MCTS, which knows nothing of any game.

It is the single-observer search of Cowling, Powley and Whitehouse (2012): UCB1 with availability
counts, one new edge for each simulation, and uniform playouts to the end.
"""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from pangaia_agents.search import tree
from pangaia_agents.search.budget import SearchAgent
from pangaia_agents.search.tree import NONE, Node, Search, edge_at, node_at
from pangaia_sim.core.chance import below, word
from pangaia_sim.core.compiled.bits import count
from pangaia_sim.core.compiled.elementary import log
from pangaia_sim.core.compiled.jit import entry, kernel
from pangaia_sim.core.compiled.memory import address_of, array_at, at, local
from pangaia_sim.core.contract import Header
from pangaia_sim.core.engine import Calls, apply, determinize, is_legal, nth_legal, play_out
from pangaia_sim.core.game import Game
from pangaia_sim.core.records import Array, field
from pangaia_sim.core.seats import Player
from pangaia_sim.core.values import real


class Memory(Search):
    exploration: float = field(np.float64)
    play_out: int = field(np.int64)  # The address of the game's.


@kernel
def select(m: Memory, game: Calls, node: Node, s: Header, stream: Array) -> int:
    """Return a new edge for an untried action, or else the legal one with the highest bound."""
    untried, choices = local(Header), 0
    for i in range(game.words):
        untried.legal[i] = s.legal[i] & ~node.known[i]
        choices += count(untried.legal[i])
    if choices:
        tree.add_edge(m, node, nth_legal(untried, game.words, below(stream, 0, choices)), 0.0)
    best, top, index = node.first, -1.0, node.first
    while index != NONE:
        edge = edge_at(m, index)
        if is_legal(s, edge.action):
            edge.available += 1
            if not choices:
                bonus = math.sqrt(log(edge.available) / edge.visits)
                bound = edge.total / edge.visits + m.exploration * bonus
                if bound > top:
                    best, top = index, bound
        index = edge.next
    return best


@kernel
def simulate(m: Memory, game: Calls, table: int, stream: Array) -> None:
    s, node = at(Header, m.world), m.root
    while True:
        index = select(m, game, node_at(m, node), s, stream)
        tree.descend(m, node, index, s.player)
        apply(game, m.world, table, edge_at(m, index).action)
        if s.over or edge_at(m, index).visits == 0:
            break
        node = tree.node_after(m, index, s.player)
        if not tree.can_enter(m, s, node):
            break
    m.decisions += play_out(m.play_out, m.world, table, stream)
    tree.evaluate_terminal(m, game, table)
    tree.report_values(m, s.players)
    tree.back_up(m)


@entry
def choose(m: Memory, game: Calls, s: Header, table: int, stream_at: int, previous: int) -> int:
    stream = array_at(np.int64, stream_at, 1)
    tree.new_tree(m)
    tree.begin(m, game, s)
    while tree.has_budget(m):
        determinize(game, m.world, address_of(s), table, s.player, word(stream, 0))
        simulate(m, game, table, stream)
    return tree.most_visited(m, game, s)


class UctAgent(SearchAgent):
    """`exploration` is the constant of UCB1, for values from 0 to 1."""

    def __init__(
        self, sims: int | None = None, ms: float | None = None, exploration: float = 0.7
    ) -> None:
        super().__init__(sims, ms)
        self.exploration = real(exploration, "exploration", 0, 1000)

    def options(self, game: Game) -> dict[str, Any]:
        return super().options(game) | {"exploration": self.exploration}

    def prepare(self, game: Game) -> Player:
        memory = Memory(exploration=self.exploration, play_out=game.engine.play_out.address)
        return self.allocate(game, choose, memory, nodes=self.sims)
