"""Setups as commented TOML."""

from __future__ import annotations

import textwrap
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pangaia_sim.core.errors import SetupError, tidy, whole
from pangaia_sim.core.rule_files import GIVEN, KEY, beside, keywords_in

if TYPE_CHECKING:
    from pangaia_sim.core.game import Game

FORMAT = 1


def keys_of(document: Mapping[str, Any], source: str) -> dict[str, Any]:
    """Return the setup keys of a file's contents, after a look at its `format`."""
    keys = {}
    for key, value in document.items():
        if tidy(key) != "format":
            keys[key] = value
        elif whole(value, f"{source}: format", 1, 2**31, SetupError) > FORMAT:
            raise SetupError(f"{source} has format {value}; upgrade pangaia-sim to read it")
    return beside(Path(source).parent, keys)


def to_toml(game: Game) -> str:
    """Write a game's whole setup. A default that follows other keys is left as a comment."""
    lines = [f"# A setup of {game.rules.title}. A key that is left out keeps its default."]
    lines.append(f"format = {FORMAT}")
    for key, field in game.rules.setup.model_fields.items():
        value = game.setup_dict.get(key)
        if key == KEY and value:
            value = [GIVEN.get(file["hash"], file["name"]) for file in value]
        follows = field.default_factory_takes_validated_data
        unset = value is None or (follows and key not in game.setup.model_fields_set)
        lines += ["", *(f"# {line}" for line in textwrap.wrap(field.description or key, 96))]
        assignment = f"{key} = {'' if value is None else _spelt(value, outermost=True)}"
        lines += [f"# {line}" if unset else line for line in assignment.split("\n")]
        if key == KEY:
            lines += [f"{name} = {_spelt(it)}" for name, it in keywords_in(game.setup_dict).items()]
    return "\n".join(lines) + "\n"


def _spelt(value: Any, outermost: bool = False) -> str:
    import tomlkit

    if isinstance(value, dict):
        given = {key: part for key, part in value.items() if part is not None}
        pairs = (f"{tomlkit.key(key).as_string()} = {_spelt(part)}" for key, part in given.items())
        return f"{{ {', '.join(pairs)} }}" if given else "{}"
    if isinstance(value, list):
        items = [_spelt(item) for item in value]
        if outermost and sum(map(len, items)) > 60:
            return "[\n" + "".join(f"    {item},\n" for item in items) + "]"
        return f"[{', '.join(items)}]"
    if outermost and isinstance(value, str) and "\n" in value:
        return tomlkit.string(f"\n{value}\n", multiline=True).as_string()
    return tomlkit.item(value).as_string()
