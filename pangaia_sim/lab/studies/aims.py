"""What a study or a tuning file may say of its question: measures, goals for them, and skills."""

from __future__ import annotations

import math
import numbers
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, model_validator

from pangaia_sim.core.contract import MAX_SEATS
from pangaia_sim.core.errors import InputError, lookup, shown, tidy, whole, within
from pangaia_sim.core.setup import Flag, Model, between
from pangaia_sim.core.values import real
from pangaia_sim.lab.nets import FULL_SKILL, LEVELS
from pangaia_sim.lab.reports.measures import NUMBER, ROUNDS, SEATS

EQUAL = "equal"
MAX_AIMS, MAX_SKILLS, MAX_TEXT = 20, 11, 300
LARGEST = 1e9


@dataclass(frozen=True)
class Aim:
    """What is wanted of some measures: that they be `equal`, or lie from `low` to `high`.

    A value is a range of no width. With neither, they are only measured.
    """

    name: str  # Its key in the file.
    measures: str
    equal: bool = False
    low: float = -math.inf
    high: float = math.inf
    tolerance: float | None = None

    @property
    def ends(self) -> list[float]:
        return [end for end in (self.low, self.high) if math.isfinite(end)]

    @property
    def has_goal(self) -> bool:
        return self.equal or bool(self.ends)

    @property
    def goal(self) -> float:
        """What misses are counted from."""
        return sum(self.ends) / len(self.ends) if self.ends else 0.0

    def scale(self, unit: str, mean: float = 0.0) -> float:
        """A miss in a share counts as it is, and any other as a share of the goal or the mean."""
        return (unit == NUMBER and abs(mean if self.equal else self.goal)) or 1.0

    def bounds(self, unit: str, usual_tolerance: float) -> tuple[float, float]:
        """Return the least and the most miss that count as none."""
        if self.equal or self.low == self.high:
            return -(room := self.tolerance or usual_tolerance), room
        return (self.low - self.goal) / self.scale(unit), (self.high - self.goal) / self.scale(unit)


def _tolerance(value: Any) -> float | None:
    return None if value is None else real(value, "tolerance", 0.001, 0.5)


def _text(name: Any) -> str:
    if not (isinstance(name, str) and tidy(name) and len(name) <= MAX_TEXT):
        raise InputError(f"a measure is a name of 1 to {MAX_TEXT} characters, not {shown(name)}")
    return name.strip()


def aim_of(name: str, goal: Any, tolerance: float | None) -> Aim:
    if isinstance(goal, Mapping):
        given = {lookup(key, ("goal", "tolerance"), "key"): value for key, value in goal.items()}
        goal, tolerance = given.get("goal"), _tolerance(given.get("tolerance", tolerance))
    if isinstance(goal, str) and tidy(goal) == EQUAL:
        return Aim(name, name, equal=True, tolerance=tolerance)
    if isinstance(goal, numbers.Real) and not isinstance(goal, bool):
        value = real(goal, "its goal", -LARGEST, LARGEST)
        return Aim(name, name, low=value, high=value, tolerance=tolerance)
    if not (isinstance(goal, list | tuple) and len(goal) == 2):
        raise InputError(f'give a number, a range like [3, inf], or "equal", not {shown(goal)}')
    low = real(goal[0], "its least", -math.inf, LARGEST)
    aim = Aim(
        name, name, False, low, real(goal[1], "its most", max(low, -LARGEST), math.inf), tolerance
    )
    if not aim.has_goal:
        raise InputError("its range needs an end")
    return aim


class Target(Model):
    """A `[target]`. Any key but the short forms and the tolerance names measures."""

    even_seats: Flag = False
    win_rate: Any = None
    seat: Annotated[int, between(0, MAX_SEATS - 1)] | None = None  # Whose `win_rate`.
    rounds: Any = None
    tolerance: Annotated[float | None, BeforeValidator(_tolerance)] = None
    others: dict[str, Any] = {}

    @model_validator(mode="before")
    @classmethod
    def _sorted(cls, data: Any) -> Any:
        if not isinstance(data, Mapping):
            return data
        own = [key for key in data if tidy(str(key)) in cls.model_fields.keys() - {"others"}]
        others = {_text(key): value for key, value in data.items() if key not in own}
        return {key: data[key] for key in own} | {"others": others}

    @model_validator(mode="after")
    def _aims_at_something(self) -> Self:
        if self.seat is not None and self.win_rate is None:
            raise ValueError("seat says whose win_rate is meant, so it needs a win_rate")
        if not 1 <= len(self.aims) <= MAX_AIMS:
            raise ValueError(
                f'give even_seats = true, rounds = 15 or "MEASURE" = GOAL, 1 to {MAX_AIMS} of them'
            )
        return self

    @property
    def aims(self) -> list[Aim]:
        short = {
            "even_seats": (SEATS, EQUAL if self.even_seats else None),
            "win_rate": ("win" if self.seat is None else f"win of seat {self.seat}", self.win_rate),
            "rounds": (ROUNDS, self.rounds),
        }
        wanted = {key: pair for key, pair in short.items() if pair[1] is not None}
        found = []
        for name, (measures, goal) in (
            wanted | {k: (k, v) for k, v in self.others.items()}
        ).items():
            with within(name):
                found.append(replace(aim_of(name, goal, self.tolerance), measures=measures))
        return found


def _measures(given: Any) -> list[str]:
    names = list(dict.fromkeys(map(_text, given if isinstance(given, list | tuple) else [given])))
    if len(names) > MAX_AIMS:
        raise InputError(f"it may list {MAX_AIMS} at most")
    return names


def _skills(given: Any) -> list[int] | None:
    if given is None or isinstance(given, bool):
        return None if given is None else list(LEVELS.values()) if given else []
    listed = given if isinstance(given, list | tuple) else [given]
    if len(listed) > MAX_SKILLS:
        raise InputError(f"it may list {MAX_SKILLS} at most")
    named = (
        LEVELS[lookup(one, LEVELS, "skill")] if isinstance(one, str) else one for one in listed
    )
    return sorted({whole(skill, "a skill", 0, FULL_SKILL) for skill in named})


Measures = Annotated[list[str], BeforeValidator(_measures)]
Skills = Annotated[list[int] | None, BeforeValidator(_skills)]
