"""Validated data: the base of every setup and position, and errors that name the cause."""

from __future__ import annotations

import copy
import warnings
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Annotated, Any, ClassVar, TypeVar

import numpy as np
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    model_validator,
)
from pydantic_core import to_jsonable_python

from pangaia_sim.core.errors import InputError, RuleError, SetupError, lookup, shown, tidy, whole
from pangaia_sim.core.files import Parts
from pangaia_sim.core.rule_files import KEY, RuleFiles, with_keywords
from pangaia_sim.core.wording import counted

M = TypeVar("M", bound="Model")
S = TypeVar("S", bound="Setup")
MAX_PARTS = 8  # Of a dotted key.
MAX_ITEMS = 1000  # In any list of a setup.
MAX_VALUES = 5000  # In all of a setup or a position.


class Model(BaseModel):
    """Frozen data whose keys may be typed in any letter case, and may not be unknown."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, data: Any) -> Any:
        if not isinstance(data, Mapping):
            return data
        fields, known = cls.model_fields, {}
        for key, value in data.items():
            name = key if key in fields else lookup(key, fields, "key")
            if name in known:
                raise ValueError(f"the key {name!r} is given twice")
            known[name] = value.tolist() if isinstance(value, np.generic | np.ndarray) else value
        return known


class Setup(Model):
    """A game's setup keys. Each has a description, which `pangaia setup` prints.

    Every value is bounded by what the game's records can hold. A default that follows other keys
    is a `default_factory` that takes the keys before it.
    """

    players: int

    # The keys that a stored file may lack, each with the JSON value that gives the game before it.
    former: ClassVar[Mapping[str, Any]] = {}
    # The lists in which a dotted key may skip items, since an empty item there changes nothing.
    sparse: ClassVar[Collection[str]] = ()

    @classmethod
    def stored(cls, keys: Mapping[str, Any]) -> dict[str, Any]:
        """Complete a whole setup from a stored file, so that it gives that file's game."""
        return {**keys, **{key: value for key, value in cls.former.items() if key not in keys}}

    @classmethod
    def added(cls) -> dict[str, Any]:
        """Return the part of `former` that corrected no rule, since it is still the default."""
        fields = cls.model_fields
        return {
            key: old
            for key, old in cls.former.items()
            if old == to_jsonable_python(fields[key].get_default(call_default_factory=True))
        }

    def warn_of_empty_seats(self, game: str, *keys: str) -> None:
        """Warn of each list `by_seat` that has a number for a seat that nobody takes."""
        for key in keys:
            if any(getattr(self, key)[self.players :]):
                seats = counted(self.players, "seat")
                warnings.warn(f"{game} setup: {key} has no effect beyond the {seats}", stacklevel=1)


class AmendableSetup(Setup):
    """The setup of a game that takes house rules. A whole setup without any lacks the key."""

    house_rules: RuleFiles = Field(
        default=(),
        exclude_if=lambda files: not files,
        description="The paths of rule files, which apply in this order: see docs/house-rules.md. "
        "A rule's keyword is a key too, like rich_peaks.amount.",
    )


def between(low: int, high: int) -> Any:
    """For `Annotated[int, ...]`: a whole number in a range; no boolean, float or string."""
    return BeforeValidator(lambda value: whole(value, "it", low, high))


def named(names: Iterable[str], kind: str) -> Any:
    """For `Annotated[str, ...]`: one of some names, however it is spelt."""
    return BeforeValidator(lambda value: lookup(value, names, kind))


def sized(low: int, high: int, items: str) -> Any:
    """For `Annotated[tuple[...], ...]`: a length in a range."""

    def check(given: tuple[Any, ...]) -> tuple[Any, ...]:
        if not low <= len(given) <= high:
            wanted = str(low) if low == high else f"{low} to {high}"
            raise ValueError(f"it must list {wanted} {items}, not {len(given)}")
        return given

    return AfterValidator(check)


def by_seat(seats: int) -> Any:
    """For `Annotated[tuple[int, ...], ...]`: a number for each seat that a game can have."""
    return sized(seats, seats, "numbers, even with fewer players")


Flag = Annotated[bool, Field(strict=True)]


def validate(model: type[M], data: Any, subject: str, error: type[InputError]) -> M:
    """Build a model, or raise one line on its first fault. Lists are counted from 1 in it."""
    try:
        return model.model_validate(data)
    except ValidationError as faults:
        fault = faults.errors()[0]
    path = ".".join(str(part + 1 if isinstance(part, int) else part) for part in fault["loc"])
    if fault["type"] == "value_error":
        message = str(fault["ctx"]["error"]).removeprefix("it ")
    elif fault["type"] == "missing":
        message = "is missing"
    elif fault["type"] in ("too_long", "too_short"):
        sizes = fault["ctx"]
        most = sizes.get("max_length")
        bound = f"at least {sizes['min_length']}" if most is None else f"at most {most}"
        message = f"must list {bound} items, not {sizes['actual_length']}"
    else:
        message = fault["msg"].replace("Input should", "must").replace("tuple", "list")
        message = f"{message[0].lower()}{message[1:]}, not {shown(fault['input'])}"
    joint = " " if message.startswith(("must ", "is ")) else ": "
    raise error(f"{subject}: {path}{joint}{message}" if path else f"{subject}: {message}")


def check_size(data: Any, subject: str, error: type[InputError]) -> None:
    """Refuse a setup or position that is far too large, before each of its values is judged."""
    waiting, room = [data], MAX_VALUES
    while waiting:
        value = waiting.pop()
        value = value.ravel() if isinstance(value, np.ndarray) else value
        if isinstance(value, Mapping | list | tuple | set | range | np.ndarray):
            if (room := room - len(value)) < 0:
                raise error(f"{subject} holds more than the limit of {MAX_VALUES:,} values")
            waiting.extend(value.values() if isinstance(value, Mapping) else value)


def resolve(model: type[S], keys: Mapping[str, Any], subject: str) -> S:
    """Build a setup from keys, of which a dotted one, like `slots.1.cost`, changes one part."""
    check_size(keys, subject, SetupError)
    keys = dict(pair for key, value in keys.items() for pair in _opened(key, value, False))
    if KEY in model.model_fields:
        try:
            keys = with_keywords(keys, model.model_fields)
        except InputError as error:
            raise (
                error if isinstance(error, RuleError) else SetupError(f"{subject}: {error}")
            ) from None
    dotted = {k: v for k, v in keys.items() if isinstance(k, str) and "." in k}
    plain = {k: v for k, v in keys.items() if k not in dotted}
    if not dotted:
        return validate(model, plain, subject, SetupError)
    try:
        plain = {lookup(k, model.model_fields, "key"): v for k, v in plain.items()}
        wholes = _parts_to_change(model, plain, subject)
        for key, value in dotted.items():
            head, *path = key.split(".")
            head = lookup(head, model.model_fields, "key")
            plain[head] = wholes[head] = _changed(wholes.get(head), path, value, key)
        _refuse_gaps([value for key, value in plain.items() if key not in model.sparse])
    except SetupError:
        raise
    except InputError as error:
        raise SetupError(f"{subject}: {error}") from None
    return validate(model, plain, subject, SetupError)


def names_parts(table: Mapping[Any, Any]) -> bool:
    """Whether a table stands for dotted keys, because it was written so or its keys are numbers."""
    return isinstance(table, Parts) or all(str(part).strip().isdigit() for part in table)


def _opened(key: Any, value: Any, inside: bool) -> Iterator[tuple[Any, Any]]:
    """Make dotted keys of a table that names parts of a value."""
    table = isinstance(value, Mapping) and len(value) > 0 and str(key).count(".") <= MAX_PARTS
    if table and (inside or names_parts(value)):
        for part, inner in value.items():
            yield from _opened(f"{key}.{part}", inner, True)
    else:
        yield key, value


def _parts_to_change(model: type[Model], plain: dict[str, Any], subject: str) -> dict[str, Any]:
    """Spell out every key's value. Keys that only agree after the changes are left as given."""
    try:
        return model.model_validate(plain).model_dump(mode="json")
    except ValidationError:
        players = {key: plain[key] for key in plain.keys() & {"players"}}
        defaults = validate(model, players, subject, SetupError).model_dump(mode="json")
        return defaults | copy.deepcopy(plain)


class _Gap(dict[str, Any]):
    """An empty item that a dotted key skipped. A later key may still fill it."""

    def __init__(self, key: str, length: int) -> None:
        self.key, self.length = key, length

    def fault(self) -> InputError:
        items = counted(self.length, "item")
        return InputError(f"{shown(self.key)} lies past the end of its list, which has {items}")


def _refuse_gaps(values: list[Any]) -> None:
    for value in values:  # The list grows.
        if isinstance(value, _Gap):
            raise value.fault()
        if isinstance(value, list | dict):
            values += value.values() if isinstance(value, dict) else value


def _changed(old: Any, path: list[str], value: Any, key: str) -> Any:
    if not path:
        return value
    if len(path) > MAX_PARTS:
        raise InputError(f"the key {shown(key)} has too many parts")
    step, rest = path[0].strip(), path[1:]
    if isinstance(old, list | tuple):
        if not (step.isascii() and step.isdigit() and step.strip("0")):
            raise InputError(f"in {shown(key)}, {shown(step)} must be a position, counted from 1")
        gap = _Gap(key, sum(not isinstance(item, _Gap) for item in old))
        if len(step) > 4 or int(step) >= MAX_ITEMS:
            raise gap.fault()
        items: list[Any] = [*old, *[gap] * (int(step) - len(old))]
        items[int(step) - 1] = _changed(items[int(step) - 1], rest, value, key)
        return items
    if old is None or isinstance(old, Mapping):
        parts = dict(old or {})
        name = next((known for known in parts if tidy(str(known)) == tidy(step)), step)
        return parts | {name: _changed(parts.get(name), rest, value, key)}
    raise InputError(f"in {shown(key)}, the value {shown(old)} has no part {shown(step)}")
