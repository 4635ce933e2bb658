"""Events in words."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pangaia_sim.core.contract import Event
from pangaia_sim.games.sprout.data.cards import FACES
from pangaia_sim.games.sprout.rules.cards import Suit
from pangaia_sim.games.sprout.state import KINDS, Cause
from pangaia_sim.games.sprout.words.text import stat_name, who

if TYPE_CHECKING:
    from pangaia_sim.core.state import State

FELLED_BY = {Cause.TOTAL: "", Cause.LAST_ACE: " to the last ace", Cause.GAMBLE: " to the gamble"}


def narrate(state: State, event: Event, seat: int | None) -> str:
    name, card = who(state, event.seat), FACES.get(event.a)
    match event.kind:
        case "challenge":
            return f"challenge {event.b}, hosted by {name}, is {KINDS[event.a]}"
        case "dealt":
            return f"{name} deals the {card}"
        case "faced":
            return f"the party faces the {card}, which needs {event.b}"
        case "drew":
            return f"{name} draws the {card}"
        case "redrew":
            return f"{name} draws again: the {card}"
        case "conjured":
            return f"{name} draws the {card} as Magic"
        case "turned":
            return f"the {card} is turned over from the resource deck of {name}"
        case "added":
            return f"that makes {event.b} of {event.c} against the {card}"
        case "fell":
            return f"the {card} falls{FELLED_BY[Cause(event.b)]}"
        case "won" | "lost":
            return f"the challenge is {event.kind}; the party has won {event.a} of {event.b}"
        case "reward" if event.b:
            gain = f"the heir gains 1 {stat_name(event.a >> 4)}"
            return f"{name} draws the {card} as a reward: it joins the pile, and {gain}"
        case "reward":
            return f"{name} draws the {card} as a reward, and discards it"
        case "penalty":
            loss = f"the heir loses 1 {stat_name(event.a >> 4)}"
            return f"{name} draws the {card} as a penalty: {loss}"
        case "weakened":
            return f"{name} has no penalty card to draw: the heir loses 1 {stat_name(event.a)}"
        case "evolved":
            stats = ", ".join(f"{stat_name(suit)} {event.b >> 8 * suit & 255}" for suit in Suit)
            return f"{name} sprouts generation {event.a}, with {stats}"
        case "perished":
            return f"the species of {name} perishes, as its {stat_name(event.a)} is gone"
    return ""
