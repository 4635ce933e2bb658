"""The order of play, from making characters to the last evolving."""

from __future__ import annotations

from pangaia_sim.core.compiled.bits import bit
from pangaia_sim.core.compiled.jit import inline_kernel, kernel
from pangaia_sim.core.contract import allow_all
from pangaia_sim.core.hooks import NOBODY, When, pauses, use
from pangaia_sim.games.sprout.hooks import Number
from pangaia_sim.games.sprout.rules.cards import ALL_CARDS
from pangaia_sim.games.sprout.rules.challenges import (
    begin_challenge,
    clear_challenge,
    lose_challenge,
    offer_returns,
    return_card,
)
from pangaia_sim.games.sprout.rules.characters import (
    ask_for_character,
    is_making,
    offer_character,
    shape_character,
)
from pangaia_sim.games.sprout.rules.dealing import begin_campaign
from pangaia_sim.games.sprout.rules.decisions import (
    begin_turn,
    control_strength,
    end_with_magic,
    offer_control,
    offer_magic,
    offer_round_card,
)
from pangaia_sim.games.sprout.rules.evolving import evolve, offer_evolving
from pangaia_sim.games.sprout.rules.rounds import end_turn, pass_turn
from pangaia_sim.games.sprout.state import (
    Action,
    Phase,
    Position,
    Table,
)


@inline_kernel
def end_campaign(s: Position) -> None:
    s.phase, s.player, s.over = Phase.OVER, 0, 1


@inline_kernel
def after_challenge(s: Position, t: Table) -> None:
    won, kind, cards = int(s.standing == 0), s.kind, (bit(s.cards[0]) | bit(s.cards[1])) & ALL_CARDS
    clear_challenge(s)
    s.phase, s.player = Phase.EVOLVE, 0
    if not pauses(s, t, When.ROUND_END, NOBODY, won, kind, cards):
        between_challenges(s, t)


@inline_kernel
def between_challenges(s: Position, t: Table) -> None:
    """Each player may evolve between two challenges, and all must after the last."""
    if s.round == t.challenges:
        use(s, t, Number.WINS_NEEDED, t.wins_needed, NOBODY, 0, 0)
        for seat in range(s.players):
            if not evolve(s, t, seat):
                break
        end_campaign(s)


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
    if is_making(s):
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
    if is_making(s):
        shape_character(s, action)
        if not ask_for_character(s, t, s.player):
            begin_campaign(s, t)
    elif s.phase != Phase.EVOLVE:
        if not play_in_challenge(s, t, action):
            after_challenge(s, t)
    elif action == Action.EVOLVE and not evolve(s, t, s.player):
        end_campaign(s)
    elif s.player + 1 < s.players:
        s.player += 1
    else:
        begin_challenge(s, t)


@inline_kernel
def at_rest(s: Position) -> bool:
    return s.phase == Phase.TURN or s.phase == Phase.EVOLVE


@kernel
def resume(s: Position, t: Table, moment: int) -> None:
    if moment == When.SETUP:
        begin_challenge(s, t)
    elif moment == When.ROUND_END:
        between_challenges(s, t)
    elif not pass_turn(s, t):
        after_challenge(s, t)
