"""The words of house rules in Planet of the Gods. A rule file imports its decorators from here."""

from __future__ import annotations

import functools
from collections.abc import Mapping
from typing import Annotated

from pangaia_sim.core.chance import weighted
from pangaia_sim.core.compiled.bits import bit
from pangaia_sim.core.compiled.jit import inline_kernel, kernel
from pangaia_sim.core.contract import emit
from pangaia_sim.core.errors import InputError, RuleError, tidy
from pangaia_sim.core.hooks import NOBODY, When, ask, house_of
from pangaia_sim.core.setup import validate
from pangaia_sim.games.gods import RULES, hooks
from pangaia_sim.games.gods.hooks import Number
from pangaia_sim.games.gods.rules import battles, events, powers, territory
from pangaia_sim.games.gods.rules.board import (
    ADJACENT,
    DISTANCE,
    EVERYWHERE,
    LAYER,
    LAYERS,
    MAX_DISTANCE,
    NAMES,
    NEIGHBOUR,
    NOWHERE,
    ON_LAYERS,
    ONLY,
    SIDE,
    SPACES,
    TOP,
    WORDS,
)
from pangaia_sim.games.gods.rules.scoring import score as _score
from pangaia_sim.games.gods.setup import (
    MAX_AMOUNT,
    MAX_KINDS,
    MAX_MARCH,
    MAX_MOVES,
    MAX_RETREAT,
    MAX_TURNS,
    MAX_WALLS_PER_TURN,
    SEATS,
    GodsSetup,
    PowerCard,
)
from pangaia_sim.games.gods.state import (
    FREE,
    GROUP,
    NO_CARD,
    WALLED,
    Action,
    Happening,
    Phase,
    Position,
    Source,
    Table,
    rival_of,
)
from pangaia_sim.house_rules import amendment, common
from pangaia_sim.house_rules.common import SEAT, Seat, bounded
from pangaia_sim.house_rules.vocabulary import (
    FAULT,
    FLAG,
    NONE,
    NUMBER,
    Many,
    Moment,
    NewCard,
    Noun,
    Quantity,
    Vocabulary,
)

MAX_HELD = 100_000  # Of population, resources or a War Cry's bonus.
SPACE = Noun("space", NAMES, words=WORDS)
CARD = Noun("card", lambda setup: [card.name for card in setup.powers])
Space = Annotated[int, SPACE]
Card = Annotated[int, CARD]
Spaces = Annotated[tuple[int, int], Many(SPACE)]

MOMENTS = common.SETUP | common.ROUNDS | common.TURNS
MOMENTS |= {
    ("before", "turn"): Moment(When.TURN_START, "a turn begins, and its event has been applied"),
    ("after", "event"): Moment(
        hooks.Moment.EVENT, "the turn's event, with what it changed",
        population=NUMBER, resources=NUMBER,
    ),
    ("after", "battle"): Moment(
        hooks.Moment.BATTLE, "the seat began it, and `holder` had the top",
        winner=SEAT, loser=SEAT, holder=SEAT,
    ),
}  # fmt: skip


@inline_kernel
def _population_room(s: Position, t: Table, seat: int) -> int:
    return MAX_HELD - s.population[seat]


@inline_kernel
def _resource_room(s: Position, t: Table, seat: int) -> int:
    return MAX_HELD - s.resources[seat]


NUMBERS = common.POINTS | common.RIVALS
NUMBERS |= {
    "claim_cost": Quantity(Number.CLAIM_COST, "in population", 0, 1000, space=SPACE),
    "population_gain": Quantity(
        Number.POPULATION_GAIN, "for a claim", 0, 1000, room=_population_room, space=SPACE
    ),
    "resource_gain": Quantity(
        Number.RESOURCE_GAIN, "for a claim", 0, 1000, room=_resource_room, space=SPACE
    ),
    "reach": Quantity(Number.REACH, "whether it is within reach", 0, 1, kind=FLAG, space=SPACE),
    "moves": Quantity(Number.MOVES, "in a turn", 0, MAX_MOVES - MAX_MARCH),
    "wall_cost": Quantity(Number.WALL_COST, "in resources", 0, 1000),
    "break_cost": Quantity(Number.BREAK_COST, "in resources", 0, 1000),
    "wall_range": Quantity(Number.WALL_RANGE, "steps from the pawn", 0, MAX_DISTANCE),
    "walls_per_turn": Quantity(Number.WALLS_PER_TURN, "the most", 0, MAX_WALLS_PER_TURN),
    "spin": Quantity(
        Number.SPIN, "with any War Cry; after 100 ties the holder wins", -10**6, 10**6, rival=SEAT
    ),
    "retreat": Quantity(Number.RETREAT, "spaces that a loser goes back", 1, MAX_RETREAT),
    "event_population": Quantity(
        Number.EVENT_POPULATION, "what an event changes", -1000, 1000, room=_population_room
    ),
    "event_resources": Quantity(
        Number.EVENT_RESOURCES, "what an event changes", -1000, 1000, room=_resource_room
    ),
    "population_price": Quantity(Number.POPULATION_PRICE, "of a Power card", 0, 1000, card=CARD),
    "resource_price": Quantity(Number.RESOURCE_PRICE, "of a Power card", 0, 1000, card=CARD),
    "turns": Quantity(Number.TURNS, "the last round, asked after each", 1, MAX_TURNS, False),
}  # fmt: skip


def _enlist(setup: GodsSetup, name: str, options: Mapping[str, int]) -> GodsSetup:
    """Add a card with no effects of its own, or put it in the place of one with its name."""
    keys = {"name": name.replace("_", " ").title(), **options}
    cards = {tidy(card.name): card for card in setup.powers}
    cards[tidy(name)] = validate(PowerCard, keys, name, RuleError)
    if len(cards) > MAX_KINDS:
        raise InputError(f"a setup has {MAX_KINDS} kinds of Power card at most")
    return setup.model_copy(update={"powers": tuple(cards.values())})


POWER = NewCard(
    "A new Power card.", CARD, MAX_KINDS, {"copies": 4, "population_price": 0, "resource_price": 0},
    enlist=_enlist, played_by=lambda kind: Action.PLAY + kind,
)  # fmt: skip


@kernel
def _end(s: Position, t: Table) -> None:
    s.over, s.ready, s.moves, s.picked_up = 1, 0, 0, NO_CARD
    s.walls = s.has_played = s.has_battled = 0


@inline_kernel
def _in_turn(s: Position) -> bool:
    return s.phase == Phase.ACT


@inline_kernel
def _fallback(s: Position, t: Table) -> int:
    """A seat that may claim nothing can pass."""
    can_claim = s.legal[0] != 0 or s.legal[1] & (bit(SPACES - 64) - 1) != 0
    return Action.PASS if s.phase == Phase.ACT and s.moves > 0 and not can_claim else NONE


@kernel
def _disguise(s: Position, t: Table, view: Position, table: Table) -> None:
    seat = view.player
    table.wall_cost = min(ask(s, t, Number.WALL_COST, t.wall_cost, seat, 0, 0), MAX_AMOUNT)
    table.break_cost = min(ask(s, t, Number.BREAK_COST, t.break_cost, seat, 0, 0), MAX_AMOUNT)
    table.turns = max(ask(s, t, Number.TURNS, t.turns, NOBODY, 0, 0), s.round)
    view.moves = min(s.moves, 1 + MAX_MARCH)


VOCABULARY = words = Vocabulary(
    rules=RULES,
    seat=SEAT,
    nouns=(SEAT, SPACE, CARD),
    moments=MOMENTS,
    numbers=NUMBERS,
    score=_score,
    rests=[Phase.ACT],
    margin=40,
    end=_end,
    in_turn=_in_turn,
    may_pause=lambda s, t, moment: moment == 0 or (s.phase == Phase.ACT and s.moves == 0),
    fallback=_fallback,
    disguise=_disguise,
    about_moves="`claim`, `top`, `walk`, `wall`, `break`, `pass`, `battle`, `challenge`, "
    "`pick_up`, `power`, `plague` or another card.",
    cards={"power": POWER},
)
__getattr__ = VOCABULARY.export
amend = functools.partial(amendment.amend, VOCABULARY)
common.declare(words)
common.declare_turns(words)


# What a move is about.


@words.detail
def move_space(s: Position, t: Table, action: int) -> Space:
    group = GROUP[action]
    if group == Action.WALK or group == Action.BREAK:
        return NEIGHBOUR[s.pawn[s.player], action - group]
    return action - group if group == Action.CLAIM or group == Action.WALL else NONE


@words.detail
def move_rival(s: Position, t: Table, action: int) -> Seat:
    if GROUP[action] == Action.BATTLE:
        return rival_of(s, s.player, action - Action.BATTLE + 1)
    return s.spaces[TOP] if action == Action.CHALLENGE else NONE


@words.detail
def move_card(s: Position, t: Table, action: int) -> Card:
    return action - Action.PLAY if GROUP[action] == Action.PLAY else NONE


# Spaces.


@words.trait
def space_layer(s: Position, t: Table, space: Space) -> int:
    """From 1 at the rim to 5."""
    return LAYER[space] + 1


@words.trait
def space_owner(s: Position, t: Table, space: Space) -> Seat:
    return s.spaces[space] if s.spaces[space] < SEATS else NONE


@words.trait
def space_neighbours(s: Position, t: Table, space: Space) -> Spaces:
    return ADJACENT[space, 0], ADJACENT[space, 1]


@words.trait
def space_row(s: Position, t: Table, space: Space) -> int:
    """From 1."""
    return space // SIDE + 1


@words.trait
def space_column(s: Position, t: Table, space: Space) -> int:
    """From 1."""
    return space % SIDE + 1


# Facts.


@kernel
def _holding(s: Position, content: int) -> tuple[int, int]:
    low = high = 0
    for space in range(SPACES):
        if s.spaces[space] == content:
            low, high = low | ONLY[space, 0], high | ONLY[space, 1]
    return low, high


@words.fact
def population(s: Position, t: Table, seat: Seat) -> int:
    """A seat's population."""
    return s.population[seat]


@words.fact
def resources(s: Position, t: Table, seat: Seat) -> int:
    """Its resources."""
    return s.resources[seat]


@words.fact
def territory_(s: Position, t: Table, seat: Seat) -> int:
    """How many spaces it owns."""
    return s.territory[seat]


@words.fact
def land(s: Position, t: Table, seat: Seat) -> Spaces:
    """Those spaces."""
    return _holding(s, seat)


@words.fact
def pawn(s: Position, t: Table, seat: Seat) -> Space:
    """Where its pawn stands."""
    return s.pawn[seat]


@words.fact
def corner(s: Position, t: Table, seat: Seat) -> Space:
    """Where it began."""
    return t.corner[seat]


@words.fact
def cards(s: Position, t: Table, seat: Seat) -> int:
    """How many Power cards it holds."""
    return s.cards[seat]


@words.fact
def war_cry(s: Position, t: Table, seat: Seat) -> int:
    """Its bonus for its next battle."""
    return s.war_cry[seat]


@words.fact
def battles_won(s: Position, t: Table, seat: Seat) -> int:
    """How many."""
    return s.battles_won[seat]


@words.fact
def walls_built(s: Position, t: Table, seat: Seat) -> int:
    """How many."""
    return s.walls_built[seat]


@words.fact
def top_turns(s: Position, t: Table, seat: Seat) -> int:
    """The turns that it has ended on the top."""
    return s.top_turns[seat]


@words.fact
def holder(s: Position, t: Table) -> Seat:
    """The seat on the top, or `None`."""
    return space_owner(s, t, TOP)


@words.fact
def top(s: Position, t: Table) -> Space:
    """The space `"e5"`."""
    return TOP


@words.fact
def spaces(s: Position, t: Table) -> Spaces:
    """All 81."""
    return EVERYWHERE[0], EVERYWHERE[1]


@words.fact
def free(s: Position, t: Table) -> Spaces:
    """Those with no owner and no wall."""
    return s.free[0], s.free[1]


@words.fact
def walls(s: Position, t: Table) -> Spaces:
    """Those with a wall."""
    return _holding(s, WALLED)


@words.fact
def layer(s: Position, t: Table, number: int) -> Spaces:
    """Those of one layer."""
    layers = bit(number - 1) if 1 <= number <= LAYERS else 0
    return ON_LAYERS[layers, 0], ON_LAYERS[layers, 1]


@words.fact
def distance(s: Position, t: Table, space: Space, to: Space) -> int:
    """In steps on an empty board."""
    return DISTANCE[space, to]


@words.fact
def moves(s: Position, t: Table) -> int:
    """Left in this turn."""
    return s.moves


@words.fact
def deck(s: Position, t: Table) -> int:
    """How many Power cards are left."""
    return s.deck_size


# Verbs.

TOO_MUCH = f"a seat would hold more than {MAX_HELD:,}"


@inline_kernel
def _add(stocks: object, seat: int, amount: int) -> int:
    done = bounded(stocks[seat], amount, MAX_HELD)  # type: ignore[index]
    stocks[seat] += 0 if done == FAULT else done  # type: ignore[index]
    return done


@words.word("{seat} {done:gain} population", opposite="lose_population", fault=TOO_MUCH)
def gain_population(s: Position, t: Table, seat: Seat, amount: int = 1) -> int:
    """Add population, or take it."""
    return _add(s.population, seat, amount)


@words.word("{seat} {done:gain} resources", opposite="lose_resources", fault=TOO_MUCH)
def gain_resources(s: Position, t: Table, seat: Seat, amount: int = 1) -> int:
    """Add resources, or take them."""
    return _add(s.resources, seat, amount)


@words.word("{seat} {done:gain} on its next spins", opposite="lose_war_cry", fault=TOO_MUCH)
def gain_war_cry(s: Position, t: Table, seat: Seat, amount: int = 1) -> int:
    """A bonus to the spins of its next battle."""
    return _add(s.war_cry, seat, amount)


@words.word("the mover {done:gain} move", opposite="lose_moves", fault="over 20 moves are left")
def gain_moves(s: Position, t: Table, amount: int = 1) -> int:
    """In the turn under way."""
    done = 0 if house_of(s, t).paused else bounded(s.moves, amount, MAX_MOVES - MAX_MARCH)
    s.moves += 0 if done == FAULT else done
    return done


@kernel
def _set_free(s: Position, space: int) -> None:
    s.spaces[space], s.link[space] = FREE, NOWHERE
    for word in range(WORDS):
        s.free[word] |= ONLY[space, word]


@words.word("a wall rises on {space}")
def build_wall(s: Position, t: Table, space: Space) -> bool:
    """On a free space but the top."""
    if s.spaces[space] != FREE or space == TOP:
        return False
    territory.fill(s, space, WALLED)
    return True


@words.word("the wall on {space} falls")
def remove_wall(s: Position, t: Table, space: Space) -> bool:
    """Anyone's."""
    if s.spaces[space] != WALLED:
        return False
    _set_free(s, space)
    return True


@words.word("{space} is free again")
def release(s: Position, t: Table, space: Space) -> bool:
    """Make any space but a corner free. A pawn on it goes back one."""
    seat = space_owner(s, t, space)
    if seat == NONE or space == t.corner[seat]:
        return False
    back = s.link[space] if s.link[space] != NOWHERE else t.corner[seat]
    s.pawn[seat] = back if s.pawn[seat] == space else s.pawn[seat]
    s.territory[seat] -= 1
    _set_free(s, space)
    s.border[seat, 0] = s.border[seat, 1] = 0
    for other in range(SPACES):
        s.link[other] = back if s.link[other] == space else s.link[other]
        for word in range(WORDS if s.spaces[other] == seat and other != TOP else 0):
            s.border[seat, word] |= ADJACENT[other, word]
    return True


@words.word("{seat} takes {space}")
def take(s: Position, t: Table, seat: Seat, space: Space) -> bool:
    """A free space or a rival's, for no cost or gain. The pawn moves only to the top."""
    if s.spaces[space] == seat or not (s.spaces[space] == FREE or release(s, t, space)):
        return False
    link = s.pawn[seat] if space == TOP else territory.link_from_top(s, seat, space)
    territory.settle(s, seat, space, link if link != NOWHERE else t.corner[seat])
    if space == TOP:
        territory.stand_on_top(s, seat)
    return True


@words.word("the pawn of {seat} moves to {space}")
def move_pawn(s: Position, t: Table, seat: Seat, space: Space) -> bool:
    """To a space of its own. The holder's stays."""
    if s.spaces[space] != seat or s.pawn[seat] == TOP or s.pawn[seat] == space:
        return False
    s.pawn[seat] = space
    return True


@words.word("{seat} is driven back", loud=True)
def retreat(s: Position, t: Table, seat: Seat) -> bool:
    """As after a lost battle. The holder stays."""
    if s.pawn[seat] == TOP:
        return False
    battles.retreat(s, t, seat)
    return True


@words.word("the holder has battled {rival}", loud=True)
def battle(s: Position, t: Table, rival: Seat) -> bool:
    """Make the holder fight a rival for the top."""
    if holder(s, t) == NONE or holder(s, t) == rival:
        return False
    battles.battle(s, t, holder(s, t), rival)
    return True


@words.word("{seat} has drawn another event", loud=True)
def draw_event(s: Position, t: Table, seat: Seat) -> bool:
    """Another Random Event."""
    events.draw_event(s, t, seat)
    return True


@kernel
def _older(s: Position, t: Table, seat: int) -> int:
    """The kinds in a hand, without a card that was picked up in this turn."""
    mover, kinds = house_of(s, t).mover if house_of(s, t).asking else s.player, 0
    for kind in range(t.kinds):
        kinds |= (s.hand[seat, kind] > (seat == mover and kind == s.picked_up)) << kind
    return kinds


@kernel
def _move_card(s: Position, t: Table, seat: int, kind: int, change: int) -> None:
    s.hand[seat, kind] += change
    s.cards[seat] += change
    s.held[seat] = s.held[seat] & ~bit(kind) | (s.hand[seat, kind] > 0) << kind
    s.ready = 0 if s.has_played else _older(s, t, s.player)


@words.word("{seat} gets a Power card", loud=True)
def draw_card(s: Position, t: Table, seat: Seat) -> bool:
    """A Power card, which can be played at once."""
    if s.deck_size == 0:
        return False
    kind = powers.draw_power(s, seat)
    s.deck_size -= 1
    s.cards[seat] += 1
    _move_card(s, t, seat, kind, 0)
    emit(s, Happening.PICKUP, seat, kind, 0, 0)
    return True


@inline_kernel
def _has_older(s: Position, seat: int) -> bool:
    return s.cards[seat] > (seat == s.player and s.picked_up != NO_CARD)


@words.word("{seat} takes a Power card from {rival}")
def steal_card(s: Position, t: Table, seat: Seat, rival: Seat) -> bool:
    """One at random, but none that was picked up in this turn."""
    if not _has_older(s, rival):
        return False
    new = s.picked_up if rival == s.player else NO_CARD
    s.hand[rival, max(new, 0)] -= new != NO_CARD
    kind = weighted(s.chance, Source.CARDS + rival, s.hand[rival])
    s.hand[rival, max(new, 0)] += new != NO_CARD
    _move_card(s, t, rival, kind, -1)
    _move_card(s, t, seat, kind, 1)
    return True


@kernel
def _shuffle_back(s: Position, t: Table, seat: int, kind: int) -> None:
    _move_card(s, t, seat, kind, -1)
    s.deck[kind] += 1
    s.deck_size += 1


@words.word("{seat} must give up a Power card", secret=(CARD, _older, _shuffle_back))
def return_card(s: Position, t: Table, seat: Seat) -> bool:
    """Shuffle a Power card back into the deck. The seat chooses, but none just picked up."""
    return _has_older(s, seat)


@words.word("the mover may play another Power card")
def extra_card(s: Position, t: Table) -> bool:
    """Let the mover play one more in this turn."""
    if not s.has_played:
        return False
    s.has_played, s.ready = 0, _older(s, t, s.player)
    s.moves = min(s.moves, MAX_MOVES - MAX_MARCH)
    return True
