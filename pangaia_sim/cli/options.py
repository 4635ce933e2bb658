"""Arguments that several commands share."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated, Any

import typer

from pangaia_sim.core.errors import tidy
from pangaia_sim.core.files import read_toml
from pangaia_sim.core.values import parse_pair
from pangaia_sim.games import GAMES, rules_of

GAME_HELP = f"One of {', '.join(GAMES)}, or a game's file, like pig.py."


def _load(file: str | None) -> None:
    if file is not None:
        rules_of(Path(file))


def _give(files: list[Path] | None) -> list[Path] | None:
    if files:
        from pangaia_sim.core.rule_files import read

        for file in files:
            read(file)
    return files


GameName = Annotated[str, typer.Argument(metavar="GAME", help=GAME_HELP)]
# Loading the file is all that it takes for a stored game to find its rules.
GameFile = Annotated[
    str | None,
    typer.Option(
        "--game", metavar="FILE.py", callback=_load, help="The file of a game of your own."
    ),
]
# For a stored game too, reading the files is all that it takes.
RuleFiles = Annotated[
    list[Path] | None,
    typer.Option("--rules", metavar="FILE.py", callback=_give, help="House rules. Repeatable."),
]
Agents = Annotated[
    list[str] | None,
    typer.Option("--agent", "-a", metavar="AGENT", help="NAME or NAME:key=value,... Repeatable."),
]
Seed = Annotated[int, typer.Option(help="The same seed gives the same games.")]
Workers = Annotated[int | None, typer.Option(help="Threads; by default one for each core.")]
Until = Annotated[int | None, typer.Option(metavar="MOVE", help="Stop after this move.")]
SetupFile = Annotated[
    Path | None, typer.Option("--setup", metavar="FILE.toml", help="As `pangaia setup` prints it.")
]
Settings = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="One setup key, like slots.1.cost=2."),
]


def setup_keys(
    file: Path | None, settings: list[str] | None, rules: list[Path] | None = None
) -> dict[str, Any]:
    """Return the keys of a setup file, with those of `--set` in their place and `--rules` added."""
    from pangaia_sim.core.rule_files import KEY
    from pangaia_sim.core.setup_files import keys_of

    keys = keys_of(read_toml(file), str(file)) if file else {}
    for key, value in (parse_pair(setting, "--set") for setting in settings or ()):
        keys = {old: kept for old, kept in keys.items() if not _covers(key, old)} | {key: value}
    if rules:
        earlier = [keys.pop(key) for key in list(keys) if tidy(key) == KEY]
        listed = [path for it in earlier for path in (it if isinstance(it, list) else [it])]
        keys[KEY] = [*listed, *map(str, rules)]
    return keys


def _covers(key: str, other: str) -> bool:
    """Whether the other key is the same, or names a part of this one's value."""
    parts, others = ([tidy(part) for part in name.split(".")] for name in (key, other))
    return others[: len(parts)] == parts
