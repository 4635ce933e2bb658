"""Pictures of positions. A game's `picture.py` has `draw(state, seat)`, which returns one."""

from pangaia_sim.games.pictures.picture import HEIGHT, WIDTH, Picture
from pangaia_sim.games.pictures.views import Window, picture_of, rgb_array

__all__ = ["HEIGHT", "WIDTH", "Picture", "Window", "picture_of", "rgb_array"]
