"""The mountain. A space is its name, such as "c4"."""

COLUMNS, ROWS = "abcdefghi", "123456789"
SPACES = [column + row for row in ROWS for column in COLUMNS]  # In reading order.
TOP = "e5"
DIRECTIONS = {"north": (0, -1), "west": (-1, 0), "east": (1, 0), "south": (0, 1)}


def place(space):
    return COLUMNS.index(space[0]), ROWS.index(space[1])


def _layer(space):
    x, y = place(space)
    return 1 + min(x, y, 8 - x, 8 - y)


def _steps(one, other):
    (x, y), (u, v) = place(one), place(other)
    return abs(x - u) + abs(y - v)


def _sides(space):
    x, y = place(space)
    return {
        way: COLUMNS[x + dx] + ROWS[y + dy]
        for way, (dx, dy) in DIRECTIONS.items()
        if 0 <= x + dx < 9 and 0 <= y + dy < 9
    }


LAYER = {space: _layer(space) for space in SPACES}
STEPS = {one: {other: _steps(one, other) for other in SPACES} for one in SPACES}
SIDES = {space: _sides(space) for space in SPACES}  # The adjacent space in each direction.
ADJACENT = {one: [other for other in SPACES if STEPS[one][other] == 1] for one in SPACES}
