"""The board's eight symmetries, by which a network need learn only an eighth of the places."""

from __future__ import annotations

import numpy as np

from pangaia_sim.games.gods.rules.board import NOWHERE, SIDE, SPACES

_grid = np.arange(SPACES).reshape(SIDE, SIDE)
_images = np.array([np.rot90(side, k).ravel() for side in (_grid, _grid.T) for k in range(4)])
# TURNED[anchor, space]: where a space lies once the board is turned or flipped to bring the anchor
# to its lowest number.
TURNED = _images[_images.argmin(axis=0)].astype(np.int8)

_STEPS = [(down, right) for down in range(-2, 3) for right in range(-2, 3)]
_STEPS = [step for step in _STEPS if 0 < abs(step[0]) + abs(step[1]) <= 2]
WINDOW = len(_STEPS)


def _window(anchor: int) -> list[int]:
    row, column = divmod(int(TURNED[anchor, anchor]), SIDE)
    back = np.pad(np.argsort(TURNED[anchor]).reshape(SIDE, SIDE), 2, constant_values=NOWHERE)
    return [back[row + 2 + down, column + 2 + right] for down, right in _STEPS]


# NEAR[anchor]: the spaces within two steps, in the order of the turned board.
NEAR = np.array([_window(anchor) for anchor in range(SPACES)], np.int8)
