"""The kinds of move in Forests of Pangaia."""

from __future__ import annotations

from enum import IntEnum

from pangaia_sim.core.compiled.bits import has
from pangaia_sim.core.compiled.jit import kernel
from pangaia_sim.core.errors import tidy
from pangaia_sim.core.strategies import Strategies, Strategy
from pangaia_sim.games.forests import RULES
from pangaia_sim.games.forests.names import (
    ACT_OF,
    BLESSINGS,
    CARD_SHAPE,
    CARDS,
    SECRET,
    SHAPES,
    SLOTS,
    Act,
    Phase,
)
from pangaia_sim.games.forests.rules.growth import contested, price_of_growth
from pangaia_sim.games.forests.rules.patterns import card_at
from pangaia_sim.games.forests.setup import ForestsSetup
from pangaia_sim.games.forests.state import Position, Table


class Case(IntEnum):
    TREETOP = 1  # A slot is chosen to grow from, not to return to or to bind.
    DISPUTE = 2
    UNDER_TREE = 3
    PAID = 4
    SHAPE = 5  # Plus the shape,
    CARD = SHAPE + len(SHAPES)  # or the card.


@kernel
def is_case(s: Position, t: Table, action: int, case: int) -> bool:
    which = action - ACT_OF[action]
    if case == Case.TREETOP:
        return s.phase == Phase.TREETOPS or s.phase == Phase.BLESSED_SLOT
    if case == Case.DISPUTE:
        return has(contested(s, s.player), which)
    if case == Case.UNDER_TREE:
        return has(s.forest, which)
    if case == Case.PAID:
        return s.phase != Phase.BLESSED_SEED and price_of_growth(s, t, s.player, which) > 0
    card = card_at(s, s.player, which)
    return case == Case.CARD + card or case == Case.SHAPE + CARD_SHAPE[card]


def _all(kind: Act) -> list[int]:
    return [action for action, act in enumerate(ACT_OF) if act == kind]


def named(setup: ForestsSetup) -> dict[str, Strategy]:
    rituals = _all(Act.RITUAL)
    cards = [card for card, name in enumerate(CARDS) if name in setup.rituals]
    kinds = {"ritual": Strategy("playing any Ritual", rituals)}
    for shape in sorted({int(CARD_SHAPE[card]) for card in cards}):
        title = SHAPES[shape].title()
        kinds[SHAPES[shape]] = Strategy(
            f"playing a {title}", rituals, Case.SHAPE + shape, "shapes", title
        )
    if setup.secret_ritual:
        kinds["secret"] = Strategy("playing the secret Ritual", [Act.RITUAL + SECRET])
    kinds["rest"] = Strategy("resting", [Act.REST])
    kinds["dispute"] = Strategy("planting on a rival's Seed", _all(Act.PLANT), Case.DISPUTE)
    kinds["pay_to_grow"] = Strategy("paying Life to grow a Seed", _all(Act.GROW), Case.PAID)
    if setup.plant_under_trees:
        kinds["under_tree"] = Strategy("planting under a Tree", _all(Act.PLANT), Case.UNDER_TREE)
    kinds["treetop"] = Strategy("growing any Treetop", _all(Act.SLOT), Case.TREETOP)
    for slot in range(SLOTS):
        title = f"slot {slot + 1}"
        words = f"growing the Treetop of {title}"
        kinds[tidy(title)] = Strategy(words, [Act.SLOT + slot], Case.TREETOP, "slots", title)
    if setup.players == 1:
        kinds["heal"] = Strategy("healing a tile", _all(Act.HEAL))
        kinds["trade"] = Strategy("trading Resources", _all(Act.TRADE))
    if setup.blessings:
        kinds["buy_blessing"] = Strategy("buying a Blessing", _all(Act.BUY))
        kinds["blessing"] = Strategy("playing any Blessing", _all(Act.PLAY))
        for kind, name in enumerate(BLESSINGS):
            if setup.blessing_deck.get(name):
                title = name.replace("_", " ").title()
                kinds[name] = Strategy(f"playing {title}", [Act.PLAY + kind], 0, "blessings", title)
    for card in cards:
        title = CARDS[card].title()
        words = f"playing the card {title}"
        kinds[tidy(title)] = Strategy(words, rituals, Case.CARD + card, "cards", title)
    return kinds


STRATEGIES = Strategies(RULES, named, is_case)
