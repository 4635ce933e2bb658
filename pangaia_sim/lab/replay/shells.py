"""Commands that a person can paste into a shell."""

from __future__ import annotations

import re
import shlex
import sys
from pathlib import Path

from pangaia_sim.core.contract import Rules
from pangaia_sim.core.files import PathLike
from pangaia_sim.core.game_files import FILES
from pangaia_sim.core.rule_files import GIVEN
from pangaia_sim.core.sources import typed_name

# Within double quotes, cmd or PowerShell still acts on these, and they have no escape in common.
_UNQUOTABLE = re.compile("[$`%!\u201c-\u201e]")


def quoted(path: PathLike) -> str:
    """A path as one argument in any of this system's shells, or else the placeholder PATH."""
    text = Path(path).as_posix()
    text = f"./{text}" if text.startswith("-") else text
    if sys.platform != "win32" or re.fullmatch(r"[A-Za-z0-9_./:-]+", text):
        return shlex.quote(text)
    return "PATH" if _UNQUOTABLE.search(text) else f'"{text}"'


def saved_game(path: PathLike, rules: Rules | None = None) -> str:
    """The arguments that name a saved game, and any game file or rule files that it needs."""
    words = [quoted(path)]
    if rules in FILES:
        words += ["--game", quoted(typed_name(rules))]
    for name, digest in rules.house.files if rules and rules.house else ():
        words += ["--rules", quoted(GIVEN.get(digest, name))]
    return " ".join(words)


def replay_command(path: PathLike, rules: Rules | None = None) -> str:
    """The shell command that shows a saved game."""
    return f"pangaia replay {saved_game(path, rules)}"
