"""Playing games and summing their gradients: an on-policy actor-critic.

Each seat learns along its own decisions, so no estimate rests on what another seat knows. The
values learn their lambda-returns, and the priors follow the generalised advantage estimate.

Most decisions are nearly sure, and teach little that their neighbours do not. So the way back
through the network is taken for a sample, whose slopes are scaled up to stand for the rest.

Below full skill the seats err as they will in play. The values are then those of such players, and
an importance weight keeps the priors from growing sharper to undo the errors.
"""

from __future__ import annotations

import math

import numpy as np

from pangaia_agents.net.evaluator import Evaluator, assess
from pangaia_agents.net.gradients import Slopes, backpropagate
from pangaia_agents.net.layers import (
    DOUBT,
    LEAD_WORTH,
    LEADS,
    TRUNK,
    WINS,
    Rating,
    Units,
    Weights,
    rate,
    value_of,
)
from pangaia_agents.search.repetition import begins_turn
from pangaia_agents.search.skill import soften
from pangaia_sim.core.chance import below, key_of, uniform, word
from pangaia_sim.core.compiled.bits import has
from pangaia_sim.core.compiled.elementary import log
from pangaia_sim.core.compiled.jit import entry, inline_kernel, kernel
from pangaia_sim.core.compiled.memory import (
    address_of,
    array_at,
    at,
    call,
    clear,
    copy_bytes,
    local,
    row,
)
from pangaia_sim.core.contract import MAX_ACTIONS, MAX_SEATS, Header
from pangaia_sim.core.engine import Calls, apply, start
from pangaia_sim.core.evaluation import sampled
from pangaia_sim.core.luck import Luck, Redraws, add_luck
from pangaia_sim.core.records import Array, Record, field
from pangaia_sim.core.restrictions import Limits, narrow
from pangaia_sim.core.seats import Past, Seat, decide

TAPE = 512  # Decisions. A longer game is learnt from in parts.
SMALL = 1e-3  # A smaller slope is rounded at random to this or 0, which spares a backward pass.
ROUNDER = np.float32(1 << 14)  # Adding it and taking it off leaves a number whose sums are exact.
DOUBT_WEIGHT = 0.5  # Against that of the wins, in the shared layers.
MAX_ERROR = 1.0  # In a lead. A larger one teaches no more.


class Decision(Rating):
    mover: int = field(np.int32)
    opens: int = field(np.int32)  # Whether it is its seat's first in a round.
    chosen: int = field(np.int32)
    repeats: int = field(np.int32)  # Whether it opens a turn that is like an earlier one.
    importance: float = field(np.float32)  # Its prior, over the chance with which it was drawn.
    luck: Array = field(np.float32, 2, MAX_SEATS)  # A `Luck`: of the draws up to the next one.


class Variant(Record):
    """One of the setups that games are drawn from."""

    table: int = field(np.int64)
    players: int = field(np.int64)
    party: int = field(np.int64)
    rival: int = field(np.int64)  # The `Seat` of a fixed agent for all seats but one, or 0.
    limits: int = field(np.int64)  # The `Limits` of the network's seats, or 0.


class Practice(Redraws):
    """One thread's view of the training. The first five are addresses."""

    variants: int = field(np.int64)
    tape: int = field(np.int64)
    position: int = field(np.int64)
    table: int = field(np.int64)
    uses: int = field(np.int64)  # As `Optimiser` describes them.
    variant_count: int = field(np.int64)
    gambles: Array = field(np.int8, MAX_ACTIONS)
    rival_share: float = field(np.float64)  # Of the games of a variant that has a rival.
    temperature: float = field(np.float64)  # Of the network's skill; 0 at full strength.
    seed: int = field(np.int64)
    stop: int = field(np.int64)  # Another thread sets it to end the call.

    # Lambda, by `Decision.opens`. Games differ in the decisions to a turn, so most goes by rounds.
    value_trace: Array = field(np.float64, 2)
    policy_trace: Array = field(np.float64, 2)
    policy_weight: float = field(np.float64)  # Against that of the values, in the shared trunk.
    entropy: float = field(np.float64)
    # A pull towards even priors which, unlike that of the entropy, does not fade with the prior.
    # It keeps every action within reach of a search, and of training under other rules.
    uniform_pull: float = field(np.float64)
    stall_charge: float = field(np.float64)  # In shares of a win, for each turn that repeats.
    least_sampled: float = field(np.float64)  # A decision's chance to be learnt from, at least.
    surprise: float = field(np.float64)  # The advantage times the doubt that makes it sure to be.


class Future(Record):
    """What follows, for one seat, the decision that the backward sweep has come to."""

    wins: Array = field(np.float64, MAX_SEATS, MAX_SEATS)  # The lambda-returns of the values.
    leads: Array = field(np.float64, MAX_SEATS, MAX_SEATS)
    value: Array = field(np.float64, MAX_SEATS)  # That of its own value, by the policy's lambda.
    known: int = field(np.int64)  # The seats that have a future.


class Scratch(Record):
    stream: Array = field(np.int64, 1)
    rounds: Array = field(np.int64, MAX_SEATS)  # That of each seat's last decision.
    due: Array = field(np.float64, MAX_SEATS)  # A seat's decision is sampled when this passes 1.
    pasts: Array = field(np.int8, MAX_SEATS, Past.dtype.itemsize)
    logs: Array = field(np.float32, MAX_ACTIONS)
    chances: Array = field(np.float32, MAX_ACTIONS)


@inline_kernel
def _sample(game: Calls, p: Practice, s: Header, d: Decision, work: Scratch) -> int:
    ticket, d.importance = uniform(work.stream, 0), 1
    if p.temperature > 0:
        soften(game, s, d.priors, p.temperature, True, work.chances)
        action = sampled(game, s, work.chances, ticket)
        d.importance = d.priors[action] / work.chances[action]
        return action
    for candidate in range(d.candidates):
        ticket -= d.share[candidate]
        if ticket < 0:
            return d.action[candidate]
    return d.action[0]


@inline_kernel
def _policy_slopes(
    p: Practice, d: Decision, advantage: float, weight: float, work: Scratch, out: Slopes
) -> None:
    entropy = 0.0
    for candidate in range(d.candidates):
        action = d.action[candidate]
        if candidate == 0 or action != d.action[candidate - 1]:
            work.logs[action] = log(d.priors[action])
        entropy -= d.share[candidate] * work.logs[action]
    nudge, nudged = p.uniform_pull, d.action[below(work.stream, 0, d.candidates)]
    total, likeliest = 0.0, 0
    for candidate in range(d.candidates):
        action = d.action[candidate]
        pull = (advantage * (action == d.chosen) + nudge * (action == nudged)) / d.priors[action]
        slope = (
            weight
            * d.share[candidate]
            * (pull - advantage - nudge - p.entropy * (work.logs[action] + entropy))
        )
        if abs(slope) < SMALL:
            slope = math.copysign(SMALL, slope) * (SMALL * uniform(work.stream, 0) < abs(slope))
        out.logits[candidate] = p.policy_weight * slope
        total += out.logits[candidate]
        likeliest = candidate if d.share[candidate] > d.share[likeliest] else likeliest
    out.logits[likeliest] -= total  # They must add up to 0, or all the logits would drift.


@inline_kernel
def _value_slopes(
    w: Weights, v: Variant, d: Decision, future: Future, weight: float, out: Slopes
) -> None:
    clear(out.outputs)
    clear(out.usual_doubt)
    missed = abs(future.wins[d.mover, d.mover] - d.wins[d.mover])
    out.outputs[DOUBT] = weight * DOUBT_WEIGHT * (missed - d.doubt)
    out.usual_doubt[0] = weight * (missed - w.usual_doubt[0])
    for after in range(1 if v.party else v.players):
        seat = (d.mover + after) % v.players
        error = future.leads[d.mover, seat] - d.leads[seat]
        out.outputs[WINS + after] = weight * (future.wins[d.mover, seat] - d.wins[seat])
        out.outputs[LEADS + after] = weight * LEAD_WORTH * min(max(error, -MAX_ERROR), MAX_ERROR)


@inline_kernel
def _luck_of(d: Decision) -> Luck:
    return at(Luck, address_of(d.luck))


@inline_kernel
def _take_off_luck(v: Variant, luck: Luck, future: Future) -> None:
    for seat in range(v.players):
        future.value[seat] -= luck.wins[seat] + LEAD_WORTH * luck.leads[seat]
        for viewer in range(v.players):
            future.wins[viewer, seat] -= luck.wins[seat]
            future.leads[viewer, seat] -= luck.leads[seat]


@inline_kernel
def _learn_from(
    p: Practice, v: Variant, g: Weights, d: Decision, future: Future, work: Scratch
) -> None:
    advantage = d.importance * (future.value[d.mover] - value_of(d, d.mover))
    chance = min(p.least_sampled + abs(advantage) * (1 - d.priors[d.chosen]) / p.surprise, 1.0)
    work.due[d.mover] += chance
    if work.due[d.mover] >= 1:
        work.due[d.mover] -= 1
        slopes, e = local(Slopes), at(Evaluator, p.evaluator)
        _value_slopes(at(Weights, e.weights), v, d, future, 1 / chance, slopes)
        _policy_slopes(p, d, advantage, 1 / chance, work, slopes)
        backpropagate(at(Weights, e.weights), g, e.position_inputs, d, slopes)


@kernel
def _learn(p: Practice, v: Variant, g: Weights, length: int, future: Future, work: Scratch) -> None:
    """Sweep the tape backwards. A seat's last decision in an unfinished game only gives values."""
    for seat in range(v.players):
        work.due[seat] = uniform(work.stream, 0)
    for index in range(length - 1, -1, -1):
        d = row(Decision, p.tape, index)
        seat, value = d.mover, value_of(d, d.mover)
        known = has(future.known, seat)
        _take_off_luck(v, _luck_of(d), future)
        if known:
            _learn_from(p, v, g, d, future, work)
        future.known |= 1 << seat
        future.value[seat] = value + known * p.policy_trace[d.opens] * (future.value[seat] - value)
        future.value[seat] -= p.stall_charge * d.repeats
        trace = known * p.value_trace[d.opens]
        for other in range(v.players):
            wins, lead = d.wins[other], d.leads[other]
            future.wins[seat, other] = wins + trace * (future.wins[seat, other] - wins)
            future.leads[seat, other] = lead + trace * (future.leads[seat, other] - lead)


@inline_kernel
def _take_result(e: Evaluator, players: int, future: Future) -> None:
    future.known = (1 << players) - 1
    for seat in range(players):
        future.value[seat] = value_of(e, seat)
        for viewer in range(players):
            future.wins[viewer, seat], future.leads[viewer, seat] = e.wins[seat], e.leads[seat]


@inline_kernel
def _decide(game: Calls, p: Practice, e: Evaluator, s: Header, d: Decision, work: Scratch) -> int:
    units, n = local(Units), e.position_inputs
    call(e.describe, s, p.table, d)
    rate(at(Weights, e.weights), n, s.player, s.players, e.party, d, units)
    uses, trunk = (
        array_at(np.float64, p.uses, n + TRUNK + 1),
        array_at(np.float32, address_of(units.trunk), TRUNK),
    )
    for i in range(d.first[0]):
        uses[d.input[i]] += d.amount[i] + ROUNDER - ROUNDER
    for unit in range(TRUNK):
        uses[n + unit] += trunk[unit] + ROUNDER - ROUNDER
    uses[n + TRUNK] += 1
    past = row(Past, address_of(work.pasts), s.player)
    d.repeats = (
        p.stall_charge > 0 and begins_turn(past, e.describe, s, p.table) and past.repeats > 0
    )
    clear(d.luck)
    d.mover, d.chosen = s.player, _sample(game, p, s, d, work)
    d.opens, work.rounds[s.player] = work.rounds[s.player] != s.round, s.round
    return d.chosen


@kernel
def _play(game: Calls, p: Practice, g: Weights, number: int) -> None:
    work, future, e = local(Scratch), local(Future), at(Evaluator, p.evaluator)
    stream, s = work.stream, at(Header, p.position)
    stream[0] = key_of(p.seed, number)
    v = row(Variant, p.variants, below(stream, 0, p.variant_count))
    copy_bytes(p.table, v.table, game.table_size)
    start(game, p.position, p.table, v.players, word(stream, 0))
    clear(future)
    clear(work.rounds)
    clear(work.pasts)
    length, e.party = 0, v.party
    contested = v.rival != 0 and (p.rival_share == 1 or uniform(stream, 0) < p.rival_share)
    while not (s.over or p.stop):
        if contested and s.player != number % v.players:
            action = decide(game, at(Seat, v.rival), p.position, p.table, stream, -1)
        else:
            if v.limits != 0:
                narrow(at(Limits, v.limits), s, p.table)
            action = _decide(game, p, e, s, row(Decision, p.tape, length), work)
            length += 1
        copy_bytes(p.before, p.position, game.position_size * p.gambles[action])
        apply(game, p.position, p.table, action)
        if p.gambles[action] and length > 0:
            luck = _luck_of(row(Decision, p.tape, length - 1))
            add_luck(p, game, p.position, p.table, action, stream, luck)
        if length == TAPE and not s.over:
            _learn(p, v, g, length, future, work)
            length = future.known = 0
    if s.over:
        assess(e, game, s, p.table)
        _take_result(e, v.players, future)
        _learn(p, v, g, length, future, work)


@entry
def practise(game: Calls, p: Practice, gradient: int, number: int) -> int:
    """Play one game, and add its gradient to the tallies at an address."""
    _play(game, p, at(Weights, gradient), number)
    return 0
