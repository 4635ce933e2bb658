"""python experiments/balance/fair_gods.py"""

import pandas as pd
from harness import Harness, launch

import pangaia_sim as ps

SEARCHES = {"fair_gods": "resources for later seats", "fair_gods_alike": "rules for all seats"}


def search(lab: Harness, file: str, players: int) -> pd.DataFrame:
    """Run a tuning file for a player count, and return its check on fresh deals."""
    design = lab.design(file)
    design |= {key: lab.sized(design[key]) for key in ("games", "check_games", "second_games")}
    design |= {
        "setup": {"players": players},
        "ranges": dict(list(design.get("ranges", {}).items())[: players - 1]),
        "second_agents": [lab.mcts],
        "trials": 2 if lab.quick else design["trials"],
    }
    tuned = ps.tune(design, lab.folder(f"{file}-{players}-{design['games']}"), workers=lab.workers)
    print("", *tuned.findings, sep="\n", flush=True)
    lab.show(f"{file}_{players}", tuned.checks)
    return tuned.checks[tuned.checks["check"] == "check"]


def fair_gods(lab: Harness) -> None:
    """Which small rule change makes Gods fair to all seats?"""
    panels = {}
    for players in (2, 3, 4):
        checks = pd.concat(
            search(lab, file, players).replace({"variant": {"tuned": name}})
            for file, name in SEARCHES.items()
        ).drop_duplicates(["variant", "measure"])
        panels[f"{players} players"] = checks.assign(
            label=checks["measure"].str.extract(r"the (\w+ seat)")[0],
            series=checks["variant"],
            mark=checks["goal"],
        )
    lab.plot("fair_gods", panels, "win rate")


if __name__ == "__main__":
    launch(fair_gods)
