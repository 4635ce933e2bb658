"""Setup keys as study and tuning files give them: dotted, nested, and in any letter case."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from pangaia_sim.core.contract import Rules
from pangaia_sim.core.errors import InputError, lookup, shown, tidy
from pangaia_sim.core.rule_files import KEY, keywords_in
from pangaia_sim.core.setup import names_parts
from pangaia_sim.core.values import as_typed

MAX_DEPTH = 8
MAX_LABEL = 48


def _leaves(
    key: str, value: Any, opened: Callable[[str, Mapping[Any, Any]], bool]
) -> Iterator[tuple[str, Any]]:
    if isinstance(value, Mapping) and value and key.count(".") < MAX_DEPTH and opened(key, value):
        for part, inner in value.items():
            yield from _leaves(f"{key}.{tidy(str(part))}", inner, opened)
    else:
        yield key, value


def _head(rules: Rules, head: str, parts: int) -> str:
    """A key of two parts may be a house rule's keyword, which only the whole setup can tell."""
    fields = rules.setup.model_fields
    if parts == 1 and KEY in fields and tidy(head) not in fields:
        return tidy(head)
    return lookup(head, fields, "setup key")


def spelt(
    rules: Rules, keys: Mapping[str, Any], opened: Callable[[str, Mapping[Any, Any]], bool]
) -> dict[str, Any]:
    """Spell keys as the game does. A table that is to be `opened` becomes dotted keys."""
    found: dict[str, Any] = {}
    for key, given in keys.items():
        head, *rest = str(key).split(".")
        head = _head(rules, head, len(rest) + isinstance(given, Mapping))
        for name, value in _leaves(".".join((head, *map(tidy, rest))), given, opened):
            if name in found:
                raise InputError(f"the key {shown(name)} is given twice")
            found[name] = value
    return found


def dotted(rules: Rules, keys: Mapping[str, Any]) -> dict[str, Any]:
    """Open every table: without quotes, TOML reads `slots.1.cost` as one table in another."""
    return spelt(rules, keys, lambda key, table: True)


def overlap(one: str, other: str) -> bool:
    """Whether two keys are the same, or one is a part of the other."""
    return f"{one}.".startswith(f"{other}.") or f"{other}.".startswith(f"{one}.")


def changed(rules: Rules, base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """Return the keys of `base` with changes. A table is merged with one that `base` has."""

    def in_part(key: str, table: Mapping[Any, Any]) -> bool:
        return "." in key or names_parts(table) or any(overlap(key, old) for old in base)

    new = spelt(rules, changes, in_part)
    replaced = [old for old in base for key in new if f"{old}.".startswith(f"{key}.")]
    return {key: value for key, value in base.items() if key not in replaced} | new


def value_at(setup: Any, key: str) -> Any:
    """Return the part of a whole setup that a dotted key names, or None."""
    for name, value in keywords_in(setup).items():
        if tidy(name) == tidy(key):
            return value
    for part in key.split("."):
        if isinstance(setup, list) and part.isdecimal():
            setup = dict(enumerate(setup, 1)).get(int(part))
        else:
            setup = setup.get(part) if isinstance(setup, dict) else None
    return setup


def checked_values(key: str, values: Any, most: int) -> list[Any]:
    """Return the values that a key is to take, which must be a list of different ones."""
    values = values.tolist() if hasattr(values, "tolist") else values
    if not isinstance(values, list | tuple | range) or not values:
        raise InputError(f"{key} needs a list of values, like [1, 2], not {shown(values)}")
    if values[most:]:
        raise InputError(f"{key} lists too many values; the limit is {most:,}")
    if len(set(map(as_typed, values))) < len(values):
        raise InputError(f"{key} lists a value twice: {shown(values)}")
    return list(values)


def labels_of(key: str, values: Sequence[Any]) -> list[Any]:
    """Return values for a column: numbers and flags as they are, and a label for all else."""
    if len({type(value) for value in values}) == 1 and isinstance(values[0], int | float):
        return list(values)
    if key == KEY:
        values = [[Path(str(path)).name for path in np.ravel(paths)] for paths in values]
    texts = [as_typed(value).replace('"', "") for value in values]
    plain = [len(t) <= MAX_LABEL and t.isprintable() and texts.count(t) == 1 for t in texts]
    return [text if plain[i] else f"{key} #{i + 1}" for i, text in enumerate(texts)]
