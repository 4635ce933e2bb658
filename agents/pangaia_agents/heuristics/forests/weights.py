"""The weights of the Forests heuristic. Ratings are roughly in Life, and `done` rates 0."""

from __future__ import annotations

from pangaia_sim.core.records import Record, weight


class Weights(Record):
    # A space as the site of a Seed.
    site: float = weight(1.0)
    site_under_tree: float = weight(-2.0)
    site_doubled: float = weight(-1.5)  # It has a Seed of one's own already, and no rival's.
    site_contested: float = weight(-0.3)
    site_outbid: float = weight(0.5)  # This Seed would tie or pass a rival's.
    site_own_tree: float = weight(0.2)  # For each adjacent one, as are the next three.
    site_rival_tree: float = weight(0.2)
    site_own_seed: float = weight(0.15)
    site_room: float = weight(0.05)
    site_star: float = weight(0.25)  # On a Star's element, for each adjacent Tree.
    site_star_arm: float = weight(0.4)  # Beside one's own Tree on a Star's element.
    site_needed: float = weight(0.7)  # For each card that needs an element where one has nothing.
    site_secret: float = weight(0.2)
    site_new_element: float = weight(0.3)  # It yields a Resource that one lacks.
    site_achievement: float = weight(0.3)
    site_blight: float = weight(0.8)  # Solo: for each adjacent Tree with a Corrupted Treetop.
    site_weak_tile: float = weight(-0.3)  # Solo: its tile has 1 Land Energy.
    site_corrupted_tile: float = weight(0.3)  # Solo: for each Corrupted Tree on its tile.
    move_seed: float = weight(-0.3)  # Taking a Seed from the map, besides its site's loss.

    # Growth.
    growth: float = weight(2.0)
    growth_price: float = weight(-1.5)  # For each Life.

    # The Spirit.
    plant: float = weight(0.0)
    plant_no_trees: float = weight(-2.0)  # No Tree would be left for the Seed.
    rest: float = weight(-0.5)
    rest_resource: float = weight(0.2)  # For each, up to the first few.
    pray: float = weight(-0.5)
    pray_life: float = weight(1.0)
    pray_trail: float = weight(0.0)
    pray_peak: float = weight(0.0)
    pray_peak_level: float = weight(-0.2)
    pray_own_tree: float = weight(-0.1)  # For each of one's own in a Star.
    pray_gift: float = weight(-0.2)  # For each Resource that a Star gives a rival.
    pray_secret: float = weight(-0.7)
    pray_secret_late: float = weight(-1.0)  # It would score at the end anyway.
    pray_forest: float = weight(0.1)  # For each Tree that one has.
    pray_idle: float = weight(0.1)  # For each Seed in supply, which the decay can plant.
    pray_denial: float = weight(0.5)  # A rival has a Tree on each of the card's elements.
    pray_last: float = weight(0.5)  # For each point of lead, when it takes the last open card.
    pray_bind: float = weight(3.0)  # Solo: for each Corrupted Treetop that one can pay to bind.
    pray_purge: float = weight(0.3)  # Solo: for each Corrupted Tree.
    pray_spare_card: float = weight(0.2)  # Solo: for each card beyond the Treetops left to bind.
    take_deck: float = weight(1.5)  # Against the present score of an open card.

    # Treetops.
    treetop: float = weight(0.8)
    treetop_life: float = weight(0.4)  # For each Life that its slot shows.
    treetop_life_late: float = weight(0.6)  # And so much more as the cards run out.
    treetop_plants: float = weight(0.6)  # For each Seed that it could plant.
    treetop_unlock: float = weight(1.0)  # Shared among the slots that still lock a Seed.
    treetop_peak: float = weight(0.4)
    spend_resource: float = weight(-0.15)
    spend_life: float = weight(-1.1)
    crown_peak: float = weight(1.0)
    crown_room: float = weight(0.3)  # For each free space beside it, if the slot plants.
    crown_low: float = weight(0.3)
    crown_rivals: float = weight(0.1)  # A level 1 Tree scores for each adjacent rival.
    crown_star: float = weight(0.3)
    return_cost: float = weight(-0.3)
    return_life: float = weight(-0.5)
    return_plants: float = weight(0.3)

    # Blessings.
    buy: float = weight(0.3)
    buy_surplus: float = weight(0.2)  # For each Resource of that element.
    bless_growth: float = weight(1.0)
    bless_treetop: float = weight(1.2)
    bless_decay: float = weight(-0.3)
    bless_planting: float = weight(0.8)
    bless_elements: float = weight(0.9)
    bless_lord: float = weight(0.4)  # For each Resource beyond the first.

    # Solo.
    bind: float = weight(5.0)
    bind_cost: float = weight(0.5)  # A dear slot is best filled while it can be paid.
    bind_blessings: float = weight(0.5)
    trade: float = weight(-1.0)
    trade_surplus: float = weight(0.3)
    heal: float = weight(-3.0)
    heal_weak: float = weight(1.5)  # The tile has 1 Land Energy.
    heal_marker: float = weight(0.5)
    heal_danger: float = weight(0.7)  # For each marker on the map.
    heal_wealth: float = weight(0.1)  # For each Life.
    heal_trees: float = weight(0.3)  # For each Healthy Tree on the tile.

    # For `evaluate`: a seat's prospects in Life. `left` ones count for each card still to play.
    value_slot: float = weight(0.8)
    value_secret: float = weight(0.7)
    value_achievement: float = weight(0.6)
    value_next_ritual: float = weight(0.5)  # The best open card's Life, for the next to pray.
    value_later_ritual: float = weight(0.25)
    value_tree: float = weight(0.15)
    value_tree_left: float = weight(0.06)
    value_seed: float = weight(0.15)  # One that can grow.
    value_seed_left: float = weight(0.05)
    value_unlocked_left: float = weight(0.1)
    value_treetop_left: float = weight(0.03)
    value_link_left: float = weight(0.01)  # For each Tree beside one of one's own.
    value_element: float = weight(0.4)  # For each kind of Resource held.
    value_resource: float = weight(0.05)
    value_blessing: float = weight(0.8)
    value_turn: float = weight(0.8)  # Being next to use the Spirit.
    value_spread: float = weight(1.0)  # The Life that makes a win e times as likely.
    value_spread_left: float = weight(0.25)
    # In solo the same sum, with these, is the logarithm of the odds.
    value_solo: float = weight(-4.0)
    value_life: float = weight(0.2)
    value_bound: float = weight(0.8)
    value_bound_cost: float = weight(0.2)
    value_blight: float = weight(0.2)
    value_blight_near: float = weight(0.3)
    value_marker: float = weight(-0.8)
    value_last_marker: float = weight(-0.5)
    value_weak_tile: float = weight(-0.3)
    value_overrun: float = weight(-0.3)
    value_card: float = weight(0.1)  # For each Trail or Star in the open row.
    value_cards_short: float = weight(-1.0)  # For each card too few to bind one Treetop with each.
    value_cards_left: float = weight(0.1)


# The weights that differ in solo.
SOLO: dict[str, float] = {
    "pray": -2.0,
    "pray_life": 0.6,
    "treetop_life": 0.0,
    "treetop_life_late": 0.0,
    "treetop": 0.0,
}
