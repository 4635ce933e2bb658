"""Records of single games, and ways to show them."""

from pangaia_sim.lab.replay.from_results import record_from_results
from pangaia_sim.lab.replay.record import GameRecord

__all__ = ["GameRecord", "record_from_results"]
