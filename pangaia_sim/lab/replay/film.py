"""A game as an animated GIF."""

from __future__ import annotations

import io
from collections.abc import Sequence
from typing import Any

import numpy as np
from PIL import Image

from pangaia_sim.games.pictures import HEIGHT, WIDTH, picture_of
from pangaia_sim.games.pictures.palette import FOREST, PAPER, WHITE
from pangaia_sim.games.pictures.parts import MARGIN, wrapped
from pangaia_sim.lab.replay.narration import Step, scenes

MAX_FRAMES = 300  # Pillow holds them all in memory.
SCALE = 0.8
CAPTION = 80
MILLISECONDS, LAST_MILLISECONDS = 700, 4000
EXACT = 48
SAMPLES = 6  # Frames from which the one palette is made.


def gif(steps: Sequence[Step], seat: int | None) -> bytes:
    runs = scenes(steps, MAX_FRAMES)
    sampled = np.unique(np.linspace(0, len(runs) - 1, SAMPLES).astype(int))
    palette = palette_of([_frame(runs[index], seat) for index in sampled])
    # With one palette and no dithering, a frame stores only the pixels that changed.
    frames = (_frame(run, seat).quantize(palette=palette, dither=Image.Dither.NONE) for run in runs)
    buffer = io.BytesIO()
    durations = [*[MILLISECONDS] * (len(runs) - 1), LAST_MILLISECONDS]
    next(frames).save(
        buffer, "GIF", save_all=True, append_images=frames, duration=durations, loop=0,
        optimize=True,
    )  # fmt: skip
    return buffer.getvalue()


def palette_of(frames: list[Image.Image]) -> Image.Image:
    """The commonest colours as they are, and a choice of the rest; one entry stays free."""
    sheet = Image.fromarray(np.vstack([np.asarray(frame)[::2, ::2] for frame in frames]))
    counted: Any = sheet.getcolors(sheet.width * sheet.height)
    exact = [part for _, colour in sorted(counted, reverse=True)[:EXACT] for part in colour]
    palette = sheet.quantize(255 - EXACT, Image.Quantize.MAXCOVERAGE)
    palette.putpalette(exact + (palette.getpalette() or []))
    return palette


def _frame(run: Sequence[Step], seat: int | None) -> Image.Image:
    p, room = picture_of(run[-1].after, seat), WIDTH - 2 * MARGIN - 8
    p.height = HEIGHT + CAPTION
    p.box(0, HEIGHT, WIDTH, CAPTION, FOREST, radius=0)
    headline = "; ".join(step.headline(seat) for step in run)
    p.text(MARGIN + 4, HEIGHT + 19, headline, 18, WHITE, "bold", room=room)
    rest = "; ".join(words for step in run for words in step.consequences(seat))
    first, *others = wrapped(rest, 15, room) or [""]
    p.text(MARGIN + 4, HEIGHT + 44, first, 15, PAPER, room=room)
    p.text(MARGIN + 4, HEIGHT + 64, " ".join(others)[:400], 15, PAPER, room=room)
    return Image.fromarray(p.rgb_array(SCALE))
