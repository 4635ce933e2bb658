"""python experiments/balance/cures.py --only forests-2"""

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
CASES = [f"{game}-{players}" for game in ("forests", "gods") for players in (2, 3, 4)]
MOST_POINTS = {"forests": 12, "gods": 60}
SIZES: dict[str, Keys] = {
    "forests": {"adapt": {"games": 20_000, "runs": 2}},
    "gods": {"adapt": {"games": 12_000, "runs": 2}, "precision": 0.015},
}
CHEAP_SLOTS = {f"slots.{slot}.cost": int(slot > 3) for slot in range(1, 7)}
REVERSED = {"opening_order": "reverse"}
# What a case's study asks besides the cure that the search found.
FURTHER: dict[str, Keys] = {
    "forests-2": {
        "adapt": {"games": 40_000, "runs": 2},
        "variants": {
            "cheap-slots": CHEAP_SLOTS,
            "one-less": {"extra_points.2": 4},
            "one-resource": {"extra_resources.2": 1},
        },
        "strategies": {
            "names": ["trail", "star", "peak", "dispute"],
            "games": 1500,
            "training": 3000,
        },
    },
    "forests-3": {"variants": {"reversed": {"extra_points": [0, 2, 3, 0]} | REVERSED}},
    "forests-4": {
        "adapt": {"games": 12_000, "runs": 2},
        "variants": {
            "one-more": {"extra_points": [0, 2, 3, 4]},
            "one-resource": {"extra_points": [0, 1, 2, 0], "extra_resources.4": 1},
        },
    },
    "gods-2": {"variants": {"more": {"extra_points.2": 35}}},
    "gods-4": {"variants": {"more": {"extra_points": [0, 11, 21, 41]}}},
}


def search(game: str, players: int) -> Keys:
    """The tuning: the fewest points for later seats that even the wins of the shipped `net`."""
    later = range(2, players + 1)
    return {
        "game": game,
        "adapt": False,  # The study that follows adapts, to several rules at once.
        "trials": 5 * players,
        "setup": {"players": players},
        "ranges": {f"extra_points.{seat}": [0, MOST_POINTS[game]] for seat in later},
        "target": {"even_seats": True, "tolerance": 0.02},
    }


def confirmation(case: str, study: Keys) -> Keys:
    further, tuned = FURTHER.get(case, {}), study["variants"]["tuned"]
    variants = study["variants"] | further.get("variants", {})
    if study["game"] == "gods":
        without = {"challenge": False}
        variants |= {"no-challenge": without, "no-challenge-tuned": without | tuned}
    return study | SIZES[study["game"]] | further | {"variants": variants}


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
            study = {key: study[key] for key in ("game", "setup", "variants")}
            study |= {"games": 20, "adapt": {"games": 64, "runs": 2}}
        home = out / case / "confirm"
        report = ps.report(ps.study(study, home, workers=workers))
        print_report(report, report.save(home))


if __name__ == "__main__":
    run_script(main)
