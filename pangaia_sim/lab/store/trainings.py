"""The results of train jobs: a folder for each, with its checkpoint and in the end its network.

Finished networks also go to the user's cache, where other studies find them.
"""

from __future__ import annotations

import contextlib
from pathlib import Path

from pangaia_sim.core.compiled import cache
from pangaia_sim.core.errors import InputError
from pangaia_sim.core.files import write_atomically
from pangaia_sim.core.learning import CHECKPOINT_FILE, NET_FILE, Checkpoint, learner
from pangaia_sim.lab.nets import NETS, handicaps_of
from pangaia_sim.lab.store.jobs import Train
from pangaia_sim.lab.store.keys import installation
from pangaia_sim.legacy.folders import OldFolder

MAX_SHARED = 200  # Networks in the cache, of up to 3 MB each.


def shared_folder() -> Path | None:
    home = cache.folder()
    return home and home / NETS


def _read(path: Path) -> Checkpoint | None:
    """A damaged file is as good as none. A fault of the disk is passed on."""
    if not path.exists():
        return None
    try:
        return learner().read(path.read_bytes(), str(path))
    except InputError:
        return None


def _write(path: Path, checkpoint: Checkpoint) -> None:
    with write_atomically(path) as draft:
        draft.write_bytes(checkpoint.data)


class Trainings:
    def __init__(self, home: Path, old: OldFolder | None) -> None:
        self.home, self.old = home, old
        # An earlier release's learner had a hand in an old folder's networks.
        self.shared = None if old else shared_folder()
        self.paths: dict[str, str] = {}  # Of the finished ones, by key, starting from `home`.

    def is_finished(self, job: Train) -> bool:
        if job.key in self.paths:
            return True
        if self._own(self._folder(job) / NET_FILE, job):
            self._note(job, self._folder(job))
        elif self.shared and (found := self._own(self._shared_path(self.shared, job), job)):
            self.save(job, found)
        elif (folder := self._old_folder(job)) and _read(folder / NET_FILE):
            self._note(job, folder)
        return job.key in self.paths

    def checkpoint(self, job: Train) -> Checkpoint | None:
        found = self._own(self._folder(job) / CHECKPOINT_FILE, job)
        if not found and (folder := self._old_folder(job)):
            return _read(folder / CHECKPOINT_FILE)
        return found

    def save(self, job: Train, checkpoint: Checkpoint) -> None:
        folder = self._folder(job)
        _write(folder / checkpoint.file_name, checkpoint)
        if checkpoint.finished:
            (folder / CHECKPOINT_FILE).unlink(missing_ok=True)
            self._note(job, folder)
            if self.shared:
                self._share(self.shared, job, checkpoint)

    def _folder(self, job: Train) -> Path:
        return self.home / NETS / job.key

    def _note(self, job: Train, folder: Path) -> None:
        self.paths[job.key] = (folder / NET_FILE).relative_to(self.home).as_posix()

    @staticmethod
    def _own(path: Path, job: Train) -> Checkpoint | None:
        """Read a file, unless it is that of another job or is not what its name says."""
        found = _read(path)
        fits = found and found.finished == (path.name != CHECKPOINT_FILE)
        return found if found and fits and found.record.get("job") == job.key else None

    def _old_folder(self, job: Train) -> Path | None:
        start = job.start.options(job.game)["checksum"], handicaps_of(job.start)
        return self.old.training(job.game, *start, job.games, job.seed) if self.old else None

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
