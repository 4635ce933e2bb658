"""The networks that ship: a folder for each release of them, with a file for each game it renews.

Its skills.json gives the temperature of every tenth skill, as experiments/net/skills.py found it.
"""

from __future__ import annotations

import functools
import json
from pathlib import Path

from pangaia_agents.net.weights import Network
from pangaia_sim.core.contract import Rules
from pangaia_sim.core.errors import InputError
from pangaia_sim.core.game import Game
from pangaia_sim.core.sources import typed_name

LATEST = 2
LATEST_FOR_PARTIES = 1  # In solo Forests, the later network wins a little less often.


def shipped_path(rules: Rules, release: int = LATEST) -> Path:
    path = Path(__file__).parent / str(release) / f"{rules.name}.npz"
    return path if release == 1 or path.is_file() else shipped_path(rules, release - 1)


@functools.cache
def shipped(rules: Rules, release: int = LATEST) -> Network:
    if not shipped_path(rules, release).is_file():
        raise InputError(
            f"no network is shipped for {rules.name}: train one with "
            f"`pangaia train {typed_name(rules)} --from nothing`, and play it as net:path=FILE"
        )
    return Network.load(shipped_path(rules, release)).fitted(rules, "the shipped network")


@functools.cache
def temperature_of(rules: Rules, release: int, skill: int) -> float:
    """A game that has no scale of its own takes the mean of the others'."""
    scales = json.loads(shipped_path(rules, release).with_name("skills.json").read_bytes())
    used = [scales[rules.name]] if rules.name in scales else list(scales.values())
    tens, ones = divmod(skill, 10)
    thousandths = (own[tens] * (10 - ones) + own[min(tens + 1, 10)] * ones for own in used)
    return sum(thousandths) / (10_000 * len(used))


def release_of(game: Game, wanted: int | None, checksum: str | None) -> int:
    """Return the release whose network has a checksum, or else the best up to the one wanted."""
    for one in range(1, LATEST + 1) if checksum and not wanted else ():
        if shipped(game.rules, one).checksum == checksum:
            return one
    return min(wanted or LATEST, LATEST_FOR_PARTIES if game.cooperative else LATEST)


def release_behind(rules: Rules, network: Network) -> int:
    """Return the release from whose network another was trained, or else the first."""
    later = range(2, LATEST + 1) if shipped_path(rules).is_file() else ()
    return next((one for one in later if shipped(rules, one).history[:1] == network.history[:1]), 1)
