"""The search of `net`: information-set PUCT with an evaluator that it is given.

Each simulation plays in a new determinization. A node stands for what the seat to move knows, not
for a series of actions, so a draw or a rival's secret leads to a node with priors of its own, and
two orders of the same steps meet in one. A simulation ends only where the root's seat is to move,
so that every value takes in what that seat knows.

`resume` returns whenever it needs an evaluation, so one caller can serve many searches at once.
"""

from __future__ import annotations

import math

import numpy as np

from pangaia_agents.search import tree
from pangaia_agents.search.repetition import begins_turn
from pangaia_agents.search.root import Root, allow, best_action, next_action
from pangaia_agents.search.skill import soften
from pangaia_agents.search.tree import MAX_DEPTH, NONE, edge_at, node_at
from pangaia_sim.core.chance import key_of, uniform, word
from pangaia_sim.core.compiled.bits import each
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
from pangaia_sim.core.contract import Header
from pangaia_sim.core.engine import Calls, apply, determinize
from pangaia_sim.core.evaluation import Evaluation, sampled
from pangaia_sim.core.hashes import position_hash
from pangaia_sim.core.records import Array, field
from pangaia_sim.core.seats import Past

WORLDS = 1 << 16  # An action meets so many, and then the same again.
MAX_STEPS = 2000  # In one simulation, should the root's seat never move again.
# Why a search waits for the evaluation of its world, if it does.
DONE, AT_ROOT, AT_NODE, AT_END = range(4)
NO_ACTION = -1


class Memory(Root):
    evaluate: int = field(np.int64)  # The addresses of the evaluator's entry, and of its memory.
    evaluator: int = field(np.int64)
    known: int = field(np.int64)  # Room for a position with its secrets left out.
    keys: int = field(np.int64)  # int64 by node.
    slots: int = field(np.int64)  # An open-addressed table of int32 nodes; `Node.next` points back.
    slot_mask: int = field(np.int64)
    baselines: int = field(np.int64)  # float32 by world: what its values count from.
    worlds_met: int = field(np.int64)

    turns: int = field(np.int64)
    flatten: int = field(np.int64)  # Whether to use the priors' square roots.
    temperature: float = field(np.float64)  # Above 0, it errs as skill.py says, with no search.
    pasts: int = field(np.int64)  # A `Past` by seat, or 0 if the game cannot stall;
    describe: int = field(np.int64)  # and the entry of its features.

    waiting: int = field(np.int64)
    origin: int = field(np.int64)  # The address of the root's position.
    seed: int = field(np.int64)  # Of this decision's worlds.
    tree_seed: int = field(np.int64)  # That of the decision which began the tree.
    action: int = field(np.int64)  # The one that this simulation tries at the root; then the best.
    steps: int = field(np.int64)  # In this simulation,
    returns: int = field(np.int64)  # and how often the turn has come back to the root's seat.
    key: int = field(np.int64)  # Of the position that waits to become a node,
    slot: int = field(np.int64)  # and its place in `slots`.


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
    total = 0.0
    for part in range(game.words):
        for member in each(s.legal[part]):
            priors[64 * part + member] = math.sqrt(priors[64 * part + member])
            total += priors[64 * part + member]
    for part in range(game.words):
        for member in each(s.legal[part]):
            priors[64 * part + member] /= total


@kernel
def _add_node(m: Memory, game: Calls, priors: Array) -> int:
    s, index, slot = at(Header, m.world), m.nodes_used, m.slot
    if index == m.node_room or m.edges_used + s.choices > m.edge_room:
        return NONE
    node, m.nodes_used = node_at(m, index), index + 1
    clear(node)
    node.next = slot
    array_at(np.int32, m.slots, slot + 1)[slot] = index
    array_at(np.int64, m.keys, index + 1)[index] = m.key
    if m.flatten:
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
    """Step along the edge with the highest PUCT bound. Each starts from its node's mean.

    A guided search only follows the priors, since trying worse moves below an action would count
    against it, and most against the actions that were tried most.
    """
    node = node_at(m, place)
    mean, urge = node.total / max(node.visits, 1), m.exploration * math.sqrt(node.visits + 1.0)
    best, top, index = NONE, -math.inf, node.first
    while index != NONE:
        edge = edge_at(m, index)
        bound = (edge.total + mean + urge * edge.prior) / (1 + edge.visits)
        bound = edge.prior if m.guided else bound
        if best == NONE or bound > top:
            best, top = index, bound
        index = edge.next
    tree.descend(m, place, best, seat)
    return edge_at(m, best).action


@kernel
def _play_on(m: Memory, game: Calls, table: int, action: int) -> int:
    """Play down the tree to a position that it lacks, and return why that must be evaluated."""
    s, seat = at(Header, m.world), at(Header, m.origin).player
    while True:
        mover, played = s.player, s.round
        apply(game, m.world, table, action)
        m.steps += 1
        if s.over or m.steps == MAX_STEPS:
            return AT_END
        m.returns += s.player == seat and (mover != seat or s.round != played)
        if m.guided and s.player == seat and m.returns >= m.turns:
            return AT_END
        m.key = _key(m, game, table)
        place, m.slot = _find(m, m.key)
        if place == NONE or m.depth == MAX_DEPTH:
            return AT_NODE
        action = _select(m, place, s.player)


@inline_kernel
def _expand(m: Memory, game: Calls, priors: Array) -> int:
    """Add the evaluated position to the tree. Return the next action, if there is to be one."""
    s = at(Header, m.world)
    place = _add_node(m, game, priors) if m.depth < MAX_DEPTH else NONE
    if s.player == at(Header, m.origin).player and m.returns >= m.turns:
        return NO_ACTION
    return likeliest(game, s, priors) if place == NONE else _select(m, place, s.player)


@inline_kernel
def _world_of(m: Memory, game: Calls) -> int:
    """Each action's nth visit meets the same world, so that luck cancels between them."""
    return int(array_at(np.float32, m.visits, game.actions)[m.action]) % WORLDS


@inline_kernel
def _begin_simulation(m: Memory, game: Calls, root: Header, table: int) -> int:
    m.action, m.steps, m.returns = next_action(m, game, root), 0, 0
    determinize(game, m.world, m.origin, table, root.player, key_of(m.seed, _world_of(m, game)))
    return m.action


@inline_kernel
def _end_simulation(m: Memory, game: Calls, root: Header, out: Evaluation) -> None:
    world, players = _world_of(m, game), root.players
    totals = array_at(np.float64, m.totals + 8 * players * m.action, players)
    for seat in range(players):
        totals[seat] += out.wins[seat]
        m.values[seat] = out.values[seat]
    baselines = array_at(np.float32, m.baselines, world + 1)
    visits = array_at(np.float32, m.visits, game.actions)
    if world == m.worlds_met:  # In a guided search, the first action there keeps its mean gain.
        kept = m.gains[m.action] / (1 + visits[m.action]) if m.guided else 0.0
        baselines[world], m.worlds_met = out.values[root.player] - kept, world + 1
    m.gains[m.action] += out.values[root.player] - baselines[world]
    visits[m.action] += 1
    tree.back_up(m)


@inline_kernel
def _open_root(m: Memory, game: Calls, root: Header, out: Evaluation) -> bool:
    """Take the root's priors, and say whether there is anything to search."""
    priors = out.priors
    m.action = likeliest(game, root, priors)
    visits = array_at(np.float32, m.visits, game.actions)
    clear(visits)
    if not allow(m, root, out, priors[m.action]):
        visits[m.action] = 1
        return False
    if m.guided:  # In the same worlds, the line that won the last decision is in the tree.
        m.seed = m.tree_seed
    if m.flatten:
        _flatten(game, root, priors)
    for part in range(game.words):
        for member in each(root.legal[part]):
            action = 64 * part + member
            m.priors[action], m.gains[action] = priors[action], 0
    return True


@kernel
def begin(m: Memory, game: Calls, root: Header, seed: int, keep_tree: bool) -> None:
    """Start a decision, which waits for the evaluation of `m.world`. The root must outlive it."""
    tree.begin(m, game, root)
    if not keep_tree or 2 * m.nodes_used > m.node_room or 2 * m.edges_used > m.edge_room:
        m.nodes_used = m.edges_used = 1
        m.tree_seed = seed
    copy_bytes(m.world, root, game.position_size)
    m.origin, m.seed, m.worlds_met, m.waiting = address_of(root), seed, 0, AT_ROOT


@kernel
def resume(m: Memory, game: Calls, table: int, out: Evaluation) -> None:
    """Take the evaluation of `m.world`, and search until another is needed, or to the end."""
    root, action = at(Header, m.origin), NO_ACTION
    if m.waiting == AT_ROOT and not _open_root(m, game, root, out):
        m.waiting = DONE
        return
    if m.waiting == AT_NODE:
        action = _expand(m, game, out.priors)
    if action == NO_ACTION:
        if m.waiting != AT_ROOT:
            _end_simulation(m, game, root, out)
        allowed = tree.has_budget(m) and m.simulations < max(m.allowance, 1.0)
        if not (allowed or (m.thorough and m.simulations < root.choices)):
            m.action = (
                likeliest(game, root, m.priors) if m.sims == 0 else best_action(m, game, root)
            )
            m.waiting = DONE
            return
        action = _begin_simulation(m, game, root, table)
    m.waiting = _play_on(m, game, table, action)


@inline_kernel
def _draw(m: Memory, game: Calls, s: Header, chances: Array, stream: Array) -> int:
    action = sampled(game, s, chances, uniform(stream, 0))
    clear(array_at(np.float32, m.visits, game.actions))
    array_at(np.float32, m.visits, game.actions)[action] = 1
    return action


@inline_kernel
def _vary(m: Memory, game: Calls, s: Header, table: int, stream: Array) -> int:
    """Draw an action in a turn that repeats an earlier one. Otherwise return NO_ACTION.

    Such a turn never opens with the likeliest action. If that did not help before, all its other
    decisions are drawn too.
    """
    past, out = row(Past, m.pasts, s.player), local(Evaluation)
    opens = begins_turn(past, m.describe, s, table)
    if past.repeats < (1 if opens else 2):
        return NO_ACTION
    call(m.evaluate, m.evaluator, game, s, table, out)
    if opens:
        out.priors[likeliest(game, s, out.priors)] = 0
    _flatten(game, s, out.priors)
    return _draw(m, game, s, out.priors, stream)


@entry
def choose(m: Memory, game: Calls, s: Header, table: int, stream_at: int, previous: int) -> int:
    out, stream = local(Evaluation), array_at(np.int64, stream_at, 1)
    out.doubt = 0  # An evaluator need not write it.
    begin(m, game, s, word(stream, 0), previous >= 0)
    if m.pasts != 0 and not m.thorough:
        action = _vary(m, game, s, table, stream)
        if action != NO_ACTION:
            return action
    while m.waiting != DONE:
        call(m.evaluate, m.evaluator, game, m.world, table, out)
        resume(m, game, table, out)
    if m.temperature > 0 and not m.thorough:
        soften(game, s, out.priors, m.temperature, False, out.priors)
        return _draw(m, game, s, out.priors, stream)
    return m.action
