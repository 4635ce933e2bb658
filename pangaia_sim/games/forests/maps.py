"""The maps of Forests, for a study to rank."""

from __future__ import annotations

from typing import cast

from pangaia_sim.core.game import Game
from pangaia_sim.core.maps import Maps
from pangaia_sim.games.forests.data.maps import draw
from pangaia_sim.games.forests.picture.land import Land
from pangaia_sim.games.forests.state import Table
from pangaia_sim.games.pictures import HEIGHT, WIDTH, Picture
from pangaia_sim.games.pictures.parts import MARGIN, Area


def _picture(game: Game) -> Picture:
    picture, state = Picture(), game.new(0)
    area = Area(MARGIN, MARGIN, WIDTH - 2 * MARGIN, HEIGHT - 2 * MARGIN)
    Land(picture, area, state, state.to_dict()).draw()
    return picture


MAPS = Maps(
    key="map",
    varies=lambda game: game.setup.map == "random",
    drawing=lambda game: "\n".join(draw(cast(Table, game.table))),
    picture=_picture,
)
