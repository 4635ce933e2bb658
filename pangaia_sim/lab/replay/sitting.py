"""A game under way between people and agents, which can be taken back and saved."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from pangaia_sim.core.agents import Agent, AgentError
from pangaia_sim.core.errors import InputError
from pangaia_sim.core.paths import free_name
from pangaia_sim.core.state import State
from pangaia_sim.lab.replay import narration
from pangaia_sim.lab.replay.record import GameRecord

HUMAN = "human"


def next_name(path: Path) -> Path:
    """A free name for a game that follows another: after `gods-1.json`, `gods-2.json`."""
    return free_name(path.parent, re.sub(r"-\d+$", "", path.stem), ".json")


def _holds_one_of(path: Path, *records: GameRecord) -> bool:
    """Whether a file has the same game and moves as one of some records, whoever sits where."""
    try:
        old = GameRecord.load(path)
    except InputError:
        return False
    return any((old.game, old.deal, old.moves) == (r.game, r.deal, r.moves) for r in records)


class Sitting:
    """`seated` has an agent for each seat, or None where a person plays."""

    def __init__(self, record: GameRecord, seated: Sequence[Agent | None]) -> None:
        self.game, self.deal, self.names = record.game, record.deal, record.agents
        self.seated = seated
        self.humans = [seat for seat, agent in enumerate(seated) if agent is None]
        self.start, self.steps = record.start, record.steps()
        self.earlier = record.earlier
        self._kept = record  # What this sitting last saved, or began from.

    @property
    def state(self) -> State:
        return self.steps[-1].after

    def record(self) -> GameRecord:
        moves = (step.action for step in self.steps if step.decided)
        return GameRecord(self.game, self.deal, moves, self.names, self.start, self.earlier)

    def keep(self, path: Path) -> Path:
        """Save the record, and return where: beside `path`, if another program has written there.

        So terminals and browsers that have the same game open never undo each other's moves.
        """
        record = self.record()
        if path.is_file() and not _holds_one_of(path, self._kept, record):
            path = next_name(path)
        record.save(path)
        self._kept = record
        return path

    def reseat(self, agent: Agent, name: str) -> None:
        """Give the seats of all the agents to this one."""
        self.seated = [one and agent for one in self.seated]
        record = self.record().reseated(name if one else HUMAN for one in self.seated)
        self.names, self.earlier = record.agents, record.earlier

    def play(self, action: int) -> None:
        # All at once, so that Ctrl-C never leaves half a move.
        self.steps += list(narration.following(self.state, action))

    def choice_of(self, agent: Agent) -> int:
        """What an agent plays here. After an undo or a resumption it would play the same."""
        rng = np.random.default_rng([self.deal, len(self.steps)])
        try:
            return self.state.checked(agent.act(self.state, rng))
        except Exception as error:
            fault = f"{type(error).__name__}: {error}"
            raise AgentError(f"agent {agent.name!r} failed: {fault}") from error

    def last_move_of(self, seats: Sequence[int]) -> int:
        """The index of the last step that one of these seats decided; 0, the deal, if none."""
        for index in range(len(self.steps) - 1, 0, -1):
            step = self.steps[index]
            if step.decided and step.before is not None and step.before.player in seats:
                return index
        return 0

    def undo(self) -> narration.Step:
        """Take back the last move that a person made, and all that followed. Return that move."""
        index = self.last_move_of(self.humans)
        if not index:
            raise InputError("there is no move to take back")
        step = self.steps[index]
        del self.steps[index:]
        self.earlier = self.record().earlier
        return step
