"""The inputs of a slot, of its payment, and of the Tree that its Treetop goes on."""

from __future__ import annotations

from pangaia_sim.core.compiled.bits import bit, count, each, has
from pangaia_sim.core.compiled.jit import inline_kernel, kernel
from pangaia_sim.core.compiled.memory import copy_bytes, local
from pangaia_sim.core.features import Inputs, clip, note, note_amount
from pangaia_sim.games.forests.features.inputs import RETURNING, Candidate
from pangaia_sim.games.forests.features.outlook import (
    NEXT,
    PLACES,
    POSITION_SIZE,
    THEIRS,
    Lives,
    Outlook,
    ahead,
    best_left,
    best_open,
    cards_near,
    lands_of,
    plan_case,
    score_cards,
    score_otherwise,
    weigh,
)
from pangaia_sim.games.forests.names import CARD_SHAPE, SECRET
from pangaia_sim.games.forests.rules.board import element_of, elements_held, plantable, put_tree
from pangaia_sim.games.forests.rules.growth import contested
from pangaia_sim.games.forests.rules.patterns import card_at
from pangaia_sim.games.forests.state import Position, Table


@inline_kernel
def life_needed(s: Position, seat: int, price: int) -> int:
    return max(price - count(elements_held(s, seat, 1)), 0)


@inline_kernel
def still_locking(s: Position, t: Table, seat: int, slot: int) -> int:
    """How many Treetops hold the Seed that a slot locks; 0 if it is free."""
    holding = 0
    for lock in range(len(t.lock)):
        locks = has(t.lock[lock], slot) and not has(s.unlocked[seat], lock)
        holding += locks * count(t.lock[lock] & s.treetops[seat])
    return holding


@kernel
def note_slot(s: Position, t: Table, slot: int, purpose: int, price: int, out: Inputs) -> None:
    seat, shown = s.player, t.slot_life[bit(slot)]
    needed = life_needed(s, seat, price)
    note(out, Candidate.SLOT_COST, 5 * (6 * purpose + min(price, 5)) + min(needed, 4))
    note(out, Candidate.SLOT_LIFE, 5 * purpose + min(shown, 4))
    note_amount(out, Candidate.SLOT_SHOWS, purpose, (shown - needed * (purpose != RETURNING)) / 2)
    note(
        out,
        Candidate.SLOT_PLANTS,
        4 * (4 * purpose + min(t.plants[slot], 3)) + min(s.supply[seat], 3),
    )
    note(out, Candidate.SLOT_LOCK, 4 * purpose + min(still_locking(s, t, seat, slot), 3))
    if purpose != RETURNING:
        held = count(elements_held(s, seat, 1))
        kept = held - max(price - needed - count(elements_held(s, seat, 2)), 0)
        note(out, Candidate.SLOT_LEAVES, 4 * clip(s.life[seat] - needed, 0, 3) + clip(kept, 0, 3))


@kernel
def _weigh_crown(s: Position, t: Table, view: Outlook, space: int) -> None:
    h, lives = ahead(view, NEXT), view.otherwise[space]
    copy_bytes(lives, view.life[NEXT], PLACES)
    level = h.level[space] + 1
    view.achieves[space] = score_otherwise(h, t, s.player, space, bit(PLACES) - 1, level, lives)
    view.weighed |= bit(space)
    view.shield[space] = view.around[space] = 0
    sites = t.near[space] & plantable(s, t) & ~h.forest
    if count(sites) > 1:
        sown, lives = local(Position), local(Lives).of
        copy_bytes(sown, h, POSITION_SIZE)
        for site in each(sites):
            put_tree(sown, t, s.player, site)
        score_cards(sown, t, s.player, bit(PLACES) - 1, lives)
        view.around[space] = best_left(view, lives) - best_left(view, view.life[NEXT])
    if view.threat > 0:
        h, lives = ahead(view, THEIRS), local(Lives).of
        copy_bytes(lives, view.rival_life[view.rival], PLACES)
        h.level[space] += 1
        score_cards(h, t, view.rival, cards_near(h, t, view.rival, space) & ~bit(SECRET), lives)
        h.level[space] -= 1
        view.shield[space] = view.threat - best_open(lives)


@inline_kernel
def _note_sites(s: Position, t: Table, view: Outlook, tree: int, more: int, out: Inputs) -> None:
    """Describe where a Treetop would plant, with so many `more` Seeds than one."""
    seat, sites, best = s.player, t.near[tree] & plantable(s, t) & ~s.forest, 0
    own, disputed = ahead(view, NEXT).trees[seat], contested(s, seat)
    for site in each(sites):
        gain, sown = 0, has(s.seeded[seat], site)
        if not has(own, site):
            weigh(t, view, NEXT, site)
            gain = best_left(view, view.otherwise[site]) - best_left(view, view.life[NEXT])
        rivals = 3 + has(view.plans[view.rival], site)
        case = 5 * (more > 0) + ((2 if sown else rivals) if has(disputed, site) else int(sown))
        new = own & t.lands[element_of(t, site)] == 0
        note(out, Candidate.CROWN_SITE, 2 * (4 * case + clip(gain, 0, 3)) + new)
        best = max(best, gain)
    note(out, Candidate.CROWN_SITES, 4 * (4 * more + min(count(sites & ~own), 3)) + min(best, 3))
    note(out, Candidate.CROWN_ALL, 4 * more + clip(view.around[tree] - best, 0, 3))


@kernel
def note_crown(s: Position, t: Table, view: Outlook, slot: int, space: int, out: Inputs) -> None:
    if not has(view.weighed, space):
        _weigh_crown(s, t, view, space)
    h, near, tallest, shapes = ahead(view, NEXT), t.near[space], 0, 0
    own = h.trees[s.player]
    for other in each(near & h.forest):
        tallest = max(tallest, h.level[other])
    note(
        out, Candidate.CROWN, 4 * clip(s.level[space], 1, 4) + clip(s.level[space] - tallest, -2, 1)
    )
    for place in range(PLACES):
        card, life = card_at(s, s.player, place), view.otherwise[space, place]
        shapes |= (has(lands_of(t, card), space) and life > 0) << CARD_SHAPE[max(card, 0)]
        if life != view.life[NEXT, place]:
            note(out, Candidate.CROWN_GAIN, 8 * view.safety[place] + min(life, 7))
    note(out, Candidate.CROWN_USE, 2 * shapes + (s.trees[s.player] == bit(space)))
    note(out, Candidate.CROWN_SHIELD, 3 * min(view.threat, 7) + clip(view.shield[space], 0, 2))
    for kind in each(view.achieves[space]):
        note(out, Candidate.ACHIEVES, 5 * kind + clip(view.gaps[kind], -3, 1))
    note(
        out,
        Candidate.CROWN_PLAN,
        9 * clip(s.level[space], 1, 3) + plan_case(t, view, s.player, space),
    )
    note(
        out,
        Candidate.CROWN_BESIDE,
        4 * min(count(near & own), 3) + min(count(near & h.forest & ~own), 3),
    )
    if t.plants[slot] > 0:
        _note_sites(s, t, view, space, min(t.plants[slot], 3) - 1, out)


@kernel
def note_payment(s: Position, t: Table, elements: int, out: Inputs) -> None:
    seat = s.player
    left = elements_held(s, seat, 1) & ~elements | elements_held(s, seat, 2)
    note(out, Candidate.PAY, 5 * min(s.price - count(elements), 4) + count(left))
    for element in each(elements):
        comes = s.seeded[seat] & ~s.forest & t.lands[element] != 0
        note(out, Candidate.PAY_ELEMENT, 2 * clip(s.resources[seat, element], 1, 3) + comes)
