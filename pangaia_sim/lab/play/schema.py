"""What all results have: their first columns, and their provenance."""

from __future__ import annotations

import copy
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from pydantic_core import to_jsonable_python

import pangaia_sim
from pangaia_sim.core.errors import InputError, shown, whole
from pangaia_sim.core.game import Game
from pangaia_sim.core.misfits import Misfits
from pangaia_sim.games.stand_ins import described
from pangaia_sim.lab.seating import BALANCED

RESULTS_FORMAT = 2  # From 2 on, `moves` is always there, and is empty for some games.
UNCHANGED = "unchanged"  # In a study's column `variant`.
# Each with its dtype, or a list for one that holds names.
COLUMNS: dict[str, Any] = {
    "game_id": "int64", "setup_id": "int32", "lineup": [], "deal": "int64", "seat": "int32",
    "agent": [], "players": "int32", "score": "int32", "win": "float64", "truncated": "bool",
    "rounds": "int32", "decisions": "int32",
}  # fmt: skip


def provenance(
    game: Game,
    seed: int,
    agents: Mapping[str, Any],
    specs: Mapping[str, str | None] | None = None,
    seating: str = BALANCED,
    misfits: Misfits | None = None,
) -> dict[str, Any]:
    """What travels with results, as plain JSON data. `setups` is indexed by `setup_id`."""
    return {
        "format": RESULTS_FORMAT,
        "version": pangaia_sim.__version__,
        "game": game.name,
        "rules": game.rules.version,
        **(source := described(game.rules)),
        "seed": seed,
        "seating": seating,
        "setups": [
            {
                "setup": copy.deepcopy(game.setup_dict),
                **({"cooperative": game.cooperative} if source else {}),
                "agents": plain_data(dict(agents)),
                "specs": dict(specs or {}),
                "misfits": plain_data(misfits or {}),
            }
        ],
    }


def plain_data(value: Any) -> Any:
    """Return JSON data: NumPy's numbers as numbers, bytes in hexadecimal, and the rest as text."""
    try:
        return to_jsonable_python(value, bytes_mode="hex", fallback=_plainer)
    except (ValueError, TypeError) as error:
        raise InputError(f"results cannot keep {shown(value)}: {error}") from None


def _plainer(value: Any) -> Any:
    return value.tolist() if isinstance(value, np.generic | np.ndarray) else str(value)


def require_columns(frame: pd.DataFrame) -> None:
    if missing := [name for name in COLUMNS if name not in frame.columns]:
        raise InputError(f"it lacks the column {missing[0]!r}, which all results have")


def check_format(origin: Any) -> None:
    if origin is not None:
        given = origin.get("format") if isinstance(origin, dict) else None
        if whole(given, "its format", 1, 2**31) > RESULTS_FORMAT:
            raise InputError(f"it has format {given}; upgrade pangaia-sim to read it")
