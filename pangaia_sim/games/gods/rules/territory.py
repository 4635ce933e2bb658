"""Territory: what a pawn reaches, claiming it, and walking."""

from __future__ import annotations

from pangaia_sim.core.compiled.bits import lowest
from pangaia_sim.core.compiled.jit import inline_kernel
from pangaia_sim.games.gods.rules.board import (
    ADJACENT,
    LAYER,
    NEIGHBOUR,
    NOWHERE,
    ON_LAYERS,
    ONLY,
    ONWARD,
    TOP,
    WORDS,
    when,
)
from pangaia_sim.games.gods.setup import MAX_AMOUNT
from pangaia_sim.games.gods.state import Position, Table


@inline_kernel
def surroundings(s: Position, space: int) -> int:
    """What lies next to a space, for `directions_to`: four bits for each thing it could be."""
    around = 0
    for direction in range(4):
        around |= 1 << (4 * s.spaces[NEIGHBOUR[space, direction]] + direction)
    return around


@inline_kernel
def directions_to(around: int, content: int) -> int:
    """The set of directions in which some `surroundings` hold a seat's land, FREE or WALLED."""
    return (around >> (4 * content)) & 0b1111


@inline_kernel
def claimable(s: Position, t: Table, seat: int, word: int) -> int:
    """One word of the set of spaces that a seat reaches and can pay for.

    A pawn reaches the spaces in front of it and beside it. From the top, it reaches all that are
    adjacent to its territory.
    """
    pawn = s.pawn[seat]
    reach = ONWARD[pawn, word] | when(pawn == TOP, s.border[seat, word])
    layers = t.layers_for_population[min(s.population[seat], MAX_AMOUNT)]
    return reach & s.free[word] & ON_LAYERS[layers, word]


@inline_kernel
def fill(s: Position, space: int, content: int) -> None:
    s.spaces[space] = content
    for word in range(WORDS):
        s.free[word] &= ~ONLY[space, word]


@inline_kernel
def settle(s: Position, seat: int, space: int, link: int) -> None:
    """Make a free space a seat's territory."""
    fill(s, space, seat)
    s.link[space] = link
    s.territory[seat] += 1
    for word in range(WORDS):
        s.border[seat, word] |= when(space != TOP, ADJACENT[space, word])


@inline_kernel
def link_from_top(s: Position, seat: int, space: int) -> int:
    """The first of a space's neighbours that is the holder's and is not the top, or NOWHERE."""
    own = 0
    for direction in range(4):
        other = NEIGHBOUR[space, direction]
        own |= when((s.spaces[other] == seat) & (other != TOP), 1 << direction)
    return NEIGHBOUR[space, lowest(own)] if own != 0 else NOWHERE


@inline_kernel
def stand_on_top(s: Position, seat: int) -> None:
    s.pawn[seat] = TOP
    if s.top_round[seat] == 0:
        s.top_round[seat] = s.round


@inline_kernel
def claim(s: Position, t: Table, seat: int, space: int) -> None:
    """Pay for a space and take its gains. The pawn steps onto it, unless it is on the top."""
    layer, pawn = LAYER[space], s.pawn[seat]
    s.population[seat] += t.population_gain[layer] - t.claim_cost[layer]
    s.resources[seat] += t.resource_gain[layer]
    if pawn == TOP:
        settle(s, seat, space, link_from_top(s, seat, space))
        return
    settle(s, seat, space, pawn)
    s.pawn[seat] = space
    if space == TOP:
        stand_on_top(s, seat)


@inline_kernel
def can_walk(s: Position, t: Table, seat: int, can_claim: bool) -> bool:
    """Assumed: a pawn below the top may step onto its own land, so that it can go round a wall."""
    return (s.pawn[seat] != TOP) & ((t.free_walking != 0) | (not can_claim))


@inline_kernel
def walk(s: Position, seat: int, direction: int) -> None:
    s.pawn[seat] = NEIGHBOUR[s.pawn[seat], direction]
