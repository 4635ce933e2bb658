"""The weights of Achievements, Blessings and the solo mode."""

from __future__ import annotations

from pangaia_agents.heuristics.forests.weights.spending import SpendingWeights
from pangaia_sim.core.records import weight


class VariantWeights(SpendingWeights):
    # Achievements. Each counts more when the race is close and the game is late.
    site_most_element: float = weight(8.7)
    site_most_trees: float = weight(8.71)
    site_most_connected: float = weight(4.96)
    site_most_lakes: float = weight(4.17)
    crown_tallest: float = weight(10.0)
    crown_most_tall: float = weight(16.1)
    pray_most_rituals: float = weight(5.17)
    pray_most_tall: float = weight(-1.41)  # For each Treetop that the decay takes.

    # What a Blessing is worth to have.
    keep_life: float = weight(0.822)
    keep_life_late: float = weight(8.29)
    keep_growth: float = weight(0.205)
    keep_growth_late: float = weight(-1.06)
    keep_treetop: float = weight(0.142)
    keep_treetop_late: float = weight(-0.327)
    keep_treetop_slots: float = weight(1.12)  # For each Life in filled slots.
    keep_elements: float = weight(1.23)
    keep_elements_late: float = weight(1.8)
    keep_elements_slots: float = weight(0.907)  # For each Life in filled slots.
    keep_decay: float = weight(-1.97)
    keep_decay_late: float = weight(-0.284)
    keep_decay_seeds: float = weight(1.07)  # For each Seed in supply.
    keep_planting: float = weight(6.41)
    keep_planting_late: float = weight(-7.64)
    keep_planting_seeds: float = weight(4.62)  # For each Seed in supply.
    keep_lord: float = weight(-6.14)
    keep_lord_late: float = weight(1.21)
    keep_lord_tree: float = weight(5.12)  # For each Tree on its element.
    keep_again: float = weight(-0.898)  # For each of its kind in hand.

    # Getting one. A purchase also counts the expected worth of the best on offer.
    buy: float = weight(-0.105)
    buy_late: float = weight(2.77)
    buy_last_turn: float = weight(3.13)
    buy_surplus: float = weight(0.878)  # For each Resource of that element beyond two.
    buy_last_pair: float = weight(-2.52)  # It leaves none of that element.
    buy_hand: float = weight(-1.34)  # For each Blessing in hand.
    pray_first_blessing: float = weight(11.9)  # The first Ritual draws one.

    # Playing one.
    bless_growth: float = weight(2.03)
    bless_growth_late: float = weight(-4.12)
    bless_growth_disputed: float = weight(11.7)
    bless_growth_supply: float = weight(3.0)  # It frees a Seed when the supply is empty.
    bless_growth_early: float = weight(0.0)  # Before the Spirit's action,
    bless_growth_life: float = weight(0.0)  # and then for each Life that it adds to the best card.
    bless_treetop: float = weight(3.43)  # Besides the best slot's rating.
    bless_treetop_late: float = weight(-8.36)
    bless_treetop_early: float = weight(13.8)  # Before the Spirit's action.
    bless_decay: float = weight(-9.5)
    bless_decay_late: float = weight(6.69)
    bless_decay_level: float = weight(-3.86)  # For each Treetop lost.
    bless_decay_key: float = weight(-0.114)  # The Tree is part of a Ritual that one can fulfil.
    bless_decay_rivals: float = weight(-0.502)  # For each rival's Star beside it.
    bless_decay_seeds: float = weight(2.77)  # For each Seed to plant.
    bless_decay_no_seed: float = weight(-1.71)
    bless_decay_site: float = weight(0.162)  # Times the sites around it.
    bless_planting: float = weight(-11.9)
    bless_planting_late: float = weight(6.2)
    bless_planting_site: float = weight(0.601)  # Times the best site.
    bless_lord: float = weight(-3.59)
    bless_lord_late: float = weight(1.74)
    bless_lord_tree: float = weight(3.36)  # For each Resource.
    bless_lord_new: float = weight(1.79)  # One has none of them.
    bless_elements: float = weight(19.4)
    bless_elements_late: float = weight(1.09)
    bless_elements_held: float = weight(-2.66)  # For each kind of Resource held.
    gain_new_element: float = weight(3.53)  # Choosing the Resources of Gain Elements.
    gain_pair: float = weight(1.5)  # It completes a pair.
    gain_stock: float = weight(0.104)  # For each held.

    # Solo.
    site_blight: float = weight(0.404)  # For each adjacent Tree with a Corrupted Treetop.
    site_blight_star: float = weight(2.6)  # The same, on a Star's element.
    site_weak_tile: float = weight(-1.26)  # Its tile has 1 Land Energy.
    site_corrupted_tile: float = weight(0.719)  # For each Corrupted Tree on its tile.
    pray_bind: float = weight(20.4)  # For each Corrupted Treetop that one can pay to bind.
    pray_unbound: float = weight(-0.936)  # For each other.
    pray_heal: float = weight(9.26)  # It binds the last.
    pray_spare_card: float = weight(0.014)  # For each card beyond the Treetops left to bind.
    bind: float = weight(15.1)
    bind_blessings: float = weight(4.24)
    bind_life: float = weight(-1.98)  # For each Life paid.
    bind_cost: float = weight(-0.672)  # A dear slot is best filled while it can be paid,
    bind_cost_first: float = weight(-3.18)  # unless more Treetops wait.
    cleanse_own: float = weight(-7.43)  # A Seed of one's own is there.
    cleanse_heap: float = weight(-0.171)  # For each Seed of Evil there.
    cleanse_idle: float = weight(-2.15)  # It lies under a Tree or on a corrupted tile.
    trade: float = weight(0.465)
    trade_surplus: float = weight(0.865)  # For each Resource beyond the price.
    trade_to_bind: float = weight(0.083)
    heal: float = weight(-14.6)
    heal_weak: float = weight(10.9)  # The tile has 1 Land Energy.
    heal_strong: float = weight(-0.174)  # For each Land Energy beyond 2.
    heal_marker: float = weight(15.9)
    heal_danger: float = weight(1.77)  # For each marker on the map.
    heal_wealth: float = weight(0.442)  # For each Life.
    heal_trees: float = weight(1.03)  # For each Healthy Tree on the tile.
