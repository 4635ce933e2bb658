"""The network's layers. They know no game, and take the weights by address.

    position's inputs -> trunk 192 -+-> critic 32 -> each seat's win and lead, and the doubt
                                    +-> context 64
                                           x
         each candidate's inputs -> wide 64 -> narrow 32 -> the candidate's logit

The context multiplies the wide units, so the position sets how much each trait of a candidate move
matters. Every other hidden layer is rectified. An action's prior is the sum of its candidates'
shares in one softmax. Only +, *, / and comparisons are used, in a fixed order, so every processor
gives the same numbers.
"""

from __future__ import annotations

import numpy as np

from pangaia_sim.core.compiled.bits import each
from pangaia_sim.core.compiled.jit import inline_kernel, kernel
from pangaia_sim.core.compiled.memory import address_of
from pangaia_sim.core.compiled.simd import (
    Vector,
    add,
    dot,
    load,
    multiply,
    positive,
    scale,
    store,
    where_positive,
)
from pangaia_sim.core.contract import MAX_ACTIONS, MAX_SEATS
from pangaia_sim.core.features import MAX_CANDIDATES, Inputs
from pangaia_sim.core.records import Array, Record, field

WIDE, NARROW, OUTPUTS = 64, 32, 16
BLOCKS = 3  # The trunk is so many vectors of WIDE units.
TRUNK = BLOCKS * WIDE
WINS, LEADS = 0, 8  # Where each kind of output begins. Seats are counted from the mover.
DOUBT = 7  # The output that says, by its logarithm, how far off the mover's chance is likely to be.
LEAD_WORTH = 0.25  # A seat's value is its share of the win, plus so much of its final lead.


class Weights(Record):
    """The dense layers. A row for each input follows: first a position's, then a candidate's."""

    critic: Array = field(np.float32, BLOCKS, WIDE, NARROW)
    context: Array = field(np.float32, BLOCKS, WIDE, WIDE)
    trunk_bias: Array = field(np.float32, BLOCKS, WIDE)
    critic_bias: Array = field(np.float32, NARROW)
    context_bias: Array = field(np.float32, WIDE)
    outputs: Array = field(np.float32, NARROW, OUTPUTS)
    output_bias: Array = field(np.float32, OUTPUTS)
    usual_doubt: Array = field(np.float32, OUTPUTS)  # Its mean, and padding to keep rows aligned.
    wide_bias: Array = field(np.float32, WIDE)
    narrow: Array = field(np.float32, WIDE, NARROW)
    narrow_bias: Array = field(np.float32, NARROW)
    logit: Array = field(np.float32, NARROW)


DENSE_BYTES = Weights.dtype.itemsize


class Units(Record):
    """The layers' values in one position, and for one of its candidates."""

    trunk: Array = field(np.float32, BLOCKS, WIDE)
    critic: Array = field(np.float32, NARROW)
    outputs: Array = field(np.float32, OUTPUTS)
    context: Array = field(np.float32, WIDE)
    wide: Array = field(np.float32, WIDE)
    gated: Array = field(np.float32, WIDE)
    narrow: Array = field(np.float32, NARROW)


class Rating(Inputs):
    """A described position, and what the network makes of it."""

    wins: Array = field(np.float32, MAX_SEATS)  # Each seat's likely share of the win,
    leads: Array = field(np.float32, MAX_SEATS)  # and its likely `lead_of` at the end.
    doubt: float = field(np.float32)
    share: Array = field(np.float32, MAX_CANDIDATES)  # By candidate.
    priors: Array = field(np.float32, MAX_ACTIONS)  # Only those of legal actions are written.


@inline_kernel
def position_row(w: Weights, index: int, block: int) -> int:
    return address_of(w) + DENSE_BYTES + 4 * (TRUNK * index + WIDE * block)


@inline_kernel
def candidate_row(w: Weights, position_inputs: int, index: int) -> int:
    return position_row(w, position_inputs, 0) + 4 * WIDE * index


@inline_kernel
def rectify(units: Array, sums: Vector) -> int:
    """Store a layer's values, and return the set of its units that are on."""
    store(units, where_positive(sums, sums))
    return positive(sums)


@inline_kernel
def quick_exp(x: float) -> float:
    """For `x` up to 0. It is rougher than `elementary.exp`, and stored games' moves rest on it."""
    y = max(x, -60.0) / 256
    power = 1 + y * (1 + y * (1 / 2 + y * (1 / 6 + y * (1 / 24))))
    for _ in range(8):
        power *= power
    return power


@inline_kernel
def softmax(numbers: Array, n: int) -> None:
    top, total = numbers[0], 0.0
    for i in range(n):
        top = max(top, numbers[i])
    for i in range(n):
        numbers[i] = quick_exp(numbers[i] - top)
        total += numbers[i]
    for i in range(n):
        numbers[i] /= total


@inline_kernel
def lead_of(standing: Array, seat: int, players: int, party: int) -> float:
    """How far a seat is ahead of its rivals' mean. A party has no rivals."""
    total = 0.0
    for other in range(players):
        total += standing[other]
    return standing[seat] - (0.0 if party else (total - standing[seat]) / max(players - 1, 1))


@inline_kernel
def value_of(r: Rating, seat: int) -> float:
    return r.wins[seat] + LEAD_WORTH * r.leads[seat]


@kernel
def run_position(w: Weights, inputs: Inputs, units: Units) -> None:
    critic, context = load(w.critic_bias, NARROW), load(w.context_bias, WIDE)
    for block in range(BLOCKS):
        sums = load(w.trunk_bias[block], WIDE)
        for i in range(inputs.first[0]):
            weights = load(position_row(w, inputs.input[i], block), WIDE)
            sums = add(sums, scale(weights, inputs.amount[i]))
        for unit in each(rectify(units.trunk[block], sums)):
            critic = add(
                critic, scale(load(w.critic[block, unit], NARROW), units.trunk[block, unit])
            )
            weights = load(w.context[block, unit], WIDE)
            context = add(context, scale(weights, units.trunk[block, unit]))
    store(units.context, context)
    outputs = load(w.output_bias, OUTPUTS)
    for unit in each(rectify(units.critic, critic)):
        outputs = add(outputs, scale(load(w.outputs[unit], OUTPUTS), units.critic[unit]))
    store(units.outputs, outputs)


@inline_kernel
def run_candidate(
    w: Weights, position_inputs: int, inputs: Inputs, candidate: int, units: Units
) -> float:
    """Return a candidate's logit, after `run_position`."""
    wide = load(w.wide_bias, WIDE)
    for i in range(inputs.first[candidate], inputs.first[candidate + 1]):
        weights = load(candidate_row(w, position_inputs, inputs.input[i]), WIDE)
        wide = add(wide, scale(weights, inputs.amount[i]))
    narrow = load(w.narrow_bias, NARROW)
    on = rectify(units.wide, wide)
    store(units.gated, multiply(load(units.wide, WIDE), load(units.context, WIDE)))
    for unit in each(on):
        narrow = add(narrow, scale(load(w.narrow[unit], NARROW), units.gated[unit]))
    rectify(units.narrow, narrow)
    return dot(load(units.narrow, NARROW), load(w.logit, NARROW))


@inline_kernel
def read_outputs(outputs: Array, mover: int, players: int, party: int, r: Rating) -> None:
    for seat in range(players):
        after = seat - mover + (players if seat < mover else 0)
        after = 0 if party else after
        r.wins[seat] = outputs[WINS + after]
        r.leads[seat] = lead_of(r.standing, seat, players, party) + outputs[LEADS + after]
    r.doubt = quick_exp(min(outputs[DOUBT] - 3, 0.0))
    if party:
        odds = quick_exp(-abs(outputs[WINS]))
        for seat in range(players):
            r.wins[seat] = (1.0 if outputs[WINS] > 0 else odds) / (1 + odds)
    else:
        softmax(r.wins, players)


@kernel
def rate(
    w: Weights, position_inputs: int, mover: int, players: int, party: int, r: Rating, units: Units
) -> None:
    """Fill in the rest of a `Rating` whose inputs describe a live position."""
    run_position(w, r, units)
    read_outputs(units.outputs, mover, players, party, r)
    for candidate in range(r.candidates):
        r.share[candidate] = run_candidate(w, position_inputs, r, candidate, units)
        r.priors[r.action[candidate]] = 0
    softmax(r.share, r.candidates)
    for candidate in range(r.candidates):
        r.priors[r.action[candidate]] += r.share[candidate]
