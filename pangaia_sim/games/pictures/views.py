"""Any game's position as a picture, as pixels, or in a window."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from pangaia_sim.games.pictures.lettering import width_of
from pangaia_sim.games.pictures.parts import BANNER, MARGIN, banner
from pangaia_sim.games.pictures.picture import HEIGHT, WIDTH, Picture

if TYPE_CHECKING:
    from pangaia_sim.core.state import State

_LEADING = 1.25


def picture_of(state: State, seat: int | None = None) -> Picture:
    """The position as `seat` sees it. A game without a `picture.py` gets a picture of its text."""
    try:
        return state.picture(seat)
    except NotImplementedError:
        pass
    lines = state.text(seat).splitlines() or [""]
    widest = max(width_of(line, "mono") for line in [*lines, " "])
    size = min(18, (WIDTH - 4 * MARGIN) / widest, (HEIGHT - BANNER) / _LEADING / (len(lines) + 2))
    p = banner(state, f"round {state.round}", seat)
    for row, line in enumerate(lines):
        p.text(2 * MARGIN, BANNER + (row + 1.5) * _LEADING * size, line, size, face="mono")
    return p


def rgb_array(state: State, seat: int | None = None) -> NDArray[np.uint8]:
    """The position as 720 rows of 1120 RGB pixels, with every secret if `seat` is None."""
    return picture_of(state, seat).rgb_array()


class Window:
    """Shows positions one after another. Without a screen it does nothing."""

    def __init__(self) -> None:
        self._figure: Any = None
        self._image: Any = None
        self._has_screen = True

    def show(self, state: State, seat: int | None = None) -> None:
        """Show a position and return at once. A window that the user closed opens again."""
        from matplotlib import pyplot

        if self._has_screen and not (self._figure and pyplot.fignum_exists(self._figure.number)):
            self._open(pyplot, state.game.rules.title)
        if self._has_screen:
            self._image.set_data(rgb_array(state, seat))
            self._figure.canvas.draw_idle()
            self._figure.canvas.flush_events()

    def _open(self, pyplot: Any, title: str) -> None:
        theirs = pyplot.gcf() if pyplot.get_fignums() else None
        self._figure = pyplot.figure(figsize=(WIDTH / 100, HEIGHT / 100), dpi=100)
        self._has_screen = bool(self._figure.canvas.required_interactive_framework)
        if self._has_screen:
            axes = self._figure.add_axes((0, 0, 1, 1))
            axes.set_axis_off()
            self._image = axes.imshow(np.zeros((HEIGHT, WIDTH, 3), np.uint8))
            self._figure.canvas.manager.set_window_title(title)
            self._figure.show()
        else:
            self.close()
        if theirs is not None:
            pyplot.figure(theirs)  # The user's next plot must not land in this window.

    def close(self) -> None:
        if self._figure is not None:
            from matplotlib import pyplot

            pyplot.close(self._figure)
        self._figure = self._image = None
