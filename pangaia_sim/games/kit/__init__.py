"""All that a game of your own imports. `define` derives from its records what it leaves out."""

from pangaia_sim.core.compiled.jit import kernel
from pangaia_sim.core.contract import allow, emit
from pangaia_sim.core.setup import Setup
from pangaia_sim.games.kit.definition import define
from pangaia_sim.games.kit.fields import SEATS, Position, hidden, key, private, public
from pangaia_sim.games.kit.verbs import draw, next_turn, roll, shuffle

__all__ = [
    "SEATS", "Position", "Setup", "allow", "define", "draw", "emit", "hidden", "kernel", "key",
    "next_turn", "private", "public", "roll", "shuffle",
]  # fmt: skip
