"""Actions, phases and cards in words."""

from __future__ import annotations

from pangaia_sim.core.compiled.bits import members
from pangaia_sim.core.hooks import in_force
from pangaia_sim.core.labels import the_seat
from pangaia_sim.core.state import State
from pangaia_sim.core.wording import counted
from pangaia_sim.games.forests.hooks import Number
from pangaia_sim.games.forests.names import (
    ACTIONS,
    BLESSINGS,
    CARD_KINDS,
    CARD_SHAPE,
    CHOOSING_TREES,
    ELEMENTS,
    LOCKS,
    PHASES,
    SECRET,
    SLOTS,
    Act,
    Ending,
    Phase,
)
from pangaia_sim.games.forests.rules.blessings import DISCOUNT, PRICE
from pangaia_sim.games.forests.rules.solo.healing import TRADE_RATE
from pangaia_sim.games.forests.words.titles import blessing_name, card_title, ritual_names

TASKS = {
    "grow": "grow Seeds",
    "growing": "grow more Seeds",
    "spirit": "choose a Spirit action",
    "plant": "plant a Seed",
    "source": "choose which Seed to plant",
    "treetops": "grow Treetops",
    "pay": "pay for a slot",
    "crown": "choose a Tree for the Treetop",
    "anchor": "choose the Ritual's Tree",
    "trail_end": "choose the Trail's other end",
    "trail": "choose the Trail's path",
    "replace": "take a new secret Ritual",
    "reward": "take the first Ritual's Blessing",
    "return": "return a Treetop to a slot",
    "keep": "keep a Blessing",
    "blessed_seed": "choose a Seed to grow",
    "owner": "choose whose Seed grows",
    "blessed_slot": "choose a Treetop to grow",
    "blessed_decay": "choose a Tree to decay",
    "gain": "take a Resource",
    "bind": "bind a Corrupted Treetop",
    "cleanse": "cleanse a Seed of Evil",
    "start_lake": "place the Spirit",
    "start_seed": "plant the first Seed",
    "final_growth": "grow Seeds one last time",
}
ENDS = {
    Ending.CARDS: "the last open Ritual was taken",
    Ending.TREES: "a player had ten Trees and no Ritual to fulfil",
    Ending.MAX_ROUNDS: "the limit on rounds was reached",
    Ending.HEALED: "the Corrupted Spirit was healed",
    Ending.RITUALS: "the last Ritual was played",
    Ending.CORRUPTION: "four tiles were corrupted",
    Ending.RITUALS_PLAYED: "a player had played enough Rituals",
    Ending.LIFE: "a player had enough Life",
    Ending.ROUND: "the last round was played",
    Ending.HOUSE_RULE: "a house rule has ended the game",
}
KEEPING = "keep one of the Blessings drawn"
_DONE = {
    "grow": "grow no Seeds",
    "growing": "grow no more Seeds",
    "final_growth": "finish the final growth",
    "plant": "finish planting",
    "treetops": "end the turn",
    "reward": "decline the Blessing",
    "bind": "bind no more Treetops",
}
_TREE = {
    "crown": "put the Treetop on the Tree on {}",
    "trail_end": "end the Trail on {}",
    "trail": "lead the Trail through {}",
    "blessed_decay": "fully decay the Tree on {}",
}
_ANCHOR = ("begin the Trail on {}", "centre the Star on {}", "make the Tree on {} the Peak")
_EFFECTS = {
    "grow_seed": "any Seed grows",
    "grow_treetop": "a Treetop for 2 less",
    "decay_tree": "an own Tree makes way for 3 Seeds",
    "plant_seeds": "2 Seeds on any one space",
    "gain_elements": "any 2 Resources",
    "gain_life": "1 Life",
}


def describe(state: State, action: int) -> str:
    s, t = state.position, state.table
    seat, phase = s.player, PHASES[s.phase]
    verb, _, noun = ACTIONS[action].partition(" ")
    match verb:
        case "plant":
            return f"plant a Seed on {noun} ({ELEMENTS[t.element[action // 3]].title()})"
        case "spirit" if s.phase == Phase.START_LAKE:
            return f"place the Spirit on Lake {noun}"
        case "spirit":
            stays = action in members(s.spirits[seat])
            return f"{'keep the Spirit on' if stays else 'move the Spirit to'} Lake {noun} to plant"
        case "grow" if s.phase == Phase.BLESSED_SEED:
            return f"grow a Seed on {noun} against all odds"
        case "grow":
            return f"grow the Seed on {noun}" + _paying(state, action)
        case "heal":
            how = (
                "add 1 Land Energy to" if s.energy[action - Act.HEAL] else "lift the corruption of"
            )
            return f"{how} tile {noun}" + _paying(state, action)
        case "tree":
            first = "begin the Ritual on {}" if s.ritual >= CARD_KINDS else None
            words = _TREE.get(phase, first or _ANCHOR[CARD_SHAPE[s.ritual]]).format(noun)
            return words + (_scoring(state, action) if s.phase in CHOOSING_TREES else "")
        case "pay":
            paid = [f"1 {ELEMENTS[element].title()}" for element in members(action - Act.PAY)]
            paid += [f"{s.price - len(paid)} Life"] if s.price > len(paid) else []
            return f"pay {', '.join(paid) or 'nothing'}"
        case "seed" if s.phase == Phase.CLEANSE:
            return f"cleanse a Seed of Evil on {noun}"
        case "seed":
            return f"take the Seed from {'the supply' if action == Act.SUPPLY else noun}"
        case "done":
            return _DONE[phase]
        case "rest":
            gained = in_force(state, Number.REST_GAIN, SLOTS - s.treetops[seat].bit_count(), seat)
            element = in_force(state, Number.REST_ELEMENT, t.rest_element[seat], seat)
            return f"rest, gaining {gained} {ELEMENTS[element].title()}"
        case "ritual":
            secret = action - Act.RITUAL == SECRET
            card = s.secret[seat] if secret else s.open[action - Act.RITUAL]
            title = card_title(ritual_names(state)[card])
            words = f"pray with the {'secret' if secret else 'open'} {title}"
            return words + _scoring(state, action)
        case "slot":
            return _slot(state, action - Act.SLOT)
        case "take" if s.phase == Phase.REWARD:
            return "draw a Blessing for the first Ritual"
        case "take" if noun == "deck":
            return "draw a new secret Ritual from the deck"
        case "take":
            card = s.open[action - Act.TAKE]
            return f"take the open {card_title(ritual_names(state)[card])} into the hand"
        case "owner":
            whose = "of Evil" if t.solo else f"of {the_seat((seat + int(noun)) % s.players)}"
            return "grow one's own Seed" if noun == "0" else f"grow the Seed {whose}"
        case "gain":
            return f"take 1 {noun.title()}"
        case "keep" | "play":
            return f"{verb} the Blessing {blessing_name(noun)} ({blessing_effect(noun)})"
        case "buy":
            price = in_force(state, Number.BLESSING_PRICE, PRICE, seat)
            return f"buy a Blessing for {price} {noun.title()}"
    price = in_force(state, Number.TRADE_PRICE, TRADE_RATE, seat)
    return f"trade {price} {noun.title()} for 1 Life"


def announce(state: State, action: int) -> str:
    """The same, for a seat that must not learn which Blessing is kept."""
    keeping = state.position.phase == Phase.KEEP
    return KEEPING if keeping else describe(state, action)


def life_paid(state: State, action: int) -> int:
    after = state.copy()
    after.step(action)
    return state.position.life[state.player] - after.position.life[state.player]


def _paying(state: State, action: int) -> str:
    price = life_paid(state, action)
    return f", paying {price} Life" if price else ""


def ritual_scores(state: State, action: int) -> set[int]:
    """The Life that a Ritual can still come to after an action that begins it or adds a Tree."""
    after, seat = state.copy(), state.player
    after.step(action)
    if after.position.phase in CHOOSING_TREES:
        return set().union(*(ritual_scores(after, tree) for tree in after.legal_actions()))
    return {sum(after.position.ritual_life[seat]) - sum(state.position.ritual_life[seat])}


def _scoring(state: State, action: int) -> str:
    scores = ritual_scores(state, action)
    return f", for up to {max(scores)} Life" if len(scores) > 1 else f", for {max(scores)} Life"


def blessing_effect(blessing: str, state: State | None = None) -> str:
    if state is not None and blessing not in BLESSINGS:
        return state.game.rules.house.about(blessing)
    element = blessing.removeprefix("lord_").title()
    return _EFFECTS.get(blessing, f"1 {element} for each own Tree on {element}")


def _slot(state: State, slot: int) -> str:
    s, shown = state.position, state.game.setup.slots[slot]
    cost = in_force(state, Number.TREETOP_COST, shown.cost, s.player, slot)
    if s.phase == Phase.BIND:
        blessings = shown.life * state.game.setup.blessings
        terms = f"cost {cost}" + (f", gives {counted(blessings, 'Blessing')}" if blessings else "")
        return f"bind a Corrupted Treetop in slot {slot + 1} ({terms})"
    cost = max(cost - DISCOUNT, 0) if s.phase == Phase.BLESSED_SLOT else cost
    terms = f"cost {cost}" + (f", plants {shown.plants}" if shown.plants else "")
    terms += f", {shown.life} Life if empty at the end" if shown.life else ""
    if s.phase == Phase.RETURN:
        return f"return a Treetop to slot {slot + 1} ({terms})"
    for lock, slots in enumerate(state.table.lock):
        if slots & s.treetops[s.player] == 1 << slot and lock not in members(s.unlocked[s.player]):
            terms += f", unlocks Seed {LOCKS[lock]}"
    return f"grow the Treetop of slot {slot + 1} ({terms})"
