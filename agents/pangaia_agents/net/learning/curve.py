"""The learning curve: the network's wins against fixed rivals, as it trains."""

from __future__ import annotations

import contextlib
import warnings
from pathlib import Path
from typing import Any

import pandas as pd

from pangaia_sim.core.agents import Agent, agent
from pangaia_sim.core.errors import InputError
from pangaia_sim.core.files import write_atomically
from pangaia_sim.core.game import Game
from pangaia_sim.core.labels import short_label
from pangaia_sim.core.misfits import MisfitWarning
from pangaia_sim.lab import plots
from pangaia_sim.lab.estimates import win_rates
from pangaia_sim.lab.play.simulation import simulate

NOBODY = "the game"  # A party's rival.
SEED = 2**62  # Every point meets the same deals, which no user's small seed gives.


def rivals_of(game: Game, start: Agent | None, against: Agent | None) -> dict[str, Agent | None]:
    """Return the curve's rivals by their labels. `start` is the network before training, if any."""
    if game.cooperative:
        return {NOBODY: None}
    rivals: dict[str, Agent | None] = {"the start": start} if start else {"random": agent("random")}
    with contextlib.suppress(InputError):
        agent("heuristic").options(game)
        rivals["heuristic"] = agent("heuristic")
    if against and against.spec not in rivals:
        rivals[f"agent {short_label(against.name)}"] = against
    return rivals


def measure(
    game: Game, net: Agent, rival: Agent | None, games: int, workers: int
) -> dict[str, Any]:
    """One seat is the network's, or in a party all."""
    lineup = [net] if rival is None else [net] + [rival] * (game.players - 1)
    with warnings.catch_warnings(action="ignore", category=MisfitWarning):
        results = simulate(game, lineup, games, SEED, workers)
    rate = win_rates(results[results["agent"] == net.name], by=[]).iloc[0]
    return {"games": int(rate["games"])} | {k: float(rate[k]) for k in ("win_rate", "low", "high")}


def write(points: list[dict[str, Any]], game: Game, folder: Path) -> None:
    from matplotlib.figure import Figure

    curve = pd.DataFrame(points)
    with write_atomically(folder / "curve.csv") as draft, draft.open("w", encoding="utf-8") as file:
        curve.to_csv(file, index=False, float_format="%.4f", lineterminator="\n")
    with plots.styled():
        figure = Figure(figsize=(plots.WIDTH, 4), layout="constrained")
        axes, lines = figure.subplots(), []
        for colour, (_, of) in zip(plots.COLOURS, curve.groupby("rival", sort=False), strict=False):
            lines += axes.plot(
                of["trained_games"], of["win_rate"], "o-", color=colour, markersize=4
            )
            axes.fill_between(of["trained_games"], of["low"], of["high"], color=colour, alpha=0.15)
        if not game.cooperative:
            axes.axhline(1 / game.players, color="#999999", linestyle="--", linewidth=1)
        axes.set(ylim=(0, 1.01), xlabel="games of training", ylabel="wins, with 95% intervals")
        axes.set_title(f"Learning {game.rules.title}")
        axes.yaxis.set_major_formatter(plots.as_percent)
        axes.xaxis.set_major_formatter("{x:,.0f}")
        axes.grid(axis="y")
        plots.add_legend(axes, lines, [f"against {name}" for name in curve["rival"].unique()])
    plots.save_plot(figure, folder / "curve.png")
