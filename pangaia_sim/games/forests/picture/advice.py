"""What a player who clicks is told in each phase."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pangaia_sim.core.compiled.bits import members
from pangaia_sim.core.wording import counted
from pangaia_sim.games.forests.names import ACT_OF, CARD_SHAPE, CHOOSING_TREES, Act, Phase, Planting
from pangaia_sim.games.forests.words.descriptions import life_paid, ritual_scores

if TYPE_CHECKING:
    from pangaia_sim.core.state import State

_ADVICE = {
    Phase.START_LAKE: "Click a Lake to place your Spirit. Your first Seed goes beside it.",
    Phase.START_SEED: "Click a space beside your Spirit to plant your first Seed.",
    Phase.GROW: "Click each of your marked Seeds to grow it into a Tree, or go on without.",
    Phase.GROWING: "Click another Seed to grow it, or go on.",
    Phase.SPIRIT: "Do one thing: click a Lake to plant beside it, pray with a Ritual that "
    "your Trees fulfil, or rest to gain Resources.",
    Phase.PLANT: "Click a marked space to plant a Seed there.",
    Phase.SOURCE: "Which Seed goes on the space with the red ring? Take one from your supply, "
    "or click one of yours on the map to move it.",
    Phase.TREETOPS: "Click a slot of your board to put its Treetop on a Tree, or end the turn.",
    Phase.PAY: "Choose how to pay: different Resources, and Life for the rest.",
    Phase.CROWN: "Click the Tree that gets the Treetop.",
    Phase.TRAIL_END: "Click the Tree at the Trail's other end.",
    Phase.TRAIL: "Click the next Tree of the Trail.",
    Phase.REPLACE: "Take a new secret Ritual: an open one, which all will know, or the deck's top.",
    Phase.REWARD: "Your first Ritual earns a Blessing.",
    Phase.RETURN: "The Trees decay. Click the slot that a Treetop goes back to.",
    Phase.KEEP: "Choose one of the Blessings drawn to keep.",
    Phase.BLESSED_SEED: "Click the space whose Seed the Blessing grows.",
    Phase.OWNER: "Choose whose Seed grows on the space with the red ring.",
    Phase.BLESSED_SLOT: "Click the slot whose Treetop the Blessing grows.",
    Phase.BLESSED_DECAY: "Click the Tree of yours that makes way for new Seeds.",
    Phase.BIND: "Click a slot of the Corrupted Spirit to bind a Treetop there. Six win the game.",
    Phase.CLEANSE: "Click the Seed of Evil to cleanse.",
    Phase.FINAL_GROWTH: "The game ends. Click the Seeds that grow one last time.",
    Phase.OVER: "",
}
_ANCHOR = (
    "Click the Tree at which the Trail begins.",
    "Click the Tree at the centre of the Star.",
    "Click the Tree that is the Peak.",
)


def advice(state: State) -> str:
    s, offered = state.position, set(ACT_OF[state.legal_actions()])
    if s.phase == Phase.ANCHOR:
        return f"{_ANCHOR[CARD_SHAPE[s.ritual]]} Your Trees in the Ritual will decay."
    if s.phase in (Phase.GROW, Phase.GROWING) and Act.GROW not in offered:
        return "No Seed can grow now. Use what else is on offer, or go on."
    if s.phase == Phase.TREETOPS and Act.SLOT not in offered:
        return "No Treetop can grow now. Use what else is on offer, or end the turn."
    if s.phase == Phase.BIND:
        return f"{_ADVICE[s.phase]} You have {counted(s.loose, 'loose Treetop')} to bind."
    if s.phase == Phase.RETURN:
        return f"{_ADVICE[s.phase]} You have {counted(s.returning, 'Treetop')} to put back."
    if s.phase == Phase.GAIN:
        return f"Choose a Resource. You have {s.to_gain} to take."
    if s.phase != Phase.PLANT:
        return _ADVICE[s.phase]
    words = [_planting(state) if Act.PLANT in offered else "You may finish planting."]
    if Act.HEAL in offered:
        words.append("Click a marked Lake to heal its tile.")
    return " ".join(words)


def _planting(state: State) -> str:
    s, seat = state.position, state.player
    on_map = sum(s.seeds[space][seat] - s.placed[space] for space in members(s.movable))
    left = min(s.to_plant, s.supply[seat] + on_map)
    if s.planting == Planting.ONE_EACH:
        left = min(left, s.targets.bit_count())
    together = left > 1 and s.planting in (Planting.ONE_SPACE, Planting.BY_SPIRIT)
    where = ", all on one space" if together else ""
    return (
        f"{_ADVICE[s.phase]} You have {counted(left, 'Seed')} left to plant{where}, and "
        f"{s.supply[seat]} in your supply."
    )


def tag(state: State, action: int) -> str:
    """The Life that a legal action on the map scores at best, or costs."""
    kind = ACT_OF[action]
    if kind == Act.TREE and state.position.phase in CHOOSING_TREES:
        return f"+{max(ritual_scores(state, action))}"
    price = life_paid(state, action) if kind in (Act.GROW, Act.HEAL) else 0
    return f"\N{MINUS SIGN}{price}" if price else ""
