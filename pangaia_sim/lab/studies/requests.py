"""What a study file may say of its diagnosis. Each key takes `true`, its main value, or a table."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from pangaia_sim.core.errors import InputError, shown
from pangaia_sim.core.setup import Flag, Model, between
from pangaia_sim.core.values import real

MAX_GAMES = 100_000  # Of one line-up.
MAX_RUNGS = 8
MAX_MAPS = 1000

Name = Annotated[str, Field(strict=True)]


class Request(Model):
    games: Annotated[int, between(1, MAX_GAMES)] | None = None  # For each line-up.
    variants: Flag = False  # Whether the study's variants are diagnosed too.


class StrategiesRequest(Request):
    names: Annotated[list[Name], Field(min_length=1)] | None = None
    margin: Annotated[float, BeforeValidator(lambda value: real(value, "it", 0.001, 0.2))] = 0.03
    training: Annotated[int, between(1, 1_000_000_000)] | None = None  # Games for each net.


class LadderRequest(Request):
    rungs: Annotated[list[Any], Field(min_length=2, max_length=MAX_RUNGS)] | None = None


class MapsRequest(Request):
    count: Annotated[int, between(2, MAX_MAPS)] = 30


def _short_for(key: str, kinds: Any, example: str) -> Any:
    """Let a value of one of some `kinds` stand for a table with that one key."""

    def as_table(value: Any) -> Any:
        if value is None or isinstance(value, bool):
            return {} if value else None
        if isinstance(value, Mapping | Request):
            return value
        if not isinstance(value, kinds):
            raise InputError(f"must be true, {example} or a table, not {shown(value)}")
        return {key: value}

    return BeforeValidator(as_table)


Strategies = Annotated[
    StrategiesRequest | None, _short_for("names", list | tuple, "a list of names")
]
Ladder = Annotated[LadderRequest | None, _short_for("rungs", list | tuple, "a list of agents")]
Maps = Annotated[MapsRequest | None, _short_for("count", int, "a number of maps")]
