"""Hints, reasons for a refusal, and the review."""

from __future__ import annotations

import itertools
import threading
from typing import Any

from pangaia_sim.core.agents import Agent
from pangaia_sim.core.errors import InputError
from pangaia_sim.core.labels import short_label
from pangaia_sim.lab.replay import GameRecord
from pangaia_sim.lab.review.analysis import analyse
from pangaia_sim.lab.review.games import review
from pangaia_sim.lab.review.judge import JUDGE
from pangaia_sim.lab.review.summary import NOTABLE_LUCK
from pangaia_sim.web.match import Match

Data = dict[str, Any]


def _can_judge(adviser: Agent) -> bool:
    return hasattr(adviser, "evaluator")


def hint(match: Match) -> Data:
    """The best few turns; or, from an adviser that has no network, its one move."""
    state, adviser = match.own_turn(), match.adviser
    if _can_judge(adviser):
        found = analyse(state, judge=adviser)
        turns = [turn.to_dict() | {"words": str(turn)} for turn in found.turns]
    else:
        action = adviser.act(state, 0)
        name = state.game.action_names[action]
        turns = [{"actions": [name], "words": state.describe(action), "chance": None}]
    return {"adviser": short_label(adviser.name), "turns": turns}


def why_not(match: Match, action: str) -> Data:
    return {"reason": match.own_turn().why_not(action)}


class Reviewer:
    """A review takes seconds, in which the page may go on asking. The last one is kept."""

    def __init__(self, match: Match) -> None:
        self.match, self._lock = match, threading.Lock()
        self._last: tuple[GameRecord, Data] | None = None

    def finished_game(self) -> GameRecord:
        if not self.match.state.over:
            raise InputError("a review shows every secret, so it waits for the end of the game")
        return self.match.sitting.record()

    def review(self, record: GameRecord) -> Data:
        """With `steps`: for each move, from 0, the step at which its forced ones have ended.

        And with `rounds`, by step.
        """
        with self._lock:
            if self._last is None or self._last[0] != record:
                judge = self.match.adviser if _can_judge(self.match.adviser) else JUDGE
                steps = record.steps()
                starts = (index for index, step in enumerate(steps) if step.decided)
                ends = [start - 1 for start in itertools.chain(starts, [len(steps)])]
                more = {"steps": ends, "rounds": [step.round for step in steps]}
                found = review(record, judge=judge).to_dict() | {"notable_luck": NOTABLE_LUCK}
                self._last = record, found | more
            return self._last[1]
