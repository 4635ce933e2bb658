"""Forests' own columns of the results."""

from __future__ import annotations

import numpy as np

from pangaia_sim.core.compiled.bits import count, has
from pangaia_sim.core.compiled.jit import kernel
from pangaia_sim.core.compiled.memory import address_of, array_at
from pangaia_sim.core.records import Record, column
from pangaia_sim.games.forests.names import (
    ACHIEVEMENT_KINDS,
    ACHIEVEMENTS,
    BLESSING_KINDS,
    BLESSINGS,
    CARD_ROOM,
    CARD_SHAPE,
    ENDINGS,
    EVIL,
    SHAPES,
    SLOTS,
    TITLES,
    Ending,
)
from pangaia_sim.games.forests.rules.achievements import award, leaders
from pangaia_sim.games.forests.rules.patterns import best_score
from pangaia_sim.games.forests.rules.scoring import slot_points
from pangaia_sim.games.forests.rules.solo.corrupted_spirit import markers
from pangaia_sim.games.forests.state import Position, Table

STANDINGS = ("absent", "lost", "tied", "won")
ABSENT, LOST, TIED, WON = range(4)


class Single(Record):
    life: int = column()  # These five add up to the score.
    secret: int = column()
    slot_points: int = column()
    achievement_points: int = column()
    extra_points: int = column()
    rituals_played: int = column()
    trees: int = column()
    ending: int = column(*ENDINGS[: Ending.HOUSE_RULE])
    title: int = column("untitled", *TITLES)  # This and the next three are for solo.
    defeat: int = column("undefeated", "max_rounds", "rituals", "corruption")
    treetops_bound: int = column()
    tiles_corrupted: int = column()


# A column for each kind of something. The kernel reaches them by their place in the record.
GROUPS = (
    {f"{shape}s": column() for shape in SHAPES},
    {f"{shape}_life": column() for shape in SHAPES},
    {f"slot_{slot + 1}_grown": column() for slot in range(SLOTS)},
    {f"achievement_{name}": column(*STANDINGS) for name in ACHIEVEMENTS},
    {f"gained_{name}": column() for name in BLESSINGS},
    {f"played_{name}": column() for name in BLESSINGS},
)
Columns: type[Record] = type("Columns", (Single,), {k: v for g in GROUPS for k, v in g.items()})
BY_SHAPE, LIFE_BY_SHAPE, BY_SLOT, BY_ACHIEVEMENT, GAINED, PLAYED, WIDTH = np.cumsum(
    [len(Single.fields), *map(len, GROUPS)]
).tolist()


@kernel
def report(s: Position, t: Table, seat: int, out: Single) -> None:
    out.life, out.slot_points = s.life[seat], slot_points(s, t, seat)
    out.secret = best_score(s, t, seat, s.secret[seat])
    out.extra_points = t.extra_points[seat]
    out.rituals_played, out.trees, out.ending = s.prayers[seat], count(s.trees[seat]), s.ending
    if t.solo:
        out.treetops_bound, out.tiles_corrupted = count(s.treetops[EVIL]), markers(s)
        if s.ending == Ending.HEALED:
            out.title = 1 + markers(s)
        else:
            out.defeat = 1 if s.truncated else 2 if s.ending == Ending.RITUALS else 3

    cells = array_at(np.int32, address_of(out), WIDTH)
    for card in range(CARD_ROOM):
        cells[BY_SHAPE + CARD_SHAPE[card]] += s.rituals[seat, card]
    for shape in range(len(s.ritual_life[seat])):
        cells[LIFE_BY_SHAPE + shape] = s.ritual_life[seat, shape]
    for slot in range(SLOTS):
        cells[BY_SLOT + slot] = s.grown[seat, slot]
    for kind in range(BLESSING_KINDS):
        cells[GAINED + kind] = s.hand[seat, kind] + s.played[seat, kind]
        cells[PLAYED + kind] = s.played[seat, kind]
    for kind in range(ACHIEVEMENT_KINDS):
        if has(s.achievements, kind):
            seats = leaders(s, t, kind)
            out.achievement_points += award(seats, seat)
            standing = WON if count(seats) == 1 else TIED
            cells[BY_ACHIEVEMENT + kind] = standing if has(seats, seat) else LOST
