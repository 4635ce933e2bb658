"""A setup's rules for a player, and how a game came out."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pangaia_sim.core.contract import Result
from pangaia_sim.core.wording import counted, extras, listed
from pangaia_sim.games.gods.rules.board import LAYERS, NAMES, SIDE, TOP
from pangaia_sim.games.gods.setup import EventCard, GodsSetup
from pangaia_sim.games.gods.words.descriptions import card_text, goods

if TYPE_CHECKING:
    from pangaia_sim.core.state import State


def guide(setup: GodsSetup) -> dict[str, list[str]]:
    return {
        "The aim": [
            f"Have the most points after {counted(setup.turns, 'round')}. Equal points share the "
            "win.",
            f"Points: {worth(setup)}.",
            *extras(setup.extra_points, setup.players, "points at the end"),
        ],
        "The mountain": [
            f"The board is assumed: {SIDE} by {SIDE} spaces in {LAYERS} rings, from layer 1 at the "
            f"rim to the top, {NAMES[TOP]}. Spaces are neighbours if they share a side.",
            f"The pawns start on {listed(setup.corners)}, each with "
            f"{goods(setup.start_population, setup.start_resources)}.",
            *extras(setup.extra_resources, setup.players, "more resources"),
            *(
                f"A space of layer {layer + 1} costs {goods(setup.claim_cost[layer], 0)}, and "
                f"brings {goods(setup.population_gain[layer], setup.resource_gain[layer])}."
                for layer in range(LAYERS)
            ),
        ],
        "A turn": _turn(setup),
        "Your move": _moves(setup),
        "The top, and battles": [
            "The pawn on the top stays there. Its seat claims next to any of its spaces, and may "
            "start one battle a turn against any rival, besides its move.",
            "Both sides spin until their numbers differ, and the higher one has the top. The "
            f"loser's pawn goes {counted(setup.retreat, 'space')} back the way that it came.",
            f"The spinner is assumed. It shows {listed(setup.spinner, 'or')}.",
        ],
        "Power cards": _powers(setup) if setup.powers else [],
    }


def worth(setup: GodsSetup) -> str:
    points = setup.points
    return (
        f"{points.territory} for each space of territory, {points.resources} for each resource, "
        f"{points.power_cards} for each card in hand and {points.population} for each population"
    )


def _event(card: EventCard) -> str:
    changes = {"population": card.population, "resources": card.resources}
    return " with ".join(f"{stock} {n:+}" for stock, n in changes.items() if n) or "nothing"


def _turn(setup: GodsSetup) -> list[str]:
    rules = [
        "First an event changes your stocks, though never below 0. It is one of these assumed "
        f"cards: {listed(map(_event, setup.events), 'or')}.",
        "Then make one move. Walls, cards and a battle from the top may come before or after it.",
    ]
    if setup.walls_per_turn:
        rules.append(
            f"You may build {counted(setup.walls_per_turn, 'wall')} a turn (assumed), each for "
            f"{goods(0, setup.wall_cost)}, on a free space within "
            f"{counted(setup.wall_range, 'step')} of your pawn, but not on the top. A wall blocks "
            "everyone."
        )
    return rules


def _moves(setup: GodsSetup) -> list[str]:
    when = "" if setup.free_walking else ", if you can claim nothing"
    moves = [
        "Claim a free space next to your pawn, on its layer or one higher, and step onto it.",
        f"Or walk to a neighbouring space of your own, for nothing{when} (assumed).",
        f"Or break a wall next to your pawn, for {goods(0, setup.break_cost)}.",
    ]
    if setup.challenge:
        moves.append("Or, from next to the top, challenge its holder to a battle (assumed).")
    return [*moves, "You may pass only if you can claim nothing."]


def _powers(setup: GodsSetup) -> list[str]:
    price = "as your move" if setup.pickup_uses_move else "for nothing"
    return [
        f"Once a turn you may pick up a secret card, {price}. Once a turn you may play one from "
        "an earlier turn; it then scores no more. The cards and these limits are assumed.",
        *(f"{card.name} ({card.copies}): {card_text(card)}." for card in setup.powers),
    ]


def result(state: State) -> Result:
    s, setup, seats = state.position, state.game.setup, range(state.game.players)
    stocks = {
        "Territory": (s.territory, setup.points.territory),
        "Resources": (s.resources, setup.points.resources),
        "Cards in hand": (s.cards, setup.points.power_cards),
        "Population": (s.population, setup.points.population),
    }
    parts = {
        f"{name}, {each} each": [each * held[seat] for seat in seats]
        for name, (held, each) in stocks.items()
    }
    return Result(parts | {"Extra points": setup.extra_points[: setup.players]})
