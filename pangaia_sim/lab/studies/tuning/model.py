"""Proposing the setup to try next, from a linear model of the trials so far.

A sampler sees one distance for each trial. The model sees how far each measure is off, and to
which side, so it needs only a few trials for each key.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pangaia_sim.lab.stats.aims import excess
from pangaia_sim.lab.stats.claims import TOLERANCE
from pangaia_sim.lab.studies.tuning.space import Point, Space

CANDIDATES = 20_000
NEAR = 0.02  # The miss below which trials count about alike in the model.
RIDGE = 1e-3
AIM = 0.3  # Of the tolerance. The rest is for the interval.
STEP_COST = 1e-9  # Of each step of a change. It only ranks the setups that meet the target.


def propose(space: Space, tried: Mapping[Point, Sequence[float] | None]) -> Point | None:
    """Return a point not yet tried, given the misses of those that were valid setups."""
    if fresh := [point for point in _first_points(space) if point not in tried]:
        return fresh[0]
    known = {point: misses for point, misses in tried.items() if misses is not None}
    if not known:
        return None
    points, misses = np.array(list(known)), np.array(list(known.values()))
    losses = _losses(space, points, misses)
    best = losses.argmin()
    candidates = _candidates(space, points[best], len(tried))
    candidates = candidates[[tuple(point) not in tried for point in candidates.tolist()]]
    if not _excess(space, misses)[best]:
        smaller = _losses(space, candidates, 0 * misses[:1]) < losses[best]
        candidates = candidates[smaller]
    if not len(candidates):
        return None
    expected = _losses(space, candidates, _expected(space, points, misses, candidates))
    return tuple(candidates[expected.argmin()].tolist())


def neighbour(
    space: Space,
    tried: Mapping[Point, Sequence[float] | None],
    checked: Mapping[Point, Sequence[float]],
) -> Point | None:
    """Return the point to check after the last of `checked`, if any should come nearer the target.

    The trials say how the misses change from point to point, and the check by how much adapted
    players differ from those of the trials. It aims well inside the tolerance.
    """
    known = {point: misses for point, misses in tried.items() if misses is not None}
    if len(known) < 2:
        return None
    points, misses = np.array(list(known)), np.array(list(known.values()))
    last, found = list(checked.items())[-1]
    candidates = _candidates(space, np.array(last), len(tried))
    expected = _expected(space, points, misses, np.vstack([last, candidates]))
    least, most = space.goals[["least_checked", "most_checked"]].to_numpy().T
    margin = (1 - AIM) * np.where(np.isinf(most - least), TOLERANCE, (most - least) / 2)
    now, *worst = excess(expected - expected[0] + found, least + margin, most - margin).max(axis=1)
    for index in np.lexsort((space.steps(candidates).sum(axis=1), worst)):
        point = tuple(candidates[index].tolist())
        if not worst[index] < now:
            return None
        if point not in checked and space.is_valid(point):
            return point
    return None


def _expected(
    space: Space, points: NDArray[np.int64], misses: NDArray[np.float64], at: NDArray[np.int64]
) -> NDArray[np.float64]:
    """Fit the misses of the points that were tried, and return those that it expects of others."""
    # Trials near the target count most, since an effect is linear only over a short way.
    weights = NEAR / (NEAR + np.sqrt(np.mean(misses**2, axis=1, keepdims=True)))
    weights /= weights.max()
    inputs = _inputs(space, np.vstack([points, at]), points)
    seen = inputs[: len(points)] * weights
    ridge = RIDGE**2 * np.eye(seen.shape[1])
    return inputs[len(points) :] @ np.linalg.solve(
        seen.T @ seen + ridge, seen.T @ (misses * weights)
    )


def _first_points(space: Space) -> list[Point]:
    """The setup nearest to the unchanged one, and then a stride from it in each key."""
    points = [usual := space.usual_point]
    for axis, values in enumerate(space.values.values()):
        stride = max(len(values) // 4, 1)
        index = usual[axis] + stride if usual[axis] + stride < len(values) else usual[axis] - stride
        points.append((*usual[:axis], max(index, 0), *usual[axis + 1 :]))
    return points


def _candidates(space: Space, best: NDArray[np.int64], seed: int) -> NDArray[np.int64]:
    """Draw points in which each key is unchanged, near the best trial's, or anywhere."""
    rng, shape = np.random.default_rng(seed), (CANDIDATES, len(best))
    sizes = np.array([len(values) for values in space.values.values()])
    near = np.clip(best + rng.integers(-2, 3, shape), 0, sizes - 1)
    draws: list[Any] = [space.usual_point, best, near, rng.integers(sizes, size=shape)]
    return np.unique(np.choose(rng.integers(len(draws), size=shape), draws), axis=0)


def _inputs(
    space: Space, points: NDArray[np.int64], tried: NDArray[np.int64]
) -> NDArray[np.float64]:
    """A constant, each range's value, and a flag for each choice that was tried."""
    columns = [np.ones((len(points), 1))]
    for axis, values in enumerate(space.values.values()):
        at = points[:, [axis]]
        columns.append(
            at / len(values) if isinstance(values, range) else at == np.unique(tried[:, axis])
        )
    return np.hstack(columns)


def _excess(space: Space, misses: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.sqrt(np.mean(space.excess(misses) ** 2, axis=1))


def _losses(
    space: Space, points: NDArray[np.int64], misses: NDArray[np.float64]
) -> NDArray[np.float64]:
    steps = space.steps(points)
    costs = space.tuning.change_cost * (steps > 0).sum(axis=1) + STEP_COST * steps.sum(axis=1)
    return _excess(space, misses) + costs
