"""Actions and cards in words."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pangaia_sim.core.hooks import in_force
from pangaia_sim.core.labels import the_seat
from pangaia_sim.core.wording import counted
from pangaia_sim.games.gods.hooks import Number
from pangaia_sim.games.gods.rules.board import LAYER, NAMES, NEIGHBOUR, TOP
from pangaia_sim.games.gods.setup import GodsSetup, PowerCard
from pangaia_sim.games.gods.state import GROUP, Action, Phase

if TYPE_CHECKING:
    from pangaia_sim.core.state import State


def goods(population: int, resources: int) -> str:
    """Some population and resources, such as "5 population and 1 resource"."""
    parts = [f"{population} population"] if population else []
    parts += [counted(resources, "resource")] if resources else []
    return " and ".join(parts) or "nothing"


def place(space: int) -> str:
    return f"the top ({NAMES[TOP]})" if space == TOP else NAMES[space]


def card_text(card: PowerCard, state: State | None = None) -> str:
    """A Power card's price and effects."""
    effects = {
        f"gain {goods(card.fertility, card.harvest)}": card.fertility or card.harvest,
        f"make {counted(card.march, 'more move')}": card.march,
        "remove a wall next to the pawn": card.earthquake,
        f"make every rival lose {card.plague} population": card.plague,
        f"add {card.war_cry} to the spins of the next battle": card.war_cry,
    }
    does = " and ".join(words for words, amount in effects.items() if amount)
    if not does and state is not None and state.game.rules.house:
        does = state.game.rules.house.about(card.name)
    does = does or "do nothing"
    return f"pay {goods(card.population_price, card.resource_price)} to {does}"


def claim_cost(state: State, space: int) -> int:
    usual = state.table.claim_cost[LAYER[space]]
    return in_force(state, Number.CLAIM_COST, usual, state.player, space)


def wall_number(state: State, key: str) -> int:
    """A setup key about walls, as house rules leave it for the seat to move."""
    return in_force(state, Number[key.upper()], getattr(state.table, key), state.player)


def priced(state: State, kind: int) -> PowerCard:
    """A card with the prices that the seat to move would pay."""
    card = state.game.setup.powers[kind]
    return card.model_copy(
        update={
            key: in_force(state, Number[key.upper()], getattr(card, key), state.player, kind)
            for key in ("population_price", "resource_price")
        }
    )


def describe(state: State, action: int) -> str:
    s, setup = state.position, state.game.setup
    group = Action(GROUP[action])
    which = action - group
    match group:
        case Action.CLAIM:
            layer, about = LAYER[which], (s.player, which)
            gain = goods(
                in_force(state, Number.POPULATION_GAIN, setup.population_gain[layer], *about),
                in_force(state, Number.RESOURCE_GAIN, setup.resource_gain[layer], *about),
            )
            cost = goods(claim_cost(state, which), 0)
            return f"claim {place(which)} on layer {layer + 1}, paying {cost} to gain {gain}"
        case Action.WALL:
            cost = goods(0, wall_number(state, "wall_cost"))
            return f"build a wall on {NAMES[which]}, paying {cost}"
        case Action.WALK:
            return f"walk to {NAMES[NEIGHBOUR[s.pawn[s.player], which]]}"
        case Action.BREAK:
            wall = f"the wall on {NAMES[NEIGHBOUR[s.pawn[s.player], which]]}"
            if s.phase == Phase.EARTHQUAKE:
                return f"bring down {wall}"
            return f"break {wall}, paying {goods(0, wall_number(state, 'break_cost'))}"
        case Action.CHALLENGE:
            return f"challenge {the_seat(s.spaces[TOP])} for the top"
        case Action.PASS:
            return "pass, with nothing to claim"
        case Action.PICK_UP:
            return "pick up a Power card" + (", using a move" if setup.pickup_uses_move else "")
        case Action.END_TURN:
            return "end the turn"
        case Action.BATTLE:
            return f"battle {the_seat((s.player + which + 1) % s.players)}, staking the top"
        case Action.PLAY:
            return f"play {setup.powers[which].name}: {card_text(priced(state, which), state)}"


def brief(state: State, action: int) -> str:
    """The same without prices and gains."""
    group = GROUP[action]
    if group == Action.CLAIM:
        return f"claim {place(action - group)}"
    if group == Action.PLAY:
        return f"play {state.game.setup.powers[action - group].name}"
    return "" if group == Action.END_TURN else describe(state, action).partition(",")[0]


def aliases(setup: GodsSetup) -> dict[str, int]:
    """Actions by the names that the text gives to the cards and the top."""
    plays = {f"play {card.name}": Action.PLAY + kind for kind, card in enumerate(setup.powers)}
    return plays | dict.fromkeys(("claim top", "claim the top"), Action.CLAIM + TOP)


def card_with(setup: GodsSetup, effect: str) -> str:
    """Name the card from which an effect comes, if only one has it."""
    names = [card.name for card in setup.powers if getattr(card, effect)]
    return names[0] if len(names) == 1 else "Power card"
