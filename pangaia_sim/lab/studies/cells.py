"""The parts of a plan: its setups, and the runs of games that are played in each."""

from __future__ import annotations

import functools
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from pangaia_sim.core.digests import digest
from pangaia_sim.core.game import Game
from pangaia_sim.lab.play.simulation import Lineup
from pangaia_sim.lab.studies.training import Training


@dataclass(frozen=True)
class Case:
    """One setup of a study."""

    game: Game
    key: str  # The whole setup's digest.
    label: str
    words: list[str]  # The parts of the label.
    columns: dict[str, Any]  # Its swept values and its variant, as the results show them.
    baselines: list[int]  # The setups that differ from it in one change.


@dataclass(frozen=True)
class Cell:
    """One setup with one line-up, before adapting or after one run of training."""

    number: int
    setup_id: int
    setup: str  # The key of its case.
    lineup: Lineup  # As it is before adapting.
    games: int
    run: int = 0
    nets: Mapping[str, Training] = field(default_factory=dict)  # By the name of the adapted agent.

    @functools.cached_property
    def key(self) -> tuple[str, str, str, str]:
        """What decides its games in a folder, wherever it stands in the study's file."""
        trainings = {name: training.key for name, training in self.nets.items()}
        adapted = digest(trainings) if trainings else ""
        return self.setup, self.lineup.label, digest(self.lineup.options), adapted
