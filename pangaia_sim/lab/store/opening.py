"""Opening a store: its folder, its lock and its runner."""

from __future__ import annotations

import contextlib
import tempfile
from collections.abc import Iterator
from pathlib import Path

from pangaia_sim.core.files import PathLike
from pangaia_sim.core.locks import locked
from pangaia_sim.core.paths import SHARDS, STUDY_RESULTS, check_writable, checked_path
from pangaia_sim.core.progress import Bar, no_bar
from pangaia_sim.core.workers import checked_workers
from pangaia_sim.lab import nets
from pangaia_sim.lab.store import cluster
from pangaia_sim.lab.store.old_folders import converting
from pangaia_sim.lab.store.store import Store
from pangaia_sim.lab.store.tasks import Local, Runner

_DRAFT = ".draft-" + "[0-9a-f]" * 12 + "*"


@contextlib.contextmanager
def opened(
    out: PathLike | None, workers: int | None, scheduler: str | None = None, bar: Bar = no_bar
) -> Iterator[Store]:
    """Yield the store in a folder, and keep other runs out of it.

    Without a folder the games last as long as the store, and the networks until Python ends.
    """
    with contextlib.ExitStack() as stack:
        runner: Runner = Local(checked_workers(workers))
        if out is not None:
            check_writable(checked_path(out) / STUDY_RESULTS)
        if scheduler is not None:
            runner = stack.enter_context(cluster.connected(scheduler, workers))
        if out is None:
            root = nets.scratch_root()
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory(dir=root)))
        else:
            folder = root = checked_path(out)
            stack.enter_context(locked(folder))
            for place in ("", f"{SHARDS}/", f"{nets.NETS}/*/"):  # What a kill left behind.
                for draft in folder.glob(place + _DRAFT):
                    draft.unlink()
        yield converting(folder, runner, bar) or Store(folder, root, runner, bar)
