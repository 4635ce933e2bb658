"""Plain data into a position, refusing any that the pieces and cards cannot make."""

from __future__ import annotations

import functools
import warnings
from typing import Any

from pangaia_sim.core.compiled.bits import bitset, members
from pangaia_sim.core.errors import InputError, PositionError, tidy
from pangaia_sim.core.hooks import added
from pangaia_sim.core.labels import the_seat
from pangaia_sim.core.positions import require
from pangaia_sim.core.records import as_bytes
from pangaia_sim.core.setup import validate
from pangaia_sim.core.state import State
from pangaia_sim.games.forests.data import maps, schema
from pangaia_sim.games.forests.data.reading_cards import (
    doubts,
    read_achievements,
    read_blessings,
    read_rituals,
    rest_of,
)
from pangaia_sim.games.forests.data.reading_turn import read_pending, space_at, spaces_at
from pangaia_sim.games.forests.data.writing import space_names
from pangaia_sim.games.forests.names import (
    CHOOSING_TREES,
    ELEMENTS,
    ENDINGS,
    EVIL,
    HERO,
    LAKE,
    LOCKS,
    MARKERS,
    MAX_TREES,
    NONE,
    PHASES,
    SEEDS,
    SHAPES,
    SLOTS,
    SOLO_ENDINGS,
    STORM,
    TILE_NAMES,
    TREES,
    WEATHERS,
    Ending,
    Phase,
    Stage,
)
from pangaia_sim.games.forests.rules.solo.dealing import STARTING_ENERGY
from pangaia_sim.games.forests.rules.tiles import finish_map
from pangaia_sim.games.forests.state import NEVER, Position, Table
from pangaia_sim.games.forests.words.titles import NewCard, blessing_names, ritual_names

TOKENS_A_ROUND = 20  # Room that a count must leave for each round still to come.
_parse_map = functools.lru_cache(maxsize=64)(maps.parse)


def read(state: State, data: dict[str, Any]) -> None:
    if new := {tidy(name): name for name in (*added(state, "ritual"), *added(state, "blessing"))}:
        data = _with_new_cards(data, new)
    given = validate(schema.Written, data, "position", PositionError)
    s, t = state.position, state.table
    require(len(given.seats) == s.players, f"it has {len(given.seats)} seats, not {s.players}")
    require((given.solo is not None) == t.solo, "solo must be given for 1 player, and only then")
    require(s.round <= t.max_rounds, f"round {s.round} is past max_rounds")
    s.phase, s.ending = PHASES.index(given.phase), ENDINGS.index(given.ending or "none")
    _map(t, given.map, s.players)
    for seat, pieces in enumerate([*given.seats, *filter(None, [given.solo])]):
        _pieces(s, t, seat, pieces)
    if given.solo:
        _corruption(s, t, given.solo, given.pending.loose)
    for seat, board in enumerate(given.seats):
        _board(s, t, seat, board, given.pending.returning * (seat == s.player))
    read_rituals(s, t, given, ritual_names(state))
    read_blessings(s, t, given, blessing_names(state))
    read_achievements(s, t, given.achievements)
    read_pending(s, t, given.pending, ritual_names(state))
    if given.solo:
        _weather(s, t, given.solo)
    _ending(s, t)
    for doubt in doubts(s, t, given, ritual_names(state)):
        warnings.warn(f"position: {doubt}", stacklevel=4)  # At the call of `from_dict`.


def _with_new_cards(data: Any, new: dict[str, str]) -> Any:
    if isinstance(data, dict):
        return {key: _with_new_cards(value, new) for key, value in data.items()}
    if isinstance(data, list):
        return [_with_new_cards(value, new) for value in data]
    return NewCard(new[tidy(data)]) if isinstance(data, str) and tidy(data) in new else data


def _map(t: Table, lines: Any, players: int) -> None:
    if lines is None:
        require(t.laid, "it has no map, and the setup fixes none")
        return
    try:
        plain = isinstance(lines, list) and all(isinstance(line, str) for line in lines)
        tiles = _parse_map(tuple(lines)) if plain else maps.parse(lines)
        maps.check_size(tiles, players)
    except InputError as error:
        raise PositionError(f"impossible position: {error}") from None
    fixed, before = t.laid, as_bytes(t)
    maps.place(tiles, t)
    finish_map(t)
    t.laid = fixed
    require(not fixed or as_bytes(t) == before, "its map is not the one that the setup fixes")


def _tile_at(t: Table, name: str) -> int:
    require(TILE_NAMES.index(name) < t.tiles, f"the map has no tile {name}")
    return TILE_NAMES.index(name)


def _pieces(s: Position, t: Table, seat: int, given: schema.Pieces) -> None:
    if given.spirit is not None:
        lake = bitset([LAKE + _tile_at(t, given.spirit)])
        require(lake not in s.spirits[:], f"two Spirits are on Lake {given.spirit}")
        s.spirits[seat] = lake
    for name, level in given.trees.items():
        require(not s.level[space_at(t, name)], f"two Trees stand on {name}")
        s.level[space_at(t, name)] = level
    for name, seeds in given.seeds.items():
        s.seeds[space_at(t, name)][seat] = seeds
    s.trees[seat] = spaces_at(t, given.trees)
    s.seeded[seat] = spaces_at(t, (name for name, seeds in given.seeds.items() if seeds))
    s.forest |= s.trees[seat]
    for space in members(s.trees[seat]):
        s.beside_trees |= t.near[space]


def _slots(numbers: list[int], what: str) -> int:
    require(len(set(numbers)) == len(numbers), f"{what} names a slot twice")
    return bitset(number - 1 for number in numbers)


def _board(s: Position, t: Table, seat: int, given: schema.Seat, returning: int) -> None:
    trunks = members(s.trees[seat] | s.captive)
    most = MAX_TREES if t.house else TREES
    require(len(trunks) <= most, f"{the_seat(seat)} has {len(trunks)} Trees; there are {most}")
    away = returning + sum(s.level[space] - s.blight[space] - 1 for space in trunks)
    filled = list(range(away + 1, SLOTS + 1)) if given.treetops is None else given.treetops
    total = away + len(filled)
    require(
        total == SLOTS, f"{the_seat(seat)} has {total} Treetops on Trees and slots, not {SLOTS}"
    )
    s.treetops[seat] = _slots(filled, the_seat(seat))

    bare = bitset(lock for lock, slots in enumerate(t.lock) if not slots & s.treetops[seat])
    s.unlocked[seat] = bare if given.unlocked is None else bitset(map(LOCKS.index, given.unlocked))
    require(not bare & ~s.unlocked[seat], f"a Seed of {the_seat(seat)} is locked by no Treetop")
    owned, planted = 1 + s.unlocked[seat].bit_count(), sum(given.seeds.values())
    require(
        planted <= owned, f"{the_seat(seat)} has planted {planted} Seeds and has unlocked {owned}"
    )
    s.supply[seat] = owned - planted

    room = schema.MAX_TOKENS - (0 if t.house else TOKENS_A_ROUND * (t.max_rounds - s.round))
    most = max(given.life, *given.resources.values(), *given.ritual_life.values(), *given.grown)
    require(
        most <= room,
        f"{the_seat(seat)} has a count of {most}, and the limit in this round is {room}",
    )
    s.life[seat], s.grown[seat][:] = given.life, given.grown
    s.resources[seat][:] = [given.resources.get(element, 0) for element in ELEMENTS]
    s.ritual_life[seat][:] = [given.ritual_life.get(shape, 0) for shape in SHAPES]


def _corruption(s: Position, t: Table, given: schema.Solo, loose: int) -> None:
    s.captive, s.treetops[EVIL] = spaces_at(t, given.captive), _slots(given.bound, "bound")
    tops = given.treetops
    if tops is None:
        tops = {x: 1 if x in given.captive else level - 1 for x, level in given.trees.items()}
    for name in sorted({*given.trees, *given.captive, *tops}):
        require(name in given.trees, f"{name} has no Corrupted Tree")
        blight, level = tops.get(name, 0), given.trees[name]
        fits = 0 < blight < level if name in given.captive else blight == level - 1
        require(
            fits, f"the Tree of level {level} on {name} cannot have {blight} Corrupted Treetops"
        )
        s.blight[space_at(t, name)] = blight
    total = sum(tops.values()) + len(given.bound) + loose
    require(total <= SLOTS, f"it has {total} Corrupted Treetops; there are {SLOTS}")
    require((s.trees[EVIL] & ~s.captive).bit_count() <= TREES, "it has too many Corrupted Trees")

    cleansed = sum(not slots & ~s.treetops[EVIL] for slots in t.lock) - (s.phase == Phase.CLEANSE)
    seeds, due = sum(given.seeds.values()), SEEDS - cleansed
    require(seeds == due <= SEEDS, f"it has {seeds} Seeds of Evil; the bound slots leave {due}")

    s.energy[: t.tiles] = [STARTING_ENERGY] * t.tiles
    for name, energy in given.energy.items():
        s.energy[_tile_at(t, name)] = energy
    s.corrupted = bitset(space for space in range(3 * t.tiles) if not s.energy[space // 3])
    astray = space_names(s.corrupted & (s.trees[HERO] | s.seeded[HERO]))
    require(not astray, f"the player has pieces on corrupted land: {', '.join(astray)}")


def _weather(s: Position, t: Table, given: schema.Solo) -> None:
    s.weather = WEATHERS.index(given.weather)
    under = rest_of(t.weather_deck, [given.weather], WEATHERS)
    s.weather_deck[:] = list(given.weather_deck.values()) if given.weather_deck else under
    in_box = all(copies <= most for copies, most in zip(s.weather_deck, under, strict=True))
    require(in_box, "the Weather deck has more cards than the setup")
    require(s.weather_deck[STORM] == under[STORM], "a Storm is missing from the Weather deck")
    require(s.weather != STORM or s.stage == Stage.WEATHER or s.over, "a Storm is on top")


def _ending(s: Position, t: Table) -> None:
    require(s.over == (s.phase == Phase.OVER), "over and the phase disagree")
    require(s.truncated == (s.ending == Ending.MAX_ROUNDS), "truncated and the ending disagree")
    require(t.house or s.ending != Ending.HOUSE_RULE, "the setup has no house rules to end it")
    row = sum(card != NONE for card in s.open)
    no_cards = row <= t.end_cards and s.phase not in (*CHOOSING_TREES, Phase.REPLACE)
    if not t.solo:
        require(s.ending not in SOLO_ENDINGS, f"{ENDINGS[s.ending]} is an ending of solo")
        limits = {
            Ending.TREES: t.end_trees,
            Ending.RITUALS_PLAYED: t.end_rituals,
            Ending.LIFE: t.end_life,
            Ending.ROUND: t.end_round,
        }
        is_off = limits.get(Ending(s.ending)) == NEVER
        require(not is_off, f"its ending is {ENDINGS[s.ending]}, which the setup's end has off")
        require(s.round <= t.end_round, f"round {s.round} is past end.round")
        s.ending = s.ending or (Ending.CARDS if no_cards else Ending.NONE)
        require(s.ending or s.phase < Phase.FINAL_GROWTH, "the game has ended with no ending")
        return
    markers, healed = s.corrupted.bit_count() // 3, s.treetops[EVIL].bit_count() == SLOTS
    endings = (*SOLO_ENDINGS, Ending.MAX_ROUNDS, Ending.HOUSE_RULE) if s.over else (Ending.NONE,)
    require(s.ending in endings, "its ending is not of solo")
    require(markers <= MARKERS, f"{markers} tiles are corrupted; there are {MARKERS} markers")
    require((markers == MARKERS) == (s.ending == Ending.CORRUPTION), "markers and ending disagree")
    won = healed and s.phase != Phase.CLEANSE
    require(won == (s.ending == Ending.HEALED), "the bound slots and the ending disagree")
    spent = no_cards and s.secret[HERO] == NONE and s.stage != Stage.RITUAL
    require(s.over or not spent, "the last Ritual has been played, which ends the game")
