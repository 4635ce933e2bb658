"""What a game gives the toolkit. Search, arena, environments and command line know only this."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from pangaia_sim.core.compiled.jit import inline_kernel, rare_kernel
from pangaia_sim.core.compiled.memory import at
from pangaia_sim.core.records import Array, Record, field
from pangaia_sim.core.setup import Setup

if TYPE_CHECKING:
    from pangaia_sim.core.hooks import Hooks
    from pangaia_sim.core.state import State

MAX_SEATS = 6
MASK_WORDS = 8
MAX_ACTIONS = 64 * MASK_WORDS
MAX_EVENTS = 4096
FORCED = 0  # The kind of event, in every game, of a step that was the only legal one.


class Header(Record):
    """The start of every game's position. The game adds `chance`, an int64 array of streams."""

    legal: Array = field(np.int64, MASK_WORDS)  # One bit for each legal action.
    log: int = field(np.int64)  # The address of a `Log` during a logged call, else 0.
    choices: int = field(np.int16)  # How many actions are legal.
    round: int = field(np.int16)  # Counted from 1; 0 during setup. The game keeps it.
    player: int = field(np.int8)  # The seat to decide. The game keeps it.
    players: int = field(np.int8)
    over: int = field(np.int8)  # The game sets it.
    truncated: int = field(np.int8)  # The game sets it, with `over`, at a limit on its length.


class Outcome(Record):
    scores: Array = field(np.int64, MAX_SEATS)  # Without secrets until the game is over.
    wins: Array = field(np.float64, MAX_SEATS)  # Shares from 0 to 1; all 0 until it is over.


class Log(Record):
    length: int = field(np.int64)
    events: Array = field(np.int32, MAX_EVENTS, 5)


class Event(NamedTuple):
    """Something that happened by itself. A game's `Happening` says what `a`, `b` and `c` hold."""

    kind: str
    seat: int
    a: int
    b: int
    c: int


@rare_kernel
def _append(address: int, kind: int, seat: int, a: int, b: int, c: int) -> None:
    log = at(Log, address)
    if log.length < MAX_EVENTS:
        event = log.events[log.length]
        event[0], event[1], event[2], event[3], event[4] = kind, seat, a, b, c
    log.length += 1


@inline_kernel
def emit(s: Header, kind: int, seat: int, a: int, b: int, c: int) -> None:
    """Log an event, if anyone is listening."""
    if s.log != 0:
        _append(s.log, kind, seat, a, b, c)


@inline_kernel
def allow(s: Header, action: int) -> None:
    """Make one action legal."""
    s.legal[action >> 6] |= 1 << (action & 63)


@inline_kernel
def allow_all(s: Header, first: int, bits: int) -> None:
    """Make `first + i` legal for each member `i`. They must all lie in one word of the mask."""
    s.legal[first >> 6] |= bits << (first & 63)


@inline_kernel
def allowed(s: Header, first: int, width: int) -> int:
    """The reverse of `allow_all`: which of `width` actions from `first` are legal, as a set."""
    return (s.legal[first >> 6] >> (first & 63)) & ((1 << width) - 1)


@dataclass(frozen=True)
class NamedColumns:
    """Fields of a game's `columns` that take their names from the setup, such as one a card."""

    fields: tuple[str, ...] = ()
    names: Callable[[Any], list[str]] = lambda setup: []  # For as many fields as a setup uses.
    needed: Callable[[Any], bool] = lambda setup: False  # Whether they add to the other columns.

    def of(self, setups: Sequence[Any]) -> list[str]:
        """Return the names that the results of some setups have: all of theirs, or none."""
        wanted = setups if any(map(self.needed, setups)) else ()
        return list(dict.fromkeys(name for setup in wanted for name in self.names(setup)))


NO_NAMED_COLUMNS = NamedColumns()


class Result(NamedTuple):
    """How a finished game came to its scores and its winner."""

    parts: Mapping[str, Sequence[int]] = {}  # What each source of points gave, by seat.
    remarks: Sequence[str] = ()  # Sentences: why it ended, the awards, a tie's breaking.


@dataclass(frozen=True, eq=False)
class Rules:
    """One game. In its kernels `s` is the position and `t` the table."""

    name: str
    title: str
    version: int  # Raised when the same setup, deal and moves would give another game.
    setup: type[Setup]
    actions: tuple[str, ...]
    events: type[IntEnum]  # Numbered from 1.

    position: type[Header]  # All that changes in a game.
    table: type[Record]  # All that does not: the setup, and what `deal` lays out in public.
    observation: type[Record]  # Made of `feature`s.
    columns: type[Record]  # Made of `column`s: the game's own results for one seat.

    # Kernels. Each `out` arrives zeroed.
    deal: Callable[..., None]  # (s, t): start. `s` is zero but for `players` and `chance`.
    offer: Callable[..., None]  # (s, t): `allow` the legal actions, and change nothing else.
    step: Callable[..., None]  # (s, t, action): play on until the next `offer`, or the end.
    observe: Callable[..., None]  # (s, t, seat, out)
    # (s, t, seat): deal again what `seat` cannot see. `chance` has just been replaced.
    resample: Callable[..., None]
    outcome: Callable[..., None]  # (s, t, out)
    report: Callable[..., None]  # (s, t, seat, out): fill `columns` when the game is over.

    pack: Callable[[Any], Record]  # The table for a setup.
    cooperative: Callable[[Any], bool]  # Whether, in a setup, all seats win or lose together.
    write: Callable[[State], dict[str, Any]]  # The game's own part of `to_dict`.
    # Check that part and fill a state with it. The header, `chance` and the setup are in place.
    read: Callable[[State, dict[str, Any]], None]
    text: Callable[[State, int | None], str]  # The position as a seat sees it; None sees all.
    describe: Callable[[State, int], str]  # A legal action, in words.
    # An event in words for a seat (None sees all), given the state after it; "" if not worth it.
    narrate: Callable[[State, Event, int | None], str]
    # The package, with `picture.py`, which is imported only when it is needed.
    package: str
    # A legal action in words for the seats that watch, where `describe` can give a secret away.
    announce: Callable[[State, int], str] | None = None
    # For a setup, other names that an action answers to, since the game prints its parts so.
    aliases: Callable[[Any], Mapping[str, int]] = lambda setup: {}
    named_columns: NamedColumns = NO_NAMED_COLUMNS
    # Why an action is illegal in a game under way, or "" if the game has nothing to say of it.
    why_not: Callable[[State, int], str] = lambda state, action: ""
    # A setup's rules for a player: paragraphs, by heading.
    guide: Callable[[Any], Mapping[str, Sequence[str]]] = lambda setup: {}
    result: Callable[[State], Result] = lambda state: Result()

    # For the whole turns of an analysis. A legal action in fewer words than `describe` takes, or ""
    # if the rest of its turn implies it.
    brief: Callable[[State, int], str] | None = None
    # Actions that only say how a move is carried out: turns that differ in no others are alike.
    details: Collection[int] = ()
    # Actions that draw what cannot be used in the same turn, so that a plan may go on past them.
    idle_draws: Collection[int] = ()

    hooks: Hooks | None = None  # For a game that takes house rules.
    # Set in the rules that `pangaia_sim.house_rules` derives for a setup: its `Amendment`.
    house: Any = None

    @property
    def base(self) -> Rules:
        """These rules without any house rules."""
        return self.house.base if self.house else self


def optional_module(rules: Rules, name: str) -> ModuleType | None:
    """Import a module of a game's package, such as `features`, if the game has it."""
    if rules.house and name in rules.house.PARTS:
        return getattr(rules.house, name)
    is_package, module = (
        hasattr(import_module(rules.package), "__path__"),
        f"{rules.package}.{name}",
    )
    return import_module(module) if is_package and find_spec(module) else None


def optional_part(rules: Rules, name: str) -> Any:
    """Return a game's `FEATURES`, say: from its module `features`, beside its `RULES`, or None."""
    return getattr(optional_module(rules, name.lower()) or import_module(rules.package), name, None)
