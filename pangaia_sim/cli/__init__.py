"""The `pangaia` command."""

from __future__ import annotations

import functools
import gc
import io
import pkgutil
import sys
from collections.abc import Callable, Sequence
from importlib import import_module
from pathlib import Path
from typing import Annotated, Any

import typer

import pangaia_sim
from pangaia_sim.cli import commands
from pangaia_sim.cli.terminal import printable
from pangaia_sim.core.errors import InputError, shown, unknown
from pangaia_sim.core.files import expanded

INTERRUPTED = 130


def _show_version(asked: bool) -> None:
    if asked:
        print(f"pangaia-sim {pangaia_sim.__version__}")
        raise typer.Exit


def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Print the version.")
    ] = False,
) -> None:
    """Simulate, study and play Forests of Pangaia, Planet of the Gods and Sprout in Wasteland."""


def _plain_app() -> typer.Typer:
    return typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)


def _at_home(command: Callable[..., None]) -> Callable[..., None]:
    """Expand `~` in a command's paths. No shell does so in `--out=~/a`, and cmd never does."""

    def expand(value: Any) -> Any:
        if isinstance(value, list):
            return list(map(expand, value))
        return expanded(value) if isinstance(value, Path) else value

    @functools.wraps(command)
    def run(**given: Any) -> None:
        command(**{name: expand(value) for name, value in given.items()})

    return run


def _app(arguments: Sequence[str]) -> typer.Typer:
    app = _plain_app()
    app.callback()(_root)
    names = [module.name for module in pkgutil.iter_modules(commands.__path__)]
    if not arguments[0].startswith("-"):
        if arguments[0] not in names:
            raise InputError(unknown("command", arguments[0], names))
        names = [arguments[0]]
    for name in names:
        app.command(name)(_at_home(import_module(f"{commands.__name__}.{name}").command))
    return app


def _usage_fault(error: Any) -> str:
    """Word one of Typer's errors. Where pydantic refused a value, Typer leaves that value out."""
    message = " ".join(error.format_message().split())
    if hasattr(error.__cause__, "errors"):
        fault = error.__cause__.errors()[0]
        wanted = fault["msg"].partition(", unable to parse")[0].replace("Input should", "it must")
        message = message.replace(fault["msg"], f"{wanted}, not {shown(fault['input'])}")
    return message


def _exit_code(call: Callable[[], int | None]) -> int:
    """Run a command. Bad input gets one line and no traceback."""
    if isinstance(sys.stdout, io.TextIOWrapper):  # Its encoding may lack a letter of a user's name.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        return call() or 0
    except (KeyboardInterrupt, typer.Abort):
        return INTERRUPTED
    except (InputError, OSError, MemoryError) as error:
        message = str(error) or "out of memory"
    except Exception as error:
        if not hasattr(error, "format_message"):  # Typer's errors share no public base class.
            raise
        message = _usage_fault(error)
    print(f"error: {printable(message)}", file=sys.stderr)
    return 2


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a `pangaia` command and return its exit code."""
    words = list(sys.argv[1:] if arguments is None else arguments) or ["--help"]
    return _exit_code(lambda: _app(words)(words, prog_name="pangaia", standalone_mode=False))


def run_script(function: Callable[..., None]) -> None:
    """Run a script's function as a command that answers bad input as `pangaia` does, and exit."""
    app = _plain_app()
    app.command()(_at_home(function))
    sys.exit(_exit_code(lambda: app(standalone_mode=False)))


def run() -> int:
    """`main`, in a process of its own."""
    # Collecting garbage among the libraries' objects, as they load and at exit, would take a
    # quarter of a short command's time.
    gc.set_threshold(100_000)
    try:
        return main()
    finally:
        gc.freeze()
