"""Reading the part of a turn that is under way, and checking that it suits the phase."""

from __future__ import annotations

from collections.abc import Iterable

from pangaia_sim.core.compiled.bits import bitset, members
from pangaia_sim.core.labels import the_seat
from pangaia_sim.core.positions import require
from pangaia_sim.games.forests.data.schema import Pending
from pangaia_sim.games.forests.data.writing import (
    PENDING_COUNTS,
    PENDING_FLAGS,
    PENDING_SPACES,
    PLACES,
)
from pangaia_sim.games.forests.names import (
    CARD_SHAPE,
    EVIL,
    NONE,
    PEAK,
    PHASES,
    PLANTINGS,
    PRAYING,
    SECRET,
    SPACE_NAMES,
    STAGES,
    TRAIL,
    Phase,
    Planting,
    Stage,
)
from pangaia_sim.games.forests.state import Position, Table

PLANTING = ("planting", "targets", "to_plant", "placed")
RITUAL = ("ritual", "origin")
# The keys that a phase needs, and those that it may have too.
KEYS: dict[Phase, tuple[tuple[str, ...], tuple[str, ...]]] = {
    Phase.PLANT: (("planting",), PLANTING),
    Phase.SOURCE: (("planting", "to_plant", "space"), PLANTING),
    Phase.PAY: (("slot",), ("price", "binding")),
    Phase.CROWN: (("slot",), ()),
    Phase.ANCHOR: (RITUAL, ()),
    Phase.TRAIL_END: ((*RITUAL, "involved", "space"), ()),
    Phase.TRAIL: ((*RITUAL, "involved", "space", "trail_end"), ()),
    Phase.REPLACE: ((*RITUAL, "involved"), ()),
    Phase.REWARD: ((*RITUAL, "involved"), ()),
    Phase.RETURN: (("returning",), PLANTING),
    Phase.KEEP: (("offered",), ()),
    Phase.OWNER: (("space",), ()),
    Phase.GAIN: (("to_gain",), ()),
    Phase.BIND: (("loose",), ()),
    Phase.OVER: ((), ("returning",)),
}
STAGE_KEYS = {
    Stage.GROW: ("ripe", "fresh"),
    Stage.RITUAL: ("vacated", "fallen", "peak", "loose", "has_bound"),
}
GROWTH = (Phase.GROW, Phase.GROWING, Phase.FINAL_GROWTH)
OUTSIDE_TURNS = (Phase.START_LAKE, Phase.START_SEED, Phase.OVER)
# The phases that belong to one stage. The others can come in any, through a Blessing.
STAGE_OF = (
    dict.fromkeys((*GROWTH, *OUTSIDE_TURNS), Stage.GROW)
    | dict.fromkeys(PRAYING, Stage.TREETOPS)
    | {Phase.SPIRIT: Stage.SPIRIT, Phase.TREETOPS: Stage.TREETOPS}
    | {Phase.BIND: Stage.RITUAL, Phase.CLEANSE: Stage.RITUAL}
)
_INDEX = {name: space for space, name in enumerate(SPACE_NAMES)}


def space_at(t: Table, name: str) -> int:
    require(_INDEX[name] < 3 * t.tiles, f"the map has no space {name}")
    return _INDEX[name]


def spaces_at(t: Table, names: Iterable[str]) -> int:
    return bitset(space_at(t, name) for name in names)


def read_pending(s: Position, t: Table, given: Pending, rituals: tuple[str, ...]) -> None:
    phase = Phase(s.phase)
    s.stage = STAGE_OF.get(phase, STAGES.index(given.stage or "treetops"))
    needed, allowed = KEYS.get(phase, ((), ()))
    allowed += () if phase in OUTSIDE_TURNS else STAGE_KEYS.get(Stage(s.stage), ())
    for key, value in given:
        fits = bool(value) if key in needed else key in (*allowed, "stage") or not value
        verb = "needs" if key in needed else "cannot have"
        require(fits, f"the phase {PHASES[phase]} {verb} pending.{key}")

    for key in PENDING_SPACES:
        setattr(s, key, spaces_at(t, getattr(given, key) or ()))
    for key in (*PENDING_COUNTS, *PENDING_FLAGS):
        setattr(s, key, getattr(given, key))
    if given.ripe is None and phase in GROWTH:
        s.ripe = s.seeded[s.player]
    s.space = space_at(t, given.space) if given.space else 0
    s.trail_end = space_at(t, given.trail_end) if given.trail_end else 0
    s.slot = given.slot - 1 if given.slot else 0

    _check_order(s, t)
    if given.planting or s.targets or s.to_plant or given.placed:
        _planting(s, t, given)
    if given.ritual and given.origin:
        _ritual(s, t, rituals.index(given.ritual), PLACES.index(given.origin))
    if given.slot:
        _slot(s, t)
    require(phase != Phase.OWNER or not s.level[s.space], "Grow a Seed is aimed at a Tree")
    require(not s.peak or s.vacated.bit_count() == 1, "a Peak vacates one space")


def _check_order(s: Position, t: Table) -> None:
    of_solo = s.stage == Stage.WEATHER or s.phase == Phase.CLEANSE or s.loose or s.fallen
    require(t.solo or not (of_solo or s.has_bound), "part of the turn belongs to solo")
    require(not t.solo or s.phase not in (Phase.FINAL_GROWTH, Phase.REWARD), "not a phase of solo")
    require(s.stage != Stage.WEATHER or s.phase == Phase.RETURN, "the player cannot act in weather")
    starting = s.phase in (Phase.START_LAKE, Phase.START_SEED)
    is_cut_short = t.house and s.over
    require(starting == (s.round == 0) or is_cut_short, "round 0 is the setup, and no other")
    seat = s.player if starting else NONE
    while seat != NONE:
        placed = seat == s.player and s.phase == Phase.START_SEED
        if t.house:  # Rules may have put Trees and Spirits down.
            fresh = s.supply[seat] > 0 and (s.spirits[seat] or not placed)
        else:
            fresh = not (s.seeded[seat] or s.trees[seat]) and bool(s.spirits[seat]) == placed
        require(fresh, f"the pieces of {the_seat(seat)} do not suit this step of the setup")
        seat = t.next_opener[seat]


def _planting(s: Position, t: Table, given: Pending) -> None:
    seat, s.planting = s.player, PLANTINGS.index(given.planting or "freely")
    for name, seeds in given.placed.items():
        space = space_at(t, name)
        require(seeds <= s.seeds[space][seat], f"{name} lacks the Seeds that were placed on it")
        s.placed[space] = seeds
    s.movable = bitset(x for x in members(s.seeded[seat]) if s.seeds[x][seat] > s.placed[x])
    waits = s.phase == Phase.RETURN
    require(not waits or (s.to_plant and not any(s.placed)), "the planting has not begun yet")
    require(s.phase != Phase.SOURCE or s.targets >> s.space & 1, "the Seed goes to no target")
    if s.planting == Planting.BY_SPIRIT:
        require(s.spirits[seat] and not waits, "the Spirit plants, but is on no Lake")


def _ritual(s: Position, t: Table, card: int, origin: int) -> None:
    seat, s.ritual, s.origin = s.player, card, origin
    left = s.secret[seat] if origin == SECRET else s.open[origin]
    require(left == NONE or s.phase == Phase.REWARD, "the Ritual's card has not left its place")
    require(origin != SECRET or t.secret_ritual, "the setup has no secret Rituals")
    require(origin == SECRET or s.phase != Phase.REPLACE, "only the secret card is replaced")
    if s.phase != Phase.ANCHOR:
        own = s.involved & s.trees[seat]
        require(own and not s.involved & ~s.forest, "the Ritual involves Trees that are not there")
        require(CARD_SHAPE[card] != PEAK or s.involved.bit_count() == 1, "a Peak is one Tree")
    if s.phase in (Phase.TRAIL_END, Phase.TRAIL):
        require(CARD_SHAPE[card] == TRAIL, "its Ritual is no Trail")
        require(s.involved >> s.space & 1, "the Trail's head is not on it")
    if s.phase == Phase.TRAIL:
        apart = not (t.near[s.space] | 1 << s.space) >> s.trail_end & 1
        require(apart and own >> s.trail_end & 1, "the Trail is complete, or ends at no own Tree")


def _slot(s: Position, t: Table) -> None:
    require(
        t.house or s.price <= t.cost[s.slot], f"the price is above the cost of slot {s.slot + 1}"
    )
    if s.binding:
        require(s.loose and not s.treetops[EVIL] >> s.slot & 1, "there is nothing to bind there")
    else:
        require(s.treetops[s.player] >> s.slot & 1, f"slot {s.slot + 1} holds no Treetop")
        require(s.trees[s.player], "there is no Tree for the Treetop")
