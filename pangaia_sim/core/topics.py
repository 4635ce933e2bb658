"""What a report says about one game, declared as data.

A game's package may have a module `topics` with any of these:

- `TOPICS`, a tuple of the kinds below. Wherever one takes `columns`, it maps the label that readers
  see to a column's name.
- `READINGS`, a tuple of the readings of its rulebook that a report has to point out.
- `OPTIONS`, the setup keys besides `players` for all of whose values the stock agents were made.
- `HEAD_START`, the setup key of any points that seats are given, which are no lead until the end.
- `PROGRESS`, the column that says how near a lost solo or co-operative game came, if not the score.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping
from dataclasses import KW_ONLY, dataclass, field
from importlib import import_module
from importlib.util import find_spec
from typing import Any

from pangaia_sim.core.contract import FORCED, Rules

MOVE = FORCED  # The kind of event of every step: `a` is its action, and `b` 1 if it was a choice.
HARDLY, ALWAYS = "Hardly ever", "Nearly always"


def declared(rules: Rules, name: str) -> Any:
    """Return something from a game's `topics` module, or None."""
    module = f"{rules.package}.topics"
    if hasattr(import_module(rules.package), "__path__") and find_spec(module):
        return getattr(import_module(module), name, None)
    return None


def happens(kind: int, *values: int) -> Callable[[Any], Any]:
    """Return a moment for `Firsts`: an event of a kind, whose `a` is one of any `values`."""
    return lambda events: (events["kind"] == kind) & (events["a"].isin(values) | (not values))


def naming(kind: int, first: int = 0) -> Callable[[Any, int], Any]:
    """Return a count for `Uses`: the events of a kind whose `a` is a part's key, plus `first`."""
    return lambda events, key: (events["kind"] == kind) & (events["a"] == first + key)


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
    """The columns that add up to the score.

    With `running`, the game's `report` kernel also works before the end, and gives them by round.
    """

    columns: Mapping[str, str]
    running: bool = False


@dataclass(frozen=True)
class Scarce(Topic):
    """Counts that the seats compete for, which are compared by seat. A label is a plural noun."""

    columns: Mapping[str, str]


@dataclass(frozen=True)
class Firsts(Topic):
    """Which seat is the first to do each of some things. A label is a verb with what follows it.

    A moment picks its rows from the `events` of these kinds: a DataFrame with `kind`, `seat`, `a`,
    `b`, `c` and `round`.
    """

    events: tuple[int, ...]
    moments: Mapping[str, Callable[[Any], Any]]


@dataclass(frozen=True)
class Uses(Topic):
    """For each card or other part, by name: the total of `used` over that of `offered`.

    Both take a DataFrame and the part's key, and count for each row. The rows are those of the
    results, or with `events` the events of those kinds, as in `Firsts`. Without `offered`, every
    row counts once.
    """

    names: Callable[[Mapping[str, Any]], Mapping[str, Any]]  # A setup's keys, by their names.
    unit: str
    used: Callable[[Any, Any], Any]
    offered: Callable[[Any, Any], Any] | None = None
    events: tuple[int, ...] = ()
    share: bool = True  # Whether `used` counts a part of `offered`.
    # The extreme shares that are worth a finding, in a setup.
    remarks: Callable[[Mapping[str, Any]], Collection[str]] = lambda setup: (HARDLY, ALWAYS)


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
