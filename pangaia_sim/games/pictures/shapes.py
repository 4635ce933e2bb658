"""What pictures are made of. Lengths are in pixels, from the top left; "" is no colour."""

from __future__ import annotations

import html
from typing import Literal, NamedTuple, TypeAlias

Point: TypeAlias = tuple[float, float]
Anchor: TypeAlias = Literal["start", "middle", "end"]
Face: TypeAlias = Literal["plain", "bold", "mono"]


class Stroke(NamedTuple):
    fill: str
    line: str
    width: float

    def svg(self) -> str:
        line = f' stroke="{self.line}" stroke-width="{self.width:g}"' if self.line else ""
        return f'fill="{self.fill or "none"}"{line}'


class Box(NamedTuple):
    """A rectangle with round corners, and so also a disc."""

    x: float
    y: float
    width: float
    height: float
    radius: float
    stroke: Stroke

    def svg(self) -> str:
        place = f'x="{self.x:g}" y="{self.y:g}" width="{self.width:g}" height="{self.height:g}"'
        return f'<rect {place} rx="{self.radius:g}" {self.stroke.svg()}/>'


class Outline(NamedTuple):
    points: tuple[Point, ...]
    closed: bool
    stroke: Stroke

    def svg(self) -> str:
        points = " ".join(f"{x:g},{y:g}" for x, y in self.points)
        return f'<path d="M{points}{"z" if self.closed else ""}" {self.stroke.svg()}/>'


class Label(NamedTuple):
    """One line of text, which is never read as markup."""

    x: float
    baseline: float
    text: str
    size: float
    colour: str
    face: Face
    anchor: Anchor

    def svg(self) -> str:
        anchor = "" if self.anchor == "start" else f' text-anchor="{self.anchor}"'
        style = _FACES[self.face] + anchor
        place = f'x="{self.x:g}" y="{self.baseline:g}" font-size="{self.size:g}"'
        return f'<text {place} fill="{self.colour}"{style}>{html.escape(self.text)}</text>'


class Area(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.x + self.width

    @property
    def bottom(self) -> float:
        return self.y + self.height

    def grown(self, by: float) -> Area:
        return Area(self.x - by, self.y - by, self.width + 2 * by, self.height + 2 * by)


class Spot(NamedTuple):
    """A part of a picture that stands for some actions, by name, whether legal or not."""

    points: tuple[Point, ...]
    actions: tuple[str, ...]
    on_map: bool  # A space is one of many. The actions of a card or a slot get buttons too.
    meaning: str  # What it is, for a player who points at it.


Shape: TypeAlias = Box | Outline | Label
_FACES = {
    "plain": "",
    "bold": ' font-weight="bold"',
    "mono": ' font-family="DejaVu Sans Mono,Menlo,Consolas,monospace" xml:space="preserve"',
}
