"""The trainings of a study with `adapt`, and the folder in which their networks are kept."""

from __future__ import annotations

import contextlib
import copy
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from pangaia_sim.core import restrictions
from pangaia_sim.core.agents import Agent
from pangaia_sim.core.contract import Rules
from pangaia_sim.core.digests import digest
from pangaia_sim.core.errors import InputError
from pangaia_sim.core.files import write_atomically
from pangaia_sim.core.game import Game
from pangaia_sim.core.progress import Bar, no_bar
from pangaia_sim.lab.nets import NETS, kept_net, remember, scratch_home, unrestricted
from pangaia_sim.lab.play.simulation import Lineup
from pangaia_sim.lab.studies.train import train

# The games of a training. They are fixed, so that a study is the same on every machine.
USUAL_GAMES = {"forests": 40_000, "gods": 64_000, "sprout": 120_000}
OTHER_GAMES = 40_000
USUAL_MINUTES = 1.25  # What they take on two cores, with two seats.
NET_FILE, CHECKPOINT = "net.npz", "checkpoint.npz"  # As the trainer names them.
LEG_SECONDS = 25  # Of training on a cluster, after which its next checkpoint comes home.
PROBE_GAMES = 72  # Two steps of the learner.


def usual_games(rules: Rules) -> int:
    return USUAL_GAMES.get(rules.name, OTHER_GAMES)


class Leg(NamedTuple):
    """What a stretch of training left: the network, or else a checkpoint."""

    file: str
    data: bytes
    games: int  # Played in all legs so far.


class _Pause(Exception):
    pass


@dataclass(frozen=True)
class Training:
    """Self-play of one network in one setup. `key` names all that decides its outcome."""

    key: str
    game: Game
    start: Agent
    games: int
    seed: int
    against: Agent | None = None  # A frozen rival, in the place of self-play.

    @classmethod
    def of(cls, game: Game, setup: str, start: Agent, games: int, seed: int, run: int) -> Training:
        """Plan one run. `setup` is the setup's digest, and `seed` is the study's.

        Agents that differ only in their search share it. All setups train on the same deals.
        """
        options = start.options(game)
        own = int(digest(["training", seed, run]), 16) >> 1
        recipe = [game.name, setup, options["checksum"], _restrictions(options), games, own]
        return cls(f"{digest(recipe)}-run{run}", game, start, games, own)

    @property
    def path(self) -> str:
        return f"{NETS}/{self.key}/{NET_FILE}"

    def run(self, out: Path, workers: int, bar: Bar) -> None:
        """Train into a folder, from its checkpoint if that can be used."""
        held = _restrictions(self.start.options(self.game))
        how: dict[str, Any] = {
            "games": self.games, "seed": self.seed, "against": self.against, "workers": workers,
            "out": out, "display": bar, "curve": False, "command": "a study with adapt", **held,
        }  # fmt: skip
        resumed = (out / CHECKPOINT).exists()
        with _file_of(self.start, self.game) as start:
            try:
                train(self.game, start=start, **how)
            except InputError:
                if not resumed:
                    raise
                (out / CHECKPOINT).unlink(missing_ok=True)
                train(self.game, start=start, **how)

    def leg(self, checkpoint: bytes | None, workers: int) -> Leg:
        """Train for a while on a machine that does not have the study's folder."""
        deadline, games = time.monotonic() + LEG_SECONDS, 0

        @contextlib.contextmanager
        def pausing(label: str, total: int, done: int) -> Iterator[Callable[[int], None]]:
            nonlocal games
            games, seen = done, saved.stat().st_mtime_ns

            def advance(steps: int) -> None:
                nonlocal games, seen
                games, before, seen = games + steps, seen, saved.stat().st_mtime_ns
                if seen != before and time.monotonic() > deadline:
                    raise _Pause

            yield advance

        with tempfile.TemporaryDirectory() as out:
            saved = Path(out, CHECKPOINT)
            if checkpoint:
                saved.write_bytes(checkpoint)
            try:
                self.run(Path(out), workers, pausing)
            except _Pause:
                return Leg(CHECKPOINT, saved.read_bytes(), games)
            return Leg(NET_FILE, Path(out, NET_FILE).read_bytes(), self.games)


def _restrictions(options: Mapping[str, Any]) -> dict[str, Any]:
    return {key: options[key] for key in restrictions.OPTIONS if options.get(key)}


@contextlib.contextmanager
def _file_of(net: Agent, game: Game) -> Iterator[Path]:
    """The trainer starts from a file, and an agent may have its network only in memory."""
    with tempfile.TemporaryDirectory() as folder:
        unrestricted(net).network_for(game).save(path := Path(folder, NET_FILE))
        yield path


def learner_mark(game: Game, start: Agent) -> str:
    """Return what a brief training leads to, which gives away a change to the learner."""
    with _file_of(start, game) as path:
        return train(game, games=PROBE_GAMES, start=path, workers=1).options(game)["checksum"][:16]


class Nets:
    """The networks in a folder, or else in this process. `lenders` may have those that it lacks."""

    def __init__(self, out: Path | None, lenders: Sequence[Path] = ()) -> None:
        self.out, self.lenders = out, lenders
        self.checksums: dict[str, str] = {}  # Of the finished trainings, by key.

    @property
    def home(self) -> Path:
        return self.out or scratch_home()

    def finished(self, training: Training) -> bool:
        """Whether a network is here and whole. A damaged one is removed, to be trained again."""
        path = self.home / training.path
        if training.key not in self.checksums and path.exists():
            path.open("rb").close()  # A fault of the disk is no damage.
            try:
                net = kept_net("", {"path": training.path}, self.home)
                self.checksums[training.key] = net.options(training.game)["checksum"]
            except InputError:
                path.unlink()
        return training.key in self.checksums

    def lacking(self, trainings: Sequence[Training]) -> list[Training]:
        remember(self.home)
        for training in trainings:
            for lender in self.lenders:
                if (lender / training.path).is_file() and not self.finished(training):
                    self.save(training, NET_FILE, (lender / training.path).read_bytes())
        return [training for training in trainings if not self.finished(training)]

    def save(self, training: Training, file: str, data: bytes) -> None:
        folder = (self.home / training.path).parent
        with write_atomically(folder / file) as draft:
            draft.write_bytes(data)
        if file == NET_FILE:
            (folder / CHECKPOINT).unlink(missing_ok=True)

    def checkpoint(self, training: Training) -> bytes | None:
        path = (self.home / training.path).with_name(CHECKPOINT)
        return path.read_bytes() if path.exists() else None

    def train(
        self, trainings: Sequence[Training], workers: int, bar: Bar = no_bar, remote: Any = None
    ) -> None:
        """Finish some trainings, here or on a cluster."""
        if not trainings:
            return
        lacking = self.lacking(trainings)
        total = sum(training.games for training in trainings)
        with bar("training", total, total - sum(one.games for one in lacking)) as advance:

            @contextlib.contextmanager
            def part(label: str, total: int, done: int) -> Iterator[Callable[[int], None]]:
                advance(done)
                yield advance

            if remote:
                remote.train(lacking, self, advance)
            else:
                for training in lacking:
                    training.run((self.home / training.path).parent, workers, part)
        if self.lacking(lacking):
            raise InputError(f"a network in {self.home / NETS} was damaged; run the same command")

    def options(self, lineup: Lineup, nets: Mapping[str, Training]) -> dict[str, dict[str, Any]]:
        """Return the options that some agents of a line-up have once they have adapted."""
        return {
            name: lineup.options[name] | {"path": one.path, "checksum": self.checksums[one.key]}
            for name, one in nets.items()
        }

    def seated(self, lineup: Lineup, nets: Mapping[str, Training]) -> Lineup:
        """Return a line-up in which the adapted networks have the others' names and seats."""
        options, lineup = self.options(lineup, nets), copy.copy(lineup)
        lineup.agents = [
            kept_net(one.name, options[one.name], self.home) if one.name in nets else one
            for one in lineup.agents
        ]
        return lineup
