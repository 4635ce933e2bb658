"""What a command says before it plays."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from pangaia_sim.cli.terminal import printable

if TYPE_CHECKING:
    from pangaia_sim.core.game import Game
    from pangaia_sim.lab.studies.plan import Plan


def warn_of_stock_agents(games: Sequence[Game], agents: Sequence[Any]) -> None:
    from pangaia_sim.core.agents import agent
    from pangaia_sim.core.misfits import caution, misfits_in

    if line := caution(misfits_in(games, [*map(agent, agents)])):
        print(printable(f"warning: {line}"), file=sys.stderr, flush=True)


def training_cost(trainings: int, plan: Plan) -> str:
    """Say how much training lies ahead, each as long as one of the plan's."""
    from pangaia_sim.lab.studies.training import USUAL_MINUTES, usual_games

    minutes = round(trainings * USUAL_MINUTES * plan.training_games / usual_games(plan.rules))
    time = f"roughly {minutes:,} minutes" if minutes > 1 else "a minute or less"
    return (
        f"{trainings:,} training{'s' * (trainings > 1)} of {plan.training_games:,} games, {time} "
        "on two cores"
    )
