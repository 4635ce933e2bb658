"""The inputs of a position."""

from __future__ import annotations

from pangaia_sim.core.compiled.bits import bit, count, each, has
from pangaia_sim.core.compiled.jit import inline_kernel, kernel
from pangaia_sim.core.features import Inputs, clip, note, note_amount
from pangaia_sim.core.records import Array
from pangaia_sim.games.forests.features.clock import is_last_turn, prayers_left
from pangaia_sim.games.forests.features.inputs import CORRUPTED, Seen
from pangaia_sim.games.forests.features.outlook import (
    NEXT,
    NOW,
    THEIRS,
    Outlook,
    ahead,
    best_left,
    best_open,
    elements_under,
    lacking,
    lands_of,
    outnumbered,
    second_open,
)
from pangaia_sim.games.forests.features.slots import life_needed, still_locking
from pangaia_sim.games.forests.names import (
    BLESSING_KINDS,
    CARD_SHAPE,
    EVIL,
    HERO,
    LAKE,
    NONE,
    OPEN_CARDS,
    PEAK,
    SECRET,
    STAR,
    WEATHERS,
    Phase,
    Stage,
)
from pangaia_sim.games.forests.rules.board import around, connected, elements_held, empty_slots
from pangaia_sim.games.forests.rules.growth import contested, price_of_growth
from pangaia_sim.games.forests.rules.patterns import best_score, is_peak, ritual_life
from pangaia_sim.games.forests.rules.solo.corrupted_spirit import markers
from pangaia_sim.games.forests.state import Position, Table

WEATHER_KINDS = len(WEATHERS)


@inline_kernel
def _note_turn(s: Position, t: Table, view: Outlook, out: Inputs) -> None:
    seat, left, acted = s.player, prayers_left(s, t), s.stage > Stage.SPIRIT
    later = s.players - 1 - seat
    note(out, Seen.PHASE, s.phase)
    note(out, Seen.STAGE, s.stage)
    note(out, Seen.SEAT, 4 * (s.players - 1) + seat)
    note(out, Seen.ROUND, s.round)
    note(out, Seen.CARDS_LEFT, 13 * (s.players - 1) + min(left, 12))
    options = t.blessings | (s.achievements != 0) << 1 | (not t.secret_ritual) << 2
    options |= (not t.plant_under_trees) << 3 | (t.solo and not t.own_lake_empty) << 4
    for option in each(options):
        note(out, Seen.OPTION, option)
    if is_last_turn(s, t):
        note(out, Seen.ENDING, 2 * later + acted)
    else:
        taker = (left - 1 + acted + s.players) % s.players
        note(out, Seen.LAST_CARD, 2 * (4 * taker + later) + (left <= 2 * s.players))
    note(out, Seen.LEAD, view.lead + 12)
    reach = best_open(view.life[NOW]) + view.life[NEXT, SECRET] - view.threat
    note(out, Seen.LATE_LEAD, 17 * min(left, 4) + clip(view.lead + reach, -6, 10))
    if s.to_plant > 0:
        note(out, Seen.PLANTING, 4 * s.planting + clip(s.to_plant, 1, 4))
    paying = s.phase == Phase.PAY or s.phase == Phase.CROWN
    pending = (s.returning + 0, s.loose + 0, s.price + 0, t.slot_life[bit(s.slot)] * paying)
    for kind in range(4):
        if pending[kind] > 0:
            note(out, Seen.PENDING, 4 * kind + clip(pending[kind], 1, 4))
    if s.phase == Phase.ANCHOR or s.phase == Phase.TRAIL_END or s.phase == Phase.TRAIL:
        note(out, Seen.PRAYING, 8 * CARD_SHAPE[s.ritual] + min(best_score(s, t, seat, s.ritual), 7))


@inline_kernel
def _note_cards(s: Position, t: Table, view: Outlook, out: Inputs) -> None:
    own, theirs = ahead(view, NEXT).trees[s.player], ahead(view, THEIRS).trees[view.rival]
    for place in range(OPEN_CARDS):
        card = s.open[place]
        if card != NONE:
            shape, threat = CARD_SHAPE[card], min(view.life[THEIRS, place], 5)
            if s.stage <= Stage.SPIRIT:
                note(out, Seen.OPEN_NOW, 6 * (8 * shape + min(view.life[NOW, place], 7)) + threat)
            note(out, Seen.OPEN_NEXT, 6 * (8 * shape + min(view.life[NEXT, place], 7)) + threat)
            note(
                out,
                Seen.OPEN_LANDS,
                9 * shape + 3 * lacking(t, own, card) + lacking(t, theirs, card),
            )
    card, life = s.secret[s.player], min(view.life[NEXT, SECRET], 7)
    if card != NONE:
        note(out, Seen.SECRET, 3 * (8 * CARD_SHAPE[card] + life) + lacking(t, own, card))
        note(out, Seen.SECRET_LATE, 8 * min((prayers_left(s, t) + 1) // s.players // 2, 2) + life)
    if s.stage <= Stage.SPIRIT:
        best = max(best_open(view.life[NOW]), view.life[NOW, SECRET])
        note(out, Seen.BEST_NOW, 8 * min(best, 7) + min(view.threat, 7))
    note(out, Seen.BEST_LEFT, best_left(view, view.life[NEXT]))
    for kind in each(s.achievements):
        note(out, Seen.ACHIEVEMENT, 7 * kind + clip(view.gaps[kind], -3, 3))
    for kind in range(BLESSING_KINDS if s.hand_size[s.player] > 0 else 0):
        if s.hand[s.player, kind] > 0:
            note_amount(out, Seen.BLESSING, kind, s.hand[s.player, kind] * 1.0)


@kernel
def _note_board(s: Position, t: Table, seat: int, role: int, out: Inputs) -> None:
    held, stock = count(elements_held(s, seat, 1)), 0
    for element in range(4):
        stock += s.resources[seat, element]
    note(out, Seen.LIFE, 8 * role + min(s.life[seat], 7))
    note(out, Seen.SUPPLY, 5 * (4 * role + count(s.unlocked[seat])) + s.supply[seat])
    note(out, Seen.STOCK, 4 * (5 * role + held) + min(count(elements_held(s, seat, 2)), 3))
    note_amount(out, Seen.RESOURCES, role, min(stock, 16) / 4)
    lacks = s.resources[seat, t.rest_element[seat]] == 0
    note(out, Seen.REST, 2 * (4 * role + min(count(empty_slots(s, seat)), 3)) + lacks)
    for slot in each(s.treetops[seat]):
        needed = life_needed(s, seat, t.cost[slot])
        note(out, Seen.SLOT, 4 * (4 * role + min(needed, 3)) + min(t.slot_life[bit(slot)], 3))
        if needed < 3:
            gift = 4 * (3 * role + needed) + min(t.plants[slot], 3)
            note(out, Seen.SLOT_GIFT, 3 * gift + min(still_locking(s, t, seat, slot), 2))
    if t.blessings:
        note(out, Seen.HAND, 4 * role + min(s.hand_size[seat], 3))
        note_amount(out, Seen.UNBLESSED, role, 1.0 * (s.prayers[seat] == 0))


@kernel
def _note_pieces(s: Position, t: Table, seat: int, role: int, out: Inputs) -> None:
    own, disputed = s.trees[seat], contested(s, seat)
    note(out, Seen.TREES, 11 * role + count(own))
    for space in each(own):
        near, shapes = t.near[space], 0
        case = 3 * (3 * role + clip(s.level[space], 1, 3)) + min(count(near & own), 2)
        note(out, Seen.TREE, 4 * case + min(count(near & s.forest & ~own), 3))
        for place in range(OPEN_CARDS):
            shapes |= has(lands_of(t, s.open[place]), space) << CARD_SHAPE[max(s.open[place], 0)]
        note(
            out, Seen.TREE_USE, 4 * (8 * role + shapes) + min(count(near & t.spaces & ~s.forest), 3)
        )
    for space in each(s.seeded[seat]):
        price = min(price_of_growth(s, t, seat, space), 2) if has(disputed, space) else 4
        case = 5 * (2 * role + (s.seeds[space, seat] > 1)) + (3 if has(s.forest, space) else price)
        note(out, Seen.SEED, 3 * case + min(count(t.near[space] & s.forest), 2))


@kernel
def _note_prospects(h: Position, t: Table, seat: int, role: int, lives: Array, out: Inputs) -> None:
    """What a seat's grown forest offers to the open cards, and to any that may come."""
    own, short, star, peak, grove = h.trees[seat], 0, 0, 0, 0
    for space in each(h.forest):
        short |= (h.level[space] == 1) << space
    left, scoring = own & h.beside_trees, own | (0 if t.solo else short)
    for space in each(own):
        star = max(star, (1 + count(t.near[space] & scoring)) * has(h.beside_trees, space))
        if h.level[space] > peak and is_peak(h, t, space):
            peak = h.level[space]
        if has(left, space):
            joined = connected(t, bit(space), h.forest)
            left, grove = left & ~joined, max(grove, elements_under(t, joined & own))
    note(out, Seen.LANDS, 5 * (5 * role + elements_under(t, own)) + grove)
    note(out, Seen.ANY_STAR, 8 * role + min(ritual_life(t, STAR, star), 7))
    note(out, Seen.ANY_PEAK, 8 * role + min(ritual_life(t, PEAK, peak), 7))
    note(out, Seen.BEST, 4 * (8 * role + min(best_open(lives), 7)) + clip(second_open(lives), 1, 4))
    if h.known[seat]:
        note(out, Seen.KNOWN_SECRET, 8 * role + min(lives[SECRET], 7))


@kernel
def _note_corruption(s: Position, t: Table, view: Outlook, out: Inputs) -> None:
    _note_pieces(s, t, EVIL, CORRUPTED, out)
    note(out, Seen.WEATHER, s.weather)
    for weather in range(WEATHER_KINDS):
        note_amount(out, Seen.WEATHER_DECK, weather, s.weather_deck[weather] / 2)
    note(out, Seen.MARKERS, markers(s))
    for tile in range(t.tiles):
        case = 3 * min(s.energy[tile], 3) + clip(outnumbered(s, tile), -1, 1)
        note(out, Seen.TILE, 2 * case + has(s.spirits[EVIL], LAKE + tile))
    unbound, price = empty_slots(s, EVIL), 0
    note(out, Seen.UNBOUND, 9 * count(unbound) + clip(prayers_left(s, t) - count(unbound), -2, 6))
    for slot in each(unbound):
        short = life_needed(s, HERO, t.cost[slot])
        note(out, Seen.UNBOUND_SLOT, 5 * min(t.cost[slot], 5) + min(short, 4))
        price += t.cost[slot]
    note_amount(out, Seen.UNBOUND_PRICE, 0, (s.life[HERO] - price) / 8)
    own = ahead(view, NEXT).trees[HERO]
    for space in each(view.blighted):
        case = 2 * clip(s.blight[space], 1, 3) + has(s.captive, space)
        note(out, Seen.BLIGHT, 3 * case + min(count(t.near[space] & own), 2))
    for place in range(OPEN_CARDS):
        if s.open[place] != NONE and CARD_SHAPE[s.open[place]] != PEAK:
            near = count(around(t, own & lands_of(t, s.open[place])) & view.blighted)
            note(out, Seen.PURGE, 2 * min(near, 2) + (view.life[NEXT, place] > 0))


@kernel
def note_position(s: Position, t: Table, view: Outlook, out: Inputs) -> None:
    _note_turn(s, t, view, out)
    _note_cards(s, t, view, out)
    for role in range(s.players):
        seat = (s.player + role) % s.players
        note_amount(out, Seen.SCORE, role, out.standing[seat] - out.standing[s.player] * (role > 0))
        _note_board(s, t, seat, role, out)
        _note_pieces(s, t, seat, role, out)
        own, lent = view.plans[seat] & ahead(view, NEXT).trees[seat], view.plans[seat] & ~s.forest
        case = 3 * (4 * role + min(count(own & ~view.tall), 3)) + min(count(own & view.tall), 2)
        note(out, Seen.PLAN, 3 * case + min(count(lent & ~own), 2))
        lives = view.life[NEXT] if role == 0 else view.rival_life[seat]
        _note_prospects(ahead(view, NEXT if role == 0 else THEIRS), t, seat, role, lives, out)
    if t.solo:
        _note_corruption(s, t, view, out)
