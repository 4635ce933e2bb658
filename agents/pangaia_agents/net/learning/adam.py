"""Adam on one layer's rows, over gradients that were summed in several parts.

Inputs that are mostly on all act as one huge bias, which would swamp what tells positions apart.
So a layer learns as if each input had its mean taken off: see `Layer`.
"""

from __future__ import annotations

import math

import numpy as np

from pangaia_agents.net.layers import TRUNK
from pangaia_sim.core.compiled.jit import entry
from pangaia_sim.core.compiled.memory import array_at, clear, local
from pangaia_sim.core.compiled.simd import TALLY_UNIT
from pangaia_sim.core.records import Array, Record, field

MOMENTUM, MEMORY = np.float32(0.8), np.float32(0.998)  # The two betas.
TINY = np.float32(1e-15)  # Keeps the moments of an unused weight from going subnormal, and slow.
ONE, UNIT = np.float32(1), np.float32(TALLY_UNIT)


class Adam(Record):
    weights: int = field(np.int64)  # The addresses of float32 arrays of one size.
    means: int = field(np.int64)
    squares: int = field(np.int64)
    gradients: int = field(np.int64)  # `parts` arrays of as many tallies, one after another.
    size: int = field(np.int64)
    parts: int = field(np.int64)
    rate: float = field(np.float32)  # With the correction for the first steps.
    epsilon: float = field(np.float32)
    kept: float = field(np.float32)  # What weight decay leaves of each weight.


class Layer(Record):
    """Some rows of weights. The last three are addresses of float32 arrays."""

    first: int = field(np.int64)
    rows: int = field(np.int64)
    width: int = field(np.int64)
    haste: float = field(np.float64)  # A factor on the rate.
    centres: int = field(np.int64)  # By row: its input's mean.
    bias_slopes: int = field(np.int64)  # By unit, as is the next.
    shift: int = field(np.int64)  # Gets what the step adds to the mean sum, for the bias to undo.


class Row(Record):
    steps: Array = field(np.float32, TRUNK)


@entry
def ascend(adam: Adam, layer: Layer) -> int:
    """Move a layer's weights uphill, and zero their gradients."""
    rate = np.float32(adam.rate * layer.haste)
    epsilon, kept, n = adam.epsilon, adam.kept, layer.width
    shift, bias_slopes = (
        array_at(np.float32, layer.shift, n),
        array_at(np.float32, layer.bias_slopes, n),
    )
    steps = local(Row).steps
    clear(shift)
    for row in range(layer.rows):
        offset, centre = (
            4 * (layer.first + n * row),
            array_at(np.float32, layer.centres, row + 1)[row],
        )
        slopes = array_at(np.int32, adam.gradients + offset, n)
        for part in range(1, adam.parts):
            more = array_at(np.int32, adam.gradients + 4 * adam.size * part + offset, n)
            for i in range(n):
                slopes[i] += more[i]
            clear(more)
        weights = array_at(np.float32, adam.weights + offset, n)
        means = array_at(np.float32, adam.means + offset, n)
        squares = array_at(np.float32, adam.squares + offset, n)
        for i in range(n):
            slope = np.float32(slopes[i]) * UNIT - centre * bias_slopes[i] + TINY
            mean = MOMENTUM * means[i] + (ONE - MOMENTUM) * slope
            square = MEMORY * squares[i] + (ONE - MEMORY) * slope * slope
            means[i], squares[i] = mean, square
            steps[i] = rate * mean / (math.sqrt(square) + epsilon) + (kept - ONE) * weights[i]
        for i in range(n):
            weights[i] += steps[i]
            shift[i] += centre * steps[i]
        clear(slopes)
    return 0
