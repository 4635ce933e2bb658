"""Scoring any agent on fixed tasks. docs/benchmark.md gives the protocol."""

from pangaia_sim.lab.benchmark.scoring import Scorecard, evaluate
from pangaia_sim.lab.benchmark.tasks import TASKS

__all__ = ["TASKS", "Scorecard", "evaluate"]
