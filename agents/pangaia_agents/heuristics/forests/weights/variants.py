"""The weights of Achievements, Blessings and the solo mode."""

from __future__ import annotations

from pangaia_agents.heuristics.forests.weights.spending import SpendingWeights
from pangaia_sim.core.records import weight


class VariantWeights(SpendingWeights):
    # Achievements. Each counts more when the race is close and the game is late.
    site_most_element: float = weight(4.72)
    site_most_trees: float = weight(3.46)
    site_most_connected: float = weight(1.48)
    site_most_lakes: float = weight(2.12)
    crown_tallest: float = weight(3.91)
    crown_most_tall: float = weight(9.27)
    pray_most_rituals: float = weight(4.67)
    pray_most_tall: float = weight(-2.61)  # For each Treetop that the decay takes.

    # What a Blessing is worth to have.
    keep_life: float = weight(-0.827)
    keep_life_late: float = weight(7.32)
    keep_growth: float = weight(-0.362)
    keep_growth_late: float = weight(0.471)
    keep_treetop: float = weight(0.834)
    keep_treetop_late: float = weight(2.58)
    keep_treetop_slots: float = weight(0.424)  # For each Life in filled slots.
    keep_elements: float = weight(2.32)
    keep_elements_late: float = weight(-1.18)
    keep_elements_slots: float = weight(0.596)  # For each Life in filled slots.
    keep_decay: float = weight(-2.54)
    keep_decay_late: float = weight(-0.867)
    keep_decay_seeds: float = weight(2.14)  # For each Seed in supply.
    keep_planting: float = weight(3.54)
    keep_planting_late: float = weight(-4.83)
    keep_planting_seeds: float = weight(2.79)  # For each Seed in supply.
    keep_lord: float = weight(-4.21)
    keep_lord_late: float = weight(-1.11)
    keep_lord_tree: float = weight(3.5)  # For each Tree on its element.
    keep_again: float = weight(-1.74)  # For each of its kind in hand.

    # Getting one. A purchase also counts the expected worth of the best on offer.
    buy: float = weight(-0.311)
    buy_late: float = weight(1.56)
    buy_last_turn: float = weight(1.94)
    buy_surplus: float = weight(0.361)  # For each Resource of that element beyond two.
    buy_last_pair: float = weight(-1.41)  # It leaves none of that element.
    buy_hand: float = weight(-0.152)  # For each Blessing in hand.
    pray_first_blessing: float = weight(8.22)  # The first Ritual draws one.

    # Playing one.
    bless_growth: float = weight(3.86)
    bless_growth_late: float = weight(3.23)
    bless_growth_disputed: float = weight(6.85)
    bless_growth_supply: float = weight(4.5)  # It frees a Seed when the supply is empty.
    bless_growth_early: float = weight(0.0)  # Before the Spirit's action,
    bless_growth_life: float = weight(0.0)  # and then for each Life that it adds to the best card.
    bless_treetop: float = weight(-12.2)  # Besides the best slot's rating.
    bless_treetop_late: float = weight(8.57)
    bless_treetop_early: float = weight(6.8)  # Before the Spirit's action.
    bless_decay: float = weight(-5.07)
    bless_decay_late: float = weight(1.11)
    bless_decay_level: float = weight(-3.9)  # For each Treetop lost.
    bless_decay_key: float = weight(0.165)  # The Tree is part of a Ritual that one can fulfil.
    bless_decay_rivals: float = weight(0.909)  # For each rival's Star beside it.
    bless_decay_seeds: float = weight(1.7)  # For each Seed to plant.
    bless_decay_no_seed: float = weight(-1.38)
    bless_decay_site: float = weight(0.481)  # Times the sites around it.
    bless_planting: float = weight(-9.73)
    bless_planting_late: float = weight(8.48)
    bless_planting_site: float = weight(1.05)  # Times the best site.
    bless_lord: float = weight(1.34)
    bless_lord_late: float = weight(-0.565)
    bless_lord_tree: float = weight(0.872)  # For each Resource.
    bless_lord_new: float = weight(0.101)  # One has none of them.
    bless_elements: float = weight(10.6)
    bless_elements_late: float = weight(-1.38)
    bless_elements_held: float = weight(-2.17)  # For each kind of Resource held.
    gain_new_element: float = weight(1.09)  # Choosing the Resources of Gain Elements.
    gain_pair: float = weight(-0.11)  # It completes a pair.
    gain_stock: float = weight(0.189)  # For each held.

    # Solo.
    site_blight: float = weight(0.454)  # For each adjacent Tree with a Corrupted Treetop.
    site_blight_star: float = weight(1.62)  # The same, on a Star's element.
    site_weak_tile: float = weight(-0.851)  # Its tile has 1 Land Energy.
    site_corrupted_tile: float = weight(0.564)  # For each Corrupted Tree on its tile.
    pray_bind: float = weight(13.8)  # For each Corrupted Treetop that one can pay to bind.
    pray_unbound: float = weight(-0.527)  # For each other.
    pray_heal: float = weight(10.4)  # It binds the last.
    pray_spare_card: float = weight(0.141)  # For each card beyond the Treetops left to bind.
    bind: float = weight(12.3)
    bind_blessings: float = weight(3.35)
    bind_life: float = weight(-1.35)  # For each Life paid.
    bind_cost: float = weight(-1.27)  # A dear slot is best filled while it can be paid,
    bind_cost_first: float = weight(-2.61)  # unless more Treetops wait.
    cleanse_own: float = weight(-6.66)  # A Seed of one's own is there.
    cleanse_heap: float = weight(-0.593)  # For each Seed of Evil there.
    cleanse_idle: float = weight(-1.0)  # It lies under a Tree or on a corrupted tile.
    trade: float = weight(0.577)
    trade_surplus: float = weight(0.445)  # For each Resource beyond the price.
    trade_to_bind: float = weight(0.747)
    heal: float = weight(-11.7)
    heal_weak: float = weight(9.07)  # The tile has 1 Land Energy.
    heal_strong: float = weight(1.5)  # For each Land Energy beyond 2.
    heal_marker: float = weight(12.6)
    heal_danger: float = weight(1.54)  # For each marker on the map.
    heal_wealth: float = weight(0.308)  # For each Life.
    heal_trees: float = weight(0.761)  # For each Healthy Tree on the tile.
