"""What a network of format 1 leaves out: its groups of inputs, and the setups that it met.

It has only a hash of each. So we hash what they can have been, and compare.
"""

from __future__ import annotations

import contextlib
import functools
import hashlib
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from pangaia_sim.core.contract import MAX_SEATS, Rules
from pangaia_sim.core.digests import digest
from pangaia_sim.core.errors import InputError
from pangaia_sim.core.features import Groups, features_of, groups
from pangaia_sim.core.game import Game
from pangaia_sim.core.misfits import NOT_RECORDED, changes, misfit_among, usual_setup

SHIPPING = "python experiments/net/ship.py"  # Its networks met every player count and option.


@functools.cache
def _known() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


def groups_of(hashed: str, rules: Rules) -> Groups | None:
    """Return the groups that have a hash: those of one of our games then, or of any game now."""
    then = _known().get(rules.name)
    if then and then["digest"] == hashed:
        return Groups(dict(then["position"]), dict(then["candidate"]))
    features = features_of(rules)
    position, candidate = features.sizes
    observed = Groups({"OBSERVED": position}, {"ACTION": candidate})  # Without features of its own.
    hashes = [_hash(one, rules) for one in (features.groups, observed)]
    return features.groups if hashed in hashes else None


def _hash(inputs: Groups, rules: Rules) -> str:
    layout = [[(it.name, it.value) for it in groups("Inputs", **sizes)] for sizes in inputs]
    return hashlib.sha256(repr((layout, rules.actions)).encode()).hexdigest()[:16]


def misfit(history: Sequence[Mapping[str, Any]], game: Game) -> list[str]:
    """`Agent.misfit`, from the last run in a network's history."""
    run = history[-1] if history else {}
    if str(run.get("command")).startswith(SHIPPING):
        return list(changes(game))
    keys = _known().get(game.name, {}).get("keys") or game.setup_dict.keys() - {"house_rules"}
    for setup in _likely_setups(game):
        then = {key: setup[key] for key in keys}
        if digest([then]) == run.get("setup"):
            return misfit_among([then], game)
    return [NOT_RECORDED]


def _likely_setups(game: Game) -> Iterator[Mapping[str, Any]]:
    """Yield the game's own setup, and the usual ones."""
    yield game.setup_dict
    yield usual_setup(game)
    for players in range(1, MAX_SEATS + 1):
        with contextlib.suppress(InputError):
            yield Game(game.rules, {"players": players}).setup_dict
