"""python experiments/balance/solo.py"""

import pandas as pd
from harness import Harness, each, launch

import pangaia_sim as ps
from pangaia_sim.lab.estimates import differences


def solo(lab: Harness) -> None:
    """How hard is solo Forests, and how are its titles spread?"""
    results = lab.both("solo", 300)
    changes = each(results, ["lineup"], lambda part: differences(part, by=[], between="variant"))
    lab.show("solo_variants", changes)

    weakest = lab.study("solo", agents=["random"], games=10_000, variants={})
    games = pd.concat([weakest, results[results["variant"] == "unchanged"]])
    lab.show("solo", ps.win_rates(games, "lineup"))
    lost = "lost: " + games["defeat"].astype(str)
    outcome = games["title"].astype(str).where(games["win"] == 1, lost)
    order = [*games["title"].cat.categories, *sorted(set(lost))]
    shares = pd.concat(
        ps.win_rates(games.assign(win=outcome == name), "lineup").assign(label=name)
        for name in order
        if (outcome == name).any()
    ).rename(columns={"win_rate": "value", "lineup": "series"})
    lab.show("solo_titles", shares.drop(columns="fair"))
    lab.plot("solo", {"How solo games end": shares}, "share of games")


if __name__ == "__main__":
    launch(solo)
