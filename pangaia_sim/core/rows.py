"""The kernels of a `Batch`: each does one thing to every row."""

from __future__ import annotations

import numpy as np

from pangaia_sim.core.chance import deal_of
from pangaia_sim.core.compiled.jit import entry, inline_kernel, kernel
from pangaia_sim.core.compiled.memory import array_at, at, call, row
from pangaia_sim.core.compiled.prefetch import prefetch
from pangaia_sim.core.contract import Header, Outcome
from pangaia_sim.core.engine import Calls, apply, is_legal, start, write_mask
from pangaia_sim.core.records import Record, field

ALL_LEGAL = -1


class Rows(Record):
    """Where a batch lies."""

    positions: int = field(np.int64)
    tables: int = field(np.int64)
    n: int = field(np.int64)


@inline_kernel
def place(game: Calls, rows: Rows, i: int) -> tuple[int, int]:
    """The addresses of a row's position and table."""
    return rows.positions + i * game.position_size, rows.tables + i * game.table_size


@inline_kernel
def number(numbers: int, i: int) -> int:
    """Item `i` of the int64 array at an address."""
    return array_at(np.int64, numbers, i + 1)[i]


@entry
def fill_deals(seed: int, first: int, n: int, per_deal: int, out: int) -> int:
    deals = array_at(np.int64, out, n)
    for i in range(n):
        deals[i] = deal_of(seed, (first + i) // per_deal)
    return 0


@entry
def deal_rows(game: Calls, rows: Rows, players: int, deals: int) -> int:
    for i in range(rows.n):
        position, table = place(game, rows, i)
        start(game, position, table, players, number(deals, i))
    return 0


@kernel
def _first_illegal(game: Calls, rows: Rows, actions: int, lenient: int) -> int:
    for i in range(rows.n):
        s, action = at(Header, place(game, rows, i)[0]), number(actions, i)
        if not ((0 <= action < game.actions and (lenient != 0 or is_legal(s, action))) or s.over):
            return i
    return ALL_LEGAL


@entry
def first_illegal(game: Calls, rows: Rows, actions: int, lenient: int) -> int:
    """The first live row whose action is unknown or, unless `lenient`, illegal; or `ALL_LEGAL`."""
    return _first_illegal(game, rows, actions, lenient)


@inline_kernel
def prefetch_game(game: Calls, rows: Rows, i: int) -> None:
    """The caller's own work has driven a row out of the nearest caches since its last step."""
    position, table = place(game, rows, i)
    prefetch(position, game.position_size)
    prefetch(table, game.table_size)


@entry
def apply_rows(game: Calls, rows: Rows, actions: int) -> int:
    """Play all the actions, or none if there is a `first_illegal`, which is returned."""
    illegal = _first_illegal(game, rows, actions, 0)
    for i in range(rows.n if illegal == ALL_LEGAL else 0):
        prefetch_game(game, rows, i + 4)
        position, table = place(game, rows, i)
        if not at(Header, position).over:
            apply(game, position, table, number(actions, i))
    return illegal


@entry
def observe_rows(game: Calls, rows: Rows, observe: int, size: int, seats: int, out: int) -> int:
    for i in range(rows.n):
        position, table = place(game, rows, i)
        call(observe, position, table, number(seats, i), out + i * size)
    return 0


@entry
def mask_rows(game: Calls, rows: Rows, out: int) -> int:
    for i in range(rows.n):
        mask = array_at(np.int8, out + i * game.actions, game.actions)
        write_mask(game, at(Header, place(game, rows, i)[0]), mask)
    return 0


@entry
def resample_rows(game: Calls, rows: Rows, seats: int, seeds: int) -> int:
    for i in range(rows.n):
        position, table = place(game, rows, i)
        call(game.resample, position, table, number(seats, i), number(seeds, i))
    return 0


@entry
def judge_rows(game: Calls, rows: Rows, out: int) -> int:
    for i in range(rows.n):
        position, table = place(game, rows, i)
        call(game.outcome, position, table, row(Outcome, out, i))
    return 0
