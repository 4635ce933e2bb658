"""Checks of a file that is to be written, made before any work is done for it."""

from __future__ import annotations

import itertools
import os
import shutil
import uuid
from collections.abc import Collection
from pathlib import Path

from pangaia_sim.core.errors import InputError, shown
from pangaia_sim.core.files import PathLike, expanded, target_of

RESULTS_SUFFIXES = (".parquet", ".csv")
STUDY_RESULTS, SHARDS = "results.parquet", "shards"
# What only its own command writes in a study's folder. The last two are from earlier releases.
_STUDY_PARTS = (STUDY_RESULTS, SHARDS, "study.json", "measured.json")


def checked_path(path: PathLike) -> Path:
    """Return a path that a user gave, in which `~` is their home."""
    if not isinstance(path, str | os.PathLike) or "\0" in str(path):
        raise InputError(f"{shown(path)} is no name for a file")
    return expanded(path)


def is_study(folder: Path) -> bool:
    """Whether a study or a tuning keeps its work in this folder. Old tunings have no shards."""
    return (folder / SHARDS).is_dir() or (folder / "measured.json").is_file()


def check_writable(path: PathLike, suffixes: Collection[str] = RESULTS_SUFFIXES) -> Path:
    """Refuse a path that could not be written. Nothing is left behind."""
    path = checked_path(path)
    if path.suffix.casefold() not in suffixes:
        raise InputError(f"cannot write {path}: its name must end in {' or '.join(suffixes)}")
    try:
        _try_writing(target_of(path))
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
    return path


def _try_writing(target: Path) -> None:
    """Only a trial knows of access lists, a full disk, and the names that a disk allows."""
    folder = next((parent for parent in target.parents if parent.exists()), target.parent)
    # Not `tempfile`, which on Windows tries name after name in a folder that is closed to us.
    trial = folder / f".trial-{uuid.uuid4().hex[:12]}"
    trial.mkdir()
    try:
        file = trial / target.relative_to(folder)
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(b"\n")
    finally:
        shutil.rmtree(trial, ignore_errors=True)


def check_output(path: PathLike, suffixes: Collection[str] = RESULTS_SUFFIXES) -> Path:
    """`check_writable` for a file that is no part of a study, and so may not replace one."""
    path = check_writable(path, suffixes)
    target = target_of(path)
    for part in (target, target.parent):
        if part.name.casefold() in _STUDY_PARTS and is_study(part.parent):
            raise InputError(
                f"cannot write {path}: it belongs to the study in {part.parent}; "
                "choose another name"
            )
    return path


def free_name(folder: Path, stem: str, suffix: str) -> Path:
    """Return the first of `stem-1`, `stem-2` and so on that no file or link has."""
    paths = (folder / f"{stem}-{number}{suffix}" for number in itertools.count(1))
    return next(path for path in paths if not os.path.lexists(path))
