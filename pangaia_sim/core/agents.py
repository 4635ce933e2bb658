"""What an agent is, and how one is found by name."""

from __future__ import annotations

import copy
import functools
import inspect
import json
import sys
import threading
from collections.abc import Callable, Mapping
from importlib import import_module, metadata
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pangaia_sim.core.chance import MAX_SEED, checked_seed
from pangaia_sim.core.errors import InputError, lookup, shown, tidy, unknown
from pangaia_sim.core.observations import checked_version
from pangaia_sim.core.restrictions import OPTIONS, Limits, Restriction
from pangaia_sim.core.seats import Player, decide_once
from pangaia_sim.core.state import State
from pangaia_sim.core.values import parse_options, parse_value

if TYPE_CHECKING:
    from pangaia_sim.core.game import Game

GROUP = "pangaia_sim.agents"
MAX_NAME = 20_000  # Room for all the weights of a heuristic.


class AgentError(InputError):
    """An agent raised an exception or chose an illegal action. `position` is where, as a dict."""

    position: dict[str, Any] | None = None


class Agent:
    """Plays a seat. `ps.agent` wraps anything with `act` or `act_batch` in one of these."""

    name = ""  # As the results show it.
    spec: str | None = None  # What `agent` would make it from again, if it came from a string.

    def act(self, state: State, rng: Any = None) -> int:
        """Choose for the seat to move. `rng` is a NumPy generator, a seed or None."""
        raise NotImplementedError

    def options(self, game: Game) -> dict[str, Any]:
        """Return every option's value in this game, or raise `InputError` if it cannot play it."""
        return {}

    def misfit(self, game: Game) -> list[str]:
        """Return the setup keys in which a game differs from what this agent was made for."""
        return []

    def __repr__(self) -> str:
        return f"agent({self.name!r})"


def draw_seed(rng: Any) -> int:
    if hasattr(rng, "integers"):
        return int(rng.integers(MAX_SEED))
    return rng.getrandbits(63) if hasattr(rng, "getrandbits") else checked_seed(rng)


def check_live(state: Any) -> None:
    if not isinstance(state, State):
        raise InputError(f"an agent acts on a State, not on {shown(state)}")
    state.check_dealt()
    if state.over:
        raise InputError("the game is over, so no agent can act")


def live_copy(state: Any) -> State:
    """Return a state for compiled code to read, which no other thread can change meanwhile."""
    state = state.copy() if isinstance(state, State) else state
    check_live(state)
    return state


class CompiledAgent(Agent):
    """An agent that the arena and the environments run without Python. It defines `prepare`.

    With a class method `from_file(path, **options)`, it takes the option `path` too.
    """

    def prepare(self, game: Game) -> Player:
        """Allocate all that one thread needs to play this game."""
        raise NotImplementedError

    def player(self, game: Game) -> Player:
        """Return this thread's `Player`, which is kept while the game stays the same."""
        kept = vars(self).setdefault("_kept", threading.local())
        if getattr(kept, "game", None) != game:
            kept.player, kept.game = self.prepare(game), game
        return kept.player

    def act(self, state: State, rng: Any = None) -> int:
        state = live_copy(state)
        game, stream = state.game, np.array([draw_seed(rng)], np.int64)
        player = self.player(game)
        return decide_once(game.engine.calls, player.seat, state.position, state.table, stream)

    def __setattr__(self, name: str, value: Any) -> None:
        """An option that changes holds from the next decision on."""
        if not name.startswith("_") and vars(self).get(name, value) is not value:
            vars(self).pop("_kept", None)
        super().__setattr__(name, value)

    def __getstate__(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if key != "_kept"}


class RestrictedAgent(CompiledAgent):
    """A compiled agent, `free`, that is held to a restriction wherever it has a choice."""

    def __init__(self, free: CompiledAgent, restriction: Restriction) -> None:
        self.free, self.restriction = free, restriction

    def options(self, game: Game) -> dict[str, Any]:
        self.restriction.fill(Limits(), game)
        return self.free.options(game) | self.restriction.options

    def misfit(self, game: Game) -> list[str]:
        return self.free.misfit(game)

    def prepare(self, game: Game) -> Player:
        return self.restriction.hold(self.free.prepare(game), game)


class Context(NamedTuple):
    """What a network may know of each row besides its observation."""

    games: NDArray[np.int64]  # The game's place among those under way, which the next takes over.
    seats: NDArray[np.int64]
    starts: NDArray[np.bool_]  # Whether it is the agent's first decision for this seat and game.
    keys: NDArray[np.int64]  # A seed from 0 up, fixed by the deal, the seat and the decision.


def _takes_context(act_batch: Any) -> bool:
    """Whether it needs a `context` after the observations and the masks."""
    try:
        further = list(inspect.signature(act_batch).parameters.values())[2:]
    except (TypeError, ValueError):  # Some built-in functions have no signature.
        return False
    return any(one.name == "context" and one.default is one.empty for one in further)


class PythonAgent(Agent):
    """A user's function `(state, rng)`, or object with `act` or `act_batch`, as `inner`."""

    takes_context, version = False, 0  # For one that an earlier release pickled.

    def __init__(self, inner: Any) -> None:
        self.inner = inner
        self.batched = hasattr(inner, "act_batch")
        self.takes_context = self.batched and _takes_context(inner.act_batch)
        self.version = checked_version(getattr(inner, "observation_version", 0))
        if not (self.batched or hasattr(inner, "act") or callable(inner)):
            raise InputError(
                f"{shown(inner)} is no agent: give a name, a function (state, rng), "
                "or an object with act(state, rng) or act_batch(observations, masks)"
            )
        given = getattr(inner, "name", None) or getattr(inner, "__name__", None)
        self.name = given if isinstance(given, str) else type(inner).__name__

    def act(self, state: State, rng: Any = None) -> int:
        check_live(state)
        if self.batched:
            seat = state.player
            parts = (0, seat, True, draw_seed(rng) if self.takes_context else 0)
            context = Context(*(np.array([part]) for part in parts))
            observation = state.observe(seat, self.version)
            chosen = self.act_batch(observation[None], state.mask()[None], context)
            return state.checked(chosen.tolist()[0])
        if not isinstance(rng, np.random.Generator):
            rng = np.random.default_rng(draw_seed(rng))
        view = state.resample(state.player, draw_seed(rng))
        return state.checked(getattr(self.inner, "act", self.inner)(view, rng))

    def act_batch(
        self, observations: NDArray[Any], masks: NDArray[Any], context: Context | None = None
    ) -> NDArray[Any]:
        further = {"context": context} if self.takes_context else {}
        chosen = np.asarray(self.inner.act_batch(observations, masks, **further))
        if chosen.shape != (len(masks),):
            raise InputError(f"act_batch got {len(masks)} rows and returned shape {chosen.shape}")
        return chosen

    def options(self, game: Game) -> dict[str, Any]:
        options = getattr(self.inner, "options", None)
        return dict(options(game)) if callable(options) else {}

    def misfit(self, game: Game) -> list[str]:
        misfit = getattr(self.inner, "misfit", None)
        return list(misfit(game)) if callable(misfit) else []


def agent(spec: Any) -> Agent:
    """Return an agent from `name`, `name:key=value,...`, `module.Name[:...]` or an object."""
    if not isinstance(spec, str):
        found = _wrap(_build(spec, {}, spec.__name__) if inspect.isclass(spec) else spec)
        found.name = found.name or type(found).__name__
        return found
    if len(spec) > MAX_NAME:
        raise InputError(f"an agent's name and options may have {MAX_NAME} characters at most")
    if spec != spec.encode(errors="replace").decode():  # No results file could hold it.
        raise InputError(f"agent {shown(spec)} has bytes that are not UTF-8 text")
    name, _, text = (part.strip() for part in spec.partition(":"))
    if name not in _registered() and text and _is_module_path(name, text):
        attribute, _, text = text.partition(":")
        name = f"{name}.{attribute.strip()}"
    name, factory = _find(name)
    options = parse_options(text, f"agent {shown(name)}")
    label = options.pop("name", None)
    if label == "":
        raise InputError(f"agent {shown(name)}: the option name cannot be empty")
    found = _wrap(build(factory, options, name))
    found.spec = spell(name, options)
    found.name = found.spec if label is None else str(label)
    return found


def spell(name: str, options: Mapping[str, Any]) -> str:
    """Return the text from which `agent` makes an agent with these options."""
    spelt = ",".join(f"{key}={_spell(value)}" for key, value in options.items())
    return f"{name}:{spelt}" if spelt else name


def _spell(value: Any) -> str:
    """Write an option's value so that it is read back the same."""
    if parse_value(str(value)) == value and "," not in str(value):
        return str(value)
    return json.dumps(value, ensure_ascii=False)


def _wrap(thing: Any) -> Agent:
    return thing if isinstance(thing, CompiledAgent | PythonAgent) else PythonAgent(thing)


def _is_module_path(name: str, text: str) -> bool:
    """Whether `name:text` reads as `module:Name`, the way that entry points are written."""
    ours = name.casefold() in _registered()
    return not ours and text.partition(":")[0].strip().isidentifier()


@functools.cache
def _registered() -> dict[str, metadata.EntryPoint]:
    return {point.name: point for point in metadata.entry_points(group=GROUP)}


def _find(name: str) -> tuple[str, Any]:
    if "." not in name or name in _registered():
        name = lookup(name, sorted(_registered()), "agent")
        target = _registered()[name]
        module, attribute = target.module, target.attr
    else:
        module, _, attribute = name.rpartition(".")
        if attribute in ("toml", "npz") and Path(name).is_file():
            raise InputError(f"{shown(name)} is a file: name its agent too, as in AGENT:path=FILE")
        if module.endswith(".py") or not all(part.isidentifier() for part in name.split(".")):
            raise InputError(f"agent {shown(name)} is no import path, like my_agents.Greedy")
        # A command, unlike a script, does not look in the folder that it is run from.
        if str(Path.cwd()) not in sys.path:
            sys.path.append(str(Path.cwd()))
    try:
        loaded = import_module(module)
    except (Exception, SystemExit) as error:
        raise InputError(f"agent {name!r} cannot be imported: {error!r}") from error
    if not hasattr(loaded, attribute):
        public = (member for member in vars(loaded) if not member.startswith("_"))
        raise InputError(f"in the module {module}: {unknown('agent', attribute, public)}")
    return name, getattr(loaded, attribute)


def build(factory: Callable[..., Any], options: Mapping[str, Any], name: str) -> Any:
    """Give a factory its options. A compiled agent takes `never` and `always` besides its own."""
    kind = factory if inspect.isclass(factory) else type(factory)
    own = inspect.signature(kind).parameters if issubclass(kind, CompiledAgent) else OPTIONS
    held = {key: value for key, value in options.items() if key in OPTIONS and key not in own}
    free = _build(factory, {key: v for key, v in options.items() if key not in held}, name)
    restriction = Restriction.of(**held)
    return RestrictedAgent(free, restriction) if restriction else free


def _build(factory: Callable[..., Any], options: Mapping[str, Any], name: str) -> Any:
    """Give the options to a class, or bind them to a function."""
    if not (inspect.isclass(factory) or inspect.isfunction(factory)):
        if options:
            raise InputError(f"agent {name!r} takes no options")
        return copy.copy(factory) if isinstance(factory, Agent) else factory  # It gets a new name.
    if len(set(map(tidy, options))) < len(options):
        raise InputError(f"agent {name!r}: an option is given twice, in two spellings")
    is_class = inspect.isclass(factory)
    if "path" in options and isinstance(factory, type) and issubclass(factory, CompiledAgent):
        factory = getattr(factory, "from_file", factory)
    signature = inspect.signature(factory)
    parameters = list(signature.parameters.values())[0 if is_class else 2 :]
    if all(parameter.kind != parameter.VAR_KEYWORD for parameter in parameters):
        known = [parameter.name for parameter in parameters]
        if held := [key for key in OPTIONS if key in options and key not in known]:
            raise InputError(f"agent {name!r}: only a compiled agent takes {held[0]}")
        options = {lookup(key, known, f"option of {name}"): v for key, v in options.items()}
    try:
        if is_class:
            return factory(**options)
        signature.bind(None, None, **options)
    except Exception as error:
        raise InputError(f"agent {name!r}: {error}") from error
    return functools.partial(factory, **options) if options else factory
