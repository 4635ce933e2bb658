"""The public names as they are now. `python -m tests.release.names` adds new ones to the record.

`docs/api.md` lists the Python names. They are found by import, so a thing may move as long as its
public path still leads to it.
"""

import ast
import contextlib
import inspect
import io
import json
import pkgutil
import re
import subprocess
import sys
from importlib import metadata
from pathlib import Path

import griffe
import gymnasium

import pangaia_sim as ps
from pangaia_sim.cli import main
from pangaia_sim.games import GAMES
from pangaia_sim.lab.studies.design import Design
from pangaia_sim.lab.tuning.space import Tuning

ROOT = Path(__file__).parents[2]
PAGE = ROOT / "docs/api.md"
RECORD = Path(__file__).parent / "expected/names.json"
VALUE = "value"  # What stands for the signature of a thing that is not called.
NEEDS_TORCH = "pangaia_sim.envs.sb3"


def rows(section):
    """The names in the first cell of each row of a section of the page, and those in the others."""
    text = PAGE.read_text("utf-8").partition(f"\n## {section}\n")[2].partition("\n## ")[0]
    for first, rest in re.findall(r"^\| (`.+?) \|(.*)$", text, re.MULTILINE):
        for owner in re.findall(r"`(.+?)`", first):
            yield owner, re.findall(r"`(.+?)`", rest)


def listed(*sections):
    return [f"{home}.{name}" for part in sections for home, names in rows(part) for name in names]


def sets_attribute(owner, name):
    """Whether a class of ours declares an attribute, or sets it on `self`."""
    ours = (kind for kind in getattr(owner, "__mro__", ()) if kind.__module__.startswith("pangaia"))
    nodes = (node for kind in ours for node in ast.walk(ast.parse(inspect.getsource(kind))))
    stored = {ast.unparse(it) for it in nodes if isinstance(getattr(it, "ctx", None), ast.Store)}
    return name in getattr(owner, "__annotations__", ()) or f"self.{name}" in stored


class Source(str):
    __repr__ = str.__str__


def spelt(default):
    """A default as Python source. Only plain data is compared by its value."""
    plain = isinstance(default, str | int | float | tuple | None)
    return default if plain or default is inspect.Parameter.empty else Source("...")


def signature(path):
    """A name's parameters as Python source, or `VALUE`, or None if the name is gone."""
    home, _, name = path.rpartition(".")
    try:
        thing = pkgutil.resolve_name(path)
    except (ImportError, AttributeError):
        with contextlib.suppress(ImportError, AttributeError):
            return VALUE if sets_attribute(pkgutil.resolve_name(home), name) else None
        return None
    if not callable(thing):
        return VALUE
    if inspect.isclass(thing) and not (
        inspect.isfunction(thing.__init__) or hasattr(thing, "_fields")
    ):
        return "()"  # A constructor from C shows no signature.
    parameters = inspect.signature(getattr(thing, "py_func", thing)).parameters.values()
    bare = [it.replace(annotation=it.empty, default=spelt(it.default)) for it in parameters]
    return str(inspect.Signature(bare))


def breakages(then, now):
    """What griffe finds between two sets of signatures, each written out as one flat module."""

    def module(signatures):
        lines = (
            f"{name} = ..." if parameters == VALUE else f"def {name}{parameters}: ..."
            for path, parameters in signatures.items()
            if parameters is not None and (name := path.replace(".", "·"))
        )
        return griffe.visit("api", Path("api.py"), "\n".join(lines))

    for found in griffe.find_breaking_changes(module(then), module(now)):
        path = found.obj.name.replace("·", ".")
        yield f"{path}: {found.kind.value}: it was {then[path]}, and is {now[path]}"


def flags(help_text):
    """Each flag of a help text, with its default."""
    entries = re.split(r"\n(?=  -)", help_text.partition("\nOptions:")[2].partition("\n\n")[0])
    found = {}
    for entry in filter(None, entries):
        default = re.search(r"\[default: (.*?)[;\]]", " ".join(entry.split()))
        spellings = re.findall(r"(?<!\S)--?[a-z][a-z-]*", entry.strip().partition("  ")[0])
        found |= dict.fromkeys(spellings, default and default[1])
    return {flag: default for flag, default in found.items() if flag != "--help"}


def help_of(*command):
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        main([*command, "--help"])
    return printed.getvalue()


def commands():
    names = re.findall(r"^  ([a-z]\S*)", help_of().partition("\nCommands:")[2], re.MULTILINE)
    return {"pangaia": flags(help_of())} | {f"pangaia {it}": flags(help_of(it)) for it in names}


def script_flags(script):
    command = [sys.executable, ROOT / "experiments" / script, "--help"]
    return flags(subprocess.check_output(command, text=True))


def words():
    """The names that are data, by their kind."""
    agents = {point.name for point in metadata.entry_points(group="pangaia_sim.agents")}
    found = {
        "agents": agents,
        "paths in pickles": filter(signature, listed("Paths in pickles")),
        "games": GAMES,
        "environments": [name for name in gymnasium.registry if name.startswith("pangaia/")],
        "study keys": Design.model_fields,
        "tuning keys": Tuning.model_fields,
        "target keys": Tuning.model_fields["target"].annotation.model_fields,
    }
    for name in GAMES:
        game = ps.make(name)
        results = ps.simulate(game, "random", 8, workers=1, record=True)
        env = gymnasium.make(f"pangaia/{name}-v0")
        found |= {
            f"setup keys of {name}": game.setup_dict,
            f"result columns of {name}": results.columns,
            f"report tables of {name}": ps.report(results).tables,
            f"events of {name}": [event.name.lower() for event in game.rules.events],
            f"info keys of {name}": env.reset(seed=1)[1],
        }
        for agent in ("heuristic", "uct", "mcts"):
            found[f"options of {agent} in {name}"] = ps.agent(agent).options(game)
    return {kind: sorted(names) for kind, names in found.items()}


def recorded():
    return json.loads(RECORD.read_text("utf-8"))


def add_new_names():
    """Record what is public now beside what was. Nothing that is recorded changes."""
    old = recorded() if RECORD.exists() else {}
    new = {
        "python": {path: signature(path) for path in listed("Python", "For a new game")},
        "commands": commands(),
        "scripts": {script: script_flags(script) for script, _ in rows("Scripts")},
        "words": words(),
    }
    for part, entries in old.items():
        for name, was in entries.items():
            now = new[part].get(name, was)
            if part == "words":
                new[part][name] = sorted({*was, *now})
            else:
                new[part][name] = was if part == "python" else now | was
    blocks = (
        f'"{part}": {{\n'
        + ",\n".join(f" {json.dumps(name)}: {json.dumps(it)}" for name, it in entries.items())
        + "\n}"
        for part, entries in new.items()
    )
    RECORD.write_text("{\n" + ",\n".join(blocks) + "\n}\n", "utf-8")


if __name__ == "__main__":
    add_new_names()
