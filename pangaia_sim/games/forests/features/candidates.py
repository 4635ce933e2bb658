"""The candidates of each kind of legal action."""

from __future__ import annotations

from pangaia_sim.core.compiled.bits import bit, count, each, has
from pangaia_sim.core.compiled.jit import inline_kernel, kernel
from pangaia_sim.core.compiled.memory import copy_bytes, local
from pangaia_sim.core.contract import allowed
from pangaia_sim.core.features import Inputs, begin_candidate, clip, note
from pangaia_sim.games.forests.features.inputs import BINDING, GROWING, RETURNING, Candidate
from pangaia_sim.games.forests.features.outlook import (
    NEXT,
    NOW,
    PLACES,
    THEIRS,
    Lives,
    Outlook,
    ahead,
    best_left,
    lacking,
    outnumbered,
    ritual_trees,
    score_otherwise,
)
from pangaia_sim.games.forests.features.rituals import note_prayers, note_ritual
from pangaia_sim.games.forests.features.sites import count_demand, note_site
from pangaia_sim.games.forests.features.slots import note_crown, note_payment, note_slot
from pangaia_sim.games.forests.names import (
    BLESSING_KINDS,
    CARD_SHAPE,
    DECK,
    LAKE,
    SEATS,
    SLOTS,
    SPACES,
    TILES,
    Act,
    Blessing,
    Phase,
    Stage,
)
from pangaia_sim.games.forests.rules.blessings import DISCOUNT
from pangaia_sim.games.forests.rules.board import empty_slots, plantable, tile_spaces
from pangaia_sim.games.forests.rules.growth import contested, price_of_growth
from pangaia_sim.games.forests.rules.patterns import anchors, card_at
from pangaia_sim.games.forests.rules.solo.corrupted_spirit import markers
from pangaia_sim.games.forests.state import Position, Table


@inline_kernel
def _begin(s: Position, action: int, out: Inputs) -> None:
    begin_candidate(out, action)
    note(out, Candidate.KIND, s.phase)


@kernel
def _note_lake(s: Position, t: Table, view: Outlook, tile: int, out: Inputs) -> None:
    """There is a candidate for each space that the Spirit could plant from there."""
    seat, near, weakest = s.player, t.near[LAKE + tile], 2
    sites = near & plantable(s, t)
    disputes = count(near & s.seeded[seat] & contested(s, seat) & ~s.forest)
    for other in range(t.tiles * t.solo):
        weakest = min(weakest, s.energy[other] if near & tile_spaces(other) != 0 else 2)
    for space in each(sites if sites != 0 else bit(LAKE)):
        _begin(s, Act.SPIRIT + tile, out)
        note(out, Candidate.LAKE, 3 * min(disputes, 2) + clip(count(sites & ~s.forest), 1, 3))
        if t.solo:
            note(out, Candidate.LAKE_HEALS, weakest)
        if sites != 0:
            note_site(s, t, view, NEXT, space, s.seeds[space, seat], bit(LAKE + tile), out)


@inline_kernel
def _note_seeds(s: Position, t: Table, view: Outlook, out: Inputs) -> None:
    """Planting a Seed, taking one up, and growing one."""
    seat, spirit = s.player, s.spirits[s.player]
    for tile in each(allowed(s, Act.SPIRIT, TILES)):
        _note_lake(s, t, view, tile, out)
    for space in each(allowed(s, Act.PLANT, SPACES)):
        _begin(s, Act.PLANT + space, out)
        note_site(s, t, view, NEXT, space, s.seeds[space, seat], spirit, out)
    for space in each(allowed(s, Act.SEED, SPACES)):
        _begin(s, Act.SEED + space, out)
        if s.phase == Phase.SOURCE and space == s.space:
            note(out, Candidate.SAME_SPACE, 0)
        first = out.notes
        note_site(s, t, view, NEXT, space, max(s.seeds[space, seat] - 1, 0), spirit, out)
        for at in range(first, out.notes):  # What a site has, a Seed that leaves it loses.
            out.amount[at] *= -1 if s.phase == Phase.SOURCE else 1
    if allowed(s, Act.SUPPLY, 1):
        begin_candidate(out, Act.SUPPLY)
        note(out, Candidate.SUPPLY, 0)
    for space in each(allowed(s, Act.GROW, SPACES)):
        _begin(s, Act.GROW + space, out)
        price = price_of_growth(s, t, seat, space) * (s.phase != Phase.BLESSED_SEED)
        note(out, Candidate.PRICE, 4 * min(price, 3) + clip(s.life[seat] - price, 0, 3))
        note(out, Candidate.OWNER, has(s.seeded[seat], space))
        moment = NOW if s.stage <= Stage.SPIRIT else NEXT
        note_site(s, t, view, moment, space, max(s.seeds[space, seat] - 1, 0), spirit, out)


@inline_kernel
def _note_crowning(s: Position, t: Table, view: Outlook, space: int, out: Inputs) -> None:
    """There is a candidate for each space on which the slot could plant first."""
    seat = s.player
    sites = t.near[space] & plantable(s, t) & ~s.forest if t.plants[s.slot] > 0 else 0
    for site in each(sites if sites != 0 else bit(LAKE)):
        _begin(s, Act.TREE + space, out)
        note_crown(s, t, view, s.slot, space, out)
        if sites != 0:
            note_site(s, t, view, NEXT, site, s.seeds[site, seat], s.spirits[seat], out)


@kernel
def _note_tree(s: Position, t: Table, view: Outlook, space: int, out: Inputs) -> None:
    action = Act.TREE + space
    if s.phase == Phase.ANCHOR:
        note_prayers(s, t, view, action, s.origin, s.ritual, space, out)
        return
    if s.phase == Phase.CROWN:
        _note_crowning(s, t, view, space, out)
        return
    _begin(s, action, out)
    if s.phase == Phase.BLESSED_DECAY:
        lives = local(Lives).of
        copy_bytes(lives, view.life[NEXT], PLACES)
        score_otherwise(ahead(view, NEXT), t, s.player, space, bit(PLACES) - 1, 0, lives)
        loss = best_left(view, view.life[NEXT]) - best_left(view, lives)
        note(out, Candidate.FELL, 4 * clip(s.level[space], 1, 4) + clip(loss, 0, 3))
        note(out, Candidate.ROOM, 7 * 6 + count(t.near[space] & plantable(s, t) & ~s.forest))
    else:
        end = s.space if s.phase == Phase.TRAIL_END else s.trail_end
        path = ritual_trees(s, t, view, s.player, s.ritual, space, end)
        note_ritual(s, t, view, s.origin, s.ritual, s.involved | path, out)


@kernel
def _note_slot(s: Position, t: Table, view: Outlook, slot: int, out: Inputs) -> None:
    if s.phase == Phase.RETURN or s.phase == Phase.BIND:
        _begin(s, Act.SLOT + slot, out)
        note_slot(s, t, slot, RETURNING if s.phase == Phase.RETURN else BINDING, t.cost[slot], out)
        return
    price = max(t.cost[slot] - DISCOUNT * (s.phase == Phase.BLESSED_SLOT), 0)
    for space in each(s.trees[s.player]):
        _begin(s, Act.SLOT + slot, out)
        note_slot(s, t, slot, GROWING, price, out)
        note_crown(s, t, view, slot, space, out)


@inline_kernel
def _note_cards(s: Position, t: Table, view: Outlook, out: Inputs) -> None:
    seat = s.player
    for place in each(allowed(s, Act.RITUAL, PLACES)):
        card = card_at(s, seat, place)
        for anchor in each(anchors(s, t, seat, card)):
            note_prayers(s, t, view, Act.RITUAL + place, place, card, anchor, out)
    # The deck's action begins another word of the mask.
    for place in each(allowed(s, Act.TAKE, DECK) | allowed(s, Act.TAKE + DECK, 1) << DECK):
        begin_candidate(out, Act.TAKE + place)
        if place == DECK:
            note(out, Candidate.TAKE_DECK, s.phase == Phase.REWARD)
        else:
            card, own = s.open[place], ahead(view, NEXT).trees[seat]
            case = 8 * CARD_SHAPE[card] + min(view.life[NEXT, place], 7)
            note(out, Candidate.TAKE, 4 * case + clip(view.life[THEIRS, place], 1, 4))
            note(out, Candidate.TAKE_LANDS, 3 * CARD_SHAPE[card] + lacking(t, own, card))


@kernel
def _note_blessings(s: Position, t: Table, out: Inputs) -> None:
    seat = s.player
    for kind in each(allowed(s, Act.PLAY, BLESSING_KINDS)):
        begin_candidate(out, Act.PLAY + kind)
        note(out, Candidate.PLAY, 4 * min(kind, Blessing.LORD_SUN) + min(s.stage, 3))
        if kind >= Blessing.LORD_SUN:
            element = kind - Blessing.LORD_SUN
            trees = min(count(s.trees[seat] & t.lands[element]), 4)
            note(out, Candidate.LORD, 2 * trees + (s.resources[seat, element] == 0))
    for kind in each(allowed(s, Act.KEEP, BLESSING_KINDS)):
        begin_candidate(out, Act.KEEP + kind)
        note(out, Candidate.KEEP, min(kind, Blessing.LORD_SUN))
    for element in each(allowed(s, Act.BUY, 4)):
        begin_candidate(out, Act.BUY + element)
        note(out, Candidate.BUY, 3 * clip(s.resources[seat, element], 2, 4) + min(s.stage, 2))
    for element in each(allowed(s, Act.GAIN, 4)):
        begin_candidate(out, Act.GAIN + element)
        note(out, Candidate.ELEMENT_GAINED, s.resources[seat, element])
    for steps in each(allowed(s, Act.OWNER, SEATS)):
        _begin(s, Act.OWNER + steps, out)
        note(out, Candidate.OWNER, steps == 0)


@kernel
def _note_healing(s: Position, out: Inputs) -> None:
    for element in each(allowed(s, Act.TRADE, 4)):
        begin_candidate(out, Act.TRADE + element)
        note(out, Candidate.TRADE, 2 * clip(s.resources[s.player, element], 3, 6) + (s.loose > 0))
    for tile in each(allowed(s, Act.HEAL, TILES)):
        begin_candidate(out, Act.HEAL + tile)
        case = 3 * min(s.energy[tile], 3) + clip(outnumbered(s, tile), -1, 1)
        note(out, Candidate.HEAL, 4 * case + min(markers(s), 3))


@kernel
def note_candidates(s: Position, t: Table, view: Outlook, out: Inputs) -> None:
    seat = s.player
    count_demand(s, view)
    _note_seeds(s, t, view, out)
    _note_cards(s, t, view, out)
    for space in each(allowed(s, Act.TREE, SPACES)):
        _note_tree(s, t, view, space, out)
    for slot in each(allowed(s, Act.SLOT, SLOTS)):
        _note_slot(s, t, view, slot, out)
    for elements in each(allowed(s, Act.PAY, 16)):
        begin_candidate(out, Act.PAY + elements)
        note_payment(s, t, elements, out)
    if allowed(s, Act.REST, 1):
        begin_candidate(out, Act.REST)
        held = min(s.resources[seat, t.rest_element[seat]], 2)
        note(out, Candidate.REST, 3 * min(count(empty_slots(s, seat)), 4) + held)
    if allowed(s, Act.DONE, 1):
        begin_candidate(out, Act.DONE)
        note(out, Candidate.DONE, s.phase)
    if t.blessings:
        _note_blessings(s, t, out)
    if t.solo:
        _note_healing(s, out)
