"""The inputs of a space, as the site of one of the mover's Seeds."""

from __future__ import annotations

from pangaia_sim.core.compiled.bits import bit, count, each, has
from pangaia_sim.core.compiled.jit import inline_kernel, kernel
from pangaia_sim.core.compiled.memory import copy_bytes, local
from pangaia_sim.core.features import Inputs, clip, note
from pangaia_sim.core.records import Array
from pangaia_sim.games.forests.features.inputs import Candidate
from pangaia_sim.games.forests.features.outlook import (
    NOW,
    PLACES,
    THEIRS,
    Lives,
    Outlook,
    ahead,
    best_left,
    best_open,
    elements_under,
    lacking,
    lands_of,
    outnumbered,
    plan_case,
    score_otherwise,
    weigh,
)
from pangaia_sim.games.forests.names import (
    CARD_FIRST,
    CARD_KINDS,
    CARD_SECOND,
    CARD_SHAPE,
    NONE,
    OPEN_CARDS,
    PEAK,
    SEATS,
    SECRET,
    STAR,
    TRAIL,
)
from pangaia_sim.games.forests.rules.board import connected, element_of
from pangaia_sim.games.forests.rules.growth import support
from pangaia_sim.games.forests.rules.patterns import card_at
from pangaia_sim.games.forests.state import Position, Table


@inline_kernel
def _note_under_tree(s: Position, t: Table, view: Outlook, space: int, out: Inputs) -> None:
    """A Seed there waits for the Tree to decay, as it will if its owner prays with it."""
    own, life = has(s.trees[s.player], space), 0
    for place in range(OPEN_CARDS):
        if has(lands_of(t, s.open[place]), space):
            life = max(life, view.life[NOW if own else THEIRS, place])
    note(out, Candidate.UNDER_TREE, 4 * (3 * own + clip(s.level[space], 1, 3)) + clip(life, 1, 4))


@kernel
def _note_rivalry(
    s: Position, t: Table, view: Outlook, space: int, seeds: int, spirit: int, out: Inputs
) -> None:
    seat, near, rival, strongest, spirits = s.player, t.near[space], 0, -1, spirit
    for other in range(SEATS):
        claim = 8 * s.seeds[space, other] + support(s, t, other, space)
        if other != seat:
            spirits |= s.spirits[other] * (other != view.rival)
            rival, strongest = other if claim > strongest else rival, max(claim, strongest)
    backing = count(near & (s.trees[seat] | spirit)) - (strongest & 7)
    if strongest < 8:
        note(
            out,
            Candidate.EXPOSURE,
            3 * clip(backing, -2, 2) + min(count(near & t.lakes & ~spirits), 2),
        )
        return
    lead = seeds + 1 - (strongest >> 3)
    price = 0 if lead < 0 else lead + (backing >= 0)
    note(out, Candidate.DISPUTE, 3 * clip(lead, -2, 2) + clip(backing, -1, 1))
    note(out, Candidate.RIVAL_PRICE, 4 * min(price, 3) + min(s.life[rival], 3))
    if not t.solo:
        h, lives, before = ahead(view, THEIRS), local(Lives).of, view.rival_life[rival]
        copy_bytes(lives, before, PLACES)
        score_otherwise(
            h, t, rival, space, bit(OPEN_CARDS) - 1, 1 - has(h.trees[rival], space), lives
        )
        loss = abs(best_open(before) - best_open(lives))
        note(out, Candidate.RIVAL_LOSS, 2 * min(loss, 4) + (price > s.life[rival]))


@inline_kernel
def _note_neighbours(
    s: Position, t: Table, view: Outlook, h: Position, space: int, out: Inputs
) -> None:
    near, element = t.near[space], element_of(t, space)
    own, land = h.trees[s.player] & ~bit(space), t.lands[element]
    others = h.forest & ~own & ~bit(space)
    case = 3 * min(count(near & own & s.forest), 3) + min(count(near & own & ~s.forest), 2)
    note(out, Candidate.OWN_BESIDE, case)
    case = 3 * min(count(near & others & ~view.tall), 3) + min(count(near & others & view.tall), 2)
    note(out, Candidate.RIVALS_BESIDE, case)
    note(out, Candidate.ROOM, 7 * count(near & t.spaces) + count(near & t.spaces & ~h.forest))
    case = 3 * min(s.resources[s.player, element], 3) + min(count(own & land), 2)
    note(out, Candidate.ELEMENT, 2 * case + (own & land & ~s.forest != 0))
    note(out, Candidate.ELEMENT_RIVALS, count(others & land))
    note(out, Candidate.UNSEEN, 2 * view.demand[element] + (own & land == 0))
    if near & h.forest != 0:
        joined = connected(t, bit(space), h.forest) & own
        note(out, Candidate.GROVE, 2 * elements_under(t, joined) + (joined & land == 0))
    if t.solo:
        blights, centre = min(count(near & view.blighted), 2), False
        case = 3 * min(s.energy[space // 3], 3) + clip(outnumbered(s, space // 3), -1, 1)
        note(out, Candidate.SOLO_SITE, 3 * case + blights)
        for place in range(OPEN_CARDS):
            card = s.open[place]
            centre |= has(lands_of(t, card), space) and CARD_SHAPE[card] == STAR
        note(out, Candidate.SOLO_STAR, 2 * blights + centre)


@inline_kernel
def _note_cards(
    s: Position, t: Table, view: Outlook, h: Position, space: int, with_it: Array, without: Array,
    out: Inputs,
) -> None:  # fmt: skip
    near, own = t.near[space], h.trees[s.player] & ~bit(space)
    for place in range(PLACES):
        card = card_at(s, s.player, place)
        if card == NONE:
            continue
        shape, lands = CARD_SHAPE[card], lands_of(t, card)
        kind, change = 3 * view.safety[place] + shape, with_it[place] - without[place]
        if change != 0:
            case = 4 * kind + clip(without[place], 1, 4)
            note(out, Candidate.GAIN, 5 * case + clip(change, 0, 4))
        if has(lands, space):
            note(
                out,
                Candidate.ON_CARD,
                2 * (3 * kind + lacking(t, own, card)) + (near & h.forest != 0),
            )
        if shape != TRAIL and place != SECRET and near & lands & h.forest & ~own != 0:
            note(out, Candidate.FEEDS, 2 * (shape == PEAK) + (view.life[THEIRS, place] > 0))
    after, before = best_open(with_it), best_open(without)
    note(out, Candidate.BEST_WITH, 4 * min(after, 7) + clip(after - before, 0, 3))
    after, before = best_left(view, with_it), best_left(view, without)
    note(out, Candidate.LEFT_WITH, 4 * min(after, 7) + clip(after - before, 0, 3))
    after, before = with_it[SECRET], without[SECRET]
    if after != before:
        note(out, Candidate.SECRET_WITH, 4 * min(after, 7) + clip(after - before, 0, 3))


@kernel
def note_site(
    s: Position, t: Table, view: Outlook, moment: int, space: int, seeds: int, spirit: int,
    out: Inputs,
) -> None:  # fmt: skip
    """Describe one more Seed on a space that has `seeds` of the mover's, with its Spirit's Lake."""
    note(out, Candidate.HEAP, seeds)
    note(out, Candidate.IN_PLAN, plan_case(t, view, s.player, space))
    if has(s.forest, space):
        _note_under_tree(s, t, view, space, out)
        return
    h = ahead(view, moment)
    weigh(t, view, moment, space)
    _note_rivalry(s, t, view, space, seeds, spirit, out)
    _note_neighbours(s, t, view, h, space, out)
    with_it, without = view.otherwise[space], view.life[moment]
    if has(h.trees[s.player], space):
        with_it, without = without, with_it
    _note_cards(s, t, view, h, space, with_it, without, out)
    for kind in each(view.achieves[space]):
        note(out, Candidate.ACHIEVES, 5 * kind + clip(view.gaps[kind], -3, 1))


@kernel
def count_demand(s: Position, view: Outlook) -> None:
    """How many of the cards that the mover has not seen ask for each element."""
    total, asking = 1, 0
    for card in range(CARD_KINDS):
        copies = s.unseen[card]
        for rival in range(s.players):
            copies += (s.secret[rival] == card) & (rival != s.player) & (s.known[rival] == 0)
        total += copies
        asking += copies * (1 << 8 * CARD_FIRST[card] | 1 << 8 * CARD_SECOND[card])
    for element in range(4):
        view.demand[element] = min(6 * (asking >> 8 * element & 255) // total, 3)
