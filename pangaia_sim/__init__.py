"""Compiled simulators of three tabletop games, with agents, environments and a balance lab."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from pangaia_sim import _registration
from pangaia_sim.legacy import pickles as _pickles

if TYPE_CHECKING:
    from pangaia_sim.core.agents import agent as agent
    from pangaia_sim.core.batch import Batch as Batch
    from pangaia_sim.core.errors import InputError as InputError
    from pangaia_sim.core.game import Game as Game
    from pangaia_sim.core.state import State as State
    from pangaia_sim.envs.layout import Layout as Layout
    from pangaia_sim.games import make as make
    from pangaia_sim.lab.benchmark.comparing import compare as compare
    from pangaia_sim.lab.benchmark.scoring import evaluate as evaluate
    from pangaia_sim.lab.estimates import win_rates as win_rates
    from pangaia_sim.lab.export import export_games as export_games
    from pangaia_sim.lab.play.luck import with_luck as with_luck
    from pangaia_sim.lab.play.simulation import simulate as simulate
    from pangaia_sim.lab.play.tournament import tournament as tournament
    from pangaia_sim.lab.playtests.comparison import playtests as playtests
    from pangaia_sim.lab.replay import GameRecord as GameRecord
    from pangaia_sim.lab.reports.document import report as report
    from pangaia_sim.lab.review.analysis import analyse as analyse
    from pangaia_sim.lab.review.games import review as review
    from pangaia_sim.lab.store.results import load_results as load_results
    from pangaia_sim.lab.store.results import save_results as save_results
    from pangaia_sim.lab.studies.running import study as study
    from pangaia_sim.lab.studies.train import train as train
    from pangaia_sim.lab.studies.tuning.tune import tune as tune

__version__ = "0.1.0"

# Names load on first use, so that `pangaia --help` imports neither numba nor pandas.
_HOMES = {
    "Batch": "core.batch",
    "Game": "core.game",
    "GameRecord": "lab.replay",
    "InputError": "core.errors",
    "Layout": "envs.layout",
    "State": "core.state",
    "agent": "core.agents",
    "analyse": "lab.review.analysis",
    "compare": "lab.benchmark.comparing",
    "evaluate": "lab.benchmark.scoring",
    "export_games": "lab.export",
    "load_results": "lab.store.results",
    "make": "games",
    "playtests": "lab.playtests.comparison",
    "report": "lab.reports.document",
    "review": "lab.review.games",
    "save_results": "lab.store.results",
    "simulate": "lab.play.simulation",
    "study": "lab.studies.running",
    "tournament": "lab.play.tournament",
    "train": "lab.studies.train",
    "tune": "lab.studies.tuning.tune",
    "win_rates": "lab.estimates",
    "with_luck": "lab.play.luck",
}
__all__ = list(_HOMES)

_registration.register()
_pickles.install()


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    globals()[name] = value = getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
    return value


def __dir__() -> list[str]:
    return sorted({*globals(), *_HOMES})
