"""A position as text."""

from __future__ import annotations

from typing import Any

from pangaia_sim.core.compiled.bits import members
from pangaia_sim.core.hooks import in_force
from pangaia_sim.core.labels import seat_name, the_seat
from pangaia_sim.core.state import State
from pangaia_sim.games.forests.data import maps
from pangaia_sim.games.forests.data.writing import write
from pangaia_sim.games.forests.hooks import Number
from pangaia_sim.games.forests.names import (
    ELEMENTS,
    EVIL,
    LAKE,
    SLOTS,
    SPACE_NAMES,
    TILE_NAMES,
    TITLES,
    TREES,
    Ending,
)
from pangaia_sim.games.forests.words.descriptions import TASKS
from pangaia_sim.games.forests.words.house_rules import cause_of_end, house_rules
from pangaia_sim.games.forests.words.titles import blessing_name, card_title, titled

CELL = 10  # Characters across a hex.
SPACES = {
    "ripe": "Seeds from earlier turns", "fresh": "Just grown", "targets": "May plant on",
    "vacated": "Own Trees gone from", "fallen": "Corrupted Trees gone from",
}  # fmt: skip
NOTES = {
    "origin": "The card's place: {}", "space": "Chosen space: {}", "trail_end": "Trail's end: {}",
    "to_plant": "Seeds left to plant: {}", "peak": "The Peak's level: {}",
    "returning": "Treetops to return: {}", "loose": "Corrupted Treetops to bind: {}",
    "to_gain": "Resources to gain: {}", "has_bound": "This Ritual has bound a Treetop",
    "binding": "The slot is the Corrupted Spirit's",
}  # fmt: skip
SPREADS = {
    "freely": "in any way", "one_each": "one on each space", "one_space": "all on one space",
    "by_spirit": "at least one, all on one space",
}  # fmt: skip
STAGES = {
    "grow": "growing Seeds", "spirit": "the Spirit's action", "treetops": "growing Treetops",
    "ritual": "the rest of the Ritual", "weather": "the Weather",
}  # fmt: skip


def text(state: State, seat: int | None) -> str:
    data = write(state)
    lines = [_headline(state, data), "", *_map(state), _legend(state), ""]
    row = ", ".join(f"{i}: {card_title(c)}" for i, c in enumerate(data["open_rituals"], 1) if c)
    lines.append(f"Rituals: {row or 'none open'}; {data['deck']} in the deck")
    slots = (f"{x.cost}/{x.plants}/{x.life}/{x.locks or '-'}" for x in state.game.setup.slots)
    lines.append(f"Slots (cost/plants/Life/lock): {' '.join(slots)}")
    lines += [f"House rule: {rule}" for rule in house_rules(state.game.setup)]
    if data["achievements"]:
        lines.append(f"Achievements: {', '.join(map(titled, data['achievements']))}")
    if state.table.blessings:
        lines.append(f"Blessings in the deck: {state.position.blessings_left}")
    for owner, board in enumerate(data["seats"]):
        lines += _board(state, owner, board, seat in (None, owner) or state.over)
    if data["solo"]:
        lines += _corrupted_spirit(data["solo"])
    if not state.over:
        lines += _pending(data["pending"], seat in (None, state.player))
    return "\n".join(lines)


def _headline(state: State, data: dict[str, Any]) -> str:
    s = state.position
    start = f"{state.game.rules.title}, {f'round {s.round}' if s.round else 'setup'}"
    if not state.over:
        last = " (the last)" if s.ending else ""
        return f"{start}{last}: {the_seat(s.player)} to {TASKS[data['phase']]}"
    if state.table.solo:
        won = s.ending == Ending.HEALED
        result = f"won as {TITLES[s.corrupted.bit_count() // 3]}" if won else "lost"
    else:
        winners = " and ".join(the_seat(i) for i, share in enumerate(state.wins()) if share)
        result = f"won by {winners}, with scores {', '.join(map(str, state.scores()))}"
    return f"{start}: {result}; {cause_of_end(state.game.setup, s.ending)}"


def _letter(state: State, seat: int) -> str:
    return "X" if state.table.solo and seat == EVIL else "ABCD"[seat]


def _legend(state: State) -> str:
    sides = [f"{_letter(state, seat)} is {the_seat(seat)}" for seat in range(state.game.players)]
    sides += ["X or # is Corrupted", "+ is a captive Tree"] if state.table.solo else []
    return f"({', '.join(sides)}; A2 is a Tree of level 2, a is a Seed, @A a Spirit)"


def _cell(state: State, cell: int | None) -> tuple[str, str]:
    """A hex's name, and what is on it."""
    s, t = state.position, state.table
    if cell is None:
        return "", ""
    sides = range(max(s.players, 2))
    if cell >= LAKE:
        here = "".join(f"@{_letter(state, x)}" for x in sides if cell in members(s.spirits[x]))
        return f"~~{TILE_NAMES[cell - LAKE]}~~", here
    element = ("#" if s.corrupted >> cell & 1 else "") + ELEMENTS[t.element[cell // 3]]
    tree = "".join(f"{_letter(state, x)}{s.level[cell]}" for x in sides if s.trees[x] >> cell & 1)
    seeds = "".join(_letter(state, x).lower() * s.seeds[cell][x] for x in sides)
    return f"{SPACE_NAMES[cell]} {element}", f"{tree}{'+' * (s.captive >> cell & 1)}{seeds}" or "."


def _map(state: State) -> list[str]:
    lines = []
    for index, row in enumerate(maps.grid(state.table)):
        for words in zip(*(_cell(state, cell) for cell in row), strict=True):
            indent = " " * (index % 2 * CELL // 2)
            lines.append((indent + "".join(word.center(CELL) for word in words)).rstrip())
    return lines


def _slots(filled: list[int]) -> str:
    return "".join(str(slot) if slot in filled else "-" for slot in range(1, SLOTS + 1))


def _board(state: State, seat: int, board: dict[str, Any], own: bool) -> list[str]:
    resources = ", ".join(f"{n} {element}" for element, n in board["resources"].items())
    trees = in_force(state, Number.TREE_LIMIT, TREES, seat)
    trees -= (state.position.trees[seat] | state.position.captive).bit_count()
    lines = [
        f"{seat_name(seat).capitalize()} ({_letter(state, seat)}): score {state.scores()[seat]}; "
        f"{board['life']} Life; {resources}",
        f"  Treetops in slots {_slots(board['treetops'])}; in supply: Trees {trees}, "
        f"Seeds {state.position.supply[seat]}; unlocked: {', '.join(board['unlocked']) or 'none'}",
    ]
    lists = {
        "Rituals played": map(card_title, board["rituals"]),
        "Blessings played": map(blessing_name, board["blessings_played"]),
        "Blessings seen in the deck": map(blessing_name, board["blessings_seen"] if own else []),
    }
    lines += [f"  {what}: {told}" for what, cards in lists.items() if (told := ", ".join(cards))]
    if extra := state.game.setup.extra_points[seat]:
        lines.append(f"  extra points, in the score: {extra}")
    if board["secret"]:
        card = card_title(board["secret"]) if own or board["secret_known"] else "hidden"
        known = "known " if board["secret_known"] else ""
        lines.append(f"  {known}secret Ritual: {card}")
    if hand := board["blessings"]:
        cards = ", ".join(map(blessing_name, hand)) if own else f"{len(hand)} hidden"
        lines.append(f"  Blessings: {cards}")
    return lines


def _corrupted_spirit(solo: dict[str, Any]) -> list[str]:
    energy = ", ".join(f"{tile} {n}" for tile, n in solo["energy"].items())
    under = ", ".join(f"{n} {kind}" for kind, n in solo["weather_deck"].items() if n)
    return [
        f"Corrupted Treetops: {_by_space(solo['treetops'])}",
        f"Corrupted Spirit: slots bound {_slots(solo['bound'])}; Land Energy: {energy}",
        f"  Weather on top: {solo['weather']}; under it: {under or 'nothing'}",
    ]


def _by_space(counts: dict[str, int]) -> str:
    return ", ".join(f"{n} on {space}" for space, n in counts.items()) or "none"


def _pending(pending: dict[str, Any], own: bool) -> list[str]:
    notes = [f"This turn is at: {STAGES[pending['stage']]}"]
    if "ritual" in pending:
        trees = ", ".join(pending.get("involved", ["no Tree yet"]))
        notes.append(f"Playing {card_title(pending['ritual'])}, with {trees}")
    if "slot" in pending:
        notes.append(f"Slot {pending['slot']}: {pending.get('price', 0)} left to pay")
    if "planting" in pending:
        notes.append(
            f"Seeds go {SPREADS[pending['planting']]}; so far {_by_space(pending['placed'])}"
        )
    if "offered" in pending and own:
        notes.append(f"On offer: {', '.join(map(blessing_name, pending['offered']))}")
    notes += [f"{what}: {', '.join(pending[k])}" for k, what in SPACES.items() if pending.get(k)]
    return notes + [note.format(pending[key]) for key, note in NOTES.items() if key in pending]
