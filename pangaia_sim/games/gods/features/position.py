"""The inputs of a position."""

from __future__ import annotations

import numpy as np

from pangaia_sim.core.compiled.bits import count, each, has
from pangaia_sim.core.compiled.jit import inline_kernel, kernel
from pangaia_sim.core.compiled.memory import clear, local
from pangaia_sim.core.features import Inputs, clip, note, note_amount
from pangaia_sim.core.records import Array, Record, field
from pangaia_sim.games.gods.features.inputs import EFFECTS, Seen
from pangaia_sim.games.gods.features.prospects import (
    Survey,
    border,
    explore,
    face_value,
    odds_of,
    prospect_of,
)
from pangaia_sim.games.gods.features.symmetry import NEAR, TURNED, WINDOW
from pangaia_sim.games.gods.rules.battles import fallback
from pangaia_sim.games.gods.rules.board import (
    ADJACENT,
    EVERYWHERE,
    LAYER,
    LAYERS,
    SPACES,
    TOP,
    WORDS,
)
from pangaia_sim.games.gods.rules.scoring import score
from pangaia_sim.games.gods.setup import SEATS
from pangaia_sim.games.gods.state import EDGE, FREE, NO_CARD, WALLED, Phase, Position, Table


class Effects(Record):
    of: Array = field(np.float64, EFFECTS)


@inline_kernel
def add_effects(t: Table, view: Survey, kind: int, cards: float, effects: Array) -> None:
    effects[0] += cards * max(face_value(t, kind), 0) / view.claim
    effects[1] += cards * t.march[kind]
    effects[2] += cards * t.earthquake[kind]
    effects[3] += cards * t.plague[kind] * max(t.population_points, 1) / view.claim
    effects[4] += cards * (t.war_cry[kind] > 0)
    effects[5] += cards / 4


@inline_kernel
def note_effects(group: int, first: int, effects: Array, factor: float, out: Inputs) -> None:
    for effect in range(EFFECTS):
        if effects[effect] * factor != 0:
            note_amount(out, group, first + effect, effects[effect] * factor)


@inline_kernel
def reach_case(reach: int, left: int) -> int:
    return min(reach, 3) if reach < min(left, 4) else 4 + (reach >= left) + min(reach // 8, 2)


@inline_kernel
def _content(s: Position, seat: int, space: int) -> int:
    """0 for a seat's own land, 1 for a rival's, 2 for a wall, 3 off the board and 4 if free."""
    held = s.spaces[space]
    return (held != seat) + (held >= SEATS) + (held == EDGE) + 2 * (held == FREE)


@kernel
def _note_board(s: Position, t: Table, view: Survey, out: Inputs) -> None:
    seat, turned, holds = s.player, TURNED[view.climber], view.top == 1
    for word in range(WORDS):
        for member in each(EVERYWHERE[word] & ~s.free[word]):
            space = 64 * word + member
            note(out, Seen.BOARD, SPACES * (3 * holds + _content(s, seat, space)) + turned[space])
    for other in range(s.players):
        who = 0 if other == seat else 1 if other == view.rival else 2
        pawn = s.pawn[other]
        note(out, Seen.PAWN, SPACES * (5 * holds + who) + turned[pawn])
        if who < 2 and view.top > 0:
            note(out, Seen.PAWN, SPACES * (5 * holds + 3 + who) + turned[fallback(s, t, other)])
        for place in range(WINDOW if who < 2 and pawn != TOP else 0):
            space = NEAR[pawn, place]
            case = _content(s, other, space)
            if s.spaces[space] == FREE:
                case += clip(LAYER[space] - LAYER[pawn], -1, 1)
            note(out, Seen.AROUND, 7 * (WINDOW * who + place) + case)


@kernel
def _note_cards(s: Position, t: Table, view: Survey, out: Inputs) -> None:
    seat, effects, scoring, unseen = s.player, local(Effects).of, 0, 0
    for ready in range(2):
        clear(effects)
        for kind in each(s.held[seat]):
            if has(s.ready, kind) == ready:
                add_effects(t, view, kind, 1.0 * s.hand[seat, kind], effects)
                scoring += s.hand[seat, kind] * (face_value(t, kind) > 0 or t.march[kind] > 0)
        note_effects(Seen.HAND, EFFECTS * ready, effects, 1.0, out)
    note(out, Seen.HAND_LATE, clip(scoring - (t.turns - s.round), -4, 2))
    note(out, Seen.DECK, (s.deck_size + s.players - 1) // s.players)
    clear(effects)
    for kind in range(t.kinds):  # The deck and the rivals' hands are all one to the mover.
        cards = s.deck[kind] - s.hand[seat, kind]
        for other in range(s.players):
            cards += s.hand[other, kind]
        add_effects(t, view, kind, 1.0 * cards, effects)
        unseen += cards
    for role in range(s.players):
        cards = s.cards[(seat + role) % s.players] if role > 0 else s.deck_size // s.players
        note_effects(Seen.LIKELY_HAND, EFFECTS * role, effects, cards / max(unseen, 1) / 2, out)


@kernel
def _note_seat(s: Position, t: Table, view: Survey, seat: int, role: int, out: Inputs) -> None:
    now, pawn, stock = prospect_of(view, seat), s.pawn[seat], s.resources[seat]
    note_amount(out, Seen.SCORE, role, 2 * (out.standing[seat] - out.standing[s.player]))
    dearest = t.claim_cost[min(LAYER[pawn] + 1, LAYERS - 1)]
    note(out, Seen.POPULATION, 6 * role + clip((s.population[seat] - dearest) // 2, -1, 4))
    means = (stock >= t.wall_cost) + (stock >= t.break_cost) + (stock >= t.wall_cost + t.break_cost)
    note(out, Seen.RESOURCES, 4 * role + means)
    note(out, Seen.CARDS, 6 * role + min((s.cards[seat] + 1) // 2, 5))
    if s.war_cry[seat] > 0:
        note_amount(out, Seen.ODDS, role, 4 * odds_of(t, s.war_cry[seat]) - 2)
    note(out, Seen.ROUTE, 9 * role + clip(int(2 * now.route + 0.5), 0, 8))
    note_amount(out, Seen.ROUTE_POINTS, role, now.route - min(view.left[seat], 3))
    shorter = 0
    if pawn != TOP and view.holding[WALLED, 0] | view.holding[WALLED, 1] != 0:
        shorter = now.steps - explore(view, seat, pawn, 1)[0]
    note(out, Seen.STEPS, 3 * (10 * role + now.steps) + min((shorter + 1) // 2, 2))
    note(out, Seen.OPTIONS, LAYERS * (4 * role + min(now.options, 3)) + LAYER[pawn])
    own, free = count(view.holding[seat, 0] & ADJACENT[TOP, 0]), count(s.free[0] & ADJACENT[TOP, 0])
    note(out, Seen.GATES, 3 * (3 * role + min(own, 2)) + min(free, 2))
    for layer in range(LAYERS - 1):
        note(
            out, Seen.BORDER, 6 * ((LAYERS - 1) * role + layer) + min(border(view, seat, layer), 5)
        )
    note(out, Seen.REACH, 8 * role + reach_case(now.reach, view.left[seat]))
    if pawn == TOP:
        note_amount(out, Seen.HOLDS, role, min(view.left[seat], 30) / 6)


@inline_kernel
def _note_setup(t: Table, view: Survey, out: Inputs) -> None:
    """Each amount is 0 in the default setup, or nearly."""
    amounts = (
        (t.wall_cost * t.resource_points - 3) / view.claim,
        (t.break_cost * t.resource_points - 9) / view.claim,
        min(t.wall_range, 6) / 2 - 1,
        t.walls_per_turn - 1.0,
        min(t.retreat, 6) / 2 - 1,
        1.0 * t.pickup_uses_move,
        1.0 - t.challenge,
        1.0 - t.free_walking,
        (t.card_points - 2) / view.claim,
        (t.territory_points - 5) / view.claim,
        (t.population_points - 1) * 4 / view.claim,
        (t.resource_points - 3) * 2 / view.claim,
    )
    for index in range(len(amounts)):
        if amounts[index] != 0:
            note_amount(out, Seen.SETUP, LAYERS + index, amounts[index])
    for layer in range(LAYERS):
        note_amount(out, Seen.SETUP, layer, 2 * view.worth[layer] - (4 + layer) / 3)


@kernel
def note_position(s: Position, t: Table, view: Survey, out: Inputs) -> None:
    seat, rounds, best = s.player, t.turns - s.round, -1e9
    note(out, Seen.SEAT, SEATS * (s.players - 2) + seat)
    turn = 2 * (2 * min(s.moves, 2) + (s.walls < t.walls_per_turn)) + (s.ready != 0)
    note(out, Seen.TURN, 2 * turn + (view.top == 1 and not s.has_battled))
    if s.phase == Phase.EARTHQUAKE:
        note(out, Seen.EARTHQUAKE, 0)
    note(out, Seen.PICK_UP, s.deck_size > 0 and s.picked_up == NO_CARD)
    note(out, Seen.ROUNDS_LEFT, 21 * view.top + min(rounds, 20))
    for role in range(s.players):
        other = (seat + role) % s.players
        _note_seat(s, t, view, other, role, out)
        best = max(best, score(s, t, other) / view.claim + view.left[other] if role > 0 else best)
    lead = score(s, t, seat) / view.claim + view.left[seat] - best
    note(out, Seen.LEAD, 17 * min((rounds + 2) // 3, 4) + clip(int(2 * lead + 8.5), 0, 16))
    ahead = prospect_of(view, view.rival).steps - prospect_of(view, seat).steps
    note(out, Seen.RACE, 9 * (2 * view.top + (s.moves == 0)) + clip(ahead, -4, 4))
    _note_setup(t, view, out)
    _note_board(s, t, view, out)
    _note_cards(s, t, view, out)
