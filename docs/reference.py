"""Writes api.md from the code's signatures and docstrings: `python -m docs.reference`."""

from __future__ import annotations

import functools
import inspect
import pkgutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pangaia_sim

PAGE = Path(__file__).with_name("api.md")
OPENING = """\
# Reference

Find the function for a job here. After `import pangaia_sim as ps`, `help(ps.Batch)` gives the
details of a function or a class. In a shell, `pangaia --help` lists the commands, and
`pangaia simulate --help` the flags of one.
"""
WITH_MEMBERS = ("Game", "State")
RETURNED = ("Decisions", "Scorecard")  # Users get these, and never make one.
FOR_OUR_USE = {
    "actions_by_name", "blank", "check_dealt", "check_own", "checked", "checked_seat",
    "counted_rollouts", "former", "position", "snapshot", "table",
}  # fmt: skip
IN_MODULES = (
    "pangaia_sim.lab.replay:record_from_results",
    "pangaia_sim.lab.estimates:means",
    "pangaia_sim.lab.estimates:differences",
    "pangaia_sim.lab.plots:win_rate_plot",
    "pangaia_sim.lab.nets:adapted_agents",
    "pangaia_sim.lab.export:Decisions",
    "pangaia_sim.lab.benchmark.cards:Scorecard",
    "pangaia_agents.text:TextAgent",
    "pangaia_agents.ppo:save_policy",
    "pangaia_agents.search.batched:BatchSearch",
)


def summary(thing: Any) -> str:
    """The first paragraph of a docstring, on one line."""
    if isinstance(thing, property) and not inspect.isfunction(thing.fget):
        return ""
    return " ".join((inspect.getdoc(thing) or "").split("\n\n")[0].split())


def parameters(thing: Any) -> str:
    """A signature without annotations, or hooks for progress bars; nothing for a property."""
    if not callable(thing):
        return ""
    plain = [
        one.replace(annotation=one.empty)
        for one in inspect.signature(thing).parameters.values()
        if one.name not in ("self", "cls") and not inspect.isfunction(one.default)
    ]
    return str(inspect.Signature(plain))


def members(cls: type) -> dict[str, Any]:
    """A class's own public methods and properties."""
    kinds = property, functools.cached_property, classmethod, staticmethod
    return {
        name: getattr(cls, name)
        for name, member in vars(cls).items()
        if not name.startswith("_") and name not in FOR_OUR_USE
        if inspect.isfunction(member) or isinstance(member, kinds)
    }


def entry(name: str, thing: Any) -> str:
    if not inspect.isclass(thing):
        return f"- `{name}{parameters(thing)}` {summary(thing)}".rstrip()
    is_made = inspect.isfunction(thing.__init__) and name.rpartition(".")[2] not in RETURNED
    made_with = parameters(thing.__init__) if is_made else ""
    return f"- `{name}{made_with}` {summary(thing)}"


def sections() -> Iterator[tuple[str, list[str]]]:
    public = {name: getattr(pangaia_sim, name) for name in sorted(pangaia_sim.__all__)}
    yield "Functions", [entry(*pair) for pair in public.items() if not inspect.isclass(pair[1])]
    for name in WITH_MEMBERS:
        cls = public.pop(name)
        yield name, [summary(cls), "", *(entry(*pair) for pair in members(cls).items())]
    yield "Other classes", [entry(*pair) for pair in public.items() if inspect.isclass(pair[1])]
    yield "In modules", [entry(at.replace(":", "."), pkgutil.resolve_name(at)) for at in IN_MODULES]


def page() -> str:
    parts = ("\n".join([f"## {title}", "", *lines, ""]) for title, lines in sections())
    return "\n".join([OPENING, *parts])


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
