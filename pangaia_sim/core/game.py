"""`Game`: one game's rules with one setup."""

from __future__ import annotations

import functools
import json
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pangaia_sim.core import engine, positions
from pangaia_sim.core.chance import checked_seed
from pangaia_sim.core.contract import Event, Rules
from pangaia_sim.core.errors import ActionError, InputError, shown, tidy, unknown, whole
from pangaia_sim.core.records import address
from pangaia_sim.core.rule_files import KEY
from pangaia_sim.core.setup import resolve
from pangaia_sim.core.sources import imported, source_hash, typed_name
from pangaia_sim.core.state import State, listening

MAX_ROLLOUTS = 100_000_000
ROLLOUTS_PER_CALL = 2000  # Few enough for Ctrl-C to be heard at once.


class Rollouts(NamedTuple):
    """The ends of random playouts, one row each; it unpacks as `wins, scores`."""

    wins: NDArray[np.float64]
    scores: NDArray[np.int64]


class Game:
    """Deals and reads states. Make one with `pangaia_sim.make`."""

    def __init__(self, rules: Rules, setup: Mapping[str, Any]) -> None:
        rules = rules.base
        self.setup: Any = resolve(rules.setup, setup, f"{rules.name} setup")
        if rules.hooks and getattr(self.setup, KEY):
            rules, self.setup = rules.hooks.amend(self.setup)
        self.rules = rules
        self.name = rules.name
        self.players: int = self.setup.players
        self.cooperative = rules.cooperative(self.setup)
        self.action_names = rules.actions
        self.num_actions = len(rules.actions)
        self.observation_size = rules.observation.dtype.itemsize // 4
        self.engine = engine.engine_of(rules)

    @functools.cached_property
    def table(self) -> Any:
        """The packed setup. House rules are compiled for it, and so only when a game is played."""
        return self.rules.pack(self.setup)

    def new(self, seed: int | None = None, log: list[Event] | None = None) -> State:
        """Deal a game. What chance did is appended to `log`, if one is given."""
        seed = checked_seed(seed)
        state = self.blank()
        with listening(self.rules, log) as buffer:
            self.engine.deal(state.position, state.table, self.players, seed, buffer)
            self.engine.advance(
                state.position, state.table, engine.NO_ACTION, engine.TO_DECISION, buffer
            )
        return state

    def blank(self) -> State:
        """Return a state that holds the setup and is otherwise zero, for a caller to fill."""
        return State(self, self.rules.position(), self.rules.table.copy_of(self.table))

    def from_dict(self, data: Mapping[str, Any]) -> State:
        """Check a position from `State.to_dict`, edited or not, and take its forced steps."""
        return positions.read(self, data)

    def rollouts(self, state: State, n: int = 1000, seed: int | None = None) -> Rollouts:
        """Play `n` random games from `state`, each from a new `resample` for the seat to move."""
        wins, scores, _ = self.counted_rollouts(state, n, seed)
        return Rollouts(wins, scores)

    def counted_rollouts(
        self, state: State, n: int, seed: int | None
    ) -> tuple[NDArray[np.float64], NDArray[np.int64], NDArray[np.int64]]:
        """Return the wins and scores of `rollouts`, and the decisions that each one took."""
        self.check_own(state)
        state = state.copy()
        n, seed = whole(n, "n", 1, MAX_ROLLOUTS), checked_seed(seed)
        wins, scores = np.empty((n, self.players)), np.empty((n, self.players), np.int64)
        decisions = np.empty(n, np.int64)
        scratch = self.rules.position()
        given = [address(self.engine.calls), self.engine.play_out.address]
        given += [*map(address, (state.position, state.table, scratch)), seed]
        out = [*map(address, (scores, wins, decisions))]
        for first in range(0, n, ROLLOUTS_PER_CALL):
            engine.rollouts.raw(*given, first, min(ROLLOUTS_PER_CALL, n - first), *out)
        return wins, scores, decisions

    def rules_text(self) -> str:
        """This setup's rules, for a player. Each section is a heading and a line for each rule."""
        sections = self.rules.guide(self.setup).items()
        return "\n\n".join("\n".join([heading, *rules]) for heading, rules in sections if rules)

    def check_own(self, state: Any) -> None:
        """Refuse anything but a dealt state of this game and setup, or of its `former` rules."""
        if not isinstance(state, State):
            raise InputError(f"expected a State, not {shown(state)}")
        if state.game != self and state.game != self.former:
            raise InputError(f"the state is of another game or setup: {state.game}, not {self}")
        state.check_dealt()

    def action_index(self, action: Any) -> int:
        """Return the index of an action that is given by index or by name."""
        if type(action) is int and 0 <= action < self.num_actions:  # The usual case, made quick.
            return action
        if not isinstance(action, str):
            return whole(action, "an action that is no name", 0, self.num_actions - 1, ActionError)
        index = self.actions_by_name.get(tidy(action))
        if index is None:
            raise ActionError(unknown("action", action, self.action_names))
        return index

    @functools.cached_property
    def actions_by_name(self) -> dict[str, int]:
        """Each action's index by its tidy name, and by any other that the game prints for it."""
        aliases = {tidy(name): index for name, index in self.rules.aliases(self.setup).items()}
        return aliases | _indices(self.action_names)

    @functools.cached_property
    def setup_dict(self) -> dict[str, Any]:
        """The whole setup as plain JSON data. Do not change it."""
        return self.setup.model_dump(mode="json")

    @functools.cached_property
    def identity(self) -> dict[str, Any]:
        """Plain JSON data that is equal only for the same game. Do not change it.

        It holds the `game`'s name, the version of its `rules`, the whole `setup`, and for a game
        that is not one of ours a hash of its `source`.
        """
        identity = {"game": self.name, "rules": self.rules.version, "setup": self.setup_dict}
        source = source_hash(self.rules)
        return identity if source is None else identity | {"source": source}

    @functools.cached_property
    def former(self) -> Game:
        """The same setup under the rules as they were before any was corrected."""
        model = self.rules.setup
        corrected = model.former.keys() - model.added()
        keys = model.stored({k: v for k, v in self.setup_dict.items() if k not in corrected})
        return self if keys == self.setup_dict else Game(self.rules, keys)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Game):
            return NotImplemented
        return other is self or (other.rules is self.rules and other.setup_dict == self.setup_dict)

    def __hash__(self) -> int:
        return hash((self.name, self.players))

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore, (self.rules.base, self.setup.model_dump_json())

    def __deepcopy__(self, memo: dict[int, Any]) -> Game:
        return self

    def __repr__(self) -> str:
        given = sorted(self.setup.model_fields_set | {"players"})
        shows = self.setup_dict | {KEY: [file["name"] for file in self.setup_dict.get(KEY, ())]}
        keys = "".join(f", {key}={shown(shows[key])}" for key in given)
        return f"make({typed_name(self.rules)!r}{keys})"


@functools.cache
def _indices(names: tuple[str, ...]) -> dict[str, int]:
    return {tidy(name): index for index, name in enumerate(names)}


@functools.lru_cache(maxsize=64)
def _restore(rules: Rules, setup: str) -> Game:
    return Game(rules, rules.setup.stored(json.loads(setup)))


def _unpickle(package: str, setup: str) -> Game:
    """The pickles of earlier releases name this function."""
    return _restore(imported(package), setup)
