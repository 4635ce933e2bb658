"""Actions in the few words that a whole turn has room for."""

from __future__ import annotations

from pangaia_sim.core.state import State
from pangaia_sim.games.forests.names import ACT_OF, ACTIONS, CHOOSING_TREES, SPACE_NAMES, Act, Phase
from pangaia_sim.games.forests.words.descriptions import describe

# A Lake counts as one too, since the space that is planted from it says more.
DETAILS = frozenset(
    action
    for action, kind in enumerate(ACT_OF)
    if kind in (Act.SPIRIT, Act.PAY, Act.SEED, Act.SUPPLY, Act.DONE, Act.TRADE)
)


def brief(state: State, action: int) -> str:
    s = state.position
    verb, _, noun = ACTIONS[action].partition(" ")
    words = describe(state, action)
    match verb:
        case "plant":  # The step that takes the Seed names the space.
            return f"plant {noun}" if s.phase == Phase.START_SEED else ""
        case "seed" if action == Act.SUPPLY:
            return f"plant {SPACE_NAMES[s.space]}"
        case "seed" if s.phase == Phase.SOURCE:
            target = SPACE_NAMES[s.space]
            return "" if noun == target else f"move a Seed from {noun} to {target}"
        case "spirit":
            return words.removesuffix(" to plant")
        case "grow" if s.phase != Phase.BLESSED_SEED:
            return words.replace("the Seed on ", "")
        case "done" if s.phase not in (Phase.REWARD, Phase.BIND):
            return ""
        case "slot" if s.phase in (Phase.TREETOPS, Phase.BLESSED_SLOT):
            return ""
        case "pay" if action == Act.PAY and not s.price:
            return ""
        case "tree" if s.phase == Phase.CROWN:
            return f"put the Treetop of slot {s.slot + 1} on {noun}"
        case "ritual" | "tree":  # Of a Ritual's steps, only the last gives its score.
            after = state.copy()
            after.step(action)
            return words.partition(",")[0] if after.position.phase in CHOOSING_TREES else words
    return words.partition(" (")[0]
