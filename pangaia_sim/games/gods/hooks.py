"""The moments and numbers that house rules reach. `house_rules/gods.py` describes each."""

from enum import IntEnum

from pangaia_sim.core.hooks import OWN


class Moment(IntEnum):
    BATTLE = OWN
    EVENT = OWN + 1


class Number(IntEnum):
    CLAIM_COST = OWN
    POPULATION_GAIN = OWN + 1
    RESOURCE_GAIN = OWN + 2
    REACH = OWN + 3
    MOVES = OWN + 4
    WALL_COST = OWN + 5
    BREAK_COST = OWN + 6
    WALL_RANGE = OWN + 7
    WALLS_PER_TURN = OWN + 8
    SPIN = OWN + 9
    RETREAT = OWN + 10
    EVENT_POPULATION = OWN + 11
    EVENT_RESOURCES = OWN + 12
    POPULATION_PRICE = OWN + 13
    RESOURCE_PRICE = OWN + 14
    TURNS = OWN + 15
