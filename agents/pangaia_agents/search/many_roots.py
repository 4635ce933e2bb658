"""Kernels for many roots at once: an evaluator, or puct.py between a caller's evaluations."""

from __future__ import annotations

import numpy as np

from pangaia_agents.search import puct
from pangaia_agents.search.puct import DONE, Memory
from pangaia_sim.core.compiled.jit import entry, inline_kernel
from pangaia_sim.core.compiled.memory import array_at, at, call, copy_bytes, local
from pangaia_sim.core.contract import Header, Outcome
from pangaia_sim.core.engine import Calls, write_mask
from pangaia_sim.core.evaluation import Evaluation
from pangaia_sim.core.records import Record, field
from pangaia_sim.core.rows import Rows, number, place

EVALUATION_SIZE = Evaluation.dtype.itemsize


class Exchange(Record):
    """Mostly addresses of arrays. From `asking` on, they have a row for each search that waits."""

    observe: int = field(np.int64)  # The entry that writes an observation,
    size: int = field(np.int64)  # of so many bytes.
    searches: int = field(np.int64)  # int64 by root: the address of its `Memory`.
    asking: int = field(np.int64)  # int64: its root.
    observations: int = field(np.int64)
    masks: int = field(np.int64)
    priors: int = field(np.int64)  # float32 by action.
    chances: int = field(np.int64)  # float32 by seat, counted from the seat to move.


@inline_kernel
def _ask(game: Calls, x: Exchange, row: int, root: int, m: Memory, table: int) -> None:
    s = at(Header, m.world)
    array_at(np.int64, x.asking, row + 1)[row] = root
    call(x.observe, s, table, s.player, x.observations + row * x.size)
    write_mask(game, s, array_at(np.int8, x.masks + row * game.actions, game.actions))


@entry
def begin(game: Calls, x: Exchange, roots: Rows, seeds: int) -> int:
    """Start a search in each live root, and return how many wait."""
    waiting = 0
    for root in range(roots.n):
        position, table = place(game, roots, root)
        if not at(Header, position).over:
            m = at(Memory, number(x.searches, root))
            puct.begin(m, game, at(Header, position), number(seeds, root), False)
            _ask(game, x, waiting, root, m, table)
            waiting += 1
    return waiting


@entry
def answer(game: Calls, x: Exchange, roots: Rows, asked: int) -> int:
    """Give the waiting searches their evaluations, and return how many wait again."""
    out, outcome, waiting = local(Evaluation), local(Outcome), 0
    out.doubt = 0
    for row in range(asked):
        root = number(x.asking, row)
        m, table = at(Memory, number(x.searches, root)), place(game, roots, root)[1]
        s = at(Header, m.world)
        chances = array_at(np.float32, x.chances + 4 * row * s.players, s.players)
        copy_bytes(out.priors, x.priors + 4 * row * game.actions, 4 * game.actions)
        for after in range(s.players):
            seat = (s.player + after) % s.players
            out.wins[seat] = out.values[seat] = chances[after]
        puct.resume(m, game, table, out)
        while m.waiting != DONE and s.over:
            call(game.outcome, s, table, outcome)
            for seat in range(s.players):
                out.wins[seat] = out.values[seat] = outcome.wins[seat]
            puct.resume(m, game, table, out)
        if m.waiting != DONE:
            _ask(game, x, waiting, root, m, table)
            waiting += 1
    return waiting


@entry
def assess(game: Calls, roots: Rows, evaluate: int, evaluator: int, out: int) -> int:
    """Fill an `Evaluation` for each root."""
    for root in range(roots.n):
        position, table = place(game, roots, root)
        call(evaluate, evaluator, game, position, table, out + root * EVALUATION_SIZE)
    return 0
