"""Scoring any agent on fixed tasks. docs/benchmark.md gives the protocol."""

from pangaia_sim.lab.benchmark.tasks import TASKS

__all__ = ["TASKS"]
