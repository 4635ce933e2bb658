"""The kernels of `mcts`: PUCT, with a game's heuristic for its priors, playouts and evaluation.

A world is one determinization of the root: a guess at the hidden cards and at all future chance.
"""

from __future__ import annotations

import math

import numpy as np

from pangaia_agents.heuristics import Ratings, Values
from pangaia_agents.search import tree
from pangaia_agents.search.tree import NONE, Node, Search, edge_at, node_at
from pangaia_agents.yardsticks.heuristic import best_rated
from pangaia_sim.core.chance import key_of, uniform, word
from pangaia_sim.core.compiled.bits import but_lowest, each
from pangaia_sim.core.compiled.jit import entry, inline_kernel, kernel
from pangaia_sim.core.compiled.memory import (
    address_of,
    array_at,
    at,
    call,
    clear,
    copy_bytes,
    local,
    row,
)
from pangaia_sim.core.contract import MAX_SEATS, Header
from pangaia_sim.core.engine import Calls, apply, determinize, is_legal
from pangaia_sim.core.records import Array, field

JITTER = 1e-3  # Enough to break ties between priors at random.
PRIOR_STEP = 0.35  # How far the ratings of another world move a prior.
LEAST_DEVIATION = 1e-5
WORLDS = 1 << 16  # A paired search keeps so many baselines, and then starts its worlds again.


class Memory(Search):
    rate: int = field(np.int64)  # The addresses of the heuristic's two entries, and its weights.
    evaluate: int = field(np.int64)
    weights: int = field(np.int64)
    last: int = field(np.int64)  # Room for the position of the last decision.

    # The options, which `mcts.KNOBS` describes.
    exploration: float = field(np.float64)
    temperature: float = field(np.float64)
    floor: float = field(np.float64)
    playout: int = field(np.int64)
    turns: int = field(np.int64)
    rounds: int = field(np.int64)
    cut: int = field(np.int64)
    grow: int = field(np.int64)
    glance: int = field(np.int64)
    flat: int = field(np.int64)
    paired: int = field(np.int64)

    glanced: int = field(np.int64)  # Whether this playout has been evaluated on its way,
    early: Array = field(np.float32, MAX_SEATS)  # and the `Values` that it had there.
    deep: int = field(np.int64)  # Whether this decision's tree may grow below its root.
    baselines: int = field(np.int64)  # The address of each world's first `Values`.
    worlds_met: int = field(np.int64)

    # Over all of this tree's simulations, by seat. Exploration is in units of their deviation.
    samples: int = field(np.int64)
    sums: Array = field(np.float64, MAX_SEATS)
    squares: Array = field(np.float64, MAX_SEATS)
    deviation: Array = field(np.float64, MAX_SEATS)


@inline_kernel
def decay(gap: float) -> float:
    """Nearly exp(-gap) for a gap of 0 or more, but quicker, and with a longer tail."""
    x = 1.0 + min(gap, 100.0) / 16.0
    x *= x
    x *= x
    x *= x
    return 1.0 / (x * x)


@kernel
def set_priors(
    m: Memory, game: Calls, node: Node, s: Header, table: int, share: float, stream: Array
) -> None:
    """Move a node's priors by `share` of the way to the softmax of the ratings; add new edges."""
    ratings = local(Ratings).of
    call(m.rate, s, table, m.weights, ratings)
    top, total = ratings[best_rated(game, s, ratings, stream)], 0.0
    sharpness = 1.0 / m.temperature
    for i in range(game.words):
        for bit in each(s.legal[i]):
            action = 64 * i + bit
            weight = decay((top - ratings[action]) * sharpness) * (1 + JITTER * uniform(stream, 0))
            ratings[action] = weight
            total += weight
    scale, floor = (1 - m.floor) / total, m.floor / s.choices
    index = node.first
    while index != NONE:
        edge = edge_at(m, index)
        if is_legal(s, edge.action):
            edge.prior += share * (ratings[edge.action] * scale + floor - edge.prior)
        index = edge.next
    for i in range(game.words):
        for bit in each(s.legal[i] & ~node.known[i]):
            action = 64 * i + bit
            tree.add_edge(m, node, action, ratings[action] * scale + floor)


@inline_kernel
def needs_rating(game: Calls, node: Node, s: Header) -> bool:
    """For new actions; and whenever visits double, so that no one world's secrets set a prior."""
    new = 0
    for i in range(game.words):
        new |= s.legal[i] & ~node.known[i]
    return new != 0 or (node.visits >= 4 and but_lowest(node.visits) == 0)


@inline_kernel
def select(m: Memory, place: int, s: Header) -> int:
    """Step along the legal edge with the highest PUCT bound.

    Each edge counts its node's mean value as one extra visit, so an untried one has that value.
    """
    node = node_at(m, place)
    mean, c_puct = node.total / max(node.visits, 1), m.exploration * m.deviation[s.player]
    best, top, index = NONE, -math.inf, node.first
    while index != NONE:
        edge = edge_at(m, index)
        if is_legal(s, edge.action):
            edge.available += 1
            bonus = c_puct * edge.prior * math.sqrt(edge.available)
            bound = (edge.total + mean + bonus) / (1 + edge.visits)
            if best == NONE or bound > top:
                best, top = index, bound
        index = edge.next
    tree.descend(m, place, best, s.player)
    return best


@inline_kernel
def select_below(m: Memory, game: Calls, parent: int, table: int, stream: Array) -> int:
    """Take the next step in the tree after an edge, or return NONE if there is no room for it."""
    s = at(Header, m.world)
    place = tree.node_after(m, parent, s.player)
    if not tree.can_enter(m, s, place):
        return NONE
    if needs_rating(game, node_at(m, place), s):
        set_priors(m, game, node_at(m, place), s, table, PRIOR_STEP, stream)
    return select(m, place, s)


@inline_kernel
def descend_and_play_out(
    m: Memory, game: Calls, edge: int, horizon: int, table: int, stream: Array
) -> None:
    """Play from a root's edge down the tree, and from the first new edge on by the heuristic."""
    s, ratings = at(Header, m.world), local(Ratings).of
    action, playing_out = edge_at(m, edge).action, edge_at(m, edge).visits == 0 or not m.deep
    steps = turns = m.glanced = 0
    while True:
        mover, played = s.player, s.round
        apply(game, m.world, table, action)
        if s.over or (m.cut and s.round >= horizon):
            return
        if playing_out:
            turns += s.player != mover or s.round != played
            if steps >= m.playout or (turns >= m.turns and s.round >= horizon):
                return
            steps += 1
            if turns == m.glance > 0 and not m.glanced:
                call(m.evaluate, s, table, m.weights, m.early)
                m.glanced = 1
        in_tree = m.deep and edge != NONE and steps <= m.grow
        edge = select_below(m, game, edge, table, stream) if in_tree else NONE
        if edge != NONE:
            action = edge_at(m, edge).action
            playing_out |= edge_at(m, edge).visits == 0
        else:
            call(m.rate, s, table, m.weights, ratings)
            action, playing_out = best_rated(game, s, ratings, stream), True
            m.decisions += 1


@inline_kernel
def evaluate_leaf(m: Memory, game: Calls, table: int) -> None:
    s, values = at(Header, m.world), local(Values)
    if s.over:
        tree.evaluate_terminal(m, game, table)
        m.deep = 1
        return
    call(m.evaluate, s, table, m.weights, values)
    for seat in range(s.players):
        m.values[seat] = (values.of[seat] + m.early[seat]) / 2 if m.glanced else values.of[seat]


@inline_kernel
def subtract_baseline(m: Memory, world: int, players: int) -> None:
    """Take off the value of this world's first simulation, and with it the world's luck."""
    baseline = row(Values, m.baselines, world).of
    for seat in range(players):
        if world == m.worlds_met:
            baseline[seat] = m.values[seat]
        m.values[seat] -= baseline[seat]
    m.worlds_met = max(m.worlds_met, world + 1)


@inline_kernel
def update_deviation(m: Memory, players: int) -> None:
    m.samples += 1
    for seat in range(players):
        m.sums[seat] += m.values[seat]
        m.squares[seat] += m.values[seat] * m.values[seat]
        mean = m.sums[seat] / m.samples
        m.deviation[seat] = math.sqrt(max(m.squares[seat] / m.samples - mean * mean, 0.0))
        m.deviation[seat] += LEAST_DEVIATION


@kernel
def simulate(m: Memory, game: Calls, root: Header, table: int, worlds: int, stream: Array) -> None:
    edge = select(m, m.root, root)
    # Each action's nth visit meets the same world, so that luck cancels between them.
    world = edge_at(m, edge).visits % WORLDS if m.paired else edge_at(m, edge).visits
    determinize(game, m.world, address_of(root), table, root.player, key_of(worlds, world))
    descend_and_play_out(m, game, edge, root.round + m.rounds, table, stream)
    evaluate_leaf(m, game, table)
    tree.report_values(m, root.players)
    if m.paired:
        subtract_baseline(m, world, root.players)
    update_deviation(m, root.players)
    tree.back_up(m)


@inline_kernel
def chance_checksum(game: Calls, position: int) -> int:
    """A number that changes whenever a position draws."""
    streams, total = array_at(np.int64, position + game.chance_offset, game.chance_streams), 0
    for source in range(len(streams)):
        total ^= streams[source]
    return total


@kernel
def reused_root(m: Memory, game: Calls, s: Header, table: int, previous: int) -> int:
    """The node that the seat's last action led to, unless chance had a say or room is short."""
    crowded = 2 * m.nodes_used > m.node_room or 2 * m.edges_used > m.edge_room
    if previous < 0 or m.root == NONE or crowded or not is_legal(at(Header, m.last), previous):
        return NONE
    before = chance_checksum(game, m.last)
    apply(game, m.last, table, previous)
    if chance_checksum(game, m.last) != before:
        return NONE
    index = node_at(m, m.root).first
    while edge_at(m, index).action != previous:  # Each action that was legal has an edge.
        index = edge_at(m, index).next
    return tree.node_after(m, index, s.player)


@entry
def choose(m: Memory, game: Calls, s: Header, table: int, stream_at: int, previous: int) -> int:
    stream = array_at(np.int64, stream_at, 1)
    m.root = NONE if m.paired else reused_root(m, game, s, table, previous)
    m.deep, m.worlds_met = not m.flat, 0
    if m.root == NONE:
        tree.new_tree(m)
        m.samples = 0
        clear(m.sums)
        clear(m.squares)
        for seat in range(MAX_SEATS):
            m.deviation[seat] = LEAST_DEVIATION
    copy_bytes(m.last, s, game.position_size)
    tree.begin(m, game, s)
    set_priors(m, game, node_at(m, m.root), s, table, 1.0, stream)
    worlds = word(stream, 0)
    while tree.has_budget(m):
        simulate(m, game, s, table, worlds, stream)
    return tree.most_visited(m, game, s)
