"""What the scripts that fit a heuristic share: the start, its open weights, the result."""

from __future__ import annotations

import shlex
import sys
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Annotated

import numpy as np
import pandas as pd
import typer

import pangaia_sim as ps
from pangaia_agents.heuristics import heuristic_of
from pangaia_agents.yardsticks.agent_files import WeightSet, write_agent_file
from pangaia_agents.yardsticks.weighted import WeightedAgent
from pangaia_sim.cli.terminal import print_table
from pangaia_sim.core.agents import Agent, spell
from pangaia_sim.core.errors import tidy
from pangaia_sim.core.paths import check_output
from pangaia_sim.core.values import parse_options
from pangaia_sim.lab.stats.rates import percent, win_rates

StartSpec = Annotated[str, typer.Option(help="The start, like heuristic:a=1.")]
Only = Annotated[list[str] | None, typer.Option(help="Tune these; * is a wildcard.")]
Skip = Annotated[list[str] | None, typer.Option(help="Leave these as they are.")]
Check = Annotated[int, typer.Option(help="Fresh games that measure the result.")]
Out = Annotated[Path | None, typer.Option(help="Save the result as an agent file, NAME.toml.")]


def checked_out(out: Path | None) -> Path | None:
    return out and check_output(out, (".toml",))


def respell(spec: str, changes: dict[str, float]) -> str:
    kind, _, text = spec.partition(":")
    given = {tidy(key): value for key, value in parse_options(text, spec).items()}
    return spell(kind, given | changes)


def result(game: ps.Game, start: str, weights: dict[str, float], out: Path | None) -> str:
    """Return the name of the agent `start` with these weights, saved in `out` if that is given."""
    agent = ps.agent(start)
    if out is None or not isinstance(agent, WeightedAgent):
        return respell(start, weights)
    command = shlex.join([Path(sys.argv[0]).name, *sys.argv[1:]])
    made = WeightSet(players=(game.players,), origin=f"Made by {command}", values=weights)
    file = agent.as_file().with_weights(made).model_copy(update={"game": game.name})
    write_agent_file(file, out)
    return spell(start.partition(":")[0], {"path": str(out)})


class OpenAgent:
    """An agent with some of its weights, `names`, left open."""

    def __init__(
        self, game: ps.Game, spec: str, only: list[str] | None, skip: list[str] | None, workers: int
    ) -> None:
        self.game, self.workers, self.spec = game, workers, spec
        options = ps.agent(spec).options(game)
        weights = heuristic_of(game.name).weights.fields
        self.start = {name: options[name] for name in weights if name in options}
        self.typical = np.median([abs(value) for value in self.start.values() if value] or [1])
        self.keep(
            [
                name
                for name in self.start
                if any(fnmatchcase(name, pattern) for pattern in only or ["*"])
                and not any(fnmatchcase(name, pattern) for pattern in skip or [])
            ]
        )

    def keep(self, names: list[str]) -> None:
        """Leave only these weights open."""
        if not names:
            known = ", ".join(self.start) or f"{self.spec}, which has none"
            raise ps.InputError(f"no weight that changes play was chosen from {known}")
        self.names = names

    def agent(self, weights: dict[str, float], name: str = "tuned") -> Agent:
        made = ps.agent(respell(self.spec, weights))
        made.name = name
        return made

    def lineups(self, tuned: dict[str, float]) -> list[list[Agent]]:
        """One tuned seat among starting ones; in co-operation, a party of each."""
        new, old = self.agent(tuned), self.agent({}, "start")
        if self.game.cooperative:
            return [[new], [old]]
        return [[new] + [old] * (self.game.players - 1)]

    def report(self, tuned: dict[str, float], games: int, seed: int, out: Path | None) -> None:
        """Print the weights, how they do against the start, and last the agent."""
        rows = [(name, f"{self.start[name]:g}", f"{value:g}") for name, value in tuned.items()]
        print_table("Weights", ("weight", "start", "tuned"), rows)
        lineups = self.lineups(tuned)  # Before `out` can replace the start's own file.
        name = result(self.game, self.spec, tuned, out)
        runs = [ps.simulate(self.game, one, games, seed, self.workers) for one in lineups]
        rates = pd.concat(map(win_rates, runs)).itertuples()
        rows = [(r.agent, r.games, percent(r.win_rate, r.low, r.high)) for r in rates]
        print_table("On fresh deals", ("agent", "games", "wins (95% interval)"), rows)
        print(f"\n{name}")
