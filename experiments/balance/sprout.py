"""python experiments/balance/sprout.py"""

from harness import Harness, launch

import pangaia_sim as ps
from pangaia_sim.lab.estimates import means

# A study, the column that it varies, and the games of mcts for each setup.
PARTS = (("classes", "variant", 50), ("stats", "variant", 30), ("parties", "players", 15))


def sprout(lab: Harness) -> None:
    """Which classes, stat spreads and party sizes do best, by the rulebook and on harsh?"""
    panels = {}
    for part, column, searched in PARTS:
        results = lab.both(f"sprout_{part}", searched)
        by = ["setup.difficulty", "lineup", column]
        rates = ps.win_rates(results, by).drop(columns=["deals", "fair"])
        lab.show(f"sprout_{part}", rates.assign(score=means(results, "score", by)["mean"]))
        panels[part.title()] = rates.assign(
            label=rates[column].astype(str).replace("unchanged", "the agents' choice"),
            series=rates["setup.difficulty"].astype(str) + ", " + rates["lineup"].astype(str),
            value=rates["win_rate"],
        )
    lab.plot("sprout", panels, "campaigns won")


if __name__ == "__main__":
    launch(sprout)
