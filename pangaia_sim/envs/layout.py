"""The named parts of a game's flat observation, and in version 1 its map and its symmetries."""

from __future__ import annotations

import functools
import itertools
import math
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pangaia_sim.core.errors import InputError
from pangaia_sim.core.game import Game
from pangaia_sim.core.observations import (
    NO_SPACE,
    Compact,
    Relabelling,
    checked_version,
    compact_of,
    observer_of,
)

if TYPE_CHECKING:
    from gymnasium.spaces import Box

Index = NDArray[np.intp]


class Symmetry(NamedTuple):
    """`observation[..., observations]` and `mask[..., actions]` are those of an equal position.

    So are a policy's `probabilities[..., actions]`. An action `a` that was played here is
    `played[a]` there.
    """

    name: str
    observations: Index
    actions: Index
    unless: Index  # Pairs of places in an observation. It fails while both of a pair are set.

    @property
    def played(self) -> Index:
        return np.argsort(self.actions)

    def holds(self, observations: Any) -> Any:
        """Say for each observation whether its twin is a position of the game."""
        return ~(observations[..., self.unless] != 0).all(-1).any(-1)


class Layout:
    """Where each feature lies in an observation. Of a setup, only house rules change it."""

    version = 0  # For one that an earlier release pickled, as is the next.
    dtype: type[Any] = np.float32

    def __init__(self, game: Game, version: int = 0) -> None:
        observer = observer_of(game.rules, version)
        self.game, self.version = game, checked_version(version)
        self.size, self.dtype = observer.size, observer.dtype
        self.slices: dict[str, slice] = {}
        self.shapes: dict[str, tuple[int, ...]] = {}
        self.low, self.high = np.empty((2, self.size), self.dtype)
        start = 0
        for name, feature in observer.record.fields.items():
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

        return Box(np.tile(self.low, copies), np.tile(self.high, copies), dtype=self.dtype)

    @property
    def _compact(self) -> Compact:
        if self.version == 0:
            raise InputError("only a layout of version 1 has this: use Layout(game, version=1)")
        return compact_of(self.game.rules)

    @functools.cached_property
    def _places(self) -> dict[str, Index]:
        return self.split(np.arange(self.size))

    def _index(self, by_space: bool) -> Iterable[Index]:
        for name, feature in self._compact.record.fields.items():
            if name != "neighbours" and (feature.axes[:1] == ("space",)) == by_space:
                yield self._places[name]

    @property
    def spaces(self) -> tuple[str, ...]:
        """The names of all the spaces that a map of the game can have."""
        return tuple(self._compact.spaces)

    @functools.cached_property
    def by_space(self) -> Index:
        """`observation[..., by_space]` has a row of features for each space."""
        rows = [places.reshape(len(self.spaces), -1) for places in self._index(by_space=True)]
        return np.hstack(rows) if rows else np.empty((0, 0), np.intp)

    @functools.cached_property
    def off_map(self) -> Index:
        """`observation[..., off_map]` holds the features that belong to no space."""
        return np.concatenate([places.ravel() for places in self._index(by_space=False)])

    @functools.cached_property
    def scale(self) -> NDArray[np.float32]:
        """`observation * scale` brings the numbers of usual games to about 1 at most."""
        scale = np.empty(self.size, np.float32)
        for name, feature in self._compact.record.fields.items():
            scale[self.slices[name]] = 1 / feature.usual
            if feature.axes[-1:] == ("wide",):
                scale[self._places[name][..., 1]] = 1 / 16
        return scale

    def neighbours(self, observations: Any) -> Any:
        """Return by space the indices of those adjacent to it, padded with `len(spaces)`."""
        if "neighbours" in self._compact.record.fields:
            return self.split(observations)["neighbours"]
        fixed = self._compact.neighbours
        return _for_each(observations, np.empty((0, 0)) if fixed is None else fixed)

    def exists(self, observations: Any) -> Any:
        """Return by space 1 if the map has it, and else 0."""
        if "exists" in self._compact.record.fields:
            return self.split(observations)["exists"]
        return _for_each(observations, np.ones(len(self.spaces)))

    @property
    def kinds(self) -> tuple[str, ...]:
        """The names of the kinds of action."""
        return tuple(self._compact.kinds)

    @functools.cached_property
    def kind_of(self) -> Index:
        """By action: its kind, as an index into `kinds`."""
        firsts = list(self._compact.kinds.values())
        return np.searchsorted(firsts, np.arange(self.game.num_actions), "right") - 1

    @functools.cached_property
    def space_of(self) -> Index:
        """By action: the index of the space that it names, or -1."""
        return np.array(self._compact.space_of or [NO_SPACE] * self.game.num_actions, np.intp)

    @functools.cached_property
    def symmetries(self) -> list[Symmetry]:
        """Those of the game's setup, with the identity first."""
        found = [Relabelling("identity", {}), *self._compact.symmetries(self.game.setup)]
        return list(map(self._symmetry, found))

    def _symmetry(self, relabelling: Relabelling) -> Symmetry:
        sources = {axis: np.argsort(order) for axis, order in relabelling.axes.items()}
        parts = []
        for name, feature in self._compact.record.fields.items():
            places = self._places[name]
            for number, axis in enumerate(feature.axes):
                places = places.take(sources[axis], number) if axis in sources else places
            parts.append(places.ravel())
        actions = sources.get("action", np.arange(self.game.num_actions))
        places, reversed_ = np.concatenate(parts), []
        if ordered := self._compact.ordered:
            pairs = itertools.combinations(places[self.slices[ordered]], 2)
            reversed_ = [(first, second) for first, second in pairs if first > second]
        unless = np.array(reversed_, np.intp).reshape(-1, 2)
        return Symmetry(relabelling.name, places, actions, unless)

    def __repr__(self) -> str:
        return f"Layout({', '.join(f'{name}={shape}' for name, shape in self.shapes.items())})"


def _for_each(observations: Any, fixed: Any) -> Any:
    """Repeat a constant for each observation, as an array or a tensor like theirs."""
    shape, values = (*np.shape(observations)[:-1], *fixed.shape), fixed.astype(np.uint8)
    if hasattr(observations, "new_tensor"):
        return observations.new_tensor(values).expand(shape)
    return np.broadcast_to(values, shape)
