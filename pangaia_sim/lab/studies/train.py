"""`train`: one training that a user asks for, in a folder of its own, with a learning curve."""

from __future__ import annotations

import contextlib
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from pangaia_sim.core import warming
from pangaia_sim.core.agents import Agent, agent, spell
from pangaia_sim.core.chance import checked_seed
from pangaia_sim.core.digests import digest, plain
from pangaia_sim.core.errors import InputError, shown, whole
from pangaia_sim.core.files import PathLike, write_atomically
from pangaia_sim.core.game import Game
from pangaia_sim.core.learning import CHECKPOINT_FILE, NET_FILE, Checkpoint, Training, learner
from pangaia_sim.core.locks import locked
from pangaia_sim.core.paths import check_writable, checked_path
from pangaia_sim.core.progress import Bar, no_bar
from pangaia_sim.core.restrictions import OPTIONS, Limits, Restriction
from pangaia_sim.core.values import real
from pangaia_sim.core.workers import checked_workers
from pangaia_sim.lab.nets import NET, of_release, restricted
from pangaia_sim.lab.play.simulation import game_for
from pangaia_sim.lab.store import tasks
from pangaia_sim.lab.store.keys import AgentKeys
from pangaia_sim.lab.studies.curve import Curve
from pangaia_sim.legacy.folders import net_release_of, recorded_run

NOTHING = "nothing"
DEFAULT_MINUTES = 2.0
MAX_MINUTES = 60 * 24 * 30
MAX_GAMES = 10**12
MAX_SETUPS = 10_000


def train(
    game: str | Game,
    setup: Mapping[str, Any] | Sequence[Mapping[str, Any]] | None = None,
    *,
    minutes: float | None = None,
    games: int | None = None,
    start: PathLike | None = None,
    against: Any = None,
    against_share: float = 1.0,
    never: str | Sequence[str] | None = None,
    always: str | Sequence[str] | None = None,
    workers: int | None = None,
    seed: int | None = 0,
    out: PathLike | None = None,
    command: str | None = None,
    display: Bar = no_bar,
    curve: bool = True,
) -> Agent:
    """Train the `net` agent by self-play, or against one fixed agent, and return it.

    It trains for two minutes unless `minutes` or `games` is given. `start` is a network's file, or
    "nothing"; by default it is the shipped network. With a list of setups, each game draws one.
    With `against_share` below 1, the other games are self-play, as are all co-operative ones.
    `never` and `always` restrict the network's seats, and the agent that is returned.
    With `out` it writes net.npz there, and with `curve` its curve, and a stopped run goes on.
    The same `games` and `seed` give the same network on any number of workers.
    """
    if minutes is not None and games is not None:
        raise InputError("give either minutes or games, not both")
    setups: list[Any] = list(setup) if isinstance(setup, list | tuple) else [setup]
    whole(len(setups), "the number of setups", 1, MAX_SETUPS)
    if games is None:
        minutes = real(
            DEFAULT_MINUTES if minutes is None else minutes, "minutes", 0.01, MAX_MINUTES
        )
    else:
        games = whole(games, "games", 1, MAX_GAMES)
    from_nothing = isinstance(start, str) and start.strip().casefold() == NOTHING
    origin = None if start is None else NOTHING if from_nothing else checked_path(start)
    begun, seed = {} if out is None else _begun(out), checked_seed(seed)
    rival = None if against is None else of_release([agent(against)], net_release_of(begun))[0]
    variants = [game_for(game, None, keys) for keys in setups]
    restriction, share = Restriction.of(never, always), real(against_share, "against_share", 0, 1)
    if share < 1 and rival is None:
        raise InputError("against_share applies only with an agent to train against")
    for variant in variants:
        if restriction:
            restriction.fill(Limits(), variant)
        if rival and variant.cooperative and share == 1:
            raise InputError(f"{variant} has no rivals, so there is nobody to train against")
        if rival:
            rival.options(variant)
    if command is None:
        given: dict[str, Any] = {"minutes": minutes, "games": games}
        given |= {"start": origin and str(origin), "against": rival and rival.name}
        given |= {"against_share": share if share < 1 else None, **restriction.options}
        given |= {"seed": seed}
        keys = "".join(f", {key}={value!r}" for key, value in given.items() if value is not None)
        what = variants[0] if len(variants) == 1 else f"{variants[0].name!r}, {shown(setups)}"
        command = f"train({what}{keys})"
    if from_nothing:
        first = learner().untrained(variants[0].rules, seed)
    elif origin:
        first = agent(spell(NET, {"path": str(origin)}))
    else:
        first = _shipped(min(variants, key=lambda one: one.cooperative), begun)
    # All that decides the network. A folder goes on only with the same.
    record = plain({
        "command": command,
        "setup": digest([variant.setup_dict for variant in variants]),
        "game": digest([variant.identity for variant in variants]),
        "start": NOTHING if from_nothing else first.options(variants[0])["checksum"],
        "against": rival and AgentKeys().of(rival, variants[0]),
        "against_share": share if share < 1 else None,
        **dict.fromkeys(OPTIONS), **restriction.options,
        "seed": seed,
        "length": {"minutes": minutes, "games": games},
    })  # fmt: skip
    training = Training(variants, first, seed, games, minutes, rival, share, restriction, record)
    threads = checked_workers(workers)
    warming.expect(variants[0], [rival.spec if rival else None, NET])
    if out is None:
        with _progress(display, training, None) as advance:
            trained = learner().train(training, None, threads, advance=advance)
        return restricted(learner().player(trained), restriction)
    folder = checked_path(out)
    _train_in(folder, training, threads, display, curve)
    return agent(spell(NET, {"path": str(folder / NET_FILE), **restriction.options}))


def _begun(out: PathLike) -> Mapping[str, Any]:
    """Return the record of the run that a folder holds, if any. `_saved` reports its faults."""
    for name in (NET_FILE, CHECKPOINT_FILE):
        with contextlib.suppress(InputError, OSError):
            path = check_writable(checked_path(out) / name, [".npz"])
            return learner().read(path.read_bytes(), name).record
    return {}


def _shipped(game: Game, begun: Mapping[str, Any]) -> Agent:
    """Return the shipped network. A run that began from an earlier one keeps to that."""
    with contextlib.suppress(InputError):
        (then := agent(spell(NET, {"checksum": str(begun.get("start"))}))).options(game)
        return then
    return agent(spell(NET, {"checksum": agent(NET).options(game)["checksum"]}))


def _train_in(folder: Path, training: Training, threads: int, bar: Bar, with_curve: bool) -> None:
    """Go on from what the folder holds. The training pauses for each checkpoint and each point."""
    Curve.check_folder(folder, ours=_saved(folder, training) is not None)
    with locked(folder), _progress(bar, training, saved := _saved(folder, training)) as advance:
        curve = Curve(folder, training, threads) if with_curve else None
        while True:
            until = curve.update(saved) if curve else 1.0
            if saved and saved.finished:
                break
            saved = learner().train(
                training,
                saved,
                threads,
                seconds=tasks.CHECKPOINT_SECONDS,
                until=until,
                advance=advance,
            )
            with write_atomically(folder / saved.file_name) as draft:
                draft.write_bytes(saved.data)
        (folder / CHECKPOINT_FILE).unlink(missing_ok=True)


def _saved(folder: Path, training: Training) -> Checkpoint | None:
    """Return the run's network if it has ended, or else its checkpoint. Refuse any other file."""
    for name in (NET_FILE, CHECKPOINT_FILE):
        if not (path := check_writable(folder / name, [".npz"])).exists():
            continue
        try:
            saved = learner().read(path.read_bytes(), str(path))
        except InputError as error:
            raise InputError(f"{error}; delete it, or choose another folder") from None
        theirs = recorded_run(saved.record, training.record)
        unlike = [k for k, v in training.record.items() if k != "command" and theirs.get(k) != v]
        if unlike or saved.file_name != name:
            cause = f"a run that differs in its {unlike[0]}" if unlike else f"a misnamed {name}"
            raise InputError(f"{folder} holds {cause}; choose another folder")
        return saved
    return None


@contextlib.contextmanager
def _progress(
    bar: Bar, training: Training, saved: Checkpoint | None
) -> Iterator[Callable[[int], None]]:
    """Yield a counter of games, whose bar shows games or else seconds."""
    if training.games:
        with bar("Games", training.games, saved.games if saved else 0) as advance:
            yield advance
        return
    total = round(60 * (training.minutes or 0))
    done = 0 if saved is None else total if saved.finished else int(saved.seconds)
    began, shown_so_far = 0.0, 0

    def tick(games: int) -> None:
        nonlocal began, shown_so_far
        began = began or time.monotonic()  # Not while it compiles.
        now = min(int(time.monotonic() - began), total - done)
        advance(now - shown_so_far)
        shown_so_far = now

    with bar("Seconds", total, done) as advance:
        yield tick
