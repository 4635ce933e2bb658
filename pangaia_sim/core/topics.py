"""What a report says about one game's own columns, declared as data.

A game's package may have a module `topics` with a tuple `TOPICS` of these. Wherever one takes
`columns`, it maps the label that readers see to a column's name. It may also have a tuple
`READINGS`, of the readings of its rulebook that a report has to point out, and a tuple `OPTIONS`,
of the setup keys besides `players` for all of whose values the stock agents were made.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass, field
from importlib import import_module
from importlib.util import find_spec
from typing import Any

from pangaia_sim.core.contract import Rules


def declared(rules: Rules, name: str) -> Any:
    """Return something from a game's `topics` module, or None."""
    module = f"{rules.package}.topics"
    if hasattr(import_module(rules.package), "__path__") and find_spec(module):
        return getattr(import_module(module), name, None)
    return None


@dataclass(frozen=True)
class Reading:
    """What it means, as a clause, that a setup key has a value: an assumption, or a former rule."""

    key: str
    value: Any
    meaning: str
    _: KW_ONLY
    former: bool = False  # Whether the rule has since been corrected.
    # Whether it can change a game of a whole setup.
    when: Callable[[Mapping[str, Any]], Any] = field(default=lambda setup: True)


@dataclass(frozen=True)
class Topic:
    title: str
    _: KW_ONLY
    note: str = ""
    # Whether it applies to a whole setup, as `Game.setup_dict` gives it.
    when: Callable[[Mapping[str, Any]], Any] = field(default=lambda setup: True)


@dataclass(frozen=True)
class BySetup(Topic):
    """A topic whose columns follow the setup, as a deck's cards do. It gives one for each."""

    topic: Callable[[str, Mapping[str, Any]], Averages | WinsWith]  # From the title and a setup.


@dataclass(frozen=True)
class Points(Topic):
    """The columns that add up to the score."""

    columns: Mapping[str, str]


@dataclass(frozen=True)
class Averages(Topic):
    """The mean of each column for one seat in one game."""

    columns: Mapping[str, str]
    unit: str


@dataclass(frozen=True)
class Ratios(Topic):
    """One column's total over another's. With `share`, the first counts a part of the second."""

    columns: Mapping[str, tuple[str, str]]
    unit: str
    share: bool = False


@dataclass(frozen=True)
class Shares(Topic):
    """How often each value of a column occurs."""

    column: str
    unit: str = "share of games"


@dataclass(frozen=True)
class WinsBy(Topic):
    """The win rate of the seats with each value of a column: an association."""

    column: str


@dataclass(frozen=True)
class WinsWith(Topic):
    """The win rate of the seats for which each column is above 0, or `value`: an association."""

    columns: Mapping[str, str]
    value: str | None = None


@dataclass(frozen=True)
class Survival(Topic):
    """Of the seats that reached each `stage`, the share for which `end` did not come in it."""

    stage: str
    end: str
    unit: str  # What one stage is called.
