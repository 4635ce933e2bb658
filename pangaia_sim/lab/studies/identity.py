"""What decides a study's games. Work is shared only between runs and machines that agree on it."""

from __future__ import annotations

import functools
import hashlib
import inspect
import json
from collections.abc import Mapping
from typing import Any

from pangaia_sim.core.agents import Agent, PythonAgent
from pangaia_sim.core.game import Game
from pangaia_sim.lab.referee import COUNTS
from pangaia_sim.lab.studies.plan import Plan

PROBE_GAMES = 16
PROBE_MOVES = 48
TIME_BUDGET = "ms"  # An agent with this option does not play the same way twice.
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
    "agents": "another version of an agent",
}


def plain(value: Any) -> Any:
    """Return a value as it would come back from a JSON file."""
    return json.loads(json.dumps(value, default=str))


def digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True, default=str).encode()).hexdigest()[:16]


def identity(plan: Plan) -> dict[str, Any]:
    """Return plain data on all that decides a plan's table, but for its number of games."""
    agents: dict[str, str] = {}
    for cell in plan.cells:
        for agent in cell.lineup.agents:
            if agent.name not in agents:
                agents[agent.name] = _agent_mark(agent, cell.lineup.game)
    return plain({
        "game": plan.rules.name,
        "seed": plan.design.seed,
        "rules": [plan.rules.version, *COUNTS, *plan.rules.columns.fields],
        "setups": [[case.label, digest(case.game.setup_dict)] for case in plan.cases],
        "lineups": [[cell.setup_id, cell.lineup.label] for cell in plan.cells],
        "options": digest(plan.agents),
        "record": plan.design.record,
        "play": digest([_rules_mark(case.game) for case in plan.cases]),
        "agents": agents,
    })  # fmt: skip


def difference(ours: Mapping[str, Any], theirs: Mapping[str, Any]) -> str | None:
    """Say what `theirs` has that `ours` has not, if anything."""
    for part in (*_PARTS, *ours):
        if ours.get(part) != theirs.get(part):
            return _PARTS.get(part, f"other {part}")
    return None


def _rules_mark(game: Game) -> list[Any]:
    """Some random games, which give away an edit to the rules that left their version alone."""
    return [part.tolist() for part in game.counted_rollouts(game.new(0), PROBE_GAMES, 0)]


def _agent_mark(agent: Agent, game: Game) -> str:
    """A compiled agent is known by some of its choices, and a Python agent by its source."""
    if isinstance(agent, PythonAgent):
        return digest(_source(agent.inner))
    if agent.options(game).get(TIME_BUDGET):
        return ""
    state, choices = game.new(0), []
    for move in range(PROBE_MOVES):
        state = game.new(move) if state.over else state
        if not state.over:  # A deal may leave nothing to decide.
            choices.append(agent.act(state, move))
            state.apply(choices[-1])
    return digest(choices)


def _source(inner: Any) -> str:
    inner = inner.func if isinstance(inner, functools.partial) else inner
    code = inner if inspect.isroutine(inner) else type(inner)
    # A script may hold the design as well, which changes when `games` is raised.
    home = code if code.__module__ == "__main__" else inspect.getmodule(code)
    try:
        return inspect.getsource(home or code)
    except (OSError, TypeError):
        return ""
