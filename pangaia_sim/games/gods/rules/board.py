"""The mountain: 81 spaces in five rings.

        a  b  c  d  e  f  g  h  i
    1   0  1  2  3  4  5  6  7  8
    2   9 10 ...
    5            ... 40 ...           the top
    9                   ... 79 80

A set of spaces is two int64 words: spaces 0 to 63, then 64 to 80.
"""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from pangaia_sim.core.compiled.bits import bitset
from pangaia_sim.core.jit import inline_kernel

SIDE = 9
SPACES = SIDE * SIDE
LAYERS = 5
TOP = SPACES // 2
NOWHERE = SPACES  # Beyond the edge, and the link of a space that has none.
WORDS = 2
MAX_DISTANCE = 2 * (SIDE - 1)

COLUMNS = "abcdefghi"
NAMES = tuple(f"{column}{row + 1}" for row in range(SIDE) for column in COLUMNS)
CORNERS = ("a1", "i1", "i9", "a9")  # Clockwise.
DIRECTIONS = ("north", "west", "east", "south")  # In reading order.
_STEPS = ((-1, 0), (0, -1), (0, 1), (1, 0))

_row, _column = np.divmod(np.arange(SPACES), SIDE)
# Each space's layer, from 0 at the rim to 4 at the top. People count them from 1.
LAYER = (LAYERS - 1 - np.maximum(abs(_row - SIDE // 2), abs(_column - SIDE // 2))).astype(np.int8)
# Steps from side to side between two spaces, on an empty board.
DISTANCE = (abs(_row[:, None] - _row) + abs(_column[:, None] - _column)).astype(np.int8)


def _neighbour(space: int, down: int, right: int) -> int:
    row, column = space // SIDE + down, space % SIDE + right
    return SIDE * row + column if 0 <= row < SIDE and 0 <= column < SIDE else NOWHERE


# NEIGHBOUR[space, direction]: the adjacent space that way, or NOWHERE.
NEIGHBOUR = np.array([[_neighbour(at, *step) for step in _STEPS] for at in range(SPACES)], np.int8)


def neighbours(space: int) -> list[int]:
    """The adjacent spaces, in reading order."""
    return [other for other in NEIGHBOUR[space].tolist() if other != NOWHERE]


def space_set(spaces: Iterable[int]) -> list[int]:
    """Make a set of spaces in Python."""
    given = list(spaces)
    return [bitset(at % 64 for at in given if at // 64 == word) for word in range(WORDS)]


def _sets(members: np.ndarray) -> np.ndarray:
    """Turn a last axis of one flag for each space into sets."""
    padded = np.zeros((*members.shape[:-1], 64 * WORDS), bool)
    padded[..., :SPACES] = members
    return np.packbits(padded, axis=-1, bitorder="little").view("<i8").astype(np.int64)


_spaces = np.arange(SPACES)
EVERYWHERE = _sets(_spaces >= 0)
ONLY = _sets(DISTANCE == 0)
ADJACENT = _sets(DISTANCE == 1)
# What a pawn reaches from a space: no lower layer, except from the top.
ONWARD = _sets((DISTANCE == 1) & ((LAYER[:, None] <= LAYER) | (_spaces[:, None] == TOP)))
# WALL_SITES[range, space]: where a pawn there could put a wall on an empty board.
WALL_SITES = _sets((np.arange(MAX_DISTANCE + 1)[:, None, None] >= DISTANCE) & (_spaces != TOP))
# ON_LAYERS[layers]: the spaces of a set of layers.
ON_LAYERS = _sets(np.arange(1 << LAYERS)[:, None] >> LAYER & 1 == 1)


@inline_kernel
def when(condition: bool, bits: int) -> int:
    """A set, or the empty one if the condition fails. It has no branch to mispredict."""
    return bits & -int(condition)
