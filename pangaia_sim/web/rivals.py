"""The agents that the page offers, from gentle to strongest."""

from __future__ import annotations

import contextlib

from pangaia_sim.core.agents import Agent, agent
from pangaia_sim.core.errors import InputError
from pangaia_sim.core.game import Game

LEVELS = {
    "random": "Aimless",
    "net:skill=0": "Beginner",
    "net:skill=40": "Casual",
    "net:skill=70": "Regular",
    "heuristic": "Steady",
    "net": "Strong",
    "net:sims=400": "Strongest",
}
USUAL = "net"


def rivals_for(game: Game) -> dict[str, Agent]:
    """Those that can play this game: a new one may have no heuristic or network yet."""
    found = {}
    for spec in LEVELS:
        with contextlib.suppress(InputError):
            rival = agent(spec)
            rival.options(game)
            found[spec] = rival
    return found
