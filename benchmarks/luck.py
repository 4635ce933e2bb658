"""What taking the luck out saves: `python -m benchmarks.luck`.

The games that an interval needs go with the variance, so its time goes with variance times time.
"""

from __future__ import annotations

import time
from typing import Any

import pangaia_sim as ps
from pangaia_sim.cli.terminal import print_table
from pangaia_sim.lab.estimates import Groups

RUNS: list[tuple[str, list[str], dict[str, Any], int]] = [
    ("gods", ["mcts:sims=50", "heuristic"], {}, 800),
    ("gods", ["net:sims=8"], {}, 800),
    ("gods", ["net"], {}, 2000),
    ("gods", ["heuristic"], {}, 2000),
    ("sprout", ["mcts:sims=32"], {"difficulty": "harsh"}, 400),
    ("forests", ["net"], {}, 2000),
]


def measure(name: str, agents: list[str], setup: dict[str, Any], games: int) -> list[str]:
    ps.simulate(name, agents, 2, setup=setup, luck=True)
    began = time.process_time()
    results = ps.simulate(name, agents, games, 1, 1, setup, record=True)
    played = time.process_time() - began
    results = ps.with_luck(results, workers=1).eval("rest = win - luck")
    total = time.process_time() - began
    by = ["agent" if len(agents) > 1 else "seat"]
    groups = Groups(results, by)
    share = groups.estimate("rest")["squares"][0] / groups.estimate("win")["squares"][0]
    times = (f"{1000 * seconds / games:.1f}" for seconds in (played, total - played))
    return [name, " v ".join(agents), *times, f"{share:.2f}", f"{share * total / played:.2f}"]


if __name__ == "__main__":
    columns = ["game", "agents", "ms a game", "ms for its luck", "variance", "time to an interval"]
    print_table("As shares of the plain figures", columns, [measure(*run) for run in RUNS])
