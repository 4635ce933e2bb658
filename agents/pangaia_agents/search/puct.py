"""The search of `net`: information-set PUCT with an evaluator that it is given.

Each simulation plays in a new determinization. A node stands for what the seat to move knows, not
for a series of actions, so a draw or a rival's secret leads to a node with priors of its own, and
two orders of the same steps meet in one. A simulation ends only where the root's seat is to move,
so that every value takes in what that seat knows.
"""

from __future__ import annotations

import math

import numpy as np

from pangaia_agents.search import tree
from pangaia_agents.search.tree import MAX_DEPTH, NONE, Search, edge_at, node_at
from pangaia_sim.core.chance import key_of, word
from pangaia_sim.core.compiled.bits import each
from pangaia_sim.core.compiled.jit import entry, inline_kernel, kernel
from pangaia_sim.core.compiled.memory import address_of, array_at, at, call, clear, local
from pangaia_sim.core.contract import MAX_ACTIONS, Header
from pangaia_sim.core.engine import Calls, apply, determinize
from pangaia_sim.core.evaluation import Evaluation
from pangaia_sim.core.hashes import position_hash
from pangaia_sim.core.records import Array, field

WORLDS = 1 << 16  # An action meets so many, and then the same again.
MAX_STEPS = 2000  # In one simulation, should the root's seat never move again.
SURE = 0.99  # An action with more of the prior is played without a search.
CAUTION = 0.02  # In shares of a win: see `_best_at_root`.


class Memory(Search):
    evaluate: int = field(np.int64)  # The addresses of the evaluator's entry, and of its memory.
    evaluator: int = field(np.int64)
    known: int = field(np.int64)  # Room for a position with its secrets left out.
    keys: int = field(np.int64)  # int64 by node.
    slots: int = field(np.int64)  # An open-addressed table of int32 nodes; `Node.next` points back.
    slot_mask: int = field(np.int64)
    baselines: int = field(np.int64)  # float32 by world: the first value found in it.
    worlds_met: int = field(np.int64)

    exploration: float = field(np.float64)
    turns: int = field(np.int64)
    thorough: int = field(np.int64)  # Whether to try every action, and spend the whole budget.

    # At the root, by action, for this decision. A gain counts against its world's baseline.
    priors: Array = field(np.float32, MAX_ACTIONS)
    gains: Array = field(np.float64, MAX_ACTIONS)


@inline_kernel
def _key(m: Memory, game: Calls, table: int) -> int:
    """Positions that the mover cannot tell apart give the same determinization, so hash one."""
    determinize(game, m.known, m.world, table, at(Header, m.world).player, 0)
    return position_hash(game, m.known)


@inline_kernel
def _find(m: Memory, key: int) -> tuple[int, int]:
    """Return a key's node or NONE, and its slot. A slot that no node points back to is free."""
    slots, keys = (
        array_at(np.int32, m.slots, m.slot_mask + 1),
        array_at(np.int64, m.keys, m.node_room),
    )
    slot = key & m.slot_mask
    while 0 < slots[slot] < m.nodes_used and node_at(m, slots[slot]).next == slot:
        if keys[slots[slot]] == key:
            return int(slots[slot]), slot
        slot = (slot + 1) & m.slot_mask
    return NONE, slot


@inline_kernel
def _flatten(game: Calls, s: Header, priors: Array) -> None:
    """Take the priors' square roots: a trained policy is surer than a search should be."""
    total = 0.0
    for part in range(game.words):
        for member in each(s.legal[part]):
            priors[64 * part + member] = math.sqrt(priors[64 * part + member])
            total += priors[64 * part + member]
    for part in range(game.words):
        for member in each(s.legal[part]):
            priors[64 * part + member] /= total


@kernel
def _add_node(m: Memory, game: Calls, key: int, slot: int, priors: Array) -> int:
    s, index = at(Header, m.world), m.nodes_used
    if index == m.node_room or m.edges_used + s.choices > m.edge_room:
        return NONE
    node, m.nodes_used = node_at(m, index), index + 1
    clear(node)
    node.next = slot
    array_at(np.int32, m.slots, slot + 1)[slot] = index
    array_at(np.int64, m.keys, index + 1)[index] = key
    _flatten(game, s, priors)
    for part in range(game.words):
        for member in each(s.legal[part]):
            tree.add_edge(m, node, 64 * part + member, priors[64 * part + member])
    return index


@inline_kernel
def likeliest(game: Calls, s: Header, priors: Array) -> int:
    best = -1
    for part in range(game.words):
        for member in each(s.legal[part]):
            action = 64 * part + member
            best = action if best < 0 or priors[action] > priors[best] else best
    return best


@inline_kernel
def _select(m: Memory, place: int, seat: int) -> int:
    """Step along the edge with the highest PUCT bound. Each starts from its node's mean."""
    node = node_at(m, place)
    mean, urge = node.total / max(node.visits, 1), m.exploration * math.sqrt(node.visits + 1.0)
    best, top, index = NONE, -math.inf, node.first
    while index != NONE:
        edge = edge_at(m, index)
        bound = (edge.total + mean + urge * edge.prior) / (1 + edge.visits)
        if best == NONE or bound > top:
            best, top = index, bound
        index = edge.next
    tree.descend(m, place, best, seat)
    return edge_at(m, best).action


@kernel
def _play_on(m: Memory, game: Calls, table: int, seat: int, action: int, out: Evaluation) -> None:
    """Play until a new position of the seat's, once the turn has come back to it often enough."""
    s, turns = at(Header, m.world), 0
    for _ in range(MAX_STEPS):
        mover, played = s.player, s.round
        apply(game, m.world, table, action)
        if s.over:
            break
        turns += s.player == seat and (mover != seat or s.round != played)
        key = _key(m, game, table)
        place, slot = _find(m, key)
        if place == NONE or m.depth == MAX_DEPTH:
            call(m.evaluate, m.evaluator, game, s, table, out)
            place = _add_node(m, game, key, slot, out.priors) if m.depth < MAX_DEPTH else NONE
            if s.player == seat and turns >= m.turns:
                return
        action = likeliest(game, s, out.priors) if place == NONE else _select(m, place, s.player)
    call(m.evaluate, m.evaluator, game, s, table, out)


@inline_kernel
def _select_at_root(m: Memory, game: Calls, s: Header) -> int:
    visits, best, top = array_at(np.float32, m.visits, game.actions), -1, -math.inf
    urge = m.exploration * math.sqrt(m.simulations + 1.0)
    for part in range(game.words):
        for member in each(s.legal[part]):
            action = 64 * part + member
            bound = (m.gains[action] + urge * m.priors[action]) / (1 + visits[action])
            bound += 1000.0 * (m.thorough and visits[action] == 0)
            if best < 0 or bound > top:
                best, top = action, bound
    return best


@inline_kernel
def _best_at_root(m: Memory, game: Calls, s: Header) -> int:
    """The best mean gain, less a doubt that grows as the prior and the visits shrink."""
    visits, best, top = array_at(np.float32, m.visits, game.actions), -1, -math.inf
    for part in range(game.words):
        for member in each(s.legal[part]):
            action = 64 * part + member
            doubt = CAUTION / math.sqrt(math.sqrt(m.priors[action]) * (1 + visits[action]))
            merit = m.gains[action] / (1 + visits[action]) - doubt
            if best < 0 or merit > top:
                best, top = action, merit
    return best


@kernel
def _simulate(m: Memory, game: Calls, root: Header, table: int, worlds: int) -> None:
    """Each action's nth visit meets the same world, so that luck cancels between them."""
    action, out, visits = (
        _select_at_root(m, game, root),
        local(Evaluation),
        array_at(np.float32, m.visits, game.actions),
    )
    world, players = int(visits[action]) % WORLDS, root.players
    determinize(game, m.world, address_of(root), table, root.player, key_of(worlds, world))
    _play_on(m, game, table, root.player, action, out)
    totals = array_at(np.float64, m.totals + 8 * players * action, players)
    for seat in range(players):
        totals[seat] += out.wins[seat]
        m.values[seat] = out.values[seat]
    baselines = array_at(np.float32, m.baselines, world + 1)
    if world == m.worlds_met:
        baselines[world], m.worlds_met = out.values[root.player], world + 1
    m.gains[action] += out.values[root.player] - baselines[world]
    visits[action] += 1
    tree.back_up(m)


@entry
def choose(m: Memory, game: Calls, s: Header, table: int, stream_at: int, previous: int) -> int:
    out = local(Evaluation)
    tree.begin(m, game, s)
    call(m.evaluate, m.evaluator, game, s, table, out)
    action = likeliest(game, s, out.priors)
    if previous < 0 or 2 * m.nodes_used > m.node_room or 2 * m.edges_used > m.edge_room:
        m.nodes_used = m.edges_used = 1
    visits = array_at(np.float32, m.visits, game.actions)
    clear(visits)
    if not m.thorough and (m.sims == 0 or out.priors[action] > SURE):
        visits[action] = 1
        return action
    _flatten(game, s, out.priors)
    for part in range(game.words):
        for member in each(s.legal[part]):
            m.priors[64 * part + member], m.gains[64 * part + member] = (
                out.priors[64 * part + member],
                0,
            )
    worlds, m.worlds_met = word(array_at(np.int64, stream_at, 1), 0), 0
    while tree.has_budget(m) or (m.thorough and m.simulations < s.choices):
        _simulate(m, game, s, table, worlds)
    return action if m.sims == 0 else _best_at_root(m, game, s)
