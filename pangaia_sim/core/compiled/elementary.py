"""`log` and `exp` from +, * and /, in a fixed order, so that every machine gives the same bits.

A system's own differ in their last bit, which is enough to change a move or a trained network.
These are nearly always the correctly rounded result, and otherwise its neighbour.
"""

from __future__ import annotations

import math

import numpy as np

from pangaia_sim.core.compiled.jit import inline_kernel, kernel

# log(2) in two parts. The first has 32 bits, so its product with an exponent is exact.
LOG_2 = float.fromhex("0x1.62e42fee00000p-1")
LOG_2_REST = float.fromhex("0x1.a39ef35793c76p-33")
FRACTION_BITS, BIAS = 52, 1023  # Of a float64.
ROOT_HALF = int(np.float64(math.sqrt(0.5)).view(np.int64))
LEAST, MOST = -708.0, 709.0  # Beyond these, an exponential is no normal float64.
# The higher terms of the two series, from the last to the first.
LOG_TERMS = tuple(2 / n for n in range(25, 1, -2))
EXP_TERMS = tuple(1 / math.factorial(n) for n in range(14, 1, -1))


@inline_kernel
def _power_of_two(exponent: int) -> float:
    return np.int64((exponent + BIAS) << FRACTION_BITS).view(np.float64)


@inline_kernel
def _polynomial(terms: tuple[float, ...], x: float) -> float:
    total = 0.0
    for term in terms:
        total = total * x + term
    return total


@kernel
def log(x: float) -> float:
    """For a positive `x` from 1e-307 to 1e307.

    With x = 2**k * (1 + f) and s = f / (2 + f), it is k log(2) + 2 (s + s**3 / 3 + s**5 / 5 ...).
    The first 24 bits of s are summed apart, so that only the last addition rounds much.
    """
    k = int(np.float64(x).view(np.int64) - ROOT_HALF) >> FRACTION_BITS
    f = x * _power_of_two(-k) - 1
    s = f / (2 + f)
    head = np.float64(np.float32(s))
    rest = (f - 2 * head - head * f) / (2 + f)
    small = 2 * rest + k * LOG_2_REST + s * s * s * _polynomial(LOG_TERMS, s * s)
    return k * LOG_2 + 2 * head + small


@kernel
def exp(x: float) -> float:
    """With x = k log(2) + r, it is 2**k (1 + r + r**2 / 2 ...). `x` is held to the range."""
    x = min(max(x, LEAST), MOST)
    k = math.floor(x / LOG_2 + 0.5)
    head, rest = x - k * LOG_2, -k * LOG_2_REST
    r, first = head + rest, 1 + head
    small = (1 - first + head) + rest + r * r * _polynomial(EXP_TERMS, r)
    return (first + small) * _power_of_two(k)
