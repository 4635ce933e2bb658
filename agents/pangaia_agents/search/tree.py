"""The information-set tree that `uct` and `mcts` grow, and the budget that they spend on it.

A node stands for every position that one series of actions can lead to with the same seat to
decide. So an edge is legal on some visits only, and counts how often it was available.
"""

from __future__ import annotations

import numpy as np

from pangaia_sim.core.compiled.jit import inline_kernel, kernel
from pangaia_sim.core.compiled.memory import array_at, call, call_c, clear, local, row
from pangaia_sim.core.contract import MASK_WORDS, MAX_SEATS, Header, Outcome
from pangaia_sim.core.engine import Calls, is_legal
from pangaia_sim.core.records import Array, Record, field

NONE = 0  # No node or edge. Edge 0 is a stub above a new root.
MAX_DEPTH = 256
SIMS_PER_CLOCK_READ = 4  # How often the clock is read.


class Node(Record):
    known: Array = field(np.int64, MASK_WORDS)  # The actions that have an edge.
    total: float = field(np.float64)  # Of the values for the seat that decides here.
    visits: int = field(np.int32)
    first: int = field(np.int32)  # Its first edge.
    next: int = field(np.int32)  # Another node that the same edge has led to.
    seat: int = field(np.int32)  # Who decides here, which tells it from those.


class Edge(Record):
    total: float = field(np.float64)  # Of the values for the seat that chose it.
    visits: int = field(np.int32)
    available: int = field(np.int32)
    prior: float = field(np.float32)
    action: int = field(np.int32)
    next: int = field(np.int32)  # The node's next edge.
    child: int = field(np.int32)  # The first node that it has led to.


class Search(Record):
    """One thread's tree. A full tree stops growing, and the search goes on."""

    nodes: int = field(np.int64)  # The addresses of the two pools.
    edges: int = field(np.int64)
    node_room: int = field(np.int64)
    edge_room: int = field(np.int64)
    nodes_used: int = field(np.int64)
    edges_used: int = field(np.int64)
    root: int = field(np.int64)
    world: int = field(np.int64)  # Room for the position that a simulation plays on.
    visits: int = field(np.int64)  # The answer: float32 by action.
    totals: int = field(np.int64)  # float64 by action and seat, of this decision's simulations.

    sims: int = field(np.int64)
    nanoseconds: int = field(np.int64)  # Or 0, for no limit.
    clock: int = field(np.int64)  # A C function that writes the time at an address.
    halt: int = field(np.int64)  # An int64 that another thread sets to end the search.
    deadline: int = field(np.int64)
    simulations: int = field(np.int64)  # Made for this decision.
    decisions: int = field(np.int64)  # Played in them.

    values: Array = field(np.float64, MAX_SEATS)  # How the present simulation ended, by seat.
    depth: int = field(np.int64)
    path: Array = field(np.int32, MAX_DEPTH, 3)  # Its steps in the tree: node, edge and seat.


class Instant(Record):
    nanoseconds: int = field(np.int64)


@inline_kernel
def node_at(m: Search, index: int) -> Node:
    return row(Node, m.nodes, index)


@inline_kernel
def edge_at(m: Search, index: int) -> Edge:
    return row(Edge, m.edges, index)


@kernel
def now(m: Search) -> int:
    instant = local(Instant)
    call_c(m.clock, instant, 0)
    return instant.nanoseconds


@kernel
def new_tree(m: Search) -> None:
    m.nodes_used = m.edges_used = 1
    edge_at(m, NONE).child = NONE
    m.root = node_after(m, NONE, 0)


@kernel
def begin(m: Search, game: Calls, s: Header) -> None:
    """Start to spend one decision's budget."""
    m.simulations = m.decisions = m.depth = 0
    m.deadline = now(m) + m.nanoseconds if m.nanoseconds else 0
    clear(array_at(np.float64, m.totals, game.actions * s.players))


@inline_kernel
def has_budget(m: Search) -> bool:
    if m.simulations == 0:
        return True
    if m.simulations >= m.sims or array_at(np.int64, m.halt, 1)[0] != 0:
        return False
    return m.nanoseconds == 0 or m.simulations % SIMS_PER_CLOCK_READ != 0 or now(m) < m.deadline


@inline_kernel
def node_after(m: Search, parent: int, seat: int) -> int:
    """The node of a seat below an edge. It is added if need be; NONE if there is no room."""
    edge = edge_at(m, parent)
    index = edge.child
    while index != NONE and node_at(m, index).seat != seat:
        index = node_at(m, index).next
    if index != NONE or m.nodes_used == m.node_room:
        return index
    node = node_at(m, m.nodes_used)
    clear(node)
    node.seat, node.next, edge.child = seat, edge.child, m.nodes_used
    m.nodes_used += 1
    return edge.child


@inline_kernel
def can_enter(m: Search, s: Header, index: int) -> bool:
    """Whether the walk can take one more step in the tree, with room for all its edges."""
    return index != NONE and m.depth < MAX_DEPTH and m.edges_used + s.choices <= m.edge_room


@inline_kernel
def add_edge(m: Search, node: Node, action: int, prior: float) -> int:
    edge = edge_at(m, m.edges_used)
    clear(edge)
    edge.action, edge.prior, edge.next, node.first = action, prior, node.first, m.edges_used
    node.known[action >> 6] |= 1 << (action & 63)
    m.edges_used += 1
    return node.first


@inline_kernel
def descend(m: Search, node: int, edge: int, seat: int) -> None:
    step = m.path[m.depth]
    step[0], step[1], step[2] = node, edge, seat
    m.depth += 1
    m.decisions += 1


@inline_kernel
def evaluate_terminal(m: Search, game: Calls, table: int) -> None:
    """Value a finished game by its wins."""
    outcome = local(Outcome)
    call(game.outcome, m.world, table, outcome)
    for seat in range(MAX_SEATS):
        m.values[seat] = outcome.wins[seat]


@inline_kernel
def report_values(m: Search, players: int) -> None:
    """Add a simulation's values to the answer's totals."""
    totals = array_at(np.float64, m.totals + 8 * players * edge_at(m, m.path[0, 1]).action, players)
    for seat in range(players):
        totals[seat] += m.values[seat]


@inline_kernel
def back_up(m: Search) -> None:
    """End a simulation: each step of its path gets the value for the seat that took it."""
    for step in range(m.depth):
        node, edge = node_at(m, m.path[step, 0]), edge_at(m, m.path[step, 1])
        value = m.values[m.path[step, 2]]
        node.visits += 1
        node.total += value
        edge.visits += 1
        edge.total += value
    m.simulations += 1
    m.depth = 0


@kernel
def most_visited(m: Search, game: Calls, s: Header) -> int:
    """Write the root's visits, and return the action with the most; then with the best value."""
    visits = array_at(np.float32, m.visits, game.actions)
    clear(visits)
    best, most, total = -1, -1, 0.0
    index = node_at(m, m.root).first
    while index != NONE:
        edge = edge_at(m, index)
        if is_legal(s, edge.action):
            visits[edge.action] = edge.visits
            if edge.visits > most or (edge.visits == most and edge.total > total):
                best, most, total = edge.action, edge.visits, edge.total
        index = edge.next
    return best
