"""A training run's folder: its checkpoint while it lasts, and then its network."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pangaia_agents.net.weights import Network, read_arrays
from pangaia_sim.core.errors import InputError
from pangaia_sim.core.paths import check_writable

NET, CHECKPOINT = "net.npz", "checkpoint.npz"
WRITTEN = (NET, CHECKPOINT, "curve.csv", "curve.png")


class Checkpoint(NamedTuple):
    network: Network  # The last entry of its history is this run.
    moments: NDArray[np.float32]
    progress: dict[str, Any]

    def save(self, out: Path) -> None:
        extra = {"moments": self.moments, "progress": np.array(json.dumps(self.progress))}
        self.network.save(out / CHECKPOINT, extra)


def find_work(out: Path, run: dict[str, Any]) -> Network | Checkpoint | None:
    """Return the run's network if it has ended, or else its checkpoint. Refuse anyone else's."""
    for name in WRITTEN:
        check_writable(out / name, [Path(name).suffix])
    present = [name for name in WRITTEN if (out / name).exists()]
    if not present:
        return None
    if present[0] not in (NET, CHECKPOINT):
        raise InputError(
            f"{out} holds {present[0]}, which is no part of this run; choose another folder"
        )
    arrays = read_arrays(out / present[0])
    network = Network.of(arrays, out / present[0])
    theirs = network.history[-1] if network.history else {}
    for key, value in run.items():
        if key != "command" and theirs.get(key) != value:
            raise InputError(f"{out} holds a run that differs in its {key}; choose another folder")
    if present[0] == NET:
        return network
    if not {"moments", "progress"} <= arrays.keys():
        raise InputError(
            f"{out / CHECKPOINT} is a network, and no checkpoint; choose another folder"
        )
    return Checkpoint(network, arrays["moments"], json.loads(str(arrays["progress"])))
