"""Commands that a person can paste into the shell that they use."""

from __future__ import annotations

import re
import shlex
import sys
from pathlib import Path

import shellingham

from pangaia_sim.core.files import PathLike


def quoted(path: PathLike) -> str:
    """A path as one argument in the shell in use."""
    text = Path(path).as_posix()
    text = f"./{text}" if text.startswith("-") else text
    if sys.platform != "win32":
        return shlex.quote(text)
    if re.fullmatch(r"[\w./:-]+", text):
        return text
    if not re.search("[$`%!\u201c-\u201e]", text):  # Every shell then reads these quotes alike.
        return f'"{text}"'
    shell = _windows_shell()
    if shell == "cmd":  # It expands variables within quotes too.
        return '"' + text.replace("%", '"^%"') + '"'
    if shell in ("powershell", "pwsh"):  # It takes curly quotes for straight ones.
        return "'" + re.sub("['\u2018-\u201b]", r"\g<0>\g<0>", text) + "'"
    return shlex.quote(text)


def _windows_shell() -> str:
    try:
        return shellingham.detect_shell()[0]
    except OSError:
        return "cmd"


def replay_command(path: PathLike) -> str:
    """The shell command that shows a saved game."""
    return f"pangaia replay {quoted(path)}"
