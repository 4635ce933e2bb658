"""Text as outlines in matplotlib's own fonts, whatever the user's rcParams say."""

from __future__ import annotations

import functools
from pathlib import Path as File

import matplotlib
import numpy as np
from matplotlib.font_manager import FontProperties, get_font
from matplotlib.path import Path
from matplotlib.textpath import text_to_path

from pangaia_sim.games.pictures.shapes import Face

_FILES = {"plain": "DejaVuSans", "bold": "DejaVuSans-Bold", "mono": "DejaVuSansMono"}
_UNKNOWN = "\ufffd"


@functools.cache
def _glyph(character: str, face: Face) -> tuple[Path, float]:
    """A character's outline at size 1, with y downward, and how far it moves the pen."""
    file = File(matplotlib.get_data_path(), "fonts", "ttf", f"{_FILES[face]}.ttf")
    if not get_font(file).get_char_index(ord(character)):
        return _glyph(_UNKNOWN, face)
    font, scale = FontProperties(fname=file), text_to_path.FONT_SCALE
    points, codes = text_to_path.get_text_path(font, character, ismath=False)
    outline = Path(np.reshape(points, (-1, 2)) / (scale, -scale), np.array(codes, Path.code_type))
    measure = get_font(file)
    measure.set_size(scale, text_to_path.DPI)
    return outline, measure.load_char(ord(character)).linearHoriAdvance / 65536 / scale


@functools.lru_cache(maxsize=8192)
def width_of(text: str, face: Face) -> float:
    """The width of a line of text at size 1."""
    return sum(_glyph(character, face)[1] for character in text)


@functools.lru_cache(maxsize=2048)
def outline_of(text: str, face: Face) -> Path:
    """A line of text at size 1, with its baseline starting at the origin."""
    pen, points, codes = 0.0, [np.empty((0, 2))], [np.empty(0, Path.code_type)]
    for character in text:
        outline, advance = _glyph(character, face)
        points.append(np.add(outline.vertices, (pen, 0)))
        codes.append(np.asarray(outline.codes))
        pen += advance
    return Path(np.concatenate(points), np.concatenate(codes))
