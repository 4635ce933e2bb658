"""What a tuning file may say, and the setups that it allows."""

from __future__ import annotations

import collections
import functools
import itertools
import math
from collections.abc import Container, Iterator, Mapping, Sequence
from typing import Annotated, Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pydantic import Field

from pangaia_sim.core.agents import agent
from pangaia_sim.core.chance import MAX_SEED
from pangaia_sim.core.errors import InputError, shown, whole, within
from pangaia_sim.core.game import Game
from pangaia_sim.core.setup import between, resolve
from pangaia_sim.core.values import as_typed
from pangaia_sim.lab.nets import NET, at_skill, is_net
from pangaia_sim.lab.play.simulation import MAX_GAMES
from pangaia_sim.lab.reports.measures import measures_in
from pangaia_sim.lab.stats.aims import distances, excess
from pangaia_sim.lab.stats.claims import TOLERANCE
from pangaia_sim.lab.studies import setup_keys
from pangaia_sim.lab.studies.aims import Target
from pangaia_sim.lab.studies.design import Agents, CommonKeys, Design, number
from pangaia_sim.lab.studies.measuring import Measuring
from pangaia_sim.lab.studies.plan import Plan, has_shipped_network

MAX_TRIALS = 5000
MAX_KEYS = 50
MAX_VALUES = 10_000  # Of one key.
TUNED = "tuned"
LEAST_RUNS = 2  # Of training, in a check.

Point: TypeAlias = tuple[int, ...]  # For each key, the index of one of its values.
GameCount = Annotated[int, between(1, MAX_GAMES // 10)]


class Tuning(CommonKeys):
    target: Target
    ranges: dict[str, Any] = Field(default_factory=dict)  # The least and the most.
    choices: dict[str, Any] = Field(default_factory=dict)
    trials: Annotated[int, between(1, MAX_TRIALS)] = 40
    games: GameCount = 2000  # For each trial.
    change_cost: Annotated[float, number(0, 1)] = 0.0  # Added to the distance for each changed key.
    check_games: GameCount | None = None  # By default four times `games`.
    second_agents: Agents | None = None
    second_games: GameCount = 200


def _range(key: str, ends: Any) -> range:
    if not (isinstance(ends, list | tuple) and len(ends) == 2):
        raise InputError(f"{key} needs its least and its most, like [0, 5], not {shown(ends)}")
    low = whole(ends[0], f"the least of {key}", -(2**31), 2**31)
    return range(low, whole(ends[1], f"the most of {key}", low + 1, low + MAX_VALUES) + 1)


class Space:
    """The setups to search."""

    def __init__(self, tuning: Tuning) -> None:
        self.tuning, self.rules = tuning, tuning.game
        with within("agents"):
            self.agents, self.second_agents = self._agents()
        self.unchanged = self.plan({})
        self.values: dict[str, Sequence[Any]] = {}
        with within("ranges"):
            for key, ends in setup_keys.dotted(self.rules, tuning.ranges).items():
                self.values[key] = _range(key, ends)
        with within("choices"):
            for key, values in setup_keys.dotted(self.rules, tuning.choices).items():
                if key in self.values:
                    raise InputError(f"{key} has a range already")
                self.values[key] = setup_keys.checked_values(key, values, MAX_VALUES)
        if not 1 <= len(self.values) <= MAX_KEYS:
            raise InputError(f"[ranges] and [choices] must give 1 to {MAX_KEYS} keys to search")
        if "players" in self.values:
            raise InputError("players cannot be searched; tune each number of players by itself")
        self.size = math.prod(map(len, self.values.values()))
        games = list(self._checked_values())
        with within("target"):
            Measuring(self.check({}, skills=True)).check(games)
        # By measure: its aim, and the misses that count as none in a trial, and in a check.
        self.goals = pd.DataFrame(
            [
                (aim.name, one.label, *aim.bounds(one.unit, 0), *aim.bounds(one.unit, TOLERANCE))
                for aim in tuning.target.aims
                for one in measures_in(self.unchanged.cases[0].game, aim.measures)
            ],
            columns=["aim", "measure", "least", "most", "least_checked", "most_checked"],
        )
        self.is_tolerant = bool((self.goals["least"] < self.goals["most"]).all())
        with within("second_agents"):
            self.second({})

    @staticmethod
    def holds_net(agents: Sequence[Any]) -> bool:
        return any(is_net(agent(spec)) for spec in agents)

    def _agents(self) -> tuple[list[Any], list[Any] | None]:
        """Return the line-ups of the search and the second check. With `adapt`, a net searches."""
        tuning = self.tuning
        if not tuning.adapt or self.holds_net(tuning.agents):
            return tuning.agents, tuning.second_agents
        if tuning.second_agents is not None:
            raise InputError("with adapt and second_agents, they must include net, which adapts")
        return [NET] * len(tuning.agents), tuning.agents

    def excess(self, misses: Any) -> Any:
        """Return how far the misses of a trial, or of several, lie outside the target."""
        return excess(np.asarray(misses), *self.goals[["least", "most"]].to_numpy().T)

    def distances(self, misses: Sequence[float]) -> pd.Series:
        return distances(self.excess(misses), self.goals["aim"])

    def _checked_values(self) -> Iterator[Game]:
        """Try each end and each choice, so that a typing error is found before the search."""
        for key, values in self.values.items():
            for value in (values[0], values[-1]) if isinstance(values, range) else values:
                faults = []
                # A value may be right only together with another key's.
                others = [{k: v[i] for k, v in self.values.items()} for i in (0, -1)]
                for beside in ({}, *others):
                    try:
                        yield self.plan(beside | {key: value}).cases[0].game
                        break
                    except InputError as fault:
                        faults.append(fault)
                else:
                    raise InputError(f"{key} = {shown(value)}: {faults[0]}")

    def _plan(self, agents: list[Any], adapt: Any, **keywords: Any) -> Plan:
        given: dict[str, Any] = {
            name: getattr(self.tuning, name) for name in CommonKeys.model_fields
        }
        given |= (
            {"skills": False}
            | keywords
            | {"agents": agents, "adapt": adapt if self.holds_net(agents) else False}
        )
        return Plan(Design(**given))

    def plan(self, changes: Mapping[str, Any]) -> Plan:
        """One trial. All play the same deals, and only an explicit `adapt` trains for them."""
        tuning = self.tuning
        setup = setup_keys.changed(
            self.rules, setup_keys.changed(self.rules, {}, tuning.setup), changes
        )
        adapt = {"games": tuning.adapt.games, "runs": 1} if tuning.adapt else False
        if (
            tuning.adapt is None
            and NET in self.agents
            and not has_shipped_network(Game(self.rules, setup))
        ):
            adapt = {"runs": 1}
        return self._plan(self.agents, adapt, setup=setup, games=tuning.games)

    @property
    def _check_games(self) -> int:
        return self.tuning.check_games or 4 * self.tuning.games

    def check(self, changes: Mapping[str, Any], skills: bool = False) -> Plan:
        """The study that measures a setup on fresh deals, beside the unchanged one."""
        further = {"skills": self.tuning.skills} if skills else {}
        return self._study(changes, self.agents, self._check_games, **further)

    def for_skill(self, changes: Mapping[str, Any], skill: int) -> Plan:
        """One setup on the check's deals, with players of a skill who do not adapt."""
        setup = setup_keys.changed(self.rules, self.unchanged.base, changes)
        return self._plan(
            [at_skill(agent(self.agents[0]), skill)], False, setup=setup, games=self._check_games,
            seed=(self.tuning.seed + 1) % (MAX_SEED + 1),
        )  # fmt: skip

    def second(self, changes: Mapping[str, Any]) -> Plan | None:
        """The same with other agents, unless none is named and the game has no usual one."""
        tuning = self.tuning
        if self.second_agents is not None:
            return self._study(changes, self.second_agents, tuning.second_games)
        usual = "mcts:sims=50" if self.agents == ["heuristic"] else "heuristic"
        try:
            return self._study(
                changes, ["net:sims=8" if tuning.adapt else usual], tuning.second_games
            )
        except InputError:
            return None

    def _study(
        self, changes: Mapping[str, Any], agents: list[Any], games: int, **further: Any
    ) -> Plan:
        adapt: Any = self.tuning.adapt
        if adapt:
            adapt = {"games": adapt.games, "runs": max(adapt.runs, LEAST_RUNS)}
        return self._plan(
            agents, True if adapt is None else adapt, games=games,
            seed=(self.tuning.seed + 1) % (MAX_SEED + 1), variants={TUNED: dict(changes)},
            setup=self.unchanged.base | {"players": self.unchanged.cases[0].game.players},
            **further,
        )  # fmt: skip

    @functools.cached_property
    def _usual_indices(self) -> list[int | None]:
        """Where each key's unchanged value stands among its values, or would in a longer range."""
        indices: list[int | None] = []
        for key, values in self.values.items():
            usual = setup_keys.value_at(self.unchanged.cases[0].game.setup_dict, key)
            if isinstance(values, range):
                indices.append(usual - values.start if isinstance(usual, int) else None)
            else:
                same = (i for i, v in enumerate(values) if as_typed(v) == self._usual(key))
                indices.append(next(same, None))
        return indices

    @property
    def usual_point(self) -> Point:
        """The point that is nearest to the unchanged setup."""
        pairs = zip(self._usual_indices, self.values.values(), strict=True)
        return tuple(min(max(index or 0, 0), len(values) - 1) for index, values in pairs)

    def steps(self, points: NDArray[np.int64]) -> NDArray[np.int64]:
        """Return how far each key of some points is from its unchanged value: a choice is 1."""
        steps = np.ones_like(points)
        for axis, values in enumerate(self.values.values()):
            if (usual := self._usual_indices[axis]) is not None:
                gaps = np.abs(points[:, axis] - usual)
                steps[:, axis] = gaps if isinstance(values, range) else gaps > 0
        return steps

    def _usual(self, key: str) -> str:
        return as_typed(setup_keys.value_at(self.unchanged.cases[0].game.setup_dict, key))

    def at(self, point: Point) -> dict[str, Any]:
        return {key: v[index] for (key, v), index in zip(self.values.items(), point, strict=True)}

    def changes(self, point: Point) -> dict[str, Any]:
        """Return a point's values, but for those that the setup has without being told."""
        values = self.at(point)
        changes = {key: v for key, v in values.items() if as_typed(v) != self._usual(key)}
        # One key may move another's default, which then has to be named.
        return changes if self._setup(changes) == self._setup(values) else values

    def is_valid(self, point: Point) -> bool:
        return self._setup(self.at(point)) is not None

    def _setup(self, changes: Mapping[str, Any]) -> Any:
        try:
            setup = setup_keys.changed(self.rules, self.unchanged.base, changes)
            return resolve(self.rules.setup, setup, "").model_dump()
        except InputError:
            return None

    def nearest(self, point: Point, tried: Container[Point]) -> Point:
        """Return the point not yet tried that is the fewest steps from a given one."""
        queue, seen = collections.deque([point]), {point}
        while point in tried:
            for point in self._neighbours(queue.popleft()):
                if point not in tried:
                    break
                if point not in seen:
                    seen.add(point)
                    queue.append(point)
        return point

    def _neighbours(self, point: Point) -> Iterator[Point]:
        """A step moves a range's value by one, or takes any other choice."""
        for axis, values in enumerate(self.values.values()):
            at, indices = point[axis], range(len(values))
            for index in (at - 1, at + 1) if isinstance(values, range) else indices:
                if index in indices:
                    yield (*point[:axis], index, *point[axis + 1 :])

    def starts(self) -> list[dict[str, int]]:
        """The points to try first: all if the trials allow, else the unchanged setup."""
        if self.size <= self.tuning.trials:
            points = itertools.product(*(range(len(values)) for values in self.values.values()))
            return [dict(zip(self.values, point, strict=True)) for point in points]
        unchanged = not self.steps(np.array([self.usual_point])).any()
        return [dict(zip(self.values, self.usual_point, strict=True))] * unchanged
