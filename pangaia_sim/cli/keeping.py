"""Keeping the games of `simulate` and `tournament`, whatever stops the run or the saving."""

from __future__ import annotations

import contextlib
import os
import signal
import sys
import tempfile
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pandas as pd

from pangaia_sim.cli.terminal import printable
from pangaia_sim.core.errors import InputError
from pangaia_sim.core.paths import check_output, free_name
from pangaia_sim.lab.play.simulation import summary_of_stop
from pangaia_sim.lab.store import results_csv
from pangaia_sim.lab.store.results import save_results

STOPS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]
MAX_STEM = 50  # Characters, which leaves any name room for an ending.


def check(out: Path, rows: int) -> None:
    """Refuse, before play, a file that could not take so many rows of results."""
    if check_output(out).suffix.casefold() == ".csv":
        results_csv.check_size(rows)


@contextlib.contextmanager
def stops_go_to(handler: Any) -> Iterator[None]:
    """Handle the signals that end a run, but for those that are ignored, as under `nohup`."""
    with contextlib.ExitStack() as stack:
        if threading.current_thread() is threading.main_thread():
            for stop in STOPS:
                if signal.getsignal(stop) not in (signal.SIG_IGN, None):
                    stack.callback(signal.signal, stop, signal.signal(stop, handler))
        yield


@contextlib.contextmanager
def kept_if_stopped(out: Path | None) -> Iterator[None]:
    """If the run within is stopped, save the deals that it finished and say where."""
    try:
        with stops_go_to(signal.default_int_handler):
            yield
    except BaseException as error:
        finished = finished_before(error)
        if finished is not None:
            place = _save_part(finished, out) if out else "Without --out they are not saved."
            print(printable(f"Stopped. {summary_of_stop(finished)} {place}"), file=sys.stderr)
        raise


def _save_part(finished: pd.DataFrame, out: Path) -> str:
    """Part of a run never takes the place of what may be a whole one."""
    path = _beside(out, out.parent, out.suffix, "stopped") if os.path.lexists(out) else out
    try:
        save(finished, path)
    except InputError as error:
        return f"Saving them failed: {error}"
    return f"They are in {path}"


def finished_before(error: BaseException) -> pd.DataFrame | None:
    """The results that a stop left. A closed terminal raises its own error on top of the stop."""
    return getattr(error, "results", getattr(error.__context__, "results", None))


def save(results: pd.DataFrame, out: Path) -> None:
    """Save results. If that fails, save them elsewhere, and raise an error that says where."""
    with stops_go_to(signal.SIG_IGN):
        try:
            save_results(results, out)
        except (InputError, OSError, MemoryError) as error:
            cause = str(error) or f"cannot write {out}: out of memory"
            raise InputError(f"{cause}. {_rescue(results, out)}") from None


def _rescue(results: pd.DataFrame, out: Path) -> str:
    for folder in (lambda: out.parent, Path.cwd, tempfile.gettempdir, Path.home):
        with contextlib.suppress(InputError, OSError, RuntimeError):
            path = _beside(out, Path(folder()), ".parquet", "rescued")
            save_results(results, path)
            return f"The results are in {path}"
    return "Nor could the current, the temporary or the home folder take the results"


def _beside(out: Path, folder: Path, suffix: str, why: str) -> Path:
    return free_name(folder, f"{out.stem[:MAX_STEM]}-{why}", suffix)
