"""What a seat may know, as numbers. Seats count from the observer; the board is never turned."""

from __future__ import annotations

import numpy as np

from pangaia_sim.core.compiled.jit import inline_kernel, kernel
from pangaia_sim.core.compiled.memory import copy_bytes
from pangaia_sim.core.records import Array, Record, feature
from pangaia_sim.games.gods.rules.board import LAYER, LAYERS, NOWHERE, SIDE, SPACES, TOP, when
from pangaia_sim.games.gods.rules.scoring import score
from pangaia_sim.games.gods.setup import (
    MAX_AMOUNT,
    MAX_EVENT_CARDS,
    MAX_KINDS,
    MAX_MARCH,
    MAX_SECTORS,
    MAX_TURNS,
    SEATS,
)
from pangaia_sim.games.gods.state import NO_CARD, WALLED, Phase, Position, Table, rival_of

# Small numbers are given in tenths, which the default setup keeps below 1.
TENTH = 0.1
MOST_TENTHS = MAX_AMOUNT * TENTH
MIDDLE = SIDE // 2
HEIGHTS = (LAYER / (LAYERS - 1)).astype(np.float32)


class Observation(Record):
    owner: Array = feature(SPACES, SEATS)
    pawn: Array = feature(SPACES)  # Whose pawn it is follows from `owner`.
    wall: Array = feature(SPACES)
    link: Array = feature(SPACES, 2, low=-1)  # Rows down and columns right; the top's in quarters.
    layer: Array = feature(SPACES)

    seated: Array = feature(SEATS)
    to_move: Array = feature(SEATS)
    turn_order: Array = feature(SEATS)  # From 0 for the seat that opens a round to 1 for the last.
    holds_top: Array = feature(SEATS)
    territory: Array = feature(SEATS)
    population: Array = feature(SEATS)  # This and the next five are `squashed`.
    resources: Array = feature(SEATS)
    war_cry: Array = feature(SEATS)
    cards: Array = feature(SEATS)
    score: Array = feature(SEATS)
    deck: Array = feature(1)

    hand: Array = feature(MAX_KINDS)  # This and the next are shares of a kind's copies.
    unseen: Array = feature(MAX_KINDS)  # In the deck or in a rival's hand.
    picked_up: Array = feature(MAX_KINDS)  # The observer's own card, in its own turn.

    progress: Array = feature(1)  # The round, as a share of all.
    moves: Array = feature(1, high=(1 + MAX_MARCH) / 2)  # In halves.
    walls_left: Array = feature(1)  # As a share of a turn's.
    done: Array = feature(3)  # Whether the mover has played a card, picked one up, battled.
    earthquake: Array = feature(1)

    turns: Array = feature(1)
    layers: Array = feature(LAYERS, 3, high=MOST_TENTHS)  # Cost, population gain, resource gain.
    walls: Array = feature(4, high=MOST_TENTHS)  # Cost, cost to break, range, how many a turn.
    retreat: Array = feature(1)
    pickup_uses_move: Array = feature(1)
    points: Array = feature(4, high=MOST_TENTHS)  # Territory, resources, cards, population.
    sectors: Array = feature(1)
    spinner: Array = feature(MAX_SECTORS, high=MOST_TENTHS)
    event_cards: Array = feature(1)
    events: Array = feature(MAX_EVENT_CARDS, 2, low=-MOST_TENTHS, high=MOST_TENTHS)
    powers: Array = feature(MAX_KINDS, 9, high=MOST_TENTHS)  # A card's keys, from `copies` on.


@inline_kernel
def squashed(amount: int, typical: int) -> float:
    """An amount with no useful limit as a number below 1; a typical one gives a half."""
    return amount / (amount + typical)


@kernel
def observe(s: Position, t: Table, seat: int, out: Observation) -> None:
    _observe_board(s, seat, out)
    _observe_seats(s, t, seat, out)
    _observe_cards(s, t, seat, out)
    _observe_turn(s, t, out)
    _observe_setup(t, out)


@kernel
def _observe_board(s: Position, seat: int, out: Observation) -> None:
    """The loops have no branches, so that they become vector instructions."""
    copy_bytes(out.layer, HEIGHTS, HEIGHTS.nbytes)
    seats = seat, rival_of(s, seat, 1), _seated(s, seat, 2), _seated(s, seat, 3)
    for space in range(SPACES):
        content = s.spaces[space]
        out.wall[space] = content == WALLED
        for k in range(SEATS):
            out.owner[space, k] = content == seats[k]
    for space in range(SPACES):
        link = s.link[space]
        step = when(link != NOWHERE, link - space)
        out.link[space, 0] = np.int32(int(step == SIDE) - int(step == -SIDE))
        out.link[space, 1] = np.int32(int(step == 1) - int(step == -1))
    link = TOP if s.link[TOP] == NOWHERE else s.link[TOP]
    out.link[TOP, 0] = (link // SIDE - MIDDLE) / MIDDLE
    out.link[TOP, 1] = (link % SIDE - MIDDLE) / MIDDLE


@inline_kernel
def _seated(s: Position, seat: int, k: int) -> int:
    """The seat `k` places on, or a number that no space holds."""
    return rival_of(s, seat, k) if k < s.players else -1


@kernel
def _observe_seats(s: Position, t: Table, seat: int, out: Observation) -> None:
    for k in range(s.players):
        other = rival_of(s, seat, k)
        out.pawn[s.pawn[other]] = 1
        out.seated[k] = 1
        out.to_move[k] = other == s.player and not s.over
        out.turn_order[k] = other / (s.players - 1)
        out.holds_top[k] = s.pawn[other] == TOP
        out.territory[k] = s.territory[other] / SPACES
        out.population[k] = squashed(s.population[other], 30)
        out.resources[k] = squashed(s.resources[other], 10)
        out.war_cry[k] = squashed(s.war_cry[other], 3)
        out.cards[k] = squashed(s.cards[other], 5)
        out.score[k] = squashed(score(s, t, other), 150)


@kernel
def _observe_cards(s: Position, t: Table, seat: int, out: Observation) -> None:
    out.deck[0] = squashed(s.deck_size, 12)
    for kind in range(t.kinds):
        unseen = t.copies[kind] - s.hand[seat, kind]
        for other in range(s.players):
            unseen -= s.played[other, kind]
        out.hand[kind] = s.hand[seat, kind] / max(t.copies[kind], 1)
        out.unseen[kind] = unseen / max(t.copies[kind], 1)
    if seat == s.player and s.picked_up != NO_CARD:
        out.picked_up[s.picked_up] = 1


@kernel
def _observe_turn(s: Position, t: Table, out: Observation) -> None:
    out.progress[0] = s.round / t.turns
    out.moves[0] = s.moves / 2
    out.walls_left[0] = (t.walls_per_turn - s.walls) / max(t.walls_per_turn, 1)
    out.done[0], out.done[1], out.done[2] = s.has_played, s.picked_up != NO_CARD, s.has_battled
    out.earthquake[0] = s.phase == Phase.EARTHQUAKE


@inline_kernel
def _in_tenths(out: Array, numbers: tuple[int, ...]) -> None:
    for index, number in enumerate(numbers):
        out[index] = TENTH * number


@kernel
def _observe_setup(t: Table, out: Observation) -> None:
    out.turns[0] = t.turns / MAX_TURNS
    out.retreat[0] = TENTH * t.retreat
    out.pickup_uses_move[0] = t.pickup_uses_move
    out.sectors[0] = t.sectors / MAX_SECTORS
    out.event_cards[0] = t.event_cards / MAX_EVENT_CARDS
    _in_tenths(out.walls, (t.wall_cost, t.break_cost, t.wall_range, t.walls_per_turn))
    points = t.territory_points, t.resource_points, t.card_points, t.population_points
    _in_tenths(out.points, points)
    for layer in range(LAYERS):
        terms = t.claim_cost[layer], t.population_gain[layer], t.resource_gain[layer]
        _in_tenths(out.layers[layer], terms)
    for sector in range(t.sectors):
        out.spinner[sector] = TENTH * t.spinner[sector]
    for card in range(t.event_cards):
        _in_tenths(out.events[card], (t.event_population[card], t.event_resources[card]))
    for kind in range(t.kinds):
        keys = (
            t.copies[kind], t.population_price[kind], t.resource_price[kind],
            t.harvest[kind], t.fertility[kind], t.march[kind],
            t.earthquake[kind], t.plague[kind], t.war_cry[kind],
        )  # fmt: skip
        _in_tenths(out.powers[kind], keys)
