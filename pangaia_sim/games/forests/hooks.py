"""The moments and numbers that house rules reach. `house_rules/forests.py` describes each."""

from enum import IntEnum

from pangaia_sim.core.hooks import OWN


class Moment(IntEnum):
    RITUAL = OWN
    GROWTH = OWN + 1
    PLANTING = OWN + 2
    TREETOP = OWN + 3
    DECAY = OWN + 4
    GROW_PHASE = OWN + 5
    LAST_ROUND = OWN + 6


class Number(IntEnum):
    RITUAL_LIFE = OWN
    TREE_SCORES = OWN + 1
    TRIBUTE = OWN + 2
    DECAY = OWN + 3
    GROWTH_PRICE = OWN + 4
    HARVEST = OWN + 5
    TREE_LIMIT = OWN + 6
    SPIRIT_SEEDS = OWN + 7
    REST_GAIN = OWN + 8
    REST_ELEMENT = OWN + 9
    TREETOP_COST = OWN + 10
    TREETOP_SEEDS = OWN + 11
    BLESSING_PRICE = OWN + 12
    BLESSING_DRAW = OWN + 13
    HEALING_PRICE = OWN + 14
    TRADE_PRICE = OWN + 15
    PATTERN = OWN + 16  # The Trees of a new Ritual, as a set.
