"""Prints version 1's observations and actions: `python -m pangaia_sim.envs.tables [GAME]`."""

from __future__ import annotations

import argparse
from collections.abc import Iterator

import numpy as np

from pangaia_sim.core.observations import compact_of
from pangaia_sim.envs.layout import Layout
from pangaia_sim.games import GAMES, make

OPENING = """\
# Observations and actions, version 1

Seats count from the observer. A count stops at its `most`. One with the axis `wide` has two bytes:
its sixteens, and the rest. What is worded with semicolons lies along the axis `part`.
"""


def _features(layout: Layout) -> Iterator[str]:
    yield "| feature | from | axes | most | holds |\n|---|---|---|---|---|"
    for name, feature in compact_of(layout.game.rules).record.fields.items():
        sizes = zip(feature.axes, feature.shape, strict=False)
        axes = ", ".join(f"{axis} {size}" for axis, size in sizes)
        start = layout.slices[name].start
        yield f"| `{name}` | {start} | {axes} | {feature.high} | {feature.about} |"


def _actions(layout: Layout) -> Iterator[str]:
    yield "| kind | indices | names a space | actions |\n|---|---|---|---|"
    for index, kind in enumerate(layout.kinds):
        ends = dict.fromkeys(np.flatnonzero(layout.kind_of == index)[[0, -1]].tolist())
        names = " to ".join(f"`{layout.game.action_names[action]}`" for action in ends)
        on_map = "yes" if layout.space_of[min(ends)] >= 0 else ""
        yield f"| `{kind}` | {' to '.join(map(str, ends))} | {on_map} | {names} |"


def tables(name: str) -> str:
    """A game's features and kinds of action, in Markdown."""
    layout = Layout(make(name), version=1)
    heading = f"## {layout.game.rules.title}, in {layout.size:,} bytes"
    return "\n\n".join([heading, "\n".join(_features(layout)), "\n".join(_actions(layout))]) + "\n"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game", nargs="?", help="a name or a file; by default, every game")
    chosen = parser.parse_args().game
    print(OPENING, *map(tables, [chosen] if chosen else GAMES), sep="\n", end="")
