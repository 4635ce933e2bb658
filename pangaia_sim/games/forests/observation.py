"""What a seat sees, as numbers. Seats are counted from the observer, who is always 0."""

from __future__ import annotations

from pangaia_sim.core.compiled.bits import each, has, lowest
from pangaia_sim.core.compiled.jit import inline_kernel, kernel
from pangaia_sim.core.records import Array, Record, feature
from pangaia_sim.games.forests.names import (
    ACHIEVEMENT_KINDS,
    BLESSING_KINDS,
    CARD_FIRST,
    CARD_KINDS,
    CARD_SECOND,
    CARD_SHAPE,
    EVIL,
    LAKE,
    NONE,
    OPEN_CARDS,
    PHASES,
    PLANTINGS,
    PRAYING,
    SEATS,
    SLOTS,
    SPACES,
    STAGES,
    TILES,
    WEATHERS,
    Ending,
    Phase,
)
from pangaia_sim.games.forests.rules.board import element_of
from pangaia_sim.games.forests.rules.secrets import is_hidden
from pangaia_sim.games.forests.state import Position, Table

CARD = 7  # A Ritual is its shape, one-hot, and then its one or two elements.
TOKENS = 4096.0  # The most Life or Resources that the record holds, over 8.


class Observation(Record):
    """A name that starts with `space_` or `lake_` has one row for each space or Lake."""

    space_element: Array = feature(SPACES, 4)  # One-hot; only 0.25 on a corrupted tile.
    space_place: Array = feature(SPACES, 2, high=8)  # Column over 16, and row over 8.
    space_trees: Array = feature(SPACES, SEATS, high=4)  # The level over 4, by owner.
    space_seeds: Array = feature(SPACES, SEATS, high=2)  # Over 2, by owner.
    space_blight: Array = feature(SPACES, 2, high=3)  # Corrupted Treetops over 2; captive.
    # Ripe or vacated; fresh or fallen; a target or in the Ritual; Seeds just placed, over 4; the
    # chosen space (1) or the Trail's end (0.5). The phase and stage tell which is meant.
    space_marks: Array = feature(SPACES, 5)
    lake_place: Array = feature(TILES, 2, high=8)
    lake_spirits: Array = feature(TILES, SEATS)
    lake_energy: Array = feature(TILES, 1, high=25)  # Solo: its tile's Land Energy, over 4.

    seated: Array = feature(SEATS)
    mover: Array = feature(SEATS)
    starter: Array = feature(SEATS)  # Who begins each round.
    life: Array = feature(SEATS, high=TOKENS)  # Over 8.
    resources: Array = feature(SEATS, 4, high=2 * TOKENS)  # Over 4.
    supply: Array = feature(SEATS)  # Seeds, over 4.
    treetops: Array = feature(SEATS, SLOTS)  # The filled slots; in solo, row 1 is the bound ones.
    unlocked: Array = feature(SEATS, 3)
    rest_element: Array = feature(SEATS, 4)
    rituals_played: Array = feature(SEATS, high=13)  # Over 8.
    hand_size: Array = feature(SEATS, high=30)  # Over 4.
    secret: Array = feature(SEATS, CARD + 2)  # The card if it is known; held; known to all.

    open_rituals: Array = feature(OPEN_CARDS, CARD)
    unseen_rituals: Array = feature(CARD_KINDS, high=50)  # Copies over 2.
    achievements: Array = feature(ACHIEVEMENT_KINDS)
    # Copies over 2: in hand; on offer; unseen; of those, known to be in the deck.
    blessings: Array = feature(4, BLESSING_KINDS, high=6)
    weather: Array = feature(3, len(WEATHERS), high=10)  # On top; over 2: under it, in the box.
    decks: Array = feature(2, high=8)  # Rituals and Blessings left, over 16.

    phase: Array = feature(len(PHASES))
    stage: Array = feature(len(STAGES))
    planting: Array = feature(len(PLANTINGS))
    ritual: Array = feature(CARD + OPEN_CARDS + 1)  # The card being played, and its place.
    slot: Array = feature(SLOTS)
    # Over 4: Seeds to plant, a Peak's level, Treetops to return and to bind, the price, Resources
    # to gain. Then: has bound, is binding.
    pending: Array = feature(8, high=3)
    clock: Array = feature(3, high=16)  # Rounds played and left, over 64; the end is triggered.

    slots: Array = feature(SLOTS, 6, high=5)  # Cost, Seeds and Life over 4, and the Seed locked.
    options: Array = feature(5)  # Solo, Blessings, secret Ritual, planting under Trees, drains.


@inline_kernel
def mark(plane: Array, channel: int, spaces: int) -> None:
    for space in each(spaces):
        plane[space, channel] = 1


@kernel
def show_card(out: Array, card: int) -> None:
    if card != NONE:
        out[CARD_SHAPE[card]] = out[3 + CARD_FIRST[card]] = out[3 + CARD_SECOND[card]] = 1


@kernel
def show_map(s: Position, t: Table, out: Observation) -> None:
    for space in range(3 * t.tiles):
        out.space_element[space, element_of(t, space)] = 1
        out.space_place[space, 0], out.space_place[space, 1] = (
            t.column[space] / 16,
            t.row[space] / 8,
        )
    for tile in range(t.tiles):
        lake = LAKE + tile
        out.lake_place[tile, 0], out.lake_place[tile, 1] = t.column[lake] / 16, t.row[lake] / 8
    if t.solo:
        for space in range(3 * t.tiles):
            out.space_blight[space, 0] = s.blight[space] / 2
            # A corrupted tile keeps a trace of its element, which healing brings back.
            out.space_element[space, element_of(t, space)] = 0.25 if has(s.corrupted, space) else 1
        mark(out.space_blight, 1, s.captive)
        for tile in range(t.tiles):
            out.lake_energy[tile, 0] = s.energy[tile] / 4
        out.weather[0, s.weather] = 1
        for kind in range(len(s.weather_deck)):
            out.weather[1, kind] = s.weather_deck[kind] / 2
            out.weather[2, kind] = t.weather_deck[kind] / 2


@kernel
def show_pieces(s: Position, owner: int, row: int, out: Observation) -> None:
    for space in each(s.trees[owner]):
        out.space_trees[space, row] = s.level[space] / 4
    for space in each(s.seeded[owner]):
        out.space_seeds[space, row] = s.seeds[space, owner] / 2
    if s.spirits[owner] != 0:
        out.lake_spirits[lowest(s.spirits[owner]) - LAKE, row] = 1
    for slot in range(SLOTS):
        out.treetops[row, slot] = has(s.treetops[owner], slot)


@kernel
def show_board(s: Position, t: Table, owner: int, row: int, out: Observation) -> None:
    out.seated[row], out.starter[row] = 1, owner == 0
    out.mover[row] = owner == s.player and not s.over
    out.life[row], out.supply[row] = s.life[owner] / 8, s.supply[owner] / 4
    for element in range(4):
        out.resources[row, element] = s.resources[owner, element] / 4
    for lock in range(3):
        out.unlocked[row, lock] = has(s.unlocked[owner], lock)
    out.rest_element[row, t.rest_element[owner]] = 1
    out.rituals_played[row], out.hand_size[row] = s.prayers[owner] / 8, s.hand_size[owner] / 4
    out.secret[row, CARD], out.secret[row, CARD + 1] = s.secret[owner] != NONE, s.known[owner]


@kernel
def show_blessings(s: Position, t: Table, seat: int, out: Observation) -> None:
    for kind in range(BLESSING_KINDS):
        offered = s.offered[kind] if seat == s.player else 0
        unseen = t.blessing_deck[kind] - s.hand[seat, kind] - offered
        for other in range(SEATS):
            unseen -= s.played[other, kind]
        out.blessings[0, kind], out.blessings[1, kind] = s.hand[seat, kind] / 2, offered / 2
        out.blessings[2, kind], out.blessings[3, kind] = unseen / 2, s.seen[seat, kind] / 2


@kernel
def show_turn(s: Position, t: Table, out: Observation) -> None:
    phase, marks = s.phase, out.space_marks
    out.phase[phase] = out.stage[s.stage] = 1
    mark(marks, 0, s.ripe | s.vacated)
    mark(marks, 1, s.fresh | s.fallen)
    mark(marks, 2, s.targets | s.involved)
    if phase in (Phase.PLANT, Phase.SOURCE) or s.to_plant > 0:
        out.planting[s.planting] = 1
        for space in each(s.seeded[s.player]):
            marks[space, 3] = s.placed[space] / 4
    if phase in (Phase.SOURCE, Phase.OWNER, Phase.TRAIL_END, Phase.TRAIL):
        marks[s.space, 4] = 1
    if phase == Phase.TRAIL:
        marks[s.trail_end, 4] = 0.5
    if phase in PRAYING:
        show_card(out.ritual, s.ritual)
        out.ritual[CARD + s.origin] = 1
    out.slot[s.slot] = phase in (Phase.PAY, Phase.CROWN)
    todo = out.pending
    todo[0], todo[1], todo[2], todo[3] = s.to_plant / 4, s.peak / 4, s.returning / 4, s.loose / 4
    todo[4], todo[5], todo[6], todo[7] = s.price / 4, s.to_gain / 4, s.has_bound, s.binding
    out.clock[0], out.clock[1] = s.round / 64, (t.max_rounds - s.round) / 64
    out.clock[2] = s.ending != Ending.NONE


@kernel
def show_setup(s: Position, t: Table, out: Observation) -> None:
    for slot in range(SLOTS):
        out.slots[slot, 0], out.slots[slot, 1] = t.cost[slot] / 4, t.plants[slot] / 4
        out.slots[slot, 2] = t.slot_life[1 << slot] / 4
        for lock in range(3):
            out.slots[slot, 3 + lock] = has(t.lock[lock], slot)
    out.options[0], out.options[1], out.options[2] = t.solo, t.blessings, t.secret_ritual
    out.options[3], out.options[4] = t.plant_under_trees, t.drain_stacks
    for kind in range(ACHIEVEMENT_KINDS):
        out.achievements[kind] = has(s.achievements, kind)


@kernel
def observe(s: Position, t: Table, seat: int, out: Observation) -> None:
    show_map(s, t, out)
    show_turn(s, t, out)
    show_setup(s, t, out)
    for card in range(CARD_KINDS):
        out.unseen_rituals[card] = s.unseen[card] / 2
    for owner in range(s.players):
        row = owner - seat if owner >= seat else owner - seat + s.players
        show_pieces(s, owner, row, out)
        show_board(s, t, owner, row, out)
        if is_hidden(s, owner, seat):
            out.unseen_rituals[s.secret[owner]] += 0.5
        else:
            show_card(out.secret[row], s.secret[owner])
    if t.solo:
        show_pieces(s, EVIL, EVIL, out)
    if t.blessings:
        show_blessings(s, t, seat, out)
    for place in range(OPEN_CARDS):
        show_card(out.open_rituals[place], s.open[place])
    out.decks[0], out.decks[1] = s.deck / 16, s.blessings_left / 16
