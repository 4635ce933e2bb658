"""What a seat may know, in bytes. Seats count from the observer; the board is never turned."""

from __future__ import annotations

import numpy as np

from pangaia_sim.core.compiled.jit import inline_kernel, kernel
from pangaia_sim.core.compiled.memory import address_of, array_at, copy_bytes
from pangaia_sim.core.observations import FULL, NO_SPACE, Compact, Relabelling, capped, show_wide
from pangaia_sim.core.records import Array, Record, byte, field, offset_of
from pangaia_sim.games.gods.rules.board import (
    LAYER,
    LAYERS,
    NAMES,
    NEIGHBOUR,
    NOWHERE,
    SIDE,
    SPACES,
    TOP,
)
from pangaia_sim.games.gods.rules.scoring import score
from pangaia_sim.games.gods.setup import (
    MAX_AMOUNT,
    MAX_EVENT_CARDS,
    MAX_KINDS,
    MAX_MARCH,
    MAX_SECTORS,
    MAX_TURNS,
    SEATS,
    GodsSetup,
)
from pangaia_sim.games.gods.state import (
    ACTION_NAMES,
    GROUP,
    NO_CARD,
    WALLED,
    Action,
    Phase,
    Position,
    Table,
    rival_of,
)


class Observation(Record):
    owner: Array = byte("Whose land it is.", space=SPACES, seat=SEATS)
    pawn: Array = byte("Whether its owner's pawn stands there.", space=SPACES)
    wall: Array = byte("Whether it is walled.", space=SPACES)
    link: Array = byte("North, west, east or south; not for the top.", space=SPACES, direction=4)
    top_link: Array = byte("Whether the top links to it.", space=SPACES)
    layer: Array = byte("From 0 at the rim.", LAYERS - 1, space=SPACES)

    seated: Array = byte("Whether a player sits there.", seat=SEATS)
    to_move: Array = byte("Who is to move.", seat=SEATS)
    turn_order: Array = byte("Its place in a round, from 0.", SEATS - 1, seat=SEATS)
    holds_top: Array = byte("Who holds the top.", seat=SEATS)
    territory: Array = byte("How many spaces.", SPACES, 16, seat=SEATS)
    population: Array = byte("Its stock.", FULL, 4, seat=SEATS, wide=2)
    resources: Array = byte("Its stock.", FULL, 2, seat=SEATS, wide=2)
    score: Array = byte("As `scores()` gives it.", FULL, 16, seat=SEATS, wide=2)
    war_cry: Array = byte("The bonus for its next battle.", FULL, 3, seat=SEATS)
    cards: Array = byte("How many it holds.", FULL, 5, seat=SEATS)
    deck: Array = byte("Power cards left.", FULL, 24)
    hand: Array = byte("The observer's copies.", MAX_AMOUNT, 2, card=MAX_KINDS)
    unseen: Array = byte("Copies in the deck or a rival's hand.", MAX_AMOUNT, 4, card=MAX_KINDS)
    picked_up: Array = byte("The observer's, in its own turn.", card=MAX_KINDS)

    rounds: Array = byte("The round; those still to come.", MAX_TURNS, 20, part=2)
    moves: Array = byte("Left in this turn.", 1 + MAX_MARCH, 1)
    walls_left: Array = byte("Left in this turn.", 10, 1)
    done: Array = byte("The mover has played a card; picked one up; battled.", part=3)
    earthquake: Array = byte("Whether a wall is to be chosen for one.")

    layers: Array = byte(
        "Setup: `claim_cost`, `population_gain` and `resource_gain`.",
        MAX_AMOUNT, 5, layer=LAYERS, part=3,
    )  # fmt: skip
    walls: Array = byte(
        "Setup: `wall_cost`, `break_cost`, `wall_range`, `walls_per_turn` and `retreat`.",
        MAX_AMOUNT, 3, part=5,
    )  # fmt: skip
    options: Array = byte("Setup: `pickup_uses_move`, `challenge` and `free_walking`.", part=3)
    points: Array = byte("Setup: for land, resources, cards, population.", MAX_AMOUNT, 5, part=4)
    extra_points: Array = byte("Setup: the house rule.", FULL, 2, seat=SEATS, wide=2)
    sizes: Array = byte("Setup: how many sectors and event cards.", MAX_EVENT_CARDS, 16, part=2)
    spinner: Array = byte("Setup.", MAX_AMOUNT, 8, sector=MAX_SECTORS)
    events: Array = byte(
        "Setup: population gained and lost; resources gained and lost.",
        MAX_AMOUNT, 4, event=MAX_EVENT_CARDS, part=4,
    )  # fmt: skip
    powers: Array = byte(
        "Setup: a card's keys, from `copies` on.", MAX_AMOUNT, 4, card=MAX_KINDS, part=9
    )


SETUP_BYTES = Observation.dtype.itemsize - offset_of(Observation, "layers")


class Kept(Record):
    is_filled: int = field(np.int8)
    setup: Array = field(np.uint8, SETUP_BYTES)  # But for `extra_points`, which count from a seat.


@inline_kernel
def _show(out: Array, numbers: tuple[int, ...]) -> None:
    for index, number in enumerate(numbers):
        out[index] = number


@kernel
def _show_board(s: Position, seat: int, out: Observation) -> None:
    copy_bytes(out.layer, LAYER, SPACES)
    # A space's four bytes are written as one number, so that the loop has no branch.
    owners = array_at(np.int32, address_of(out.owner), SPACES)
    links, players = array_at(np.int32, address_of(out.link), SPACES), s.players
    for space in range(SPACES):
        content, link = s.spaces[space], s.link[space]
        out.wall[space], step = content == WALLED, link - space
        row = (content - seat + (players if content < seat else 0)) & 3
        owners[space] = int(content < SEATS) << 8 * row
        side = int(step >= -1) + int(step >= 1) + int(step == SIDE)
        links[space] = int(link != NOWHERE) << 8 * side
    links[TOP] = 0
    if s.link[TOP] != NOWHERE:
        out.top_link[s.link[TOP]] = 1


@kernel
def _show_seats(s: Position, t: Table, seat: int, out: Observation) -> None:
    for k in range(s.players):
        other = rival_of(s, seat, k)
        out.pawn[s.pawn[other]] = out.seated[k] = 1
        out.to_move[k], out.turn_order[k] = other == s.player and not s.over, other
        out.holds_top[k], out.territory[k] = s.pawn[other] == TOP, s.territory[other]
        out.war_cry[k], out.cards[k] = capped(s.war_cry[other]), capped(s.cards[other])
        show_wide(out.population[k], s.population[other])
        show_wide(out.resources[k], s.resources[other])
        show_wide(out.score[k], score(s, t, other))
        show_wide(out.extra_points[k], t.extra_points[other])
    out.deck[0] = capped(s.deck_size)
    for kind in range(t.kinds):
        unseen = t.copies[kind] - s.hand[seat, kind]
        for other in range(SEATS):
            unseen -= s.played[other, kind]
        out.hand[kind], out.unseen[kind] = s.hand[seat, kind], unseen
    if seat == s.player and s.picked_up != NO_CARD:
        out.picked_up[s.picked_up] = 1


@kernel
def _show_setup(t: Table, out: Observation) -> None:
    _show(out.walls, (t.wall_cost, t.break_cost, t.wall_range, t.walls_per_turn, t.retreat))
    _show(out.options, (t.pickup_uses_move, t.challenge, t.free_walking))
    _show(out.points, (t.territory_points, t.resource_points, t.card_points, t.population_points))
    _show(out.sizes, (t.sectors, t.event_cards))
    copy_bytes(out.spinner, t.spinner, MAX_SECTORS)
    for layer in range(LAYERS):
        terms = t.claim_cost[layer], t.population_gain[layer], t.resource_gain[layer]
        _show(out.layers[layer], terms)
    for card in range(t.event_cards):
        people, goods = int(t.event_population[card]), int(t.event_resources[card])
        _show(out.events[card], (max(people, 0), max(-people, 0), max(goods, 0), max(-goods, 0)))
    for kind in range(t.kinds):
        keys = (
            t.copies[kind], t.population_price[kind], t.resource_price[kind],
            t.harvest[kind], t.fertility[kind], t.march[kind],
            t.earthquake[kind], t.plague[kind], t.war_cry[kind],
        )  # fmt: skip
        _show(out.powers[kind], keys)


@kernel
def observe(s: Position, t: Table, seat: int, out: Observation, kept: Kept) -> None:
    if kept.is_filled:
        copy_bytes(out.layers, kept.setup, SETUP_BYTES)
    else:
        _show_setup(t, out)
        copy_bytes(kept.setup, out.layers, SETUP_BYTES)
        kept.is_filled = 1
    _show_board(s, seat, out)
    _show_seats(s, t, seat, out)
    out.rounds[0], out.rounds[1] = s.round, t.turns - s.round
    out.moves[0], out.walls_left[0] = s.moves, t.walls_per_turn - s.walls
    out.done[0], out.done[1], out.done[2] = s.has_played, s.picked_up != NO_CARD, s.has_battled
    out.earthquake[0] = s.phase == Phase.EARTHQUAKE


def _turned(quarters: int, mirrored: bool) -> Relabelling:
    grid = np.arange(SPACES).reshape(SIDE, SIDE)
    spaces = np.rot90(np.fliplr(grid) if mirrored else grid, -quarters).ravel().argsort()
    directions = np.array([list(NEIGHBOUR[TOP]).index(to) for to in spaces[NEIGHBOUR[TOP]]])
    actions = np.arange(len(ACTION_NAMES))
    for first in (Action.CLAIM, Action.WALL):
        actions[first : first + SPACES] = first + spaces
    for first in (Action.WALK, Action.BREAK):
        actions[first : first + 4] = first + directions
    name = f"mirrored, turned by {90 * quarters}" if mirrored else f"turned by {90 * quarters}"
    axes = {"space": spaces, "direction": directions, "action": actions}
    return Relabelling(name, {axis: order.tolist() for axis, order in axes.items()})


def symmetries(setup: GodsSetup) -> list[Relabelling]:
    return [_turned(quarters, mirrored) for mirrored in (False, True) for quarters in range(4)][1:]


V1 = Compact(
    record=Observation,
    observe=observe,
    kinds={kind.name.lower(): kind for kind in Action},
    spaces=NAMES,
    space_of=[
        action - kind if kind in (Action.CLAIM, Action.WALL) else NO_SPACE
        for action, kind in enumerate(GROUP.tolist())
    ],
    neighbours=NEIGHBOUR,
    symmetries=symmetries,
    kept=Kept,
)
