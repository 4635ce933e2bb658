"""Study and tuning folders of formats 1 to 3, which a `study.json` describes.

Such a folder goes on as it began: by the rules, seatings, columns, `net` and defaults of its time.
`as_begun` spells those out in its design, and `lab/store/old_folders.py` converts its work. Nothing
here writes, so the old files stay as they are.
"""

from __future__ import annotations

import contextlib
import functools
import json
import re
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from pangaia_sim.core.contract import Rules
from pangaia_sim.core.digests import digest
from pangaia_sim.core.errors import InputError, tidy
from pangaia_sim.core.files import PathLike
from pangaia_sim.core.game import Game
from pangaia_sim.core.learning import CHECKPOINT_FILE, NET_FILE, Checkpoint, learner
from pangaia_sim.core.paths import checked_path
from pangaia_sim.core.setup import Model
from pangaia_sim.legacy.parquet_seals import seal_holds

if TYPE_CHECKING:
    import pandas as pd

D = TypeVar("D", bound=Model)

MANIFEST, TRIALS = "study.json", "measured.json"
# The games of a training and the number of runs, where a file did not give them.
GAMES = {"forests": 40_000, "gods": 64_000, "sprout": 120_000}
OTHER_GAMES, RUNS = 40_000, 2
RANDOM_GAMES = 16  # Of which a study of format 3 keeps a hash for each setup.
_SHARD = re.compile(r"(\d{4,15})-(\d{10})-(\d{10})")


def _read(path: Path) -> dict[str, Any] | None:
    """Return one of the folder's JSON files, unless it is missing or damaged."""
    try:
        data = json.loads(path.read_bytes())
        checksum = data.pop("checksum", None)
        sound = checksum == digest(data) or (checksum is None and data["format"] == 1)
    except (FileNotFoundError, ValueError, TypeError, KeyError, AttributeError, RecursionError):
        return None
    return data if sound else None


def old_folder(out: PathLike | None) -> OldFolder | None:
    if out is None or not ((path := checked_path(out)) / MANIFEST).is_file():
        return None
    match manifest := _read(path / MANIFEST) or {}:
        case {"game": str(), "seed": int(), "rules": [int(), *_], "setups": list()}:
            return OldFolder(path, manifest)
    if (path / TRIALS).exists() or any(_SHARD.fullmatch(s.stem) for s in path.glob("shards/*")):
        raise InputError(
            f"{path / MANIFEST} is damaged; delete it to play the study again by today's defaults"
        )
    return None


def as_begun(design: D, out: PathLike | None) -> D:
    """Return a study or a tuning as it was meant, if an earlier release began it in `out`."""
    given: Any = design
    old = old_folder(out)
    if old is None or (old.game, old.seed) != (given.game.name, given.seed):
        return design
    warnings.warn(f"an earlier release began {out}, so its defaults hold", stacklevel=1)
    keys = {name: getattr(design, name) for name in design.model_fields_set}
    adapt: Any = given.adapt or False
    if adapt:
        usual = {"games": GAMES.get(old.game, OTHER_GAMES), "runs": RUNS}
        adapt = usual | adapt.model_dump(exclude_unset=True)
    elif "lineups" not in keys:
        keys.setdefault("agents", ["heuristic"])
    named = set(map(tidy, given.setup))
    former = {key: value for key, value in old.former(given.game).items() if key not in named}
    conventions = {"seating": old.seating, "seats_need_equal_agents": False, "net_release": 1}
    return design.model_validate(
        keys | {"adapt": adapt, "setup": former | given.setup, "conventions": conventions}
    )


def measured_trials(
    out: PathLike | None, tuning: Any, lineup: Any, training: int | None
) -> dict[str, tuple[float | None, list[float] | None]]:
    """Return the distance and the misses of an old tuning's trials, by their changes as JSON.

    It kept those, and not their games. They count only for the same search, whose unchanged setup
    is that of `lineup`.
    """
    if tuning.target.others or not (old := old_folder(out)):
        return {}
    manifest, stored = old.manifest, _read(old.path / TRIALS) or {}
    then = [manifest.get(key) for key in ("game", "seed", "games for a trial", "adapt", "options")]
    target = tuning.target.model_dump(exclude={"others"})
    same = (
        then == [lineup.game.name, tuning.seed, tuning.games, training, digest([lineup.options])]
        and {"tolerance": None} | manifest.get("targets", {}) == target
        and old.has_rules_of(lineup.game)
        and manifest["setups"][0][1] == old.setup_key(lineup.game)
    )
    distances, misses = stored.get("distances", {}) if same else {}, stored.get("misses", {})
    return {name: (distance, misses.get(name)) for name, distance in distances.items()}


class OldFolder:
    def __init__(self, path: Path, manifest: dict[str, Any]) -> None:
        self.path, self.manifest = path, manifest
        self.seed = manifest["seed"]
        self.game, self.seating = manifest["game"], manifest.get("seating", "cyclic")

    def former(self, rules: Rules) -> dict[str, Any]:
        """Return the setup keys that make today's rules play as they did then."""
        known = self.manifest.get("keys", ())
        return {key: old for key, old in rules.setup.former.items() if key not in known}

    def lacks(self, game: Game, seed: int) -> set[str]:
        """Return the columns of today that its games of a setup and a seed were stored without."""
        stored = {(part.seed, key) for part in self._parts for _, key in part.manifest["setups"]}
        if game.name != self.game or (seed, self.setup_key(game)) not in stored:
            return set()
        lacking = game.rules.columns.fields.keys() - set(self.manifest["rules"][1:])
        naming = game.rules.named_columns
        return lacking.union(naming.names(game.setup) if lacking & set(naming.fields) else ())

    def training(
        self, game: Game, start: str, restriction: Mapping[str, str], games: int, seed: int
    ) -> Checkpoint | None:
        """Return a training's network, or else its checkpoint. `start` is a network's checksum."""
        own = self.setup_key(game)
        for setup in (own, digest([own, "against its start"])):
            name = digest([game.name, setup, start, restriction, games, seed])
            for part in self._parts:
                for file in (NET_FILE, CHECKPOINT_FILE) if part.has_rules_of(game) else ():
                    for path in sorted(part.path.glob(f"nets/{name}-run*/{file}")):
                        with contextlib.suppress(InputError):
                            return learner().read(path.read_bytes(), str(path))
        return None

    def shards(
        self, lineup: Any, seed: int, record: bool, checksums: Sequence[str]
    ) -> Iterator[tuple[int, int, Callable[[], pd.DataFrame | None]]]:
        """Yield the first and last games of a line-up's shards, each with its reader.

        `checksums` are those of the networks that take the seats of its adapting agents.
        """
        for part in self._parts:
            given = part.manifest["seed"], part.manifest.get("record"), part.seating
            if given != (seed, record, lineup.seating) or not part.has_rules_of(lineup.game):
                continue
            for slot, mark in part._slots(lineup, checksums):
                for path in sorted(part.path.glob(f"shards/{slot:04}-*.parquet")):
                    if match := _SHARD.fullmatch(path.stem):
                        first, last = int(match[2]), int(match[3])
                        yield first, last, functools.partial(
                            _rows, path, mark, lineup, seed, first, last
                        )  # fmt: skip

    @functools.cached_property
    def _parts(self) -> list[OldFolder]:
        """Itself, and the studies in it: those of a diagnosis, and a tuning's checks."""
        inner = [*self.path.glob(f"*/{MANIFEST}"), *self.path.glob(f"diagnosis/*/{MANIFEST}")]
        parts = [OldFolder(path.parent, found) for path in sorted(inner) if (found := _read(path))]
        return [self, *(part for part in parts if part.game == self.game)]

    def has_rules_of(self, game: Game) -> bool:
        """Whether the rules are those of the time. A user's own game may have been edited since."""
        version, rules = self.manifest["rules"][0], game.rules
        if version != rules.version and not (version < rules.version and self.former(rules)):
            return False
        if "marks" not in self.manifest:
            return "source" not in game.identity
        ends = [part.tolist() for part in game.counted_rollouts(game.new(0), RANDOM_GAMES, 0)]
        return self.manifest["marks"].get(self.setup_key(game)) == digest(ends)

    def setup_key(self, game: Game) -> str:
        former = self.former(game.rules)
        return digest({k: v for k, v in game.setup_dict.items() if former.get(k, ...) != v})

    def _slots(self, lineup: Any, checksums: Sequence[str]) -> Iterator[tuple[int, str | None]]:
        """Yield the numbers that begin the names of a line-up's shards, and the shards' mark."""
        manifest, wanted = self.manifest, [self.setup_key(lineup.game), lineup.label]
        if "cells" in manifest:
            for slot, cell in enumerate(manifest["cells"]):
                if cell[:3] == [*wanted, digest(lineup.options)] and bool(cell[3]) == bool(
                    checksums
                ):
                    yield slot, digest([cell, sorted(checksums)])
        elif manifest.get("kind") == "study" and not checksums:
            # Format 1 has one hash of all its agents' options, as they stand in each setup.
            setups, seated = manifest["setups"], manifest["lineups"]
            named_in_full = all(name == spec for name, spec in lineup.specs.items())
            if named_in_full or manifest["options"] == digest([lineup.options] * len(setups)):
                for slot, (setup_id, label) in enumerate(seated):
                    if [setups[setup_id][1], label] == wanted:
                        yield slot, None


def _rows(
    path: Path, mark: str | None, lineup: Any, seed: int, first: int, last: int
) -> pd.DataFrame | None:
    """Return a shard's games, unless they are damaged or are others."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    data, players = path.read_bytes(), lineup.game.players
    try:
        table = pq.ParquetFile(pa.BufferReader(data), page_checksum_verification=True).read()
        table.validate(full=True)
        stored = (table.schema.metadata or {}).get(b"cell")
        rows = table.replace_schema_metadata().to_pandas()
        deals = lineup.schedule(seed, first, last - first)[0].repeat(players)
        sound = seal_holds(data) and np.array_equal(rows["deal"], deals)
    except (OSError, ValueError, NotImplementedError, TypeError, LookupError):
        return None
    if not sound or (stored and stored.decode() != mark):
        return None
    placed = [name for name in rows if name == "variant" or name.startswith("setup.")]
    return rows.drop(columns=placed).assign(game_id=np.arange(first, last).repeat(players))


def net_release_of(record: Mapping[str, Any]) -> int | None:
    """Return what plain `net` meant to the training of a record, if not the latest."""
    return 1 if "rival" in record else None


def recorded_run(theirs: Mapping[str, Any], ours: Mapping[str, Any]) -> Mapping[str, Any]:
    """Return what a network's history says of a training, in the keys of today's record, `ours`.

    A network of format 1 knows its rival by a hash that can no longer be made, so only its command
    tells which it was.
    """
    if "rival" not in theirs:
        return theirs
    same_rival = theirs["rival"] and theirs.get("command") == ours["command"]
    return {
        **theirs,
        "game": ours["game"],
        "against": ours["against"] if same_rival else theirs["rival"],
    }
