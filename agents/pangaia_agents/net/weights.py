"""`Network`: one game's weights, and their file."""

from __future__ import annotations

import hashlib
import json
import zipfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pangaia_agents.net.layers import DENSE_BYTES, TRUNK, WIDE, Weights
from pangaia_sim.core.contract import Rules
from pangaia_sim.core.errors import InputError, shown
from pangaia_sim.core.features import Features, features_of
from pangaia_sim.core.files import PathLike, expanded, write_atomically

FORMAT = 1
SHIPPED = Path(__file__).parent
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


def size_for(features: Features) -> int:
    position, candidate = features.sizes
    return DENSE + TRUNK * position + WIDE * candidate


@dataclass(eq=False)
class Network:
    """`weights` is flat: the record `Weights`, and then the inputs' rows."""

    game: str
    features: str  # The `Features.digest` that it reads.
    weights: NDArray[np.float32]
    history: list[dict[str, Any]] = field(default_factory=list)  # Each run that trained it.

    def __post_init__(self) -> None:
        given, self.weights = self.weights, aligned(len(self.weights))
        self.weights[:] = given

    def __reduce__(self) -> tuple[Any, ...]:
        return Network, (self.game, self.features, self.weights, self.history)  # To align them.

    @classmethod
    def untrained(cls, rules: Rules, seed: int) -> Network:
        features, rng = features_of(rules), np.random.default_rng(seed)
        # Uniform numbers are the same on every machine; normal ones pass through its logarithm.
        weights = (rng.random(size_for(features), np.float32) - 0.5) * np.float32(12**0.5)
        dense, candidates = weights[:DENSE].view(Weights.dtype), DENSE + TRUNK * features.sizes[0]
        for name in Weights.fields:
            dense[name] *= SCALES.get(name, 0.0)
        dense["context_bias"] = 1
        weights[DENSE:candidates] *= POSITION_SCALE
        weights[candidates:] *= CANDIDATE_SCALE
        return cls(rules.name, features.digest, weights)

    @property
    def checksum(self) -> str:
        return hashlib.sha256(self.weights.astype("<f4").tobytes()).hexdigest()

    def check_fits(self, rules: Rules, source: str) -> None:
        if self.game != rules.name:
            raise InputError(f"{source} is a network for {shown(self.game)}, not {rules.name!r}")
        features = features_of(rules)
        if self.features != features.digest or len(self.weights) != size_for(features):
            raise InputError(
                f"{source} was trained on other features of {rules.name}; train it anew"
            )

    def save(self, path: PathLike, extra: dict[str, NDArray[Any]] | None = None) -> None:
        """Write the file, with any `extra` arrays. The same network gives the same bytes."""
        about = {"format": FORMAT, "game": self.game, "features": self.features}
        about |= {"checksum": self.checksum, "history": self.history}
        arrays = {"about": np.array(json.dumps(about)), "weights": self.weights, **(extra or {})}
        with write_atomically(path) as draft, draft.open("wb") as file:
            np.savez(file, **arrays)  # type: ignore[arg-type]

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
            found = cls(about["game"], about["features"], arrays["weights"], list(about["history"]))
            sound = found.checksum == about["checksum"] and np.isfinite(found.weights).all()
        except InputError:
            raise
        except (KeyError, TypeError, ValueError):
            raise InputError(f"{path} is not a network that `pangaia train` wrote") from None
        if not sound:
            raise InputError(f"{path} is damaged: its weights do not match their checksum")
        return found


def read_arrays(path: PathLike) -> dict[str, NDArray[Any]]:
    """Read an .npz file without running any code in it. Its archive checks every array's bytes."""
    try:
        with zipfile.ZipFile(expanded(path)) as archive:
            fits = sum(member.file_size for member in archive.infolist()) <= MAX_BYTES
            whole = fits and archive.testzip() is None
        if whole:
            with np.load(expanded(path), allow_pickle=False) as arrays:
                return dict(arrays)
    except (FileNotFoundError, IsADirectoryError, PermissionError) as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    except Exception:  # A damaged archive can fail in many ways.
        pass
    raise InputError(f"{path} is damaged, or is not a network that `pangaia train` wrote")


def shipped_path(rules: Rules) -> Path:
    return SHIPPED / f"{rules.name}.npz"
