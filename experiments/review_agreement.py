"""Check that a review agrees with `analyse`, and with itself, on close games; and time it.

    python experiments/review_agreement.py --games 20

The games are the closest of 300 between heuristics, who often play what `net` would not.
"""

from __future__ import annotations

import time
from typing import Annotated

import numpy as np
import typer

import pangaia_sim as ps
from pangaia_sim.cli import run_script
from pangaia_sim.cli.options import Seed, Settings, setup_keys
from pangaia_sim.lab.replay import record_from_results
from pangaia_sim.lab.review.race import knows_all

POOL = 300


def main(
    game: str = "forests",
    games: int = 20,
    apart: Annotated[int, typer.Option(help="Analyse one position in so many.")] = 1,
    settings: Settings = None,
    seed: Seed = 31,
) -> None:
    """Compare the graph with an analysis wherever nothing is hidden from the seat to move."""
    setup = setup_keys(None, settings)
    results = ps.simulate(game, "heuristic", POOL, seed=seed, setup=setup, record=True)
    margins = results.groupby("game_id")["score"].apply(lambda it: np.ptp(it.nlargest(2)))
    gaps, excesses, leaps, seconds = [], [], [], []
    for game_id in margins.nsmallest(games).index:
        record, begun = record_from_results(results, game_id), time.process_time()
        review = ps.review(record)
        seconds.append(time.process_time() - begun)
        excesses += [it.cost - review.chances[it.move - 1][it.seat] for it in review.mistakes]
        steps = np.abs(np.diff(review.chances, axis=0)).max(1)
        leaps += [steps[it.move - 1] for it in review.leaps if it.cause == "judge"]
        states = [step.before for step in record.steps() if step.decided and step.before]
        for move in range(0, len(states), apart):
            if knows_all(states[move]):
                chances = ps.analyse(states[move], turns=1).chances
                gaps.append(np.abs(np.subtract(chances, review.chances[move])).max())
    print(f"{len(gaps)} positions: the largest gap is {100 * max(gaps, default=0):.1f} points")
    print(f"{len(excesses)} mistakes: {sum(it > 0 for it in excesses)} cost more than the seat had")
    sizes = ", ".join(f"{100 * it:.0f}" for it in sorted(leaps))
    print(f"{len(leaps)} leaps are the judge's oversights, of so many points: {sizes}")
    print(f"CPU seconds of a review: median {np.median(seconds):.1f}, most {max(seconds):.1f}")


if __name__ == "__main__":
    run_script(main)
