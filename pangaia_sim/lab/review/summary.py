"""`Review`: what a review found, as data, text or a page."""

from __future__ import annotations

import json
import textwrap
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from pangaia_sim.core.files import PathLike, write_atomically
from pangaia_sim.core.labels import seat_name, short_label
from pangaia_sim.core.paths import check_output
from pangaia_sim.lab.replay.record import GameRecord
from pangaia_sim.lab.review.leaps import Leap
from pangaia_sim.lab.review.mistakes import GRADES, Mistake
from pangaia_sim.lab.review.wording import percent, points, rounded, sides

FORMAT = 1
SUFFIXES = (".html", ".json", ".txt")
# How much of each kind the text has room for.
COSTLIEST, ROUNDS = 3, 12


class Draw(NamedTuple):
    """What chance did after a move, or in the deal, which is move 0."""

    move: int
    words: str
    luck: tuple[float, ...]  # By seat, in shares of a win.


@dataclass(frozen=True)
class Review:
    """All chances are shares of a win, by seat. A party's seats all have the party's."""

    record: GameRecord = field(repr=False)
    judge: str
    start: tuple[float, ...]  # Before the deal.
    chances: tuple[tuple[float, ...], ...] = field(repr=False)  # After each move, from move 0.
    mistakes: tuple[Mistake, ...] = field(repr=False)  # In the order of play, as are the draws.
    draws: tuple[Draw, ...] = field(repr=False)
    leaps: tuple[Leap, ...] = field(default=(), repr=False)  # Of the chances, but for mistakes.
    caveat: str = ""  # Why the judge may be wrong about this game, if it may.

    @property
    def luck(self) -> tuple[float, ...]:
        """What the deal and the draws gave each seat."""
        seats = range(len(self.start))
        return tuple(rounded(sum(draw.luck[seat] for draw in self.draws)) for seat in seats)

    @property
    def skill(self) -> tuple[float, ...]:
        """The rest of each seat's way from `start` to its last chance: what the play gave it."""
        parts = zip(self.chances[-1], self.start, self.luck, strict=True)
        return tuple(rounded(end - start - luck) for end, start, luck in parts)

    def costliest(self, seat: int) -> list[Mistake]:
        """A seat's mistakes, the worst first."""
        return sorted((it for it in self.mistakes if it.seat == seat), key=lambda it: -it.cost)

    def to_dict(self) -> dict[str, Any]:
        game, agents = (
            self.record.game,
            self.record.labels() if self.record.earlier else self.record.agents,
        )
        seats = [
            {
                "agent": agents[seat] if agents else None,
                "start": self.start[seat],
                "luck": self.luck[seat],
                "skill": self.skill[seat],
                "end": self.chances[-1][seat],
                "cost": rounded(sum(it.cost for it in self.costliest(seat))),
                "grades": {g: sum(it.grade == g for it in self.costliest(seat)) for g in GRADES},
            }
            for seat in range(game.players)
        ]
        return {
            "format": FORMAT,
            "game": game.name,
            "judge": self.judge,
            "caveat": self.caveat,
            "cooperative": game.cooperative,
            "over": self.record.state.over,
            "seats": seats,
            "chances": [list(chances) for chances in self.chances],
            "mistakes": [it.to_dict() | {"agent": self._author(it)} for it in self.mistakes],
            "draws": [draw._asdict() | {"luck": list(draw.luck)} for draw in self.draws],
            "leaps": [leap._asdict() for leap in self.leaps],
        }

    def text(self) -> str:
        record, state = self.record, self.record.state
        ended = "" if state.over else ", unfinished"
        title = f"{record.game.rules.title}: {len(record.moves)} moves{ended}"
        head = [f"{title}, judged by {short_label(self.judge)}", *filter(None, [self.caveat])]
        parts = [head, self._course(), self._account()]
        parts += [self._worst(seat) for seat in range(record.game.players)]
        return "\n\n".join("\n".join(lines) for lines in [*parts, self._leaps()] if lines)

    __str__ = text

    def html(self) -> str:
        """The replay page, with the review in it."""
        from pangaia_sim.lab.replay import page

        subtitle = f"reviewed by {short_label(self.judge)}"
        return page.html(self.record.steps(), subtitle, self.record.labels(), None, self.to_dict())

    def save(self, path: PathLike) -> None:
        """Write the page (.html), the data (.json) or the text (.txt)."""
        forms = {".html": self.html, ".json": lambda: json.dumps(self.to_dict()), ".txt": self.text}
        content = forms[check_output(path, SUFFIXES).suffix.casefold()]()
        with write_atomically(path) as draft:
            draft.write_bytes(f"{content}\n".encode())

    def _author(self, mistake: Mistake) -> str | None:
        agents = self.record.agents_at(mistake.move)
        return agents[mistake.seat] if agents else None

    def _sides(self) -> list[tuple[int, str]]:
        return list(enumerate(sides(self.record.game.players, self.record.game.cooperative)))

    def _course(self) -> list[str]:
        """The chances as some of the rounds begin."""
        firsts: dict[int, tuple[float, ...]] = {}
        decisions = (step for step in self.record.steps() if step.decided)
        for step, chances in zip(decisions, self.chances, strict=False):
            firsts.setdefault(step.round, chances)
        rounds = list(firsts)[:: max(-(-len(firsts) // ROUNDS), 1)]
        if not rounds:
            return []
        lines = [f"{'round':12}" + "".join(f"{number:>6}" for number in rounds)]
        for seat, side in self._sides():
            lines.append(f"{side:12}" + "".join(f"{percent(firsts[r][seat]):>6}" for r in rounds))
        return ["Chance to win", *lines]

    def _account(self) -> list[str]:
        over = self.record.state.over
        lines = [f"{'':12} start  luck skill {'end' if over else 'now':>5}"]
        for seat, side in self._sides():
            cells = percent(self.start[seat]), points(self.luck[seat]), points(self.skill[seat])
            end = percent(self.chances[-1][seat])
            lines.append(f"{side:12}" + "".join(f"{cell:>6}" for cell in (*cells, end)))
        return ["Luck and skill, in points of that chance", *lines]

    def _worst(self, seat: int) -> list[str]:
        mistakes, agents = self.costliest(seat), self.record.labels()
        name = seat_name(seat).capitalize() + (f" ({agents[seat]})" if agents else "")
        if not mistakes:
            return [f"{name}: no clear mistake"]
        counts = {grade: sum(it.grade == grade for it in mistakes) for grade in GRADES}
        lines = [f"{name}: " + ", ".join(_counted(n, grade) for grade, n in counts.items() if n)]
        for it in mistakes[:COSTLIEST]:
            lines.append(
                f"  move {it.move}, round {it.round}: {it.grade}, {points(-it.cost)} points"
            )
            for label, turn in (("played", it.played), ("better", it.better)):
                lines.append(_wrapped(f"    {label} {percent(turn.chance):>4}  ", str(turn)))
            lines += [_wrapped("    ", it.secret)] if it.secret else []
        return lines

    def _leaps(self) -> list[str]:
        lines = [_wrapped(f"  move {it.move}: ", f"{it.change}. {it.words}") for it in self.leaps]
        return ["Where else the chances leap", *lines] if lines else []


def _counted(number: int, grade: str) -> str:
    return f"{number} {grade if number == 1 else grade.replace('acy', 'acie') + 's'}"


def _wrapped(head: str, words: str) -> str:
    return textwrap.fill(words, 100, initial_indent=head, subsequent_indent=" " * len(head))
