"""The kernels that a position's declaration gives, and those that hold a game's own to it."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from pangaia_sim.core.compiled.jit import kernel
from pangaia_sim.core.compiled.memory import address_of, array_at, clear, copy_bytes, local
from pangaia_sim.core.contract import MASK_WORDS, MAX_SEATS
from pangaia_sim.core.mistakes import place_of, refusing
from pangaia_sim.core.observations import FULL
from pangaia_sim.core.records import Array, Record, byte, column
from pangaia_sim.games.kit.fields import MAX_STEPS, Key, Part, Seen

Kernel = Callable[..., Any]
# A kernel reads a `Part` as a row of numbers, in this order.
OFFSET, WIDTH, BY_SEAT, SEEN, LOW, HIGH = range(6)
FEW = 16  # A number with no more values than this is observed as one flag for each.
LATE = 100  # The round from which all look alike.


def _rows(parts: Sequence[Part]) -> Array:
    return np.array([part[1:] for part in parts], np.int64).reshape(-1, 6)


@kernel
def _first(part: Array, owner: int) -> int:
    """Where a seat's numbers begin, or with 0 those of a field that is not by seat."""
    return part[OFFSET] // 4 + owner * part[WIDTH]


@kernel
def _number(s: Any, index: int) -> int:
    return array_at(np.int32, address_of(s), index + 1)[index]


@kernel
def _owners(s: Any, part: Array) -> int:
    return s.players if part[BY_SEAT] else 1


@kernel
def _sees(seat: int, part: Array, owner: int) -> bool:
    return part[SEEN] == Seen.BY_ALL or (part[SEEN] == Seen.BY_OWNER and owner == seat)


def _bytes(low: int, high: int) -> int:
    """How many bytes show a number: a flag for each of a few values, or else itself.

    One too large for a byte is first shown roughly, in 255ths, and then digit by digit.
    """
    if 2 <= high - low < FEW:
        return high - low + 1
    return 1 if high - low <= FULL else 1 + math.ceil((high - low).bit_length() / 8)


def _feature(about: str, low: int, high: int, **axes: int) -> Any:
    most = 1 if high - low < FEW else min(high - low, FULL)
    axes = {axis: size for axis, size in (axes | {"value": _bytes(low, high)}).items() if size > 1}
    return byte(f"{about}, from {low} to {high}.", most, **axes)


@kernel
def _show(seen: Array, at: int, size: int, above: int, most: int) -> None:
    """Write a number that lies so far `above` its lowest value."""
    above = min(max(above, 0), most)
    if size == 1:
        seen[at] = above
    elif most < FEW:
        seen[at + above] = 1
    else:
        seen[at] = FULL * above // most
        for digit in range(1, size):
            seen[at + digit] = (above >> 8 * (digit - 1)) & FULL


def observation(parts: Sequence[Part], keys: Mapping[str, Key]) -> tuple[type[Record], Kernel]:
    """What a seat sees of the fields, its own part first; then the setup, and whose turn it is."""
    parts, features = [part for part in parts if part.seen != Seen.BY_NOBODY], {}
    for p in parts:
        seats = keys["players"].high if p.by_seat and p.seen == Seen.BY_ALL else 1
        features[p.name] = _feature("Of the position", p.low, p.high, seat=seats, item=p.width)
    firsts = np.cumsum([0, *(math.prod(it.shape) for it in features.values())])
    for name, it in keys.items():
        features[f"setup.{name}"] = _feature("Setup", it.low, it.high, item=math.prod(it.shape))
    features["round"] = byte("The round.", LATE)
    features["player"] = byte("The observer; from there, who moves.", part=2, seat=MAX_SEATS)
    record: Any = type("Observation", (Record,), features)
    rows, sizes = _rows(parts), np.array([_bytes(p.low, p.high) for p in parts], np.int64)
    bounds = [(it.low, it.high) for it in keys.values() for _ in range(math.prod(it.shape))]
    settings, size = np.array([(*it, _bytes(*it)) for it in bounds]), record.dtype.itemsize

    @kernel
    def observe(s: Any, t: Any, seat: int, out: Any) -> None:
        seen = array_at(np.uint8, address_of(out), size)
        for n in range(len(rows)):
            part, at = rows[n], firsts[n]
            for ahead in range(_owners(s, part)):
                owner = (seat + ahead) % s.players if part[BY_SEAT] else 0
                if _sees(seat, part, owner):
                    for index in range(part[WIDTH]):
                        number = _number(s, _first(part, owner) + index)
                        _show(seen, at, sizes[n], number - part[LOW], part[HIGH] - part[LOW])
                        at += sizes[n]
        at = firsts[len(rows)]
        for n, number in enumerate(array_at(np.int64, address_of(t), len(settings))):
            low, high, width = settings[n]
            _show(seen, at, width, number - low, high - low)
            at += width
        out.round[0] = min(max(s.round, 0), LATE)
        out.player[0, seat] = 1
        out.player[1, (s.player - seat) % s.players] = not s.over

    return record, observe


def columns(parts: Sequence[Part]) -> tuple[type[Record], Kernel]:
    """The last value of each public number that a seat has, beside its score."""
    parts = [p for p in parts if p.by_seat and p.seen == Seen.BY_ALL and p.width == 1]
    parts = [part for part in parts if part.name != "score"]
    rows = _rows(parts)

    @kernel
    def report(s: Any, t: Any, seat: int, out: Any) -> None:
        counts = array_at(np.int32, address_of(out), len(rows))
        for n in range(len(rows)):
            counts[n] = _number(s, _first(rows[n], seat))

    return type("Columns", (Record,), {f"final_{part.name}": column() for part in parts}), report


@kernel
def highest_score_wins(s: Any, t: Any, out: Any) -> None:
    best, winners = s.score[0], 0
    for seat in range(s.players):
        out.scores[seat] = s.score[seat]
        best = max(best, s.score[seat])
    for seat in range(s.players):
        winners += s.score[seat] == best
    for seat in range(s.players):
        out.wins[seat] = (s.over != 0 and s.score[seat] == best) / winners


@kernel
def nothing_to_deal(s: Any, t: Any) -> None:
    """Every number starts at 0."""


@kernel
def nothing_to_resample(s: Any, t: Any, seat: int) -> None:
    """Only the draws to come are unknown, and the engine replaces those."""


def _blame(function: Kernel) -> str:
    if function is nothing_to_deal:
        return "the game has no deal(s, t), which"
    return f"{place_of(function)}: {function.py_func.__name__}"  # type: ignore[attr-defined]


def _check(blamed: Kernel, parts: Sequence[Part], table: type[Record]) -> Kernel:
    """Return a kernel that refuses what another leaves: a number out of bounds, a new setup."""
    rows, words = _rows(parts), table.dtype.itemsize // 8
    faults = [f"left `{p.name}` outside its bounds, {p.low} to {p.high}" for p in parts]
    faults += ["gave the turn to a seat that the game does not have", "changed the setup"]
    refuse = refusing([f"{_blame(blamed)} {fault}" for fault in faults])

    @kernel
    def check(s: Any, t: Any, before: Any) -> None:
        if s.players != before.players or not 0 <= s.player < s.players:
            refuse(len(rows))
        now, then = (array_at(np.int64, address_of(t), words),
                     array_at(np.int64, address_of(before), words))  # fmt: skip
        for n in range(words):
            if now[n] != then[n]:
                refuse(len(rows) + 1)
        for n in range(len(rows)):
            for owner in range(_owners(s, rows[n])):
                for index in range(rows[n][WIDTH]):
                    number = _number(s, _first(rows[n], owner) + index)
                    if not rows[n, LOW] <= number <= rows[n, HIGH]:
                        refuse(n)

    return check


def checked_deal(deal: Kernel, parts: Sequence[Part], table: type[Record]) -> Kernel:
    check, size = _check(deal, parts, table), table.dtype.itemsize

    @kernel
    def checked(s: Any, t: Any) -> None:
        before = local(table)
        copy_bytes(before, t, size)
        s.round = 1
        deal(s, t)
        check(s, t, before)

    return checked


def checked_step(step: Kernel, parts: Sequence[Part], table: type[Record]) -> Kernel:
    check, size = _check(step, parts, table), table.dtype.itemsize

    @kernel
    def checked(s: Any, t: Any, action: int) -> None:
        before = local(table)
        copy_bytes(before, t, size)
        step(s, t, action)
        check(s, t, before)
        s.steps += 1
        if s.steps >= MAX_STEPS and not s.over:
            s.over = s.truncated = 1

    return checked


def checked_offer(offer: Kernel, actions: int) -> Kernel:
    faults = ["allowed no action, though the game is not over", "allowed an action without a name"]
    refuse = refusing([f"{_blame(offer)} {fault}" for fault in faults])
    unnamed = np.packbits(np.arange(64 * MASK_WORDS) >= actions, bitorder="little").view(np.int64)

    @kernel
    def checked(s: Any, t: Any) -> None:
        offer(s, t)
        allowed = 0
        for word in range(MASK_WORDS):
            allowed |= s.legal[word]
            if s.legal[word] & unnamed[word]:
                refuse(1)
        if allowed == 0:
            refuse(0)

    return checked


def blind_resample(
    resample: Kernel, parts: Sequence[Part], position: type[Record], table: type[Record]
) -> Kernel:
    """Wipe the secrets first, so that what a seat is dealt again cannot depend on them."""
    rows, size, table_size = _rows(parts), position.dtype.itemsize, table.dtype.itemsize
    check = _check(resample, parts, table)
    refuse = refusing(
        [f"{_blame(resample)} changed `{p.name}`, which the seat sees" for p in parts]
    )

    @kernel
    def blind(s: Any, t: Any, seat: int) -> None:
        for n in range(len(rows)):
            for owner in range(_owners(s, rows[n])):
                if not _sees(seat, rows[n], owner):
                    first = address_of(s) + 4 * _first(rows[n], owner)
                    clear(array_at(np.int32, first, rows[n, WIDTH]))
        known, before = local(position), local(table)
        copy_bytes(known, s, size)
        copy_bytes(before, t, table_size)
        resample(s, t, seat)
        check(s, t, before)
        for n in range(len(rows)):
            for owner in range(_owners(s, rows[n])):
                first = _first(rows[n], owner)
                for index in range(first, first + rows[n, WIDTH]):
                    if _sees(seat, rows[n], owner) and _number(s, index) != _number(known, index):
                        refuse(n)

    return blind
