"""The networks that a study trained, and how its results find them again.

Results name a network by its path inside the study's folder, so the folder may be moved. The
folders from which this process loaded results are where such a path is looked for.
"""

from __future__ import annotations

import copy
import dataclasses
import functools
import tempfile
from collections.abc import Mapping, Sequence
from importlib import metadata
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pangaia_sim.core.agents import GROUP, Agent, RestrictedAgent, build
from pangaia_sim.core.agents import agent as agent_of
from pangaia_sim.core.errors import InputError, shown, whole
from pangaia_sim.core.restrictions import Restriction

if TYPE_CHECKING:
    import pandas as pd

NET = "net"
FULL_SKILL = 100
LEVELS = {"casual": 40, "regular": 70, "expert": FULL_SKILL}  # Not matched to real players.
NETS = "nets"  # The subfolder that holds a folder for each training.
NESTING = 2  # How deep in the folder that has its networks a file of results may lie.

_roots: dict[Path, None] = {}  # The folders that may hold `NETS`, in the order of their last use.


def unrestricted(agent: Agent) -> Any:
    return agent.free if isinstance(agent, RestrictedAgent) else agent


def restriction_of(agent: Agent) -> Restriction:
    return agent.restriction if isinstance(agent, RestrictedAgent) else Restriction()


def handicaps_of(net: Agent) -> dict[str, Any]:
    """Return the options of a `net` that hold in training too: its restriction and its skill."""
    skill = unrestricted(net).skill
    return restriction_of(net).options | ({"skill": skill} if skill < FULL_SKILL else {})


def restricted(net: Any, restriction: Restriction) -> Agent:
    return renamed(RestrictedAgent(net, restriction), net.name) if restriction else net


def held(agent: Agent, rule: str, name: str) -> Agent:
    """Return an agent with one more restriction, which is its name."""
    old = restriction_of(agent)
    new = dataclasses.replace(old, **{rule: (*getattr(old, rule), name)})
    made = RestrictedAgent(unrestricted(agent), new)
    made.name = f"{rule}={name}"
    if agent.spec and not old:
        made.spec = f"{agent.spec}{',' if ':' in agent.spec else ':'}{made.name}"
    return made


def at_skill(net: Agent, skill: int) -> Agent:
    made = copy.copy(unrestricted(net))
    made.name, made.spec, made.skill = f"{NET}:skill={skill}", None, skill
    return restricted(made, restriction_of(net))


def players_of_skill(skill: int) -> str:
    """Write a skill like `casual players (skill 40)`."""
    level = next((name for name, own in LEVELS.items() if own == skill), None)
    return f"{level} players (skill {skill})" if level else f"players of skill {skill}"


def renamed(agent: Agent, name: str) -> Agent:
    made = copy.copy(agent)
    made.name = name
    return made


def is_net(agent: Agent) -> bool:
    return hasattr(unrestricted(agent), "network_for")


def is_stock(agent: Agent) -> bool:
    """Whether it is `net`, with no network named."""
    net = unrestricted(agent)
    return is_net(agent) and not (net.network or net.release or net.checksum)


def _identity(spec: Any) -> Any:
    return spec if isinstance(spec, str) else id(spec)


def of_release(specs: Sequence[Any], release: int | None) -> list[Any]:
    """Give each stock `net` among some agents the network of a release, if one is named."""
    made = {}
    for spec in specs if release else ():
        if is_stock(one := agent_of(spec)):
            made[_identity(spec)] = one = copy.deepcopy(one)
            unrestricted(one).release = release
    return [made.get(_identity(spec), spec) for spec in specs]


def remember(folder: Path) -> None:
    """Note a folder of results, in or just above which their networks may lie."""
    folder = folder.resolve()
    for root in reversed([folder, *folder.parents[:NESTING]]):
        _roots.pop(root, None)
        _roots[root] = None


@functools.cache
def _scratch() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix="pangaia-")


def scratch_root() -> Path:
    """Return where studies without a folder keep their networks, until the process ends."""
    return Path(_scratch().name)


def is_kept(options: Mapping[str, Any] | None) -> bool:
    """Whether an agent's options name a network in a study's folder."""
    return bool(options and "checksum" in options and _root_of(options))


def _root_of(options: Mapping[str, Any]) -> Path | None:
    path = str(options.get("path"))
    roots = reversed(list(_roots)) if path.startswith(f"{NETS}/") else ()
    return next((root for root in roots if (root / path).is_file()), None)


@functools.cache
def _net_class() -> Any:
    return metadata.entry_points(group=GROUP)[NET].load()


def kept_net(name: str, options: Mapping[str, Any], root: Path | None = None) -> Agent:
    """Make a `net` whose `path` starts at a study's folder. Its options keep that path."""
    root = root or _root_of(options)
    if root is None:
        raise InputError(
            f"the adapted network {shown(options.get('path'))} is missing: it has to lie beside "
            "the results, as in the study's folder. The study's command trains it again"
        )
    made = build(_net_class(), {**options, "path": root / options["path"]}, NET)
    made.name, unrestricted(made).path = name, options["path"]
    return made


def without_network(options: Mapping[str, Any]) -> dict[str, Any]:
    """Return the options of a `net` but for those that say which network it has."""
    return {key: v for key, v in options.items() if key not in ("path", "checksum", "release")}


def adapted_options(ran: Mapping[str, Any], run: Any) -> dict[str, dict[str, Any]]:
    """Return the options of one training run's agents, from a setup's entry in the provenance."""
    runs = ran.get("adapted") or []
    if not runs:
        raise InputError("the results have no adapted agents: their study needs adapt = true")
    return runs[whole(run, "the training run", 1, len(runs)) - 1]


def adapted_agents(results: pd.DataFrame, setup_id: int = 0, run: int = 1) -> dict[str, Agent]:
    """Return the agents that a study adapted to one of its setups, by their names in the results.

    They hold their weights, so they can play in another study, also on a cluster.
    """
    setups = (results.attrs.get("pangaia") or {}).get("setups") or [{}]
    ran = setups[whole(setup_id, "setup_id", 0, len(setups) - 1)]
    return {name: kept_net(name, options) for name, options in adapted_options(ran, run).items()}
