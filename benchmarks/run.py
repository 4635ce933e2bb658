"""Measure the peers and the three games in one run, and print the ratios.

    python -m benchmarks.run --python python3.12

The peers are installed into benchmarks/.venv-peers, apart from the project. Both sides take turns
on one core in short stints, so that a change in the machine's pace meets them alike. Run it on a
quiet machine with two cores or more. It takes about four minutes, once the peers are there.
"""

from __future__ import annotations

import itertools
import json
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import typer

from benchmarks import workloads
from benchmarks.loops import ROOT
from pangaia_sim.cli.terminal import print_table
from pangaia_sim.games import GAMES

HEX = "OpenSpiel Hex 8x8"
STINT = 0.1  # CPU seconds.
# What is compared with a peer: its kind of work, the peer, and the ratio that we aim for.
RACES = {
    "random playouts, decisions": ("decisions", HEX, 14),
    "mcts simulations": ("simulations", HEX, 2.5),
    "batched steps with masks": ("batch_steps", "fastcatan", 2),
    "vector steps, for a learner": ("learner_steps", "EnvPool Hex", 15),
    "vector steps, compiled caller": ("vector_steps", "Pgx Hex", 8),
    "AEC steps": ("aec_steps", "PettingZoo connect_four_v3", 10),
}
# By kind of work and by game, the units and the CPU seconds of each round's stint.
Stints = dict[str, dict[str, list[tuple[int, float]]]]


def peers_python(base: str) -> Path:
    home, wanted = ROOT / "benchmarks/.venv-peers", ROOT / "benchmarks/peers.txt"
    python = home / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
    stamp = home / wanted.name
    if not stamp.exists() or stamp.read_text() != wanted.read_text():
        print(f"installing the peers into {home}", file=sys.stderr)
        if subprocess.run(
            [base, "-c", "import sys; sys.exit(sys.version_info < (3, 12))"]
        ).returncode:
            raise SystemExit("error: the peers need Python 3.12 or later; name one with --python")
        subprocess.run([base, "-m", "venv", "--clear", home], check=True)
        subprocess.run([python, "-m", "pip", "install", "-q", "-r", wanted], check=True)
        stamp.write_text(wanted.read_text())
    return python


class Side:
    """A process that does stints of work, as `loops.serve` describes."""

    def __init__(self, python: Path | str, module: str) -> None:
        pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 1}
        self.process: Any = subprocess.Popen([python, "-m", module], cwd=ROOT, text=True, **pipes)
        self.works: dict[str, list[str]] = self._answer()

    def _answer(self) -> Any:
        for line in self.process.stdout:
            if line.startswith(("[", "{")):  # A peer may print other things.
                return json.loads(line)
        raise SystemExit(f"error: {self.process.args[-1]} ended early")

    def stint(self, kind: str, game: str) -> tuple[int, float]:
        print(json.dumps([kind, game, STINT]), file=self.process.stdin)
        return self._answer()

    def finish(self) -> dict[str, Any]:
        self.process.stdin.close()
        facts = self._answer()
        self.process.wait()
        return facts


def measure(rounds: int, python: str) -> dict[str, Any]:
    peers = Side(peers_python(python), "benchmarks.peers")
    ours = Side(sys.executable, "benchmarks.workloads")
    stints: Stints = defaultdict(lambda: defaultdict(list))
    for _, kind, side in itertools.product(range(rounds), ours.works, (peers, ours)):
        for game in side.works.get(kind, ()):
            stints[kind][game].append(side.stint(kind, game))
    our_facts, their_facts = ours.finish(), peers.finish()
    lengths = our_facts["decisions_per_game"] | their_facts["decisions_per_game"]
    shares = {
        agent: {game: workloads.two_workers(game, agent, STINT * rounds / 3) for game in GAMES}
        for agent in ("random", "heuristic")
    }
    facts = our_facts | their_facts | {"decisions_per_game": lengths}
    return facts | {"two_workers": shares, "stints": stints}


def rate_of(stints: list[tuple[int, float]]) -> float:
    units, seconds = np.sum(stints, axis=0)
    return units / seconds


def ratio(ours: list[tuple[int, float]], theirs: list[tuple[int, float]]) -> str:
    """Our rate over theirs, with a 95% interval from resampling the rounds."""
    draws = np.random.default_rng(0).integers(len(ours), size=(2000, len(ours)))
    sums = np.array([ours, theirs])[:, draws].sum(axis=2)
    rates = sums[..., 0] / sums[..., 1]
    low, high = np.percentile(rates[0] / rates[1], [2.5, 97.5])
    return f"{rate_of(ours) / rate_of(theirs):.1f}x ({low:.1f} to {high:.1f})"


def show(figures: dict[str, Any]) -> None:
    stints, lengths = figures["stints"], figures["decisions_per_game"]
    rates = {kind: {game: rate_of(s) for game, s in stints[kind].items()} for kind in stints}
    games = {game: rate / lengths[game] for game, rate in rates["decisions"].items()}
    rows = [
        [label, peer, f"{rates[kind][peer]:,.0f}", f"{aim}x"]
        + [ratio(stints[kind][game], stints[kind][peer]) for game in GAMES]
        for label, (kind, peer, aim) in RACES.items()
    ]
    limits = [ratio(stints["copied_steps"][game], stints["learner_steps"][game]) for game in GAMES]
    rows.append(["a learner's step, in time", "copying its output", "", "", *limits])
    costs = [f"1 in {rates['decisions'][game] / rates['ratings'][game]:.1f}" for game in GAMES]
    rows.append(["net ratings", "our random decisions", "", "1 in 15", *costs])
    shares = [rates["simulated_games"][game] / games[game] for game in GAMES]
    rows.append(["simulate, random", "our playouts", "", "50%", *(f"{x:.0%}" for x in shares)])
    for agent, by_game in figures["two_workers"].items():
        cells = [f"{share:.0%}" for share in by_game.values()]
        rows.append([f"two workers, {agent}", "two processes", "", "90%", *cells])
    print_table("A second, on one core", ["", "peer", "its rate", "aim", *GAMES], rows)

    columns = {
        "games/s": games,
        "decisions/game": lengths,
        "decisions/s": rates["decisions"],
        "ratings/decision": figures["ratings_per_decision"],
        "MCTS sims/s": rates["simulations"],
        "decisions/sim": figures["decisions_per_sim"],
    }
    rows = [
        [game, *(f"{column[game]:,.0f}" if game in column else "" for column in columns.values())]
        for game in lengths
    ]
    print_table("Random playouts and search", ["", *columns], rows)
    print("\n" + ", ".join(f"{name} {version}" for name, version in figures["versions"].items()))


def plot(stints: Stints, path: Path) -> None:
    from matplotlib.figure import Figure

    from pangaia_sim.lab.plots import COLOURS, save_plot, styled

    with styled():
        figure = Figure(figsize=(8, 5.4), layout="constrained")
        axes, places = figure.subplots(), np.arange(len(RACES))
        for index, name in enumerate(GAMES):
            ratios = [
                rate_of(stints[kind][name]) / rate_of(stints[kind][peer])
                for kind, peer, _ in RACES.values()
            ]
            offsets = places + 0.26 * (index - 1)
            bars = axes.barh(offsets, ratios, 0.24, color=COLOURS[index], label=name)
            axes.bar_label(bars, fmt="%.1f", padding=3)
        axes.axvline(1, color="black", linestyle="--", linewidth=1, label="the peer")
        axes.set_yticks(places, [f"{label}\nagainst {race[1]}" for label, race in RACES.items()])
        axes.invert_yaxis()
        axes.set_xlabel("times the peer's rate, on one core in the same run")
        figure.legend(loc="outside upper right", ncols=4)
        save_plot(figure, path)


def main(
    out: Annotated[Path, typer.Option(help="For speed.json and speed.png.")] = Path("out"),
    rounds: Annotated[int, typer.Option(min=1, help="Stints of each workload.")] = 30,
    python: Annotated[str, typer.Option(help="For the peers: 3.12 or later.")] = sys.executable,
) -> None:
    """Measure the peers and the three games in one run, and print the ratios."""
    out.mkdir(parents=True, exist_ok=True)
    figures = measure(rounds, python)
    (out / "speed.json").write_text(json.dumps(figures, indent=2))
    show(figures)
    plot(figures["stints"], out / "speed.png")


if __name__ == "__main__":
    typer.run(main)
