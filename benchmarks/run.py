"""Measure the peers and the three games in one run, and print the ratios.

    python -m benchmarks.run

The peers are installed into benchmarks/.venv-peers, apart from the project. Run it on a quiet
machine with two cores or more. It takes about three minutes, once the peers are there.
"""

from __future__ import annotations

import json
import subprocess
import sys
import venv
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import typer

from benchmarks import workloads
from benchmarks.loops import ROOT, use_one_core
from pangaia_sim.cli.terminal import print_table
from pangaia_sim.games import GAMES

HEX = "OpenSpiel Hex 8x8"
# What is compared with a peer: its key, the peer, and the ratio that we aim for.
RACES = {
    "random playouts, decisions": ("decisions_per_s", HEX, 8),
    "mcts simulations": ("mcts_sims_per_s", f"{HEX}, MCTS", 2),
    "vector environment steps": ("vector_steps_per_s", "Pgx Hex", 8),
    "AEC steps": ("aec_steps_per_s", "PettingZoo connect_four_v3", 10),
}


def peers_python() -> Path:
    home, wanted = ROOT / "benchmarks/.venv-peers", ROOT / "benchmarks/peers.txt"
    python = home / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
    stamp = home / wanted.name
    if not stamp.exists() or stamp.read_text() != wanted.read_text():
        print(f"installing the peers into {home}", file=sys.stderr)
        venv.create(home, with_pip=True)
        subprocess.run([python, "-m", "pip", "install", "-q", "-r", wanted], check=True)
        stamp.write_text(wanted.read_text())
    return python


def measure(seconds: float) -> dict[str, Any]:
    command = [str(peers_python()), "-m", "benchmarks.peers", str(seconds)]
    peers = json.loads(subprocess.check_output(command, cwd=ROOT).splitlines()[-1])
    with ProcessPoolExecutor(1, get_context("spawn"), use_one_core) as pinned:
        ours = {name: pinned.submit(workloads.one_core, name, seconds).result() for name in GAMES}
    for name, figures in ours.items():
        for agent in ("random", "heuristic"):
            figures[f"two_workers_{agent}"] = workloads.two_workers(name, agent, seconds)
    return {"peers": peers | peers["playouts"][HEX], "ours": ours}


def show(peers: dict[str, Any], ours: dict[str, dict[str, float]]) -> None:
    rows = [
        [label, peer, f"{peers[key]:,.0f}", f"{aim}x"]
        + [f"{game[key]:,.0f} ({game[key] / peers[key]:.1f}x)" for game in ours.values()]
        for label, (key, peer, aim) in RACES.items()
    ]
    shares = [game["simulated_games_per_s"] / game["games_per_s"] for game in ours.values()]
    rows.append(["simulate, random", "our playouts", "", "50%", *(f"{x:.0%}" for x in shares)])
    for agent in ("random", "heuristic"):
        cells = [f"{game[f'two_workers_{agent}']:.0%}" for game in ours.values()]
        rows.append([f"two workers, {agent}", "two processes", "", "90%", *cells])
    print_table("A second, on one core", ["", "peer", "its rate", "aim", *ours], rows)

    keys = ("games_per_s", "decisions_per_game", "decisions_per_s", "mcts_sims_per_s")
    rows = [
        [name]
        + [f"{one[key]:,.0f}" if key in one else "" for key in keys]
        + [one.get("mcts_decisions_per_sim", "")]
        for name, one in (ours | peers["playouts"]).items()
    ]
    header = ["", "games/s", "decisions/game", "decisions/s", "MCTS sims/s", "decisions/sim"]
    print_table("Random playouts and search", header, rows)
    print("\n" + ", ".join(f"{name} {version}" for name, version in peers["versions"].items()))


def plot(peers: dict[str, Any], ours: dict[str, dict[str, float]], path: Path) -> None:
    from matplotlib.figure import Figure

    from pangaia_sim.lab.plots import COLOURS, save_plot, styled

    with styled():
        figure = Figure(figsize=(8, 4.2), layout="constrained")
        axes, places = figure.subplots(), np.arange(len(RACES))
        for index, (name, game) in enumerate(ours.items()):
            ratios = [game[key] / peers[key] for key, _, _ in RACES.values()]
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
    seconds: Annotated[float, typer.Option(min=0.01, help="For each of a rate's 3 runs.")] = 1.0,
) -> None:
    """Measure the peers and the three games in one run, and print the ratios."""
    out.mkdir(parents=True, exist_ok=True)
    figures = measure(seconds)
    (out / "speed.json").write_text(json.dumps(figures, indent=2))
    show(**figures)
    plot(**figures, path=out / "speed.png")


if __name__ == "__main__":
    typer.run(main)
