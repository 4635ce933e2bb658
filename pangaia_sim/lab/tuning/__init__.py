"""Tuning: a search of setup keys for a target, whose winner is then measured afresh."""

from pangaia_sim.lab.tuning.search import Tuned, tune

__all__ = ["Tuned", "tune"]
