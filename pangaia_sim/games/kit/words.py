"""A declared position as plain data and as text, and its actions and events in words."""

from __future__ import annotations

from typing import Any

import numpy as np

from pangaia_sim.core.contract import Event
from pangaia_sim.core.errors import PositionError, lookup, shown, whole
from pangaia_sim.core.labels import seat_name, the_seat
from pangaia_sim.core.state import State
from pangaia_sim.games.kit.fields import MAX_STEPS, Declared, Seen


def _fields(state: State) -> dict[str, Declared]:
    fields = state.game.rules.position.fields
    return {name: it for name, it in fields.items() if isinstance(it, Declared)}


def _numbers(state: State, name: str) -> Any:
    """A view of a field, without the parts of seats that nobody takes."""
    position = state.game.rules.position
    numbers = np.frombuffer(state.position, position.dtype)[name][0, ...]
    return numbers[: state.game.players] if _fields(state)[name].by_seat else numbers


def write(state: State) -> dict[str, Any]:
    data = {name: _numbers(state, name).tolist() for name in _fields(state)}
    return data | {"steps": state.position.steps}


def read(state: State, data: dict[str, Any]) -> None:
    fields = _fields(state)
    given = {lookup(k, [*fields, "steps"], "key", PositionError): v for k, v in data.items()}
    state.position.steps = whole(given.get("steps", 0), "steps", 0, MAX_STEPS, PositionError)
    for name, declared in fields.items():
        if name not in given:
            raise PositionError(f"position: {name} is missing")
        numbers = _numbers(state, name)
        numbers[...] = _checked(given[name], numbers.shape, f"position: {name}", declared)


def _checked(value: Any, shape: tuple[int, ...], name: str, declared: Declared) -> Any:
    if not shape:
        return whole(value, name, int(declared.low), int(declared.high), PositionError)
    if not isinstance(value, list | tuple | np.ndarray) or len(value) != shape[0]:
        raise PositionError(f"{name} must list {shape[0]} items, not {shown(value)}")
    return [_checked(item, shape[1:], f"{name}.{n}", declared) for n, item in enumerate(value, 1)]


def text(state: State, seat: int | None) -> str:
    turn = "the game is over" if state.over else f"{the_seat(state.player)} to move"
    lines = [f"round {state.round}, {turn}"]
    for name, it in _fields(state).items():
        numbers = _numbers(state, name)
        for owner, part in enumerate(numbers) if it.by_seat else [(None, numbers)]:
            label = name if owner is None else f"{name} of {the_seat(owner)}"
            is_own = it.seen == Seen.BY_OWNER and owner == seat
            if seat is None or it.seen == Seen.BY_ALL or is_own:
                lines += _table(label, part)
            else:
                lines.append(f"{label}: ?")
    return "\n".join(lines)


def _table(label: str, numbers: Any) -> list[str]:
    if numbers.ndim < 2:
        return [f"{label}: {' '.join(map(str, numbers.ravel()))}"]
    width = max(len(str(number)) for number in numbers.ravel())
    rows = numbers.reshape(-1, numbers.shape[-1])
    return [f"{label}:", *("".join(f"  {number:>{width}}" for number in row) for row in rows)]


def describe(state: State, action: int) -> str:
    return state.game.action_names[action]


def narrate(state: State, event: Event, seat: int | None) -> str:
    if event.kind == "forced":
        return ""
    if event.kind == "die":
        return f"{the_seat(event.seat)} rolls {event.a}"
    return f"{seat_name(event.seat)}: {event.kind.replace('_', ' ')} {event.a}"


# In a game with secrets, nothing says which moves and events are among them.


def announce_nothing(state: State, action: int) -> str:
    return "makes a move"


def narrate_to_no_seat(state: State, event: Event, seat: int | None) -> str:
    return narrate(state, event, seat) if seat is None else ""
