"""The numbers of a setup and of a position, each with its bounds and with who may see it."""

from __future__ import annotations

import math
from dataclasses import dataclass
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np
import pydantic

from pangaia_sim.core.contract import MAX_SEATS, Header
from pangaia_sim.core.errors import shown, whole
from pangaia_sim.core.mistakes import GameError
from pangaia_sim.core.positions import Envelope
from pangaia_sim.core.records import Array, Field, field
from pangaia_sim.core.setup import Setup

SEATS = "SEATS"  # As a field's first size: one for each seat.
LIMIT = 10**9  # Of any bound, so that no sum of two numbers wraps around.
MAX_STEPS = 10_000
MAX_NUMBERS = 4000  # So that a written position can be read again.


class Position(Header):
    """All that changes in a game. Extend it with `public`, `private` and `hidden` fields."""

    chance: Array = field(np.int64, MAX_SEATS + 1)  # Each seat's dice, and then the cards.
    steps: int = field(np.int32)  # A game is truncated at `MAX_STEPS`.


class Seen(IntEnum):
    BY_ALL = 0
    BY_OWNER = 1
    BY_NOBODY = 2


@dataclass(frozen=True)
class Declared(Field):
    seen: Seen = Seen.BY_NOBODY
    by_seat: bool = False


def public(*shape: Any, high: int, low: int = 0) -> Any:
    """Declare a number that all seats see, or with sizes an array of them, like `SEATS, 3`."""
    return _declared(Seen.BY_ALL, shape, low, high)


def private(*shape: Any, high: int, low: int = 0) -> Any:
    """Declare what each seat has for itself, and no other sees. Its first size is `SEATS`."""
    if shape[:1] != (SEATS,):
        raise GameError("a private field has a part for each seat, so its first size is SEATS")
    return _declared(Seen.BY_OWNER, shape, low, high)


def hidden(*shape: Any, high: int, low: int = 0) -> Any:
    """Declare what no seat sees, such as a face-down card."""
    return _declared(Seen.BY_NOBODY, shape, low, high)


def _declared(seen: Seen, shape: tuple[Any, ...], low: int, high: int) -> Declared:
    by_seat = shape[:1] == (SEATS,)
    sizes = [whole(size, "a size", 1, MAX_NUMBERS) for size in shape[by_seat:]]
    low = whole(low, "low", -LIMIT, LIMIT)
    high = whole(high, "high", low + 1, LIMIT)
    shape = (MAX_SEATS, *sizes) if by_seat else tuple(sizes)
    return Declared(np.int32, shape, low, high, seen=seen, by_seat=by_seat)


class Part(NamedTuple):
    """A field of a position. In memory it is a row of `width` numbers, or one for each seat."""

    name: str
    offset: int  # In bytes.
    width: int
    by_seat: bool
    seen: Seen
    low: int
    high: int


def parts_of(position: Any) -> list[Part]:
    """Return the fields that a game has added to `Position`."""
    if not (isinstance(position, type) and issubclass(position, Position)):
        raise GameError("position must be a class that extends Position")
    offsets: Any = position.dtype.fields
    parts = []
    for name, it in position.fields.items():
        if it is Position.fields.get(name):
            continue
        if name in Position.fields or name in Envelope.model_fields:
            raise GameError(f"every position has `{name}` already: give that field another name")
        if not isinstance(it, Declared):
            raise GameError(f"say who sees `{name}`: declare it public, private or hidden")
        offset, width = offsets[name][1], math.prod(it.shape[it.by_seat :])
        parts.append(Part(name, offset, width, it.by_seat, it.seen, int(it.low), int(it.high)))
    if not 0 < sum(math.prod(position.fields[part.name].shape) for part in parts) <= MAX_NUMBERS:
        raise GameError(f"a position holds from 1 to {MAX_NUMBERS:,} numbers")
    return parts


@dataclass(frozen=True)
class Key:
    """The bounds of a setup key, and its shape in the table."""

    low: int
    high: int
    shape: tuple[int, ...]

    def checked(self, value: Any) -> Any:
        if not self.shape:
            return whole(value, "it", self.low, self.high)
        if not isinstance(value, list | tuple) or len(value) != self.shape[0]:
            raise ValueError(f"it must list {self.shape[0]} numbers, not {shown(value)}")
        return tuple(whole(item, "each", self.low, self.high) for item in value)


def key(default: Any, *, high: int = 1, low: int = 0, about: str = "") -> Any:
    """Declare a setup key: true or false, a whole number, or a tuple of so many whole numbers."""
    low = whole(low, "low", -LIMIT, LIMIT)
    shape = (len(default),) if isinstance(default, tuple) else ()
    bounds = Key(low, whole(high, "high", low, LIMIT), shape)
    if isinstance(default, bool):
        info: Any = pydantic.Field(default, description=about, strict=True)
    else:
        info = pydantic.Field(bounds.checked(default), description=about)
        info.metadata.append(pydantic.BeforeValidator(bounds.checked))
    info.metadata.append(bounds)
    return info


def keys_of(setup: Any) -> dict[str, Key]:
    """Return the keys that a game has declared."""
    if not (isinstance(setup, type) and issubclass(setup, Setup)):
        raise GameError("setup must be a class that extends Setup")
    keys = {}
    for name, info in setup.model_fields.items():
        if found := [item for item in info.metadata if isinstance(item, Key)]:
            keys[name] = found[0]
        elif name == "players" or name not in Setup.model_fields:
            raise GameError(f"declare the setup's `{name}` like `{name}: int = key(2, high=4)`")
    if keys["players"].shape or not 1 <= keys["players"].low <= keys["players"].high <= MAX_SEATS:
        raise GameError(f"the bounds of `players` must lie within low=1 and high={MAX_SEATS}")
    return keys
