"""The weights of the game's stage, of sites for Seeds, of growth, and of Plant and Rest."""

from __future__ import annotations

from pangaia_sim.core.records import Record, weight


class PlantingWeights(Record):
    # `lateness`, by the turns that the mover has to come if everyone prays.
    late: float = weight(0.77)  # Divided by those turns, from three on.
    late_two_turns: float = weight(0.441)
    late_one_turn: float = weight(0.659)
    late_no_turn: float = weight(0.999)
    late_card: float = weight(-0.23)  # For the cards beyond whole rounds.
    late_no_card: float = weight(0.17)  # Rivals can take all the cards before its next turn.
    late_crowd: float = weight(0.005)  # For each player beyond two.
    late_closing: float = weight(0.776)  # That later seats take the last card.
    late_unopposed: float = weight(0.858)  # Scales that chance if no rival can fulfil an open card.

    # One Life that a Tree on a space would add to a card's score next turn.
    gain: float = weight(0.582)
    gain_late: float = weight(0.843)
    gain_first: float = weight(0.126)  # The card cannot be fulfilled without it.
    gain_threatened: float = weight(-0.21)  # A rival can fulfil the card.
    gain_taken: float = weight(-0.374)  # It is the best card for a rival.
    gain_outdone: float = weight(0.701)  # Another card gives more; times lateness.
    gain_doomed: float = weight(-0.78)  # A rival can fulfil it, and no card may be left.
    gain_secret: float = weight(-0.062)
    gain_secret_late: float = weight(3.63)
    gain_secret_last: float = weight(1.48)  # In the last turn.
    gain_best: float = weight(-0.159)  # Beyond the best card's score; times lateness.
    gain_only: float = weight(0.825)  # No card could be fulfilled otherwise.

    # A space as the site of a Seed.
    site: float = weight(4.38)
    site_last: float = weight(-4.36)  # In the last turn.
    site_late: float = weight(-0.494)  # Scales what pays only in later turns.
    site_new_element: float = weight(1.11)  # It yields a Resource that one lacks.
    site_stock: float = weight(-0.758)  # For each Resource held of its element.
    site_first_tree: float = weight(3.64)  # One has no Tree on its element.
    site_needed: float = weight(0.856)  # For each card that needs such an element,
    site_secret_late: float = weight(1.53)  # and more if the card is secret,
    site_taken: float = weight(-0.934)  # a rival's best,
    site_peak: float = weight(2.31)  # a Peak,
    site_trail: float = weight(-0.15)  # or a Trail.
    site_own_tree: float = weight(-0.914)  # For each adjacent one, as are the next three.
    site_own_seed: float = weight(-1.42)
    site_rival_tree: float = weight(-1.22)
    site_tall: float = weight(-0.386)  # A rival's Tree that gives no Life.
    site_room: float = weight(1.19)  # For each adjacent Land space.
    site_star: float = weight(0.08)  # The same, on a Star's element.
    site_joined: float = weight(-1.47)  # Beside any Tree of one's own.
    site_star_arm: float = weight(0.76)  # Beside one's own Tree on a Star's element.
    site_rival_star: float = weight(-0.437)  # Beside a rival's.
    site_own_peak: float = weight(-0.063)  # It spoils one's own Peak.
    site_rival_peak: float = weight(0.422)
    site_key: float = weight(4.24)  # The Seed there is part of a Ritual that one can fulfil.
    site_doubled: float = weight(-1.67)  # It has enough Seeds of one's own already.
    site_doubled_late: float = weight(2.13)
    site_under_tree: float = weight(0.308)
    site_under_key: float = weight(0.723)  # Under a rival's Tree that may soon decay.
    move_seed: float = weight(1.73)  # The cost of taking a Seed from the map, besides its site.
    move_idle: float = weight(-0.295)  # Taking a Seed from under a Tree before the supply.

    # A space with a rival's Seed. The price is the Life that the rival would pay to grow.
    dispute: float = weight(-3.46)
    dispute_won: float = weight(0.561)  # One could grow there for nothing.
    dispute_tied: float = weight(11.5)  # There is a price,
    dispute_late: float = weight(1.66)
    dispute_crowd: float = weight(-3.04)  # for each player beyond two,
    dispute_key: float = weight(-0.024)  # and a rival's card needs its element.
    dispute_price: float = weight(-0.235)
    dispute_poor: float = weight(-8.36)  # The price, as a share of the rival's Life.
    dispute_last: float = weight(-1.19)  # The price, in one's last turn.
    dispute_blocked: float = weight(12.9)  # The rival cannot pay,
    dispute_blocked_late: float = weight(-15.7)
    dispute_need: float = weight(2.28)  # and has no other space for its card.
    dispute_final: float = weight(-3.75)  # There is a price, but the rival has no turn left.
    dispute_final_price: float = weight(0.435)
    dispute_again: float = weight(-4.06)  # For each Seed of one's own there.
    dispute_next: float = weight(4.83)  # There is no price yet, but one has another Seed.
    dispute_share: float = weight(0.41)  # The share of the site's worth that counts,
    dispute_share_won: float = weight(-0.047)
    dispute_share_blocked: float = weight(0.251)

    # Growth.
    growth: float = weight(7.59)
    growth_joined: float = weight(0.073)  # For each adjacent Tree.
    growth_feeds: float = weight(-0.167)  # It adds to a rival's Star; times lateness.
    growth_life: float = weight(0.777)  # For each Life that it adds to the best card.
    growth_spoils: float = weight(-5.44)  # It spoils the best card.
    growth_price: float = weight(1.9)  # For each Life paid.
    growth_price_late: float = weight(-7.63)
    growth_last: float = weight(-5.13)  # The same, in the last turn.

    # Plant and Rest.
    plant_site: float = weight(1.44)  # Times the best site beside the Lake.
    plant_guard: float = weight(3.6)  # For each own Seed beside it, which it backs in a tie.
    plant_no_trees: float = weight(-6.07)  # No Tree would be left for the Seed.
    plant_last_turn: float = weight(-1.29)
    plant_last_seed: float = weight(0.777)  # The cost of planting the last Seed in supply.
    rest: float = weight(7.04)
    rest_late: float = weight(-21.4)
    rest_resource: float = weight(5.55)  # For each, up to the first few.
    rest_new_element: float = weight(2.94)
    rest_means: float = weight(1.42)  # For each kind of Resource held.
    rest_unearned: float = weight(4.03)  # A new kind, for each Life in filled slots.
    rest_blessings: float = weight(1.48)  # For each Resource, where they buy Blessings or trade.
