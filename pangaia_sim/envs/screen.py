"""Rendering, for every environment."""

from __future__ import annotations

from importlib import import_module
from typing import Any

from pangaia_sim.core.errors import lookup
from pangaia_sim.core.state import State
from pangaia_sim.envs.layout import Layout

MODES = ("ansi", "rgb_array", "human")
PICTURES = "pangaia_sim.games.pictures"  # It imports matplotlib.


def metadata(layout: Layout | None = None, modes: tuple[str, ...] = MODES) -> dict[str, Any]:
    """Return a new `metadata` dict for an environment, or with no layout for its class."""
    name = {} if layout is None else {"name": f"{layout.game.name}_v{layout.version}"}
    return {"render_modes": list(modes), "render_fps": 2} | name


class Screen:
    """Shows states in one render mode. A copy of it opens its own window."""

    def __init__(self, mode: str | None, modes: tuple[str, ...] = MODES) -> None:
        self.mode = None if mode is None else lookup(mode, modes, "render mode")
        self._window: Any = None

    def render(self, state: State, seat: int | None) -> Any:
        """Show what a seat may know, or everything for None."""
        if self.mode == "ansi":
            return state.text(seat)
        if self.mode == "rgb_array":
            return import_module(PICTURES).rgb_array(state, seat)
        if self.mode == "human":
            self._window = self._window or import_module(PICTURES).Window()
            self._window.show(state, seat)
        else:
            import_module("gymnasium").logger.warn("render() does nothing without a render_mode")
        return None

    def close(self) -> None:
        if self._window is not None:
            self._window.close()
            self._window = None

    def __reduce__(self) -> tuple[Any, ...]:
        return Screen, (self.mode,)


class Rendered:
    """An environment with a `Screen`, which a new `render_mode` replaces."""

    metadata: dict[str, Any]
    _screen = Screen(None)

    @property
    def render_mode(self) -> str | None:
        return self._screen.mode

    @render_mode.setter
    def render_mode(self, mode: str | None) -> None:
        old, self._screen = self._screen, Screen(mode, tuple(self.metadata["render_modes"]))
        old.close()
