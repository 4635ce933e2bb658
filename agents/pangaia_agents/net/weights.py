"""`Network`: one game's weights, and their file.

The file is a NumPy archive with no pickle in it. `weights` is one float32 array, `setups` is JSON,
and `about` is JSON with the `format`, a SHA-256 `checksum` of the weights, and the other fields.
"""

from __future__ import annotations

import dataclasses
import hashlib
import io
import json
import math
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, Field

from pangaia_agents.net.layers import DENSE_BYTES, TRUNK, WIDE, Weights
from pangaia_sim.core.contract import Rules
from pangaia_sim.core.errors import InputError, shown
from pangaia_sim.core.features import Groups, features_of
from pangaia_sim.core.files import PathLike, expanded, write_atomically
from pangaia_sim.core.game import Game
from pangaia_sim.core.misfits import misfit_among
from pangaia_sim.games import source_of
from pangaia_sim.legacy import networks as format_1

FORMAT = 2
MAX_BYTES = 256 << 20  # Unpacked.
DENSE = DENSE_BYTES // 4
# The standard deviation of each layer's first weights. A bias starts at 0.
SCALES = {"critic": 0.12, "outputs": 0.1, "context": 0.05, "narrow": 0.18, "logit": 0.3}
POSITION_SCALE, CANDIDATE_SCALE = 0.05, 0.1


def aligned(*shape: int) -> NDArray[np.float32]:
    """Return zeros that begin on a cache line, as do then all the layers' rows."""
    size = int(np.prod(shape))
    room = np.zeros(size + 16, np.float32)
    first = -room.ctypes.data % 64 // 4
    return room[first : first + size].reshape(shape)


def size_for(inputs: Groups) -> int:
    return DENSE + TRUNK * sum(inputs.position.values()) + WIDE * sum(inputs.candidate.values())


def moved_rows(rows: NDArray[Any], old: dict[str, int], new: dict[str, int]) -> NDArray[Any]:
    """Lay the rows of some groups of inputs out for more, as `core.features` describes."""
    by_name = dict(zip(old, np.split(rows, np.cumsum([*old.values()])[:-1]), strict=True))
    zero = np.zeros_like(rows[:1])
    parts = [by_name.get(name, zero).take(range(n), 0, mode="clip") for name, n in new.items()]
    return np.concatenate(parts)


def moved_weights(weights: NDArray[np.float32], old: Groups, new: Groups) -> NDArray[np.float32]:
    dense, position, candidate = np.split(weights, [DENSE, size_for(old._replace(candidate={}))])
    position = moved_rows(position.reshape(-1, TRUNK), old.position, new.position)
    candidate = moved_rows(candidate.reshape(-1, WIDE), old.candidate, new.candidate)
    return np.concatenate([dense, position.ravel(), candidate.ravel()])


def _hash(weights: NDArray[np.float32]) -> str:
    return hashlib.sha256(weights.astype("<f4").tobytes()).hexdigest()


def _source(game: Game) -> str | None:
    return (source_of(game.rules) or {}).get("hash")


@dataclass(eq=False)
class Network:
    """Only one that is `fitted` to a game's rules can play it."""

    game: str
    inputs: Groups | str  # Those that it reads. Format 1 has only a hash of them.
    weights: NDArray[np.float32]  # The record `Weights`, and then a row for each input.
    history: list[dict[str, Any]] = field(default_factory=list)  # Each run that trained it.
    setups: list[dict[str, Any]] | None = None  # Those of the last run, whole. Format 1 has none.
    # By the hash of its weights just after they got more rows: its checksum until then.
    same_as: dict[str, str] = field(default_factory=dict)
    source: str | None = None  # The hash of the last run's game, if that is not installed.

    def __post_init__(self) -> None:
        given, self.weights = self.weights, aligned(len(self.weights))
        self.weights[:] = given

    def __reduce__(self) -> tuple[Any, ...]:
        values = tuple(getattr(self, one.name) for one in dataclasses.fields(self))
        return Network, values  # To align the weights.

    @classmethod
    def untrained(cls, rules: Rules, seed: int) -> Network:
        inputs, rng = features_of(rules).groups, np.random.default_rng(seed)
        # Uniform numbers are the same on every machine; normal ones pass through its logarithm.
        weights = (rng.random(size_for(inputs), np.float32) - 0.5) * np.float32(math.sqrt(12))
        dense = weights[:DENSE].view(Weights.dtype)
        for name in Weights.fields:
            dense[name] *= SCALES.get(name, 0.0)
        dense["context_bias"] = 1
        candidates = size_for(inputs._replace(candidate={}))
        weights[DENSE:candidates] *= POSITION_SCALE
        weights[candidates:] *= CANDIDATE_SCALE
        return cls(rules.name, inputs, weights)

    @property
    def checksum(self) -> str:
        """Changes with any weight, but not when `fitted` adds rows."""
        found = _hash(self.weights)
        return self.same_as.get(found, found)

    def training_on(self, games: Sequence[Game], run: dict[str, Any]) -> Network:
        """Return a copy for a run to train, which knows that run and its setups."""
        setups = {json.dumps(game.setup_dict): game.setup_dict for game in games}
        known: Any = {"history": [*self.history, run], "setups": list(setups.values())}
        return dataclasses.replace(self, **known, source=_source(games[0]))

    def misfit(self, game: Game) -> list[str]:
        if self.setups is None:
            return format_1.misfit(self.history, game)
        edited = [] if self.source == _source(game) else ["the game's code"]
        return edited + misfit_among(self.setups, game)

    def groups_for(self, rules: Rules, source: str) -> Groups:
        """Return the groups that it has rows for, or refuse a game that lacks some of them."""
        if self.game != rules.name:
            raise InputError(f"{source} is a network for {shown(self.game)}, not {rules.name!r}")
        own = (
            format_1.groups_of(self.inputs, rules) if isinstance(self.inputs, str) else self.inputs
        )
        refusal = f"{source} was trained on other features of {rules.name}"
        if own is None or len(self.weights) != size_for(own):
            raise InputError(f"{refusal}; train it anew")
        for old, new in zip(own, features_of(rules).groups, strict=True):
            if lost := [name for name, size in old.items() if not 0 < size <= new.get(name, 0)]:
                raise InputError(f"{refusal}, such as {shown(lost[0])}; train it anew")
        return own

    def fitted(self, rules: Rules, source: str = "the network") -> Network:
        """Return the network with a row for each of today's inputs. It plays as this one did."""
        old, new = self.groups_for(rules, source), features_of(rules).groups
        if repr(self.inputs) == repr(new):  # Their order counts too.
            return self
        weights = moved_weights(self.weights, old, new)
        same_as = {_hash(weights): self.checksum}
        return dataclasses.replace(self, inputs=new, weights=weights, same_as=same_as)

    def to_bytes(self, extra: dict[str, NDArray[Any]] | None = None) -> bytes:
        """Return the file, with any `extra` arrays. The same network gives the same bytes."""
        checksum = _hash(self.weights)
        about = {
            "format": FORMAT, "game": self.game, "checksum": checksum, "history": self.history,
            "inputs": self.inputs if isinstance(self.inputs, str) else self.inputs._asdict(),
            "same_as": {key: old for key, old in self.same_as.items() if key == checksum},
        } | ({"source": self.source} if self.source else {})  # fmt: skip
        arrays: dict[str, Any] = {"about": json.dumps(about), "weights": self.weights}
        arrays["setups"] = json.dumps(self.setups).encode()
        np.savez(file := io.BytesIO(), **arrays, **(extra or {}))  # type: ignore[arg-type]
        return file.getvalue()

    def save(self, path: PathLike, extra: dict[str, NDArray[Any]] | None = None) -> None:
        with write_atomically(path) as draft:
            draft.write_bytes(self.to_bytes(extra))

    @classmethod
    def load(cls, path: PathLike) -> Network:
        return cls.of(read_arrays(path), path)

    @classmethod
    def of(cls, arrays: dict[str, NDArray[Any]], path: PathLike) -> Network:
        """Check the arrays of a file, and make its network."""
        try:
            about = json.loads(str(arrays["about"]))
            if about["format"] > FORMAT:
                raise InputError(f"{path} has format {about['format']}; upgrade pangaia-sim")
            if about["format"] == 1:
                known = _Known(inputs=about["features"], history=about["history"])
            else:
                known = _Known(**about, setups=json.loads(arrays["setups"].item()))
            found = cls(about["game"], weights=arrays["weights"], **dict(known))
            sound = _hash(found.weights) == about["checksum"] and np.isfinite(found.weights).all()
        except InputError:
            raise
        except (KeyError, TypeError, ValueError):
            raise InputError(f"{path} is not a network that `pangaia train` wrote") from None
        if not sound:
            raise InputError(f"{path} is damaged: its weights do not match their checksum")
        return found


class _Known(BaseModel, defer_build=True):
    """Checks what a file says of its network."""

    inputs: Groups | str
    history: list[dict[str, Any]]
    setups: Annotated[list[dict[str, Any]], Field(min_length=1)] | None = None
    same_as: dict[str, str] = {}
    source: str | None = None


def read_arrays(path: PathLike, data: bytes | None = None) -> dict[str, NDArray[Any]]:
    """Read an .npz file, or its `data`, and run no code in it. Its archive checks every byte."""
    try:
        with expanded(path).open("rb") if data is None else io.BytesIO(data) as file:
            with zipfile.ZipFile(file) as archive:
                fits = sum(member.file_size for member in archive.infolist()) <= MAX_BYTES
                whole = fits and archive.testzip() is None
            if whole:
                file.seek(0)
                return dict(np.load(file, allow_pickle=False))
    except (FileNotFoundError, IsADirectoryError, PermissionError) as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    except Exception:  # A damaged archive can fail in many ways.
        pass
    raise InputError(f"{path} is damaged, or is not a network that `pangaia train` wrote")
