"""Values as people type them after an equals sign."""

from __future__ import annotations

import json
import math
import numbers
import re
from typing import Any

from pangaia_sim.core.errors import InputError, shown
from pangaia_sim.core.files import parse_toml

# TOML refuses .5, 5. and 05.
LOOSE_NUMBER = re.compile(r"[+-]?([0-9]{1,300}(\.[0-9]*)?|\.[0-9]+)")
OPTION = re.compile(r"""(?:=\s*"(?:[^"\\]|\\.)*"|=\s*'[^']*'|[^,])+""")  # Quotes may hold commas.


def parse_value(text: str) -> Any:
    """Read a number, true or false, or a TOML list, table or string. Anything else is text."""
    text = text.strip()
    if text.casefold() in ("true", "false"):
        return text.casefold() == "true"
    if LOOSE_NUMBER.fullmatch(text):
        return float(text) if "." in text else int(text)
    try:
        (value,) = parse_toml(f"value = {text}", "a value").values()
    except ValueError:
        return text
    return value if isinstance(value, int | float | str | list | dict) else text


def parse_pair(text: str, subject: str) -> tuple[str, Any]:
    key, equals, value = text.partition("=")
    if not (equals and key.strip()):
        raise InputError(f"{subject}: expected KEY=VALUE, not {shown(text)}")
    return key.strip(), parse_value(value)


def parse_options(text: str, subject: str) -> dict[str, Any]:
    """Read `key=value,key=value`, with the keys in lower case."""
    options: dict[str, Any] = {}
    for part in filter(str.strip, OPTION.findall(text)):
        key, value = parse_pair(part, subject)
        if key.casefold() in options:
            raise InputError(f"{subject}: the option {shown(key)} is given twice")
        options[key.casefold()] = value
    return options


def real(value: Any, name: str, low: float, high: float) -> float:
    """Return `value` as a float from `low` to `high`."""
    number: Any = value if isinstance(value, numbers.Real) else math.nan
    if isinstance(value, bool) or not low <= number <= high:
        raise InputError(f"{name} must be a number from {low:g} to {high:g}, not {shown(value)}")
    return float(number)


def as_typed(value: Any) -> str:
    """Write a value much as a TOML file has it."""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)
