"""How much each adapted agent gained: its matches with the agent that it began as."""

from __future__ import annotations

import copy
from collections.abc import Callable, Sequence
from typing import Any

import pandas as pd

from pangaia_sim.core.agents import Agent
from pangaia_sim.lab.estimates import win_rates
from pangaia_sim.lab.play.simulation import Lineup
from pangaia_sim.lab.studies.cells import Cell

MOST_GAMES = 2000  # Of a match, which is never longer than the cell that it explains.


def _renamed(agent: Agent, state: str) -> Agent:
    made = copy.copy(agent)
    made.name = f"{agent.name} ({state})"
    return made


class Gains:
    """`cells` are the matches. They are numbered after the study's, and are not in its results."""

    def __init__(self, cells: Sequence[Cell]) -> None:
        self.cells: list[Cell] = []
        # By setup, run and agent: its match, and for a party the same deals before adapting.
        self.matches: dict[tuple[int, int, str], tuple[Cell, Cell | None]] = {}
        for cell in cells:
            for agent in cell.lineup.agents:
                key = cell.setup_id, cell.run, agent.name
                if agent.name in cell.nets and key not in self.matches:
                    self.matches[key] = self._match(cell, agent, len(cells))

    def _match(self, cell: Cell, agent: Agent, first: int) -> tuple[Cell, Cell | None]:
        game = cell.lineup.game
        new, old = _renamed(agent, "adapted"), _renamed(agent, "unadapted")

        def add(agents: list[Agent]) -> Cell:
            lineup = Lineup(game, agents, cell.lineup.seating)
            lineup.named = cell.lineup.named
            games = lineup.rounded(min(cell.games, MOST_GAMES))
            nets = {new.name: cell.nets[agent.name]} if new in agents else {}
            number, run = first + len(self.cells), cell.run if nets else 0
            self.cells.append(Cell(number, cell.setup_id, cell.setup, lineup, games, run, nets))
            return self.cells[-1]

        if game.cooperative:
            return add([new]), add([old])
        return add([new] + [old] * (game.players - 1)), None

    def summary(self, rows_of: Callable[[Cell], pd.DataFrame]) -> list[dict[str, Any]]:
        """Return a record for each match. `share` is the win rate that no gain would give."""
        records = []
        for (setup_id, run, name), (match, before) in self.matches.items():
            rows, ((adapted, training),) = rows_of(match), match.nets.items()
            rate = win_rates(rows[rows["agent"] == adapted], []).iloc[0]
            share = rows_of(before)["win"].mean() if before else 1 / match.lineup.game.players
            record = {"setup_id": setup_id, "run": run, "agent": name, "deals": int(rate["deals"])}
            record |= {key: float(rate[key]) for key in ("win_rate", "low", "high")}
            records.append(record | {"share": float(share), "path": training.path})
        return records
