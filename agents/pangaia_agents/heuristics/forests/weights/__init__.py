"""The weights of the Forests heuristic, in one record.

`done` rates 0, so an action above that is worth taking; a Life rates about 10. A weight named
`*_late` is added to the one before it, times `outlook.lateness`. The ratings were fitted together
by self-play, so one weight means little without its neighbours.
"""

from __future__ import annotations

from pangaia_agents.heuristics.forests.weights.variants import VariantWeights
from pangaia_sim.core.records import weight


class Weights(VariantWeights):
    # For `evaluate`: a seat's prospects in Life. `left` ones count for each Ritual it has to come.
    value_slot: float = weight(0.267)
    value_slot_late: float = weight(0.717)
    value_secret: float = weight(0.103)
    value_secret_late: float = weight(0.713)
    value_achievement: float = weight(-0.106)
    value_achievement_late: float = weight(0.856)
    value_turn: float = weight(1.96)  # Being next to use the Spirit,
    value_turn_late: float = weight(-1.59)
    value_next_ritual: float = weight(-0.014)  # and then the best open card's Life,
    value_next_ritual_late: float = weight(0.88)
    value_next_choice: float = weight(0.139)  # or the best of any card.
    value_later_ritual: float = weight(0.068)  # The best open card's Life, for the other seats.
    value_other_rituals: float = weight(0.21)  # The Life of the other open cards.
    value_ready: float = weight(0.312)  # It can fulfil a card.
    value_last_card: float = weight(0.393)  # The last card is its own if everyone prays.
    value_final_turn: float = weight(-0.429)  # It has a turn to come after the end is triggered.
    value_tree: float = weight(0.474)
    value_tree_left: float = weight(-0.01)
    value_tall: float = weight(-0.113)
    value_lands: float = weight(1.62)  # For each element with a Tree.
    value_seed: float = weight(0.432)  # One that can grow.
    value_seed_left: float = weight(0.215)
    value_supply: float = weight(-0.286)
    value_unlocked_left: float = weight(0.011)
    value_treetop_left: float = weight(0.166)
    value_element: float = weight(0.606)  # For each kind of Resource held.
    value_element_late: float = weight(-0.89)
    value_unearned: float = weight(0.254)  # The same, for each Life in filled slots.
    value_resource: float = weight(0.129)
    value_blessing: float = weight(0.559)
    value_broke: float = weight(-0.637)  # It has no Life.
    value_spread: float = weight(3.25)  # The Life that makes a win e times as likely.
    value_spread_left: float = weight(0.148)

    # In solo the same sum, with these, is the logarithm of the odds.
    value_solo: float = weight(-2.68)
    value_life: float = weight(0.129)
    value_bound: float = weight(0.377)
    value_bound_cost: float = weight(0.059)
    value_blight: float = weight(0.019)
    value_blight_near: float = weight(0.202)
    value_marker: float = weight(-1.16)
    value_last_marker: float = weight(-0.361)
    value_weak_tile: float = weight(-0.386)
    value_overrun: float = weight(-0.188)
    value_card: float = weight(0.135)  # For each Trail or Star in the open row.
    value_cards_left: float = weight(0.34)
    value_cards_short: float = weight(-3.35)  # For each card fewer than the Treetops to bind.
