"""The board and its links, to and from plain data."""

from __future__ import annotations

from pangaia_sim.core.errors import PositionError, lookup, shown
from pangaia_sim.core.labels import the_seat
from pangaia_sim.core.positions import require
from pangaia_sim.games.gods.rules.board import (
    DISTANCE,
    NAMES,
    NOWHERE,
    SIDE,
    SPACES,
    TOP,
    neighbours,
    space_set,
)
from pangaia_sim.games.gods.setup import SEATS
from pangaia_sim.games.gods.state import EDGE, FREE, WALLED, Position, Table

MARKS = "0123.#"  # By what a space holds: a seat, FREE or WALLED.
_NUMBERS = {name: space for space, name in enumerate(NAMES)} | {"top": TOP, "the top": TOP}


def space_number(name: str) -> int:
    return _NUMBERS[name if name in _NUMBERS else lookup(name, _NUMBERS, "space", PositionError)]


def write_board(s: Position) -> list[str]:
    marks = "".join(MARKS[content] for content in s.spaces[:SPACES])
    return [marks[first : first + SIDE] for first in range(0, SPACES, SIDE)]


def _contents(rows: list[str], players: int) -> list[int]:
    require(len(rows) == SIDE, f"the board needs {SIDE} rows, not {len(rows)}")
    contents = []
    for number, row in enumerate(rows, 1):
        marks = "".join(row.split())
        require(len(marks) == SIDE, f"row {number} of the board needs {SIDE} spaces: {shown(row)}")
        for mark in marks:
            if mark not in MARKS[:players] + MARKS[SEATS:]:
                require(
                    False, f"{mark!r} in row {number} is not '.', '#' or a seat below {players}"
                )
            contents.append(MARKS.index(mark))
    return contents


def read_board(s: Position, t: Table, rows: list[str] | None) -> None:
    corners = t.corner[: s.players]
    if rows is None:
        contents = [corners.index(space) if space in corners else FREE for space in range(SPACES)]
    else:
        contents = _contents(rows, s.players)
    require(contents[TOP] != WALLED, "the top cannot have a wall")
    s.spaces[:] = [*contents, EDGE]
    s.free[:] = space_set(space for space in range(SPACES) if contents[space] == FREE)
    for seat, corner in enumerate(corners):
        require(contents[corner] == seat, f"{the_seat(seat)} must own its corner, {NAMES[corner]}")
        land = [space for space in range(SPACES) if contents[space] == seat]
        s.territory[seat] = len(land)
        s.border[seat][:] = space_set(near for at in land if at != TOP for near in neighbours(at))


def read_links(s: Position, t: Table, written: dict[str, str | None]) -> None:
    corners = t.corner[: s.players]
    links = dict.fromkeys(corners, NOWHERE)
    for name, target in written.items():
        space, link = space_number(name), NOWHERE if target is None else space_number(target)
        if space in corners:
            require(link == NOWHERE, f"the corner {NAMES[space]} cannot have a link")
        else:
            require(space not in links, f"the link of {NAMES[space]} is given twice")
            _check_link(s, t, space, link)
        links[space] = link
    _lead_home(s, links)
    if s.spaces[TOP] < SEATS and TOP not in links:
        own = [space for space in neighbours(TOP) if s.spaces[space] == s.spaces[TOP]]
        links[TOP] = own[0] if own else corners[s.spaces[TOP]]
    s.link[:] = [links.get(space, NOWHERE) for space in range(SPACES)]


def _check_link(s: Position, t: Table, space: int, link: int) -> None:
    name, owner = NAMES[space], s.spaces[space]
    require(owner < SEATS, f"{name} has a link but no owner")
    if link == NOWHERE:
        from_top = t.house or (DISTANCE[TOP, space] == 1 and s.spaces[TOP] < SEATS)
        require(
            from_top, f"{name} needs a link: only a holder's claim next to the top can lack one"
        )
        return
    require(s.spaces[link] == owner, f"{name} links to {NAMES[link]}, which is not its owner's")
    require(link != TOP, f"{name} links to the top, which no space can")
    adjacent = t.house or space == TOP or DISTANCE[space, link] == 1
    require(adjacent, f"{name} links to {NAMES[link]}, which is not adjacent")


def _lead_home(s: Position, links: dict[int, int]) -> None:
    """Give the spaces below the top their missing links, and check that every way ends."""
    reached = [space for space, link in links.items() if link == NOWHERE]
    for space in reached:  # The list grows, outward from the ends of the ways.
        for other in neighbours(space):
            same_land = other != TOP and s.spaces[other] == s.spaces[space]
            if same_land and links.setdefault(other, space) == space:
                reached.append(other)
        # House rules can link a space to a distant one.
        far = (at for at, link in links.items() if link == space and DISTANCE[at, space] > 1)
        reached += [at for at in far if at != TOP]
    for space in sorted(set(range(SPACES)) - {TOP, *reached}):
        if s.spaces[space] < SEATS:
            require(False, f"{NAMES[space]} has no way back: it is cut off, or its links loop")
