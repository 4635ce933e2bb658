"""Checks of a file that is to be written, made before any work is done for it."""

from __future__ import annotations

import itertools
import os
import tempfile
from collections.abc import Collection, Iterable
from pathlib import Path

from pangaia_sim.core.errors import InputError, shown
from pangaia_sim.core.files import PathLike

RESULTS_SUFFIXES = (".parquet", ".csv")
STUDY_RESULTS = "results.parquet"
_MANIFEST = "study.json"
# What a study's or a tuning's folder needs to go on, and only its own command writes.
_STUDY_PARTS = (_MANIFEST, STUDY_RESULTS, "shards", "measured.json")


def checked_path(path: PathLike) -> Path:
    if not isinstance(path, str | os.PathLike) or "\0" in str(path):
        raise InputError(f"{shown(path)} is no name for a file")
    return Path(path)


def check_writable(path: PathLike, suffixes: Collection[str] = RESULTS_SUFFIXES) -> Path:
    """Refuse a path that could not be written. Nothing is left behind."""
    path = checked_path(path)
    if path.suffix.casefold() not in suffixes:
        raise InputError(f"cannot write {path}: its name must end in {' or '.join(suffixes)}")
    real = Path(os.path.realpath(path))
    folder = next(parent for parent in path.absolute().parents if os.path.lexists(parent))
    try:
        if path.is_dir():
            raise InputError(f"cannot write {path}: it is a folder")
        if not folder.is_dir():
            fault = "is not a folder" if folder.exists() else "is a link to nothing"
            raise InputError(f"cannot write {path}: {folder} {fault}")
        if not path.is_symlink():
            _try_names(folder, path.absolute().relative_to(folder).parts)
        elif path.is_file() or not path.exists():  # A pipe or a device needs no folder.
            _try_names(folder := real.parent, [real.name])
    except PermissionError:
        if not os.access(path, os.W_OK):  # A closed folder may hold a file that is open to us.
            raise InputError(f"cannot write {path}: no permission to write in {folder}") from None
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
    return path


def _try_names(folder: Path, names: Iterable[str]) -> None:
    """Only a trial knows of access lists, a full disk, and the names that a disk allows."""
    with tempfile.TemporaryDirectory(prefix=".trial-", dir=folder) as trial:
        for name in set(names) - {".."}:
            Path(trial, name).write_bytes(b"\n")


def check_output(path: PathLike, suffixes: Collection[str] = RESULTS_SUFFIXES) -> Path:
    """`check_writable` for a file that is no part of a study, and so may not replace one."""
    path = check_writable(path, suffixes)
    real = Path(os.path.realpath(path))
    for part in (real, real.parent):
        if part.name.casefold() in _STUDY_PARTS and (part.parent / _MANIFEST).exists():
            raise InputError(
                f"cannot write {path}: it belongs to the study in {part.parent}; "
                "choose another name"
            )
    return path


def free_name(folder: Path, stem: str, suffix: str) -> Path:
    """Return the first of `stem-1`, `stem-2` and so on that no file or link has."""
    paths = (folder / f"{stem}-{number}{suffix}" for number in itertools.count(1))
    return next(path for path in paths if not os.path.lexists(path))
