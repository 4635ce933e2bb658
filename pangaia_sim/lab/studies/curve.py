"""The learning curve: the network's wins against fixed rivals, as it trains."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pandas as pd

from pangaia_sim.core.agents import Agent, agent
from pangaia_sim.core.errors import InputError
from pangaia_sim.core.files import write_atomically
from pangaia_sim.core.game import Game
from pangaia_sim.core.labels import short_label
from pangaia_sim.core.learning import Checkpoint, Training, learner
from pangaia_sim.core.paths import check_writable
from pangaia_sim.lab import plots
from pangaia_sim.lab.estimates import win_rates
from pangaia_sim.lab.nets import renamed, restricted
from pangaia_sim.lab.play.matches import lineup_for
from pangaia_sim.lab.play.simulation import Lineup

TABLE, PLOT = "curve.csv", "curve.png"
COLUMNS = ["trained_games", "seconds", "rival", "games", "win_rate", "low", "high"]
POINTS = 8  # After the first.
GAMES = 400  # Against each rival. A slow one to train against gets a tenth of the training's.
NOBODY = "the game"  # A party's rival.
SEED = 2**62  # Every point meets the same deals, which no user's small seed gives.


def read_points(folder: Path) -> list[dict[str, Any]] | None:
    """Return the points of a folder's curve, or None if it has none that can be read."""
    try:
        with (folder / TABLE).open(encoding="utf-8") as file:
            table = pd.read_csv(file, keep_default_na=False, dtype={"trained_games": int})
    except (FileNotFoundError, ValueError):
        return None
    return table.to_dict("records") if list(table) == COLUMNS else None


class Curve:
    def __init__(self, folder: Path, training: Training, workers: int) -> None:
        self.folder, self.training, self.workers = folder, training, workers
        self.game, self.points = training.setups[0], read_points(folder) or []
        fresh = training.record["start"] == "nothing"
        start = None if fresh else renamed(training.start, "start")
        self.rivals = _rivals(self.game, start, training.against)

    @staticmethod
    def check_folder(folder: Path, ours: bool) -> None:
        """Refuse to replace a file of the user's. `ours` says that the folder holds this run."""
        for name in (TABLE, PLOT):
            path = check_writable(folder / name, [Path(name).suffix])
            if path.exists() and not ours and read_points(folder) is None:
                raise InputError(f"{path} is no part of this run; choose another folder")

    def update(self, saved: Checkpoint | None) -> float:
        """Measure a point if one is due. Return the progress at which the next one is."""
        games, seconds = (saved.games, saved.seconds) if saved else (0, 0.0)
        self.points = [point for point in self.points if saved and point["trained_games"] <= games]
        due = POINTS if saved and saved.finished else self._number(games, seconds)
        last = self.points[-1] if self.points else None
        if not last or self._number(last["trained_games"], last["seconds"]) < due:
            if not last or last["trained_games"] < games:
                self.points += self._measured(saved, due)
        elif (self.folder / PLOT).exists():
            return (due + 1) / POINTS
        # A spreadsheet may hold the file open. Only the last point must be written.
        with contextlib.suppress(*([PermissionError] if due < POINTS else [])):
            _write(self.points, self.game, self.folder)
        return (due + 1) / POINTS

    def _number(self, games: int, seconds: float) -> int:
        return int(POINTS * self.training.progress(games, seconds))

    def _measured(self, saved: Checkpoint | None, number: int) -> Iterator[dict[str, Any]]:
        net = renamed(learner().player(saved) if saved else self.training.start, "in training")
        net = restricted(net, self.training.restriction)
        trained, seconds = (saved.games, saved.seconds) if saved else (0, 0.0)
        for name, rival in self.rivals.items():
            slow = rival is not None and rival is self.training.against
            if games := min(trained // (number + 1) // 10, GAMES) if slow else GAMES:
                lineup = Lineup(self.game, lineup_for(self.game, net, rival))
                rows = lineup.play(SEED, 0, lineup.rounded(games), workers=self.workers)
                rate = win_rates(rows[rows["agent"] == net.name], by=[]).iloc[0]
                figures = (float(rate[key]) for key in COLUMNS[-3:])
                values = (trained, seconds, name, int(rate["games"]), *figures)
                yield dict(zip(COLUMNS, values, strict=True))


def _rivals(game: Game, start: Agent | None, against: Agent | None) -> dict[str, Agent | None]:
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


def _write(points: list[dict[str, Any]], game: Game, folder: Path) -> None:
    from matplotlib.figure import Figure

    curve = pd.DataFrame(points)
    with write_atomically(folder / TABLE) as draft, draft.open("w", encoding="utf-8") as file:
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
    plots.save_plot(figure, folder / PLOT)
