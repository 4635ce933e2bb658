"""All that lies on the table during a game."""

from collections import Counter
from dataclasses import dataclass, field
from itertools import combinations_with_replacement

from tests.reference.forests.board import ELEMENTS

EVIL = "evil"  # The Corrupted Spirit, as an owner of pieces.
TREES = 10
SLOTS = (1, 2, 3, 4, 5, 6)
LOCKED_SEEDS = "ABC"

# In the order of their numbers in events.
RITUALS = (
    *(f"trail {a} {b}" for a, b in combinations_with_replacement(ELEMENTS, 2)),
    *(f"star {element}" for element in ELEMENTS),
    *(f"peak {element}" for element in ELEMENTS),
)
ACHIEVEMENTS = (
    *("tallest_tree", "most_tall_trees", "most_trees", "most_connected_trees"),
    *("most_rituals", "most_lakes", *(f"most_{element}_trees" for element in ELEMENTS)),
)
BLESSINGS = (
    *("grow_seed", "grow_treetop", "decay_tree", "plant_seeds", "gain_elements", "gain_life"),
    *(f"lord_{element}" for element in ELEMENTS),
)
WEATHER = (*ELEMENTS, "storm")


class GameOver(Exception):
    """Raised to end the game at once."""


@dataclass
class Tree:
    trunk: object  # Whose piece it is: a seat, or EVIL.
    treetops: int = 0  # A player's own.
    corrupted: int = 0  # Corrupted Treetops.

    @property
    def level(self):
        return 1 + self.treetops + self.corrupted

    @property
    def owner(self):
        return EVIL if self.corrupted else self.trunk


@dataclass
class Seat:
    life: int = 1
    resources: Counter = field(default_factory=Counter)
    treetops: set = field(default_factory=lambda: set(SLOTS))  # The filled slots.
    unlocked: set = field(default_factory=set)
    secret: str | None = None
    secret_known: bool = False
    rituals: list = field(default_factory=list)
    blessings: Counter = field(default_factory=Counter)
    blessings_played: Counter = field(default_factory=Counter)
    blessings_seen: Counter = field(default_factory=Counter)
    grown: Counter = field(default_factory=Counter)
    ritual_life: dict = field(default_factory=lambda: {"trail": 0, "star": 0, "peak": 0})

    @property
    def empty_slots(self):
        return [slot for slot in SLOTS if slot not in self.treetops]


class Table:
    def __init__(self, setup, board, chance, reached):
        self.setup, self.board, self.chance, self.reached = setup, board, chance, reached
        self.players = setup["players"]
        self.solo = self.players == 1
        self.slots = dict(zip(SLOTS, setup["slots"], strict=True))
        self.seats = [Seat() for _ in range(self.players)]
        self.owners = [*range(self.players), *([EVIL] if self.solo else [])]
        self.trees = {}
        self.seeds = {owner: [] for owner in self.owners}  # The space of each planted Seed.
        self.spirits = dict.fromkeys(self.owners)

        self.round, self.player, self.ending = 0, 0, None
        self.open_rituals = [None] * 3
        self.deck = setup["ritual_count"]
        # Cards left in the box are as unknown as those in the deck.
        self.unseen_rituals = Counter(setup["rituals"])
        self.achievements = []
        self.blessing_deck = +Counter(setup["blessing_deck"] if setup["blessings"] else {})

        self.sown = set()  # The spaces that held the player's Seeds when the turn began.
        self.old_seeds = []  # The space of each of those Seeds that has lain there since.
        self.just_grown = set()  # The Trees of this Grow Seeds phase.

        self.energy = dict.fromkeys(board.tiles, 2)
        self.bound = set()
        self.weather, self.weather_deck = None, Counter()

    def saw(self, rule):
        self.reached[rule] += 1

    @property
    def me(self):
        return self.seats[self.player]

    def is_corrupted(self, place):
        return self.energy[place[0]] == 0

    def element(self, place):
        """The element of a space or a tile. A corrupted one has none."""
        return None if self.is_corrupted(place) else self.board.element[place[0]]

    def trees_of(self, owner):
        return [space for space, tree in self.trees.items() if tree.owner == owner]

    def trees_in_supply(self, owner):
        return TREES - sum(tree.trunk == owner for tree in self.trees.values())

    def seeds_in_supply(self, seat):
        return 1 + len(self.seats[seat].unlocked) - len(self.seeds[seat])

    def trees_beside(self, space):
        return [other for other in self.board.beside[space] if other in self.trees]

    def free_lakes(self, owner):
        taken = [lake for other, lake in self.spirits.items() if other != owner]
        return [lake for lake in self.board.tiles if lake not in taken]

    def locks_of(self, seed):
        return {slot for slot in SLOTS if seed in (self.slots[slot]["locks"] or "")}

    def draw(self, kind, names, pile, seat=None):
        """Take from a pile the card that the kernels drew, if the pile has it."""
        possible = [number for number, name in enumerate(names) if pile[name] > 0]
        card = names[self.chance.take(kind, possible, seat)]
        pile[card] -= 1
        return card

    def draw_ritual(self, seat):
        if self.deck == 0:
            return None
        self.deck -= 1
        return self.draw("ritual_drawn", RITUALS, self.unseen_rituals, seat)

    def draw_blessing(self):
        return self.draw("blessing_drawn", BLESSINGS, self.blessing_deck, self.player)


def offer(verb, things):
    """The names of some actions: `offer("grow", ["a1"])` is `["grow a1"]`."""
    return [f"{verb} {thing}" for thing in things]
