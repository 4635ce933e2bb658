"""The networks that ship: a folder for each release of them, with a file for each game."""

from __future__ import annotations

import functools
from pathlib import Path

from pangaia_agents.net.weights import Network
from pangaia_sim.core.contract import Rules
from pangaia_sim.core.errors import InputError
from pangaia_sim.core.sources import typed_name

LATEST = 1


def shipped_path(rules: Rules, release: int = LATEST) -> Path:
    return Path(__file__).parent / str(release) / f"{rules.name}.npz"


@functools.cache
def shipped(rules: Rules, release: int = LATEST) -> Network:
    if not shipped_path(rules, release).is_file():
        raise InputError(
            f"no network is shipped for {rules.name}: train one with "
            f"`pangaia train {typed_name(rules)} --from nothing`, and play it as net:path=FILE"
        )
    return Network.load(shipped_path(rules, release)).fitted(rules, "the shipped network")


def release_of(rules: Rules, checksum: str | None) -> int:
    """Return the release whose network has a checksum, or else the latest."""
    earlier = range(1, LATEST) if checksum else ()
    return next((one for one in earlier if shipped(rules, one).checksum == checksum), LATEST)
