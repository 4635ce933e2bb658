"""A hash of a position's bytes, by which compiled code tells positions apart."""

from __future__ import annotations

import numpy as np

from pangaia_sim.core.chance import STEP, mix
from pangaia_sim.core.compiled.jit import kernel
from pangaia_sim.core.compiled.memory import array_at
from pangaia_sim.core.engine import Calls


@kernel
def position_hash(game: Calls, position: int) -> int:
    key = np.uint64(0)
    for part in array_at(np.uint64, position, game.position_size // 8):
        key = (key ^ key >> np.uint64(29)) * np.uint64(STEP) + part
    return mix(key)  # type: ignore[arg-type]
