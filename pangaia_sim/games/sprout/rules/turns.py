"""The order of play, from making characters to the last evolving."""

from __future__ import annotations

from pangaia_sim.core.compiled.jit import inline_kernel
from pangaia_sim.core.contract import allow_all, emit
from pangaia_sim.games.sprout.rules.challenges import (
    ask_for_return,
    begin_challenge,
    clear_challenge,
    offer_returns,
    return_card,
    win_challenge,
)
from pangaia_sim.games.sprout.rules.characters import (
    ask_for_character,
    offer_character,
    shape_character,
)
from pangaia_sim.games.sprout.rules.dealing import begin_campaign
from pangaia_sim.games.sprout.rules.evolving import evolve, offer_evolving
from pangaia_sim.games.sprout.rules.rounds import (
    begin_turn,
    control_strength,
    end_with_magic,
    offer_control,
    offer_magic,
    offer_round_card,
)
from pangaia_sim.games.sprout.state import (
    ROUNDS,
    Action,
    Happening,
    Phase,
    Position,
    Table,
    seat_after,
)


@inline_kernel
def end_campaign(s: Position) -> None:
    s.phase, s.player, s.over = Phase.OVER, 0, 1


@inline_kernel
def after_challenge(s: Position, t: Table) -> None:
    clear_challenge(s)
    s.phase, s.player = Phase.EVOLVE, 0
    if s.round == t.challenges:
        for seat in range(s.players):
            if not evolve(s, seat):
                break
        end_campaign(s)


@inline_kernel
def lose_challenge(s: Position, t: Table) -> bool:
    """True if a card has yet to be returned."""
    emit(s, Happening.LOST, s.host, s.won, s.round, 0)
    return ask_for_return(s, t, 0)


@inline_kernel
def end_turn(s: Position, t: Table) -> bool:
    """True if the challenge goes on."""
    s.phase, s.target = Phase.TURN, 0
    s.player = seat_after(s, s.player, 1)
    round_ends = s.player == s.host
    if not round_ends & ((s.standing == 0) | (s.bout == ROUNDS)):
        s.bout += round_ends
        return True
    if s.standing != 0:
        return lose_challenge(s, t)
    win_challenge(s)
    return False


@inline_kernel
def play_in_challenge(s: Position, t: Table, action: int) -> bool:
    """True if the challenge goes on."""
    if s.phase == Phase.TURN:
        if action == Action.GIVE_UP:
            s.bout -= 1
            return lose_challenge(s, t)
        turn_goes_on = begin_turn(s, t, action)
    elif s.phase == Phase.MAGIC:
        turn_goes_on = end_with_magic(s, t, action)
    elif s.phase == Phase.RETURN:
        return return_card(s, t, action)
    else:
        turn_goes_on = control_strength(s, t, action)
    return turn_goes_on or end_turn(s, t)


@inline_kernel
def offer(s: Position, t: Table) -> None:
    if s.phase <= Phase.POINTS:
        offer_character(s, t)
    elif s.phase == Phase.TURN:
        offer_round_card(s, t)
    elif s.phase == Phase.MAGIC:
        offer_magic(s)
    elif s.phase == Phase.EVOLVE:
        offer_evolving(s, t)
    elif s.phase == Phase.RETURN:
        offer_returns(s, t)
    elif s.phase == Phase.CONTROL:
        offer_control(s)
    else:
        allow_all(s, Action.KEEP, 0b11)


@inline_kernel
def step(s: Position, t: Table, action: int) -> None:
    if s.phase <= Phase.POINTS:
        shape_character(s, action)
        if not ask_for_character(s, t, s.player):
            begin_campaign(s, t)
    elif s.phase != Phase.EVOLVE:
        if not play_in_challenge(s, t, action):
            after_challenge(s, t)
    elif action == Action.EVOLVE and not evolve(s, s.player):
        end_campaign(s)
    elif s.player + 1 < s.players:
        s.player += 1
    else:
        begin_challenge(s, t)
