"""A folder that belongs to one study, and that one run writes at a time."""

from __future__ import annotations

import contextlib
import json
import re
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

from pangaia_sim.core.contract import Rules
from pangaia_sim.core.digests import digest
from pangaia_sim.core.errors import InputError
from pangaia_sim.core.files import PathLike, read_text, write_atomically
from pangaia_sim.core.locks import ELSEWHERE, locked
from pangaia_sim.core.paths import STUDY_RESULTS, check_writable
from pangaia_sim.lab.nets import NESTING, NETS
from pangaia_sim.lab.studies.growth import Mismatch, grown
from pangaia_sim.lab.studies.identity import difference, versions_of
from pangaia_sim.lab.studies.plan import Plan
from pangaia_sim.lab.studies.terms import Terms, terms_of

FOLDER_FORMAT = 3  # Format 2 has no list of cells, and format 1 no checksums or terms either.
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


def check_folder(out: PathLike, plan: Plan, identity: Mapping[str, Any]) -> dict[str, Any]:
    """Refuse a folder that cannot be written, or that holds other work.

    Return the manifest with which it would go on.
    """
    out = Path(out)
    theirs = _manifest(out)
    if theirs is None:
        _check_unused(out, identity)
    try:
        if theirs and theirs.get("kind") != identity["kind"]:
            raise Mismatch(f"no {identity['kind']}")
        if identity["kind"] == "study":
            sole_copy = (out / STUDY_RESULTS).exists() and not any(out.glob(f"{SHARDS}/*.parquet"))
            manifest = grown(plan, identity, theirs, sole_copy)
        elif theirs and (cause := difference(plan, identity, theirs)):
            raise Mismatch(cause)
        else:
            known = (theirs or {}).get("versions", {})
            manifest = {**identity, "versions": identity["versions"] | known}
        if theirs and terms_of(plan.rules, theirs) != plan.terms:
            raise Mismatch("other rules or seatings")
    except Mismatch as cause:
        raise another_study(out, str(cause)) from None
    except (KeyError, TypeError, IndexError):  # Format 1 has no checksum.
        if not theirs or theirs["format"] > 1:
            raise
        raise InputError(f"{out / MANIFEST} is damaged, or is not ours; {ELSEWHERE}") from None
    return manifest


def _check_unused(out: Path, identity: Mapping[str, Any]) -> None:
    for path in sorted(out.glob("[!.]*")):
        if path.suffix.casefold() in _OURS or path.name in (SHARDS, *identity.get("writes", ())):
            raise InputError(f"{out} holds {path.name}, which is no part of this study; "
                             "choose an empty or new folder")  # fmt: skip


def lenders(out: Path, manifest: Mapping[str, Any]) -> list[Path]:
    """Return the folders with networks of the same learner, in a study that this one lies in."""
    tops = [top for top in out.resolve().parents[:NESTING] if (top / MANIFEST).is_file()]
    depths = ("*/" * depth for depth in range(NESTING + 1))
    found = []
    for nets in (path for depth in depths for top in tops[-1:] for path in top.glob(depth + NETS)):
        with contextlib.suppress(InputError):
            learner = read_json(nets.parent / MANIFEST).get("learner") or {}
            if all(learner.get(start, mark) == mark for start, mark in manifest["learner"].items()):
                found.append(nets.parent)
    return found


@contextlib.contextmanager
def claimed(
    out: PathLike, plan: Plan, identity: Mapping[str, Any], replays: Callable[[Any], bool]
) -> Iterator[dict[str, Any]]:
    """Make a folder this study's, or find that it is, and keep other runs out. Yield its manifest.

    Given that, `replays` says whether the plan's agents still play as in the stored work.
    """
    out = Path(out)
    check_folder(out, plan, identity)
    with locked(out):
        # Another run may have come and gone since the first look.
        manifest, stored = check_folder(out, plan, identity), _manifest(out)
        if stored and not replays(manifest):
            raise another_study(out, "another version of an agent (its stored games go otherwise)")
        if stored != manifest | {"format": FOLDER_FORMAT}:
            write_json(out / MANIFEST, manifest)
        for folder in ("", f"{SHARDS}/", f"{NETS}/*/"):
            for draft in out.glob(f"{folder}.draft-*"):
                if _DRAFT.fullmatch(draft.name):
                    draft.unlink()
        try:
            yield manifest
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
