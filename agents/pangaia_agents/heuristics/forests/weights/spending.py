"""The weights of Rituals and Treetops."""

from __future__ import annotations

from pangaia_agents.heuristics.forests.weights.planting import PlantingWeights
from pangaia_sim.core.records import weight


class SpendingWeights(PlantingWeights):
    # A Ritual and its decay.
    pray: float = weight(-2.53)
    pray_late: float = weight(2.66)
    pray_life: float = weight(8.23)
    pray_life_late: float = weight(11.8)
    pray_trail: float = weight(0.574)
    pray_peak: float = weight(7.19)
    pray_peak_level: float = weight(1.55)
    pray_gift: float = weight(-7.35)  # For each Tree in it that gives no Life.
    pray_replant: float = weight(8.41)  # For each Seed from the supply that the decay plants.
    pray_replant_late: float = weight(-10.6)
    pray_lost: float = weight(-10.8)  # For each fallen Tree with no Seed to replace it.
    pray_lost_late: float = weight(5.14)
    pray_idle: float = weight(-3.41)  # For each Seed that stays in the supply.
    pray_broke: float = weight(7.26)  # One has no Life.
    pray_bare: float = weight(8.87)  # One Tree at most is left.
    pray_treetop: float = weight(-5.54)  # For each that goes back to a slot.
    pray_treetop_late: float = weight(0.348)
    pray_slot_life: float = weight(-3.14)  # For each Life that they cover.
    pray_slot_life_late: float = weight(-8.17)
    pray_forest: float = weight(6.54)  # For each Tree that one has.
    pray_means: float = weight(-3.06)  # For each kind of Resource held.
    pray_unlocked: float = weight(-2.08)  # For each Seed unlocked.
    pray_crowd: float = weight(0.0)  # For each player beyond two.
    pray_overdue: float = weight(5.0)  # For each round beyond the number of cards: no stalling.
    pray_threat: float = weight(2.61)  # For each Life that the card would give a rival.
    pray_taken: float = weight(-0.769)  # It is the best card for a rival.
    pray_secret_kept: float = weight(3.45)  # For each Life of the secret card that stays in hand.
    pray_secret: float = weight(-4.97)
    pray_secret_late: float = weight(17.4)
    pray_secret_life: float = weight(-5.75)  # It would score at the end anyway.
    pray_swap: float = weight(-1.07)  # For each Life of the best open card to replace it.
    pray_swap_late: float = weight(7.39)
    pray_swap_threat: float = weight(2.21)  # For each Life of the best open card to deny.

    # The Life of the other cards after the decay.
    after_threat: float = weight(0.147)  # The best open one, for the next seat.
    after_threat_late: float = weight(-3.12)
    after_no_threat: float = weight(1.63)  # It can fulfil none.
    after_last_card: float = weight(-4.06)  # It can fulfil the last one.
    after_last_card_life: float = weight(0.009)
    after_sequel: float = weight(-0.306)  # The best open one, for oneself.
    after_sequel_late: float = weight(1.61)
    after_nothing: float = weight(2.4)  # One can fulfil no card.
    after_second: float = weight(0.105)  # The second best.
    after_secret: float = weight(-1.4)
    after_secret_late: float = weight(0.222)

    # Praying when few cards are left.
    pray_hurry: float = weight(-0.237)  # For each point of lead.
    pray_last_to_come: float = weight(37.4)  # The last card is one's own if everyone prays.
    pray_hand_over: float = weight(0.807)  # It leaves one card.
    pray_hand_over_seat: float = weight(13.1)  # The same, from the last seat.
    pray_last: float = weight(5.1)  # It takes the last card.
    pray_last_seat: float = weight(1.68)  # The same, from the last seat.
    pray_last_secret: float = weight(3.53)
    pray_last_lead: float = weight(-0.45)  # For each point of lead.
    pray_last_means: float = weight(15.7)  # For each kind of Resource held.
    pray_last_turn: float = weight(-28.8)  # The end is triggered already.
    pray_last_turn_secret: float = weight(-32.1)

    # A new secret card.
    take_deck: float = weight(1.69)
    take_deck_late: float = weight(31.8)
    take_life: float = weight(1.08)  # For each Life that it will give.
    take_life_late: float = weight(2.01)
    take_contested: float = weight(0.015)  # The same, if a rival can fulfil it.
    take_threat: float = weight(2.97)  # For each Life that it would give a rival.
    take_taken: float = weight(0.639)  # It is the best card for a rival.
    take_lands: float = weight(1.56)  # For each of its elements with a Tree of one's own.
    take_peak: float = weight(5.49)
    take_peak_decayed: float = weight(0.127)  # For each Life of a Peak that this Ritual lowers.

    # A slot to grow a Treetop from.
    treetop: float = weight(6.9)
    treetop_late: float = weight(-10.4)
    treetop_crown: float = weight(0.434)  # Times the best Tree's rating.
    treetop_life: float = weight(1.08)  # For each Life that the slot shows.
    treetop_life_late: float = weight(7.35)
    treetop_even: float = weight(9.82)  # It shows as much Life as is paid; times lateness.
    treetop_plants: float = weight(-1.09)  # For each Seed that it plants.
    treetop_plants_late: float = weight(-6.12)
    treetop_forest: float = weight(1.95)  # The same, for each Tree that one has.
    treetop_first_seed: float = weight(-8.4)  # It plants when no Seed is about to grow.
    treetop_ready: float = weight(2.02)  # A card can be fulfilled next turn.
    treetop_wasted: float = weight(0.749)  # For each planting that goes unused.
    treetop_unlock: float = weight(25.5)  # It unlocks a Seed,
    treetop_unlock_late: float = weight(-0.393)
    treetop_unlocked: float = weight(-6.75)  # for each one unlocked before,
    treetop_supply: float = weight(2.56)  # and for each in supply.
    treetop_half_unlock: float = weight(1.39)  # Scales these where other slots lock the Seed too.
    spend_resource: float = weight(-7.29)
    spend_scarce: float = weight(-4.43)  # One's last of its kind.
    spend_scarce_late: float = weight(-1.1)
    spend_spare: float = weight(0.319)  # For each kind of Resource that it leaves untouched.
    spend_life: float = weight(-16.4)
    spend_life_late: float = weight(-13.6)
    spend_wealth: float = weight(1.0)  # For each Life paid, times those held.
    spend_any_life: float = weight(-1.77)
    spend_last_life: float = weight(-9.72)  # None is left to grow a disputed Seed.

    # The Treetop that a Spirit action leaves within reach.
    plan: float = weight(-10.2)
    plan_cost: float = weight(10.3)
    plan_paid: float = weight(-13.3)  # It takes a Life.
    plan_seed: float = weight(18.9)  # For each Seed that it plants.
    plan_unlock: float = weight(0.736)
    plan_life: float = weight(-2.33)  # For each Life that its slot shows; times lateness.

    # The same in the last turn.
    closing: float = weight(6.57)
    closing_life: float = weight(12.0)  # For each Life shown, less those paid.
    closing_gain: float = weight(3.71)  # That is above 0.
    closing_resource: float = weight(-4.74)
    closing_scarce: float = weight(2.79)
    closing_crown: float = weight(0.394)

    # The Resources to pay with.
    pay: float = weight(11.9)
    pay_last: float = weight(-4.23)  # One's last of its kind.
    pay_sown: float = weight(1.58)  # A Seed is about to yield another.
    pay_pair: float = weight(0.201)  # It breaks a pair that could buy a Blessing.

    # The Tree for a Treetop.
    crown_site: float = weight(1.42)  # Times the sites that it plants.
    crown_level: float = weight(0.217)
    crown_peak: float = weight(1.9)  # Times the worth of the Life that it adds to a Peak.
    crown_peak_first: float = weight(-0.092)  # It makes the Peak possible.
    crown_peak_last: float = weight(-7.53)  # For each Life added to a secret Peak in the last turn.
    crown_peak_taken: float = weight(-2.45)  # For each Life, if a rival can fulfil the card.
    crown_towards_peak: float = weight(8.57)  # On a Peak's element, but not yet the highest.
    crown_own_peak: float = weight(-8.94)  # It spoils one's own Peak.
    crown_rival_peak: float = weight(10.2)
    crown_rivals: float = weight(3.06)  # On level 1, as are the rest: for each rival beside it.
    crown_shield: float = weight(1.3)  # The same, times lateness.
    crown_rival_star: float = weight(5.21)  # For each rival's Star beside it.
    crown_shield_star: float = weight(2.43)  # The same, times lateness.
    crown_key: float = weight(-0.511)  # It is part of a Ritual that one can fulfil.
    crown_star: float = weight(0.961)  # On a Star's element.
    crown_star_arm: float = weight(-1.6)  # Beside one's own Tree on a Star's element.

    # The slot to put a Treetop back on.
    return_cost: float = weight(-2.67)
    return_short: float = weight(-3.35)  # For each Life that growing it again would cost.
    return_plants: float = weight(-2.13)
    return_seeds: float = weight(7.92)  # For each Seed that it could plant this turn.
    return_lock: float = weight(-15.4)  # It locks a Seed again.
    return_life: float = weight(-5.38)  # For each Life that it covers.
    return_life_late: float = weight(1.74)
    return_regrow: float = weight(-5.22)  # For each Life lost even if it is grown again.
    return_closing: float = weight(-4.72)  # The same, in the last turn, as are the next two.
    return_closing_life: float = weight(-3.64)
    return_closing_cost: float = weight(-3.64)
