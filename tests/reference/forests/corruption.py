"""The Corrupted Spirit: its setup, its turn, and how its Seeds move."""

from collections import Counter

from tests.reference.forests import growth
from tests.reference.forests.board import ELEMENTS, straight_line
from tests.reference.forests.table import EVIL, WEATHER, GameOver, Tree
from tests.reference.forests.treetops import take_back

PLAYER = 0
MARKERS = 4
TREETOPS = 6


def from_spirit(t, space):
    lake = t.spirits[EVIL]
    return 0 if lake is None else t.board.distance(lake, space)


def closest_first(t, spaces):
    return sorted(spaces, key=lambda space: (from_spirit(t, space), t.board.tiebreaker[space]))


def move_seeds_on(t, space):
    """Move all Seeds of Evil on a space to the next one without a Tree."""
    free = [other for other in t.board.spaces if other != space and other not in t.trees]
    if space in t.seeds[EVIL] and free:
        target = min(closest_first(t, free), key=lambda other: t.board.distance(space, other))
        t.seeds[EVIL] = [target if seed == space else seed for seed in t.seeds[EVIL]]


def set_up(t):
    board = t.board
    t.me.life = 3
    for element in ELEMENTS:
        tiles = [tile for tile in board.tiles if board.element[tile] == element]
        t.seeds[EVIL].append(max(tiles, key=board.from_spirits_board.get) + "3")
    space = min(
        closest_first(t, t.seeds[EVIL]), key=lambda it: straight_line(board.hex[it], board.middle)
    )
    t.trees[space] = Tree(EVIL, corrupted=1)
    move_seeds_on(t, space)
    shuffle_weather(t)


def shuffle_weather(t):
    t.weather_deck = Counter(t.setup["weather_deck"])
    t.weather = t.draw("weather_shown", ELEMENTS, t.weather_deck)


def take_turn(t):
    flipped, t.weather = t.weather, t.draw("weather_shown", WEATHER, t.weather_deck)
    remained = move(t)
    returned = drain(t, remained)
    action = {"rain": sprout, "snow": decay, "sun": thrive, "wind": spread}[flipped]
    returned += action(t)
    yield from take_back(t, returned)
    if t.weather == "storm":
        t.saw("weather: storm")
        shuffle_weather(t)


def move(t):
    """Follow the weather, and say whether that left the Corrupted Spirit where it was."""
    lakes = [lake for lake in t.free_lakes(EVIL) if t.element(lake) == t.weather]
    if t.spirits[EVIL] in lakes and not t.setup["own_lake_empty"]:
        lakes.remove(t.spirits[EVIL])
        if lakes:
            t.saw("solo: the Corrupted Spirit must leave its own Lake")
        else:
            t.saw("solo: the Corrupted Spirit has only its own Lake, and remains")
    if not lakes:
        if t.weather != "storm":
            t.saw("solo: no tile matches the weather")
        return True

    def covered(tile):
        used = {*t.trees, *t.seeds[PLAYER], *t.seeds[EVIL]}
        return len(used.intersection(t.board.spaces_of(tile)))

    before = t.spirits[EVIL]
    t.spirits[EVIL] = min(lakes, key=lambda tile: (-covered(tile), t.board.tiebreaker[tile]))
    if t.spirits[EVIL] == before:
        t.saw("solo: the Corrupted Spirit picks its own Lake")
    return t.spirits[EVIL] == before


def drain(t, remained):
    """Take Land Energy. Like each action below, it returns how many own Treetops came back."""
    tile = t.spirits[EVIL]
    if tile is None or t.is_corrupted(tile):
        return 0
    owners = [t.trees[space].owner for space in t.board.spaces_of(tile) if space in t.trees]
    outnumbered = owners.count(EVIL) > owners.count(PLAYER)
    if remained and outnumbered:
        t.saw("solo: both causes of draining")
    elif remained:
        t.saw("solo: draining by remaining")
    elif outnumbered:
        t.saw("solo: draining by Corrupted Trees")
    loss = remained + outnumbered if t.setup["drain_stacks"] else remained or outnumbered
    t.energy[tile] = max(0, t.energy[tile] - loss)
    return corrupt(t, tile) if t.is_corrupted(tile) else 0


def markers(t):
    return sum(map(t.is_corrupted, t.board.tiles))


def corrupt(t, tile):
    t.seeds[PLAYER] = [space for space in t.seeds[PLAYER] if space[0] != tile]
    lost = [space for space in t.trees_of(PLAYER) if space[0] == tile]
    if lost:
        t.saw("solo: corruption removes a Healthy Tree")
    returned = sum(t.trees.pop(space).treetops for space in lost)
    if markers(t) == MARKERS:
        t.ending = "corruption"
        raise GameOver
    return returned


def sprout(t):
    t.just_grown = set()
    ready = [space for space in growth.candidates(t, EVIL) if growth.price(t, EVIL, space) == 0]
    if len(ready) < len(growth.candidates(t, EVIL)):
        t.saw("solo: the player's Seed stops a Seed of Evil")
    for space in closest_first(t, ready):
        if t.trees_in_supply(EVIL) == 0:
            t.saw("solo: the Corrupted Spirit runs out of Trees")
            break
        if space in t.seeds[PLAYER]:
            t.saw("solo: Sprout gives the player a Resource")
        growth.grow(t, EVIL, space)
        move_seeds_on(t, space)
        t.saw("weather: sprout")
    return 0


def decay(t):
    targets = closest_first(t, t.trees_of(PLAYER))
    if not targets:
        return 0
    t.saw("weather: decay")
    if t.trees[targets[0]].treetops == 0:
        del t.trees[targets[0]]
        return 0
    t.trees[targets[0]].treetops -= 1
    return 1


def thrive(t):
    return crown_closest(t, EVIL, "thrive")


def spread(t):
    return crown_closest(t, PLAYER, "spread")


def crown_closest(t, owner, action):
    targets = closest_first(t, t.trees_of(owner))
    if not targets:
        return 0
    target, returned = targets[0], 0
    if len(t.bound) + sum(tree.corrupted for tree in t.trees.values()) == TREETOPS:
        donors = [space for space, tree in t.trees.items() if tree.corrupted and space != target]
        if not donors:
            t.saw("solo: no Corrupted Treetop can be had")
            return 0
        furthest = max(closest_first(t, donors), key=lambda space: from_spirit(t, space))
        returned = remove_treetop(t, furthest)
        t.saw("solo: the furthest Corrupted Treetop moves")
    t.trees[target].corrupted += 1
    t.saw(f"weather: {action}")
    return returned


def remove_treetop(t, space):
    """Take off a Corrupted Treetop, and return how many own Treetops came back for it."""
    tree = t.trees[space]
    tree.corrupted -= 1
    if tree.owner == PLAYER and t.is_corrupted(space):
        t.saw("solo: a Tree freed on a corrupted tile is removed")
        return t.trees.pop(space).treetops
    if tree.owner == PLAYER:
        t.saw("solo: a Tree is freed")
    return 0


def seed_the_fallen(t, spaces):
    unmoved = list(t.seeds[EVIL])
    for space in closest_first(t, spaces):
        stacked = [seed for seed in unmoved if unmoved.count(seed) > 1]
        if not unmoved:
            t.saw("solo: no Seed of Evil is left for a fallen Tree")
            return
        seed = min(
            stacked or unmoved, key=lambda it: (t.board.distance(space, it), t.board.tiebreaker[it])
        )
        unmoved.remove(seed)
        t.seeds[EVIL].remove(seed)
        t.seeds[EVIL].append(space)
        if stacked:
            t.saw("solo: a Seed from a stack replaces a fallen Tree")
        else:
            t.saw("solo: the nearest Seed replaces a fallen Tree")
