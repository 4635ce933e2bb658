"""Events in words."""

from __future__ import annotations

from pangaia_sim.core.contract import Event
from pangaia_sim.core.labels import the_seat
from pangaia_sim.core.state import State
from pangaia_sim.games.forests.names import (
    ACHIEVEMENTS,
    ELEMENTS,
    EVIL,
    LOCKS,
    NONE,
    SPACE_NAMES,
    TILE_NAMES,
    WEATHERS,
)
from pangaia_sim.games.forests.words.house_rules import cause_of_end
from pangaia_sim.games.forests.words.titles import (
    blessing_name,
    blessing_names,
    card_title,
    ritual_names,
    titled,
)

WEATHER_ACTIONS = ("Thrive", "Spread", "Sprout", "Decay")


def narrate(state: State, event: Event, seat: int | None) -> str:
    who, a, b = the_seat(event.seat), event.a, event.b
    sees, cards = seat in (None, event.seat), ritual_names(state)
    match event.kind:
        case "ritual_drawn" if event.seat == NONE:
            return f"the {card_title(cards[a])} is turned face up"
        case "ritual_drawn":
            return f"{who} draws {f'the {card_title(cards[a])}' if sees else 'a Ritual'} in secret"
        case "achievement_drawn":
            return f"the Achievement {titled(ACHIEVEMENTS[a])} is in play"
        case "blessing_drawn":
            return (
                f"{who} draws {blessing_name(blessing_names(state)[a]) if sees else 'a Blessing'}"
            )
        case "scored":
            return f"{who} gains {b} Life from the {card_title(cards[a])}"
        case "gained":
            return f"{who} gains {b} {ELEMENTS[a].title()}" if b else ""
        case "decayed":
            tree = "Corrupted Tree" if state.table.solo and event.seat == EVIL else "Tree"
            return f"the {tree} on {SPACE_NAMES[a]} decays {f'to level {b}' if b else 'away'}"
        case "unlocked":
            return f"{who} unlocks Seed {LOCKS[a]}"
        case "end_triggered":
            return f"this is the last round: {cause_of_end(state.game.setup, a)}"
    return _narrate_solo(event)


def _narrate_solo(event: Event) -> str:
    a, b = event.a, event.b
    match event.kind:
        case "weather_flipped":
            return f"the Corrupted Spirit turns over {WEATHERS[a].title()}: {WEATHER_ACTIONS[a]}"
        case "weather_shown":
            return f"the Weather on top is {WEATHERS[a].title()}"
        case "shuffled":
            return "the Weather deck is shuffled"
        case "evil_moved":
            return f"the Corrupted Spirit moves to Lake {TILE_NAMES[a]}"
        case "drained":
            return f"tile {TILE_NAMES[a]} is " + (
                f"drained to {b} Land Energy" if b else "corrupted"
            )
        case "sprouted":
            return f"a Corrupted Tree grows on {SPACE_NAMES[a]}"
        case "evil_seed_moved" if a != b:
            seeds = "a Seed of Evil moves" if event.c == 1 else f"{event.c} Seeds of Evil move"
            return f"{seeds} from {SPACE_NAMES[a]} to {SPACE_NAMES[b]}"
        case "blighted":
            origin = "" if b == NONE else f", taken from {SPACE_NAMES[b]}"
            return f"the Tree on {SPACE_NAMES[a]} gets a Corrupted Treetop{origin}"
        case "freed":
            return f"the Tree on {SPACE_NAMES[a]} is free of corruption"
    return ""
