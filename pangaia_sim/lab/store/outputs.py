"""Files that we name ourselves in a folder of the user's, such as a report's tables.

A hidden ledger there holds the hash of each. Only a file that is as we wrote it is ever replaced.
"""

from __future__ import annotations

import contextlib
import hashlib
import json
import os
import tempfile
import warnings
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from pangaia_sim.core.errors import InputError
from pangaia_sim.core.files import PathLike, write_atomically
from pangaia_sim.core.paths import check_writable

LEDGER = ".pangaia-files"
LEDGER_FORMAT = 1


class FileInUseWarning(UserWarning):
    """Another program holds a file open, so it keeps its earlier contents."""


def _hash(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:16]


class Outputs:
    """`names` are all that may be written. `looks_ours` judges a folder that has no ledger."""

    def __init__(
        self, folder: PathLike, names: Iterable[str], looks_ours: Callable[[Path, str], bool]
    ) -> None:
        self.folder, self.names, self.looks_ours = Path(folder), list(names), looks_ours

    def _ledger(self) -> dict[str, list[str]] | None:
        try:
            ledger = json.loads((self.folder / LEDGER).read_bytes())
            known = ledger["format"] == LEDGER_FORMAT
            return {name: list(hashes) for name, hashes in ledger["files"].items() if known}
        except (FileNotFoundError, ValueError, TypeError, KeyError, AttributeError):
            return None

    def _ours(self) -> dict[str, list[str]]:
        """Return the hashes that each file of ours in the folder may have."""
        ledger, ours = self._ledger(), {}
        for name in self.names:
            path = self.folder / name
            if path.is_file() and not path.is_symlink():
                hashes = ledger.get(name, []) if ledger else []
                try:
                    found = _hash(path)
                    if found in hashes or (ledger is None and self.looks_ours(self.folder, name)):
                        ours[name] = [found]
                except PermissionError:  # On Windows, a program can keep readers out as well.
                    ours |= {name: hashes} if hashes else {}
        return ours

    def check(self, names: Iterable[str] | None = None) -> dict[str, list[str]]:
        """Refuse a folder that cannot take these files, or all. Return the hashes of ours in it."""
        names = self.names if names is None else list(names)
        for name in {Path(name).parent: name for name in names}.values():
            check_writable(self.folder / name, [Path(name).suffix])
        ours = self._ours()
        for name in names:
            if name not in ours and os.path.lexists(self.folder / name):
                raise InputError(
                    f"this would replace {self.folder / name}, which is not ours or was edited; "
                    "move it, or choose another folder"
                )
        return ours

    @contextlib.contextmanager
    def writing(self) -> Iterator[Path]:
        """Yield an empty folder, whose files then take the place of all our earlier ones."""
        with tempfile.TemporaryDirectory() as name:
            yield (stage := Path(name))
            fresh = {name: _hash(stage / name) for name in self.names if (stage / name).exists()}
            ours = self.check(fresh)
            # The ledger comes first and knows both versions, so a kill leaves every file ours.
            files = ours | {name: sorted({*ours.get(name, ()), new}) for name, new in fresh.items()}
            ledger = {"format": LEDGER_FORMAT, "files": (self._ledger() or {}) | files}
            with write_atomically(self.folder / LEDGER) as draft:
                draft.write_text(json.dumps(ledger), "utf-8")
            for name in files:
                if ours.get(name) != [fresh.get(name)]:
                    self._replace(self.folder / name, stage / name)

    def _replace(self, path: Path, staged: Path) -> None:
        try:
            if staged.exists():
                with write_atomically(path) as draft:
                    draft.write_bytes(staged.read_bytes())
            else:
                path.unlink()
        except PermissionError:
            if not path.exists():
                raise
            warnings.warn(
                f"{path} is open in another program, and keeps its earlier contents; "
                "close it, and run this again",
                FileInUseWarning,
                stacklevel=1,
            )
