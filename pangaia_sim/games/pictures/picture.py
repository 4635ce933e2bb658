"""`Picture`: a list of shapes, which becomes pixels, a PNG or an SVG."""

from __future__ import annotations

import contextlib
import functools
import io
import math
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from pangaia_sim.core.errors import lookup
from pangaia_sim.core.files import PathLike, write_atomically
from pangaia_sim.core.values import real
from pangaia_sim.games.pictures.lettering import width_of
from pangaia_sim.games.pictures.palette import INK, PAPER
from pangaia_sim.games.pictures.panes import Figure, Pane, least_size
from pangaia_sim.games.pictures.raster import paint
from pangaia_sim.games.pictures.shapes import (
    Anchor,
    Area,
    Box,
    Face,
    Label,
    Outline,
    Point,
    Shape,
    Spot,
    Stroke,
)

WIDTH, HEIGHT = 1120, 720  # Multiples of 16, as video encoders want.
SVG_STYLE = (
    'font-family="DejaVu Sans,Verdana,sans-serif" stroke-linejoin="round" stroke-linecap="round"'
)
_MIDDLE = 0.365  # From the baseline to the middle of a capital, at size 1.
_SMALLEST = 0.75  # Text shrinks this far to fit, and is then cut short.


class Picture:
    """A drawing of a position. It shows itself in a notebook, and `plt.imshow` takes it."""

    def __init__(self, height: int = HEIGHT) -> None:
        self.height = height
        self.shapes: list[Shape] = []
        # These are not drawn. They are for playing by clicks.
        self.spots: list[Spot] = []
        self.panes: list[Pane] = []
        self.stage, self.period = "", "round"  # The banner's words, and what a round is called.
        self.advice = ""  # What the seat to move is to do, in a sentence or two.
        self.alert = ""  # What no player may overlook, such as that this round is the last.
        self.tag: Callable[[int], str] = lambda action: ""  # A legal one's price or score, briefly.
        self.asides: tuple[str, ...] = ()  # The verbs of actions whose spots are marked faintly.
        self.least = 0.0  # No text is smaller.
        self.box(0, 0, WIDTH, height, PAPER, radius=0)

    def rgb_array(self, scale: float = 1) -> NDArray[np.uint8]:
        """Return rows of RGB pixels: 720 by 1120 of them, times `scale`."""
        return paint(self.shapes, WIDTH, self.height, real(scale, "scale", 0.05, 8))

    def png(self, scale: float = 1) -> bytes:
        buffer = io.BytesIO()
        Image.fromarray(self.rgb_array(scale)).save(buffer, "PNG")
        return buffer.getvalue()

    def svg(self) -> str:
        size = f'viewBox="0 0 {WIDTH} {self.height}"'
        body = "\n".join(shape.svg() for shape in self.shapes)
        return f'<svg xmlns="http://www.w3.org/2000/svg" {size} {SVG_STYLE}>\n{body}\n</svg>\n'

    def save(self, path: PathLike, scale: float = 1) -> None:
        """Write a .png or .svg file."""
        kind = lookup(Path(path).suffix, (".png", ".svg"), "kind of picture file")
        data = self.png(scale) if kind == ".png" else self.svg().encode()
        with write_atomically(path) as draft:
            draft.write_bytes(data)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        return np.asarray(self.rgb_array(), dtype)

    def _repr_png_(self) -> bytes:
        return self.png()

    def __repr__(self) -> str:
        return f"<Picture of {WIDTH} by {self.height} pixels>"

    # The rest is for games to draw with.

    def spot(
        self, outline: Area | Iterable[Point], actions: Iterable[str], on_map: bool = False,
        meaning: str = "",
    ) -> None:  # fmt: skip
        """Let a rectangle or a polygon stand for the named actions, when they are legal."""
        if isinstance(outline, Area):
            x, y, right, bottom = outline.x, outline.y, outline.right, outline.bottom
            outline = ((x, y), (right, y), (right, bottom), (x, bottom))
        if (actions := tuple(actions)) or meaning:
            self.spots.append(Spot(_rounded(tuple(outline)), actions, on_map, meaning))

    @contextlib.contextmanager
    def figure(self, area: Area) -> Iterator[None]:
        """What is drawn within is a figure of the latest pane, with text that a phone can show."""
        shapes, spots, self.least = len(self.shapes), len(self.spots), least_size(area)
        yield
        drawn = slice(shapes, len(self.shapes)), slice(spots, len(self.spots))
        self.panes[-1].figures.append(Figure(area, *drawn))
        self.least = 0.0

    def box(
        self, x: float, y: float, width: float, height: float, fill: str, line: str = "",
        thickness: float = 1, radius: float = 6,
    ) -> None:  # fmt: skip
        radius = min(radius, width / 2, height / 2)
        x, y, width, height, radius = (round(n, 1) for n in (x, y, width, height, radius))
        self.shapes.append(Box(x, y, width, height, radius, Stroke(fill, line, thickness)))

    def disc(
        self, x: float, y: float, radius: float, fill: str, line: str = "", thickness: float = 1
    ) -> None:
        self.box(x - radius, y - radius, 2 * radius, 2 * radius, fill, line, thickness, radius)

    def polygon(
        self, points: Iterable[Point], fill: str, line: str = "", thickness: float = 1
    ) -> None:
        self.shapes.append(Outline(_rounded(tuple(points)), True, Stroke(fill, line, thickness)))

    def line(self, points: Iterable[Point], colour: str, thickness: float = 1) -> None:
        self.shapes.append(Outline(_rounded(tuple(points)), False, Stroke("", colour, thickness)))

    def text(
        self, x: float, y: float, text: object, size: float = 13, colour: str = INK,
        face: Face = "plain", anchor: Anchor = "start", room: float = math.inf,
    ) -> float:  # fmt: skip
        """Write a line whose middle is at height `y`, in at most `room`. Return its width."""
        words = "".join(c if c.isprintable() else " " for c in str(text))
        if size * width_of(words, face) > room:
            size = max(room / width_of(words, face), size * _SMALLEST)
        size = max(size, self.least)
        while len(words) > 1 and size * width_of(words, face) > room + 0.01:
            words = words[:-2] + "…"
        if words.strip():
            x, baseline = round(x, 1), round(y + _MIDDLE * size, 1)
            self.shapes.append(Label(x, baseline, words, round(size, 1), colour, face, anchor))
        return size * width_of(words, face)


@functools.lru_cache(1 << 12)  # Most shapes stay from one frame to the next.
def _rounded(points: tuple[Point, ...]) -> tuple[Point, ...]:
    return tuple((round(x, 1), round(y, 1)) for x, y in points)
