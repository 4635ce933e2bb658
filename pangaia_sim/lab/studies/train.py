"""`train`: what a user asks of the learner, checked, and handed to the installed trainer."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path
from typing import Any

from pangaia_sim.core import warming
from pangaia_sim.core.agents import Agent, agent
from pangaia_sim.core.chance import checked_seed
from pangaia_sim.core.errors import InputError, shown, whole
from pangaia_sim.core.files import PathLike
from pangaia_sim.core.game import Game
from pangaia_sim.core.paths import checked_path
from pangaia_sim.core.progress import Bar, no_bar
from pangaia_sim.core.restrictions import Limits, Restriction
from pangaia_sim.core.values import real
from pangaia_sim.core.workers import checked_workers
from pangaia_sim.lab.play.simulation import game_for

GROUP = "pangaia_sim.trainers"
NOTHING = "nothing"
DEFAULT_MINUTES = 2.0
MAX_MINUTES = 60 * 24 * 30
MAX_GAMES = 10**12
MAX_SETUPS = 10_000


@dataclass(frozen=True)
class Request:
    """One training run. It has either `minutes` or `games`."""

    setups: Sequence[Game]  # Games are drawn evenly from these. The curve is that of the first.
    minutes: float | None
    games: int | None
    start: Path | str | None  # A network's file, `NOTHING`, or None for the shipped one.
    against: Agent | None
    against_share: float  # Of the games that have rivals.
    restriction: Restriction  # Of the seats that the network plays.
    seed: int
    workers: int
    out: Path | None
    command: str  # What the network's file records.
    display: Bar
    curve: bool = True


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
    rival, seed = None if against is None else agent(against), checked_seed(seed)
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
    request = Request(
        setups=variants, minutes=minutes, games=games, start=origin, against=rival, seed=seed,
        workers=checked_workers(workers), out=None if out is None else checked_path(out),
        against_share=share, restriction=restriction, command=command, display=display, curve=curve,
    )  # fmt: skip
    warming.expect(variants[0], [rival.spec if rival else None, "net"])
    return metadata.entry_points(group=GROUP)["net"].load()(request)
