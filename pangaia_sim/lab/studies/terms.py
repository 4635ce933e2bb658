"""The rules and seatings by which a folder was begun, and by which it goes on."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple

from pangaia_sim.core.contract import Rules
from pangaia_sim.core.game import Game
from pangaia_sim.lab.play.referee import COUNTS
from pangaia_sim.lab.seating import BALANCED, CYCLIC


class Terms(NamedTuple):
    rules: tuple[Any, ...]  # Their version, and then the names of the results' counts.
    keys: tuple[str, ...]  # The setup keys of the time. Later ones take their former values.
    seating: str = BALANCED
    repeats: bool = False  # Whether a tuning's trials may try a setup twice.

    def former(self, rules: Rules) -> dict[str, Any]:
        """Return the keys that make today's rules play as those of the time."""
        return {key: old for key, old in rules.setup.former.items() if key not in self.keys}

    def as_stored(self, game: Game) -> dict[str, Any]:
        """Return a whole setup as it was written then, if it could be."""
        former = self.former(game.rules)
        return {k: v for k, v in game.setup_dict.items() if k not in former or v != former[k]}


def terms_of(rules: Rules, manifest: Mapping[str, Any] | None = None) -> Terms:
    """Return the terms of a folder's manifest, or without one those of a new run."""
    counts, keys = (*COUNTS, *rules.columns.fields), tuple(rules.setup.model_fields)
    today = Terms((rules.version, *counts), keys)
    if manifest is None:
        return today
    known = manifest.get("keys", [key for key in keys if key not in rules.setup.former])
    terms = today._replace(
        keys=tuple(known),
        seating=manifest.get("seating", CYCLIC),
        repeats=manifest.get("repeats", True),
    )
    version, *stored = manifest["rules"]
    playable = version == rules.version or (version < rules.version and terms.former(rules))
    if playable and set(stored) <= set(counts):
        return terms._replace(rules=(version, *stored))
    return terms
