"""The versions of a game's observation.

Version 1 is made of bytes, and is a `Compact`. Version 0 is the float32 record of its `Rules`,
which a new game derives with `as_floats`. A game whose version 0 is its own has the other as the
`V1` of a module `observation_v1` in its package.
"""

from __future__ import annotations

import functools
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pangaia_sim.core.compiled.jit import Entry, inline_kernel, kernel
from pangaia_sim.core.compiled.memory import address_of, array_at, clear, local
from pangaia_sim.core.contract import Rules, optional_module
from pangaia_sim.core.engine import engine_of
from pangaia_sim.core.errors import InputError, whole
from pangaia_sim.core.hooks import by_the_rulebook
from pangaia_sim.core.records import Array, Record, feature

LATEST = 1
FULL = 255
NO_SPACE = -1


class Relabelling(NamedTuple):
    """A symmetry, by what it does to each axis: item `i` becomes item `axes[name][i]`."""

    name: str
    axes: Mapping[str, Sequence[int]]  # With the axis "action". One that is left out stays.


@dataclass(frozen=True)
class Compact:
    """A game's version 1. A feature's first axis is "space" if it has a row for each space."""

    record: type[Record]  # Made of `byte`s.
    observe: Callable[..., None]  # A kernel (s, t, seat, out). `out` arrives zeroed.
    kinds: Mapping[str, int]  # The first action of each kind, in their order.
    spaces: Sequence[str] = ()
    space_of: Sequence[int] = ()  # By action: the space that it names, or NO_SPACE.
    # By space: its neighbours, padded with `len(spaces)`. Where maps differ, the record has a
    # feature `neighbours` of that form instead, and one named `exists`.
    neighbours: Any = None
    # Those that hold in a setup, without the identity.
    symmetries: Callable[[Any], Sequence[Relabelling]] = field(default=lambda setup: ())
    # A feature whose set items the rules take in order, so that no symmetry may reverse two.
    ordered: str = ""
    # What is worth keeping from one observation of a game to the next, whoever observes. With it,
    # `observe` takes such a record last: zeroed at first, and then as it has left it.
    kept: type[Record] | None = None


@inline_kernel
def capped(amount: int) -> int:
    return min(amount, FULL)


@inline_kernel
def show_wide(out: Array, amount: int) -> None:
    """Write a count in two bytes: its sixteens, and the rest."""
    out[0], out[1] = capped(amount >> 4), amount & 15


def as_floats(compact: Compact) -> tuple[type[Record], Callable[..., None]]:
    """Return the `observation` and `observe` of a game's `Rules`: each byte, over its bound."""
    record, observe_bytes = compact.record, compact.observe
    highs = np.concatenate([np.full(it.shape, it.high).ravel() for it in record.fields.values()])
    highs = np.maximum(highs, 1).astype(np.float32)

    @kernel
    def observe(s: Any, t: Any, seat: int, out: Any) -> None:
        seen = local(record)
        clear(seen)
        observe_bytes(s, t, seat, seen)
        floats = array_at(np.float32, address_of(out), len(highs))
        for n, byte in enumerate(array_at(np.uint8, address_of(seen), len(highs))):
            floats[n] = byte / highs[n]

    features = {name: feature(*it.shape) for name, it in record.fields.items()}
    return type("Floats", (Record,), features | {"_compact": compact}), observe


class Observer(NamedTuple):
    entry: Entry  # (position, table, seat, out)
    record: type[Record]
    dtype: type[Any]
    size: int
    # For a caller that follows a game: `entry` with a last argument of `kept_size` bytes, which it
    # zeroes at each new game and otherwise leaves alone. The observations are the same.
    keeping: Entry | None = None
    kept_size: int = 0

    def empty(self, *rows: int) -> NDArray[Any]:
        return np.empty((*rows, self.size), self.dtype)


def checked_version(version: Any) -> int:
    return whole(version, "an observation's version", 0, LATEST)


def compact_of(rules: Rules) -> Compact:
    if derived_from := getattr(rules.observation, "_compact", None):
        return derived_from
    module = optional_module(rules, "observation_v1")
    if module is None:
        raise InputError(f"{rules.name} has only version 0 of its observation")
    return module.V1


def observer_of(rules: Rules, version: Any) -> Observer:
    return _observer_of(rules, checked_version(version))


@functools.cache
def _observer_of(rules: Rules, version: int) -> Observer:
    if rules.house:
        return rules.house.observer(version)
    if version == 0:
        size = rules.observation.dtype.itemsize // 4
        return Observer(engine_of(rules).observe, rules.observation, np.float32, size)
    compact = compact_of(rules)
    record, observe_game, memory = compact.record, compact.observe, compact.kept
    keeps = memory is not None

    def observe(s: Any, t: Any, seat: int, out: Any) -> int:
        by_the_rulebook()
        clear(out)
        if keeps:
            kept = local(memory)  # type: ignore[arg-type]
            clear(kept)
            observe_game(s, t, seat, out, kept)
        else:
            observe_game(s, t, seat, out)
        return 0

    def observe_again(s: Any, t: Any, seat: int, out: Any, kept: Any) -> int:
        by_the_rulebook()
        clear(out)
        observe_game(s, t, seat, out, kept)
        return 0

    kinds = [rules.position, rules.table, int, record]
    observer = Observer(Entry(observe, rules.name, kinds), record, np.uint8, record.dtype.itemsize)
    if memory is None:
        return observer
    keeping = Entry(observe_again, rules.name, [*kinds, memory])
    return observer._replace(keeping=keeping, kept_size=memory.dtype.itemsize)
