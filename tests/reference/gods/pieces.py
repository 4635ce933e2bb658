"""What a seat has, and what it has done in its turn."""

from dataclasses import dataclass, field


@dataclass
class Seat:
    pawn: str
    population: int
    resources: int
    war_cry: int = 0
    hand: list = field(default_factory=list)  # Cards by name.
    played: list = field(default_factory=list)
    battles: int = 0
    battles_won: int = 0
    walls_built: int = 0
    walls_broken: int = 0
    top_round: int = 0
    top_turns: int = 0


@dataclass
class Turn:
    phase: str = "act"
    moves: int = 1
    walls: int = 0
    played: bool = False
    battled: bool = False
    picked_up: str | None = None
