"""The Rules of Growth."""

from tests.reference.forests.table import EVIL, Tree


def support(t, owner, space):
    """The Trees beside a space that count for an owner in a tie. A Spirit counts as one."""
    trees = sum(
        t.trees[other].owner == owner and other not in t.just_grown
        for other in t.trees_beside(space)
    )
    lake = t.spirits[owner]
    return trees + (lake is not None and space in t.board.beside[lake])


def rivals(t, owner, space):
    """The other owners with the most Seeds on a space, and how many Seeds that is."""
    others = {other: t.seeds[other].count(space) for other in t.owners if other != owner}
    most = max(others.values())
    return [other for other, seeds in others.items() if seeds == most], most


def price(t, owner, space):
    """The Life that it takes to grow an owner's Seed on a space."""
    mine = t.seeds[owner].count(space)
    strongest, theirs = rivals(t, owner, space)
    if mine > theirs:
        return 0
    favourable = all(support(t, owner, space) > support(t, rival, space) for rival in strongest)
    return theirs - mine + (0 if favourable else 1)


def candidates(t, owner):
    """The spaces where an owner's Seed could become a Tree, rivals aside."""
    if t.trees_in_supply(owner) == 0:
        return []
    return sorted(set(t.seeds[owner]) - set(t.trees))


def begin_phase(t):
    t.old_seeds = list(t.seeds[t.player])
    t.sown, t.just_grown = set(t.old_seeds), set()


def growable(t, life):
    paid = [s for s in candidates(t, t.player) if s in t.sown and price(t, t.player, s) <= life]
    if t.setup["fresh_seeds_grow"]:
        return paid
    if any(space not in t.old_seeds for space in paid):
        t.saw("growth: a fresh Seed in an old one's place may not grow")
    return [space for space in paid if space in t.old_seeds]


def grow(t, owner, space, resources=True):
    """Make a Tree. The players take their Seeds back; Seeds of Evil wait to be moved on."""
    t.trees[space] = Tree(owner)
    t.just_grown.add(space)
    t.old_seeds = [other for other in t.old_seeds if other != space]
    for number, seat in enumerate(t.seats):
        if space in t.seeds[number]:
            t.seeds[number] = [other for other in t.seeds[number] if other != space]
            if resources:
                seat.resources[t.element(space)] += 1
                if number != owner and owner != EVIL:
                    t.saw("growth: a rival gains a Resource")


def grow_own_seed(t, space, resources=True):
    cost = price(t, t.player, space)
    strongest, theirs = rivals(t, t.player, space)
    mine = t.seeds[t.player].count(space)
    if theirs == 0:
        t.saw("growth: alone")
    elif mine > theirs:
        t.saw("growth: by majority")
    elif cost == 0:
        t.saw("growth: by a favourable tie")
    elif mine == theirs:
        t.saw("growth: paying to break a tie")
    elif cost == theirs - mine:
        t.saw("growth: paying to reach a favourable tie")
    else:
        t.saw("growth: paying to reach a majority")
    if theirs and len(strongest) > 1:
        t.saw("growth: against several rivals")
    if space not in t.old_seeds:
        t.saw("former rules: a fresh Seed grows in an old one's place")
    t.me.life -= cost
    grow(t, t.player, space, resources)
