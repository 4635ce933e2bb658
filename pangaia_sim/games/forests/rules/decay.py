"""Decay: a Tree loses one level, or all of them."""

from __future__ import annotations

from pangaia_sim.core.compiled.bits import bit
from pangaia_sim.core.compiled.jit import inline_kernel, kernel
from pangaia_sim.core.contract import emit
from pangaia_sim.core.hooks import happen, housed
from pangaia_sim.games.forests.hooks import Moment
from pangaia_sim.games.forests.names import Happening
from pangaia_sim.games.forests.rules.board import around
from pangaia_sim.games.forests.state import Position, Table


@inline_kernel
def tell_of_decay(s: Position, t: Table, seat: int, space: int) -> None:
    if housed(t) and seat < s.players:  # In solo, not of the Corrupted Spirit's Trees.
        happen(s, t, Moment.DECAY, seat, space, 0, 0)


@kernel
def decay(s: Position, t: Table, seat: int, space: int) -> bool:
    """Decay a Tree that has no Corrupted Treetop by one level. Return whether it is gone."""
    if s.level[space] == 1:
        remove_tree(s, t, seat, space)
        return True
    s.level[space] -= 1
    s.returning += 1
    emit(s, Happening.DECAYED, seat, space, s.level[space], 0)
    tell_of_decay(s, t, seat, space)
    return False


@kernel
def remove_tree(s: Position, t: Table, seat: int, space: int) -> None:
    """Decay a Tree fully. Its Treetops then wait for their slots."""
    s.returning += s.level[space] - 1
    s.trees[seat] &= ~bit(space)
    s.forest &= ~bit(space)
    s.beside_trees = around(t, s.forest)
    s.level[space] = 0
    emit(s, Happening.DECAYED, seat, space, 0, 0)
    tell_of_decay(s, t, seat, space)
