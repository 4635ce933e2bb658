"""Hints, reasons for a refusal, and the review."""

from __future__ import annotations

import itertools
from typing import Any

from pangaia_sim.core.agents import Agent, agent
from pangaia_sim.core.errors import InputError
from pangaia_sim.core.labels import short_label
from pangaia_sim.core.progress import Bar
from pangaia_sim.lab.replay import GameRecord
from pangaia_sim.lab.review.analysis import analyse
from pangaia_sim.lab.review.games import review
from pangaia_sim.lab.review.judge import JUDGE, has_network
from pangaia_sim.web.match import Match

Data = dict[str, Any]


def hint(match: Match) -> Data:
    """The best few turns; or, from an adviser that has no network, its one move."""
    state, adviser = match.own_turn(), match.adviser
    name = short_label(adviser.name)
    if has_network(adviser):
        found = analyse(state, judge=adviser)
        turns = [turn.to_dict() | {"words": str(turn)} for turn in found.turns]
        return {"title": f"Your chance to win on what you know, says {name}", "turns": turns}
    action = adviser.act(state, 0)
    turn = {"actions": [state.game.action_names[action]], "words": state.describe(action)}
    return {"title": f"{name} would play", "turns": [turn | {"chance": None}]}


def why_not(match: Match, action: str) -> Data:
    return {"reason": match.own_turn().why_not(action)}


class Reviewer:
    """A review takes seconds, so the last one is kept."""

    def __init__(self, match: Match, meanwhile: Bar) -> None:
        self.match, self.meanwhile = match, meanwhile
        self._last: tuple[GameRecord, Data] | None = None

    def review(self) -> Data:
        """With `steps`: for each move, from 0, the step at which its forced ones have ended.

        And with `rounds`, by step.
        """
        if not self.match.state.over:
            raise InputError("a review shows every secret, so it waits for the end of the game")
        record = self.match.sitting.record()
        if self._last is None or self._last[0] != record:
            steps = record.steps()
            starts = (index for index, step in enumerate(steps) if step.decided)
            ends = [start - 1 for start in itertools.chain(starts, [len(steps)])]
            more = {"steps": ends, "rounds": [step.round for step in steps]}
            found = review(record, judge=self._judge(), display=self.meanwhile).to_dict()
            self._last = record, found | more
        return self._last[1]

    def _judge(self) -> Agent:
        match = self.match
        net = match.adviser if has_network(match.adviser) else agent(JUDGE)
        return match.adapted(net)
