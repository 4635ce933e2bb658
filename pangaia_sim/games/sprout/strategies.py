"""The kinds of move in Sprout in Wasteland."""

from __future__ import annotations

from pangaia_sim.core.strategies import Strategies, Strategy
from pangaia_sim.games.sprout import RULES
from pangaia_sim.games.sprout.rules.cards import STATS
from pangaia_sim.games.sprout.setup import SproutSetup
from pangaia_sim.games.sprout.state import CLASSES, GROUP, Action


def _all(*groups: Action) -> list[int]:
    return [action for action, group in enumerate(GROUP) if group in groups]


def named(setup: SproutSetup) -> dict[str, Strategy]:
    kinds = {
        "magic": Strategy("adding a Magic card", _all(Action.MAGIC, Action.CHOOSE_MAGIC)),
        "evolve": Strategy("evolving between challenges", _all(Action.EVOLVE)),
        "give_up": Strategy("giving a challenge up", _all(Action.GIVE_UP)),
        "redraw": Strategy("a Warrior's redraw", _all(Action.REDRAW)),
        "recall": Strategy("a Warrior's recall of a discard", _all(Action.RECALL)),
        "gamble": Strategy("a Rascal's gamble", _all(Action.GAMBLE)),
    }
    if setup.book_uses:
        kinds["answer"] = Strategy("a Book's answer from the Mind pile", _all(Action.ANSWER))
    for index, name in enumerate(CLASSES):
        words = f"choosing to be a {name.title()}"
        kinds[name] = Strategy(words, [Action.CLASS + index], 0, "classes", name.title(), True)
    for index, stat in enumerate(STATS):
        words = f"choosing {stat.title()} as the main stat"
        kinds[f"main_{stat}"] = Strategy(
            words, [Action.MAIN + index], 0, "stats", stat.title(), True
        )
    return kinds


STRATEGIES = Strategies(RULES, named)
