"""The reference rules of Planet of the Gods."""

from tests.reference.gods.rules import EFFECTS, Gods
from tests.reference.gods.scenarios import scenario

__all__ = ["CHANCE_EVENTS", "REQUIRED", "deal", "resume", "scenario"]

CHANCE_EVENTS = {"event", "pickup", "spin", "battle", "retreat"}  # The last two are only checked.

CASES = {
    "action": "claim, wall, walk, break, challenge, pass, pick, end, battle, play",
    "event": "population stops at 0, resources stop at 0",
    "claim": "layer 1, layer 2, layer 3, layer 4, layer 5, too dear",
    "claim from the top": "no link, one link, first link",
    "walk": "level, up, down, though a claim is possible, barred by a claim, "
    "only for want of a claim",
    "wall": "too dear, not on the free top, a second in one turn, after the move",
    "break": "as the move, by an earthquake",
    "pick up": "as the move, the deck is empty",
    "card": "waits a turn, the older of two, too little population, too few resources, "
    "no wall to shake, several effects, march after the move, war cries add up, plague stops at 0",
    "battle": "the holder starts and wins, the holder starts and loses, the rival starts and wins, "
    "the rival starts and loses, a tie is spun again, war cry in attack, war cry in defence, "
    "the top is won from afar, the top is won back, no challenge from below",
    "retreat": "the whole way, stops at the corner, stops on a space with no link",
    "end": "2 players, 3 players, 4 players, one winner, a shared win, nobody on the top, "
    "cards in hand score, extra points decide",
}
REQUIRED = {
    *(f"{topic}: {case}" for topic, cases in CASES.items() for case in cases.split(", ")),
    *(f"card: {effect}" for effect in EFFECTS),
    *(f"event {number}" for number in range(1, 13)),
}


def deal(setup, dealt, chance, reached):
    game = Gods(setup, chance, reached)
    game.open_turn()
    return game


def resume(setup, position, chance, reached):
    game = Gods(setup, chance, reached)
    game.load(position)
    return game
