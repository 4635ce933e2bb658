"""Elements, Trees, Seeds and Spirits."""

from __future__ import annotations

import math

from pangaia_sim.games.pictures import Picture, parts
from pangaia_sim.games.pictures.palette import INK, SEATS, WHITE

EVIL = -1  # As an owner: the Corrupted Spirit.
BLIGHT, GLOW = "#35174a", "#e7b8ff"
LIFE = "#3d8f4a"
# Each element's ground and the ink of its sign.
GROUNDS = {"sun": "#f6dfa0", "wind": "#d8cfe8", "rain": "#a6cf9f", "snow": "#fcfdff"}
INKS = {"sun": "#b36b00", "wind": "#65519a", "rain": "#1d6b57", "snow": "#4a7fa8"}

_DROP = [(0.0, -1.0)] + [
    (0.66 * math.sin(angle), 0.32 - 0.66 * math.cos(angle))
    for angle in map(math.radians, range(60, 301, 20))
]
_LEAF = [(-0.8, 0.8), (-0.85, 0.1), (-0.5, -0.5), (0.1, -0.8), (0.9, -0.9), (0.8, -0.1),
         (0.5, 0.5), (-0.1, 0.85)]  # fmt: skip
_FLAME = [(0.15, -1.25), (0.3, -0.8), (0.62, -0.45), (0.8, -0.05), *(
    (0.82 * math.sin(angle), 0.25 - 0.82 * math.cos(angle))
    for angle in map(math.radians, range(90, 271, 15))
), (-0.78, -0.2), (-0.68, -0.72), (-0.42, -0.48), (-0.25, -0.92)]  # fmt: skip


def colour_of(owner: int) -> str:
    return BLIGHT if owner == EVIL else SEATS[owner]


def sign(p: Picture, x: float, y: float, size: float, element: str, ink: str = "") -> None:
    """An element's sign, or the Storm's."""
    ink, pen = ink or INKS.get(element, INK), round(max(size / 5.5, 1), 1)
    if element == "sun":
        p.polygon(parts.star(x, y, 1.1 * size, 8, 0.62), ink)
    elif element == "rain":
        p.polygon(parts.placed(x, y, size, _DROP), ink)
    elif element == "snow":
        tips = parts.regular(x, y, size, 6)
        p.line([point for tip in tips for point in ((x, y), tip)], ink, pen)
    elif element == "wind":
        for down in (-0.6, 0, 0.6):
            wave = ((i / 5 - 0.8 - down / 4, down + 0.18 * math.sin(i * 0.8)) for i in range(9))
            p.line(parts.placed(x, y, size, wave), ink, pen)
    else:
        bolt = ((0.3, -1), (-0.6, 0.15), (-0.05, 0.15), (-0.3, 1), (0.6, -0.2), (0.05, -0.2))
        p.polygon(parts.placed(x, y, size, bolt), ink)


def land(p: Picture, x: float, y: float, size: float, element: str) -> None:
    """A small hex of one element, as cards show it."""
    p.polygon(parts.regular(x, y, size, 6), GROUNDS[element], INKS[element])
    sign(p, x, y, 0.55 * size, element)


def leaf(p: Picture, x: float, y: float, size: float, colour: str = LIFE) -> None:
    p.polygon(parts.placed(x, y, size, _LEAF), colour)
    p.line(parts.placed(x, y, size, ((-0.6, 0.6), (0.4, -0.4))), WHITE, 0.8)


def seed(p: Picture, x: float, y: float, size: float, owner: int, label: object = "") -> None:
    if owner == EVIL:
        p.polygon(parts.star(x, y, 1.4 * size, 7, 0.68), BLIGHT, GLOW)
        p.text(x, y, label, 1.3 * size, WHITE, "bold", "middle")
    else:
        parts.token(p, x, y, size, owner, label)


def treetop(p: Picture, x: float, y: float, size: float, owner: int) -> None:
    """One tier of a Tree, standing on the point given."""
    tier = ((-1, 0), (-0.45, -0.65), (0, -1.35), (0.45, -0.65), (1, 0), (0, 0.12))
    p.polygon(parts.placed(x, y, size, tier), colour_of(owner), GLOW if owner == EVIL else INK)


def tree(p: Picture, x: float, y: float, size: float, tiers: list[int], owner: int) -> None:
    """A tier for each level, by whose it is, over the owner's token with the level in figures."""
    shown = tiers if len(tiers) <= 5 else [*tiers[:4], tiers[-1]]
    rise = min(0.4, 1.1 / max(len(shown) - 1, 1)) * size
    for index, whose in enumerate(shown):
        treetop(p, x, y - 0.2 * size - index * rise, size * (0.82 - 0.1 * index), whose)
    seed(p, x, y, max(0.33 * size, 0.52 * p.least), owner, len(tiers))


def spirit(p: Picture, x: float, y: float, size: float, owner: int) -> None:
    """A flame with a bright heart."""
    body = parts.placed(x, y, size, _FLAME)
    p.polygon(body, "", GLOW if owner == EVIL else WHITE, 4)
    p.polygon(body, colour_of(owner), INK)
    if owner == EVIL:
        p.polygon(parts.star(x, y + 0.27 * size, 0.55 * size, 7, 0.55), GLOW)
    else:
        p.disc(x, y + 0.27 * size, 0.58 * size, WHITE)
        parts.token(p, x, y + 0.27 * size, 0.34 * size, owner)
