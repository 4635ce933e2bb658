"""A game's heuristic under house rules, of which it knows nothing.

It rates the game's own actions in a view without the rules. An action that a rule has added is
tried out in a few imagined worlds, and is rated by the heuristic's evaluation of what follows.
"""

from __future__ import annotations

import numpy as np

from pangaia_agents.heuristics import Heuristic, Ratings, Values
from pangaia_sim.core.compiled.bits import each
from pangaia_sim.core.compiled.elementary import exp
from pangaia_sim.core.compiled.jit import Entry, entry, kernel
from pangaia_sim.core.compiled.memory import call, clear, local
from pangaia_sim.core.contract import MASK_WORDS, Header, Outcome
from pangaia_sim.core.engine import ONE_STEP, is_legal, nth_legal
from pangaia_sim.core.game import Game
from pangaia_sim.core.hooks import Amendable, house_of
from pangaia_sim.core.records import Array, Record, as_bytes, field
from pangaia_sim.house_rules.engine import Room, copied
from pangaia_sim.house_rules.learning import imagine, mover_of, points_of, team_mean, view_of
from pangaia_sim.house_rules.runtime import linked, stock_of

MAX_WEIGHTS = 1024
WORLDS = 2
FOLLOW_UPS = 8  # The later questions of a rule that a trial answers, each with its first option.
SHARPNESS = 100.0  # Rating points for a whole win.
POINT = 0.02  # What a usual winning margin in points is worth besides, as a share of the win.


class Wrapped(Record):
    """The addresses of the heuristic's two entries, and its weights."""

    rate: int = field(np.int64)
    evaluate: int = field(np.int64)
    weights: Array = field(np.float32, MAX_WEIGHTS)


@kernel
def _evaluate(s: Header, t: Amendable, m: Wrapped, values: Values) -> None:
    """The heuristic's chances, moved by the points that rules give and shared within teams."""
    view, table, h, own = local(Room), local(Room), house_of(s, t), local(Values).of
    view_of(s, t, view, table, mover_of(s, t))
    call(m.evaluate, view, table, m.weights, values)
    if linked(t).cooperative or not linked(t).judges:
        return
    total, most = 0.0, -np.inf
    for seat in range(s.players):
        own[seat] = points_of(s, t, seat) / stock_of(t).margin
        most = max(most, own[seat])
    for seat in range(s.players):
        odds = exp(own[seat] - most)
        own[seat] = (values.of[seat] + 1e-4) * odds * (h.fate[seat] == 0)
        total += own[seat]
    for seat in range(s.players):
        values.of[seat] = team_mean(s, t, own, seat) / total


@entry
def evaluate(s: Header, t: Amendable, m: Wrapped, values: Values) -> int:
    _evaluate(s, t, m, values)
    return 0


@kernel
def _worth(s: Header, t: Amendable, m: Wrapped, seat: int) -> float:
    outcome, values = local(Outcome), local(Values)
    call(linked(t).outcome, s, t, outcome)
    if s.over:
        return outcome.wins[seat]
    _evaluate(s, t, m, values)
    return values.of[seat] + POINT * outcome.scores[seat] / stock_of(t).margin


@kernel
def _gain(s: Header, t: Amendable, m: Wrapped, action: int) -> float:
    total, seat = 0.0, s.player
    for seed in range(WORLDS):
        world = imagine(s, t, local(Room), seed)
        after = copied(world, t, local(Room))
        call(stock_of(t).advance, after, t, action, ONE_STEP, 0)
        for _ in range(FOLLOW_UPS):
            if house_of(after, t).asking:
                first = nth_legal(after, MASK_WORDS, 0)
                call(stock_of(t).advance, after, t, first, ONE_STEP, 0)
        total += _worth(after, t, m, seat) - _worth(world, t, m, seat)
    return total / WORLDS


@entry
def rate(s: Header, t: Amendable, m: Wrapped, ratings: Ratings) -> int:
    """An added action comes first if it gains anything, and else after the best of the game's."""
    room, table, best = local(Room), local(Room), -np.inf
    view = view_of(s, t, room, table, mover_of(s, t))
    clear(ratings)
    if view.choices:
        call(m.rate, view, table, m.weights, ratings)
    for word in range(MASK_WORDS):
        for member in each(view.legal[word]):
            best = max(best, ratings.of[64 * word + member])
    for word in range(MASK_WORDS):
        for member in each(s.legal[word]):
            if not is_legal(view, 64 * word + member):
                gain = SHARPNESS * _gain(s, t, m, 64 * word + member)
                usual = best if best > -np.inf else 0.0
                ratings.of[64 * word + member] = usual + (gain if gain > 0 else gain - 0.01)
    return 0


def bind(heuristic: Heuristic, weights: Record, game: Game) -> tuple[Entry, Entry, Record]:
    """Return a heuristic's `rate` and `evaluate` for a game, and the record that they take."""
    own_rate, own_evaluate = heuristic.entries
    if not game.rules.house:
        return own_rate, own_evaluate, weights
    game.rules.house.stock.load_disguise()
    wrapped = Wrapped(rate=own_rate.address, evaluate=own_evaluate.address)
    numbers = np.frombuffer(as_bytes(weights), np.float32).tolist()
    wrapped.weights[: len(numbers)] = numbers
    return rate, evaluate, wrapped
