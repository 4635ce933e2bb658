"""Each seat's chance to win: its likely final score, against the luck that is still to come."""

from __future__ import annotations

import math

from pangaia_agents.heuristics.gods.cards import face_value, hunger
from pangaia_agents.heuristics.gods.routes import Survey, access, is_shut_out, prospect, survey
from pangaia_agents.heuristics.gods.weights import Weights
from pangaia_sim.core.bits import count
from pangaia_sim.core.jit import inline_kernel, kernel
from pangaia_sim.core.memory import local
from pangaia_sim.core.records import Array
from pangaia_sim.games.gods.board import DISTANCE, LAYER, TOP, WORDS
from pangaia_sim.games.gods.scoring import score
from pangaia_sim.games.gods.state import FREE, NO_CARD, Position, Table

LEAST_DOUBT = 0.05  # With no move left, a card may still be played.


@inline_kernel
def _hand(s: Position, t: Table, w: Weights, view: Survey, seat: int, plays: int) -> float:
    """What a seat's cards will add when they are played, in claims."""
    if plays == 0:
        return 0.0
    total = 0.0
    for kind in range(t.kinds):
        gain = face_value(t, kind) / view.claim + w.value_march * t.march[kind]
        gain += w.value_tools * (t.earthquake[kind] + (t.war_cry[kind] > 0))
        total += s.hand[seat, kind] * max(gain, 0.0)
    return total * min(plays / max(s.cards[seat], 1), 1.0)


@inline_kernel
def _forecast(s: Position, t: Table, w: Weights, view: Survey, seat: int) -> float:
    """A seat's final score in claims, but for a part that is the same for all."""
    pawn, left = s.pawn[seat], view.left[seat]
    plays = t.turns - s.round + (seat > s.player) + (seat == s.player and not s.has_played)
    room = 0
    for word in range(WORDS):
        room += count(s.border[seat, word] & s.free[word])
    climb = prospect(view, seat, pawn, left)
    view.pull[seat] = 0
    route = prospect(view, seat, pawn, left)

    total = (
        score(s, t, seat) + w.value_route * route + w.value_climb * (climb - route)
    ) / view.claim
    total += w.value_move * left
    total += _hand(s, t, w, view, seat, plays)
    total += (w.value_top_room if pawn == TOP else w.value_room) * min(room, left)
    total += w.value_height * LAYER[pawn] * left + w.value_top * (pawn == TOP) * left
    total -= w.value_hunger * hunger(s, t, view, seat, s.population[seat])
    total += w.value_gate * access(view, seat, pawn) * left
    if s.spaces[TOP] == FREE:
        total -= w.value_race * min(DISTANCE[TOP, pawn], left)
    elif pawn != TOP and is_shut_out(view, seat):
        total -= w.value_shut * left
    elif pawn != TOP:
        total -= w.value_distance * min(DISTANCE[TOP, pawn], left)
        total += w.value_odds * (view.odds[seat] - 0.5) * left
    if seat == s.player and s.deck_size > 0 and s.picked_up == NO_CARD:
        total += w.value_pickup
    return total


@kernel
def evaluate(s: Position, t: Table, w: Weights, values: Array) -> None:
    view = local(Survey)
    survey(s, t, w, view)
    view.top = view.gate = 0  # They have weights of their own here.
    left, best = 0.0, -math.inf
    for seat in range(s.players):
        values[seat] = _forecast(s, t, w, view, seat)
        left, best = left + view.left[seat] / s.players, max(best, values[seat])
    doubt = max(w.value_luck * left**w.value_growth, LEAST_DOUBT)
    total = 0.0
    for seat in range(s.players):
        values[seat] = math.exp((values[seat] - best) / doubt)
        total += values[seat]
    for seat in range(s.players):
        values[seat] /= total
