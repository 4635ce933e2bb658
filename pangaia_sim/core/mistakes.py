"""A mistake in a user's game, told in one line with its place."""

from __future__ import annotations

import ast
import contextlib
import re
import traceback
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from pangaia_sim.core.compiled.jit import kernel
from pangaia_sim.core.errors import InputError

PLAIN_PYTHON = "a kernel has only numbers, its records' fields, `if`, loops and other kernels"
# What the compiler says, and what that means to a kernel's author. A group is a name in the kernel.
MEANINGS = {
    r"name '(\w+)' is not defined": "the name {0} is not defined",
    r"KeyError: '(\w+)'": "{0} is no field of its record, or no member of its enum",
    r"has no attribute '(\w+)'": "that module has no {0}",
    r"Untyped global name '(\w+)'.*class 'function'": "mark {0} with @kernel, to call it from one",
    r"Untyped global name '(\w+)'": "a kernel cannot use {0}: make it a tuple or a NumPy array",
    r"Cannot unify .* for '(\w+)": "{0} holds values of two kinds",
    r"RecursionError|compiler re-entrant|maximum recursion": "a kernel cannot call itself",
    r"takes its arguments by position": "a kernel takes its arguments by position",
    r"takes \d+ positional|missing \d+ required|Signature mismatch": (
        "this kernel calls another with the wrong number of arguments"
    ),
}


class GameError(InputError):
    """A mistake in the code of a game."""


def place_of(function: Any) -> str:
    """Say where a function or a kernel begins."""
    code = getattr(function, "py_func", function).__code__
    return f"{Path(code.co_filename).name}, line {code.co_firstlineno}"


def refusing(messages: Sequence[str]) -> Callable[[int], None]:
    """Return a kernel that raises the message with a given index.

    Compiled code can raise only what is spelt out in it, so the kernel is written as text.
    """
    cases = [f"    if n == {n}: raise GameError({text!r})\n" for n, text in enumerate(messages)]
    scope: dict[str, Any] = {"__name__": __name__, "GameError": GameError}
    exec(f"def refuse(n):\n{''.join(cases)}    pass", scope)
    return kernel(scope["refuse"])


@contextlib.contextmanager
def running(file: str) -> Iterator[None]:
    """Give any error the line of `file` that it came from."""
    try:
        yield
    except SyntaxError as error:
        raise GameError(f"{file}, line {error.lineno}: {error.msg}") from None
    except Exception as error:
        if isinstance(error, GameError) and str(error).startswith(Path(file).name):
            raise
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == file]
        cause = error if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
        raise GameError(_located(Path(file).name, lines[::-1], cause)) from error


@contextlib.contextmanager
def compiling(file: str, text: str) -> Iterator[None]:
    """Put one line in the place of the compiler's pages."""
    try:
        yield
    except Exception as error:
        notes = getattr(error, "__notes__", ())
        said = re.sub(r"\x1b\[\d+m", "", "\n".join([f"{type(error).__name__}: {error}", *notes]))
        # It names the innermost place first.
        places = re.findall(rf'(?:at |File "){re.escape(file)}(?:", line | \()(\d+)', said)
        lines = [int(line) for line in places] or _kernels_in(file, error)
        cause = f"this cannot be compiled: {PLAIN_PYTHON}"
        for pattern, meaning in MEANINGS.items():
            if found := re.search(pattern, said):
                cause = meaning.format(*found.groups())
                # For a name that it does not know, it gives no place or only the caller's.
                lines = _uses(text, found.groups(), lines[0] if lines else 0) or lines
                break
        raise GameError(_located(file, lines, cause)) from None


def _uses(text: str, names: Sequence[str], near: int) -> list[int]:
    """The lines that use some names: first those from the line `near` on."""
    nodes = [n for n in ast.walk(ast.parse(text)) if isinstance(n, ast.Name | ast.Attribute)]
    lines = [n.lineno for n in nodes if (n.id if isinstance(n, ast.Name) else n.attr) in names]
    return sorted(lines, key=lambda line: (line < near, line))


def _kernels_in(file: str, error: BaseException | None) -> list[int]:
    """The first lines of a file's kernels that were being compiled, the innermost first."""
    lines: list[int] = []
    while error is not None:
        frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
        codes = [getattr(frame.f_locals.get("function"), "__code__", None) for frame in frames]
        lines += [code.co_firstlineno for code in codes if code and code.co_filename == file]
        error = error.__context__
    return lines[::-1]


def _located(file: str, lines: Sequence[Any], cause: Any) -> str:
    place = f"{file}, line {lines[0]}" if lines else file
    return f"{place}: {' '.join(str(cause).split())}"
