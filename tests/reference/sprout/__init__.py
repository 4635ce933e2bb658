"""The reference rules of Sprout in Wasteland."""

from tests.reference.sprout.campaign import Campaign
from tests.reference.sprout.scenarios import scenario

__all__ = ["CHANCE_EVENTS", "REQUIRED", "deal", "scenario"]

CHANCE_EVENTS = {
    *("challenge", "dealt", "drew", "redrew", "conjured", "turned", "reward", "penalty"),
    *("faced", "added", "fell", "won", "lost", "weakened", "evolved", "perished"),  # Only checked.
}

CASES = {
    "action": "class, main, raise, draw, answer, gamble, skip, give, stand, magic, redraw, keep, "
    "evolve, live, return, recall, choose",
    "making": "a fixed class, a fixed main stat, some stats fixed, all stats fixed, spare points",
    "class": "warrior, rascal, book, sage",
    "main": "strength, speed, mind, magic",
    "easy": "equal values, the second is lower",
    "complex": "both of one suit",
    "draw": "toward a fallen card, from the Magic pile",
    "skip": "or use an ability",
    "played": "a face card is worth 10, the goal exactly, an ace that is not the last",
    "last ace": "round card, Magic, answer, choice, recall",
    "magic": "once in a challenge, none left, chosen by a Sage",
    "warrior": "stand on the first card, magic on the first card, keeps the old card, "
    "keeps the new card, a kept ace is not the last, nothing to recall",
    "rascal": "a club wins, no club, no card to turn, a last ace adds nothing, "
    "no gamble once it is won",
    "book": "no use left",
    "won": "easy, normal, complex, in round 1, in round 2, in round 3",
    "lost": "easy, normal, complex, given up after round 1, given up after round 2, "
    "after three rounds, with one of two fallen",
    "reward": "joins its pile, is discarded, the deck is empty",
    "return": "nothing was played, another player's card, by one who is not the host, "
    "of no challenge card's suit",
    "evolve": "after the last challenge, all piles are empty, too few resource cards, "
    "0 suits missing, 1 suits missing, 2 suits missing, 3 suits missing, 4 suits missing, "
    "a penalty cannot be drawn, a stat rises, a stat stops at 12, a stat stops at 0",
    "end": "party of 1, party of 2, party of 3, party of 4, party of 5, party of 6, rulebook, "
    "harsh, victory, just enough wins, too few wins, perished on the way, perished at the last, "
    "perished with enough wins",
}
REQUIRED = {f"{topic}: {case}" for topic, cases in CASES.items() for case in cases.split(", ")}


def deal(setup, dealt, chance, reached):
    return Campaign(setup, chance, reached)
