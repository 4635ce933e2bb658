"""The parts of a picture that a page lays out for itself, to fit any window."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from pangaia_sim.games.pictures.shapes import Area

LEGIBLE = 11  # The least size of text on a page,
NARROWEST = 360  # and the least width at which it shows a figure. Both are in pixels.


class Figure(NamedTuple):
    """A drawing that a page scales as a whole."""

    area: Area
    shapes: slice  # Of the picture's, as is the next.
    spots: slice


class Card(NamedTuple):
    """A card that is known by its name. A page has room for its meaning too."""

    name: str
    meaning: str = ""
    action: str = ""  # That a click on it stands for.


class Row(NamedTuple):
    heading: str
    cards: Sequence[Card] = ()


@dataclass
class Pane:
    """A page sets the heading and the rows as text, which wraps, around the figures."""

    title: str = ""
    note: str = ""
    seat: int | None = None
    score: int | None = None
    figures: list[Figure] = field(default_factory=list)
    rows: list[Row] = field(default_factory=list)


def least_size(area: Area) -> float:
    """The size from which a figure's text is legible on the narrowest page."""
    return round(LEGIBLE * area.width / NARROWEST + 0.05, 1)
