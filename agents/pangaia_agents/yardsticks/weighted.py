"""What `heuristic` and `mcts` share: a game's weights as options, and a file that holds them."""

from __future__ import annotations

import contextlib
import difflib
import os
from collections.abc import Iterator, Mapping
from typing import Any, ClassVar, Self

from pangaia_agents.agent_files import (
    FORMAT,
    MAX_WEIGHT,
    AgentFile,
    WeightSet,
    read_agent_file,
    write_agent_file,
)
from pangaia_agents.heuristics import heuristic_of
from pangaia_sim.core.agents import CompiledAgent
from pangaia_sim.core.contract import Rules
from pangaia_sim.core.errors import InputError, lookup, shown, tidy, within
from pangaia_sim.core.files import PathLike
from pangaia_sim.core.game import Game
from pangaia_sim.core.misfits import changes, differing, usual_setup
from pangaia_sim.core.values import real
from pangaia_sim.games import every_game, stored_rules

NEAR = 0.75  # How like a known name a slip must be, by difflib's ratio.


class WeightedAgent(CompiledAgent):
    """A weight has the game's value, unless the agent's file has one, or else its options do."""

    OPTIONS: ClassVar[tuple[str, ...]]  # Those that are no weights.
    weights: dict[str, float]  # Given as options.
    file = AgentFile(format=FORMAT)

    @classmethod
    def from_file(cls, path: PathLike, **options: Any) -> Self:
        """Make the agent that a file holds. `options` replace the file's."""
        if not isinstance(path, str | os.PathLike):
            raise InputError(f"path must name a file, like path=tuned.toml, not {shown(path)}")
        file = read_agent_file(path)
        stored = {
            lookup(key, cls.OPTIONS, f"option in {path}"): v for key, v in file.options.items()
        }
        names = [name for one in file.weights for name in one.values]
        try:
            _declared(names, (), iter([stored_rules(file.game)]) if file.game else every_game())
        except InputError as error:
            raise InputError(f"the agent file {path}: {error}") from None
        made = cls(**stored | options)
        made.file = file
        return made

    def chosen_options(self) -> dict[str, Any]:
        """Those of `OPTIONS` that would make this agent again."""
        raise NotImplementedError

    def as_file(self) -> AgentFile:
        given = WeightSet(origin="Given as options.", values=self.weights)
        return self.file.with_weights(given).model_copy(update={"options": self.chosen_options()})

    def save(self, path: PathLike) -> None:
        """Write the file that makes this agent again, as its option `path`."""
        write_agent_file(self.as_file(), path)

    def checked_weights(self, given: Mapping[str, Any]) -> dict[str, float]:
        """Refuse at once what no game would take."""
        named = zip(_declared(list(given), self.OPTIONS, every_game()), given.values(), strict=True)
        return {name: real(value, name, -MAX_WEIGHT, MAX_WEIGHT) for name, value in named}

    def misfit(self, game: Game) -> list[str]:
        with within(f"tuned_for of agent {self.name!r}"):
            own = usual_setup(game, but=self.file.tuned_for(game.players))
        return differing(changes(game), changes(game, own))

    def weights_in(self, game: Game) -> dict[str, float]:
        """Return all the weights of a game's heuristic."""
        if tidy(self.file.game) not in ("", tidy(game.name)):
            raise InputError(f"agent {self.name!r} is for {self.file.game}, not for {game.name}")
        weights = heuristic_of(game.rules).defaults(game.setup)
        kind = f"option for {game.name}"
        for given in (self.file.weights_for(game.players), self.weights):
            for key, value in given.items():
                weights[key if key in weights else lookup(key, weights, kind)] = value
        return weights


def _declared(keys: list[str], others: tuple[str, ...], games: Iterator[Rules]) -> list[str]:
    """Spell each key as one of the games declares it. No more games are imported than it takes."""
    known: dict[str, tuple[str, str]] = {}  # A weight's name and game, by its tidy name.
    while any(tidy(key) not in known for key in keys) and (game := next(games, None)):
        with contextlib.suppress(InputError):
            known |= {tidy(name): (name, game.name) for name in heuristic_of(game).weights.fields}
    for key in keys:
        if tidy(key) not in known:
            raise InputError(f"unknown option {shown(key)}; {_advice(key, others, known)}")
    return [known[tidy(key)][0] for key in keys]


def _advice(key: str, others: tuple[str, ...], known: Mapping[str, tuple[str, str]]) -> str:
    """The game is not known yet, so a weight is suggested only with the game that has it."""
    near = difflib.get_close_matches(tidy(key[:100]), [*others, *known], 1, NEAR)
    if not near:
        return "ps.agent(NAME).options(game) lists those of an agent in a game"
    if near[0] in others:
        return f"did you mean {near[0]!r}?"
    name, game = known[near[0]]
    return f"in {game}, did you mean {name!r}?"
