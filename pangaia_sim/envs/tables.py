"""The manual's tables of version 1: `python -m pangaia_sim.envs.tables > docs/observations.md`."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from pangaia_sim.core.observations import compact_of
from pangaia_sim.envs.layout import Layout
from pangaia_sim.games import GAMES, make

OPENING = """\
# Observations and actions, version 1

`python -m pangaia_sim.envs.tables` writes this page from the code.
[Reinforcement learning](rl.md#version-1) says how to use it.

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


def page() -> str:
    parts = [OPENING]
    for name in GAMES:
        game = make(name)
        layout = Layout(game, version=1)
        size = f"{layout.size:,} bytes, where version 0 has {4 * game.observation_size:,}."
        parts += [f"## {game.rules.title}\n\n{size}\n"]
        parts += ["\n".join(rows(layout)) + "\n" for rows in (_features, _actions)]
    return "\n".join(parts)


if __name__ == "__main__":
    print(page(), end="")
