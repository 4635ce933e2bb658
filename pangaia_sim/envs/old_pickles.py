"""What an earlier release's pickle of an environment lacks."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from pangaia_sim.envs.host import Report
from pangaia_sim.envs.league import League
from pangaia_sim.envs.rewards import reward_of


def widened(rows: NDArray[Any], kind: Any) -> NDArray[Any]:
    """Return pickled records as today's, with zeros in the fields that came later."""
    wide = np.zeros(len(rows), kind.dtype)
    wide[list(rows.dtype.names or ())] = rows
    return wide


def upgraded(saved: dict[str, Any]) -> dict[str, Any]:
    """Return the attributes of an `Episodes` that version 0.1.0 pickled."""
    _, seat, self_play, scheme, same_step = np.frombuffer(saved["_host"], np.int64)[:5].tolist()
    kept = {name: value for name, value in saved.items() if name not in ("_host", "opponents")}
    for name in ("reports", "final_reports"):
        kept[name] = widened(saved[name], Report)
    league = League(games := [saved["game"]])
    league.change(None if self_play else saved["opponents"] or "random")
    return kept | {
        "games": games, "league": league, "version": 0, "same_step": bool(same_step), "waits": True,
        "_seat": seat, "_reward": reward_of(scheme),
    }  # fmt: skip
