"""The solo Game Setup."""

from __future__ import annotations

from pangaia_sim.core.compiled.bits import bit
from pangaia_sim.core.compiled.jit import kernel
from pangaia_sim.games.forests.names import EVIL, HERO, NONE
from pangaia_sim.games.forests.rules.board import put_seeds, put_tree
from pangaia_sim.games.forests.rules.solo.corrupted_spirit import displace, shuffle_weather
from pangaia_sim.games.forests.rules.solo.geometry import FAR, from_board, from_centre, tiebreak
from pangaia_sim.games.forests.state import Position, Table

STARTING_ENERGY = 2
STARTING_LIFE = 3


@kernel
def set_up(s: Position, t: Table) -> None:
    """A Seed of Evil on the furthest tile of each element; the most central becomes a Tree."""
    s.life[HERO] = STARTING_LIFE
    for tile in range(t.tiles):
        s.energy[tile] = STARTING_ENERGY
    central, least = NONE, 0
    for element in range(4):
        far = NONE
        for tile in range(t.tiles):
            if t.element[tile] == element and (
                far == NONE or from_board(t, tile) > from_board(t, far)
            ):
                far = tile
        tip = 3 * far + 2
        put_seeds(s, EVIL, tip, 1)
        rank = from_centre(t, tip) * FAR + tiebreak(t, tip)
        if central == NONE or rank < least:
            central, least = tip, rank
    put_tree(s, t, EVIL, central)
    s.level[central], s.blight[central] = 2, 1
    displace(s, t, bit(central))
    shuffle_weather(s, t)
