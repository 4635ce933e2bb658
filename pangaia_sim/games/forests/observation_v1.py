"""What a seat sees, in bytes. Seats are counted from the observer, and Lakes are spaces too."""

from __future__ import annotations

from itertools import permutations

import numpy as np

from pangaia_sim.core.compiled.bits import but_lowest, each, has, lowest, spell
from pangaia_sim.core.compiled.jit import inline_kernel, kernel
from pangaia_sim.core.compiled.memory import address_of, array_at, clear, copy_bytes, local
from pangaia_sim.core.contract import Outcome
from pangaia_sim.core.observations import FULL, NO_SPACE, Compact, Relabelling, capped, show_wide
from pangaia_sim.core.records import Array, Record, byte, field, offset_of
from pangaia_sim.games.forests.names import (
    ACHIEVEMENT_KINDS,
    ACHIEVEMENTS,
    ACT_OF,
    ACTIONS,
    BLESSING_KINDS,
    BLESSINGS,
    CARD_FIRST,
    CARD_KINDS,
    CARD_SECOND,
    CARD_SHAPE,
    CARDS,
    CELLS,
    ELEMENTS,
    EVIL,
    LAKE,
    MAX_RITUAL_LIFE,
    NONE,
    OPEN_CARDS,
    PHASES,
    PLANTINGS,
    PRAYING,
    SEATS,
    SECRET,
    SHAPES,
    SLOTS,
    SPACE_NAMES,
    SPACES,
    STAGES,
    TILE_NAMES,
    WEATHERS,
    Act,
    Ending,
    Phase,
)
from pangaia_sim.games.forests.rules.patterns import best_score, card_at, playable
from pangaia_sim.games.forests.rules.scoring import outcome
from pangaia_sim.games.forests.rules.secrets import is_hidden
from pangaia_sim.games.forests.setup import ForestsSetup
from pangaia_sim.games.forests.state import NEVER, Position, Table

SIDES = 6
SHAPE_KINDS = len(SHAPES)
LEAST_PLUS = -5
_ALONE = np.full(CELLS * SIDES, CELLS, np.uint8)
_TILE_OF = np.tile(np.eye(4, dtype=np.uint8), 3)  # By element: the `element` of its three spaces.


class Observation(Record):
    exists: Array = byte("Whether the map has it.", space=CELLS)
    neighbours: Array = byte("Adjacent spaces, padded with 64.", CELLS, space=CELLS, side=SIDES)
    lake: Array = byte("Whether it is a Lake.", space=CELLS)
    element: Array = byte("A Land space's, even if it is corrupted.", space=CELLS, element=4)
    place: Array = byte("Its row, and its column in half hexes.", 127, 16, space=CELLS, axis=2)
    trees: Array = byte("The Tree's level, by owner.", FULL, 2, space=CELLS, seat=SEATS)
    seeds: Array = byte("How many, by owner.", 4, 2, space=CELLS, seat=SEATS)
    spirits: Array = byte("Whose Spirit is on a Lake.", space=CELLS, seat=SEATS)
    corruption: Array = byte(
        "Solo: Corrupted Treetops; captive; corrupted; on a Lake, its tile's Land Energy.",
        FULL, 2, space=CELLS, part=4,
    )  # fmt: skip
    marks: Array = byte(
        "In the step under way: ripe or vacated; fresh or fallen; a target or in the Ritual; Seeds "
        "just placed; just chosen; the Trail's end.", 4, 1, space=CELLS, part=6,
    )  # fmt: skip

    seated: Array = byte("Whether a player sits there.", seat=SEATS)
    mover: Array = byte("Who is to move.", seat=SEATS)
    starter: Array = byte("Who begins each round.", seat=SEATS)
    score: Array = byte("As `scores()` gives it.", FULL, 16, seat=SEATS)
    life: Array = byte("Life held.", FULL, 8, seat=SEATS)
    resources: Array = byte("Resources held.", FULL, 2, seat=SEATS, element=4)
    supply: Array = byte("Seeds in supply.", 4, 2, seat=SEATS)
    treetops: Array = byte("Filled slots; in solo, seat 1 has the bound.", seat=SEATS, slot=SLOTS)
    unlocked: Array = byte("Seeds A, B and C.", seat=SEATS, lock=3)
    rest_element: Array = byte("What its Rest yields.", seat=SEATS, element=4)
    rituals_played: Array = byte("How many.", FULL, 4, seat=SEATS)
    hand_size: Array = byte("Blessings in hand.", FULL, 2, seat=SEATS)
    holds_secret: Array = byte("Has a secret card; all know it.", seat=SEATS, part=2)
    secret_shape: Array = byte("Of that card, if the observer knows it.", seat=SEATS, shape=3)
    secret_elements: Array = byte("Likewise.", seat=SEATS, element=4)
    open_shape: Array = byte("Of each open Ritual.", place=OPEN_CARDS, shape=3)
    open_elements: Array = byte("Likewise.", place=OPEN_CARDS, element=4)
    card_life: Array = byte(
        "The most that each open card, and a known secret one, would give it now.",
        MAX_RITUAL_LIFE, 4, seat=SEATS, place=OPEN_CARDS + 1,
    )  # fmt: skip
    unseen_rituals: Array = byte("Copies that the observer has not seen.", 100, 2, card=CARD_KINDS)
    achievements: Array = byte("Those in play.", achievement=ACHIEVEMENT_KINDS)
    blessings: Array = byte(
        "Copies in hand; on offer; unseen; of those, known to be in the deck.",
        12, 2, part=4, blessing=BLESSING_KINDS,
    )  # fmt: skip
    weather: Array = byte("Solo: on top; under it; in the box.", 20, 2, part=3, weather=5)
    decks: Array = byte("Rituals and Blessings left.", FULL, 8, part=2)

    phase: Array = byte("The decision that is pending.", phase=len(PHASES))
    stage: Array = byte("Where the turn then goes on.", stage=len(STAGES))
    planting: Array = byte("How this planting may spread its Seeds.", planting=len(PLANTINGS))
    ritual_shape: Array = byte("Of the card being played.", shape=3)
    ritual_elements: Array = byte("Likewise.", element=4)
    ritual_place: Array = byte("Where it lay; the last is secret.", place=OPEN_CARDS + 1)
    slot: Array = byte("The one being paid for.", slot=SLOTS)
    pending: Array = byte(
        "Seeds to plant; a Peak's level; Treetops to return, and to bind; the price; Resources to "
        "gain; has bound; is binding.", FULL, 2, part=8,
    )  # fmt: skip
    round: Array = byte("The round.", FULL, 1, wide=2)
    rounds_left: Array = byte("Until `max_rounds` or `end.round`.", FULL, FULL)
    ending: Array = byte("Whether the end is triggered.")

    slots: Array = byte("Setup: `cost`, `plants` and `life`.", 20, 3, slot=SLOTS, part=3)
    locks: Array = byte("Setup: the Seed that a slot locks.", slot=SLOTS, lock=3)
    options: Array = byte(
        "Setup: solo, `blessings`, `secret_ritual`, `plant_under_trees`, `drain_stacks`, "
        "`own_lake_empty`, `heal_across_lakes`, `blessings_before_binding`, `fresh_seeds_grow`.",
        part=9,
    )
    extra_points: Array = byte("Setup: the house rule.", 50, 4, seat=SEATS)
    opens_later: Array = byte("In round 0: whose opening is still to come.", seat=SEATS)
    ritual_scores: Array = byte("Setup: `each`; `plus` + 5.", 15, 5, shape=3, part=2)
    min_peak_level: Array = byte("Setup: the house rule.", 7, 2)
    end: Array = byte("Setup: `cards`, `trees` and `rituals_played`.", 100, 10, part=3)
    end_life: Array = byte("Setup: `end.life`.", FULL, 1, wide=2)


SETUP_BYTES = Observation.dtype.itemsize - offset_of(Observation, "slots")


class Kept(Record):
    """The map and the setup last a game. What the cards give changes in one step out of five."""

    trees: Array = field(np.int64, SEATS)  # The first four are those that `card_life` is for.
    levels: Array = field(np.int64, SPACES // 8)
    open: Array = field(np.int8, OPEN_CARDS)
    secret: Array = field(np.int8, SEATS)
    is_filled: int = field(np.int8)
    card_life: Array = field(np.uint8, SEATS, OPEN_CARDS + 1)  # By owner, secret cards and all.
    setup: Array = field(np.uint8, SETUP_BYTES)  # But for what counts from the observer.
    neighbours: Array = field(np.uint8, CELLS, SIDES)
    place: Array = field(np.uint8, CELLS, 2)


@inline_kernel
def mark(plane: Array, part: int, spaces: int) -> None:
    for space in each(spaces):
        plane[space, part] = 1


@inline_kernel
def show_card(shape: Array, elements: Array, card: int) -> None:
    if card != NONE:
        shape[CARD_SHAPE[card]] = elements[CARD_FIRST[card]] = elements[CARD_SECOND[card]] = 1


@inline_kernel
def unless_off(limit: int) -> int:
    return 0 if limit == NEVER else limit


@kernel
def keep_map(t: Table, kept: Kept) -> None:
    copy_bytes(kept.neighbours, _ALONE, CELLS * SIDES)
    for cell in each(t.spaces | t.lakes):
        kept.place[cell, 0], kept.place[cell, 1], near = t.row[cell], t.column[cell], t.near[cell]
        for side in range(SIDES):  # The lowest of no cells is the padding.
            kept.neighbours[cell, side], near = lowest(near), but_lowest(near)


@inline_kernel
def is_as_kept(s: Position, kept: Kept) -> bool:
    """Whether the Trees and the Rituals are those of `kept.card_life`."""
    changed = 0
    for seat in range(SEATS):
        changed |= (s.trees[seat] ^ kept.trees[seat]) | (s.secret[seat] ^ kept.secret[seat])
    for place in range(OPEN_CARDS):
        changed |= s.open[place] ^ kept.open[place]
    levels = array_at(np.int64, address_of(s.level), len(kept.levels))
    for part in range(len(levels)):
        changed |= levels[part] ^ kept.levels[part]
    return changed == 0


@kernel
def keep_card_life(s: Position, t: Table, kept: Kept) -> None:
    for owner in range(s.players):
        places = playable(s, t, owner)
        clear(kept.card_life[owner])
        for place in each(places):
            kept.card_life[owner, place] = best_score(s, t, owner, card_at(s, owner, place))
    copy_bytes(kept.trees, s.trees, 8 * SEATS)
    copy_bytes(kept.levels, s.level, SPACES)
    copy_bytes(kept.open, s.open, OPEN_CARDS)
    copy_bytes(kept.secret, s.secret, SEATS)


@inline_kernel
def show_map(s: Position, t: Table, out: Observation, kept: Kept) -> None:
    spell(out.exists, t.spaces | t.lakes, CELLS)
    spell(out.lake, t.lakes, CELLS)
    copy_bytes(out.neighbours, kept.neighbours, CELLS * SIDES)
    copy_bytes(out.place, kept.place, CELLS * 2)
    for tile in range(t.tiles):
        copy_bytes(out.element[3 * tile], _TILE_OF[t.element[tile]], 12)
    if t.solo:
        for space in each(s.forest):
            out.corruption[space, 0] = s.blight[space]
        mark(out.corruption, 1, s.captive)
        mark(out.corruption, 2, s.corrupted)
        for tile in range(t.tiles):
            out.corruption[LAKE + tile, 3] = s.energy[tile]
        out.weather[0, s.weather] = 1
        for kind in range(len(s.weather_deck)):
            out.weather[1, kind], out.weather[2, kind] = s.weather_deck[kind], t.weather_deck[kind]


@kernel
def show_pieces(s: Position, owner: int, row: int, out: Observation) -> None:
    for space in each(s.trees[owner]):
        out.trees[space, row] = s.level[space]
    for space in each(s.seeded[owner]):
        out.seeds[space, row] = s.seeds[space, owner]
    if s.spirits[owner] != 0:
        out.spirits[lowest(s.spirits[owner]), row] = 1
    spell(out.treetops[row], s.treetops[owner], SLOTS)


@kernel
def show_board(s: Position, t: Table, owner: int, row: int, out: Observation) -> None:
    out.seated[row], out.starter[row] = 1, owner == 0
    out.mover[row] = owner == s.player and not s.over
    out.life[row], out.supply[row] = capped(s.life[owner]), s.supply[owner]
    for element in range(4):
        out.resources[row, element] = capped(s.resources[owner, element])
    spell(out.unlocked[row], s.unlocked[owner], 3)
    out.rest_element[row, t.rest_element[owner]] = 1
    out.rituals_played[row], out.hand_size[row] = s.prayers[owner], s.hand_size[owner]
    out.holds_secret[row, 0], out.holds_secret[row, 1] = s.secret[owner] != NONE, s.known[owner]
    out.extra_points[row] = t.extra_points[owner]


@kernel
def show_blessings(s: Position, t: Table, seat: int, out: Observation) -> None:
    for kind in range(BLESSING_KINDS):
        offered = s.offered[kind] if seat == s.player else 0
        unseen = t.blessing_deck[kind] - s.hand[seat, kind] - offered
        for other in range(SEATS):
            unseen -= s.played[other, kind]
        out.blessings[0, kind], out.blessings[1, kind] = s.hand[seat, kind], offered
        out.blessings[2, kind], out.blessings[3, kind] = unseen, s.seen[seat, kind]


@kernel
def show_turn(s: Position, t: Table, out: Observation) -> None:
    phase, marks = s.phase, out.marks
    out.phase[phase] = out.stage[s.stage] = 1
    mark(marks, 0, s.ripe | s.vacated)
    mark(marks, 1, s.fresh | s.fallen)
    mark(marks, 2, s.targets | s.involved)
    if phase in (Phase.PLANT, Phase.SOURCE) or s.to_plant > 0:
        out.planting[s.planting] = 1
        for space in each(s.seeded[s.player]):
            marks[space, 3] = s.placed[space]
    if phase in (Phase.SOURCE, Phase.OWNER, Phase.TRAIL_END, Phase.TRAIL):
        marks[s.space, 4] = 1
    if phase == Phase.TRAIL:
        marks[s.trail_end, 5] = 1
    if phase in PRAYING:
        show_card(out.ritual_shape, out.ritual_elements, s.ritual)
        out.ritual_place[s.origin] = 1
    out.slot[s.slot] = phase in (Phase.PAY, Phase.CROWN)
    todo = out.pending
    todo[0], todo[1], todo[2], todo[3] = s.to_plant, s.peak, s.returning, s.loose
    todo[4], todo[5], todo[6], todo[7] = s.price, s.to_gain, s.has_bound, s.binding
    show_wide(out.round, s.round)
    out.rounds_left[0] = capped(max(min(t.max_rounds, t.end_round) - s.round, 0))
    out.ending[0] = s.ending != Ending.NONE


@kernel
def show_setup(t: Table, out: Observation) -> None:
    for slot in range(SLOTS):
        out.slots[slot, 0], out.slots[slot, 1] = t.cost[slot], t.plants[slot]
        out.slots[slot, 2] = t.slot_life[1 << slot]
        for lock in range(3):
            out.locks[slot, lock] = has(t.lock[lock], slot)
    options = (
        t.solo, t.blessings, t.secret_ritual, t.plant_under_trees, t.drain_stacks,
        t.own_lake_empty, t.heal_across_lakes, t.blessings_before_binding, t.fresh_seeds_grow,
    )  # fmt: skip
    for index, option in enumerate(options):
        out.options[index] = option
    for shape in range(SHAPE_KINDS):
        out.ritual_scores[shape, 0] = t.life_each[shape]
        out.ritual_scores[shape, 1] = t.life_plus[shape] - LEAST_PLUS
    out.min_peak_level[0], out.end[0] = t.min_peak_level, t.end_cards
    out.end[1], out.end[2] = unless_off(t.end_trees), unless_off(t.end_rituals)
    show_wide(out.end_life, unless_off(t.end_life))


@kernel
def observe(s: Position, t: Table, seat: int, out: Observation, kept: Kept) -> None:
    if not (kept.is_filled and is_as_kept(s, kept)):
        keep_card_life(s, t, kept)
    if kept.is_filled:
        copy_bytes(out.slots, kept.setup, SETUP_BYTES)
    else:
        show_setup(t, out)
        copy_bytes(kept.setup, out.slots, SETUP_BYTES)
        keep_map(t, kept)
        kept.is_filled = 1
    show_map(s, t, out, kept)
    show_turn(s, t, out)
    spell(out.achievements, s.achievements, ACHIEVEMENT_KINDS)
    copy_bytes(out.unseen_rituals, s.unseen, CARD_KINDS)
    standing = local(Outcome)
    clear(standing)
    outcome(s, t, standing)
    for owner in range(s.players):
        row, secret = owner - seat + s.players * (owner < seat), s.secret[owner]
        show_pieces(s, owner, row, out)
        show_board(s, t, owner, row, out)
        out.score[row] = capped(standing.scores[owner])
        copy_bytes(out.card_life[row], kept.card_life[owner], OPEN_CARDS)
        if is_hidden(s, owner, seat):
            out.unseen_rituals[secret] += 1
        else:
            show_card(out.secret_shape[row], out.secret_elements[row], secret)
            out.card_life[row, SECRET] = kept.card_life[owner, SECRET]
    later = t.next_opener[s.player] if s.round == 0 else NONE
    while later != NONE:
        out.opens_later[(later - seat + s.players) % s.players] = 1
        later = t.next_opener[later]
    if t.solo:
        show_pieces(s, EVIL, EVIL, out)
    if t.blessings:
        show_blessings(s, t, seat, out)
    for place in range(OPEN_CARDS):
        show_card(out.open_shape[place], out.open_elements[place], s.open[place])
    out.decks[0], out.decks[1] = s.deck, s.blessings_left


def _space_of(action: int) -> int:
    kind = ACT_OF[action]
    if kind in (Act.SPIRIT, Act.HEAL):
        return LAKE + action - kind
    return action - kind if kind in (Act.PLANT, Act.GROW, Act.TREE, Act.SEED) else NO_SPACE


def _renamed(names: tuple[str, ...], elements: dict[str, str]) -> list[int]:
    """Where each name goes when the elements in it are swapped. Their order in it is no matter."""

    def words(name: str) -> list[str]:
        return name.replace("+", " ").replace("_", " ").split()

    places = {tuple(sorted(words(name))): index for index, name in enumerate(names)}
    return [places[tuple(sorted(elements.get(w, w) for w in words(name)))] for name in names]


def symmetries(setup: ForestsSetup) -> list[Relabelling]:
    """Every swap of the elements. In solo each has a Weather action of its own, so none holds."""
    axes = {
        "element": ELEMENTS, "card": CARDS, "achievement": ACHIEVEMENTS, "blessing": BLESSINGS,
        "weather": WEATHERS, "action": ACTIONS,
    }  # fmt: skip
    swaps = (dict(zip(ELEMENTS, order, strict=True)) for order in permutations(ELEMENTS))
    return [
        Relabelling(" ".join(swap.values()), {k: _renamed(v, swap) for k, v in axes.items()})
        for swap in swaps
        if setup.players > 1 and tuple(swap.values()) != ELEMENTS
    ]


V1 = Compact(
    record=Observation,
    observe=observe,
    kinds={kind.name.lower(): kind for kind in Act},
    spaces=(*SPACE_NAMES, *TILE_NAMES),
    space_of=[_space_of(action) for action in range(len(ACTIONS))],
    symmetries=symmetries,
    kept=Kept,
    ordered="ritual_elements",  # A Trail's Trees are chosen from the end on its first element.
)
