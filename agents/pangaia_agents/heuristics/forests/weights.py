"""The names and meanings of the Forests heuristic's weights. `weights.toml` has their values.

`done` rates 0, so an action above that is worth taking; a Life rates about 20. A weight named
`*_late` is added to the one before it, times `outlook.lateness`. The ratings were fitted together
by self-play, so one weight means little without its neighbours.
"""

from __future__ import annotations

from pangaia_sim.core.records import Record, weight


class Weights(Record):
    # `lateness`, by the turns that the mover has to come if everyone prays.
    late: float = weight()  # Divided by those turns, from three on.
    late_two_turns: float = weight()
    late_one_turn: float = weight()
    late_no_turn: float = weight()
    late_card: float = weight()  # For the cards beyond whole rounds.
    late_no_card: float = weight()  # Rivals can take all the cards before its next turn.
    late_crowd: float = weight()  # For each player beyond two.
    late_closing: float = weight()  # That later seats take the last card.
    late_unopposed: float = weight()  # Scales that chance if no rival can fulfil an open card.

    # One Life that a Tree on a space would add to a card's score next turn.
    gain: float = weight()
    gain_late: float = weight()
    gain_first: float = weight()  # The card cannot be fulfilled without it.
    gain_threatened: float = weight()  # A rival can fulfil the card.
    gain_taken: float = weight()  # It is the best card for a rival.
    gain_outdone: float = weight()  # Another card gives more; times lateness.
    gain_doomed: float = weight()  # A rival can fulfil it, and no card may be left.
    gain_secret: float = weight()
    gain_secret_late: float = weight()
    gain_secret_last: float = weight()  # In the last turn.
    gain_best: float = weight()  # Beyond the best card's score; times lateness.
    gain_only: float = weight()  # No card could be fulfilled otherwise.

    # A space as the site of a Seed.
    site: float = weight()
    site_last: float = weight()  # In the last turn.
    site_late: float = weight()  # Scales what pays only in later turns.
    site_new_element: float = weight()  # It yields a Resource that one lacks.
    site_stock: float = weight()  # For each Resource held of its element.
    site_first_tree: float = weight()  # One has no Tree on its element.
    site_needed: float = weight()  # For each card that needs such an element,
    site_secret_late: float = weight()  # and more if the card is secret,
    site_taken: float = weight()  # a rival's best,
    site_peak: float = weight()  # a Peak,
    site_trail: float = weight()  # or a Trail.
    site_own_tree: float = weight()  # For each adjacent one, as are the next three.
    site_own_seed: float = weight()
    site_rival_tree: float = weight()
    site_tall: float = weight()  # A rival's Tree that gives no Life.
    site_room: float = weight()  # For each adjacent Land space.
    site_star: float = weight()  # The same, on a Star's element.
    site_joined: float = weight()  # Beside any Tree of one's own.
    site_star_arm: float = weight()  # Beside one's own Tree on a Star's element.
    site_rival_star: float = weight()  # Beside a rival's.
    site_rival_star_late: float = weight()
    site_overshadowed: float = weight()  # On a Peak's element, beside a tall Tree.
    site_exposed: float = weight()  # With little Life: for each rival's Tree beyond own.
    site_own_peak: float = weight()  # It spoils one's own Peak.
    site_rival_peak: float = weight()
    site_key: float = weight()  # The Seed there is part of a Ritual that one can fulfil.
    site_doubled: float = weight()  # It has enough Seeds of one's own already.
    site_doubled_late: float = weight()
    site_under_tree: float = weight()
    site_under_key: float = weight()  # Under a rival's Tree that may soon decay.
    move_seed: float = weight()  # The cost of taking a Seed from the map, besides its site.
    move_idle: float = weight()  # Taking a Seed from under a Tree before the supply.

    # A space with a rival's Seed. The price is the Life that the rival would pay to grow.
    dispute: float = weight()
    dispute_won: float = weight()  # One could grow there for nothing.
    dispute_tied: float = weight()  # There is a price,
    dispute_late: float = weight()
    dispute_crowd: float = weight()  # for each player beyond two,
    dispute_key: float = weight()  # and a rival's card needs its element.
    dispute_price: float = weight()
    dispute_poor: float = weight()  # The price, as a share of the rival's Life.
    dispute_last: float = weight()  # The price, in one's last turn.
    dispute_blocked: float = weight()  # The rival cannot pay,
    dispute_blocked_late: float = weight()
    dispute_need: float = weight()  # and has no other space for its card.
    dispute_final: float = weight()  # There is a price, but the rival has no turn left.
    dispute_final_price: float = weight()
    dispute_again: float = weight()  # For each Seed of one's own there.
    dispute_next: float = weight()  # There is no price yet, but one has another Seed.
    dispute_share: float = weight()  # The share of the site's worth that counts,
    dispute_share_won: float = weight()
    dispute_share_blocked: float = weight()

    # Growth.
    growth: float = weight()
    growth_joined: float = weight()  # For each adjacent Tree.
    growth_feeds: float = weight()  # It adds to a rival's Star; times lateness.
    growth_life: float = weight()  # For each Life that it adds to the best card.
    growth_spoils: float = weight()  # It spoils the best card.
    growth_price: float = weight()  # For each Life paid.
    growth_price_late: float = weight()
    growth_last: float = weight()  # The same, in the last turn.

    # Plant and Rest.
    plant_site: float = weight()  # Times the best site beside the Lake.
    plant_guard: float = weight()  # For each own Seed beside it, which it backs in a tie.
    plant_no_trees: float = weight()  # No Tree would be left for the Seed.
    plant_last_turn: float = weight()
    plant_more: float = weight()  # The cost of a further Seed on the Spirit's space.
    plant_last_seed: float = weight()  # The cost of planting the last Seed in supply.
    rest: float = weight()
    rest_late: float = weight()
    rest_resource: float = weight()  # For each, up to the first few.
    rest_new_element: float = weight()
    rest_hoard: float = weight()  # For each Resource held beyond any use.
    rest_supply: float = weight()  # For each Seed that stays in the supply.
    rest_means: float = weight()  # For each kind of Resource held.
    rest_unearned: float = weight()  # A new kind, for each Life in filled slots.
    rest_blessings: float = weight()  # For each Resource, where they buy Blessings or trade.

    # A Ritual and its decay.
    pray: float = weight()
    pray_late: float = weight()
    pray_life: float = weight()
    pray_life_late: float = weight()
    pray_trail: float = weight()
    pray_peak: float = weight()
    pray_peak_level: float = weight()
    pray_gift: float = weight()  # For each Tree in it that gives no Life.
    pray_replant: float = weight()  # For each Seed from the supply that the decay plants.
    pray_replant_late: float = weight()
    pray_lost: float = weight()  # For each fallen Tree with no Seed to replace it.
    pray_lost_late: float = weight()
    pray_idle: float = weight()  # For each Seed that stays in the supply.
    pray_broke: float = weight()  # One has no Life.
    pray_bare: float = weight()  # One Tree at most is left.
    pray_treetop: float = weight()  # For each that goes back to a slot.
    pray_treetop_late: float = weight()
    pray_slot_life: float = weight()  # For each Life that they cover.
    pray_slot_life_late: float = weight()
    pray_forest: float = weight()  # For each Tree that one has.
    pray_means: float = weight()  # For each kind of Resource held.
    pray_unlocked: float = weight()  # For each Seed unlocked.
    pray_crowd: float = weight()  # For each player beyond two.
    pray_overdue: float = weight()  # For each round beyond the number of cards: no stalling.
    pray_threat: float = weight()  # For each Life that the card would give a rival.
    pray_taken: float = weight()  # It is the best card for a rival.
    pray_secret_kept: float = weight()  # For each Life of the secret card that stays in hand.
    pray_secret: float = weight()
    pray_secret_late: float = weight()
    pray_secret_life: float = weight()  # It would score at the end anyway.
    pray_swap: float = weight()  # For each Life of the best open card to replace it.
    pray_swap_late: float = weight()
    pray_swap_threat: float = weight()  # For each Life of the best open card to deny.

    # The Life of the other cards after the decay.
    after_threat: float = weight()  # The best open one, for the next seat.
    after_threat_late: float = weight()
    after_no_threat: float = weight()  # It can fulfil none.
    after_last_card: float = weight()  # It can fulfil the last one.
    after_last_card_life: float = weight()
    after_sequel: float = weight()  # The best open one, for oneself.
    after_sequel_late: float = weight()
    after_nothing: float = weight()  # One can fulfil no card.
    after_second: float = weight()  # The second best.
    after_secret: float = weight()
    after_secret_late: float = weight()

    # Praying when few cards are left.
    pray_hurry: float = weight()  # For each point of lead.
    pray_last_to_come: float = weight()  # The last card is one's own if everyone prays.
    pray_hand_over: float = weight()  # It leaves one card.
    pray_hand_over_seat: float = weight()  # The same, from the last seat.
    pray_last: float = weight()  # It takes the last card.
    pray_last_seat: float = weight()  # The same, from the last seat.
    pray_last_secret: float = weight()
    pray_last_lead: float = weight()  # For each point of lead.
    pray_last_means: float = weight()  # For each kind of Resource held.
    pray_last_turn: float = weight()  # The end is triggered already.
    pray_last_turn_secret: float = weight()

    # A new secret card.
    take_deck: float = weight()
    take_deck_late: float = weight()
    take_life: float = weight()  # For each Life that it will give.
    take_life_late: float = weight()
    take_contested: float = weight()  # The same, if a rival can fulfil it.
    take_threat: float = weight()  # For each Life that it would give a rival.
    take_taken: float = weight()  # It is the best card for a rival.
    take_lands: float = weight()  # For each of its elements with a Tree of one's own.
    take_peak: float = weight()
    take_peak_decayed: float = weight()  # For each Life of a Peak that this Ritual lowers.

    # A slot to grow a Treetop from.
    treetop: float = weight()
    treetop_late: float = weight()
    treetop_crown: float = weight()  # Times the best Tree's rating.
    treetop_life: float = weight()  # For each Life that the slot shows.
    treetop_life_late: float = weight()
    treetop_even: float = weight()  # It shows as much Life as is paid; times lateness.
    treetop_plants: float = weight()  # For each Seed that it plants.
    treetop_plants_late: float = weight()
    treetop_forest: float = weight()  # The same, for each Tree that one has.
    treetop_first_seed: float = weight()  # It plants when no Seed is about to grow.
    treetop_ready: float = weight()  # A card can be fulfilled next turn.
    treetop_wasted: float = weight()  # For each planting that goes unused.
    treetop_unlock: float = weight()  # It unlocks a Seed,
    treetop_unlock_late: float = weight()
    treetop_unlocked: float = weight()  # for each one unlocked before,
    treetop_supply: float = weight()  # and for each in supply.
    treetop_half_unlock: float = weight()  # Scales these where other slots lock the Seed too.
    spend_resource: float = weight()
    spend_scarce: float = weight()  # One's last of its kind.
    spend_scarce_late: float = weight()
    spend_spare: float = weight()  # For each kind of Resource that it leaves untouched.
    spend_life: float = weight()
    spend_life_late: float = weight()
    spend_wealth: float = weight()  # For each Life paid, times those held.
    spend_any_life: float = weight()
    spend_last_life: float = weight()  # None is left to grow a disputed Seed.

    # The Treetop that a Spirit action leaves within reach.
    plan: float = weight()
    plan_cost: float = weight()
    plan_paid: float = weight()  # It takes a Life.
    plan_seed: float = weight()  # For each Seed that it plants.
    plan_unlock: float = weight()
    plan_life: float = weight()  # For each Life that its slot shows; times lateness.

    # The same in the last turn.
    closing: float = weight()
    closing_life: float = weight()  # For each Life shown, less those paid.
    closing_gain: float = weight()  # That is above 0.
    closing_resource: float = weight()
    closing_scarce: float = weight()
    closing_crown: float = weight()

    # The Resources to pay with.
    pay: float = weight()
    pay_last: float = weight()  # One's last of its kind.
    pay_sown: float = weight()  # A Seed is about to yield another.
    pay_pair: float = weight()  # It breaks a pair that could buy a Blessing.

    # The Tree for a Treetop.
    crown_site: float = weight()  # Times the sites that it plants.
    crown_level: float = weight()
    crown_peak: float = weight()  # Times the worth of the Life that it adds to a Peak.
    crown_peak_first: float = weight()  # It makes the Peak possible.
    crown_peak_last: float = weight()  # For each Life added to a secret Peak in the last turn.
    crown_peak_taken: float = weight()  # For each Life, if a rival can fulfil the card.
    crown_towards_peak: float = weight()  # On a Peak's element, but not yet the highest.
    crown_own_peak: float = weight()  # It spoils one's own Peak.
    crown_rival_peak: float = weight()
    crown_rivals: float = weight()  # On level 1, as are the rest: for each rival beside it.
    crown_shield: float = weight()  # The same, times lateness.
    crown_rival_star: float = weight()  # For each rival's Star beside it.
    crown_shield_star: float = weight()  # The same, times lateness.
    crown_key: float = weight()  # It is part of a Ritual that one can fulfil.
    crown_star: float = weight()  # On a Star's element.
    crown_star_arm: float = weight()  # Beside one's own Tree on a Star's element.

    # The slot to put a Treetop back on.
    return_cost: float = weight()
    return_short: float = weight()  # For each Life that growing it again would cost.
    return_plants: float = weight()
    return_seeds: float = weight()  # For each Seed that it could plant this turn.
    return_lock: float = weight()  # It locks a Seed again.
    return_life: float = weight()  # For each Life that it covers.
    return_life_late: float = weight()
    return_regrow: float = weight()  # For each Life lost even if it is grown again.
    return_closing: float = weight()  # The same, in the last turn, as are the next two.
    return_closing_life: float = weight()
    return_closing_cost: float = weight()

    # Achievements. Each counts more when the race is close and the game is late.
    site_most_element: float = weight()
    site_most_trees: float = weight()
    site_most_connected: float = weight()
    site_most_lakes: float = weight()
    crown_tallest: float = weight()
    crown_most_tall: float = weight()
    pray_most_rituals: float = weight()
    pray_most_tall: float = weight()  # For each Treetop that the decay takes.

    # What a Blessing is worth to have.
    keep_life: float = weight()
    keep_life_late: float = weight()
    keep_growth: float = weight()
    keep_growth_late: float = weight()
    keep_treetop: float = weight()
    keep_treetop_late: float = weight()
    keep_treetop_slots: float = weight()  # For each Life in filled slots.
    keep_elements: float = weight()
    keep_elements_late: float = weight()
    keep_elements_slots: float = weight()  # For each Life in filled slots.
    keep_decay: float = weight()
    keep_decay_late: float = weight()
    keep_decay_seeds: float = weight()  # For each Seed in supply.
    keep_planting: float = weight()
    keep_planting_late: float = weight()
    keep_planting_seeds: float = weight()  # For each Seed in supply.
    keep_lord: float = weight()
    keep_lord_late: float = weight()
    keep_lord_tree: float = weight()  # For each Tree on its element.
    keep_again: float = weight()  # For each of its kind in hand.

    # Getting one. A purchase also counts the expected worth of the best on offer.
    buy: float = weight()
    buy_late: float = weight()
    buy_last_turn: float = weight()
    buy_surplus: float = weight()  # For each Resource of that element beyond two.
    buy_last_pair: float = weight()  # It leaves none of that element.
    buy_hand: float = weight()  # For each Blessing in hand.
    pray_first_blessing: float = weight()  # The first Ritual draws one.

    # Playing one.
    bless_growth: float = weight()
    bless_growth_late: float = weight()
    bless_growth_disputed: float = weight()
    bless_growth_supply: float = weight()  # It frees a Seed when the supply is empty.
    bless_growth_early: float = weight()  # Before the Spirit's action,
    bless_growth_life: float = weight()  # and then for each Life that it adds to the best card.
    bless_treetop: float = weight()  # Besides the best slot's rating.
    bless_treetop_late: float = weight()
    bless_treetop_early: float = weight()  # Before the Spirit's action.
    bless_decay: float = weight()
    bless_decay_late: float = weight()
    bless_decay_level: float = weight()  # For each Treetop lost.
    bless_decay_key: float = weight()  # The Tree is part of a Ritual that one can fulfil.
    bless_decay_rivals: float = weight()  # For each rival's Star beside it.
    bless_decay_seeds: float = weight()  # For each Seed to plant.
    bless_decay_no_seed: float = weight()
    bless_decay_site: float = weight()  # Times the sites around it.
    bless_planting: float = weight()
    bless_planting_late: float = weight()
    bless_planting_site: float = weight()  # Times the best site.
    bless_lord: float = weight()
    bless_lord_late: float = weight()
    bless_lord_tree: float = weight()  # For each Resource.
    bless_lord_new: float = weight()  # One has none of them.
    bless_elements: float = weight()
    bless_elements_late: float = weight()
    bless_elements_held: float = weight()  # For each kind of Resource held.
    gain_new_element: float = weight()  # Choosing the Resources of Gain Elements.
    gain_pair: float = weight()  # It completes a pair.
    gain_stock: float = weight()  # For each held.

    # Solo.
    site_blight: float = weight()  # For each adjacent Tree with a Corrupted Treetop.
    site_blight_star: float = weight()  # The same, on a Star's element.
    site_weak_tile: float = weight()  # Its tile has 1 Land Energy.
    site_corrupted_tile: float = weight()  # For each Corrupted Tree on its tile.
    pray_bind: float = weight()  # For each Corrupted Treetop that one can pay to bind.
    pray_unbound: float = weight()  # For each other.
    pray_heal: float = weight()  # It binds the last.
    pray_spare_card: float = weight()  # For each card beyond the Treetops left to bind.
    bind: float = weight()
    bind_blessings: float = weight()
    bind_life: float = weight()  # For each Life paid.
    bind_cost: float = weight()  # A dear slot is best filled while it can be paid,
    bind_cost_first: float = weight()  # unless more Treetops wait.
    cleanse_own: float = weight()  # A Seed of one's own is there.
    cleanse_heap: float = weight()  # For each Seed of Evil there.
    cleanse_idle: float = weight()  # It lies under a Tree or on a corrupted tile.
    trade: float = weight()
    trade_surplus: float = weight()  # For each Resource beyond the price.
    trade_to_bind: float = weight()
    heal: float = weight()
    heal_weak: float = weight()  # The tile has 1 Land Energy.
    heal_strong: float = weight()  # For each Land Energy beyond 2.
    heal_marker: float = weight()
    heal_danger: float = weight()  # For each marker on the map.
    heal_wealth: float = weight()  # For each Life.
    heal_trees: float = weight()  # For each Healthy Tree on the tile.

    # For `evaluate`: a seat's prospects in Life. `left` ones count for each Ritual it has to come.
    value_slot: float = weight()
    value_slot_late: float = weight()
    value_secret: float = weight()
    value_secret_late: float = weight()
    value_achievement: float = weight()
    value_achievement_late: float = weight()
    value_turn: float = weight()  # Being next to use the Spirit,
    value_turn_late: float = weight()
    value_next_ritual: float = weight()  # and then the best open card's Life,
    value_next_ritual_late: float = weight()
    value_next_choice: float = weight()  # or the best of any card.
    value_later_ritual: float = weight()  # The best open card's Life, for the other seats.
    value_other_rituals: float = weight()  # The Life of the other open cards.
    value_ready: float = weight()  # It can fulfil a card.
    value_last_card: float = weight()  # The last card is its own if everyone prays.
    value_final_turn: float = weight()  # It has a turn to come after the end is triggered.
    value_tree: float = weight()
    value_tree_left: float = weight()
    value_tall: float = weight()
    value_lands: float = weight()  # For each element with a Tree.
    value_seed: float = weight()  # One that can grow.
    value_seed_left: float = weight()
    value_supply: float = weight()
    value_unlocked_left: float = weight()
    value_treetop_left: float = weight()
    value_element: float = weight()  # For each kind of Resource held.
    value_element_late: float = weight()
    value_unearned: float = weight()  # The same, for each Life in filled slots.
    value_resource: float = weight()
    value_blessing: float = weight()
    value_broke: float = weight()  # It has no Life.
    value_spread: float = weight()  # The Life that makes a win e times as likely.
    value_spread_left: float = weight()

    # In solo the same sum, with these, is the logarithm of the odds.
    value_solo: float = weight()
    value_life: float = weight()
    value_bound: float = weight()
    value_bound_cost: float = weight()
    value_blight: float = weight()
    value_blight_near: float = weight()
    value_marker: float = weight()
    value_last_marker: float = weight()
    value_weak_tile: float = weight()
    value_overrun: float = weight()
    value_card: float = weight()  # For each Trail or Star in the open row.
    value_cards_left: float = weight()
    value_cards_short: float = weight()  # For each card fewer than the Treetops to bind.
