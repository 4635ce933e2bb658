"""The `ppo` agent, which plays a trained policy, and the file that holds one.

A policy file is a NumPy archive of plain arrays: `about`, a JSON text, and `weights_N` and
`bias_N` for each layer. Reading it runs no code from it, and playing it needs no torch.
"""

from __future__ import annotations

import hashlib
import io
import json
import lzma
import os
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pangaia_sim.core.chance import MAX_SEED
from pangaia_sim.core.errors import InputError, shown, whole
from pangaia_sim.core.files import PathLike, write_atomically
from pangaia_sim.core.game import Game
from pangaia_sim.core.misfits import misfit_among
from pangaia_sim.core.observations import checked_version, observer_of
from pangaia_sim.core.values import real
from pangaia_sim.envs.layout import Layout
from pangaia_sim.games import make_stored

FORMAT = 1
MAX_BYTES = 1 << 29
COLD = 1e-9  # Below this temperature nothing is drawn.
ACTIVATIONS: dict[str, Callable[[NDArray[Any]], NDArray[Any]]] = {
    "Identity": lambda values: values,
    "ReLU": lambda values: np.maximum(values, 0),
    "Tanh": np.tanh,
}
_ABOUT = {"game": str, "rules": int, "layout": str, "setup": dict, "activations": list}


class Layer(NamedTuple):
    """It maps rows of inputs to `activation(inputs @ weights + bias)`."""

    weights: NDArray[Any]
    bias: NDArray[Any]
    activation: str = "Identity"


def layout_of(game: Game, version: int = 0) -> str:
    """A hash of what a network's inputs and outputs mean."""
    fields = observer_of(game.rules, version).record.fields
    features = [(name, part.shape) for name, part in fields.items()]
    return hashlib.sha256(json.dumps([features, game.action_names]).encode()).hexdigest()[:16]


def save_policy(
    model: Any, game: Game, path: PathLike, inputs: Layer | None = None, version: int | None = None
) -> None:
    """Write the policy of a Stable-Baselines3 model with an `MlpPolicy`, for `ppo:path=FILE`.

    `inputs` is the linear map through which the model saw its observations, if there was one.
    `version` is that of the observations: by default 1 if the model saw bytes, and else 0.
    """
    if version is None:
        version = int(model.observation_space.dtype == np.uint8)
    if getattr(model.get_vec_normalize_env(), "norm_obs", False):
        raise InputError("a policy file cannot hold VecNormalize's scaling; use norm_obs=False")
    if inputs is None:
        _check_unscaled(model, Layout(game, version))
    layers = _layers_of(model.policy)
    if inputs is not None:
        weights, bias, activation = layers[0]
        layers[0] = Layer(inputs.weights @ weights, inputs.bias @ weights + bias, activation)
    write_policy(layers, game, path, version)


def _check_unscaled(model: Any, layout: Layout) -> None:
    """A model's archive leaves its wrappers out, but keeps the last observations that it saw."""
    seen: Any = getattr(model, "_last_obs", None)
    if np.shape(seen)[-1:] == (layout.size,) and np.any((seen < layout.low) | (seen > layout.high)):
        raise InputError(
            "the model was trained on scaled observations, and a policy file cannot hold "
            "VecNormalize's scaling; use norm_obs=False"
        )
    had_wrapper = getattr(model, "_last_original_obs", None) is not None
    if seen is None and had_wrapper and model.get_vec_normalize_env() is None:
        raise InputError(
            "the model was trained under VecNormalize, whose scaling a policy file cannot hold; "
            "if it had norm_obs=False, load the model with that wrapper or with no env"
        )


def _layers_of(policy: Any) -> list[Layer]:
    parts = (policy.pi_features_extractor, policy.mlp_extractor.policy_net, policy.action_net)
    layers: list[Layer] = []
    for module in (module for part in parts for module in part.modules()):
        kind = type(module).__name__
        if kind == "Linear":
            weights, bias = (part.detach().cpu().numpy() for part in (module.weight, module.bias))
            layers.append(Layer(weights.T, bias))
        elif kind in ACTIVATIONS and layers:
            layers[-1] = layers[-1]._replace(activation=kind)
        elif kind not in ("FlattenExtractor", "Flatten", "Sequential"):
            raise InputError(
                f"a policy file holds Linear, ReLU and Tanh layers, not {kind}; "
                "to play another network, give an object with act_batch as the agent"
            )
    return layers


def write_policy(layers: Sequence[Layer], game: Game, path: PathLike, version: int = 0) -> None:
    """Write layers that lead from a game's observation to a number for each of its actions."""
    _check_fit(layers, observer_of(game.rules, version).size, game.num_actions)
    about = {
        "format": FORMAT,
        "game": game.name,
        "rules": game.rules.version,
        "layout": layout_of(game, version),
        "observation_version": checked_version(version),
        "setup": game.setup_dict,
        "activations": [layer.activation for layer in layers],
    }
    arrays: dict[str, Any] = {"about": np.array(json.dumps(about))}
    for index, layer in enumerate(layers):
        arrays[f"weights_{index}"] = layer.weights.astype(np.float32)
        arrays[f"bias_{index}"] = layer.bias.astype(np.float32)
    with write_atomically(path) as draft, draft.open("wb") as file:
        np.savez(file, **arrays)


def _check_fit(layers: Sequence[Layer], inputs: int, outputs: int) -> None:
    ends = (len(layers[0].weights), len(layers[-1].bias))
    if ends != (inputs, outputs):
        raise InputError(
            f"the policy has {ends[0]} inputs and {ends[1]} actions, "
            f"but the game has {inputs} and {outputs}"
        )


def _read_policy(path: Path) -> tuple[dict[str, Any], list[Layer], str]:
    """Return what a file says of itself, its layers and its hash."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1) if path.stat().st_size <= MAX_BYTES else b""
    except OSError as error:
        raise InputError(f"cannot read the policy {path}: {error.strerror}") from None
    try:
        about, layers = _unpacked(data, path)
    except InputError:
        raise
    except (
        EOFError, LookupError, MemoryError, OSError, OverflowError, RuntimeError, TypeError,
        ValueError, lzma.LZMAError, zipfile.BadZipFile, zlib.error,
    ):  # fmt: skip
        raise InputError(
            f"{path} is damaged, larger than {MAX_BYTES:,} bytes, or no policy file"
        ) from None
    return about, layers, hashlib.sha256(data).hexdigest()


def _unpacked(data: bytes, path: Path) -> tuple[dict[str, Any], list[Layer]]:
    with np.lib.npyio.NpzFile(io.BytesIO(data), allow_pickle=False) as arrays:
        if "policy.pth" in arrays:
            raise InputError(
                f"{path} is a Stable-Baselines3 archive, which can hold code: load it yourself, "
                "and write its policy with pangaia_agents.ppo.save_policy"
            )
        members: Any = arrays.zip
        if sum(member.file_size for member in members.infolist()) > MAX_BYTES:
            raise ValueError
        if members.testzip() is not None:  # NumPy would parse an array before its CRC is checked.
            raise ValueError
        about = json.loads(arrays["about"].item())
        if about["format"] > FORMAT:
            raise InputError(f"{path} has format {about['format']}; upgrade pangaia-sim to read it")
        if not all(isinstance(about[key], kind) for key, kind in _ABOUT.items()):
            raise TypeError
        first, *others = _stored_layers(arrays, about["activations"])
    return about, [first, *others]


def _stored_layers(arrays: Any, activations: list[str]) -> Iterator[Layer]:
    width = len(arrays["weights_0"])
    for index, activation in enumerate(activations):
        # In double precision, the rounding that varies with a batch's size changes no choice.
        weights = arrays[f"weights_{index}"].astype(np.float64)
        bias = arrays[f"bias_{index}"].astype(np.float64)
        fits = bias.ndim == 1 and weights.shape == (width, len(bias))
        if not (fits and activation in ACTIVATIONS and np.isfinite(weights.sum() + bias.sum())):
            raise ValueError
        width = len(bias)
        yield Layer(weights, bias, activation)


def game_of(path: PathLike) -> Game:
    """Return the game that a policy was trained in, by the rules that it had then."""
    about = _read_policy(Path(path).expanduser())[0]
    return make_stored(about["game"], about["setup"])


class PpoAgent:
    """Plays by the policy in the file at `path`.

    At `temperature` 1 it draws actions as the policy did in training, and at 0 it takes the
    likeliest. The draw is a hash of `seed` and the observation, so no batch can change it.
    """

    def __init__(self, path: PathLike | None = None, temperature: float = 1, seed: int = 0) -> None:
        if not isinstance(path, str | os.PathLike):
            raise InputError(f"it needs its file, as in ppo:path=policy.npz, not {shown(path)}")
        self.path = Path(path).expanduser()
        self.temperature = real(temperature, "temperature", 0, 1000)
        self.seed = whole(seed, "seed", 0, MAX_SEED)
        self.about, self.layers, self.digest = _read_policy(self.path)

    @property
    def observation_version(self) -> int:
        return self.about.get("observation_version", 0)

    def options(self, game: Game) -> dict[str, Any]:
        """Refuse a game with another layout."""
        about, policy = self.about, f"the policy {self.path}"
        if about["game"] != game.name:
            raise InputError(f"{policy} is for {shown(about['game'])}, not for {game.name!r}")
        if about["layout"] != layout_of(game, self.observation_version):
            raise InputError(f"{policy} is for another layout of observations or actions")
        drawing = {"temperature": self.temperature, "seed": self.seed}
        return {"path": str(self.path), "sha256": self.digest} | drawing

    def misfit(self, game: Game) -> list[str]:
        setup = self.about["setup"]
        # Where a setup lacks keys, those say how its rules differ.
        same_keys = game.rules.setup.stored(setup) == setup
        other_rules = same_keys and self.about["rules"] != game.rules.version
        return misfit_among([setup], game) + (["the rules' version"] if other_rules else [])

    def act_batch(self, observations: NDArray[Any], masks: NDArray[Any]) -> NDArray[np.intp]:
        _check_fit(self.layers, observations.shape[-1], masks.shape[-1])
        values = observations
        for weights, bias, activation in self.layers:
            values = ACTIVATIONS[activation](values @ weights + bias)
        values = np.where(masks, values, -np.inf)
        if self.temperature < COLD:
            return values.argmax(axis=1)
        odds = np.exp((values - values.max(axis=1, keepdims=True)) / self.temperature).cumsum(
            axis=1
        )
        return (odds > odds[:, -1:] * self._draws(observations)[:, None]).argmax(axis=1)

    def _draws(self, observations: NDArray[Any]) -> NDArray[np.float64]:
        """A number from 0 up to 1 for each row."""
        key, rows = self.seed.to_bytes(8, "little"), np.ascontiguousarray(observations, "<f4")
        digests = b"".join(hashlib.sha256(key + row.tobytes()).digest()[:4] for row in rows)
        return np.frombuffer(digests, "<u4") / 2**32
