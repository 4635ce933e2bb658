"""What all games' pictures share: the banner, seats' tokens and panels, and small figures."""

from __future__ import annotations

import functools
import math
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from pangaia_sim.core.labels import ORDINALS, seat_name, the_seat
from pangaia_sim.core.wording import listed
from pangaia_sim.games.pictures.lettering import width_of
from pangaia_sim.games.pictures.palette import (
    FOREST,
    GOLD,
    INK,
    MUTED,
    PANEL,
    PAPER,
    RULE,
    SEATS,
    SHADE,
    WHITE,
    blend,
    ink_on,
)
from pangaia_sim.games.pictures.panes import Card, Pane, Row
from pangaia_sim.games.pictures.picture import WIDTH, Picture
from pangaia_sim.games.pictures.shapes import Area, Point

if TYPE_CHECKING:
    from pangaia_sim.core.state import State

BANNER = 48
MARGIN = 14
LINE = 22  # The height of a line of cards.
# By seat: the corners of its token, how far it is turned, and its size beside a disc's.
_TOKENS = ((0, 0, 1), (4, 45, 1.25), (4, 0, 1.3), (5, 0, 1.15), (6, 30, 1.12), (3, 0, 1.5))


@functools.lru_cache(1 << 12)
def regular(x: float, y: float, radius: float, corners: int, turn: float = 0) -> tuple[Point, ...]:
    """A regular polygon with a corner on top, turned clockwise by `turn` degrees."""
    angles = (math.radians(turn + 360 * corner / corners) for corner in range(corners))
    return tuple((x + radius * math.sin(angle), y - radius * math.cos(angle)) for angle in angles)


def star(x: float, y: float, radius: float, rays: int = 5, waist: float = 0.45) -> list[Point]:
    tips, dips = regular(x, y, radius, rays), regular(x, y, radius * waist, rays, 180 / rays)
    return [point for pair in zip(tips, dips, strict=True) for point in pair]


def placed(x: float, y: float, size: float, figure: Iterable[Point]) -> list[Point]:
    """A figure that is given around the origin at size 1."""
    return [(x + size * across, y + size * down) for across, down in figure]


def token(p: Picture, x: float, y: float, radius: float, seat: int, label: object = "") -> None:
    """A seat's own shape, in its colour."""
    corners, turn, size = _TOKENS[seat]
    if corners:
        p.polygon(regular(x, y, radius * size, corners, turn), SEATS[seat], INK)
    else:
        p.disc(x, y, radius, SEATS[seat], INK)
    p.text(x, y, label, 1.3 * radius, ink_on(SEATS[seat]), "bold", "middle")


def banner(state: State, stage: str, seat: int | None) -> Picture:
    """Start a picture with the game's title, its stage, and who is to move or has won."""
    p = Picture()
    p.stage = stage
    p.box(0, 0, WIDTH, BANNER, FOREST, radius=0)
    middle, faint = BANNER / 2, blend(PAPER, FOREST, 0.2)
    x = MARGIN + 4 + p.text(MARGIN + 4, middle, state.game.rules.title, 20, WHITE, "bold")
    edge = WIDTH - MARGIN - 4
    right = edge - p.text(edge, middle, standing(state), 16, WHITE, "bold", "end")
    view = "" if seat is None or state.game.players == 1 else f" · as {the_seat(seat)} sees it"
    p.text(x + 20, middle + 1, stage + view, 14, faint, room=right - x - 40)
    return p


def standing(state: State) -> str:
    if not state.over:
        return f"{seat_name(state.player).capitalize()} to move"
    winners = [ORDINALS[seat] for seat, share in enumerate(state.wins()) if share]
    if state.game.cooperative or not winners:
        return "The game is won" if winners else "The game is lost"
    return f"The {listed(winners)} {'seat wins' if len(winners) == 1 else 'seats share the win'}"


def panel(p: Picture, area: Area, title: str = "") -> None:
    p.panes.append(Pane(title))
    p.box(*area, PANEL, RULE, radius=9)
    p.text(area.x + 12, area.y + 16, title, 12, MUTED, "bold", room=area.width - 24)


def seat_panel(p: Picture, area: Area, state: State, seat: int, note: str = "") -> None:
    """A seat's panel, framed when it is to move. Its heading has room for a score on the right."""
    moving = seat == state.player and not state.over
    frame = blend(SEATS[seat], INK, 0.15) if moving else RULE
    name = seat_name(seat).capitalize()
    p.panes.append(Pane(name, note, seat))
    p.box(*area, PANEL, frame, 3 if moving else 1, radius=9)
    token(p, area.x + 21, area.y + 19, 10, seat)
    x = area.x + 40 + p.text(area.x + 40, area.y + 19, name, 15, face="bold")
    if state.over and state.wins()[seat] and not state.game.cooperative:
        p.polygon(star(x + 16, area.y + 19, 10), GOLD, INK)
        x += 24
    reserved = 12 if state.game.cooperative and state.game.players > 1 else 100
    p.text(x + 10, area.y + 20, note, 12, MUTED, room=area.right - x - 10 - reserved)


def score(p: Picture, area: Area, points: int, extra: int = 0) -> None:
    """A score, and how much of it a house rule has given."""
    p.panes[-1].score = int(points)
    width = p.text(area.right - 12, area.y + 19, points, 20, INK, "bold", "end", 54)
    x = area.right - 18 - width
    p.text(x, area.y + (14 if extra else 21), "score", 11, MUTED, anchor="end")
    if extra:
        p.text(x, area.y + 26, f"{extra} extra", 11, MUTED, anchor="end")


def chip(p: Picture, x: float, y: float, text: str, fill: str, room: float = 200) -> float:
    """A few words on a small card whose left edge is at `x`. Return its width."""
    width = min(11 * width_of(text, "plain") + 12, room)
    p.box(x, y - 9.5, width, 19, fill, blend(fill, INK, 0.3), radius=4)
    p.text(x + width / 2, y, text, 11, ink_on(fill), anchor="middle", room=width - 6)
    return width


def row(
    p: Picture, area: Area, heading: str, cards: Sequence[Card] = (), fill: str = SHADE
) -> None:
    """A heading and its cards, of which a picture shows what fits in `area`, and a page all."""
    p.panes[-1].rows.append(Row(heading, cards))
    if area.height < LINE:
        return
    x, y = area.x, area.y + LINE / 2
    x += p.text(x, y, heading, 12, MUTED, "bold", room=area.width) + 8
    if any(card.meaning for card in cards) and LINE * (len(cards) + 1) <= area.height:
        for line, card in enumerate(cards, 1):
            width = chip(p, area.x, y + LINE * line, card.name, fill, 150) + 8
            p.text(
                area.x + width, y + LINE * line, card.meaning, 11, MUTED, room=area.width - width
            )
        return
    for index, card in enumerate(cards):
        width, left = 11 * width_of(card.name, "plain") + 12, len(cards) - index
        is_last_line = y + 1.5 * LINE > area.bottom
        if x + width + (26 if is_last_line and left > 1 else 0) > area.right:
            if is_last_line:
                p.text(x, y, f"+{left}", 11, MUTED, "bold")
                return
            x, y = area.x, y + LINE
        x += chip(p, x, y, card.name, fill, area.width) + 4


def stacked(cards: Iterable[Card]) -> list[Card]:
    """Each kind once, with the number of its copies."""
    copies = Counter(cards).items()
    return [card._replace(name=f"{n} {card.name}") if n > 1 else card for card, n in copies]


def wrapped(text: str, size: float, room: float) -> list[str]:
    """Break text between words into lines that fit."""
    lines: list[str] = []
    for word in text.split():
        if lines and size * width_of(f"{lines[-1]} {word}", "plain") <= room:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines
