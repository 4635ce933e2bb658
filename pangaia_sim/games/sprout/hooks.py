"""The moments and numbers that house rules reach. `house_rules/sprout.py` describes each."""

from enum import IntEnum

from pangaia_sim.core.hooks import OWN


class Moment(IntEnum):
    BOUT = OWN
    CARD = OWN + 1
    REWARD = OWN + 2
    EVOLVE = OWN + 3


class Number(IntEnum):
    GOAL = OWN
    ROUNDS = OWN + 1
    KIND = OWN + 2
    HOST = OWN + 3
    CARD_VALUE = OWN + 4
    CARD_FELLS = OWN + 5
    GAMBLE_WINS = OWN + 6
    ANSWERS = OWN + 7
    REWARDS = OWN + 8
    REWARD_JOINS = OWN + 9
    MUST_RETURN = OWN + 10
    PENALTIES = OWN + 11
    HEIR_STAT = OWN + 12
    MUST_EVOLVE = OWN + 13
    WINS_NEEDED = OWN + 14
