"""A game as one HTML page that needs no other file and no network."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import jinja2

from pangaia_sim.core.labels import seat_name
from pangaia_sim.games.pictures import HEIGHT, WIDTH, Picture, palette, parts, picture_of
from pangaia_sim.games.pictures.picture import SVG_STYLE
from pangaia_sim.games.pictures.shapes import Shape
from pangaia_sim.lab.replay.narration import Step, numbered, scenes

MAX_FRAMES = 2000


def html(
    steps: Sequence[Step], subtitle: str, agents: Sequence[str], seat: int | None,
    review: Mapping[str, Any] | None = None,
) -> str:  # fmt: skip
    """Each shape is stored once, as SVG, and a frame is a list of runs of them.

    `review` is the data of a review of the same game, which knows every secret.
    """
    game = steps[0].after.game
    shapes: dict[Shape, int] = {}
    numbers = iter(numbered(steps, seat))
    frames: list[dict[str, Any]] = []
    moves = 0
    for run in scenes(steps, MAX_FRAMES):
        last = run[-1].after
        drawn = (shapes.setdefault(shape, len(shapes)) for shape in picture_of(last, seat).shapes)
        told = [[next(numbers), step.headline(seat), *step.consequences(seat)] for step in run]
        scores = last.scores().tolist()[: 1 if game.cooperative else None]
        frames.append({"runs": _runs(drawn), "round": run[0].round, "told": told, "scores": scores})
        moves += sum(step.decided for step in run)
        frames[-1] |= {"move": moves} if review else {}
    data = {
        "shapes": [shape.svg() for shape in shapes],
        "frames": frames,
        "series": _series(game.players, game.cooperative, agents),
        "titles": list(map(seat_name, range(game.players))),
        "review": review and {**review, "mistakes": list(_marked(steps, review["mistakes"]))},
    }
    templates = jinja2.Environment(loader=jinja2.PackageLoader(__package__, "."), autoescape=True)
    templates.filters["inlined"] = _inlined
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return templates.get_template("page.html").render(
        title=game.rules.title, subtitle=subtitle, data=data, palette=palette,
        size=f"0 0 {WIDTH} {HEIGHT}", style=SVG_STYLE,
    )  # fmt: skip


def _marked(steps: Sequence[Step], mistakes: Sequence[Mapping[str, Any]]) -> Iterator[Any]:
    """Give each mistake the outlines of its better turn's places in the picture before it."""
    befores = [step.before for step in steps if step.decided and step.before]
    for mistake in mistakes:
        spots, better = picture_of(befores[mistake["move"] - 1]).spots, mistake["better"]["actions"]
        yield {**mistake, "marks": [it.points for it in spots if set(it.actions) & set(better)]}


def _inlined(modules: str) -> str:
    """Make one script of the modules that the browser's table imports."""
    return re.sub(r"^import .*|^export ", "", modules, flags=re.MULTILINE)


def _runs(indices: Iterable[int]) -> list[int]:
    """Pairs of a first index and how many follow on from it."""
    runs: list[int] = []
    for index in indices:
        if runs and runs[-2] + runs[-1] == index:
            runs[-1] += 1
        else:
            runs += [index, 1]
    return runs


def _series(players: int, cooperative: bool, agents: Sequence[str]) -> list[dict[str, Any]]:
    """The chart's lines: one for each seat, or one for a party that scores together."""
    if cooperative:
        name = ", ".join(dict.fromkeys(agents)) or "score"
        return [{"name": name, "colour": palette.FOREST, "token": ""}]
    series = []
    for seat in range(players):
        p = Picture()
        parts.token(p, 0, 0, 7, seat)
        series.append({
            "name": agents[seat] if agents else seat_name(seat),
            "colour": palette.blend(palette.SEATS[seat], palette.INK, 0.12),
            "token": "".join(shape.svg() for shape in p.shapes[1:]),
        })  # fmt: skip
    return series
