"""The games that the network learns from: the heuristic's, improved by looking a turn ahead."""

from __future__ import annotations

import numpy as np
from learning import Learner, Result, Turn, network_of

from pangaia_agents.heuristics import Ratings
from pangaia_agents.heuristics.gods.forecast import Forecast, foresee
from pangaia_agents.heuristics.gods.rating import rate
from pangaia_agents.heuristics.gods.weights import Weights
from pangaia_agents.yardsticks.heuristic import best_rated
from pangaia_sim.core.chance import rekey, uniform, word
from pangaia_sim.core.compiled.bits import bit
from pangaia_sim.core.compiled.jit import kernel
from pangaia_sim.core.compiled.memory import address_of, at, clear, copy_bytes, local, row
from pangaia_sim.core.engine import NO_ACTION, Calls, apply, nth_legal, random_action
from pangaia_sim.core.records import Array, Record, field
from pangaia_sim.games.gods.features.prospects import odds_of
from pangaia_sim.games.gods.rules.board import TOP
from pangaia_sim.games.gods.rules.scoring import score
from pangaia_sim.games.gods.state import GROUP, Action, Position, Table, rival_of

CARELESS_TURNS = 0.12  # So that the network also meets the positions that a search tries.
SLIPS = 0.5  # The chance of a random move in such a turn.
LEAST_GAIN = 0.05  # In claims. For less, the heuristic's choice stands.
SURE = 100_000  # A War Cry that decides a battle.
NOBODY = -1
POSITION_SIZE = Position.dtype.itemsize


class Practice(Record):
    """All that a game is played with. The first five are addresses."""

    learner: int = field(np.int64)
    game: int = field(np.int64)
    table: int = field(np.int64)
    weights: int = field(np.int64)
    turns: int = field(np.int64)  # Room for a game's `Turn`s.
    looks_ahead: int = field(np.int64)
    stream: Array = field(np.int64, 1)


@kernel
def look(p: Practice, s: Position, out: Forecast) -> None:
    t, net = at(Table, p.table), network_of(at(Learner, p.learner))
    foresee(s, t, at(Weights, p.weights), net, out)
    for seat in range(s.players if s.over else 0):
        out.scores[seat] = score(s, t, seat) / out.claim


@kernel
def add_forecast(p: Practice, s: Position, share: float, out: Result) -> None:
    forecast = local(Forecast)
    look(p, s, forecast)
    for seat in range(s.players):
        out.scores[seat] += share * forecast.scores[seat]
        out.wins[seat] += share * forecast.wins[seat]


@kernel
def habit(p: Practice, s: Position) -> int:
    ratings = local(Ratings).of
    rate(s, at(Table, p.table), at(Weights, p.weights), ratings)
    return best_rated(at(Calls, p.game), s, ratings, p.stream)


@kernel
def opponent(s: Position, action: int) -> int:
    """Whom the mover fights by an action."""
    if GROUP[action] == Action.BATTLE:
        return rival_of(s, s.player, action - Action.BATTLE + 1)
    return s.spaces[TOP] if action == Action.CHALLENGE else NOBODY


@kernel
def odds(p: Practice, s: Position, action: int) -> float:
    return odds_of(at(Table, p.table), s.war_cry[s.player] - s.war_cry[opponent(s, action)])


@kernel
def finish_turn(p: Practice, s: Position, action: int, until_battle: bool) -> int:
    """Play an action, and the rest of the turn by habit. Return the battle that it stops before."""
    seat = s.player
    while not (until_battle and opponent(s, action) != NOBODY):
        apply(at(Calls, p.game), address_of(s), p.table, action)
        if s.over or s.player != seat:
            return NO_ACTION
        action = habit(p, s)
    return action


@kernel
def add_battle(p: Practice, s: Position, action: int, won: float, lost: float, out: Result) -> None:
    """Add shares of the forecasts after winning and after losing a battle."""
    world = local(Position)
    for wins in range(2):
        copy_bytes(world, s, POSITION_SIZE)
        world.war_cry[s.player if wins else opponent(s, action)] += SURE
        finish_turn(p, world, action, False)
        add_forecast(p, world, won if wins else lost, out)


@kernel
def lead_after(p: Practice, s: Position, action: int, seed: int) -> float:
    """The mover's expected lead over its average rival, once an action's turn is over."""
    world, end = local(Position), local(Result)
    clear(end)
    copy_bytes(world, s, POSITION_SIZE)
    rekey(world.chance, seed)
    battle = finish_turn(p, world, action, True)
    if battle == NO_ACTION:
        add_forecast(p, world, 1.0, end)
    else:
        chance = odds(p, world, battle)
        add_battle(p, world, battle, chance, 1 - chance, end)
    lead = end.scores[s.player] * s.players
    for seat in range(s.players):
        lead -= end.scores[seat]
    return lead / (s.players - 1)


@kernel
def look_ahead(p: Practice, s: Position, usual: int) -> int:
    """The best action by the network. Walls wait until after the move, which saves time."""
    seed = word(p.stream, 0)
    best, top = usual, lead_after(p, s, usual, seed) + LEAST_GAIN
    for n in range(s.choices):
        action = nth_legal(s, at(Calls, p.game).words, n)
        if action != usual and not (s.moves > 0 and GROUP[action] == Action.WALL):
            lead = lead_after(p, s, action, seed)
            if lead > top:
                best, top = action, lead
    return best


@kernel
def add_luck(p: Practice, before: Position, action: int, after: Position, out: Result) -> None:
    """Add how much better a battle or a pickup went than was to be expected. It spoils `before`."""
    seat = before.player
    if opponent(before, action) != NOBODY and after.battles[seat] == before.battles[seat] + 1:
        surprise = after.battles_won[seat] - before.battles_won[seat] - odds(p, before, action)
        add_battle(p, before, action, surprise, -surprise, out)
    elif action == Action.PICK_UP:
        cards, held = before.deck_size, before.held[seat]
        before.deck_size, before.picked_up = cards - 1, 0
        before.cards[seat] += 1
        for kind in range(at(Table, p.table).kinds):
            if before.deck[kind] > 0:
                surprise = before.deck[kind] - after.deck[kind] - before.deck[kind] / cards
                before.held[seat] = held | bit(kind)
                before.hand[seat, kind] += 1
                add_forecast(p, before, surprise, out)
                before.hand[seat, kind] -= 1


@kernel
def play_turn(p: Practice, s: Position, careless: bool, turn: Turn) -> None:
    game, before, seat = at(Calls, p.game), local(Position), s.player
    look(p, s, turn)
    clear(turn.luck)
    turn.careless = 0
    while not s.over and s.player == seat:
        action = habit(p, s)
        if careless and action != Action.PICK_UP and uniform(p.stream, 0) < SLIPS:
            action, turn.careless = random_action(game, s, p.stream), 1
        elif p.looks_ahead and action != Action.PICK_UP and not turn.careless:
            action = look_ahead(p, s, action)
        copy_bytes(before, s, POSITION_SIZE)
        apply(game, address_of(s), p.table, action)
        add_luck(p, before, action, s, at(Result, address_of(turn.luck)))


@kernel
def play_game(p: Practice, s: Position) -> int:
    """Play to the end, and return the number of turns."""
    carelessness, played = 2 * CARELESS_TURNS * uniform(p.stream, 0), 0
    while not s.over:
        play_turn(p, s, uniform(p.stream, 0) < carelessness, row(Turn, p.turns, played))
        played += 1
    return played
