"""The weights of the Forests heuristic. `done` rates 0, so an action above that is worth taking.

experiments/tune_heuristic.py tuned the ratings, and experiments/fit_evaluation.py the `value_`s.
"""

from __future__ import annotations

from pangaia_sim.core.records import Record, weight


class Weights(Record):
    # A space as the site of a Seed.
    site: float = weight(2.53)
    site_under_tree: float = weight(-0.535)
    site_doubled: float = weight(-2.99)  # It has a Seed of one's own already, and no rival's.
    site_contested: float = weight(0.57)
    site_outbid: float = weight(0.13)  # This Seed would tie or pass a rival's.
    site_own_tree: float = weight(0.236)  # For each adjacent one, as are the next three.
    site_rival_tree: float = weight(-0.331)
    site_own_seed: float = weight(-0.113)
    site_room: float = weight(0.299)
    site_star: float = weight(0.045)  # On a Star's element, for each adjacent Tree.
    site_star_arm: float = weight(0.043)  # Beside one's own Tree on a Star's element.
    site_needed: float = weight(2.68)  # For each card that needs an element where one has nothing.
    site_secret: float = weight(0.133)
    site_new_element: float = weight(0.594)  # It yields a Resource that one lacks.
    site_achievement: float = weight(0.379)
    site_blight: float = weight(0.756)  # Solo: for each adjacent Tree with a Corrupted Treetop.
    site_weak_tile: float = weight(-1.02)  # Solo: its tile has 1 Land Energy.
    site_corrupted_tile: float = weight(0.154)  # Solo: for each Corrupted Tree on its tile.
    move_seed: float = weight(-0.8)  # Taking a Seed from the map, besides its site's loss.

    # Growth.
    growth: float = weight(5.83)
    growth_price: float = weight(-0.79)  # For each Life.

    # The Spirit.
    plant: float = weight(-0.025)
    plant_no_trees: float = weight(-4.57)  # No Tree would be left for the Seed.
    rest: float = weight(-0.729)
    rest_resource: float = weight(0.1)  # For each, up to the first few.
    pray: float = weight(-0.344)
    pray_life: float = weight(2.36)
    pray_trail: float = weight(0.007)
    pray_peak: float = weight(-0.031)
    pray_peak_level: float = weight(0.282)
    pray_own_tree: float = weight(-0.238)  # For each of one's own in a Star.
    pray_gift: float = weight(-0.694)  # For each Resource that a Star gives a rival.
    pray_secret: float = weight(-0.625)
    pray_secret_late: float = weight(-1.55)  # It would score at the end anyway.
    pray_forest: float = weight(0.317)  # For each Tree that one has.
    pray_idle: float = weight(0.291)  # For each Seed in supply, which the decay can plant.
    pray_denial: float = weight(0.498)  # A rival has a Tree on each of the card's elements.
    pray_last: float = weight(0.454)  # For each point of lead, when it takes the last open card.
    pray_bind: float = weight(5.65)  # Solo: for each Corrupted Treetop that one can pay to bind.
    pray_purge: float = weight(0.336)  # Solo: for each Corrupted Tree.
    pray_spare_card: float = weight(0.883)  # Solo: for each card beyond the Treetops left to bind.
    take_deck: float = weight(1.09)  # Against the present score of an open card.

    # Treetops.
    treetop: float = weight(0.372)
    treetop_life: float = weight(-0.938)  # For each Life that its slot shows.
    treetop_life_late: float = weight(2.87)  # And so much more as the cards run out.
    treetop_plants: float = weight(6.82)  # For each Seed that it could plant.
    treetop_unlock: float = weight(4.45)  # Shared among the slots that still lock a Seed.
    treetop_peak: float = weight(1.17)
    spend_resource: float = weight(-0.246)
    spend_life: float = weight(-2.85)
    crown_peak: float = weight(0.582)
    crown_room: float = weight(1.25)  # For each free space beside it, if the slot plants.
    crown_low: float = weight(0.006)
    crown_rivals: float = weight(0.189)  # A level 1 Tree scores for each adjacent rival.
    crown_star: float = weight(0.144)
    return_cost: float = weight(-0.59)
    return_life: float = weight(-0.596)
    return_plants: float = weight(0.271)

    # Blessings.
    buy: float = weight(0.394)
    buy_surplus: float = weight(0.32)  # For each Resource of that element.
    bless_growth: float = weight(3.49)
    bless_treetop: float = weight(3.35)
    bless_decay: float = weight(-0.3)
    bless_planting: float = weight(0.851)
    bless_elements: float = weight(1.04)
    bless_lord: float = weight(1.57)  # For each Resource beyond the first.

    # Solo.
    bind: float = weight(3.38)
    bind_cost: float = weight(0.353)  # A dear slot is best filled while it can be paid.
    bind_blessings: float = weight(0.852)
    trade: float = weight(-0.706)
    trade_surplus: float = weight(0.715)
    heal: float = weight(-5.31)
    heal_weak: float = weight(0.464)  # The tile has 1 Land Energy.
    heal_marker: float = weight(3.88)
    heal_danger: float = weight(0.79)  # For each marker on the map.
    heal_wealth: float = weight(0.431)  # For each Life.
    heal_trees: float = weight(-0.316)  # For each Healthy Tree on the tile.

    # For `evaluate`: a seat's prospects in Life. `left` ones count for each card still to play.
    value_slot: float = weight(0.669)
    value_secret: float = weight(0.358)
    value_achievement: float = weight(0.358)
    value_next_ritual: float = weight(0.441)  # The best open card's Life, for the next to pray.
    value_later_ritual: float = weight(0.167)
    value_tree: float = weight(0.229)
    value_tree_left: float = weight(0.13)
    value_seed: float = weight(0.04)  # One that can grow.
    value_seed_left: float = weight(0.203)
    value_unlocked_left: float = weight(0.013)
    value_treetop_left: float = weight(0.072)
    value_link_left: float = weight(-0.033)  # For each Tree beside one of one's own.
    value_element: float = weight(0.601)  # For each kind of Resource held.
    value_resource: float = weight(-0.026)
    value_blessing: float = weight(0.34)
    value_turn: float = weight(1.184)  # Being next to use the Spirit.
    value_spread: float = weight(2.37)  # The Life that makes a win e times as likely.
    value_spread_left: float = weight(0.001)
    # In solo the same sum, with these, is the logarithm of the odds.
    value_solo: float = weight(-1.852)
    value_life: float = weight(0.109)
    value_bound: float = weight(1.008)
    value_bound_cost: float = weight(-0.101)
    value_blight: float = weight(-0.007)
    value_blight_near: float = weight(0.198)
    value_marker: float = weight(-1.04)
    value_last_marker: float = weight(-0.56)
    value_weak_tile: float = weight(-0.314)
    value_overrun: float = weight(-0.141)
    value_card: float = weight(0.162)  # For each Trail or Star in the open row.
    value_cards_short: float = weight(
        -2.593
    )  # For each card too few to bind one Treetop with each.
    value_cards_left: float = weight(0.206)


# The weights that differ in solo.
SOLO: dict[str, float] = {
    "site": 0.8,
    "site_under_tree": -0.543,
    "site_doubled": -0.697,
    "site_contested": -0.692,
    "site_outbid": 0.078,
    "site_own_tree": 0.242,
    "site_rival_tree": -0.06,
    "site_own_seed": 0.105,
    "site_room": 0.128,
    "site_star": 0.206,
    "site_star_arm": 0.391,
    "site_needed": 3.84,
    "site_new_element": 0.436,
    "move_seed": -0.173,
    "growth": 3.09,
    "growth_price": -0.318,
    "plant": 0.061,
    "plant_no_trees": -1.42,
    "rest": -0.142,
    "rest_resource": 0.255,
    "pray": -4.97,
    "pray_life": 0.55,
    "pray_trail": 0.059,
    "pray_peak": 0.098,
    "pray_peak_level": 0.876,
    "pray_own_tree": -0.432,
    "pray_forest": 0.054,
    "pray_idle": 0.134,
    "treetop": 0.025,
    "treetop_life": -0.077,
    "treetop_life_late": -0.023,
    "treetop_plants": 0.703,
    "treetop_unlock": 1.41,
    "treetop_peak": 0.461,
    "spend_resource": -0.137,
    "spend_life": -0.937,
    "crown_peak": 1.07,
    "crown_room": 1.21,
    "crown_low": -0.068,
    "crown_rivals": 0.069,
    "crown_star": 0.316,
    "return_cost": -0.749,
    "return_life": -0.343,
    "return_plants": 0.261,
    "bless_growth": 0.335,
    "bless_treetop": 0.802,
    "bless_planting": 0.691,
    "bless_lord": 0.392,
    "value_next_ritual": 0.228,
    "value_later_ritual": 0.22,
    "value_tree": -0.018,
    "value_tree_left": -0.007,
    "value_seed": 0.189,
    "value_seed_left": 0.023,
    "value_unlocked_left": 0.011,
    "value_treetop_left": 0.01,
    "value_link_left": -0.002,
    "value_element": 0.04,
    "value_resource": -0.031,
    "value_blessing": 0.027,
    "value_turn": -0.003,
}
