"""Events in words."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pangaia_sim.core.labels import the_seat
from pangaia_sim.games.gods.rules.board import NAMES
from pangaia_sim.games.gods.words.descriptions import card_with, goods, place

if TYPE_CHECKING:
    from pangaia_sim.core.contract import Event
    from pangaia_sim.core.state import State


def _narrate_event(state: State, event: Event) -> str:
    card = state.game.setup.events[event.a]
    parts = []
    for verb, sign in (("gain", 1), ("lose", -1)):
        amounts = max(sign * card.population, 0), max(sign * card.resources, 0)
        if any(amounts):
            parts.append(f"{verb} {goods(*amounts)}")
    words = f"draws an event: {', '.join(parts) or 'nothing happens'}"
    if state.table.house and (event.b, event.c) != (card.population, card.resources):
        words += f" (in all, {event.b:+} population and {event.c:+} resources)"
    elif (event.b, event.c) != (card.population, card.resources):
        words += f" (it has {goods(max(-event.b, 0), max(-event.c, 0))} to lose)"
    return words


def narrate(state: State, event: Event, seat: int | None) -> str:
    match event.kind:
        case "event":
            deed = _narrate_event(state, event)
        case "pickup" if seat in (None, event.seat):
            deed = f"draws {state.game.setup.powers[event.a].name}"
        case "spin":
            card = card_with(state.game.setup, "war_cry")
            bonus = f", which the {card} makes {event.a + event.b}" if event.b else ""
            deed = f"spins {event.a}{bonus}"
        case "battle":
            deed = f"beats {the_seat(event.a)} and {'takes' if event.b else 'keeps'} the top"
        case "retreat" if event.a == event.b:
            deed = f"has no way back from {NAMES[event.a]}"
        case "retreat":
            deed = f"goes back from {place(event.a)} to {NAMES[event.b]}"
        case _:
            return ""
    return f"{the_seat(event.seat)} {deed}"
