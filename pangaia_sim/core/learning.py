"""What the lab asks of a learner, which it finds by its entry point."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from importlib import import_module, metadata
from typing import Any, NamedTuple, Protocol

from pangaia_sim.core.agents import Agent
from pangaia_sim.core.contract import Rules
from pangaia_sim.core.game import Game
from pangaia_sim.core.restrictions import Restriction

GROUP = "pangaia_sim.trainers"
NET_FILE, CHECKPOINT_FILE = "net.npz", "checkpoint.npz"


@dataclass(frozen=True)
class Training:
    """One training run. It has either `games` or `minutes`."""

    setups: Sequence[Game]  # Each game draws one of these.
    start: Agent  # A `net`.
    seed: int
    games: int | None = None
    minutes: float | None = None
    against: Agent | None = None  # A frozen rival, in the place of self-play.
    against_share: float = 1.0  # Of the games that have rivals.
    restriction: Restriction = field(default_factory=Restriction)  # Of the network's seats.
    record: Mapping[str, Any] = field(default_factory=dict)  # For the network's history.

    def progress(self, games: int, seconds: float) -> float:
        """Return how far it has come, from 0 to 1."""
        return min(games / self.games if self.games else seconds / (60 * (self.minutes or 1)), 1.0)


class Checkpoint(NamedTuple):
    """A training so far. `data` is its file, which at the end is the network's."""

    data: bytes
    record: Mapping[str, Any]  # That of its `Training`.
    games: int
    seconds: float
    finished: bool

    @property
    def file_name(self) -> str:
        return NET_FILE if self.finished else CHECKPOINT_FILE


class Learner(Protocol):
    def version(self) -> Any:
        """Return plain data that changes whenever the same training would give another network."""

    def untrained(self, rules: Rules, seed: int) -> Agent:
        """Return a `net` that knows nothing."""

    def train(
        self, training: Training, checkpoint: Checkpoint | None, workers: int, *,
        seconds: float = math.inf, until: float = 1.0, advance: Callable[[int], None] | None = None,
    ) -> Checkpoint:  # fmt: skip
        """Go on for about so many seconds, or until so much progress. `advance` counts games.

        Where a training pauses, and on how many workers it runs, changes no weight.
        """

    def read(self, data: bytes, source: str) -> Checkpoint:
        """Check the bytes of a checkpoint's or a network's file, or raise `InputError`."""

    def player(self, checkpoint: Checkpoint) -> Agent:
        """Return the `net` of a checkpoint."""


def learner() -> Learner:
    return import_module(metadata.entry_points(group=GROUP)["net"].module)
