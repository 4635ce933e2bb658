"""The kinds of move in Planet of the Gods."""

from __future__ import annotations

from pangaia_sim.core.errors import tidy
from pangaia_sim.core.strategies import Strategies, Strategy
from pangaia_sim.games.gods import RULES
from pangaia_sim.games.gods.rules.board import TOP
from pangaia_sim.games.gods.setup import GodsSetup
from pangaia_sim.games.gods.state import GROUP, Action


def _all(*groups: Action) -> list[int]:
    return [action for action, group in enumerate(GROUP) if group in groups]


def named(setup: GodsSetup) -> dict[str, Strategy]:
    kinds = {
        "wall": Strategy("building a wall", _all(Action.WALL)),
        "break": Strategy("breaking a wall", _all(Action.BREAK)),
        "battle": Strategy("starting any battle", _all(Action.BATTLE, Action.CHALLENGE)),
        "challenge": Strategy("challenging the holder of the top", _all(Action.CHALLENGE)),
        "top": Strategy("claiming the top", [Action.CLAIM + TOP]),
        "walk": Strategy("walking on its own land", _all(Action.WALK)),
        "pick_up": Strategy("picking up a Power card", _all(Action.PICK_UP)),
        "power": Strategy("playing any Power card", _all(Action.PLAY)),
    }
    for kind, card in enumerate(setup.powers):
        name = tidy(card.name.replace("+", " "))
        while not name or name in kinds:
            name = tidy(f"{name} card")
        if card.copies:
            kinds[name] = Strategy(
                f"playing {card.name}", [Action.PLAY + kind], 0, "cards", card.name
            )
    walls, cards = setup.walls_per_turn > 0, any(card.copies for card in setup.powers)
    occurs = {"wall": walls, "break": walls, "challenge": setup.challenge}
    occurs |= {"pick_up": cards, "power": cards}
    return {name: one for name, one in kinds.items() if occurs.get(name, True)}


STRATEGIES = Strategies(RULES, named)
