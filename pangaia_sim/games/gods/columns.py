"""The game's own columns of the results."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from pangaia_sim.core.compiled.memory import address_of, array_at
from pangaia_sim.core.contract import NamedColumns
from pangaia_sim.core.errors import tidy
from pangaia_sim.core.jit import kernel
from pangaia_sim.core.records import Record, column
from pangaia_sim.games.gods.rules.board import TOP
from pangaia_sim.games.gods.setup import EFFECTS, MAX_KINDS
from pangaia_sim.games.gods.state import Position, Table


class Columns(Record):
    territory: int = column()
    resources: int = column()
    population: int = column()
    power_cards: int = column()
    territory_points: int = column()  # These five add up to the score.
    resource_points: int = column()
    population_points: int = column()
    card_points: int = column()
    extra_points: int = column()
    battles: int = column()
    battles_won: int = column()
    walls_built: int = column()
    walls_broken: int = column()
    cards_played: int = column()
    harvest_played: int = column()  # This and the next five count the cards with an effect.
    fertility_played: int = column()
    march_played: int = column()
    earthquake_played: int = column()
    plague_played: int = column()
    war_cry_played: int = column()
    holds_top: int = column()
    top_round: int = column()
    top_turns: int = column()
    # Cards played by kind. The results name these after the cards; see `BY_CARD`.
    card_1: int = column()
    card_2: int = column()
    card_3: int = column()
    card_4: int = column()
    card_5: int = column()
    card_6: int = column()
    card_7: int = column()
    card_8: int = column()
    card_9: int = column()
    card_10: int = column()
    card_11: int = column()
    card_12: int = column()


FIRST_CARD = list(Columns.fields).index("card_1")


def effects_of(card: Mapping[str, Any]) -> list[str]:
    return [effect for effect in EFFECTS if card[effect]]


def is_plain(deck: Iterable[Mapping[str, Any]]) -> bool:
    """Whether each card has one effect and is named for it, so its effect's column counts it."""
    return all(effects_of(card) == [tidy(card["name"])] for card in deck)


def card_column(name: str) -> str:
    return f"played_{tidy(name)}"


BY_CARD = NamedColumns(
    fields=tuple(Columns.fields)[FIRST_CARD:],
    names=lambda setup: [card_column(card.name) for card in setup.powers],
    needed=lambda setup: not is_plain(map(dict, setup.powers)),
)


@kernel
def report(s: Position, t: Table, seat: int, out: Columns) -> None:
    out.territory, out.power_cards = s.territory[seat], s.cards[seat]
    out.resources, out.population = s.resources[seat], s.population[seat]
    out.territory_points = t.territory_points * out.territory
    out.resource_points = t.resource_points * out.resources
    out.population_points = t.population_points * out.population
    out.card_points = t.card_points * out.power_cards
    out.extra_points = t.extra_points[seat]
    out.battles, out.battles_won = s.battles[seat], s.battles_won[seat]
    out.walls_built, out.walls_broken = s.walls_built[seat], s.walls_broken[seat]
    by_kind = array_at(np.int32, address_of(out) + 4 * FIRST_CARD, MAX_KINDS)
    for kind in range(t.kinds):
        by_kind[kind] = played = s.played[seat, kind]
        out.cards_played += played
        out.harvest_played += played * (t.harvest[kind] > 0)
        out.fertility_played += played * (t.fertility[kind] > 0)
        out.march_played += played * (t.march[kind] > 0)
        out.earthquake_played += played * t.earthquake[kind]
        out.plague_played += played * (t.plague[kind] > 0)
        out.war_cry_played += played * (t.war_cry[kind] > 0)
    out.holds_top = s.pawn[seat] == TOP
    out.top_round, out.top_turns = s.top_round[seat], s.top_turns[seat]
