"""What a command says before it plays."""

from __future__ import annotations

import contextlib
import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING

from pangaia_sim.core.wording import counted

if TYPE_CHECKING:
    from pangaia_sim.lab.studies.plan import Plan


def training_cost(plan: Plan) -> str:
    """Say how much training a plan has, some of which may be done already."""
    trainings = counted(len(plan.trainings), "training")
    more = ", or more until they level off" if plan.is_open_ended else ""
    return f"{trainings} of {plan.training_games:,} games{more}"


@contextlib.contextmanager
def going_on() -> Iterator[None]:
    try:
        yield
    except (KeyboardInterrupt, OSError):
        print("Stopped. The same command goes on from the work that is saved.", file=sys.stderr)
        raise
