"""Players hide nothing from each other, and nobody knows the order of any cards."""

from __future__ import annotations

from pangaia_sim.core.jit import kernel
from pangaia_sim.games.sprout.state import Position, Table


@kernel
def resample(s: Position, t: Table, seat: int) -> None:
    """Cards are picked as they are drawn, so new streams of chance are a new deal."""
