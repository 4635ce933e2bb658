"""python experiments/balance/fair_gods.py"""

from harness import Harness, launch

import pangaia_sim as ps


def fair_gods(lab: Harness) -> None:
    """Which small rule change makes Gods fair to all seats?"""
    panels = {}
    for players in (2, 3, 4):
        design = lab.design("fair_gods")
        design |= {key: lab.sized(design[key]) for key in ("games", "check_games", "second_games")}
        design |= {
            "setup": {"players": players},
            "ranges": dict(list(design["ranges"].items())[: players - 1]),
            "second_agents": [lab.mcts],
            "trials": 2 if lab.quick else design["trials"],
        }
        folder = lab.folder(f"fair_gods-{players}-{design['games']}")
        tuned = ps.tune(design, folder, workers=lab.workers)
        print("", *tuned.findings, sep="\n", flush=True)
        check = tuned.checks[tuned.checks["check"] == "check"]
        panels[f"{players} players"] = check.assign(
            label=check["measure"].str.extract(r"the (\w+ seat)")[0],
            series=check["variant"],
            mark=check["goal"],
        )
    lab.plot("fair_gods", panels, "win rate")


if __name__ == "__main__":
    launch(fair_gods)
