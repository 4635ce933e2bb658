"""Territory: what a pawn reaches, claiming it, and walking."""

from __future__ import annotations

from pangaia_sim.core.compiled.bits import each, has, lowest
from pangaia_sim.core.compiled.jit import inline_kernel, kernel
from pangaia_sim.core.hooks import ask, changes, use
from pangaia_sim.games.gods.hooks import Number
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
def within_reach(s: Position, seat: int, word: int) -> int:
    """The spaces in front of a pawn and beside it; from the top, all next to its territory."""
    pawn = s.pawn[seat]
    return ONWARD[pawn, word] | when(pawn == TOP, s.border[seat, word])


@inline_kernel
def claimable(s: Position, t: Table, seat: int, word: int) -> int:
    """One word of the set of spaces that a seat reaches and can pay for."""
    if changes(t, Number.CLAIM_COST) or changes(t, Number.REACH):
        return claimable_in_house(s, t, seat, word)
    layers = t.layers_for_population[min(s.population[seat], MAX_AMOUNT)]
    return within_reach(s, seat, word) & s.free[word] & ON_LAYERS[layers, word]


@kernel
def claimable_in_house(s: Position, t: Table, seat: int, word: int) -> int:
    usual, found = within_reach(s, seat, word), 0
    for member in each(s.free[word] & (-1 if changes(t, Number.REACH) else usual)):
        space = 64 * word + member
        if ask(s, t, Number.REACH, int(has(usual, member)), seat, space, 0):
            cost = ask(s, t, Number.CLAIM_COST, t.claim_cost[LAYER[space]], seat, space, 0)
            found |= (cost <= s.population[seat]) << member
    return found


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
    if changes(t, Number.REACH):
        usual = has(within_reach(s, seat, space >> 6), space & 63)
        use(s, t, Number.REACH, int(usual), seat, space, 0)
    cost = use(s, t, Number.CLAIM_COST, t.claim_cost[layer], seat, space, 0)
    population = use(s, t, Number.POPULATION_GAIN, t.population_gain[layer], seat, space, 0)
    s.resources[seat] += use(s, t, Number.RESOURCE_GAIN, t.resource_gain[layer], seat, space, 0)
    s.population[seat] += population - cost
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
