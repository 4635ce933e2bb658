"""The inputs of each kind of legal action: above all, how it changes each seat's prospect."""

from __future__ import annotations

import numpy as np

from pangaia_sim.core.compiled.bits import count, each
from pangaia_sim.core.compiled.jit import inline_kernel, kernel
from pangaia_sim.core.compiled.memory import clear, local
from pangaia_sim.core.contract import MASK_WORDS
from pangaia_sim.core.features import Inputs, begin_candidate, clip, note, note_amount
from pangaia_sim.games.gods.features.inputs import BREAKING, CLAIMING, WALKING, WALLING, Candidate
from pangaia_sim.games.gods.features.position import Effects, add_effects, note_effects, reach_case
from pangaia_sim.games.gods.features.prospects import (
    Prospect,
    Survey,
    face_value,
    foresee,
    odds_of,
    prospect_of,
    put,
)
from pangaia_sim.games.gods.features.symmetry import TURNED
from pangaia_sim.games.gods.rules.battles import fallback
from pangaia_sim.games.gods.rules.board import (
    ADJACENT,
    DISTANCE,
    LAYER,
    LAYERS,
    NEIGHBOUR,
    ON_LAYERS,
    SPACES,
    TOP,
    WORDS,
)
from pangaia_sim.games.gods.setup import SEATS
from pangaia_sim.games.gods.state import FREE, GROUP, WALLED, Action, Phase, Position, Table

KIND = np.unique(GROUP, return_inverse=True)[1].astype(np.int8)  # By action, from 0.
WITHIN_SIGHT = 3  # A space further from a pawn matters to it only if it is near the top.


@kernel
def _note_change(
    s: Position, t: Table, view: Survey, seat: int, pawn: int, moves: int, out: Inputs
) -> None:
    """Compare a seat's prospect on the tried-out board with the one that it has."""
    who = 0 if seat == s.player else 1 if seat == view.rival else 2
    before, after = prospect_of(view, seat), local(Prospect)
    foresee(view, seat, pawn, moves, after)
    change = after.route - before.route
    moved = pawn != s.pawn[seat]
    if change != 0 or moved:
        note(out, Candidate.ROUTE, 9 * who + clip(int(2 * after.route + 0.5), 0, 8))
        note(out, Candidate.ROUTE_CHANGE, 9 * who + clip(int(4 * change + 6.5), 0, 8))
        note_amount(out, Candidate.ROUTE_POINTS, who, change)
    if after.steps != before.steps or moved:
        note(
            out,
            Candidate.STEPS,
            5 * (10 * who + after.steps) + clip(after.steps - before.steps, -1, 3),
        )
    if after.options != before.options or moved:
        case = 4 * who + min(after.options, 3)
        note(out, Candidate.OPTIONS, 2 * case + (s.resources[seat] >= t.break_cost))
    if abs(after.reach - before.reach) > 1:
        note(out, Candidate.REACH, 8 * who + reach_case(after.reach, moves))
        note_amount(
            out, Candidate.REACH_CHANGE, who, (after.reach - before.reach) / (before.reach + 4)
        )


@kernel
def _note_space(s: Position, t: Table, view: Survey, deed: int, space: int, out: Inputs) -> None:
    seat, holds = s.player, view.top == 1
    pawn, theirs = s.pawn[seat], s.pawn[view.rival]
    note(out, Candidate.SPACE, SPACES * (2 * deed + holds) + TURNED[view.climber, space])
    case = 4 * deed + clip(DISTANCE[pawn, space], 1, 4)
    note(out, Candidate.FROM_PAWN, 3 * case + clip(LAYER[space] - LAYER[pawn], -1, 1))
    case = 5 * deed + clip(DISTANCE[theirs, space], 1, 5)
    note(out, Candidate.FROM_RIVAL, 3 * case + clip(LAYER[space] - LAYER[theirs], -1, 1))
    free = own = rivals = 0
    for other in NEIGHBOUR[space]:
        free, own = free + (s.spaces[other] == FREE), own + (s.spaces[other] == seat)
        rivals += (s.spaces[other] < SEATS) & (s.spaces[other] != seat)
    note(out, Candidate.BESIDE, 3 * (3 * (4 * deed + min(free, 3)) + min(own, 2)) + min(rivals, 2))
    for layer in range(LAYERS - 1 if deed == CLAIMING else 0):
        opened = 0
        for word in range(WORDS):
            new = ADJACENT[space, word] & s.free[word] & ~s.border[seat, word]
            opened += count(new & ON_LAYERS[1 << layer, word])
        if opened > 0:
            note(out, Candidate.OPENS, 4 * layer + min(opened, 3))

    before = put(view, space, WALLED if deed == WALLING else FREE if deed == BREAKING else seat)
    steps_on = ((deed == CLAIMING) | (deed == WALKING)) and not holds
    uses_move = deed != WALLING and s.phase != Phase.EARTHQUAKE
    _note_change(s, t, view, seat, space if steps_on else pawn, view.left[seat] - uses_move, out)
    for rival in range(s.players if deed != WALKING else 0):
        near = DISTANCE[s.pawn[rival], space] <= WITHIN_SIGHT or LAYER[space] >= LAYERS - 3
        if rival != seat and near:
            _note_change(s, t, view, rival, s.pawn[rival], view.left[rival], out)
    put(view, space, before)


@kernel
def _note_battle(s: Position, t: Table, view: Survey, rival: int, out: Inputs) -> None:
    after = local(Prospect)
    note_amount(out, Candidate.ODDS, 0, 4 * odds_of(t, s.war_cry[s.player] - s.war_cry[rival]) - 2)
    for side in range(2):
        seat = rival if side else s.player
        foresee(view, seat, fallback(s, t, seat), view.left[seat], after)
        note(out, Candidate.SETBACK, 9 * side + clip(int(2 * after.route + 0.5), 0, 8))
        note(out, Candidate.SETBACK_STEPS, 5 * side + clip(after.steps, 1, 5))
    _note_change(s, t, view, rival, fallback(s, t, rival), view.left[rival], out)


@kernel
def _note_card(s: Position, t: Table, view: Survey, kind: int, out: Inputs) -> None:
    seat, effects, harm = s.player, local(Effects).of, 0
    clear(effects)
    add_effects(t, view, kind, 1.0, effects)
    note_effects(Candidate.CARD, 0, effects, 1.0, out)
    for rival in range(s.players):
        harm += min(t.plague[kind], s.population[rival]) * (rival != seat)
    points = face_value(t, kind) + harm * t.population_points / (s.players - 1)
    note_amount(out, Candidate.POINTS, 0, points / view.claim)
    population = s.population[seat] + t.fertility[kind] - t.population_price[kind]
    if population < t.claim_cost[min(LAYER[s.pawn[seat]] + 1, LAYERS - 1)]:
        note(out, Candidate.CARD_PRICE, 0)
    if s.resources[seat] + t.harvest[kind] - t.resource_price[kind] < t.wall_cost:
        note(out, Candidate.CARD_PRICE, 1)


@inline_kernel
def _note_action(s: Position, t: Table, view: Survey, action: int, out: Inputs) -> None:
    group, which, pawn = GROUP[action], action - GROUP[action], s.pawn[s.player]
    begin_candidate(out, action)
    note(out, Candidate.KIND, 2 * (3 * KIND[action] + view.top) + (s.moves == 0))
    if group == Action.CLAIM:
        note_amount(out, Candidate.POINTS, 0, view.worth[LAYER[which]])
        _note_space(s, t, view, CLAIMING, which, out)
    elif group == Action.WALL:
        note_amount(out, Candidate.POINTS, 0, -t.wall_cost * t.resource_points / view.claim)
        _note_space(s, t, view, WALLING, which, out)
    elif group == Action.WALK:
        _note_space(s, t, view, WALKING, NEIGHBOUR[pawn, which], out)
    elif group == Action.BREAK:
        price = t.break_cost * t.resource_points * (s.phase != Phase.EARTHQUAKE)
        note_amount(out, Candidate.POINTS, 0, -price / view.claim)
        _note_space(s, t, view, BREAKING, NEIGHBOUR[pawn, which], out)
    elif group == Action.CHALLENGE:
        _note_battle(s, t, view, s.spaces[TOP], out)
    elif group == Action.BATTLE:
        _note_battle(s, t, view, (s.player + which + 1) % s.players, out)
    elif group == Action.PLAY:
        _note_card(s, t, view, which, out)
    elif group == Action.PICK_UP:
        note_amount(out, Candidate.POINTS, 0, t.card_points / view.claim - t.pickup_uses_move)


@kernel
def note_candidates(s: Position, t: Table, view: Survey, out: Inputs) -> None:
    for word in range(MASK_WORDS):
        for member in each(s.legal[word]):
            _note_action(s, t, view, 64 * word + member, out)
