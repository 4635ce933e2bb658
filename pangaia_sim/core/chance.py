"""Counter-based random streams (SplitMix64).

A stream is one int64 in an array: its key plus a counter. Streams keyed from one seed are
independent, so a draw from one never shifts another.
"""

from __future__ import annotations

import secrets
from typing import Any

import numpy as np

from pangaia_sim.core.compiled.bits import count, nth
from pangaia_sim.core.compiled.jit import inline_kernel, kernel
from pangaia_sim.core.errors import whole
from pangaia_sim.core.records import Array

MAX_SEED = 2**63 - 1
DEALS = 10**15  # A spreadsheet keeps 15 digits.
STEP = 0x9E3779B97F4A7C15
APART = 0xD1B54A32D192ED03


@inline_kernel
def mix(value: int) -> int:
    """Scramble 64 bits, one to one."""
    z = np.uint64(value)
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return np.int64(z ^ (z >> np.uint64(31)))  # type: ignore[return-value]


@inline_kernel
def key_of(seed: int, source: int) -> int:
    """The key of one of a seed's many streams."""
    return mix(np.uint64(mix(seed)) + np.uint64(source + 1) * np.uint64(APART))  # type: ignore[arg-type]


@kernel
def rekey(streams: Array, seed: int) -> None:
    for source in range(len(streams)):
        streams[source] = key_of(seed, source)


@inline_kernel
def word(streams: Array, source: int) -> int:
    """Draw 64 random bits."""
    streams[source] = np.int64(np.uint64(streams[source]) + np.uint64(STEP))
    return mix(streams[source])


@inline_kernel
def scaled(bits: int, n: int) -> int:
    """Turn a `word` into a number below `n`, for `n` under 2**31. The bias is under `n / 2**32`."""
    return ((bits & 0xFFFFFFFF) * n) >> 32


@inline_kernel
def below(streams: Array, source: int, n: int) -> int:
    """Draw a number from 0 to `n - 1`."""
    return scaled(word(streams, source), n)


@inline_kernel
def uniform(streams: Array, source: int) -> float:
    """Draw a number from 0 up to, but not including, 1."""
    return (word(streams, source) & 0x1FFFFFFFFFFFFF) / 0x20000000000000


@inline_kernel
def one_of(streams: Array, source: int, bits: int) -> int:
    """Draw a member of a set that is not empty."""
    return nth(bits, below(streams, source, count(bits)))


@kernel
def weighted(streams: Array, source: int, counts: Array) -> int:
    """Draw an index with a chance proportional to its count. Not all counts may be 0."""
    total = 0
    for index in range(len(counts)):
        total += counts[index]
    ticket = below(streams, source, total)
    passed = 0
    for index in range(len(counts)):
        ticket -= counts[index]
        passed += ticket >= 0
    return passed


@kernel
def deal_of(seed: int, index: int) -> int:
    """The seed of a run's deal number `index`."""
    return (key_of(seed, index) & MAX_SEED) % DEALS


def checked_seed(seed: Any) -> int:
    """Return a user's seed as an int, or a fresh one for None."""
    return secrets.randbelow(DEALS) if seed is None else whole(seed, "seed", 0, MAX_SEED)
