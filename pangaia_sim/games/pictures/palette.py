"""Colours. Nothing is told by colour alone: each seat also has its own shape of token."""

import functools

PAPER = "#f5f0e4"
PANEL = "#fffdf7"
WHITE = "#ffffff"
RULE = "#d9d0bb"  # Borders, and things that are absent or used up.
SHADE = "#ebe4d2"
INK = "#26241f"
MUTED = "#6a6455"
FOREST = "#24483a"
GOLD = "#e2a92b"
RED = "#b8321f"

# They differ in lightness as well as in hue, so that colour-blind readers can tell them apart.
SEATS = ("#1668b0", "#c9490c", "#f4cf3a", "#e9a3cf", "#14503c", "#c4f2f4")


def channels(colour: str) -> tuple[int, ...]:
    return tuple(bytes.fromhex(colour[1:]))


@functools.cache
def blend(colour: str, other: str, share: float) -> str:
    """Return `colour` with a share of `other` mixed in."""
    pairs = zip(channels(colour), channels(other), strict=True)
    return "#" + bytes(round(a + (b - a) * share) for a, b in pairs).hex()


@functools.cache
def ink_on(colour: str) -> str:
    """Return the colour of text that can be read on this one."""
    red, green, blue = channels(colour)
    return INK if 0.3 * red + 0.59 * green + 0.11 * blue > 140 else WHITE
