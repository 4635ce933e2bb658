"""Why an action is illegal."""

from __future__ import annotations

from pangaia_sim.core.compiled.bits import members
from pangaia_sim.core.hooks import in_force
from pangaia_sim.core.state import State
from pangaia_sim.games.forests.hooks import Number
from pangaia_sim.games.forests.names import (
    ACT_OF,
    ACTIONS,
    BLESSINGS,
    CARD_FIRST,
    CARD_SECOND,
    CARD_SHAPE,
    CARDS,
    ELEMENTS,
    EVIL,
    LAKE,
    MAX_ENERGY,
    NONE,
    PEAK,
    PHASES,
    SECRET,
    STAR,
    TILE_NAMES,
    TREES,
    Act,
    Phase,
    Planting,
)
from pangaia_sim.games.forests.rules.blessings import DISCOUNT, PRICE
from pangaia_sim.games.forests.rules.solo.healing import ENERGY_PRICE, MARKER_PRICE, TRADE_RATE
from pangaia_sim.games.forests.words.descriptions import TASKS
from pangaia_sim.games.forests.words.titles import blessing_name, card_title, ritual_names

_IDLE = (Phase.GROW, Phase.SPIRIT, Phase.TREETOPS, Phase.BIND)
_GROWING = (Phase.GROW, Phase.GROWING, Phase.FINAL_GROWTH)
_SPIRIT_ACTIONS = (Act.SPIRIT, Act.REST, Act.RITUAL)
_ON_SPACES = (Act.PLANT, Act.GROW, Act.TREE, Act.SEED)
_TREE_PHASES = (Phase.CROWN, Phase.BLESSED_DECAY, Phase.ANCHOR, Phase.TRAIL_END, Phase.TRAIL)


def why_not(state: State, action: int) -> str:
    s, t = state.position, state.table
    kind = Act(ACT_OF[action])
    which, noun = action - kind, ACTIONS[action].partition(" ")[2]
    if kind in _ON_SPACES and which not in members(t.spaces):
        return f"the map has no space {noun}"
    if kind in (Act.SPIRIT, Act.HEAL) and which >= t.tiles:
        return f"the map has no tile {noun}"
    if kind in (Act.HEAL, Act.TRADE) and not t.solo:
        return "that belongs to the solo game"
    if kind in (Act.KEEP, Act.PLAY, Act.BUY) and not t.blessings:
        return "this game has no Blessings"
    match kind:
        case Act.PLANT if s.phase in (Phase.PLANT, Phase.START_SEED):
            return _planting(state, which, noun)
        case Act.SPIRIT if s.phase in (Phase.SPIRIT, Phase.START_LAKE):
            if any(LAKE + which in members(spirit) for spirit in s.spirits):
                return f"another Spirit is on Lake {noun}"
            return f"no space beside Lake {noun} can take a Seed"
        case Act.GROW if s.phase in (*_GROWING, Phase.BLESSED_SEED):
            return _growing(state, which, noun)
        case Act.TREE if s.phase in _TREE_PHASES:
            return _tree(state, which, noun)
        case Act.RITUAL if s.phase == Phase.SPIRIT:
            return _praying(state, which)
        case Act.SLOT if s.phase in (Phase.TREETOPS, Phase.BLESSED_SLOT, Phase.BIND, Phase.RETURN):
            return _slot(state, which)
        case Act.PAY if s.phase == Phase.PAY:
            return _paying(state, which)
        case Act.SUPPLY if s.phase == Phase.SOURCE:
            return "your supply has no Seed, so move one from the map"
        case Act.SEED if s.phase == Phase.SOURCE:
            if s.seeds[which][s.player]:
                return f"the Seed on {noun} was planted just now, and does not move again"
            return f"you have no Seed on {noun}"
        case Act.SEED if s.phase == Phase.CLEANSE:
            return f"no Seed of Evil lies on {noun}"
        case Act.DONE if s.phase == Phase.PLANT:
            return "the Spirit must plant at least one Seed"
        case Act.TAKE if s.phase == Phase.REPLACE:
            return "the deck is empty" if noun == "deck" else f"place {noun} of the row is empty"
        case Act.KEEP if s.phase == Phase.KEEP:
            return f"{blessing_name(noun)} is not among the Blessings drawn"
        case Act.PLAY | Act.BUY:
            return _blessing(state, kind, which)
        case Act.HEAL:
            return _healing(state, which)
        case Act.TRADE if (held := s.resources[s.player][which]) < TRADE_RATE:
            return f"a trade takes {TRADE_RATE} {noun.title()}, and you have {held}"
    return _out_of_turn(state, kind)


def _out_of_turn(state: State, kind: Act) -> str:
    phase = state.position.phase
    if phase in (Phase.GROW, Phase.GROWING) and kind in (*_SPIRIT_ACTIONS, Act.PLANT, Act.SLOT):
        return "growth comes first: grow your Seeds, or go on without"
    if phase == Phase.SPIRIT and kind == Act.PLANT:
        return "to plant, first put the Spirit on a Lake beside that space"
    if phase == Phase.SPIRIT and kind in (Act.SLOT, Act.DONE):
        return "the Spirit action comes first: plant from a Lake, rest or pray"
    if phase in (Phase.SPIRIT, Phase.PLANT, Phase.TREETOPS) and kind == Act.GROW:
        return "Seeds grow only at the start of a turn"
    if phase == Phase.TREETOPS and kind in _SPIRIT_ACTIONS:
        return "a turn has one Spirit action, and you have taken it"
    if phase == Phase.TREETOPS and kind == Act.TREE:
        return "to grow a Treetop, first choose its slot"
    return f"you are to {TASKS[PHASES[phase]]} first"


def _planting(state: State, space: int, name: str) -> str:
    s, t = state.position, state.table
    if s.corrupted >> space & 1:
        return f"the tile of {name} is corrupted"
    if s.level[space] and not t.plant_under_trees:
        return f"a Tree stands on {name}"
    if not s.supply[s.player] and not s.movable:
        return "you have no Seed left to plant"
    one_space = s.planting in (Planting.BY_SPIRIT, Planting.ONE_SPACE)
    if one_space and any(s.placed):
        return "all the Seeds of this planting go on one space"
    if s.phase == Phase.START_SEED or s.planting == Planting.BY_SPIRIT:
        lake = members(s.spirits[s.player])[0] - LAKE
        return f"{name} is not beside your Spirit's Lake, {TILE_NAMES[lake]}"
    if s.planting == Planting.ONE_EACH:
        return "one Seed may go on each space that this Ritual's Trees have left"
    return f"{name} is not beside the Tree that gives this planting"


def _growing(state: State, space: int, name: str) -> str:
    s, seat = state.position, state.player
    if s.level[space]:
        return f"a Tree stands on {name} already"
    if s.phase == Phase.BLESSED_SEED:
        return f"no Seed lies on {name} whose owner has a Tree left"
    if not s.seeds[space][seat]:
        return f"you have no Seed on {name}"
    if not s.ripe >> space & 1:
        return f"the Seed on {name} was planted in this turn"
    if (s.trees[seat] | s.captive).bit_count() == TREES:
        return f"all your {TREES} Trees are on the map"
    odds = f"on {name} you have neither the most Seeds nor a tie in your favour"
    if s.phase == Phase.FINAL_GROWTH:
        return f"{odds}, and no Life may be spent in the final growth"
    return f"{odds}, and your {s.life[seat]} Life cannot make up for it"


def _tree(state: State, space: int, name: str) -> str:
    s, t = state.position, state.table
    if not s.level[space]:
        return f"no Tree stands on {name}"
    if s.phase == Phase.TRAIL:
        return f"{name} is not the next Tree on a shortest path to the Trail's end"
    if not s.trees[s.player] >> space & 1:
        return f"the Tree on {name} is {'Corrupted' if t.solo else 'not yours'}"
    wanted = (CARD_SECOND if s.phase == Phase.TRAIL_END else CARD_FIRST)[s.ritual]
    if t.element[space // 3] != wanted and s.ritual < len(CARDS):
        return f"this Tree must stand on {ELEMENTS[wanted].title()}, and {name} does not"
    if s.phase == Phase.TRAIL_END and space == s.space:
        return f"the Trail begins on {name}, and must end on another Tree"
    return f"{name} does not fit: {_demand(state, s.ritual)}"


def _demand(state: State, card: int) -> str:
    """What a Ritual asks of the forest."""
    if card >= len(CARDS):
        return f"the {card_title(ritual_names(state)[card])} needs Trees as its house rule says"
    first, second = (ELEMENTS[of[card]].title() for of in (CARD_FIRST, CARD_SECOND))
    needs = f"the {card_title(CARDS[card])} needs a Tree of yours on {first}"
    if CARD_SHAPE[card] == PEAK:
        least = state.table.min_peak_level
        tall = f", and of level {least} or more" if least > 1 else ""
        return f"{needs} that is higher than every Tree beside it{tall}"
    if CARD_SHAPE[card] == STAR:
        return f"{needs} with another Tree beside it"
    return f"{needs} and another on {second}, joined by Trees"


def _praying(state: State, place: int) -> str:
    s = state.position
    card = s.secret[s.player] if place == SECRET else s.open[place]
    if card != NONE:
        return _demand(state, card)
    return "you have no secret Ritual" if place == SECRET else "that place of the row is empty"


def _slot(state: State, slot: int) -> str:
    s, seat, name = state.position, state.player, f"slot {slot + 1}"
    filled = s.treetops[EVIL if s.phase == Phase.BIND else seat] >> slot & 1
    if s.phase in (Phase.RETURN, Phase.BIND):
        if filled:
            return f"{name} holds a Treetop already"
    elif not filled:
        return f"{name} is empty"
    elif not s.trees[seat]:
        return "you have no Tree for a Treetop"
    cost = in_force(state, Number.TREETOP_COST, state.table.cost[slot], seat, slot)
    cost -= DISCOUNT * (s.phase == Phase.BLESSED_SLOT)
    means = sum(held > 0 for held in s.resources[seat]) + s.life[seat]
    return f"{name} costs {cost} in Resources of different elements or Life; you can pay {means}"


def _paying(state: State, elements: int) -> str:
    s, seat = state.position, state.player
    for element in members(elements):
        if not s.resources[seat][element]:
            return f"you have no {ELEMENTS[element].title()}"
    rest = s.price - elements.bit_count()
    if rest < 0:
        return f"the price is only {s.price}"
    return f"that leaves {rest} to pay in Life, and you have {s.life[seat]}"


def _blessing(state: State, kind: Act, which: int) -> str:
    s, seat = state.position, state.player
    if kind == Act.BUY:
        if state.table.solo:
            return "Blessings cannot be bought in the solo game"
        if not s.blessings_left:
            return "the deck of Blessings is empty"
        price = in_force(state, Number.BLESSING_PRICE, PRICE, seat)
        if (held := s.resources[seat][which]) < price:
            return f"a Blessing costs {price} {ELEMENTS[which].title()}, and you have {held}"
    elif not s.hand[seat][which]:
        return f"you do not hold {blessing_name(BLESSINGS[which])}"
    if s.phase not in _IDLE:
        return f"Blessings wait until an action is finished, and {_out_of_turn(state, kind)}"
    if s.phase == Phase.BIND and not (s.has_bound or state.table.blessings_before_binding):
        return "bind a Treetop first"
    return f"{blessing_name(BLESSINGS[which])} has nothing to act on"


def _healing(state: State, tile: int) -> str:
    s, name = state.position, f"tile {TILE_NAMES[tile]}"
    usual = ENERGY_PRICE if s.energy[tile] else MARKER_PRICE
    price = in_force(state, Number.HEALING_PRICE, usual, s.player, tile)
    if s.phase != Phase.PLANT or s.planting != Planting.BY_SPIRIT:
        return "the Spirit heals only while it plants from a Lake"
    if s.life[s.player] < price:
        return f"healing {name} costs {price} Life, and you have {s.life[s.player]}"
    if s.energy[tile] == MAX_ENERGY:
        return f"{name} can hold no more Land Energy"
    return f"{name} is not beside your Spirit's Lake"
