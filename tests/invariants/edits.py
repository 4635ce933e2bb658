"""Hypothesis strategies that spoil valid data a little, as a person's editing would.

A seeded generator places the edits evenly, where Hypothesis would favour the first keys.
"""

import copy
import functools
import re

from hypothesis import strategies as st

from tests.reference.forests.board import steps_between

# The edges of setup keys' ranges, and of the integers that records hold.
EDGES = [-1, 0, 1, 2, 3, 4, 5, 6, 8, 10, 12, 20, 24, 44, 50, 99, 100, 127, 128, 200, 255, 256]
EDGES += [999, 1000, 9999, 10_000, 30_000, 32_767, 32_768, 10**5, 10**6, 2**31 - 1, 2**31, 2**63]
JUNK = st.one_of(
    st.sampled_from(
        [None, True, False, 1.0, 0.5, float("nan"), "", " ", "1", [], {}, [[]], [None]]
    ),
    st.text(max_size=6),
).map(copy.deepcopy)


def places(data):
    """Every (container, key) inside some plain data."""
    keys = data if isinstance(data, dict) else range(len(data)) if isinstance(data, list) else ()
    for key in keys:
        yield data, key
        yield from places(data[key])


def words_in(*documents):
    found = {
        it for data in documents for box, key in places(data) for it in [key] if isinstance(it, str)
    }
    found |= {
        box[key] for data in documents for box, key in places(data) if isinstance(box[key], str)
    }
    return sorted(found)


@functools.cache
def shape(word):
    """What tells a space ("a0") from a tile ("a"), a phase ("w") and a card ("w w")."""
    if len(word) == 1:
        return "a"
    return re.sub(r"\w+", lambda it: "w" if it[0].isalpha() else "a0", word.replace("_", ""))


def look_alikes(word, words):
    return [other for other in words if other != word and shape(other) == shape(word)] or [word]


def replacement(value, words, rng):
    if isinstance(value, bool):
        return not value
    if isinstance(value, int):
        return rng.choice([value - 1, value + 1, value + 1, rng.choice(EDGES), rng.choice(EDGES)])
    if isinstance(value, str):
        return rng.choice(look_alikes(value, words))
    if value is None:
        return rng.choice(words)
    if isinstance(value, list) and len(value) > 1:
        return rng.sample(value, rng.choice([0, len(value), len(value)]))
    return type(value)()


def any_place(box, rng):
    """The containers that lead to a place, and its key. Long lists do not take all the edits."""
    keys = list(box) if isinstance(box, dict) else range(len(box))
    (key,) = rng.choices(keys, [len([key, *places(box[key])]) ** 0.4 for key in keys])
    if isinstance(box[key], dict | list) and box[key] and rng.random() < 0.85:
        return box, *any_place(box[key], rng)
    return box, key


@st.composite
def edited(draw, data, rng, others=()):
    """`data` with a value or two changed, moved, removed, repeated, or taken from `others`."""
    words, data = words_in(data, *others), copy.deepcopy(data)
    for _ in range(rng.choice([1, 1, 1, 1, 2])):
        if not data:
            break
        *_, outer, box, key = None, *any_place(data, rng)
        how = rng.choice(["change"] * 6 + ["remove", "repeat", "move", "borrow", "junk"])
        if how == "remove":
            del box[key]
        elif isinstance(box, list) and isinstance(outer, dict) and rng.random() < 0.3:
            piles = [pile for pile in outer.values() if isinstance(pile, list)]
            rng.choice(piles).append(box.pop(key))
        elif how in ("repeat", "move"):
            value = copy.deepcopy(box[key]) if how == "repeat" else box.pop(key)
            if isinstance(box, list):
                box.append(value)
            else:
                box[rng.choice(look_alikes(key, words))] = value
        elif how == "borrow":
            namesakes = [them[key] for them, name in places(list(others)) if name == key]
            box[key] = copy.deepcopy(rng.choice(namesakes or [box[key]]))
        else:
            box[key] = draw(JUNK) if how == "junk" else replacement(box[key], words, rng)
    return data


def exchanged(rows, how, one, other):
    """Two tiles exchange their elements or their letters, or the first lies the other way round."""
    cells = [(y, x) for y, row in enumerate(rows) for x in range(len(row))]
    land = {word[0]: word[2:] for row in rows for word in row if word[2:] not in ("", "lake")}
    if how == "turn":
        tile = [(y, x) for y, x in cells if rows[y][x][0] == one]
        lake = next(cell for cell in tile if rows[cell[0]][cell[1]].endswith("lake"))
        tip = max(tile, key=lambda cell: steps_between(hex_at(*lake), hex_at(*cell)))
        rows[lake[0]][lake[1]], rows[tip[0]][tip[1]] = f"{one}:{land[one]}", f"{one}:lake"
        return
    for y, x in cells:
        letter, _, kind = rows[y][x].partition(":")
        partner = {one: other, other: one}.get(letter)
        if partner and how == "letters":
            rows[y][x] = f"{partner}:{kind}"
        elif partner and kind != "lake":
            rows[y][x] = f"{letter}:{land[partner]}"


def hex_at(row, column):
    return 2 * column + row % 2, row


@st.composite
def redrawn(draw, drawing, rng):
    """A valid map's drawing with a few of its tiles, hexes or rows changed."""
    rows = [line.split() for line in drawing.casefold().splitlines()]
    words = sorted({word for row in rows for word in row})
    if rng.random() < 0.5:
        tiles = rng.sample(sorted({word[0] for word in words} - {"."}), 2)
        exchanged(rows, rng.choice(["turn", "turn", "elements", "letters"]), *tiles)
    for _ in range(rng.choice([0, 0, 1, 2])):
        row = rng.choice(rows)
        at = rng.randint(0, len(row))
        how = rng.choice(["insert", "replace", "remove", "shift", "flip", "gap", "junk"])
        if how == "shift":
            rows = [["."] * at * at + row for row in rows]
        elif how == "flip":
            rows.reverse()
        elif how == "gap":
            rows[at:at] = [["."], ["."]]
        else:
            usual = [rng.choice([*words, ".", "q:sun", "a:"])]
            new = {"remove": [], "junk": [draw(st.text(max_size=6))]}.get(how, usual)
            row[at : at + (how != "insert")] = new
    return rng.choice(["\n", "\r\n"]).join(" ".join(row) for row in rows)
