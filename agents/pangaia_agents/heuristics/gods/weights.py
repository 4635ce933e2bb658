"""The options of the Planet of the Gods heuristic."""

from pangaia_sim.core.records import Record, weight


class Weights(Record):
    """Amounts are in claims: 1 is what a claim scores, averaged over the setup's layers."""

    patience: float = weight(0.944)  # What a later move counts for, against the one before it.
    climb: float = weight(0.15)  # A step towards the top while it is free.
    top: float = weight(0.965)  # Holding the top, for each move that is left.
    detour: float = weight(0.375)  # The move that a wall on a route costs.
    opening: float = weight(0.0459)  # A free space that the holder's claim brings within reach.
    denial: float = weight(1.1)  # How much a rival's loss from a claim counts.
    blocking: float = weight(0.607)  # How much a rival's loss from a wall counts.
    crowding: float = weight(0.104)  # A wall on a space that a rival's pawn could claim next.
    hemming: float = weight(0.8)  # How much the builder's own loss from a wall counts.
    wall: float = weight(0.00153)  # Building a wall at all.
    early_wall: float = weight(-0.181)  # Building it before the move.
    challenge: float = weight(0.0594)  # Challenging at all.
    attack: float = weight(-0.21)  # Starting a battle as the holder at all.
    setback: float = weight(0.218)  # How much a rival's loss or gain from a battle counts.
    march: float = weight(0.598)  # One more move, as a share of the route that it starts.
    thrift: float = weight(0.103)  # What is kept by saving a March for a later turn.
    hunger: float = weight(1.31)  # Being sure to lack the population for the next claim.
    war_cry: float = weight(1.27)  # How surely a War Cry's battle comes, next to the top.
    guard: float = weight(0.299)  # The same for the holder, whoever starts it.
    sharpness: float = weight(8.0)  # Ratings for one claim. It shapes search's prior only.

    # For `evaluate`, fitted to the results of games by experiments/calibrate_gods.py.
    value_move: float = weight(0.7)  # A move that is left.
    value_route: float = weight(0.7)  # How much of the best route's points will come true.
    value_room: float = weight(0.05)  # A free space next to the seat's land.
    value_top_room: float = weight(0.5)  # How much more that is for the holder.
    value_height: float = weight(0.0)  # The pawn's layer, for each move left.
    value_top: float = weight(0.1)  # Holding the top, for each move left.
    value_race: float = weight(0.3)  # A step less to the top while it is free.
    value_odds: float = weight(0.1)  # Better odds against the holder, for each move left.
    value_hunger: float = weight(0.5)  # Being sure to lack the population for the next claim.
    value_march: float = weight(1.0)  # A move on a card in hand.
    value_tools: float = weight(0.4)  # An Earthquake or a War Cry in hand.
    value_pickup: float = weight(0.3)  # A card that is yet to be picked up this turn.
    value_doubt: float = weight(0.05)  # The lead that gives odds of e to 1 with no move left.
    value_luck: float = weight(0.3)  # How much more it takes with one move left.
    value_growth: float = weight(0.7)  # The power of the moves left with which that grows.
