"""What a study file may say."""

from __future__ import annotations

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self, TypeAlias, TypeVar

from pydantic import BeforeValidator, Field, model_validator

from pangaia_sim.core.chance import MAX_SEED
from pangaia_sim.core.contract import Rules
from pangaia_sim.core.errors import InputError, shown, tidy
from pangaia_sim.core.files import PathLike, read_toml
from pangaia_sim.core.setup import Flag, Model, between, validate
from pangaia_sim.core.setup_files import keys_of
from pangaia_sim.core.values import real
from pangaia_sim.games import is_path, rules_of
from pangaia_sim.lab.nets import NET
from pangaia_sim.lab.play.simulation import listed
from pangaia_sim.lab.seating import BALANCED
from pangaia_sim.lab.studies.aims import Measures, Skills, Target
from pangaia_sim.lab.studies.requests import Ladder, Maps, Strategies
from pangaia_sim.legacy.folders import as_begun

MAX_STUDY_GAMES = 1_000_000_000
MAX_LINEUPS = 100
MAX_RUNS = 20

Source: TypeAlias = PathLike | Mapping[str, Any]
GameCount = Annotated[int, between(1, MAX_STUDY_GAMES)]
Agents = Annotated[list[Any], BeforeValidator(listed)]


def number(low: float, high: float) -> Any:
    """For `Annotated[float, ...]`: a number in a range."""
    return BeforeValidator(lambda value: real(value, "it", low, high))


class Adapt(Model):
    """How `net` is trained for each setup."""

    games: GameCount | None = None  # Of one run. Without it, a run goes on until it levels off.
    runs: Annotated[int, between(1, MAX_RUNS)] = 5


def _switch(value: Any) -> Any:
    if not isinstance(value, bool | Mapping | Adapt | None):
        raise ValueError(
            f"must be true, false or like {{ games = 20000, runs = 5 }}, not {shown(value)}"
        )
    if value is None or value is False:
        return value
    return Adapt.model_validate({} if value is True else value)


def _rules(game: Any) -> Rules:
    return game if isinstance(game, Rules) else rules_of(game)


class Conventions(Model):
    """No file needs to give these. They differ only where `as_begun` says so."""

    seating: str = BALANCED
    seats_need_equal_agents: bool = True
    net_release: Literal[1] | None = None  # What plain `net` means, if not the latest.


class CommonKeys(Model):
    """What study files and tuning files share."""

    # Its `Rules`. A game file is read once, so an edit cannot reach a run that is under way.
    game: Annotated[Any, BeforeValidator(_rules)]
    title: Annotated[str, Field(strict=True, max_length=200)] = ""
    seed: Annotated[int, between(0, MAX_SEED)] = 0
    # With None, each `net` adapts if some setup is not what it was made for.
    adapt: Annotated[Adapt | Literal[False] | None, BeforeValidator(_switch)] = None
    agents: Agents = [NET]
    setup: dict[str, Any] = Field(default_factory=dict)
    target: Target | None = None
    skills: Skills = None  # With None, a target is also judged at the usual lower skills.
    conventions: Conventions = Field(default_factory=Conventions)


class Design(CommonKeys):
    games: GameCount | None = None  # For each setup and line-up.
    precision: Annotated[float, number(0.0001, 0.5)] | None = None
    lineups: list[Agents] | None = None
    record: Flag = False
    sweep: dict[str, Any] = Field(default_factory=dict)
    variants: dict[str, dict[str, Any]] = Field(default_factory=dict)
    measures: Measures = []
    strategies: Strategies = None
    ladder: Ladder = None
    maps: Maps = None

    @model_validator(mode="after")
    def _says_one_thing(self) -> Self:
        if (self.games is None) == (self.precision is None):
            raise ValueError("give either games, like games = 10000, or precision = 0.01")
        if self.lineups is not None and "agents" in self.model_fields_set:
            raise ValueError("give either agents or lineups, not both")
        if self.lineups is not None and not 1 <= len(self.lineups) <= MAX_LINEUPS:
            raise ValueError(f"lineups must list 1 to {MAX_LINEUPS}, not {len(self.lineups)}")
        return self


D = TypeVar("D", bound=CommonKeys)


def name_of(source: Source) -> str:
    return "the design" if isinstance(source, Mapping) else str(source)


def read(model: type[D], source: Source, out: PathLike | None = None) -> D:
    """Check a TOML file, or a dict with the same keys, that is to run in the folder `out`."""
    if not isinstance(source, Mapping | str | os.PathLike):
        raise InputError(f"expected a TOML file's path or a dict, not {shown(source)}")
    data = source if isinstance(source, Mapping) else read_toml(source)
    keys = keys_of({str(key): value for key, value in data.items()}, name_of(source))
    for key, value in keys.items():
        if tidy(key) == "game" and is_path(value) and not isinstance(source, Mapping):
            keys[key] = Path(source).parent / Path(value.strip()).expanduser()
    return as_begun(validate(model, keys, name_of(source), InputError), out)
