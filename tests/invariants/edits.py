"""Hypothesis strategies that spoil valid data a little, as a person's editing would."""

import copy

from hypothesis import strategies as st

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


def look_alikes(word, words):
    """Words of about the same length are often of the same kind: spaces, cards or phases."""
    return [other for other in words if abs(len(other) - len(word)) <= len(word) // 3] or [word]


def replacement(value, words):
    if isinstance(value, bool):
        return st.just(not value)
    if isinstance(value, int):
        return st.sampled_from([value - 1, value + 1]) | st.sampled_from(EDGES)
    if isinstance(value, str):
        return st.sampled_from(look_alikes(value, words))
    if value is None:
        return st.sampled_from(words)
    return st.just(type(value)())


@st.composite
def edited(draw, data, others=()):
    """`data` with a few values changed, removed, repeated, or taken from one of `others`."""
    words, data = words_in(data, *others), copy.deepcopy(data)
    # A seeded generator spreads the edits evenly, where Hypothesis would favour the first keys.
    rng = draw(st.randoms(use_true_random=True))
    for _ in range(rng.choice([1, 1, 1, 2, 3])):
        if not data:
            break
        key = rng.choice(list(data))
        box, key = rng.choice([(data, key), *places(data[key])])
        how = rng.choice(["change"] * 6 + ["remove", "repeat", "borrow", "junk"])
        namesakes = [them[key] for other in others for them, name in places(other) if name == key]
        if how == "remove":
            del box[key]
        elif how == "repeat" and isinstance(box, list):
            box.append(copy.deepcopy(box[key]))
        elif how == "repeat":
            box[rng.choice(look_alikes(key, words))] = copy.deepcopy(box[key])
        elif how == "borrow" and namesakes:
            box[key] = copy.deepcopy(rng.choice(namesakes))
        else:
            box[key] = draw(JUNK if how == "junk" else replacement(box[key], words))
    return data


@st.composite
def redrawn(draw, lines):
    """A map's drawing with a few hexes or rows changed."""
    rows = [line.split() for line in lines]
    hexes = st.sampled_from(sorted({word for row in rows for word in row} | {".", "q:sun", "a:"}))
    for _ in range(draw(st.integers(0, 3))):
        row = draw(st.sampled_from(rows))
        at = draw(st.integers(0, len(row)))
        how = draw(st.sampled_from(["insert", "replace", "remove", "shift", "flip", "gap", "junk"]))
        if how == "shift":
            rows = [["."] * at * at + row for row in rows]
        elif how == "flip":
            rows.reverse()
        elif how == "gap":
            rows[at:at] = [["."], ["."]]
        else:
            new = {"remove": [], "junk": [draw(st.text(max_size=6))]}.get(how, [draw(hexes)])
            row[at : at + (how != "insert")] = new
    return draw(st.sampled_from(["\n", "\r\n"])).join(" ".join(row) for row in rows)
