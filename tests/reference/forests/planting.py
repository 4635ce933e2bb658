"""Planting Seeds. Whatever asks a player yields (phase, actions), and is sent the choice."""

from tests.reference.forests.table import offer


def plantable(t, spaces):
    return [
        space
        for space in spaces
        if not t.is_corrupted(space) and (t.setup["plant_under_trees"] or space not in t.trees)
    ]


class Planting:
    """One planting, in which each Seed is placed once at most."""

    def __init__(self, t):
        self.t = t
        self.placed = []

    def sources(self):
        t = self.t
        unmoved = list(t.seeds[t.player])
        for space in self.placed:
            unmoved.remove(space)
        return unmoved + ["supply"] * t.seeds_in_supply(t.player)

    def targets(self, spaces):
        return plantable(self.t, spaces) if self.sources() else []

    def lift(self, space):
        """Take a Seed off a space. The player spares an old one, which may grow, if they can."""
        t = self.t
        if self.sources().count(space) == t.old_seeds.count(space):
            t.old_seeds.remove(space)
            if space in t.old_seeds:
                t.saw("planting: one of two old Seeds moves")
        elif space in t.old_seeds:
            t.saw("planting: a fresh Seed moves, and an old one stays")
        t.seeds[t.player].remove(space)

    def place(self, space):
        t = self.t
        _, source = yield "source", offer("seed", self.sources())
        if source != "supply":
            self.lift(source)
            t.saw("planting: a Seed moves")
        if source == space:
            t.saw("planting: a Seed goes back on its own space")
        if space in t.trees:
            t.saw("planting: under a Tree")
        t.seeds[t.player].append(space)
        self.placed.append(space)


def plant(t, spaces, most, one_space=False, one_each=False):
    """An optional planting of up to `most` Seeds."""
    planting = Planting(t)
    while len(planting.placed) < most and planting.targets(spaces):
        verb, space = yield "plant", [*offer("plant", planting.targets(spaces)), "done"]
        if verb == "done":
            return
        yield from planting.place(space)
        if one_space:
            spaces = [space]
        if one_each:
            spaces = [other for other in spaces if other != space]
