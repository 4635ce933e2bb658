"""A finished game's scores by their parts, and what its rules say of its end."""

from __future__ import annotations

import numpy as np

from pangaia_sim.core.contract import Result
from pangaia_sim.core.labels import seat_name
from pangaia_sim.core.state import State


def result_of(state: State) -> Result:
    """The parts that gave any seat points, and last the total; or none, if the game names none."""
    parts, remarks = state.game.rules.result(state)
    if not parts:
        return Result({}, remarks)
    scores = state.scores()
    if any(rest := scores - np.sum(list(parts.values()), axis=0)):
        parts = {**parts, "Other": rest}
    shown = {name: points for name, points in parts.items() if any(points)} | {"Score": scores}
    return Result({name: list(map(int, points)) for name, points in shown.items()}, remarks)


def result_text(state: State) -> str:
    parts, remarks = result_of(state)
    heads = {"": list(map(seat_name, range(state.game.players)))} if parts else {}
    width = max(map(len, parts), default=0)
    table = [
        f"{name:{width}}" + "".join(f"{cell:>13}" for cell in cells)
        for name, cells in {**heads, **parts}.items()
    ]
    return "\n".join([*table, *remarks])
