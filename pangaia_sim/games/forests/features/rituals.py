"""The candidate prayers: one for each choice of a Ritual's Trees."""

from __future__ import annotations

from pangaia_sim.core.compiled.bits import bit, count, each, lowest
from pangaia_sim.core.compiled.jit import inline_kernel, kernel
from pangaia_sim.core.compiled.memory import clear, copy_bytes, local
from pangaia_sim.core.features import Inputs, begin_candidate, clip, note, note_amount
from pangaia_sim.core.records import Array
from pangaia_sim.games.forests.features.clock import prayers_left
from pangaia_sim.games.forests.features.inputs import Candidate
from pangaia_sim.games.forests.features.outlook import (
    NEXT,
    PLACES,
    POSITION_SIZE,
    THEIRS,
    Lives,
    Outlook,
    ahead,
    best_open,
    decay_ahead,
    ends_of,
    ritual_trees,
    score_cards,
    second_open,
)
from pangaia_sim.games.forests.names import (
    CARD_SHAPE,
    EVIL,
    HERO,
    NONE,
    OPEN_CARDS,
    PEAK,
    SECRET,
)
from pangaia_sim.games.forests.rules.board import elements_held, empty_slots
from pangaia_sim.games.forests.rules.patterns import ritual_life, scoring
from pangaia_sim.games.forests.state import Position, Table


@inline_kernel
def _score_after(
    t: Table, view: Outlook, moment: int, seat: int, card: int, trees: int, seeds: int, places: int,
    lives: Array,
) -> None:  # fmt: skip
    h = local(Position)
    copy_bytes(h, ahead(view, moment), POSITION_SIZE)
    decay_ahead(h, t, card, trees, seeds)
    clear(lives)
    score_cards(h, t, seat, places, lives)


@kernel
def least_covered(s: Position, t: Table, treetops: int) -> int:
    """The least Life that so many Treetops cover as they go back to the mover's slots."""
    empty, covered = empty_slots(s, s.player), 0
    for _ in range(min(treetops, count(empty))):
        least = lowest(empty)
        for slot in each(empty):
            least = slot if t.slot_life[bit(slot)] < t.slot_life[bit(least)] else least
        empty, covered = empty & ~bit(least), covered + t.slot_life[bit(least)]
    return covered


@inline_kernel
def _bindings_paid(s: Position, t: Table, life: int) -> int:
    means, paid = s.life[HERO] + life + count(elements_held(s, HERO, 1)), 0
    unbound = empty_slots(s, EVIL)
    for cost in range(len(t.within)):
        for _ in each(unbound & t.within[cost]):
            means -= cost
            paid += means >= 0
        unbound &= ~t.within[cost]
    return paid


@kernel
def note_ritual(
    s: Position, t: Table, view: Outlook, place: int, card: int, trees: int, out: Inputs
) -> None:
    seat, shape = s.player, CARD_SHAPE[card]
    own, scored, supply = trees & s.trees[seat], scoring(s, t, seat, trees), s.supply[seat]
    size, felled, treetops = count(scored), count(own & ~view.tall), count(own & view.tall)
    if shape == PEAK:
        size, felled, treetops = s.level[lowest(own)], 1, s.level[lowest(own)] - 1
    life, covered = ritual_life(t, shape, size), least_covered(s, t, treetops)
    note(out, Candidate.RITUAL, 2 * (9 * shape + min(life, 8)) + (place == SECRET))
    note_amount(out, Candidate.RITUAL_LIFE, 0, (life - covered) / 3)
    note(out, Candidate.FELLED, 5 * min(felled, 4) + supply)
    note(out, Candidate.DECAYED, 4 * min(treetops, 3) + min(covered, 3))
    note(out, Candidate.TREES_LEFT, count(s.trees[seat]) - felled)

    fallen, new = own if shape == PEAK else own & ~view.tall, 0
    for element in range(4):
        new += (fallen & t.lands[element] != 0) & (s.resources[seat, element] == 0)
    note(out, Candidate.REGROWN, 3 * min(new, 3) + min(supply, 2))

    lives, theirs = local(Lives).of, local(Lives).of
    others, threat = bit(PLACES) - 1 & ~bit(place), 0
    clear(theirs)
    if t.solo:
        purged = min(count(trees & view.blighted), 3)
        note(out, Candidate.PURGED, 4 * purged + min(_bindings_paid(s, t, life), 3))
        note(out, Candidate.FALLEN, count(trees & s.trees[EVIL] & ~view.blighted))
    else:
        _score_after(t, view, THEIRS, view.rival, card, trees, 0, others & ~bit(SECRET), theirs)
        threat = best_open(theirs)
        note(out, Candidate.GIFTS, count(trees & ~scored))
        note(out, Candidate.DENIED, view.life[THEIRS, place])
        note(out, Candidate.THREAT_AFTER, threat)
    _score_after(t, view, NEXT, seat, card, trees, 0, others, lives)
    note(out, Candidate.BARE, max(best_open(lives), lives[SECRET]))
    if felled > 0 and supply > 0:
        _score_after(t, view, NEXT, seat, card, trees, supply, others, lives)
    note(out, Candidate.REPLANTED, 4 * min(best_open(lives), 7) + clip(second_open(lives), 1, 4))
    note(out, Candidate.SECRET_AFTER, lives[SECRET])
    for other in range(OPEN_CARDS):
        if other != place and s.open[other] != NONE:
            note(
                out, Candidate.CARD_AFTER, 6 * clip(lives[other], 1, 6) + clip(theirs[other], 1, 6)
            )
    lead = view.lead + life - covered + lives[SECRET] - threat
    note(out, Candidate.LEAD_AFTER, 13 * clip(prayers_left(s, t), 1, 4) + clip(lead, -3, 9))


@kernel
def note_prayers(
    s: Position, t: Table, view: Outlook, action: int, place: int, card: int, anchor: int,
    out: Inputs,
) -> None:  # fmt: skip
    """Describe each way to play a card from one anchor."""
    for end in each(ends_of(s, t, s.player, card, anchor)):
        trees = ritual_trees(s, t, view, s.player, card, anchor, end)
        begin_candidate(out, action)
        note_ritual(s, t, view, place, card, trees, out)
