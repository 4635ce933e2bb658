"""What a result depends on, of a game and of an agent."""

from __future__ import annotations

import functools
import hashlib
from collections.abc import Iterable, Iterator
from importlib import resources
from pathlib import Path
from typing import Any

from pangaia_sim.core.agents import Agent, PythonAgent
from pangaia_sim.core.digests import digest
from pangaia_sim.core.game import Game
from pangaia_sim.lab.store.fingerprint import OUR_PACKAGES, Fingerprint, fingerprint, package_of

RANDOM_GAMES = 16


@functools.lru_cache(maxsize=4096)
def game_key(game: Game) -> str:
    """A few random games give away most edits to our rules that left their version alone."""
    ends = game.counted_rollouts(game.new(0), RANDOM_GAMES, 0)
    return digest([game.identity, [part.tolist() for part in ends]])


@functools.cache
def installation() -> str:
    """Hash our own source, which machines and folders must have in common to share work."""
    source = hashlib.sha256()
    for package in OUR_PACKAGES:
        folder = Path(str(resources.files(package)))
        for path in sorted(folder.rglob("*.py"), key=Path.as_posix):
            source.update(path.read_text("utf-8").encode())
    return source.hexdigest()[:16]


def layers_of(agent: Agent) -> Iterator[Any]:
    """Yield what decides an agent's moves: itself, and any that it wraps."""
    if isinstance(agent, PythonAgent):
        yield agent.inner
        return
    yield agent
    for wrapped in vars(agent).values():
        if isinstance(wrapped, Agent):
            yield from layers_of(wrapped)


def _is_built_in(layer: Any) -> bool:
    """Whether it is one of our compiled agents, which its options describe in full."""
    return isinstance(layer, Agent) and package_of(layer) in OUR_PACKAGES


def all_built_in(agents: Iterable[Agent]) -> bool:
    return all(_is_built_in(layer) for one in agents for layer in layers_of(one))


class AgentKeys:
    """Reads each agent once, so one that fills a cache as it plays stays the same agent."""

    def __init__(self) -> None:
        self._seen: dict[Any, tuple[Any, Fingerprint]] = {}

    def of(self, agent: Agent, game: Game, options: Any = None) -> str:
        """`options` take the place of the agent's own."""
        kinds = [type(layer).__name__ for layer in layers_of(agent)]
        versions = [getattr(layer, "version", None) for layer in layers_of(agent)]
        options = options or agent.options(game)
        return digest([kinds, versions, options, self.fingerprints(agent, game)])

    def fingerprints(self, agent: Agent, game: Game) -> list[Fingerprint]:
        found = []
        for depth, layer in enumerate(layers_of(agent)):
            if not _is_built_in(layer):
                name = (agent.spec, depth) if agent.spec else id(layer)
                if name not in self._seen:  # The layer is kept, so that its id is not used again.
                    self._seen[name] = layer, fingerprint(layer, agent.options(game))
                found.append(self._seen[name][1])
        return found
