"""The named parts of a game's flat observation."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

import numpy as np

from pangaia_sim.core.errors import InputError
from pangaia_sim.core.game import Game

if TYPE_CHECKING:
    from gymnasium.spaces import Box


class Layout:
    """Where each feature lies in an observation. It is the same for all of a game's setups."""

    def __init__(self, game: Game) -> None:
        self.size = game.observation_size
        self.slices: dict[str, slice] = {}
        self.shapes: dict[str, tuple[int, ...]] = {}
        self.low, self.high = np.empty((2, self.size), np.float32)
        start = 0
        for name, feature in game.rules.observation.fields.items():
            part = slice(start, start + math.prod(feature.shape))
            self.slices[name], self.shapes[name], start = part, feature.shape, part.stop
            self.low[part], self.high[part] = feature.low, feature.high

    def split(self, observations: Any) -> dict[str, Any]:
        """Return each feature in its own shape, from an array or a tensor with any leading axes."""
        shape = tuple(np.shape(observations))
        if shape[-1:] != (self.size,):
            raise InputError(
                f"an observation has {self.size} numbers; these have the shape {shape}"
            )
        return {
            name: observations[..., part].reshape((*shape[:-1], *self.shapes[name]))
            for name, part in self.slices.items()
        }

    def box(self, copies: int = 1) -> Box:
        """Return a new Gymnasium space for an observation, or for several laid end to end."""
        from gymnasium.spaces import Box

        return Box(np.tile(self.low, copies), np.tile(self.high, copies), dtype=np.float32)

    def __repr__(self) -> str:
        return f"Layout({', '.join(f'{name}={shape}' for name, shape in self.shapes.items())})"
