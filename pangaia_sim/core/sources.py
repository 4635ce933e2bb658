"""Where a game's rules come from: what tells them from all others, and how they are pickled."""

from __future__ import annotations

import copyreg
import dataclasses
import pickle
import sys
from importlib import import_module
from pathlib import Path
from typing import Any

from pangaia_sim.core.compiled.cache import fingerprint
from pangaia_sim.core.contract import Rules
from pangaia_sim.core.digests import digest
from pangaia_sim.core.game_files import FILES, PATHS, rules_in

# Their `version` vouches for them, so that stored games outlive an edit that changes no rule.
OURS = ("pangaia_sim.games.forests", "pangaia_sim.games.gods", "pangaia_sim.games.sprout")
_hashes: dict[Rules, str] = {}


def is_importable(rules: Rules) -> bool:
    """Whether these are the `RULES` of their package, and no changed copy of those."""
    return getattr(sys.modules.get(rules.package), "RULES", None) is rules.base


def source_hash(rules: Rules) -> str | None:
    """Return a hash of a game's code, or None for a game of ours as we wrote it."""
    if rules in FILES:
        return FILES[rules].hash
    if rules.package in OURS and is_importable(rules):
        return None
    if rules not in _hashes:
        _hashes[rules] = _hash_of_code(rules)
    return _hashes[rules]


def with_hash(wanted: str) -> Rules | None:
    """Return the rules with this hash, if this process has met them. It runs no code."""
    return next((rules for rules in [*FILES, *_hashes] if source_hash(rules) == wanted), None)


def typed_name(rules: Rules) -> str:
    """Return what a user types for a game: its name, or the path of its file."""
    return PATHS.get(rules, FILES[rules].name) if rules in FILES else rules.name


def _hash_of_code(rules: Rules) -> str:
    # A setup is told by its values, which are beside this hash in a game's identity.
    parts = [getattr(rules, it.name) for it in dataclasses.fields(rules) if it.name != "setup"]
    if not is_importable(rules):
        return fingerprint(parts)
    # The files miss an edit since the import, and a kernel from elsewhere; the code has both.
    code = [getattr(part, "__code__", part) for part in parts if callable(part)]
    return digest([_texts(rules.package), fingerprint(code)])


def _texts(package: str) -> list[str]:
    module = sys.modules[package]
    if not (file := getattr(module, "__file__", None)):  # A notebook has none.
        return []
    paths = sorted(Path(file).parent.rglob("*.py")) if hasattr(module, "__path__") else [Path(file)]
    return [path.read_text(encoding="utf-8", errors="replace") for path in paths]


def imported(package: str) -> Rules:
    return import_module(package).RULES


def _reduce(rules: Rules) -> tuple[Any, ...]:
    if rules in FILES:
        return rules_in, (FILES[rules],)
    if is_importable(rules):  # House rules are in the setup, and need not come along.
        return imported, (rules.package,)
    raise pickle.PicklingError(
        f"these rules of {rules.name} are not the RULES of {rules.package}, so no other process "
        "could find them; make them the RULES of a game file"
    )


copyreg.pickle(Rules, _reduce)
