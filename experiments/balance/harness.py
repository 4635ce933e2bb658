"""What the balance studies share: their flags, their sizes, and how they print and plot."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import pandas as pd
import typer

import pangaia_sim as ps
from pangaia_sim.cli import run_script
from pangaia_sim.cli.options import Workers
from pangaia_sim.core.files import read_toml
from pangaia_sim.lab import plots
from pangaia_sim.lab.store.spreadsheets import write_csv

Sweep = dict[str, list[Any]]
QUICK_GAMES = 4
QUICK_SIMS = 2


@dataclass
class Harness:
    out: Path
    scale: float
    sims: int
    quick: bool
    workers: int | None
    agent: str | None = None  # In the place of each file's own, and of the check by `mcts`.

    @property
    def mcts(self) -> str:
        return f"mcts:sims={self.sims}"

    def sized(self, games: int) -> int:
        return QUICK_GAMES if self.quick else math.ceil(games * self.scale)

    def folder(self, name: str) -> Path | None:
        return None if self.quick else self.out / name

    def design(self, file: str) -> dict[str, Any]:
        design = {"adapt": False} | read_toml(Path(__file__).with_name(f"{file}.toml"))
        return design | {"agents": [self.agent]} if self.agent else design

    def study(self, file: str, part: str = "", **changes: Any) -> pd.DataFrame:
        """Run a study file, with some of its keys changed. `pangaia report` takes its folder."""
        design = self.design(file) | changes
        design["games"] = self.sized(design["games"])
        name = "-".join(filter(None, (file, part, *dict.fromkeys(design["agents"]))))
        results = ps.study(
            design, self.folder(re.sub(r":sims=|[^\w-]", "", name)), workers=self.workers
        )
        results.attrs.clear()  # pandas would copy every setup at each step of the analysis.
        return results

    def both(
        self, file: str, searched: int, part: str = "", only: Sweep | None = None, **changes: Any
    ) -> pd.DataFrame:
        """Run a study, and again with `searched` games of `mcts`, for `only` some of its sweep."""
        if self.agent:
            return self.study(file, part, **changes)
        check = changes | {"agents": [self.mcts], "games": searched}
        if only:
            check["sweep"] = (self.design(file) | changes)["sweep"] | only
        runs = [self.study(file, part, **changes), self.study(file, part, **check)]
        return pd.concat(runs, ignore_index=True)

    def show(self, name: str, frame: pd.DataFrame) -> None:
        print(f"\n{name}\n{frame.round(4).to_string(index=False)}", flush=True)
        write_csv(frame, self.out / f"{name}.csv")

    def plot(self, name: str, panels: Mapping[str, pd.DataFrame], unit: str, **how: Any) -> None:
        figure = plots.interval_plot(panels, f"{unit}, with 95% intervals", **how)
        plots.save_plot(figure, self.out / f"{name}.png")


def each(results: pd.DataFrame, by: list[str], measure: Callable[..., Any]) -> pd.DataFrame:
    """Apply a measure to each group of results, and join what it returns."""
    groups = results.groupby(by, observed=True, sort=False)
    frames = {key: measure(part) for key, part in groups}
    return pd.concat(frames, names=by).reset_index(by).reset_index(drop=True)


def launch(question: Callable[[Harness], None]) -> None:
    def main(
        out: Annotated[Path, typer.Option(help="A longer run reuses it.")] = Path("out/balance"),
        scale: Annotated[float, typer.Option(min=0.001, help="Multiplies the games.")] = 1.0,
        sims: Annotated[int, typer.Option(min=1, help="For each decision of mcts.")] = 100,
        quick: Annotated[bool, typer.Option("--quick", help="Only see that it runs.")] = False,
        workers: Workers = None,
        agent: Annotated[str | None, typer.Option(help="Only this one plays.")] = None,
    ) -> None:
        question(Harness(out, scale, QUICK_SIMS if quick else sims, quick, workers, agent))

    main.__doc__ = question.__doc__
    run_script(main)
