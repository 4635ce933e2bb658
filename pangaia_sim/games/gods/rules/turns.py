"""The course of a turn: what it offers, and what each action does."""

from __future__ import annotations

from pangaia_sim.core.compiled.jit import inline_kernel, kernel
from pangaia_sim.core.contract import allow, allow_all
from pangaia_sim.core.hooks import (
    NOBODY,
    When,
    first_seat,
    happen,
    housed,
    next_seat,
    pauses,
    use,
)
from pangaia_sim.games.gods.hooks import Number
from pangaia_sim.games.gods.rules.battles import battle, can_challenge, rivals_to_battle
from pangaia_sim.games.gods.rules.board import (
    TOP,
    when,
)
from pangaia_sim.games.gods.rules.events import draw_event
from pangaia_sim.games.gods.rules.powers import can_pick_up, earthquake, pick_up, play, playable
from pangaia_sim.games.gods.rules.territory import (
    can_walk,
    claim,
    claimable,
    directions_to,
    surroundings,
    walk,
)
from pangaia_sim.games.gods.rules.walls import (
    break_wall,
    build_wall,
    can_break,
    wall_sites,
)
from pangaia_sim.games.gods.state import (
    GROUP,
    NO_CARD,
    WALLED,
    Action,
    Phase,
    Position,
    Table,
    rival_of,
)

# The walls start inside a word of the mask, so their first word of spaces runs into the next.
WALLS_IN_FIRST_WORD = 64 - Action.WALL % 64
WALLS_CARRIED = (1 << (64 - WALLS_IN_FIRST_WORD)) - 1


@inline_kernel
def open_turn(s: Position, t: Table, seat: int) -> None:
    """A turn has one event and one move. The cards that the seat holds become ready to play."""
    s.player, s.ready = seat, s.held[seat]
    s.moves = use(s, t, Number.MOVES, 1, seat, 0, 0)
    happen(s, t, When.TURN_START, seat, 0, 0, 0)
    draw_event(s, t, seat)


@inline_kernel
def open_round(s: Position, t: Table) -> None:
    if not pauses(s, t, When.ROUND_START, NOBODY, 0, 0, 0):
        open_turn(s, t, first_seat(s, t))


@inline_kernel
def end_turn(s: Position, t: Table, seat: int) -> None:
    s.top_turns[seat] += s.pawn[seat] == TOP
    s.walls, s.has_played, s.has_battled, s.picked_up = 0, 0, 0, NO_CARD
    if housed(t):
        s.ready = s.held[seat]  # As in any turn with no card played, in case the game pauses.
    if not pauses(s, t, When.TURN_END, seat, 0, 0, 0):
        pass_turn(s, t)


@inline_kernel
def pass_turn(s: Position, t: Table) -> None:
    following = next_seat(s, t)
    if following != NOBODY:
        open_turn(s, t, following)
    elif not pauses(s, t, When.ROUND_END, NOBODY, 0, 0, 0):
        end_round(s, t)


@inline_kernel
def end_round(s: Position, t: Table) -> None:
    """The game is over once every seat has had its `turns`."""
    if s.round >= use(s, t, Number.TURNS, t.turns, NOBODY, 0, 0):
        s.over, s.ready = 1, 0
    else:
        s.round += 1
        open_round(s, t)


@inline_kernel
def at_rest(s: Position) -> bool:
    return s.phase == Phase.ACT


@kernel
def resume(s: Position, t: Table, moment: int) -> None:
    if moment == When.TURN_END:
        pass_turn(s, t)
    elif moment == When.ROUND_END:
        end_round(s, t)
    elif moment == When.SETUP:
        open_round(s, t)
    else:
        open_turn(s, t, first_seat(s, t))


@inline_kernel
def offer_moves(s: Position, t: Table, seat: int, around: int) -> None:
    """Claim, walk, break a wall or challenge. A seat may pass only if it has no claim."""
    claims, more_claims = claimable(s, t, seat, 0), claimable(s, t, seat, 1)
    can_claim = (claims | more_claims) != 0
    walks = when(can_walk(s, t, seat, can_claim), directions_to(around, seat))
    breaks = when(can_break(s, t, seat), directions_to(around, WALLED))
    challenge = can_challenge(s, t, seat)
    allow_all(s, Action.CLAIM, claims)
    allow_all(s, Action.CLAIM + 64, more_claims)
    allow_all(s, Action.WALK, walks)
    allow_all(s, Action.BREAK, breaks)
    allow_all(s, Action.CHALLENGE, int(challenge))
    allow_all(s, Action.PASS, int(not can_claim))


@inline_kernel
def offer_extras(s: Position, t: Table, seat: int, by_a_wall: bool) -> None:
    """Walls, Power cards and the holder's battle may come before or after the move."""
    sites, more_sites = wall_sites(s, t, seat)
    pickup, cards = can_pick_up(s, t), playable(s, t, seat, by_a_wall)
    rivals = rivals_to_battle(s, seat)
    allow_all(s, Action.WALL, sites)
    allow_all(s, Action.WALL + WALLS_IN_FIRST_WORD, (sites >> WALLS_IN_FIRST_WORD) & WALLS_CARRIED)
    allow_all(s, Action.WALL + 64, more_sites)
    allow_all(s, Action.PICK_UP, int(pickup))
    allow_all(s, Action.PLAY, cards)
    allow_all(s, Action.BATTLE, rivals)


@inline_kernel
def offer(s: Position, t: Table) -> None:
    """The move must be made before the turn can end."""
    seat = s.player
    around = surroundings(s, s.pawn[seat])
    walls = directions_to(around, WALLED)
    if s.phase == Phase.EARTHQUAKE:
        allow_all(s, Action.BREAK, walls)
        return
    offer_extras(s, t, seat, walls != 0)
    if s.moves > 0:
        offer_moves(s, t, seat, around)
    else:
        allow(s, Action.END_TURN)


@inline_kernel
def step(s: Position, t: Table, action: int) -> None:
    seat, group = s.player, GROUP[action]
    which = action - group
    if group == Action.END_TURN:
        end_turn(s, t, seat)
    elif group == Action.CLAIM:
        s.moves -= 1
        claim(s, t, seat, which)
    elif group == Action.WALL:
        build_wall(s, t, seat, which)
    elif group == Action.WALK:
        s.moves -= 1
        walk(s, seat, which)
    elif group == Action.PICK_UP:
        pick_up(s, t, seat)
    elif group == Action.PLAY:
        play(s, t, seat, which)
    elif group == Action.PASS:
        s.moves -= 1
    elif group == Action.BREAK and s.phase == Phase.EARTHQUAKE:
        earthquake(s, seat, which)
    elif group == Action.BREAK:
        break_wall(s, t, seat, which)
    elif group == Action.CHALLENGE:
        s.moves -= 1
        battle(s, t, s.spaces[TOP], seat)
    elif group == Action.BATTLE:
        s.has_battled = 1
        battle(s, t, seat, rival_of(s, seat, which + 1))
