"""The course of a turn: what it offers, and what each action does."""

from __future__ import annotations

from pangaia_sim.core.compiled.jit import inline_kernel
from pangaia_sim.core.contract import allow_all
from pangaia_sim.games.gods.rules.battles import battle
from pangaia_sim.games.gods.rules.board import (
    DISTANCE,
    TOP,
    when,
)
from pangaia_sim.games.gods.rules.events import draw_event
from pangaia_sim.games.gods.rules.powers import pick_up, play, playable
from pangaia_sim.games.gods.rules.territory import (
    claim,
    claimable,
    directions_to,
    surroundings,
    walk,
)
from pangaia_sim.games.gods.rules.walls import build_wall, remove_wall, wall_sites
from pangaia_sim.games.gods.setup import SEATS
from pangaia_sim.games.gods.state import (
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
    s.player, s.moves, s.ready = seat, 1, s.held[seat]
    draw_event(s, t, seat)


@inline_kernel
def end_turn(s: Position, t: Table, seat: int) -> None:
    s.top_turns[seat] += s.pawn[seat] == TOP
    s.walls, s.has_played, s.has_battled, s.picked_up = 0, 0, 0, NO_CARD
    following = rival_of(s, seat, 1)
    if s.round + (following == 0) > t.turns:
        s.over, s.ready = 1, 0
    else:
        s.round += following == 0
        open_turn(s, t, following)


@inline_kernel
def offer(s: Position, t: Table) -> None:
    """Conditions are joined with `&`: in random play, branches on them would be mispredicted."""
    seat = s.player
    pawn = s.pawn[seat]
    around = surroundings(s, pawn)
    walls = directions_to(around, WALLED)
    if s.phase == Phase.EARTHQUAKE:
        allow_all(s, Action.BREAK, walls)
        return

    may_move, holds_top = s.moves > 0, pawn == TOP
    claims, more_claims = claimable(s, t, seat, 0), claimable(s, t, seat, 1)
    by_the_holder = (DISTANCE[TOP, pawn] == 1) & (s.spaces[TOP] < SEATS)
    allow_all(s, Action.CLAIM, when(may_move, claims))
    allow_all(s, Action.CLAIM + 64, when(may_move, more_claims))
    allow_all(s, Action.WALK, when(may_move & ~holds_top, directions_to(around, seat)))
    allow_all(s, Action.BREAK, when(may_move & (s.resources[seat] >= t.break_cost), walls))
    allow_all(s, Action.CHALLENGE, int(may_move & by_the_holder))
    allow_all(s, Action.PASS, int(may_move & ((claims | more_claims) == 0)))
    allow_all(s, Action.END_TURN, int(not may_move))

    sites = wall_sites(s, t, seat, 0)
    allow_all(s, Action.WALL, sites)
    allow_all(s, Action.WALL + WALLS_IN_FIRST_WORD, (sites >> WALLS_IN_FIRST_WORD) & WALLS_CARRIED)
    allow_all(s, Action.WALL + 64, wall_sites(s, t, seat, 1))

    may_pick_up = (s.deck_size > 0) & (s.picked_up == NO_CARD) & (s.moves >= t.pickup_uses_move)
    allow_all(s, Action.PICK_UP, int(may_pick_up))
    allow_all(s, Action.PLAY, playable(s, t, seat, walls != 0))
    rivals = (1 << (s.players - 1)) - 1
    allow_all(s, Action.BATTLE, when(holds_top & (s.has_battled == 0), rivals))


@inline_kernel
def step(s: Position, t: Table, action: int) -> None:
    seat = s.player
    if action == Action.END_TURN:
        end_turn(s, t, seat)
    elif action < Action.WALL:
        s.moves -= 1
        claim(s, t, seat, action - Action.CLAIM)
    elif action < Action.WALK:
        build_wall(s, t, seat, action - Action.WALL)
    elif action < Action.BREAK:
        s.moves -= 1
        walk(s, seat, action - Action.WALK)
    elif action == Action.PICK_UP:
        pick_up(s, t, seat)
    elif action >= Action.PLAY:
        play(s, t, seat, action - Action.PLAY)
    elif action == Action.PASS:
        s.moves -= 1
    elif action < Action.CHALLENGE:
        if s.phase == Phase.ACT:
            s.moves -= 1
            s.resources[seat] -= t.break_cost
        s.phase = Phase.ACT
        remove_wall(s, seat, action - Action.BREAK)
    elif action == Action.CHALLENGE:
        s.moves -= 1
        battle(s, t, s.spaces[TOP], seat)
    else:
        s.has_battled = 1
        battle(s, t, seat, rival_of(s, seat, action - Action.BATTLE + 1))
