"""Where a game's time goes, and how many instructions a decision takes. It needs Linux.

python -m benchmarks.hotspots time forests --work playouts     (needs perf and nm)
python -m benchmarks.hotspots instructions forests             (needs valgrind)
python -m benchmarks.hotspots pipeline sprout                  (needs valgrind)
"""

from __future__ import annotations

import os
import re
import subprocess
import sys
import tempfile
from collections import Counter
from enum import StrEnum
from pathlib import Path
from typing import Any

import typer

import pangaia_sim as ps
from benchmarks.counting import measure
from pangaia_sim.cli.terminal import print_table
from pangaia_sim.core.compiled import cache, jit, variants
from pangaia_sim.lab.play import bench
from pangaia_sim.lab.play.timing import rate

app = typer.Typer(add_completion=False, help=__doc__, rich_markup_mode=None)
MYSELF = [sys.executable, "-m", "benchmarks.hotspots"]


class Work(StrEnum):
    PLAYOUTS = "playouts"
    MCTS = "mcts"
    VECTOR = "vector"
    SIMULATE = "simulate"
    NET = "net"


def readable(symbol: str) -> str:
    """Turn a mangled name into `module.kernel`."""
    parts: list[str] = []
    rest = symbol.removeprefix("_ZN")
    while length := re.match(r"\d+", rest):
        end = length.end() + int(length[0])
        parts, rest = [*parts, rest[length.end() : end]], rest[end:]
    return ".".join(parts[-2:]).replace("_3clocals_3e.", "") or symbol.rpartition("_")[0]


def write_symbols(folder: Path) -> None:
    """Tell perf what lies at the addresses of compiled code."""
    lines = []
    for symbol, address in jit.loaded.items():
        code: Any = cache.load(symbol)
        (folder / "code.o").write_bytes(variants.object_file(code))
        listing = subprocess.check_output(["nm", "-S", folder / "code.o"], text=True)
        found = re.findall(r"^(\w+) (\w+) [tT] (\S+)$", listing, re.MULTILINE)
        base = address - next(int(offset, 16) for offset, _, name in found if name == symbol)
        lines += [f"{base + int(at, 16):x} {size} {readable(name)}\n" for at, size, name in found]
    Path(f"/tmp/perf-{os.getpid()}.map").write_text("".join(lines))


@app.command(hidden=True)
def labour(game: str, work: Work, seconds: float, folder: Path) -> None:
    from benchmarks import workloads

    variants.keep_kernels_apart()
    made = ps.make(game)
    if work in (Work.PLAYOUTS, Work.MCTS):
        (bench.playouts if work == Work.PLAYOUTS else bench.searches)(made, seconds)
    else:
        makers: dict[Work, Any] = {
            Work.VECTOR: workloads.vector_stepper,
            Work.SIMULATE: workloads.simulator,
            Work.NET: workloads.Ratings,
        }
        rate(makers[work](game), seconds)
    write_symbols(folder)


@app.command()
def time(game: str, work: Work = Work.PLAYOUTS, rows: int = 12) -> None:
    """Sample a workload. Its kernels are kept apart, which makes it a little slower."""
    with tempfile.TemporaryDirectory() as folder:
        # Code that was compiled this way must stay out of the usual cache.
        env = os.environ | {"PANGAIA_CACHE_DIR": str((cache.folder() or Path(folder)) / "apart")}
        data, command = f"{folder}/perf.data", [*MYSELF, "labour", game, work]
        subprocess.run([*command, "0.01", folder], env=env, check=True)
        record = ["perf", "record", "-q", "-e", "cpu-clock", "-o", data, "--"]
        subprocess.run([*record, *command, "2", folder], env=env, check=True)
        script = ["perf", "script", "-i", data, "-F", "ip,sym,dso"]
        samples = re.findall(r"\w+ (.*) \((.*)\)", subprocess.check_output(script, text=True))
    ours = [i for i, (_, home) in enumerate(samples) if home.endswith(".map")]
    shares = Counter(
        name if home.endswith(".map") else f"({Path(home).name.split('.')[0].strip('[')})"
        for name, home in samples[ours[0] : ours[-1]]  # Without the start and the exit.
    )
    top = [(name, f"{n / shares.total():.1%}") for name, n in shares.most_common(rows)]
    print_table(f"{game}, {work}", ["where", "share of the time"], top)


@app.command()
def instructions(game: str) -> None:
    """Count the instructions of random playouts, and of searches."""
    cost = measure(game)
    print(
        f"{game}: {cost.decision:.1f} instructions a decision, {cost.simulation:.0f} a simulation"
    )


@app.command()
def pipeline(game: str) -> None:
    """Compile and count with each part of the compiler's pipeline taken out in turn."""
    rows = []
    for part in ("nothing", *variants.WITHOUT):
        with tempfile.TemporaryDirectory() as folder:
            cost = measure(game, part, PANGAIA_CACHE_DIR=folder)
        rows.append((part, f"{cost.start:.1f}", f"{cost.decision:.1f}", f"{cost.simulation:.0f}"))
    header = ["without", "CPU seconds to compile", "instructions a decision", "a simulation"]
    print_table(game, header, rows)


if __name__ == "__main__":
    app()
