"""The game and the agents of stored results, made again from their provenance."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from importlib import metadata
from typing import Any, NamedTuple

from pangaia_sim.core.agents import GROUP, Agent, CompiledAgent, agent, build
from pangaia_sim.core.errors import InputError, shown, whole
from pangaia_sim.core.game import Game
from pangaia_sim.core.rule_files import as_given
from pangaia_sim.games import make_stored, stored_rules
from pangaia_sim.lab import nets


class Cast(NamedTuple):
    game: Game
    ran: Mapping[str, Any]  # The provenance's entry for this setup.

    def agents(self, names: Sequence[str], run: int, given: Mapping[str, Agent]) -> list[Agent]:
        """Return the agents of these names in a training run, or before any for run 0."""
        adapted = nets.adapted_options(self.ran, run) if run else {}
        return [given.get(name) or self._agent(name, adapted.get(name)) for name in names]

    def _agent(self, name: str, adapted: Mapping[str, Any] | None) -> Agent:
        options = adapted or (self.ran.get("agents") or {}).get(name)
        if options and (adapted or nets.is_kept(options)):
            return nets.kept_net(name, options)
        return built_in((self.ran.get("specs") or {}).get(name) or name.partition(" #")[0], options)


def cast_of(attrs: Mapping[Any, Any], setup_id: int) -> Cast:
    """Return the cast of one setup, from the `attrs` of some results."""
    try:
        origin = attrs["pangaia"]
        ran = origin["setups"][whole(setup_id, "setup_id", 0, len(origin["setups"]) - 1)]
        game = stored_game(origin["game"], origin["rules"], ran["setup"], origin.get("source"))
        return Cast(game, ran)
    except (KeyError, TypeError):
        raise InputError(
            "the results have lost their game and setup, which travel in attrs['pangaia']; "
            "ps.save_results keeps them in a file, and to_csv does not"
        ) from None


def stored_game(name: str, version: Any, setup: Mapping[str, Any], source: Any = None) -> Game:
    """Return a stored game by the rules that it was played under, or refuse if they are gone."""
    rules = stored_rules(name, source)
    if version == rules.version:
        return Game(rules, as_given(setup))
    if rules.setup.former and version in range(1, rules.version):
        return make_stored(name, setup, source)
    newer = isinstance(version, int) and version > rules.version
    remedy = "upgrade pangaia-sim" if newer else "use the release that played it"
    raise InputError(
        f"the game was played under version {shown(version)} of the {rules.name} rules, and these "
        f"are version {rules.version}, so it would go differently; {remedy}"
    )


def built_in(spec: str, options: Mapping[str, Any] | None = None) -> Agent:
    """Make an agent that a file names. A file may not have other code imported or loaded."""
    name = str(spec).partition(":")[0].strip().casefold()
    for point in metadata.entry_points(group=GROUP, name=name):
        kind = point.load()
        if isinstance(kind, type) and issubclass(kind, CompiledAgent):
            if options is None:
                return agent(spec)
            try:
                return agent(build(kind, options, name))
            except InputError as error:
                raise InputError(f"agent {shown(spec)} has other options now: {error}") from None
    raise InputError(
        f"the agent {shown(spec)} is not built in, and a file cannot have code run: "
        "give it yourself, with --agent"
    )
