"""`analyse`: each seat's chance in a position, and the best few turns of the seat to move."""

from __future__ import annotations

from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from pangaia_sim.core.chance import checked_seed
from pangaia_sim.core.errors import whole
from pangaia_sim.core.labels import the_seat
from pangaia_sim.core.misfits import warn_of_misfits
from pangaia_sim.core.progress import Bar, no_bar
from pangaia_sim.lab.review.judge import JUDGE, MISJUDGES, Judge
from pangaia_sim.lab.review.lines import Line
from pangaia_sim.lab.review.position_files import position_of
from pangaia_sim.lab.review.race import DOUBT, chances_of, ranked_lines, shortfall
from pangaia_sim.lab.review.wording import percent, rounded, sides

FORMAT = 1
TURNS, MAX_TURNS = 3, 12


@dataclass(frozen=True)
class Turn:
    """One way to play the rest of a turn."""

    actions: tuple[str, ...]  # The decisions, by name, for `State.apply`.
    words: str
    chance: float  # Of the seat that plays it.
    draws: bool  # Whether it stops at a draw, on which the rest of the turn depends.

    @classmethod
    def of(cls, line: Line, chance: float) -> Turn:
        names = tuple(line.end.game.action_names[action] for action in line.actions)
        return cls(names, line.words(), rounded(chance), line.draws)

    def to_dict(self) -> dict[str, Any]:
        return asdict(self) | {"actions": list(self.actions)}

    def __str__(self) -> str:
        return self.words + ("; then see what chance brings" if self.draws else "")


@dataclass(frozen=True)
class Analysis:
    """A position as the seat to move knows it."""

    game: str
    seat: int | None  # None once the game is over.
    cooperative: bool
    chances: tuple[float, ...]  # By seat, if the first of `turns` is played.
    turns: tuple[Turn, ...]  # The best first.

    def to_dict(self) -> dict[str, Any]:
        plain = {"chances": list(self.chances), "turns": [turn.to_dict() for turn in self.turns]}
        return {"format": FORMAT} | asdict(self) | plain

    def text(self) -> str:
        named = zip(sides(len(self.chances), self.cooperative), self.chances, strict=False)
        chances = ", ".join(f"{side} {percent(chance)}" for side, chance in named)
        if self.seat is None:
            return f"The game is over. Share of the win: {chances}."
        lines = [f"Chance to win: {chances}.", f"The best turns of {the_seat(self.seat)}:"]
        for turn in self.turns:
            lines += [f"{percent(turn.chance):>6}  {turn}", f"{'':8}[{', '.join(turn.actions)}]"]
        return "\n".join(lines)

    __str__ = text


def analyse(
    position: Any, *, turns: int = TURNS, judge: Any = JUDGE, seed: int = 0, display: Bar = no_bar
) -> Analysis:
    """Analyse a `State` or a `GameRecord`, its data or its file, on what the seat to move knows.

    `turns` is how many to give at most. `judge` is the network, such as "net:path=FILE". Under
    changed rules, "net" is first adapted to them, once.
    """
    wanted, seed = whole(turns, "turns", 1, MAX_TURNS), checked_seed(seed)
    state = position_of(position)
    game, seat = state.game, state.player
    if state.over:
        return Analysis(game.name, None, game.cooperative, tuple(state.wins().tolist()), ())
    net = Judge(game, judge, seed, display)
    warn_of_misfits(net.misfits, MISJUDGES)
    best, *others = _distinct(ranked_lines(net, state))[:wanted]
    chances = chances_of(net, state)
    # A turn that lost the race is not shown above its winner for the luck of one measurement.
    gaps = (np.clip(shortfall(net, best, line)[0], 0, chances[seat] - DOUBT) for line in others)
    rest = (Turn.of(line, chances[seat] - gap) for line, gap in zip(others, gaps, strict=True))
    found = Turn.of(best, chances[seat]), *sorted(rest, key=lambda turn: -turn.chance)
    return Analysis(game.name, seat, game.cooperative, tuple(map(rounded, chances)), found)


def _distinct(lines: list[Line]) -> list[Line]:
    """Of the lines that differ only in their details, the first."""
    firsts: dict[Any, Line] = {}
    for line in lines:
        firsts.setdefault(line.gist or line.actions, line)
    return list(firsts.values())
