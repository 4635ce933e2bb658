"""Game Setup: the deal, and each player's Spirit and first Seed."""

from __future__ import annotations

from pangaia_sim.core.chance import one_of
from pangaia_sim.core.compiled.bits import bit, lowest
from pangaia_sim.core.compiled.jit import kernel
from pangaia_sim.core.contract import allow_all, emit
from pangaia_sim.core.hooks import When, happen
from pangaia_sim.games.forests.names import (
    ACHIEVEMENT_KINDS,
    ALL_SLOTS,
    BLESSING_ROOM,
    CARD_ROOM,
    NONE,
    OPEN_CARDS,
    SEATS,
    Act,
    Happening,
    Phase,
    Source,
)
from pangaia_sim.games.forests.rules.board import plantable, put_seeds
from pangaia_sim.games.forests.rules.cards import draw_ritual
from pangaia_sim.games.forests.rules.rounds import begin_round
from pangaia_sim.games.forests.rules.solo.dealing import set_up
from pangaia_sim.games.forests.rules.spirit import free_lakes, offer_lakes, with_room
from pangaia_sim.games.forests.rules.tiles import lay_map
from pangaia_sim.games.forests.state import Position, Table


@kernel
def deal_rituals(s: Position, t: Table) -> None:
    for card in range(CARD_ROOM):
        s.unseen[card] = t.rituals[card]
    s.deck = t.ritual_count
    for place in range(OPEN_CARDS):
        s.open[place] = draw_ritual(s, NONE)
    for seat in range(SEATS):
        s.secret[seat] = draw_ritual(s, seat) if seat < s.players and t.secret_ritual else NONE


@kernel
def deal_achievements(s: Position, t: Table) -> None:
    """Draw two, unless the setup names those in play."""
    s.achievements = max(t.achievements, 0)
    for _ in range(2 if t.achievements == NONE else 0):
        drawn = one_of(s.chance, Source.ACHIEVEMENTS, (bit(ACHIEVEMENT_KINDS) - 1) ^ s.achievements)
        s.achievements |= bit(drawn)
        emit(s, Happening.ACHIEVEMENT_DRAWN, NONE, drawn, 0, 0)


@kernel
def give_extras(s: Position, t: Table) -> None:
    """The house rules' Life, and their Resources, one element after another."""
    for seat in range(s.players):
        s.life[seat] += t.extra_life[seat]
        for taken in range(t.extra_resources[seat]):
            s.resources[seat, (t.rest_element[seat] + taken) % 4] += 1


@kernel
def deal(s: Position, t: Table) -> None:
    if not t.laid:
        lay_map(t, s.chance[Source.MAP])
    for seat in range(s.players):
        s.life[seat], s.supply[seat], s.treetops[seat] = 1, 1, ALL_SLOTS
    deal_rituals(s, t)
    deal_achievements(s, t)
    for kind in range(BLESSING_ROOM):
        s.blessing_deck[kind] = t.blessing_deck[kind]
        s.blessings_left += t.blessing_deck[kind]
    if t.solo:
        set_up(s, t)
    give_extras(s, t)
    s.player, s.phase = t.first_opener, Phase.START_LAKE
    happen(s, t, When.SETUP, NONE, 0, 0, 0)


@kernel
def offer_first_lakes(s: Position, t: Table) -> None:
    offer_lakes(s, with_room(s, t, free_lakes(s, t)))


@kernel
def place_spirit(s: Position, lake: int) -> None:
    s.spirits[s.player], s.phase = bit(lake), Phase.START_SEED


@kernel
def offer_first_spaces(s: Position, t: Table) -> None:
    allow_all(s, Act.PLANT, t.near[lowest(s.spirits[s.player])] & plantable(s, t))


@kernel
def plant_first_seed(s: Position, t: Table, space: int) -> None:
    s.supply[s.player] -= 1
    put_seeds(s, s.player, space, 1)
    if t.next_opener[s.player] != NONE:
        s.player, s.phase = t.next_opener[s.player], Phase.START_LAKE
    else:
        begin_round(s, t)
