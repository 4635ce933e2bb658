"""How a game came out."""

from __future__ import annotations

from typing import Any

from pangaia_sim.core.compiled.bits import members
from pangaia_sim.core.contract import Result
from pangaia_sim.core.labels import the_seat
from pangaia_sim.core.state import State
from pangaia_sim.core.wording import counted, listed
from pangaia_sim.games.forests.columns import TIED, WON
from pangaia_sim.games.forests.names import ACHIEVEMENTS, EVIL, SLOTS, TITLES, Ending
from pangaia_sim.games.forests.words.house_rules import cause_of_end
from pangaia_sim.games.forests.words.titles import titled

_PARTS = {
    "Life held": "life",
    "Empty slots": "slot_points",
    "Secret Ritual": "secret",
    "Achievements": "achievement_points",
    "Extra points": "extra_points",
}


def _reports(state: State) -> list[Any]:
    reports = [state.game.rules.columns() for _ in range(state.game.players)]
    for seat, report in enumerate(reports):
        state.game.engine.report(state.position, state.table, seat, report)
    return reports


def leaders(state: State) -> dict[str, str]:
    """For each Achievement in play, the seats that would get it now, in words."""
    reports, found = _reports(state), {}
    for name in (ACHIEVEMENTS[kind] for kind in members(state.position.achievements)):
        standings = (getattr(report, f"achievement_{name}") for report in reports)
        seats = [the_seat(seat) for seat, it in enumerate(standings) if it in (TIED, WON)]
        found[name] = listed(seats) if seats else "nobody"
    return found


def result(state: State) -> Result:
    s, setup, reports = state.position, state.game.setup, _reports(state)
    parts = {part: [getattr(one, column) for one in reports] for part, column in _PARTS.items()}
    cause = cause_of_end(setup, s.ending)
    if state.table.solo:
        tiles = reports[0].tiles_corrupted
        if s.ending == Ending.HEALED:
            title = f"With {counted(tiles, 'tile')} corrupted, your title is {TITLES[tiles]}."
            return Result(parts, [f"You won, as {cause}.", title])
        bound = f"You had bound {s.treetops[EVIL].bit_count()} of the {SLOTS} Treetops."
        return Result(parts, [f"You lost, as {cause}.", bound])
    remarks = [f"What ended the game: {cause}."]
    remarks += [f"{titled(name)} goes to {seats}." for name, seats in leaders(state).items()]
    scores = state.scores()
    if not state.table.house and (scores == scores.max()).sum() > (state.wins() > 0).sum():
        remarks.append("The better secret Ritual broke the tie.")
    return Result(parts, remarks)
