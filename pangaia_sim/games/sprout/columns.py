"""The game's own columns of the results."""

from __future__ import annotations

from pangaia_sim.core.compiled.bits import has
from pangaia_sim.core.compiled.jit import kernel
from pangaia_sim.core.records import Record, column
from pangaia_sim.games.sprout.rules.cards import STATS
from pangaia_sim.games.sprout.rules.scoring import Ending, ending_of
from pangaia_sim.games.sprout.state import CLASSES, Kind, Position, Table


class Columns(Record):
    character_class: int = column(*CLASSES)
    main_stat: int = column(*STATS)
    generations: int = column()  # The first ancestor and the last heir included.
    perished: int = column()  # 1 for the seat whose species did.
    ending: int = column(*(ending.name.lower() for ending in Ending if ending < Ending.HOUSE_RULE))
    start_strength: int = column()
    start_speed: int = column()
    start_mind: int = column()
    start_magic: int = column()
    final_strength: int = column()
    final_speed: int = column()
    final_mind: int = column()
    final_magic: int = column()
    easy_played: int = column()
    easy_won: int = column()
    normal_played: int = column()
    normal_won: int = column()
    complex_played: int = column()
    complex_won: int = column()
    ability_uses: int = column()
    magic_uses: int = column()


@kernel
def report(s: Position, t: Table, seat: int, out: Columns) -> None:
    out.character_class, out.main_stat = s.role[seat], s.main[seat]
    out.generations, out.perished = s.generation[seat], has(s.perished, seat)
    out.ending = ending_of(s, t)
    out.start_strength, out.start_speed, out.start_mind, out.start_magic = s.first_stats[seat]
    out.final_strength, out.final_speed, out.final_mind, out.final_magic = s.stats[seat]
    out.easy_played, out.easy_won = s.faced[Kind.EASY], s.beaten[Kind.EASY]
    out.normal_played, out.normal_won = s.faced[Kind.NORMAL], s.beaten[Kind.NORMAL]
    out.complex_played, out.complex_won = s.faced[Kind.COMPLEX], s.beaten[Kind.COMPLEX]
    out.ability_uses, out.magic_uses = s.ability_uses[seat], s.magic_uses[seat]
