"""python experiments/balance/seats.py"""

import pandas as pd
from harness import Harness, launch

import pangaia_sim as ps

SEARCHED = {"forests": 500, "gods": 300}


def seats(lab: Harness) -> None:
    """Is there a seat advantage at each player count, and does it hold as agents get stronger?"""
    panels = {}
    for game, searched in SEARCHED.items():
        file = f"seats_{game}"
        weakest = lab.study(file, agents=["random"], games=100_000)
        results = pd.concat([weakest, lab.both(file, searched)])
        rates = ps.win_rates(results, ["players", "lineup", "seat"])
        lab.show(file, rates)
        first = rates[rates["seat"] == 0]
        panels[f"The first seat in {game.title()}"] = first.assign(
            label=first["players"].astype(str) + " players",
            series=first["lineup"],
            value=first["win_rate"],
            mark=first["fair"],
        )
    lab.plot("seats", panels, "win rate")


if __name__ == "__main__":
    launch(seats)
