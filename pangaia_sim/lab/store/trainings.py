"""The results of train jobs: a folder for each, with its checkpoint and in the end its network.

Finished networks also go to the user's cache, where other studies find them.
"""

from __future__ import annotations

import contextlib
from pathlib import Path
from typing import Any

from pangaia_sim.core.agents import Agent
from pangaia_sim.core.compiled import cache
from pangaia_sim.core.errors import InputError
from pangaia_sim.core.files import write_atomically
from pangaia_sim.core.learning import CHECKPOINT_FILE, NET_FILE, Checkpoint, learner
from pangaia_sim.lab.nets import NET, NETS, handicaps_of, kept_net, remember, without_network
from pangaia_sim.lab.store.jobs import Train
from pangaia_sim.lab.store.keys import installation

MAX_SHARED = 200  # Networks in the cache, of up to 3 MB each.


def shared_folder() -> Path | None:
    folder = cache.folder()
    return folder and folder / NETS


def _read(path: Path, job: Train) -> Checkpoint | None:
    """A file that is damaged, misnamed or of another job is as good as none."""
    try:
        found = learner().read(path.read_bytes(), str(path)) if path.exists() else None
    except InputError:  # A fault of the disk is an `OSError`, and is passed on.
        return None
    fits = found and found.finished == (path.name != CHECKPOINT_FILE)
    return found if found and fits and found.record.get("job", job.key) == job.key else None


def _write(path: Path, checkpoint: Checkpoint) -> None:
    with write_atomically(path) as draft:
        draft.write_bytes(checkpoint.data)


class Trainings:
    def __init__(self, root: Path) -> None:
        self.root, self.shared = root, shared_folder()
        # Of the finished networks, by key. A path starts at `root`.
        self.paths: dict[str, str] = {}
        self.checksums: dict[str, str] = {}
        remember(root)

    def is_finished(self, job: Train) -> bool:
        if job.key in self.paths:
            return True
        if _read(self._folder(job) / NET_FILE, job):
            self._note(job)
        elif self.shared and (found := _read(self._shared_path(self.shared, job), job)):
            self.save(job, found)
        return job.key in self.paths

    def checkpoint(self, job: Train) -> Checkpoint | None:
        return _read(self._folder(job) / CHECKPOINT_FILE, job)

    def options(self, agent: Agent, job: Train, search: bool = True) -> dict[str, Any]:
        """Return the options that a `net` has with the network of a finished job."""
        own = without_network(agent.options(job.game)) if search else handicaps_of(agent)
        return own | {"path": self.paths[job.key], "checksum": self.checksums[job.key]}

    def save(self, job: Train, checkpoint: Checkpoint) -> None:
        folder = self._folder(job)
        _write(folder / checkpoint.file_name, checkpoint)
        if checkpoint.finished:
            (folder / CHECKPOINT_FILE).unlink(missing_ok=True)
            self._note(job)
            if self.shared:
                self._share(self.shared, job, checkpoint)

    def _folder(self, job: Train) -> Path:
        return self.root / NETS / job.key

    def _note(self, job: Train) -> None:
        path = f"{NETS}/{job.key}/{NET_FILE}"
        options = kept_net(NET, {"path": path}, self.root).options(job.game)
        self.paths[job.key], self.checksums[job.key] = path, options["checksum"]

    @staticmethod
    def _shared_path(shared: Path, job: Train) -> Path:
        return shared / f"{installation()}-{job.key}.npz"

    def _share(self, shared: Path, job: Train, checkpoint: Checkpoint) -> None:
        with contextlib.suppress(OSError):  # It is only a cache.
            _write(self._shared_path(shared, job), checkpoint)
            by_age = sorted(
                shared.glob(f"{'?' * 16}-{'?' * 16}.npz"), key=lambda p: p.stat().st_mtime
            )
            for path in by_age[:-MAX_SHARED]:
                path.unlink()
