"""Shapes to pixels, with matplotlib's Agg renderer. It needs no figure, and so no pyplot."""

from __future__ import annotations

import functools
import math
from collections.abc import Iterable

import numpy as np
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.colors import to_rgba
from matplotlib.path import Path
from matplotlib.transforms import Affine2D
from numpy.typing import NDArray

from pangaia_sim.games.pictures.lettering import outline_of, width_of
from pangaia_sim.games.pictures.shapes import Box, Label, Shape, Stroke

_SHIFT = {"start": 0.0, "middle": 0.5, "end": 1.0}
_BULGE = 4 * (math.sqrt(2) - 1) / 3  # Makes a Bezier curve a quarter of a circle.


def _box(box: Box) -> Path:
    x, y, width, height, radius, _ = box
    right, bottom, near = x + width, y + height, radius * (1 - _BULGE)
    points = [
        (x + radius, y),
        (right - radius, y), (right - near, y), (right, y + near), (right, y + radius),
        (right, bottom - radius), (right, bottom - near), (right - near, bottom),
        (right - radius, bottom),
        (x + radius, bottom), (x + near, bottom), (x, bottom - near), (x, bottom - radius),
        (x, y + radius), (x, y + near), (x + near, y), (x + radius, y),
        (x, y),
    ]  # fmt: skip
    return Path(points, [Path.MOVETO, *[Path.LINETO, *[Path.CURVE4] * 3] * 4, Path.CLOSEPOLY])


@functools.lru_cache(maxsize=4096)
def _traced(shape: Shape) -> tuple[Path, Stroke]:
    if isinstance(shape, Label):
        outline = outline_of(shape.text, shape.face)
        left = shape.x - _SHIFT[shape.anchor] * shape.size * width_of(shape.text, shape.face)
        points = np.multiply(outline.vertices, shape.size) + np.array((left, shape.baseline))
        path, stroke = Path(points, outline.codes), Stroke(shape.colour, "", 0)
    elif isinstance(shape, Box):
        path, stroke = _box(shape), shape.stroke
    else:
        ends = shape.points[:1] * shape.closed
        path, stroke = Path(shape.points + ends, closed=shape.closed), shape.stroke
    path.should_simplify = False
    return path, stroke


def paint(shapes: Iterable[Shape], width: int, height: int, scale: float) -> NDArray[np.uint8]:
    """Return rows of RGB pixels, `scale` times the given size."""
    columns, rows = round(width * scale), round(height * scale)
    renderer = RendererAgg(columns, rows, 72)
    flip = Affine2D().scale(columns / width, -rows / height).translate(0, rows).frozen()
    pen = renderer.new_gc()
    pen.set_snap(False)
    pen.set_joinstyle("round")
    pen.set_capstyle("round")
    for shape in shapes:
        path, stroke = _traced(shape)
        pen.set_linewidth(stroke.width * scale if stroke.line else 0)
        if stroke.line:
            pen.set_foreground(to_rgba(stroke.line), isRGBA=True)
        renderer.draw_path(pen, path, flip, to_rgba(stroke.fill) if stroke.fill else None)
    rgba = np.asarray(renderer.buffer_rgba())
    return np.stack([rgba[..., channel] for channel in range(3)], axis=-1)
