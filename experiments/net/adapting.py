"""Set a study's own adapting beside one training ten times as long, on some large changes.

python -m experiments.net.adapting [CHANGE ...]
"""

from __future__ import annotations

import sys
from pathlib import Path
from typing import Any

import pandas as pd

import pangaia_sim as ps
from experiments.net.setups import CHANGES
from pangaia_sim.lab.estimates import percent

RULES = Path(__file__).parents[1] / "balance" / "rules"
TRIED: dict[str, tuple[str, dict[str, Any]]] = {
    **{
        name: (game, {"house_rules": [str(RULES / f"{name}.py")]})
        for game, name in (("forests", "rotate"), ("forests", "catch_up"), ("gods", "muster"))
    },
    "cheap-slots": ("forests", CHANGES["forests"]["cheap-slots"]),
    "long-reach": ("gods", CHANGES["gods"]["long-reach"]),
}
SEED, DEALS, LONG_DEALS, TIMES = 930_001, 2400, 10_000, 10


def first_seat(results: pd.DataFrame) -> str:
    rate = ps.win_rates(results, by="seat").iloc[0]
    return percent(rate["win_rate"], rate["low"], rate["high"])


def main(names: list[str]) -> None:
    print("| change | games a run | the study's players | ten times as long |")
    for name in names or TRIED:
        game, setup = TRIED[name]
        quick = ps.study({"game": game, "setup": setup, "games": DEALS, "seed": SEED})
        games = quick.attrs["pangaia"]["adaptation"]["games"]
        patient = ps.train(game, setup, games=TIMES * games, seed=SEED)
        long = ps.simulate(game, patient, LONG_DEALS, SEED, setup=setup)
        adapted = first_seat(quick[quick["adapted"]])
        print(f"| {name} | {games:,} | {adapted} | {first_seat(long)} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
