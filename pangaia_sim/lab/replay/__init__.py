"""Records of single games, and ways to show them."""

from pangaia_sim.lab.replay.from_results import record_from_results
from pangaia_sim.lab.replay.record import GameRecord, RecordError
from pangaia_sim.lab.replay.shells import replay_command

__all__ = ["GameRecord", "RecordError", "record_from_results", "replay_command"]
