"""Agent files: the options and weights of `heuristic` or `mcts`, as TOML.

Each game's `weights.toml` is one, and so is whatever an agent's `save` or a trainer writes.
"""

from __future__ import annotations

import textwrap
from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator

from pangaia_sim.core.contract import MAX_SEATS
from pangaia_sim.core.errors import InputError, shown
from pangaia_sim.core.files import PathLike, read_toml, write_atomically
from pangaia_sim.core.setup import Model, between, validate
from pangaia_sim.core.values import real

FORMAT = 1
MAX_WEIGHT = 1e6
LINE = 96
Weight = Annotated[float, BeforeValidator(lambda value: real(value, "it", -MAX_WEIGHT, MAX_WEIGHT))]


class WeightSet(Model):
    """Some weights, and how they were made. With no `players` they hold for any number."""

    players: tuple[Annotated[int, between(1, MAX_SEATS)], ...] = ()
    origin: str = ""
    tuned_for: dict[str, Any] = {}  # The setup keys that were changed.
    values: dict[str, Weight]

    def __setstate__(self, state: dict[Any, Any]) -> None:
        super().__setstate__(state)
        vars(self).setdefault("tuned_for", {})  # Earlier releases pickled none.

    def holds_for(self, players: int) -> bool:
        return not self.players or players in self.players

    def covers(self, other: WeightSet) -> bool:
        """Whether this set holds wherever the other does."""
        return all(map(self.holds_for, other.players or range(1, MAX_SEATS + 1)))


class AgentFile(Model):
    """Where two sets hold and name the same weight, the later one gives its value."""

    format: Annotated[int, between(1, FORMAT)]
    game: str = ""  # If it is given, the agent plays no other.
    options: dict[str, Any] = {}  # All but the weights.
    weights: tuple[WeightSet, ...] = ()

    def weights_for(self, players: int) -> dict[str, float]:
        holding = (one.values for one in self.weights if one.holds_for(players))
        return {name: value for values in holding for name, value in values.items()}

    def tuned_for(self, players: int) -> dict[str, Any]:
        """Return the changes for which the last set that names any was made."""
        named = [one.tuned_for for one in self.weights if one.holds_for(players) and one.tuned_for]
        return named[-1] if named else {}

    def with_weights(self, new: WeightSet) -> AgentFile:
        """Add a set at the end, and drop the values that it replaces wherever they hold."""
        sets = []
        for old in self.weights:
            gone = new.values if new.covers(old) else {}
            kept = {name: value for name, value in old.values.items() if name not in gone}
            sets.append(old.model_copy(update={"values": kept}))
        return self.model_copy(update={"weights": tuple(s for s in (*sets, new) if s.values)})


def read_agent_file(path: PathLike) -> AgentFile:
    data = read_toml(Path(path).expanduser())
    version = data.get("format")
    if isinstance(version, int) and version > FORMAT:
        raise InputError(f"{path} has format {shown(version)}; upgrade pangaia-sim to read it")
    return validate(AgentFile, data, f"the agent file {path}", InputError)


def write_agent_file(contents: AgentFile, path: PathLike) -> None:
    import tomlkit

    data = contents.model_dump(mode="json", exclude_defaults=True)
    for one in data.get("weights", ()):
        if "origin" in one:
            lines = textwrap.wrap(
                one["origin"], LINE, break_long_words=False, break_on_hyphens=False
            )
            one["origin"] = tomlkit.string("\n".join(lines), multiline=len(lines) > 1)
    with write_atomically(Path(path).expanduser()) as draft:
        draft.write_text(tomlkit.dumps(data), encoding="utf-8", newline="\n")
