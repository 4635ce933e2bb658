"""The weights of Rituals and Treetops."""

from __future__ import annotations

from pangaia_agents.heuristics.forests.weights.planting import PlantingWeights
from pangaia_sim.core.records import weight


class SpendingWeights(PlantingWeights):
    # A Ritual and its decay.
    pray: float = weight(5.74)
    pray_late: float = weight(-11.6)
    pray_life: float = weight(5.9)
    pray_life_late: float = weight(7.98)
    pray_trail: float = weight(0.082)
    pray_peak: float = weight(4.38)
    pray_peak_level: float = weight(0.572)
    pray_gift: float = weight(-4.25)  # For each Tree in it that gives no Life.
    pray_replant: float = weight(-5.04)  # For each Seed from the supply that the decay plants.
    pray_replant_late: float = weight(3.52)
    pray_lost: float = weight(-7.98)  # For each fallen Tree with no Seed to replace it.
    pray_lost_late: float = weight(7.45)
    pray_idle: float = weight(-1.86)  # For each Seed that stays in the supply.
    pray_bare: float = weight(8.25)  # One Tree at most is left.
    pray_treetop: float = weight(-4.89)  # For each that goes back to a slot.
    pray_treetop_late: float = weight(4.96)
    pray_slot_life: float = weight(-0.048)  # For each Life that they cover.
    pray_slot_life_late: float = weight(-10.5)
    pray_forest: float = weight(6.72)  # For each Tree that one has.
    pray_means: float = weight(-5.55)  # For each kind of Resource held.
    pray_unlocked: float = weight(-0.805)  # For each Seed unlocked.
    pray_crowd: float = weight(0.974)  # For each player beyond two.
    pray_threat: float = weight(1.51)  # For each Life that the card would give a rival.
    pray_taken: float = weight(-0.283)  # It is the best card for a rival.
    pray_secret_kept: float = weight(3.22)  # For each Life of the secret card that stays in hand.
    pray_secret: float = weight(-3.35)
    pray_secret_late: float = weight(12.7)
    pray_secret_life: float = weight(-4.05)  # It would score at the end anyway.
    pray_swap: float = weight(-0.075)  # For each Life of the best open card to replace it.
    pray_swap_late: float = weight(4.7)
    pray_swap_threat: float = weight(1.34)  # For each Life of the best open card to deny.

    # The Life of the other cards after the decay.
    after_threat: float = weight(-0.337)  # The best open one, for the next seat.
    after_threat_late: float = weight(-1.35)
    after_no_threat: float = weight(0.289)  # It can fulfil none.
    after_last_card: float = weight(1.86)  # It can fulfil the last one.
    after_last_card_life: float = weight(-1.27)
    after_sequel: float = weight(-0.202)  # The best open one, for oneself.
    after_sequel_late: float = weight(1.08)
    after_second: float = weight(-0.013)  # The second best.
    after_secret: float = weight(-0.474)
    after_secret_late: float = weight(-0.945)

    # Praying when few cards are left.
    pray_hurry: float = weight(0.116)  # For each point of lead.
    pray_last_to_come: float = weight(27.6)  # The last card is one's own if everyone prays.
    pray_hand_over: float = weight(5.37)  # It leaves one card.
    pray_hand_over_seat: float = weight(1.36)  # The same, from the last seat.
    pray_last: float = weight(1.49)  # It takes the last card.
    pray_last_seat: float = weight(3.91)  # The same, from the last seat.
    pray_last_secret: float = weight(-1.67)
    pray_last_lead: float = weight(-0.535)  # For each point of lead.
    pray_last_means: float = weight(10.1)  # For each kind of Resource held.
    pray_last_turn: float = weight(-21.3)  # The end is triggered already.
    pray_last_turn_secret: float = weight(-24.3)

    # A new secret card.
    take_deck: float = weight(1.24)
    take_deck_late: float = weight(21.1)
    take_life: float = weight(-0.337)  # For each Life that it will give.
    take_life_late: float = weight(2.66)
    take_contested: float = weight(0.624)  # The same, if a rival can fulfil it.
    take_threat: float = weight(1.25)  # For each Life that it would give a rival.
    take_taken: float = weight(0.891)  # It is the best card for a rival.
    take_lands: float = weight(0.884)  # For each of its elements with a Tree of one's own.
    take_peak: float = weight(3.16)
    take_peak_decayed: float = weight(0.348)  # For each Life of a Peak that this Ritual lowers.

    # A slot to grow a Treetop from.
    treetop: float = weight(4.31)
    treetop_late: float = weight(-5.18)
    treetop_crown: float = weight(0.589)  # Times the best Tree's rating.
    treetop_life: float = weight(-0.066)  # For each Life that the slot shows.
    treetop_life_late: float = weight(5.93)
    treetop_even: float = weight(2.06)  # It shows as much Life as is paid; times lateness.
    treetop_plants: float = weight(0.5)  # For each Seed that it plants.
    treetop_plants_late: float = weight(-6.75)
    treetop_forest: float = weight(0.752)  # The same, for each Tree that one has.
    treetop_first_seed: float = weight(-4.81)  # It plants when no Seed is about to grow.
    treetop_wasted: float = weight(-0.31)  # For each planting that goes unused.
    treetop_unlock: float = weight(15.2)  # It unlocks a Seed,
    treetop_unlock_late: float = weight(-12.0)
    treetop_unlocked: float = weight(-1.72)  # for each one unlocked before,
    treetop_supply: float = weight(0.576)  # and for each in supply.
    treetop_half_unlock: float = weight(1.3)  # Scales these where other slots lock the Seed too.
    spend_resource: float = weight(-2.86)
    spend_scarce: float = weight(-3.35)  # One's last of its kind.
    spend_scarce_late: float = weight(1.92)
    spend_spare: float = weight(0.268)  # For each kind of Resource that it leaves untouched.
    spend_life: float = weight(-8.13)
    spend_life_late: float = weight(-0.081)
    spend_any_life: float = weight(-1.03)
    spend_last_life: float = weight(-9.41)  # None is left to grow a disputed Seed.

    # The same in the last turn.
    closing: float = weight(0.896)
    closing_life: float = weight(5.47)  # For each Life shown, less those paid.
    closing_gain: float = weight(-0.611)  # That is above 0.
    closing_resource: float = weight(-0.529)
    closing_scarce: float = weight(0.259)
    closing_crown: float = weight(0.513)

    # The Resources to pay with.
    pay: float = weight(7.06)
    pay_last: float = weight(-2.09)  # One's last of its kind.
    pay_sown: float = weight(0.646)  # A Seed is about to yield another.
    pay_pair: float = weight(-0.756)  # It breaks a pair that could buy a Blessing.

    # The Tree for a Treetop.
    crown_site: float = weight(1.31)  # Times the sites that it plants.
    crown_level: float = weight(-0.009)
    crown_peak: float = weight(2.17)  # Times the worth of the Life that it adds to a Peak.
    crown_peak_first: float = weight(-0.966)  # It makes the Peak possible.
    crown_peak_last: float = weight(-4.11)  # For each Life added to a secret Peak in the last turn.
    crown_peak_taken: float = weight(-0.447)  # For each Life, if a rival can fulfil the card.
    crown_towards_peak: float = weight(3.43)  # On a Peak's element, but not yet the highest.
    crown_own_peak: float = weight(-4.0)  # It spoils one's own Peak.
    crown_rival_peak: float = weight(3.37)
    crown_rivals: float = weight(1.35)  # On level 1, as are the rest: for each rival beside it.
    crown_shield: float = weight(0.3)  # The same, times lateness.
    crown_rival_star: float = weight(1.86)  # For each rival's Star beside it.
    crown_shield_star: float = weight(1.0)  # The same, times lateness.
    crown_key: float = weight(-0.649)  # It is part of a Ritual that one can fulfil.
    crown_star: float = weight(0.581)  # On a Star's element.
    crown_star_arm: float = weight(-0.903)  # Beside one's own Tree on a Star's element.

    # The slot to put a Treetop back on.
    return_cost: float = weight(-2.65)
    return_short: float = weight(-0.548)  # For each Life that growing it again would cost.
    return_plants: float = weight(0.986)
    return_seeds: float = weight(1.83)  # For each Seed that it could plant this turn.
    return_lock: float = weight(-9.46)  # It locks a Seed again.
    return_life: float = weight(0.159)  # For each Life that it covers.
    return_life_late: float = weight(-2.96)
    return_regrow: float = weight(-4.23)  # For each Life lost even if it is grown again.
    return_closing: float = weight(-3.87)  # The same, in the last turn, as are the next two.
    return_closing_life: float = weight(-1.49)
    return_closing_cost: float = weight(-1.48)
