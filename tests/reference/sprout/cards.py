"""Playing cards, and the character who owns a deck of them."""

from dataclasses import dataclass, field
from typing import NamedTuple

STATS = STRENGTH, SPEED, MIND, MAGIC = ("strength", "speed", "mind", "magic")
CLASSES = ("warrior", "rascal", "book", "sage")
RANKS = ("A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K")
ACE, KING = 1, 13
MAX_STAT = 12


class Card(NamedTuple):
    number: int  # As events give it. It comes first, so that cards sort by it.
    name: str
    suit: str
    rank: int
    value: int


DECK = [
    Card(16 * index + rank, face + letter, suit, rank, min(rank, 10))
    for index, (suit, letter) in enumerate(zip(STATS, "SCHD", strict=True))
    for rank, face in enumerate(RANKS, 1)
]
BY_NAME = {card.name: card for card in DECK}


def names(cards):
    return [card.name for card in sorted(cards)]


@dataclass
class Character:
    character_class: str | None
    main_stat: str | None
    stats: dict
    open_stats: list  # Those that the setup leaves to the player.
    points: int  # Left to spend on them.
    memory: dict = field(default_factory=lambda: dict.fromkeys(STATS, 0))
    achieved: set = field(default_factory=set)
    generation: int = 1
    perished: bool = False
    magic_used: bool = False
    answers: int = 0
    first_stats: dict = field(default_factory=lambda: dict.fromkeys(STATS, 0))
    ability_uses: int = 0  # In the whole campaign, as is the next.
    magic_uses: int = 0
    piles: dict = field(default_factory=lambda: {suit: [] for suit in STATS})
    resources: list = field(default_factory=list)
    played: list = field(default_factory=list)
    set_aside: list = field(default_factory=list)
    discards: list = field(default_factory=list)

    @classmethod
    def from_setup(cls, setup, seat):
        given = setup["party"][seat] if seat < len(setup["party"]) else {}
        fixed = {stat: n for stat, n in (given.get("stats") or {}).items() if n is not None}
        base = setup["base_stat"]
        return cls(
            given.get("character_class"),
            given.get("main_stat"),
            stats={stat: fixed.get(stat, base) for stat in STATS},
            open_stats=[stat for stat in STATS if stat not in fixed],
            points=setup["extra_points"] - sum(n - base for n in fixed.values()),
        )

    def raisable(self):
        return [stat for stat in self.open_stats if self.points > 0 and self.stats[stat] < MAX_STAT]

    def gather_cards(self):
        self.piles, self.resources, self.discards = {suit: [] for suit in STATS}, [], []

    def build_piles(self):
        self.gather_cards()
        for card in DECK:
            crowned = card.rank == KING and card.suit == self.main_stat
            piled = card.rank <= self.stats[card.suit] or crowned
            (self.piles[card.suit] if piled else self.resources).append(card)

    def to_dict(self):
        return {
            "character_class": self.character_class,
            "main_stat": self.main_stat,
            "stats": dict(self.stats),
            "memory": dict(self.memory),
            "achieved": [suit for suit in STATS if suit in self.achieved],
            "generation": self.generation,
            "perished": self.perished,
            "magic_used": self.magic_used,
            "answers": self.answers,
            "piles": names(card for pile in self.piles.values() for card in pile),
            "resources": names(self.resources),
            "played": names(self.played),
            "set_aside": names(self.set_aside),
            "discards": names(self.discards),
        }
