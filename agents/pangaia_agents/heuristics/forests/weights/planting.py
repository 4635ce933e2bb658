"""The weights of the game's stage, of sites for Seeds, of growth, and of Plant and Rest."""

from __future__ import annotations

from pangaia_sim.core.records import Record, weight


class PlantingWeights(Record):
    # `lateness`, by the turns that the mover has to come if everyone prays.
    late: float = weight(1.14)  # Divided by those turns, from three on.
    late_two_turns: float = weight(0.568)
    late_one_turn: float = weight(0.8)
    late_no_turn: float = weight(1.09)
    late_card: float = weight(-0.262)  # For the cards beyond whole rounds.
    late_no_card: float = weight(0.076)  # Rivals can take all the cards before its next turn.
    late_crowd: float = weight(0.0)  # For each player beyond two.
    late_closing: float = weight(0.86)  # That later seats take the last card.
    late_unopposed: float = weight(0.821)  # Scales that chance if no rival can fulfil an open card.

    # One Life that a Tree on a space would add to a card's score next turn.
    gain: float = weight(0.565)
    gain_late: float = weight(4.41)
    gain_first: float = weight(-0.098)  # The card cannot be fulfilled without it.
    gain_threatened: float = weight(-0.314)  # A rival can fulfil the card.
    gain_taken: float = weight(-0.734)  # It is the best card for a rival.
    gain_outdone: float = weight(1.7)  # Another card gives more; times lateness.
    gain_doomed: float = weight(-6.03)  # A rival can fulfil it, and no card may be left.
    gain_secret: float = weight(-0.843)
    gain_secret_late: float = weight(7.62)
    gain_secret_last: float = weight(5.55)  # In the last turn.
    gain_best: float = weight(-1.36)  # Beyond the best card's score; times lateness.
    gain_only: float = weight(2.24)  # No card could be fulfilled otherwise.

    # A space as the site of a Seed.
    site: float = weight(11.2)
    site_last: float = weight(-11.4)  # In the last turn.
    site_late: float = weight(-0.059)  # Scales what pays only in later turns.
    site_new_element: float = weight(1.97)  # It yields a Resource that one lacks.
    site_stock: float = weight(-1.85)  # For each Resource held of its element.
    site_first_tree: float = weight(6.81)  # One has no Tree on its element.
    site_needed: float = weight(2.26)  # For each card that needs such an element,
    site_secret_late: float = weight(1.81)  # and more if the card is secret,
    site_taken: float = weight(-2.01)  # a rival's best,
    site_peak: float = weight(3.56)  # a Peak,
    site_trail: float = weight(-0.803)  # or a Trail.
    site_own_tree: float = weight(-2.29)  # For each adjacent one, as are the next three.
    site_own_seed: float = weight(-3.25)
    site_rival_tree: float = weight(-1.18)
    site_tall: float = weight(-0.744)  # A rival's Tree that gives no Life.
    site_room: float = weight(2.29)  # For each adjacent Land space.
    site_star: float = weight(0.119)  # The same, on a Star's element.
    site_joined: float = weight(-4.98)  # Beside any Tree of one's own.
    site_star_arm: float = weight(1.14)  # Beside one's own Tree on a Star's element.
    site_rival_star: float = weight(0.943)  # Beside a rival's.
    site_rival_star_late: float = weight(-4.6)
    site_overshadowed: float = weight(-0.539)  # On a Peak's element, beside a tall Tree.
    site_exposed: float = weight(-3.06)  # With little Life: for each rival's Tree beyond own.
    site_own_peak: float = weight(-0.47)  # It spoils one's own Peak.
    site_rival_peak: float = weight(1.59)
    site_key: float = weight(8.24)  # The Seed there is part of a Ritual that one can fulfil.
    site_doubled: float = weight(-5.22)  # It has enough Seeds of one's own already.
    site_doubled_late: float = weight(5.79)
    site_under_tree: float = weight(0.69)
    site_under_key: float = weight(2.79)  # Under a rival's Tree that may soon decay.
    move_seed: float = weight(3.23)  # The cost of taking a Seed from the map, besides its site.
    move_idle: float = weight(-0.683)  # Taking a Seed from under a Tree before the supply.

    # A space with a rival's Seed. The price is the Life that the rival would pay to grow.
    dispute: float = weight(-4.0)
    dispute_won: float = weight(1.8)  # One could grow there for nothing.
    dispute_tied: float = weight(23.4)  # There is a price,
    dispute_late: float = weight(1.5)
    dispute_crowd: float = weight(0.0)  # for each player beyond two,
    dispute_key: float = weight(0.687)  # and a rival's card needs its element.
    dispute_price: float = weight(-1.75)
    dispute_poor: float = weight(-17.5)  # The price, as a share of the rival's Life.
    dispute_last: float = weight(-1.62)  # The price, in one's last turn.
    dispute_blocked: float = weight(19.2)  # The rival cannot pay,
    dispute_blocked_late: float = weight(2.46)
    dispute_need: float = weight(4.59)  # and has no other space for its card.
    dispute_final: float = weight(-2.83)  # There is a price, but the rival has no turn left.
    dispute_final_price: float = weight(-1.68)
    dispute_again: float = weight(-9.62)  # For each Seed of one's own there.
    dispute_next: float = weight(8.2)  # There is no price yet, but one has another Seed.
    dispute_share: float = weight(0.37)  # The share of the site's worth that counts,
    dispute_share_won: float = weight(-0.082)
    dispute_share_blocked: float = weight(0.398)

    # Growth.
    growth: float = weight(9.56)
    growth_joined: float = weight(-0.087)  # For each adjacent Tree.
    growth_feeds: float = weight(1.19)  # It adds to a rival's Star; times lateness.
    growth_life: float = weight(2.37)  # For each Life that it adds to the best card.
    growth_spoils: float = weight(-3.63)  # It spoils the best card.
    growth_price: float = weight(3.25)  # For each Life paid.
    growth_price_late: float = weight(-11.4)
    growth_last: float = weight(-6.11)  # The same, in the last turn.

    # Plant and Rest.
    plant_site: float = weight(1.18)  # Times the best site beside the Lake.
    plant_guard: float = weight(11.4)  # For each own Seed beside it, which it backs in a tie.
    plant_no_trees: float = weight(-4.84)  # No Tree would be left for the Seed.
    plant_last_turn: float = weight(7.91)
    plant_more: float = weight(-1.37)  # The cost of a further Seed on the Spirit's space.
    plant_last_seed: float = weight(1.67)  # The cost of planting the last Seed in supply.
    rest: float = weight(14.6)
    rest_late: float = weight(-5.15)
    rest_resource: float = weight(3.31)  # For each, up to the first few.
    rest_new_element: float = weight(-5.77)
    rest_hoard: float = weight(-3.0)  # For each Resource held beyond any use.
    rest_supply: float = weight(-2.77)  # For each Seed that stays in the supply.
    rest_means: float = weight(1.86)  # For each kind of Resource held.
    rest_unearned: float = weight(2.92)  # A new kind, for each Life in filled slots.
    rest_blessings: float = weight(2.18)  # For each Resource, where they buy Blessings or trade.
