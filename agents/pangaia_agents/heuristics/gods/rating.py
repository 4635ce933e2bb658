"""The rating of every legal action.

The best move and the end of the turn are rated 0. All else is rated by what it adds, so a wall, a
card or a battle comes first if it is worth its price, and is left out if not.
"""

from __future__ import annotations

import numpy as np

from pangaia_agents.heuristics.gods.cards import card_value, face_value, quake_value
from pangaia_agents.heuristics.gods.moves import (
    UNKNOWN,
    after_step,
    battle_value,
    break_value,
    claim_value,
    standing,
    wall_value,
)
from pangaia_agents.heuristics.gods.routes import IMPOSSIBLE, Survey, prospect, survey
from pangaia_agents.heuristics.gods.weights import Weights
from pangaia_sim.core.compiled.bits import but_lowest, lowest
from pangaia_sim.core.compiled.jit import inline_kernel, kernel
from pangaia_sim.core.compiled.memory import local
from pangaia_sim.core.engine import is_legal
from pangaia_sim.core.records import Array, Record, field
from pangaia_sim.games.gods.rules.board import NEIGHBOUR, TOP
from pangaia_sim.games.gods.setup import SEATS
from pangaia_sim.games.gods.state import ACTION_NAMES, Action, Phase, Position, Table, rival_of

ACTIONS = len(ACTION_NAMES)
MASK_WORDS = -(-ACTIONS // 64)
LEAD = 8.0  # The rating of a free pickup over the rest, which are then not worked out.


class Notes(Record):
    now: Array = field(np.float64, SEATS)
    legal: Array = field(np.int16, ACTIONS)
    value: Array = field(np.float64, ACTIONS)  # In the order of `legal`.


@inline_kernel
def _is_move(s: Position, action: int) -> bool:
    moving = action < Action.WALL or Action.WALK <= action <= Action.PICK_UP
    return moving or s.phase == Phase.EARTHQUAKE


@inline_kernel
def _pickup_value(s: Position, t: Table) -> float:
    """What a card scores if it is kept or played for its face value, over the whole deck."""
    total = cards = 0
    for kind in range(t.kinds):
        total += t.copies[kind] * max(face_value(t, kind), 0)
        cards += t.copies[kind]
    return t.card_points + total / cards


@inline_kernel
def _move_value(s: Position, t: Table, w: Weights, view: Survey, now: Array, action: int) -> float:
    seat = s.player
    later = view.left[seat] - 1
    if action < Action.WALL:
        return claim_value(s, w, view, now, action - Action.CLAIM)
    if action < Action.BREAK:
        return after_step(s, view, NEIGHBOUR[s.pawn[seat], action - Action.WALK])
    if s.phase == Phase.EARTHQUAKE:
        return quake_value(s, view, now, action - Action.BREAK)
    if action < Action.CHALLENGE:
        return break_value(s, t, view, action - Action.BREAK)
    if action == Action.CHALLENGE:
        fight = battle_value(s, t, w, view, now, s.spaces[TOP], later)
        return view.patience * fight + w.challenge * view.claim
    waiting = view.patience * prospect(view, seat, s.pawn[seat], later)
    return waiting + (_pickup_value(s, t) if action == Action.PICK_UP else 0.0)


@inline_kernel
def _extra_value(s: Position, t: Table, w: Weights, view: Survey, now: Array, action: int) -> float:
    seat = s.player
    if action < Action.WALK:
        return wall_value(s, t, w, view, now, action - Action.WALL)
    if action >= Action.PLAY:
        return card_value(s, t, w, view, now, action - Action.PLAY)
    if action == Action.END_TURN:
        return 0.0
    if s.moves > 0:
        return -view.claim  # The holder claims before it risks the top.
    rival = rival_of(s, seat, action - Action.BATTLE + 1)
    fight = battle_value(s, t, w, view, now, rival, view.left[seat])
    return fight - standing(s, view, now, seat) + w.attack * view.claim


@kernel
def rate(s: Position, t: Table, w: Weights, ratings: Array) -> None:
    notes, view = local(Notes), local(Survey)
    choices = 0
    for word in range(MASK_WORDS):
        bits = s.legal[word]
        while bits != 0:
            notes.legal[choices] = 64 * word + lowest(bits)
            ratings[notes.legal[choices]] = 0
            choices, bits = choices + 1, but_lowest(bits)
    if is_legal(s, Action.PICK_UP) and not t.pickup_uses_move:
        ratings[Action.PICK_UP] = LEAD
        return

    survey(s, t, w, view)
    for seat in range(SEATS):
        notes.now[seat] = UNKNOWN
    best_move = IMPOSSIBLE
    for index in range(choices):
        action = notes.legal[index]
        if _is_move(s, action):
            notes.value[index] = _move_value(s, t, w, view, notes.now, action)
            best_move = max(best_move, notes.value[index])
        else:
            notes.value[index] = _extra_value(s, t, w, view, notes.now, action)
    scale = w.sharpness / view.claim
    for index in range(choices):
        action = notes.legal[index]
        par = best_move if _is_move(s, action) else 0.0
        ratings[action] = scale * (notes.value[index] - par)
