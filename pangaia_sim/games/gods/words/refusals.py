"""Why an action is illegal."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pangaia_sim.core.labels import the_seat
from pangaia_sim.core.wording import counted
from pangaia_sim.games.gods.rules.board import (
    DIRECTIONS,
    DISTANCE,
    LAYER,
    NAMES,
    NEIGHBOUR,
    NOWHERE,
    TOP,
    neighbours,
)
from pangaia_sim.games.gods.state import FREE, GROUP, NO_CARD, WALLED, Action, Phase
from pangaia_sim.games.gods.words.descriptions import claim_cost, goods, place, priced, wall_number

if TYPE_CHECKING:
    from pangaia_sim.core.state import State

_MOVES = (Action.CLAIM, Action.WALK, Action.BREAK, Action.CHALLENGE, Action.PASS)


def why_not(state: State, action: int) -> str:
    s, seat = state.position, state.player
    group = Action(GROUP[action])
    which = action - group
    if s.phase == Phase.EARTHQUAKE:
        if group != Action.BREAK:
            return "first choose the wall to bring down"
    elif group in _MOVES and not s.moves:
        return "you have no move left in this turn"
    match group:
        case Action.CLAIM:
            return _taken(state, which) or _claiming(state, which)
        case Action.WALL:
            return _taken(state, which) or _building(state, which)
        case Action.WALK | Action.BREAK:
            return _stepping(state, group, which)
        case Action.CHALLENGE:
            return _challenging(state)
        case Action.PASS:
            return "you may pass only when you can claim nothing"
        case Action.PICK_UP if not s.deck_size:
            return "the deck of Power cards is empty"
        case Action.PICK_UP if s.picked_up != NO_CARD:
            return "you have picked up a card in this turn already"
        case Action.PICK_UP:
            return "picking up a card takes a move, and you have none left"
        case Action.END_TURN:
            return f"you have {counted(s.moves, 'move')} left to make"
        case Action.BATTLE if which + 1 >= s.players:
            return f"you have only {counted(s.players - 1, 'rival')}"
        case Action.BATTLE if s.pawn[seat] != TOP:
            return "only the holder of the top may battle a rival"
        case Action.BATTLE:
            return "you have battled in this turn already"
    return _playing(state, which)


def _taken(state: State, space: int) -> str:
    content = state.position.spaces[space]
    if content == WALLED:
        return f"a wall stands on {NAMES[space]}"
    owner = "you" if content == state.player else the_seat(content)
    return "" if content == FREE else f"{place(space)} belongs to {owner}"


def _short_of(state: State, what: str, population: int, resources: int) -> str:
    """Say so, if the seat to move cannot pay a price."""
    s, seat = state.position, state.player
    if s.population[seat] >= population and s.resources[seat] >= resources:
        return ""
    stocks = (s.population[seat], population), (s.resources[seat], resources)
    held = " and ".join(str(stock) for stock, price in stocks if price)
    return f"{what} costs {goods(population, resources)}, and you have {held}"


def _claiming(state: State, space: int) -> str:
    s, seat = state.position, state.player
    pawn, name = s.pawn[seat], place(space)
    if pawn == TOP:
        if all(s.spaces[other] != seat for other in neighbours(space)):
            return f"{name} is not next to your territory"
    elif DISTANCE[pawn, space] != 1:
        return f"{name} does not share a side with your pawn's space, {NAMES[pawn]}"
    elif LAYER[space] < LAYER[pawn]:
        return f"{name} lies on a lower layer than your pawn"
    return _short_of(state, name, claim_cost(state, space), 0)


def _building(state: State, space: int) -> str:
    s = state.position
    most, steps = wall_number(state, "walls_per_turn"), wall_number(state, "wall_range")
    if space == TOP:
        return "no wall may stand on the top"
    if s.walls >= most:
        return f"a turn allows {counted(most, 'wall')}"
    if DISTANCE[s.pawn[s.player], space] > steps:
        return f"{NAMES[space]} is more than {counted(steps, 'step')} from your pawn"
    return _short_of(state, "a wall", 0, wall_number(state, "wall_cost"))


def _stepping(state: State, group: Action, direction: int) -> str:
    s, seat = state.position, state.player
    space = NEIGHBOUR[s.pawn[seat], direction]
    if space == NOWHERE:
        return f"the board ends to the {DIRECTIONS[direction]} of your pawn"
    if group == Action.BREAK:
        if s.spaces[space] != WALLED:
            return f"no wall stands on {NAMES[space]}"
        return _short_of(state, "breaking a wall", 0, wall_number(state, "break_cost"))
    if s.pawn[seat] == TOP:
        return "the holder's pawn stays on the top"
    if s.spaces[space] != seat:
        return f"a pawn walks only on its own territory, and {place(space)} is not yours"
    return "a pawn may walk only when it can claim nothing"


def _challenging(state: State) -> str:
    holder = state.position.spaces[TOP]
    if not state.game.setup.challenge:
        return "this game is played without challenges"
    if holder in (FREE, state.player):
        return f"{'nobody holds' if holder == FREE else 'you hold'} the top"
    return "your pawn must stand next to the top"


def _playing(state: State, kind: int) -> str:
    s, cards = state.position, state.game.setup.powers
    if kind >= len(cards):
        return f"this game has {counted(len(cards), 'kind')} of Power card"
    card = priced(state, kind)
    if not s.hand[s.player][kind]:
        return f"you hold no {card.name}"
    if s.has_played:
        return "you have played a card in this turn already"
    if not s.ready >> kind & 1:
        return f"{card.name} was picked up in this turn, and must wait for your next"
    short = _short_of(state, card.name, card.population_price, card.resource_price)
    return short or f"{card.name} needs a wall next to your pawn"
