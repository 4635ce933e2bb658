"""The groups of inputs. A size like `3 * 8` is a pair of cases, in the order of the comment.

Points are counted in claims: the mean that one scores. A space is numbered on the board as turned
for the *climber*: the mover, or if that holds the top, its nearest rival.
"""

from pangaia_sim.core.features import groups
from pangaia_sim.games.gods.features.symmetry import WINDOW
from pangaia_sim.games.gods.rules.board import LAYERS, SPACES
from pangaia_sim.games.gods.setup import SEATS

ROLES = SEATS  # A seat is known by how many places after the mover it sits.
CLAIMING, WALLING, WALKING, BREAKING = range(4)  # What an action does to its space.
EFFECTS = 6  # Of a Power card: points, March, Earthquake, Plague, War Cry, and just being there.

Seen = groups(
    "Seen",
    SEAT=3 * SEATS,  # Players, the mover's seat.
    TURN=3 * 2 * 2 * 2,  # Moves left; whether it may still wall, play a card, and battle.
    EARTHQUAKE=1,
    PICK_UP=2,
    ROUNDS_LEFT=3 * 21,  # Who has the top, rounds.
    LEAD=5 * 17,  # How late it is, the lead in half claims.
    RACE=3 * 2 * 9,  # Who has the top, whether the mover has moved, its lead in steps.
    DECK=8,
    SETUP=LAYERS + 12,
    BOARD=2 * 3 * SPACES,  # Whether the mover holds the top; its land, a rival's or a wall; where.
    PAWN=2 * 5 * SPACES,  # The same; its pawn, the nearest rival's, another, where the two fall to.
    AROUND=2 * WINDOW * 7,  # Its pawn or the nearest rival's, a space near that, what is there.
    HAND=2 * EFFECTS,  # Whether the card is ready, the effect.
    HAND_LATE=7,  # Its cards that would score if played, less the turns left.
    # By role.
    SCORE=ROLES,
    POPULATION=ROLES * 6,
    RESOURCES=ROLES * 4,  # Whether it can pay for a wall, for a break, and for both.
    CARDS=ROLES * 6,
    LIKELY_HAND=ROLES * EFFECTS,
    ODDS=ROLES,
    ROUTE=ROLES * 9,  # What its next three moves can claim, in half claims.
    ROUTE_POINTS=ROLES,
    STEPS=ROLES * 10 * 3,  # To the top, and how many fewer if walls were gone.
    OPTIONS=ROLES * 4 * LAYERS,  # The claims that it has now, its layer.
    GATES=ROLES * 3 * 3,  # Of the four spaces beside the top: its own, free ones.
    BORDER=ROLES * (LAYERS - 1) * 6,  # A layer, the free spaces there beside its land.
    REACH=ROLES * 8,  # The free spaces that its pawn could get to, against its moves left.
    HOLDS=ROLES,  # The rounds left, for the seat that holds the top.
)

Candidate = groups(
    "Candidate",
    KIND=10 * 3 * 2,  # The action's kind, who has the top, whether the mover has moved.
    POINTS=1,
    SPACE=4 * 2 * SPACES,  # What is done to it, whether the mover holds the top, where.
    FROM_PAWN=4 * 4 * 3,  # What is done, its distance from the mover's pawn, lower to higher.
    FROM_RIVAL=4 * 5 * 3,  # The same for the nearest rival's.
    BESIDE=4 * 4 * 3 * 3,  # What is done; free spaces, own land and rivals' land beside it.
    OPENS=(LAYERS - 1) * 4,  # A layer, the free spaces there that it adds to the mover's border.
    # For the mover, the nearest rival and any other: how its prospects change.
    ROUTE=3 * 9,
    ROUTE_CHANGE=3 * 9,
    ROUTE_POINTS=3,
    STEPS=3 * 10 * 5,  # After it, and the change.
    OPTIONS=3 * 4 * 2,  # After it, and whether that seat can pay to break a wall.
    REACH=3 * 8,
    REACH_CHANGE=3,
    CARD=EFFECTS,
    CARD_PRICE=2,  # Whether it leaves too little for a claim, or for a wall.
    ODDS=1,
    SETBACK=2 * 9,  # The mover or the other side: its route if it loses.
    SETBACK_STEPS=2 * 5,
)
