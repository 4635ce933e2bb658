"""Backpropagation through the layers. `g` is laid out as the weights are, and holds tallies."""

from __future__ import annotations

import numpy as np

from pangaia_agents.net.layers import (
    BLOCKS,
    NARROW,
    OUTPUTS,
    WIDE,
    Rating,
    Units,
    Weights,
    candidate_row,
    position_row,
    run_candidate,
    run_position,
)
from pangaia_sim.core.compiled.bits import each
from pangaia_sim.core.compiled.jit import inline_kernel, kernel
from pangaia_sim.core.compiled.memory import clear, local
from pangaia_sim.core.compiled.simd import (
    add,
    dot,
    load,
    multiply,
    positive,
    scale,
    store,
    tally,
    where_positive,
)
from pangaia_sim.core.features import MAX_CANDIDATES
from pangaia_sim.core.records import Array, Record, field

# A candidate's hidden units pay so much for their squares. Left alone they all turn on, since that
# makes the logits larger, and the layers then act as one linear layer.
RESTRAINT = 0.003


class Slopes(Record):
    """Of an objective, by the network's outputs. A candidate whose slope is 0 costs nothing."""

    outputs: Array = field(np.float32, OUTPUTS)
    usual_doubt: Array = field(np.float32, OUTPUTS)
    logits: Array = field(np.float32, MAX_CANDIDATES)


@inline_kernel
def back_through_candidate(
    w: Weights, g: Weights, position_inputs: int, r: Rating, candidate: int, slope: float,
    units: Units, by: Units,
) -> None:  # fmt: skip
    run_candidate(w, position_inputs, r, candidate, units)
    last = load(units.narrow, NARROW)
    tally(g.logit, scale(last, slope))
    narrow = where_positive(last, scale(load(w.logit, NARROW), slope))
    narrow = add(narrow, scale(last, -RESTRAINT * abs(slope)))
    tally(g.narrow_bias, narrow)
    clear(by.wide)
    for unit in each(positive(load(units.wide, WIDE))):
        by.wide[unit] = dot(narrow, load(w.narrow[unit], NARROW))
        tally(g.narrow[unit], scale(narrow, units.gated[unit]))
    gated, values = load(by.wide, WIDE), load(units.wide, WIDE)
    store(by.context, add(load(by.context, WIDE), multiply(gated, values)))
    wide = add(multiply(gated, load(units.context, WIDE)), scale(values, -RESTRAINT * abs(slope)))
    tally(g.wide_bias, wide)
    for i in range(r.first[candidate], r.first[candidate + 1]):
        tally(candidate_row(g, position_inputs, r.input[i]), scale(wide, r.amount[i]))


@kernel
def backpropagate(w: Weights, g: Weights, position_inputs: int, r: Rating, slopes: Slopes) -> None:
    """The units are worked out again, which costs less than keeping them for a whole game."""
    units, by = local(Units), local(Units)  # `by` holds the slopes by each unit's sum.
    clear(by)
    run_position(w, r, units)
    for candidate in range(r.candidates):
        if slopes.logits[candidate] != 0:
            back_through_candidate(
                w, g, position_inputs, r, candidate, slopes.logits[candidate], units, by
            )

    outputs = load(slopes.outputs, OUTPUTS)
    tally(g.output_bias, outputs)
    tally(g.usual_doubt, load(slopes.usual_doubt, OUTPUTS))
    for unit in each(positive(load(units.critic, NARROW))):
        by.critic[unit] = dot(outputs, load(w.outputs[unit], OUTPUTS))
        tally(g.outputs[unit], scale(outputs, units.critic[unit]))

    critic, context = load(by.critic, NARROW), load(by.context, WIDE)
    tally(g.critic_bias, critic)
    tally(g.context_bias, context)
    for block in range(BLOCKS):
        for unit in each(positive(load(units.trunk[block], WIDE))):
            by.trunk[block, unit] = dot(critic, load(w.critic[block, unit], NARROW))
            by.trunk[block, unit] += dot(context, load(w.context[block, unit], WIDE))
            tally(g.critic[block, unit], scale(critic, units.trunk[block, unit]))
            tally(g.context[block, unit], scale(context, units.trunk[block, unit]))
        trunk = load(by.trunk[block], WIDE)
        tally(g.trunk_bias[block], trunk)
        for i in range(r.first[0]):
            tally(position_row(g, r.input[i], block), scale(trunk, r.amount[i]))
