"""The weights of the Forests heuristic, in one record.

`done` rates 0, so an action above that is worth taking; a Life rates about 20. A weight named
`*_late` is added to the one before it, times `outlook.lateness`. The ratings were fitted together
by self-play, so one weight means little without its neighbours.
"""

from __future__ import annotations

from pangaia_agents.heuristics.forests.weights.variants import VariantWeights
from pangaia_sim.core.records import weight


class Weights(VariantWeights):
    # For `evaluate`: a seat's prospects in Life. `left` ones count for each Ritual it has to come.
    value_slot: float = weight(0.292)
    value_slot_late: float = weight(0.698)
    value_secret: float = weight(0.137)
    value_secret_late: float = weight(0.813)
    value_achievement: float = weight(-0.146)
    value_achievement_late: float = weight(0.887)
    value_turn: float = weight(1.93)  # Being next to use the Spirit,
    value_turn_late: float = weight(-1.95)
    value_next_ritual: float = weight(0.067)  # and then the best open card's Life,
    value_next_ritual_late: float = weight(0.685)
    value_next_choice: float = weight(0.223)  # or the best of any card.
    value_later_ritual: float = weight(0.14)  # The best open card's Life, for the other seats.
    value_other_rituals: float = weight(0.25)  # The Life of the other open cards.
    value_ready: float = weight(-0.014)  # It can fulfil a card.
    value_last_card: float = weight(0.364)  # The last card is its own if everyone prays.
    value_final_turn: float = weight(0.758)  # It has a turn to come after the end is triggered.
    value_tree: float = weight(0.285)
    value_tree_left: float = weight(0.039)
    value_tall: float = weight(-0.154)
    value_lands: float = weight(1.9)  # For each element with a Tree.
    value_seed: float = weight(0.327)  # One that can grow.
    value_seed_left: float = weight(0.222)
    value_supply: float = weight(-0.471)
    value_unlocked_left: float = weight(0.071)
    value_treetop_left: float = weight(0.1)
    value_element: float = weight(0.759)  # For each kind of Resource held.
    value_element_late: float = weight(-0.888)
    value_unearned: float = weight(0.279)  # The same, for each Life in filled slots.
    value_resource: float = weight(-0.005)
    value_blessing: float = weight(0.65)
    value_broke: float = weight(-1.27)  # It has no Life.
    value_spread: float = weight(1.59)  # The Life that makes a win e times as likely.
    value_spread_left: float = weight(0.455)

    # In solo the same sum, with these, is the logarithm of the odds.
    value_solo: float = weight(-3.07)
    value_life: float = weight(0.143)
    value_bound: float = weight(0.378)
    value_bound_cost: float = weight(0.082)
    value_blight: float = weight(0.024)
    value_blight_near: float = weight(0.235)
    value_marker: float = weight(-1.03)
    value_last_marker: float = weight(-0.687)
    value_weak_tile: float = weight(-0.378)
    value_overrun: float = weight(-0.148)
    value_card: float = weight(0.1)  # For each Trail or Star in the open row.
    value_cards_left: float = weight(0.394)
    value_cards_short: float = weight(-2.66)  # For each card fewer than the Treetops to bind.
