"""The Trees that fulfil a Ritual, and the Life that they give."""

from tests.reference.forests.board import connected
from tests.reference.forests.table import EVIL


def own_trees_on(t, seat, element):
    return [space for space in t.trees_of(seat) if t.element(space) == element]


def other_ends(t, seat, card, start):
    ends = [space for space in own_trees_on(t, seat, card.split()[2]) if space != start]
    forest = connected(start, t.trees_beside) if ends else {}
    return [space for space in ends if space in forest]


def is_peak(t, space):
    level = t.trees[space].level
    highest = all(t.trees[other].level < level for other in t.trees_beside(space))
    if highest and level < t.setup["min_peak_level"]:
        t.saw("house rules: too low for a Peak")
        return False
    return highest


def anchors(t, seat, card):
    """The Trees where a card can start: a Star's centre, a Peak, or a Trail's first end."""
    if card is None:
        return []
    kind, element, *_ = card.split()
    trees = own_trees_on(t, seat, element)
    if kind == "star":
        return [space for space in trees if t.trees_beside(space)]
    if kind == "peak":
        return [space for space in trees if is_peak(t, space)]
    return [space for space in trees if other_ends(t, seat, card, space)]


def shortest_paths(t, start, end):
    """Every shortest path of Trees, as a list of spaces with both ends."""
    to_end = connected(end, t.trees_beside)
    paths = [[start]]
    for left in reversed(range(to_end[start])):
        paths = [
            [*path, step]
            for path in paths
            for step in t.trees_beside(path[-1])
            if to_end[step] == left
        ]
    return paths


def size(t, seat, card, spaces):
    """A Peak's level, or how many Trees of a Trail or Star score."""
    if card.startswith("peak"):
        return t.trees[spaces[0]].level
    trees = [t.trees[space] for space in spaces]
    return sum(tree.owner == seat or (tree.owner != EVIL and tree.level == 1) for tree in trees)


def worth(t, seat, card, spaces):
    scores = t.setup["ritual_scores"][card.split()[0]]
    life = scores["each"] * size(t, seat, card, spaces) + scores["plus"]
    if life < 1:
        t.saw("house rules: a Ritual gives at least 1")
    if life > 40:
        t.saw("house rules: a Ritual gives at most 40")
    return min(max(life, 1), 40)


def every_choice(t, seat, card):
    """Each set of Trees that a card could be played with."""
    for anchor in anchors(t, seat, card):
        if card.startswith("peak"):
            yield [anchor]
        elif card.startswith("star"):
            yield [anchor, *t.trees_beside(anchor)]
        else:
            for end in other_ends(t, seat, card, anchor):
                yield from shortest_paths(t, anchor, end)
