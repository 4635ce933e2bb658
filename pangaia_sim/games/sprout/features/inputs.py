"""The groups of inputs. A size like `3 * 8` is a pair of cases, in the order of the comment.

Card values are counted against a player's part of a challenge: its scale over the party's size.
"""

from pangaia_sim.core.contract import MAX_SEATS
from pangaia_sim.core.features import groups
from pangaia_sim.games.sprout.rules.cards import KING, MAX_STAT, SUITS
from pangaia_sim.games.sprout.state import CLASSES, KINDS, PHASES, ROUNDS, Action

WHO = 2  # The mover, or any other player.
ROLES = len(CLASSES)

Seen = groups(
    "Seen",
    PHASE=len(PHASES),
    PLAYERS=MAX_SEATS,
    SETUP=8,
    TO_COME=16,  # Challenges: one by one, and from eight on by threes.
    SPARE=8 * 6,  # The losses that the party can still afford, the challenges to come.
    TURNS=ROUNDS * MAX_SEATS,  # The round, the players after the mover in it.
    TO_EVOLVE=MAX_SEATS,
    CHALLENGE=len(KINDS) * 3,  # Its kind, the cards still standing.
    TARGET=SUITS * 12,  # For each of those: its suit, what it lacks.
    OUTLOOK=2 * 12,  # With Magic or without, what all lack against what the party can still draw.
    NEW_SUITS=1,
    HELD=KING,
    STRENGTH=2 * SUITS * 10,  # Now or as heirs, a suit, what three rounds of it would draw.
    STRENGTH_AMOUNT=2 * SUITS,
    # By player.
    CLASS=WHO * ROLES * 2,  # Its class, whether it has used Magic.
    ANSWERS=WHO,
    MAIN=WHO * ROLES * SUITS,
    PILE=WHO * SUITS * 7 * 2,  # A suit, its cards, whether the ace is among them.
    PILE_WORTH=WHO * ROLES * SUITS,
    BEST_MAGIC=WHO * 2 * 11,  # A Sage or not, its best card.
    HEIR=WHO * SUITS * (MAX_STAT + 1),  # A suit, the heir's stat in it.
    FRAILTY=WHO * 5 * 6,  # The suits not achieved, the heir's least stat.
    RISK=WHO * 3,  # The chance to perish by evolving now: soon, later and long before the end.
    RESOURCES=WHO * 8,
    POINTS=6,
)

Candidate = groups(
    "Candidate",
    KIND=len(Action),
    CLASS=ROLES * 3,  # How many of the party have it already.
    MAIN=ROLES * SUITS,
    RAISE=SUITS * (MAX_STAT + 1),
    RAISE_FOR=ROLES * SUITS * 2,  # Class, suit, whether it is the main stat.
    PILE=SUITS * 7 * 2,  # The pile drawn from, as in `Seen`.
    SPENT=1,  # The mean value of the card.
    CARD=11,
    FALLS=2 * 6,  # Whether its target stands, the chance that it falls.
    EXCESS=6,
    LEAVES_ACE=1,
    OUTLOOK=2 * 12,  # After it, as in `Seen`.
    TARGET_LEFT=12,  # What its target then lacks, against what the party can draw toward that.
    CLUBS=1,
    KEPT=2 * 11,  # A Warrior's card against what its target lacks; the other card.
    EVOLVE=5 * 6,  # As `FRAILTY`.
    RISK=1,
    RENEWAL=SUITS,  # How much more each of the heir's piles would be worth.
    RETURN=(MAX_STAT + 1) * 2,  # The heir's stat in its suit, whether it is the main one.
    RETURN_SUIT=ROLES * SUITS,
    RETURN_VALUE=1,
)
