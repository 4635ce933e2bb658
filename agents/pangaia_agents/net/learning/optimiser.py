"""`Optimiser`: each thread's part of a batch's gradient, and Adam's memory."""

from __future__ import annotations

import decimal
import math
from collections.abc import Callable, Iterator
from itertools import takewhile
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pangaia_agents.net.layers import NARROW, TRUNK, WIDE, Weights
from pangaia_agents.net.learning import adam
from pangaia_agents.net.weights import DENSE, Network, aligned, moved_rows, moved_weights
from pangaia_sim.core.compiled.simd import TALLY_UNIT
from pangaia_sim.core.contract import Rules
from pangaia_sim.core.features import HOUSE, Groups, features_of
from pangaia_sim.core.records import address

CHUNKS = 8  # Of the inputs' rows, for threads to share.
CENTRE_MEMORY = 0.95


def _span(name: str) -> slice:
    kind, offset = Weights.dtype.fields[name][:2]  # type: ignore[index]
    return slice(offset // 4, (offset + kind.itemsize) // 4)


def _power(base: np.float32, exponent: int) -> float:
    """Unlike the system's `pow`, this is the same on every machine."""
    return float(decimal.Context(prec=28).power(decimal.Decimal(float(base)), exponent))


def _chunks(groups: dict[str, int], haste: float) -> Iterator[tuple[int, int, float]]:
    """Yield the first row, the rows and the haste of each part of some inputs."""
    house = sum(map(groups.__getitem__, takewhile(lambda n: n.startswith(HOUSE), reversed(groups))))
    own = sum(groups.values()) - house
    for chunk in range(CHUNKS):
        first, last = (own * n // CHUNKS for n in (chunk, chunk + 1))
        yield first, last - first, 1.0
    if house:
        yield own, house, haste


def fitted_checkpoint(
    network: Network, memory: NDArray[np.float32], rules: Rules, source: str = "the checkpoint"
) -> tuple[Network, NDArray[np.float32]]:
    """Lay a stored network, and the `Optimiser.memory` beside it, out for today's inputs."""
    old, new = network.groups_for(rules, source), features_of(rules).groups
    size = len(network.weights)
    means, squares, inputs, units = np.split(memory, [size, 2 * size, len(memory) - TRUNK])
    moments = [moved_weights(one, old, new) for one in (means, squares)]
    centres = [moved_rows(inputs, old.position, new.position), units]
    return network.fitted(rules, source), np.concatenate(moments + centres)


class Optimiser:
    """`uses[part]` sums a position's inputs, then the trunk's units, and last counts positions."""

    def __init__(self, network: Network, groups: Groups, haste: float, parts: int) -> None:
        position_inputs = sum(groups.position.values())
        self.weights, size = network.weights, len(network.weights)
        # Both kinds of sum are exact, so how threads share the games does not change them.
        self.gradients = aligned(parts, size).view(np.int32)
        self.uses = np.zeros((parts, position_inputs + TRUNK + 1))
        self.memory = aligned(2 * size + position_inputs + TRUNK)  # All that a checkpoint needs.
        self.centres = self.memory[2 * size :]
        self.adam = adam.Adam(
            weights=address(self.weights), means=address(self.memory),
            squares=address(self.memory[size:]), gradients=address(self.gradients), size=size,
            parts=parts,
        )  # fmt: skip
        self.slopes, self.zeros = aligned(DENSE), aligned(size // NARROW)
        self.layers: list[tuple[adam.Layer, slice | None, Any]] = []
        for first, rows, factor in _chunks(groups.position, haste):
            self._add(DENSE + TRUNK * first, rows, TRUNK, first, "trunk_bias", factor)
        for first, rows, factor in _chunks(groups.candidate, haste):
            self._add(DENSE + TRUNK * position_inputs + WIDE * first, rows, WIDE, haste=factor)
        self._add(_span("critic").start, TRUNK, NARROW, position_inputs, "critic_bias")
        self._add(_span("context").start, TRUNK, WIDE, position_inputs, "context_bias")
        rest = _span("trunk_bias").start
        self._add(rest, (DENSE - rest) // NARROW, NARROW)

    def _add(
        self, first: int, rows: int, width: int, centre: int = 0, bias: str = "", haste: float = 1.0
    ) -> None:
        shift, span = aligned(width), _span(bias) if bias else None
        layer = adam.Layer(
            first=first, rows=rows, width=width, haste=haste, shift=address(shift),
            centres=address(self.centres[centre:] if span else self.zeros),
            bias_slopes=address(self.slopes[span] if span else self.zeros),
        )  # fmt: skip
        self.layers.append((layer, span, shift))

    def step(
        self, number: int, rate: float, epsilon: float, decay: float,
        share: Callable[[Callable[[int, int], Any], int], None],
    ) -> None:  # fmt: skip
        """Take step `number`, counted from 1. `share` runs so many tasks on the workers."""
        uses = self.uses.sum(0)
        self.uses[:] = 0
        self.centres += max(1 - CENTRE_MEMORY, 1 / number) * (
            uses[:-1] / max(uses[-1], 1) - self.centres
        )
        self.slopes[:] = self.gradients[:, :DENSE].sum(0, np.int32) * TALLY_UNIT
        unbias = math.sqrt(1 - _power(adam.MEMORY, number))
        self.adam.rate = rate * unbias / (1 - _power(adam.MOMENTUM, number))
        self.adam.epsilon, self.adam.kept = epsilon * unbias, 1 - rate * decay
        share(lambda _, task: adam.ascend(self.adam, self.layers[task][0]), len(self.layers))
        for _, bias, shift in self.layers:
            if bias:
                self.weights[bias] -= shift
