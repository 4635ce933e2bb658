"""A game step by step, and each step in words."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from pangaia_sim.core.contract import Event
from pangaia_sim.core.engine import NO_ACTION, ONE_STEP
from pangaia_sim.core.game import Game
from pangaia_sim.core.labels import seat_name
from pangaia_sim.core.state import State, listening

GIVEN = NO_ACTION - 1  # The action of a first step that is a given position, and no deal.


class Step(NamedTuple):
    """The deal, a decision or a forced step, with all that then happened by itself."""

    before: State | None  # None for the deal.
    action: int
    events: list[Event]
    after: State

    @property
    def decided(self) -> bool:
        """Whether this is a move: a choice between two or more actions."""
        return self.before is not None and self.before.position.choices > 1

    @property
    def round(self) -> int:
        return (self.before or self.after).round

    def deed(self, seat: int | None) -> str:
        """The action as `seat` hears of it. Whether it was forced can be a secret too."""
        if self.before is None:
            return "the position is set up" if self.action == GIVEN else "the game is dealt"
        rules, mover = self.before.game.rules, self.before.player
        words = rules.describe if seat in (None, mover) else rules.announce or rules.describe
        return words(self.before, self.action)

    def headline(self, seat: int | None) -> str:
        who = "" if self.before is None else f"{seat_name(self.before.player)}: "
        return who + self.deed(seat)

    def consequences(self, seat: int | None) -> list[str]:
        narrate = self.after.game.rules.narrate
        return [words for event in self.events if (words := narrate(self.after, event, seat))]

    def lines(self, seat: int | None) -> list[str]:
        return [self.headline(seat), *(f"    {words}" for words in self.consequences(seat))]


def opening(game: Game, deal: int) -> Iterator[Step]:
    """The steps that lead to `game.new(deal)`."""
    state, events = game.blank(), list[Event]()
    with listening(game.rules, events) as log:
        game.engine.deal(state.position, state.table, game.players, deal, log)
        game.engine.advance(state.position, state.table, NO_ACTION, ONE_STEP, log)
    yield Step(None, NO_ACTION, events, state)
    if state.position.choices == 1:
        yield from following(state, state.legal_actions()[0])


def following(state: State, move: int | str) -> Iterator[Step]:
    """The steps of `state.apply(move)`. The state is left as it is."""
    action = state.checked(move)
    while True:
        after, events = state.copy(), list[Event]()
        after.step(action, events)
        yield Step(state, action, events, after)
        if after.position.choices != 1:
            return
        state, action = after, after.legal_actions()[0]


def whole_game(
    game: Game, deal: int, moves: Iterable[int | str], start: State | None = None
) -> list[Step]:
    steps = list(opening(game, deal)) if start is None else [Step(None, GIVEN, [], start)]
    for move in moves:
        steps += following(steps[-1].after, move)
    return steps


def numbered(steps: Sequence[Step], seat: int | None) -> list[str]:
    """Each step's move number, or "". One seat gets none, as they show which steps were forced."""
    counts = itertools.accumulate(int(step.decided) for step in steps)
    return [
        str(count) if step.decided and seat is None else ""
        for step, count in zip(steps, counts, strict=True)
    ]


def told(steps: Sequence[Step], seat: int | None, positions: bool = False) -> list[str]:
    """The lines of a game. With `positions`, the position is shown as each round begins."""
    numbers = numbered(steps, seat)
    head = "round  move" if seat is None else "round"
    lines, last = [head], None
    for step, number in zip(steps, numbers, strict=True):
        if positions and step.round != last and step.before is not None:
            lines += ["", step.before.text(seat), ""]
        margin = f"{step.round if step.round != last else '':>5}{number:>{len(head) - 5}}"
        first, *rest = step.lines(seat)
        lines += [f"{margin}  {first}", *(f"{'':{len(head)}}  {line}" for line in rest)]
        last = step.round
    return lines


def scenes(steps: Sequence[Step], most: int) -> list[Sequence[Step]]:
    """Split a game into at most `most` runs of steps, each to be shown as one picture."""
    size = max(-(-(len(steps) - 1) // (most - 1)), 1)
    return [steps[:1], *(steps[first : first + size] for first in range(1, len(steps), size))]
