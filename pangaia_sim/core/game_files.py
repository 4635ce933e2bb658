"""A game that lives in one Python file. Its text is the game: a pickle carries it to any worker."""

from __future__ import annotations

import ast
import linecache
import re
import sys
import threading
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

from pangaia_sim.core.contract import Rules
from pangaia_sim.core.digests import digest
from pangaia_sim.core.engine import engine_of
from pangaia_sim.core.files import PathLike, read_text
from pangaia_sim.core.guards import guard
from pangaia_sim.core.mistakes import GameError, compiling, running

# Any other module could change without the file's hash, and a worker might lack it.
LIBRARIES = {"numpy", "pangaia_agents", "pangaia_sim", "pydantic", *sys.stdlib_module_names}
NAME = re.compile(r"[a-z][a-z0-9_]*")


class GameFile(NamedTuple):
    name: str  # Without its folder.
    text: str

    @property
    def hash(self) -> str:
        return digest(self.text)


FILES: dict[Rules, GameFile] = {}  # All that this process has loaded; the one last asked for last.
PATHS: dict[Rules, str] = {}  # Where the user said that each was, for the commands that we suggest.
_lock = threading.RLock()


def load(path: PathLike) -> Rules:
    """Return the `RULES` of a file as it is now."""
    path = Path(path).expanduser()
    rules = rules_in(GameFile(path.name, read_text(path)))
    PATHS[rules] = path.as_posix()
    return rules


def rules_in(file: GameFile) -> Rules:
    """Run and compile a file, unless this process has done so with the same text."""
    with _lock:
        rules = next((rules for rules, old in FILES.items() if old.text == file.text), None)
        rules = rules or _compiled(_run(file), file)
        FILES[rules] = FILES.pop(rules, file)
        return rules


def _run(file: GameFile) -> ModuleType:
    module = ModuleType(f"pangaia_game_{file.hash}")
    sys.modules[module.__name__] = module
    # So that a traceback shows this text, wherever the file is and whatever becomes of it.
    linecache.cache[file.name] = (len(file.text), None, file.text.splitlines(True), file.name)
    with running(file.name):
        tree = ast.parse(file.text, file.name)
        _check_imports(tree, file.name)
        vars(module).update(guard(tree, file.name))
        exec(compile(tree, file.name, "exec", dont_inherit=True), vars(module))
    return module


def _check_imports(tree: ast.Module, file: str) -> None:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            names = [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            names = ["." * node.level + (node.module or "")]
        else:
            continue
        for name in names:
            if name.partition(".")[0] not in LIBRARIES:
                raise GameError(
                    f"{file}, line {node.lineno}: a game file holds the whole game, so it cannot "
                    f"import {name}; copy what it needs, or install the game as a package"
                )


def _compiled(module: ModuleType, file: GameFile) -> Rules:
    """Compile all at once, while it is known whose mistake an error is."""
    rules = getattr(module, "RULES", None)
    if not isinstance(rules, Rules):
        raise GameError(f"{file.name} holds no game: it needs `RULES = kit.define(...)`")
    if not (isinstance(rules.name, str) and NAME.fullmatch(rules.name)):
        raise GameError(f"{file.name}: a game's name is made of small letters, digits and _")
    with running(file.name):
        engine = engine_of(rules)
        entries = list(module.HEURISTIC.entries) if hasattr(module, "HEURISTIC") else []
        entries += [module.FEATURES.entry] if hasattr(module, "FEATURES") else []
    with compiling(file.name, file.text):
        _ = engine.calls, [entry.address for entry in (engine.observe, *entries)]
    return rules
