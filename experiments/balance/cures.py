"""python experiments/balance/cures.py --only forests-3"""

from __future__ import annotations

from fnmatch import fnmatchcase
from pathlib import Path
from typing import Annotated, Any

import typer

import pangaia_sim as ps
from pangaia_sim.cli import run_script
from pangaia_sim.cli.options import Workers
from pangaia_sim.cli.reporting import print_report, print_sentences
from pangaia_sim.core.files import read_toml

Keys = dict[str, Any]
CASES = ["forests-3", "forests-4", "gods-2", "gods-3", "gods-4"]
# The most points, the games of a trial and the tolerance. A point of Gods is a far finer step.
SIZES = {"forests": (8, 1000, 0.02), "gods": (60, 4000, 0.01)}
CONFIRMING: Keys = {"games": 3000, "adapt": {"games": 4000, "runs": 3}, "skills": False}


def search(game: str, players: int) -> Keys:
    """The tuning: the fewest points for later seats that even the wins of the shipped `net`."""
    later, (most, games, tolerance) = range(2, players + 1), SIZES[game]
    return {
        "game": game,
        "adapt": False,  # The study that follows adapts.
        "skills": False,
        "games": games,
        "check_games": 4000,
        "trials": 5 * players,
        "setup": {"players": players},
        "ranges": {f"extra_points.{seat}": [0, most] for seat in later},
        "target": {"even_seats": True, "tolerance": tolerance},
    }


def confirmation(case: str, study: Keys) -> Keys:
    """The study of the winner. With two players, it asks about Gods without `challenge` too."""
    variants, without = study["variants"], {"challenge": False}
    if case == "gods-2":
        variants |= {"no-challenge": without, "no-challenge-tuned": without | variants["tuned"]}
    return {key: value for key, value in study.items() if key != "precision"} | CONFIRMING


def main(
    only: Annotated[list[str] | None, typer.Option(help="Cases; * is a wildcard.")] = None,
    out: Annotated[Path, typer.Option(help="A stopped run goes on in it.")] = Path("out/cures"),
    quick: Annotated[bool, typer.Option("--quick", help="Only see that it runs.")] = False,
    workers: Workers = None,
) -> None:
    """Which house rule evens the seats, once the players have adapted to it?"""
    chosen = [case for case in CASES if any(fnmatchcase(case, one) for one in only or ["*"])]
    if not chosen:
        raise ps.InputError(f"no such case; choose from {', '.join(CASES)}")
    for case in chosen:
        game, _, players = case.partition("-")
        tuning = search(game, int(players)) | ({"games": 100, "trials": 3} if quick else {})
        print_sentences(ps.tune(tuning, out / case, workers=workers).findings)
        study = confirmation(case, read_toml(out / case / "confirm.toml"))
        if quick:
            study |= {"games": 20, "adapt": {"games": 64, "runs": 2}}
        home = out / case / "confirm"
        report = ps.report(ps.study(study, home, workers=workers))
        print_report(report, report.save(home))


if __name__ == "__main__":
    run_script(main)
