"""Lines: the ways in which the seat to move could play its turn, as far as it can plan."""

from __future__ import annotations

import heapq
import itertools
import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from pangaia_sim.core.records import as_bytes
from pangaia_sim.core.state import State
from pangaia_sim.lab.review.preview import has_drawn, same_turn

# What it costs a line, in the order of being tried, to leave the network's favourite action.
ANY_DEVIATION = 0.5
PER_RANK = 1.5  # At most, however sure the network is. It is often surer than it should be.
IN_A_DETAIL = 2.0
TO_STOP = 0.75  # At most, for ending a turn that the network would go on with.


class Line(NamedTuple):
    """Decisions of one seat in one turn, with the forced steps between them."""

    actions: tuple[int, ...]
    steps: tuple[tuple[State, int], ...]  # Each action, forced or not, and where it is played.
    end: State
    ends_turn: bool = False
    draws: bool = False  # Whether it stops at a draw, on which the rest of the turn depends.
    deviation: float = 0.0

    @classmethod
    def at(cls, state: State) -> Line:
        return cls((), (), state)

    @property
    def whole(self) -> bool:
        return self.ends_turn or self.draws

    @property
    def gist(self) -> frozenset[int]:
        details = self.end.game.rules.details
        return frozenset(action for _, action in self.steps if action not in details)

    def then(self, action: int, deviation: float = 0.0) -> Line:
        """The line with one more decision. It takes in no step that comes after a draw."""
        state, steps, actions = self.end, list(self.steps), (*self.actions, action)
        while True:
            after = state.copy()
            after.step(action)
            steps.append((state, action))
            ends_turn = not same_turn(state, after)
            draws = has_drawn(state, after) and action not in state.game.rules.idle_draws
            if ends_turn or draws or after.position.choices > 1:
                total = self.deviation + deviation
                return Line(actions, tuple(steps), after, ends_turn, draws and not ends_turn, total)
            state, action = after, after.legal_actions()[0]

    def along(self, actions: Sequence[int]) -> Line:
        """The line with as many of some decisions as fit it."""
        line = self
        for action in actions:
            if line.whole:
                break
            if action in line.end.legal_actions():
                line = line.then(action)
        return line

    def root(self, start: State | None = None) -> tuple[State, tuple[int, ...]]:
        """The last decision's position that no draw comes before, and the decisions from it on.

        Lines with one root share their playouts. Given a `start`, it is the root in that world.
        """
        afters = [*(state for state, _ in self.steps[1:]), self.end]
        root, taken, decisions = self.steps[0][0], 0, 0
        for (state, _), after in zip(self.steps, afters, strict=True):
            if state.position.choices > 1 or not decisions:
                root, taken, decisions = state, decisions, decisions + 1
            if has_drawn(state, after):
                break
        if start is not None:
            root = start.copy()
            for action in self.actions[:taken]:
                root.apply(action)
        return root, self.actions[taken:]

    def words(self) -> str:
        rules = self.end.game.rules
        said = [words for step in self.steps if (words := (rules.brief or rules.describe)(*step))]
        counted = ((words, len(list(run))) for words, run in itertools.groupby(said))
        parts = [words if times == 1 else f"{words} ({times} times)" for words, times in counted]
        return "; ".join(parts or (rules.describe(*step) for step in self.steps))


def key_of(state: State) -> bytes:
    return as_bytes(state.position)


def _stops(state: State, action: int) -> bool:
    after = state.copy()
    after.step(action)
    return not same_turn(state, after)


def lines_from(policy: Callable[[State], Any], start: Line) -> Iterator[Line]:
    """Whole lines with different ends, those that stray least from the network's policy first."""
    details, order, seen = start.end.game.rules.details, itertools.count(), set()
    names = start.end.game.action_names
    if start.whole:
        yield start
        return
    # Each entry is a line, and the action with which it is to go on.
    waiting: list[tuple[float, int, Line, int]] = []

    def branch(line: Line) -> int:
        priors = policy(line.end)
        best, *others = sorted(line.end.legal_actions(), key=lambda action: -priors[action])
        goes_on = not _stops(line.end, best)
        ranks = Counter[str]()  # Within each verb, so that many spaces do not crowd out a card.
        for action in others:
            ranks[verb := names[action].partition(" ")[0]] += 1
            rank = ranks[verb]
            odds = math.log(priors[best] / max(priors[action], 1e-30))
            cost = ANY_DEVIATION + min(odds, PER_RANK * rank + odds / 10)
            cost += IN_A_DETAIL * (action in details and best in details)
            if goes_on and cost > TO_STOP and action in details and _stops(line.end, action):
                cost = min(cost, TO_STOP)
            heapq.heappush(waiting, (line.deviation + cost, next(order), line, action))
        return best

    heapq.heappush(waiting, (start.deviation, next(order), start, branch(start)))
    while waiting:
        deviation, _, line, action = heapq.heappop(waiting)
        line = line.then(action, deviation - line.deviation)
        while (key := key_of(line.end)) not in seen:
            seen.add(key)
            if line.whole:
                yield line
                break
            line = line.then(branch(line))
