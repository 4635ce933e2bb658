"""A folder that belongs to one study, and that one run writes at a time."""

from __future__ import annotations

import contextlib
import json
import re
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

from pangaia_sim.core.contract import Rules
from pangaia_sim.core.errors import InputError
from pangaia_sim.core.files import PathLike, read_text, write_atomically
from pangaia_sim.lab.digests import digest
from pangaia_sim.lab.locks import ELSEWHERE, locked
from pangaia_sim.lab.paths import check_writable
from pangaia_sim.lab.studies.identity import difference, versions_of
from pangaia_sim.lab.studies.plan import Plan
from pangaia_sim.lab.studies.terms import Terms, terms_of

FOLDER_FORMAT = 2  # Format 1 has no checksums, fingerprints or terms.
MANIFEST = "study.json"
SHARDS = "shards"
MAX_JSON_BYTES = 1 << 26
# A folder that has no manifest and holds such files may hold someone's work.
_OURS = (".parquet", ".csv", ".png", ".html", ".json")
_DRAFT = re.compile(r"\.draft-[0-9a-f]{12}(\.\w+)?")


def read_json(path: Path, advice: str = ELSEWHERE) -> dict[str, Any]:
    """Read one of a folder's own files, after a look at its format and its checksum."""
    text = read_text(path, MAX_JSON_BYTES)
    try:
        data = json.loads(text)
        newer, checksum = data["format"] > FOLDER_FORMAT, data.pop("checksum", None)
        sound = checksum == digest(data) or (checksum is None and data["format"] == 1)
    except (ValueError, TypeError, KeyError, RecursionError):
        newer = sound = False
    if newer:
        raise InputError(f"{path} has format {data['format']}; upgrade pangaia-sim to read it")
    if not sound:
        raise InputError(f"{path} is damaged, or is not ours; {advice}")
    return data


def write_json(path: Path, data: Mapping[str, Any]) -> None:
    data = {**data, "format": FOLDER_FORMAT}
    with write_atomically(path) as draft:
        draft.write_text(json.dumps(data | {"checksum": digest(data)}, indent=1), "utf-8")


def _manifest(out: Path) -> dict[str, Any] | None:
    check_writable(out / MANIFEST, [".json"])
    if not (out / MANIFEST).exists():
        return None
    manifest = read_json(out / MANIFEST)
    match manifest:
        case {"rules": [int(), *counts], "agents": dict()} if all(type(c) is str for c in counts):
            return manifest
    raise InputError(f"{out / MANIFEST} is damaged, or is not ours; {ELSEWHERE}")


def terms_in(out: PathLike | None, rules: Rules) -> Terms:
    """Return the terms on which the work in a folder goes on."""
    return terms_of(rules, None if out is None else _manifest(Path(out)))


def another_study(out: Path, cause: str) -> InputError:
    return InputError(f"{out} holds another study, with {cause}; {ELSEWHERE}")


def check_folder(out: PathLike, plan: Plan, identity: Mapping[str, Any]) -> dict[str, Any] | None:
    """Refuse a folder that cannot be written, or that holds other work. Return its manifest."""
    out = Path(out)
    if theirs := _manifest(out):
        other_kind = theirs.get("kind") != identity["kind"] and f"no {identity['kind']}"
        if cause := other_kind or difference(plan, identity, theirs):
            raise another_study(out, cause)
        if terms_of(plan.rules, theirs) != plan.terms:
            raise another_study(out, "other rules or seatings")
        return theirs
    for path in sorted(out.glob("[!.]*")):
        if path.suffix.casefold() in _OURS or path.name in (SHARDS, *identity.get("writes", ())):
            raise InputError(f"{out} holds {path.name}, which is no part of this study; "
                             "choose an empty or new folder")  # fmt: skip
    return None


@contextlib.contextmanager
def claimed(
    out: PathLike, plan: Plan, identity: Mapping[str, Any], replays: Callable[[], bool]
) -> Iterator[Path]:
    """Make a folder this study's, or find that it is, and keep other runs out.

    `replays` says whether the plan's agents still play as they did in the folder's stored work.
    """
    out = Path(out)
    check_folder(out, plan, identity)
    with locked(out):
        # Another run may have come and gone since the first look.
        manifest = check_folder(out, plan, identity)
        if manifest and not replays():
            raise another_study(out, "another version of an agent (its stored games go otherwise)")
        if not manifest or manifest["format"] < FOLDER_FORMAT:
            manifest = dict(identity)
            write_json(out / MANIFEST, manifest)
        for draft in (*out.glob(".draft-*"), *out.glob(f"{SHARDS}/.draft-*")):
            if _DRAFT.fullmatch(draft.name):
                draft.unlink()
        try:
            yield out
        finally:
            with contextlib.suppress(OSError):
                _note_memories(out, plan, manifest)


def _note_memories(out: Path, plan: Plan, manifest: dict[str, Any]) -> None:
    """An agent that fills a cache or counts its moves in play is still the same agent."""
    if known := manifest["versions"]:
        before = digest(known)
        for name, version in versions_of(plan).items():
            if name in known:
                known[name]["memory"] = [*dict.fromkeys(known[name]["memory"] + version["memory"])]
        if digest(known) != before:
            write_json(out / MANIFEST, manifest)
