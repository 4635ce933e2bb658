"""The order of play: what follows a finished action, turns, rounds and the end."""

from __future__ import annotations

from pangaia_sim.core.compiled.bits import bitset, has
from pangaia_sim.core.compiled.jit import inline_kernel, kernel
from pangaia_sim.core.hooks import (
    NOBODY,
    When,
    first_seat,
    happen,
    housed,
    next_seat,
    pauses,
    seat_in,
)
from pangaia_sim.games.forests.hooks import Moment
from pangaia_sim.games.forests.names import HERO, STORM, Ending, Phase, Stage
from pangaia_sim.games.forests.rules.ending import (
    end_after_turn,
    end_game,
    is_out_of_rituals,
    trigger_end,
)
from pangaia_sim.games.forests.rules.planting import end_planting, open_targets
from pangaia_sim.games.forests.rules.rituals import plant_after_decay
from pangaia_sim.games.forests.rules.solo import corrupted_spirit
from pangaia_sim.games.forests.rules.solo.binding import seed_the_fallen
from pangaia_sim.games.forests.rules.treetops import begin_return
from pangaia_sim.games.forests.state import Position, Table

_IN_TURN = (Phase.GROW, Phase.GROWING, Phase.SPIRIT, Phase.TREETOPS)
AT_REST = bitset((*_IN_TURN, Phase.START_LAKE, Phase.FINAL_GROWTH))  # No action is half done.


@inline_kernel
def begin_growth(s: Position, seat: int) -> None:
    s.player, s.ripe = seat, s.seeded[seat]
    s.stage, s.phase = Stage.GROW, Phase.GROW


@inline_kernel
def begin_turn(s: Position, t: Table, seat: int) -> None:
    begin_growth(s, seat)
    happen(s, t, When.TURN_START, seat, 0, 0, 0)


@inline_kernel
def begin_round(s: Position, t: Table) -> None:
    s.round += 1
    if pauses(s, t, When.ROUND_START, NOBODY, 0, 0, 0):
        s.stage, s.phase = Stage.TREETOPS, Phase.TREETOPS  # As between any two turns.
    else:
        begin_first_turn(s, t)


@inline_kernel
def begin_first_turn(s: Position, t: Table) -> None:
    if t.solo:
        corrupted_spirit.take_turn(s, t)
    else:
        begin_turn(s, t, first_seat(s, t))


@inline_kernel
def end_growth(s: Position, t: Table) -> None:
    if t.solo:
        corrupted_spirit.displace(s, t, s.fresh)
    s.ripe = s.fresh = 0
    s.stage, s.phase = Stage.SPIRIT, Phase.SPIRIT
    happen(s, t, Moment.GROW_PHASE, s.player, 0, 0, 0)


@inline_kernel
def end_turn(s: Position, t: Table) -> None:
    if not pauses(s, t, When.TURN_END, s.player, 0, 0, 0):
        pass_turn(s, t)


@inline_kernel
def pass_turn(s: Position, t: Table) -> None:
    end_after_turn(s, t)
    seat = next_seat(s, t)
    if seat != NOBODY:
        begin_turn(s, t, seat)
    elif not pauses(s, t, When.ROUND_END, NOBODY, 0, 0, 0):
        end_round(s, t)


@inline_kernel
def end_round(s: Position, t: Table) -> None:
    """An end that was triggered has waited for the round to finish."""
    if housed(t) and s.round >= t.end_round:  # The last seat may have missed its turn.
        trigger_end(s, t, Ending.ROUND)
    if s.ending != Ending.NONE:
        begin_final_growth(s, t, 0)
    elif s.round >= t.max_rounds:
        end_game(s, Ending.MAX_ROUNDS)
    else:
        begin_round(s, t)


@kernel
def begin_final_growth(s: Position, t: Table, place: int) -> None:
    """After the last round, each player has one more Grow Seeds phase, in the order of turns."""
    s.ripe = s.fresh = 0
    if place == s.players:
        end_game(s, s.ending)
    else:
        begin_growth(s, seat_in(s, t, place))
        s.phase = Phase.FINAL_GROWTH


@kernel
def carry_on_ritual(s: Position, t: Table) -> None:
    """After the decay come, in solo, binding and the Seeds of Evil, and then the planting."""
    if s.loose > 0:
        s.phase = Phase.BIND
    elif is_out_of_rituals(s, t):
        end_game(s, Ending.RITUALS)
    else:
        s.has_bound = 0
        if s.fallen != 0:
            seed_the_fallen(s, t)
        plant_after_decay(s, t)


@inline_kernel
def carry_on(s: Position, t: Table) -> None:
    """Go one step from a finished action toward the next decision."""
    if s.returning > 0:
        begin_return(s)
    elif s.to_plant > 0:
        s.phase = Phase.PLANT
        if open_targets(s, t) == 0:
            end_planting(s, t)
    elif s.stage == Stage.TREETOPS:
        s.phase = Phase.TREETOPS
    elif s.stage == Stage.RITUAL:
        carry_on_ritual(s, t)
    elif s.stage == Stage.WEATHER:
        if s.weather == STORM:
            corrupted_spirit.shuffle_weather(s, t)
        begin_turn(s, t, HERO)
    else:
        s.phase = Phase.GROW if s.stage == Stage.GROW else Phase.SPIRIT


@inline_kernel
def at_rest(s: Position) -> bool:
    return has(AT_REST, s.phase)


@kernel
def resume(s: Position, t: Table, moment: int) -> None:
    if moment == When.TURN_END:
        pass_turn(s, t)
    elif moment == When.ROUND_END:
        end_round(s, t)
    else:
        begin_first_turn(s, t)
    while s.phase == Phase.CARRY_ON:
        carry_on(s, t)
