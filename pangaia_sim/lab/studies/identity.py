"""What decides a study's games. Work is shared only between runs and machines that agree on it."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeAlias

from pangaia_sim.core.agents import Agent, PythonAgent
from pangaia_sim.core.digests import digest, plain
from pangaia_sim.core.errors import shown
from pangaia_sim.core.game import Game
from pangaia_sim.games import make_stored
from pangaia_sim.lab.store.fingerprint import OUR_PACKAGES, fingerprint, package_of
from pangaia_sim.lab.studies.plan import TIME_BUDGET, Plan
from pangaia_sim.lab.studies.training import learner_mark

PROBE_GAMES = 16
PROBE_MOVES = 48
ANOTHER_VERSION = "another version of an agent"
# The parts of an identity in the order of their comparison, and what a difference in each means.
_PARTS = {
    "game": "another game",
    "seed": "another seed",
    "rules": "another version of the rules",
    "setups": "other setups",
    "lineups": "other agents",
    "options": "agents with other options",
    "record": "another value of `record`",
    "play": "rules that play differently",
    "adapt": "another value of `adapt`",
    "learner": "another version of the learner",
}
_NOT_COMPARED = ("agents", "versions", "keys", "seating", "repeats")  # Or not for equality.

# By an agent's name: the `parts` of its fingerprint, and each `memory` that it is known to have.
Versions: TypeAlias = dict[str, dict[str, Any]]


def first_games(plan: Plan) -> dict[str, tuple[Agent, Game]]:
    """Return each agent, by name, with the first game that it plays."""
    found: dict[str, tuple[Agent, Game]] = {}
    for cell in plan.cells:
        for agent in cell.lineup.agents:
            found.setdefault(agent.name, (agent, cell.lineup.game))
    return found


def versions_of(plan: Plan) -> Versions:
    """Take the fingerprints of a plan's agents, as they are now."""
    options = {name: own for agents in reversed(plan.agents) for name, own in agents.items()}
    versions = {}
    for name, (agent, _) in first_games(plan).items():
        inner = agent.inner if isinstance(agent, PythonAgent) else agent
        memory, parts = fingerprint(inner, options[name])
        if parts or package_of(inner) not in OUR_PACKAGES:
            versions[name] = {"memory": [memory], "parts": parts}
    return versions


def identity(plan: Plan, versions: Versions | None = None) -> dict[str, Any]:
    """Return plain data on all that decides a plan's results, but for its number of games."""
    terms, agents = plan.terms, first_games(plan)
    versions = versions_of(plan) if versions is None else versions
    return plain({
        "game": plan.rules.name,
        "seed": plan.design.seed,
        "rules": terms.rules,
        "setups": [[case.label, case.key] for case in plan.cases],
        "lineups": [[cell.setup_id, cell.lineup.label] for cell in plan.cells],
        "options": digest(plan.agents),
        "record": plan.design.record,
        "play": digest([rules_mark(case.game) for case in plan.cases]),
        "agents": {name: _choices(*seated) for name, seated in agents.items()},
        "versions": {name: versions[name] for name in agents if name in versions},
        "keys": terms.keys,
        "seating": terms.seating,
        "repeats": terms.repeats,
        **({"adapt": plan.training_games, "learner": _learner(plan)} if plan.trainings else {}),
    })  # fmt: skip


def _learner(plan: Plan) -> dict[str, str]:
    """Return the learner's mark for each network that is trained, by the start of its checksum."""
    game = Game(plan.rules, plan.terms.former(plan.rules))
    starts = {one.start.options(one.game)["checksum"][:16]: one.start for one in plan.trainings}
    return {checksum: learner_mark(game, start) for checksum, start in starts.items()}


def difference(
    plan: Plan, ours: Mapping[str, Any], theirs: Mapping[str, Any], memory: bool = True
) -> str | None:
    """Say what `theirs` has that `ours`, the plan's identity, has not, if anything.

    Without `memory` it compares only what an agent does not take along to another machine.
    """
    parts = [part for part in (*_PARTS, *ours) if part not in _NOT_COMPARED]
    return part_difference(ours, theirs, parts) or agent_difference(plan, ours, theirs, memory)


def part_difference(
    ours: Mapping[str, Any], theirs: Mapping[str, Any], parts: Iterable[str]
) -> str | None:
    unlike = (part for part in parts if ours.get(part) != theirs.get(part))
    return next((_PARTS.get(part, f"other {part}") for part in unlike), None)


def agent_difference(
    plan: Plan, ours: Mapping[str, Any], theirs: Mapping[str, Any], memory: bool = True
) -> str | None:
    """Say which of a plan's agents `theirs` knows in another version, if any."""
    for name, (agent, _) in first_games(plan).items():
        if name not in theirs["agents"]:
            continue
        mark, own = theirs["agents"][name], ours["agents"][name]
        if "probes" in theirs and theirs["probes"][name] != ours["probes"][name]:
            own = _choices(agent, make_stored(plan.rules.name, theirs["probes"][name]))
        if "versions" in theirs or not isinstance(agent, PythonAgent):
            causes = ["its choices"] * (mark != own)
        else:
            causes = ["its source"] * _edited(agent.inner, mark)
        if name in ours["versions"] and name in theirs.get("versions", ()):
            causes += _changes(ours["versions"][name], theirs["versions"][name], memory)
        if causes:
            return f"{ANOTHER_VERSION} ({shown(name)} differs in {causes[0]})"
    return None


def _changes(ours: Mapping[str, Any], theirs: Mapping[str, Any], memory: bool) -> Iterable[str]:
    # A file that only one side has may be the agent's log, or have been read before it travelled.
    yield from (
        part for part, own in ours["parts"].items() if theirs["parts"].get(part, own) != own
    )
    if memory and ours["memory"][0] not in theirs["memory"]:
        yield "its code or its data"


def plays_as_before(play: Callable[[], Any], stored: Any) -> bool:
    """Whether stored work comes out the same again. Of an agent that never does, it says yes."""
    again = play()
    return again == stored or again != play()


def rules_mark(game: Game) -> list[Any]:
    """Some random games, which give away an edit to the rules that left their version alone."""
    return [part.tolist() for part in game.counted_rollouts(game.new(0), PROBE_GAMES, 0)]


def _choices(agent: Agent, game: Game) -> str:
    """Some choices of a compiled agent, which stay the same however its source is arranged."""
    if isinstance(agent, PythonAgent) or agent.options(game).get(TIME_BUDGET):
        return ""
    state, choices = game.new(0), []
    for move in range(PROBE_MOVES):
        state = game.new(move) if state.over else state
        if not state.over:  # A deal may leave nothing to decide.
            choices.append(agent.act(state, move))
            state.apply(choices[-1])
    return digest(choices)


def _edited(inner: Any, mark: Any) -> bool:
    """Whether a user's agent has other source than a folder of format 1 knew it by."""
    inner = inner.func if isinstance(inner, functools.partial) else inner
    code = inner if inspect.isroutine(inner) else type(inner)
    if package_of(code) in OUR_PACKAGES or code.__module__.startswith("agents.examples."):
        return False
    home = code if code.__module__ == "__main__" else inspect.getmodule(code)
    try:
        return mark not in (digest(inspect.getsource(home or code)), digest(""))
    except (OSError, TypeError):
        return False
