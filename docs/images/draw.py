"""Draws the pictures of the games in this folder: `python docs/images/draw.py`."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from PIL import Image

import pangaia_sim as ps
from pangaia_sim.lab.replay import record_from_results
from pangaia_sim.lab.replay.film import palette_of

Data = dict[str, Any]


def pieces(data: Data) -> int:
    sides = [*data["seats"], *filter(None, [data["solo"]])]
    on_map = sum(sum(s["trees"].values()) + len(s["seeds"]) + 4 * bool(s["spirit"]) for s in sides)
    return on_map * all(data["open_rituals"])


def halfway(data: Data) -> int:
    return -abs(data["round"] - 12)


def struggle(data: Data) -> int:
    cards = data["challenge"]["cards"] if data["challenge"] else []
    return sum(card["total"] for card in cards if not card["fallen"])


# Each picture's game and setup, and what makes one of its positions the best to show.
PICTURES: dict[str, tuple[str, Data, Callable[[Data], int]]] = {
    "forests": ("forests", {"players": 3, "blessings": True, "achievements": True}, pieces),
    "solo": ("forests", {"players": 1}, pieces),
    "gods": ("gods", {"players": 3}, halfway),
    "sprout": ("sprout", {"difficulty": "harsh"}, struggle),
}


def draw(name: str, game: str, setup: Data, interest: Callable[[Data], int]) -> None:
    results = ps.simulate(game, "heuristic:epsilon=0.1", games=1, seed=1, setup=setup)
    record = record_from_results(results, game_id=0)
    states = (record.until(move).state for move in range(len(record.moves)))
    best = max(states, key=lambda state: interest(state.to_dict()))
    image = Image.fromarray(best.picture().rgb_array())
    image = image.quantize(palette=palette_of([image]), dither=Image.Dither.NONE)
    image.save(Path(__file__).with_name(f"{name}.png"), optimize=True)


if __name__ == "__main__":
    for name, how in PICTURES.items():
        draw(name, *how)
