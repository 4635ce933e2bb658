"""The Corrupted Spirit's turn: it moves by the Weather, drains its tile, and acts."""

from __future__ import annotations

from pangaia_sim.core.compiled.bits import bit, count, each, has, lowest
from pangaia_sim.core.compiled.jit import kernel
from pangaia_sim.core.contract import emit
from pangaia_sim.games.forests.names import (
    DECAY,
    EVIL,
    HERO,
    LAKE,
    MARKERS,
    NONE,
    SLOTS,
    SPACES,
    SPREAD,
    SPROUT,
    STORM,
    THRIVE,
    Ending,
    Happening,
    Phase,
    Source,
    Stage,
)
from pangaia_sim.games.forests.rules.board import (
    change_sides,
    put_seeds,
    recall_seeds,
    take_seeds,
    tile_spaces,
    trees_left,
)
from pangaia_sim.games.forests.rules.cards import draw_from
from pangaia_sim.games.forests.rules.decay import decay, remove_tree
from pangaia_sim.games.forests.rules.ending import end_game
from pangaia_sim.games.forests.rules.growth import grow_tree, growable
from pangaia_sim.games.forests.rules.solo.geometry import (
    FAR,
    closest,
    from_board,
    furthest,
    next_space,
)
from pangaia_sim.games.forests.state import Position, Table


@kernel
def shuffle_weather(s: Position, t: Table) -> None:
    """The Storm must not be on top, so it joins the deck once the top card is drawn."""
    for kind in range(STORM):
        s.weather_deck[kind] = t.weather_deck[kind]
    s.weather_deck[STORM] = 0
    emit(s, Happening.SHUFFLED, NONE, 0, 0, 0)
    show_weather(s)
    s.weather_deck[STORM] = t.weather_deck[STORM]


@kernel
def show_weather(s: Position) -> None:
    s.weather = draw_from(s, Source.WEATHER, s.weather_deck)
    emit(s, Happening.WEATHER_SHOWN, NONE, s.weather, 0, 0)


@kernel
def move_seeds(s: Position, origin: int, target: int, amount: int) -> None:
    take_seeds(s, EVIL, origin, amount)
    put_seeds(s, EVIL, target, amount)
    emit(s, Happening.EVIL_SEED_MOVED, NONE, origin, target, amount)


@kernel
def displace(s: Position, t: Table, grown: int) -> None:
    """Move on the Seeds of Evil that lie under new Trees."""
    for space in each(grown & s.seeded[EVIL] & s.forest):
        target = next_space(s, t, space)
        if target != NONE:
            move_seeds(s, space, target, s.seeds[space, EVIL])


@kernel
def destination(s: Position, t: Table, weather: int) -> int:
    """The most covered tile that matches a weather and has an empty Lake, or NONE."""
    covered = s.forest | s.seeded[HERO] | s.seeded[EVIL]
    taken = s.spirits[HERO] | (0 if t.own_lake_empty else s.spirits[EVIL])
    best, most = NONE, 0
    for tile in range(t.tiles):
        if t.element[tile] == weather and s.energy[tile] > 0 and not has(taken, LAKE + tile):
            rank = count(covered & tile_spaces(tile)) * FAR - from_board(t, tile)
            if best == NONE or rank > most:
                best, most = tile, rank
    return best


@kernel
def is_overrun(s: Position, tile: int) -> bool:
    return count(s.trees[EVIL] & tile_spaces(tile)) > count(s.trees[HERO] & tile_spaces(tile))


@kernel
def drain(s: Position, t: Table, tile: int, remained: bool) -> None:
    """A tile loses Land Energy if the Spirit remained, and if Corrupted Trees outnumber Healthy."""
    causes = int(remained) + int(is_overrun(s, tile))
    lost = min(causes, s.energy[tile], 2 if t.drain_stacks else 1)
    if lost > 0:
        s.energy[tile] -= lost
        emit(s, Happening.DRAINED, NONE, tile, s.energy[tile], 0)
        if s.energy[tile] == 0:
            corrupt(s, t, tile)


@kernel
def markers(s: Position) -> int:
    return count(s.corrupted) // 3


@kernel
def corrupt(s: Position, t: Table, tile: int) -> None:
    """An emptied tile gets a marker and loses the player's pieces. Four markers end the game."""
    s.corrupted |= tile_spaces(tile)
    for space in range(3 * tile, 3 * tile + 3):
        recall_seeds(s, HERO, space)
        if has(s.trees[HERO], space):
            remove_tree(s, t, HERO, space)
    if markers(s) == MARKERS:
        end_game(s, Ending.CORRUPTION)


@kernel
def sprout(s: Position, t: Table) -> None:
    """Seeds of Evil grow by the Rules of Growth, the closest first, and move on."""
    ready = growable(s, t, EVIL, t.spaces, 0)
    while ready != 0 and trees_left(s, EVIL) > 0:
        space = closest(s, t, ready)
        ready &= ~bit(space)
        emit(s, Happening.SPROUTED, NONE, space, 0, 0)
        grow_tree(s, t, EVIL, space)
        displace(s, t, bit(space))


@kernel
def blighted(s: Position) -> tuple[int, int]:
    """The Trees with Corrupted Treetops, and how many of those they have in all."""
    spaces = total = 0
    for space in range(SPACES):
        spaces |= (s.blight[space] > 0) << space
        total += s.blight[space]
    return spaces, total


@kernel
def lift_treetop(s: Position, t: Table, space: int) -> None:
    """Take a Corrupted Treetop off a Tree, which the last one leaves to the player again."""
    s.blight[space] -= 1
    s.level[space] -= 1
    if s.blight[space] == 0 and has(s.captive, space):
        change_sides(s, space)
        emit(s, Happening.FREED, HERO, space, not has(s.corrupted, space), 0)
        if has(s.corrupted, space):
            remove_tree(s, t, HERO, space)


@kernel
def blight(s: Position, t: Table, target: int) -> None:
    """Thrive or Spread: put a Corrupted Treetop on a Tree."""
    spaces, on_map = blighted(s)
    in_supply = on_map + count(s.treetops[EVIL]) < SLOTS
    donor = NONE if in_supply else furthest(s, t, spaces & ~bit(target))
    if in_supply or donor != NONE:
        emit(s, Happening.BLIGHTED, NONE, target, donor, 0)
        if donor != NONE:
            lift_treetop(s, t, donor)
        if has(s.trees[HERO], target):
            change_sides(s, target)
        s.blight[target] += 1
        s.level[target] += 1


@kernel
def act(s: Position, t: Table, action: int) -> None:
    """The Action side of a Weather card. All but Sprout go to the closest Tree of their kind."""
    if action == SPROUT:
        sprout(s, t)
    elif action == DECAY and s.trees[HERO] != 0:
        decay(s, t, HERO, closest(s, t, s.trees[HERO]))
    elif action == THRIVE and s.trees[EVIL] != 0:
        blight(s, t, closest(s, t, s.trees[EVIL]))
    elif action == SPREAD and s.trees[HERO] != 0:
        blight(s, t, closest(s, t, s.trees[HERO]))


@kernel
def take_turn(s: Position, t: Table) -> None:
    """Flip the top card. The next one gives the move, and the flipped one the action."""
    action, before = s.weather, s.spirits[EVIL]
    emit(s, Happening.WEATHER_FLIPPED, NONE, action, 0, 0)
    show_weather(s)
    tile = destination(s, t, s.weather)
    if tile != NONE and not has(before, LAKE + tile):
        s.spirits[EVIL] = bit(LAKE + tile)
        emit(s, Happening.EVIL_MOVED, NONE, tile, 0, 0)
    s.stage, s.phase = Stage.WEATHER, Phase.CARRY_ON
    if s.spirits[EVIL] != 0:
        drain(s, t, lowest(s.spirits[EVIL]) - LAKE, s.spirits[EVIL] == before)
    if not s.over:
        act(s, t, action)
