"""The games in OpenSpiel. Importing this registers `pangaia_forests` and the others with pyspiel.

A state holds no chance to come. An action that draws waits for a chance node, whose outcome is
hashed with all the earlier ones into new streams. So a clone foresees nothing, and since the same
outcome means another draw in each history, the few outcomes favour no card.
"""

from __future__ import annotations

import functools
import hashlib
from collections.abc import Callable, Mapping
from typing import Any
from urllib.request import url2pathname

import numpy as np
from numpy.typing import NDArray

from pangaia_sim.core.chance import MAX_SEED
from pangaia_sim.core.contract import MAX_SEATS
from pangaia_sim.core.errors import InputError, whole
from pangaia_sim.core.files import expanded, read_toml
from pangaia_sim.core.game import Game
from pangaia_sim.core.observations import checked_version, observer_of
from pangaia_sim.core.setup_files import keys_of
from pangaia_sim.core.state import State
from pangaia_sim.games import GAMES, make

try:
    import pyspiel
except ImportError as error:
    raise ImportError("this needs OpenSpiel: pip install 'pangaia-sim[open-spiel]'") from error

OUTCOMES = 256  # Of each chance node.
DEAL_NODES = 4  # So many make a deal: there are 2**32.
MAX_LENGTH = 10_000_000  # Beyond any game that a setup's limits allow.
FILE = "setup"  # The parameter that names a setup file.
VERSION = "version"  # The parameter that chooses the observation.
URI = "file://"
_CHANCES = [(outcome, 1 / OUTCOMES) for outcome in range(OUTCOMES)]


def _hashed(*parts: Any) -> bytes:
    return hashlib.blake2b(repr(parts).encode(), digest_size=16).digest()


def _streams(state: State) -> NDArray[np.int64]:
    return np.frombuffer(state.position.chance, np.int64)


@functools.cache
def _parameters(name: str) -> dict[str, Any]:
    setup = make(name).setup_dict
    plain = {key: v for key, v in setup.items() if isinstance(v, bool | int | str)}
    return plain | {FILE: "", VERSION: 0}


@functools.cache
def _game_type(name: str, cooperative: bool) -> Any:
    game, kind = make(name), pyspiel.GameType
    seats = [players for players in range(1, MAX_SEATS + 1) if _allows(name, players)]
    return kind(
        short_name=f"pangaia_{name}", long_name=game.rules.title,
        dynamics=kind.Dynamics.SEQUENTIAL, chance_mode=kind.ChanceMode.EXPLICIT_STOCHASTIC,
        information=kind.Information.IMPERFECT_INFORMATION, reward_model=kind.RewardModel.TERMINAL,
        utility=kind.Utility.IDENTICAL if cooperative else kind.Utility.ZERO_SUM,
        min_num_players=seats[0], max_num_players=seats[-1],
        provides_information_state_string=True, provides_information_state_tensor=False,
        provides_observation_string=True, provides_observation_tensor=True,
        parameter_specification=_parameters(name),
    )  # fmt: skip


def _allows(name: str, players: int) -> bool:
    try:
        make(name, players=players)
    except InputError:
        return False
    return True


def _game_of(name: str, params: Mapping[str, Any]) -> Game:
    # pyspiel fills in the defaults for two players, which would hide those for other counts.
    keys = {key: v for key, v in params.items() if v != _parameters(name).get(key)}
    keys.pop(VERSION, None)
    if uri := keys.pop(FILE, ""):
        path = url2pathname(uri.removeprefix("file:"))
        keys = keys_of(read_toml(path), path) | keys
    return make(name, **keys)


class SpielGame(pyspiel.Game):
    """The parameters are the setup's plain keys, `setup`, a file for the others, and `version`."""

    name: str  # A subclass for each game sets it.

    def __init__(self, params: Mapping[str, Any] | None = None, game: Game | None = None) -> None:
        params = dict(params or {})
        if path := str(params.get(FILE, "")):
            # A state is stored with its game's parameters in a text that `,`, `=` or `(` would cut.
            params[FILE] = path if path.startswith(URI) else expanded(path).absolute().as_uri()
        self.game = game = game or _game_of(self.name, params)
        self.version = checked_version(params.get(VERSION, 0))
        info = pyspiel.GameInfo(
            num_distinct_actions=game.num_actions, max_chance_outcomes=OUTCOMES,
            num_players=game.players, max_game_length=MAX_LENGTH, max_utility=1.0,
            min_utility=-1.0 if game.cooperative else -1 / (game.players - 1),
            utility_sum=None if game.cooperative else 0.0,
        )  # fmt: skip
        super().__init__(_game_type(self.name, game.cooperative), info, params)

    def __reduce__(self) -> tuple[Any, ...]:
        """pyspiel's own pickle would lose all that is held in Python."""
        return type(self), (self.get_parameters(), self.game)

    def new_initial_state(self) -> SpielState:
        return SpielState(self)

    def make_py_observer(self, iig_obs_type: Any = None, params: Any = None) -> Observer:
        wanted = iig_obs_type or pyspiel.IIGObservationType(perfect_recall=False)
        own = wanted.private_info == pyspiel.PrivateInfoType.SINGLE_PLAYER
        if params or not (own and wanted.public_info):
            raise InputError("a seat observes all that it may know: there is no other observer")
        return Observer(self.game, self.version, wanted.perfect_recall)


class SpielState(pyspiel.State):
    """`state` is the position, secrets included, or None until it is dealt."""

    version = 0  # For one that an earlier release stored.

    def __init__(self, game: SpielGame) -> None:
        super().__init__(game)
        self.game: Game = game.game
        self.version = game.version
        self.state: State | None = None
        self.key = b""  # A hash of the outcomes so far.
        self.to_deal = DEAL_NODES
        self.waiting: int | None = None  # An action that draws, until its chance node.
        self.memories = (b"",) * self.game.players  # Of each seat's decisions, and what it saw.

    def current_player(self) -> int:
        if self.state is None or self.waiting is not None:
            return pyspiel.PlayerId.CHANCE
        return pyspiel.PlayerId.TERMINAL if self.state.over else self.state.player

    def is_terminal(self) -> bool:
        return self.state is not None and self.state.over

    def chance_outcomes(self) -> list[tuple[int, float]]:
        return list(_CHANCES)

    def _legal_actions(self, player: int) -> list[int]:
        return self.state.legal_actions() if self.state else []

    def _apply_action(self, action: int) -> None:
        if self.state is None or self.waiting is not None:
            self._draw(whole(action, "a chance outcome", 0, OUTCOMES - 1))
            return
        before, after = self.state, self.state.copy()
        after.apply(action)
        seat, memories = before.player, list(self.memories)
        memories[seat] = _hashed(self.memory_of(seat), action)
        self.memories = tuple(memories)
        if _streams(after).any():
            self.waiting = action
        else:
            self.state = after

    def _draw(self, outcome: int) -> None:
        self.key = _hashed(self.key, outcome)
        seed = int.from_bytes(self.key) & MAX_SEED
        if self.state is not None and self.waiting is not None:
            streams = _streams(self.state)
            streams[:] = np.frombuffer(hashlib.shake_128(self.key).digest(streams.nbytes), np.int64)
            self.state.apply(self.waiting)
            self._hold(self.state)
        elif self.to_deal == 1:
            self._hold(self.game.new(seed))
        else:
            self.to_deal -= 1

    def _hold(self, state: State) -> None:
        _streams(state)[:] = 0
        self.state, self.waiting = state, None

    def memory_of(self, seat: int) -> bytes:
        """A hash of what a seat saw and chose at each of its decisions, and of what it sees now."""
        seen = self.state.observe(seat, self.version).tobytes() if self.state else b""
        return hashlib.blake2b(self.memories[seat] + seen, digest_size=16).digest()

    def resample_from_infostate(self, player: int, sampler: Callable[[], float]) -> SpielState:
        """Return a state, with no history, that the seat cannot tell from this one."""
        if self.state is None or self.waiting is not None:
            raise InputError("a chance node cannot be resampled")
        seed, twin = int(sampler() * 2**53), self.get_game().new_initial_state()
        twin._hold(self.state.resample(player, seed))
        twin.key = _hashed(seed)
        twin.memories = tuple(own * (seat == player) for seat, own in enumerate(self.memories))
        return twin

    def _action_to_string(self, player: int, action: int) -> str:
        chance = player == pyspiel.PlayerId.CHANCE
        return f"chance {action}" if chance else self.game.action_names[action]

    def returns(self) -> list[float]:
        """As the environments pay with `reward="win"`."""
        players = self.game.players
        if self.state is None or not self.state.over:
            return [0.0] * players
        wins = self.state.wins()
        paid = 2 * wins - 1 if self.game.cooperative else (players * wins - 1) / (players - 1)
        return paid.tolist()

    def __str__(self) -> str:
        waits = "" if self.waiting is None else f"\n{self.game.action_names[self.waiting]} draws"
        return self.state.text() + waits if self.state else "Dealing"


class Observer:
    """The tensor is the environments' observation. It forgets, so with `recall` there is none."""

    def __init__(self, game: Game, version: int, recall: bool) -> None:
        self.version, self.recall = version, recall
        self.tensor = None if recall else np.zeros(observer_of(game.rules, version).size, "f4")
        self.dict = {} if recall else {"observation": self.tensor}

    def set_from(self, state: SpielState, player: int) -> None:
        if self.tensor is not None:
            self.tensor[:] = state.state.observe(player, self.version) if state.state else 0

    def string_from(self, state: SpielState, player: int) -> str:
        if self.recall:
            return state.memory_of(player).hex()
        return state.state.text(player) if state.state else "Dealing"


for _name in GAMES:
    # A class of this module, so that a game can be pickled.
    _kind = type(f"Spiel{_name.title()}", (SpielGame,), {"name": _name, "__module__": __name__})
    globals()[_kind.__name__] = _kind
    pyspiel.register_game(_game_type(_name, make(_name).cooperative), _kind)
