"""What tune_heuristic.py and train_heuristic.py share: the start, its open weights, the report."""

from __future__ import annotations

from fnmatch import fnmatchcase
from typing import Annotated

import numpy as np
import pandas as pd
import typer

import pangaia_sim as ps
from pangaia_agents.heuristics import heuristic_of
from pangaia_sim.cli.terminal import print_table
from pangaia_sim.core.agents import Agent
from pangaia_sim.core.values import parse_options
from pangaia_sim.lab.rates import percent, win_rates

StartSpec = Annotated[str, typer.Option(help="The start, like heuristic:a=1.")]
Only = Annotated[list[str] | None, typer.Option(help="Tune these; * is a wildcard.")]
Skip = Annotated[list[str] | None, typer.Option(help="Leave these as they are.")]
Check = Annotated[int, typer.Option(help="Fresh games that measure the result.")]


class OpenAgent:
    """An agent with some of its weights, `names`, left open."""

    def __init__(
        self, game: ps.Game, spec: str, only: list[str] | None, skip: list[str] | None, workers: int
    ) -> None:
        self.game, self.workers = game, workers
        self.kind, _, text = spec.partition(":")
        self.fixed = parse_options(text, spec)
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
            known = ", ".join(self.start) or f"{self.kind}, which has none"
            raise ps.InputError(f"no weight that changes play was chosen from {known}")
        self.names = names

    def spec(self, weights: dict[str, float]) -> str:
        options = ",".join(f"{key}={value}" for key, value in (self.fixed | weights).items())
        return f"{self.kind}:{options}"

    def agent(self, weights: dict[str, float], name: str = "tuned") -> Agent:
        made = ps.agent(self.spec(weights))
        made.name = name
        return made

    def measure(self, tuned: dict[str, float], games: int, seed: int) -> pd.DataFrame:
        """The win rate of one tuned seat among starting ones; in co-operation, of each party."""
        new, old = self.agent(tuned), self.agent({}, "start")
        lineups = [[new] + [old] * (self.game.players - 1)]
        if self.game.cooperative:
            lineups = [[new], [old]]
        runs = [ps.simulate(self.game, one, games, seed, self.workers) for one in lineups]
        return pd.concat(map(win_rates, runs))

    def report(self, tuned: dict[str, float], games: int, seed: int) -> None:
        """Print the weights, how they do against the start, and last the agent."""
        rows = [(name, f"{self.start[name]:g}", f"{value:g}") for name, value in tuned.items()]
        print_table("Weights", ("weight", "start", "tuned"), rows)
        rates = self.measure(tuned, games, seed).itertuples()
        rows = [(r.agent, r.games, percent(r.win_rate, r.low, r.high)) for r in rates]
        print_table("On fresh deals", ("agent", "games", "wins (95% interval)"), rows)
        print(f"\n{self.spec(tuned)}")
