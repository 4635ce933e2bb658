"""python experiments/balance/sprout.py"""

from harness import Harness, launch

import pangaia_sim as ps
from pangaia_sim.lab.estimates import means

# A study, the column that it varies, and the games of mcts for each harsh setup.
PARTS = (("classes", "variant", 800), ("stats", "variant", 500), ("parties", "players", 120))


def sprout(lab: Harness) -> None:
    """Which classes, stat spreads and party sizes do best, by the rulebook and on harsh?"""
    panels = {}
    for part, column, searched in PARTS:
        file = f"sprout_{part}"
        results = lab.both(file, searched, only={"difficulty": ["harsh"]})
        by = ["setup.difficulty", "lineup", column]
        rates = ps.win_rates(results, by).drop(columns=["deals", "fair"])
        lab.show(file, rates.assign(score=means(results, "score", by)["mean"]))
        panels[part.title()] = rates.assign(
            label=rates[column].astype(str).replace("unchanged", "the agents' choice"),
            series=rates["setup.difficulty"].astype(str) + ", " + rates["lineup"].astype(str),
            value=rates["win_rate"],
        )
    lab.plot("sprout", panels, "campaigns won")


if __name__ == "__main__":
    launch(sprout)
