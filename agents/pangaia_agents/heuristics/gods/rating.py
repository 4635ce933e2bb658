"""The rating of every legal action.

The best move and the end of the turn are rated 0. All else is rated by what it adds, so a wall, a
card or a battle comes first if it is worth its price, and is left out if not.
"""

from __future__ import annotations

import numpy as np

from pangaia_agents.heuristics.gods.cards import card_value, pickup_value, quake_value
from pangaia_agents.heuristics.gods.moves import (
    UNKNOWN,
    after_step,
    battle_value,
    break_value,
    claim_value,
    standing,
    wall_value,
)
from pangaia_agents.heuristics.gods.quakes import cramping, profitable_quakes, target_value
from pangaia_agents.heuristics.gods.routes import IMPOSSIBLE, Survey, prospect, survey
from pangaia_agents.heuristics.gods.weights import Weights
from pangaia_sim.core.compiled.bits import each
from pangaia_sim.core.compiled.jit import inline_kernel, kernel
from pangaia_sim.core.compiled.memory import local
from pangaia_sim.core.engine import is_legal
from pangaia_sim.core.records import Array, Record, field
from pangaia_sim.games.gods.rules.board import NEIGHBOUR, TOP
from pangaia_sim.games.gods.setup import SEATS
from pangaia_sim.games.gods.state import (
    ACTION_NAMES,
    GROUP,
    Action,
    Phase,
    Position,
    Table,
    rival_of,
)

ACTIONS = len(ACTION_NAMES)
MASK_WORDS = -(-ACTIONS // 64)
LEAD = 8.0  # The rating of a free pickup over the rest, which are then not worked out.

# Whether each action competes for the move. A pickup that is free is rated before this is asked.
IS_MOVE = ~np.isin(GROUP, (Action.WALL, Action.PLAY, Action.BATTLE, Action.END_TURN))


class Notes(Record):
    now: Array = field(np.float64, SEATS)
    legal: Array = field(np.int16, ACTIONS)
    value: Array = field(np.float64, ACTIONS)  # In the order of `legal`.


@inline_kernel
def _move_value(s: Position, t: Table, w: Weights, view: Survey, now: Array, action: int) -> float:
    seat, group = s.player, GROUP[action]
    which, later = action - group, view.left[seat] - 1
    if group == Action.CLAIM:
        return claim_value(s, w, view, now, which)
    if group == Action.WALK:
        return after_step(s, view, NEIGHBOUR[s.pawn[seat], which])
    if s.phase == Phase.EARTHQUAKE:
        return quake_value(s, view, now, which)
    if group == Action.BREAK:
        return break_value(s, t, view, which)
    if group == Action.CHALLENGE:
        fight = battle_value(s, t, w, view, now, s.spaces[TOP], later)
        return view.patience * fight + w.challenge * view.claim
    waiting = view.patience * prospect(view, seat, s.pawn[seat], later)
    return waiting + (pickup_value(s, t, w, view) if group == Action.PICK_UP else 0.0)


@inline_kernel
def _extra_value(s: Position, t: Table, w: Weights, view: Survey, now: Array, action: int) -> float:
    seat, group = s.player, GROUP[action]
    which = action - group
    if group == Action.WALL:
        return wall_value(s, t, w, view, now, which)
    if group == Action.PLAY:
        return card_value(s, t, w, view, now, which)
    if group == Action.END_TURN:
        return 0.0
    if s.moves > 0:
        return -view.claim  # The holder claims before it risks the top.
    rival = rival_of(s, seat, which + 1)
    fight = battle_value(s, t, w, view, now, rival, view.left[seat])
    return fight - standing(s, view, now, seat) + w.attack * view.claim


@inline_kernel
def _with_quakes(
    s: Position, t: Table, w: Weights, view: Survey, kinds: int, action: int, value: float
) -> float:
    group = GROUP[action]
    if group == Action.WALL:
        return max(value, target_value(s, t, w, view, kinds, action - group))
    if group == Action.CLAIM:
        return value - cramping(s, t, w, view, kinds, action - group)
    if group == Action.WALK:
        return value - cramping(s, t, w, view, kinds, NEIGHBOUR[s.pawn[s.player], action - group])
    if group == Action.CHALLENGE:
        return value - view.odds[s.player] * cramping(s, t, w, view, kinds, TOP)
    return value


@kernel
def rate(s: Position, t: Table, w: Weights, ratings: Array) -> None:
    notes, view = local(Notes), local(Survey)
    choices = 0
    for word in range(MASK_WORDS):
        for member in each(s.legal[word]):
            notes.legal[choices] = 64 * word + member
            ratings[notes.legal[choices]] = 0
            choices += 1
    if is_legal(s, Action.PICK_UP) and not t.pickup_uses_move:
        ratings[Action.PICK_UP] = LEAD
        return

    survey(s, t, w, view)
    for seat in range(SEATS):
        notes.now[seat] = UNKNOWN
    best_move, quakes = IMPOSSIBLE, 0
    if s.moves > 0 or s.ready & t.earthquakes != 0:
        quakes = profitable_quakes(s, t, w, view)
    for index in range(choices):
        action = notes.legal[index]
        if IS_MOVE[action]:
            value = _move_value(s, t, w, view, notes.now, action)
        else:
            value = _extra_value(s, t, w, view, notes.now, action)
        if quakes != 0:
            value = _with_quakes(s, t, w, view, quakes, action, value)
        notes.value[index] = value
        if IS_MOVE[action]:
            best_move = max(best_move, value)
    scale = w.sharpness / view.claim
    for index in range(choices):
        action = notes.legal[index]
        baseline = best_move if IS_MOVE[action] else 0.0
        ratings[action] = scale * (notes.value[index] - baseline)
