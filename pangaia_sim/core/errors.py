"""Errors for bad input, and the checks that raise them."""

from __future__ import annotations

import contextlib
import difflib
import operator
import reprlib
from collections.abc import Iterable, Iterator
from typing import Any

FEW_NAMES = 30  # So many can be listed in a message.
_SHORT = reprlib.Repr()
_SHORT.maxstring = _SHORT.maxother = 80


class InputError(ValueError):
    """Input that cannot be used. The message names the cause, and nothing was changed."""


class SetupError(InputError):
    """An unknown setup key, or a value that it cannot take."""


class PositionError(InputError):
    """A position that is malformed or that the rules cannot produce."""


class ActionError(InputError):
    """An action that is unknown, or illegal in its position."""


class RuleError(InputError):
    """A mistake in a house rule, found as its file is read or in the course of a game."""


def shown(value: Any) -> str:
    """Quote a user's value for a message: on one line, and cut short if it is long."""
    try:
        return " ".join(_SHORT.repr(value).split("\n"))
    except ValueError:  # Python refuses to print an integer of thousands of digits.
        return "a huge number"


def tidy(name: str) -> str:
    """Spell a name so that letter case, stray spaces, hyphens and underscores do not matter."""
    return "_".join(name.casefold().replace("-", " ").replace("_", " ").split())


def unknown(kind: str, name: Any, valid: Iterable[str]) -> str:
    """Say that `name` is no `kind`, and name the nearest valid one, or else all of a few."""
    names = {tidy(option): option for option in valid}
    message = f"unknown {kind} {shown(name)}"
    if not names:
        return f"{message}; there are none"
    few = len(names) <= FEW_NAMES
    near = difflib.get_close_matches(tidy(str(name)[:100]), names, n=1, cutoff=0.6 if few else 0)
    if near:
        return f"{message}; did you mean {names[near[0]]!r}?"
    return f"{message}; choose from {', '.join(names.values())}"


def lookup(name: Any, valid: Iterable[str], kind: str, error: type[InputError] = InputError) -> str:
    """Return the valid name that a user's spelling stands for."""
    names = {tidy(option): option for option in valid}
    if isinstance(name, str) and tidy(name) in names:
        return names[tidy(name)]
    raise error(unknown(kind, name, names.values()))


def whole(value: Any, name: str, low: int, high: int, error: type[InputError] = InputError) -> int:
    """Return `value` as an int from `low` to `high`. Floats and booleans are refused."""
    try:
        number = None if isinstance(value, bool) else operator.index(value)
    except TypeError:
        number = None
    if number is None or not low <= number <= high:
        raise error(f"{name} must be a whole number from {low} to {high}, not {shown(value)}")
    return number


@contextlib.contextmanager
def within(place: str) -> Iterator[None]:
    """Say where in the input an error lies."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None
