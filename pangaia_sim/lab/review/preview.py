"""What a move would set off, told before it is made, from what the seat to move knows."""

from __future__ import annotations

from pangaia_sim.core.state import State
from pangaia_sim.lab.replay.narration import following

WORLDS = 16  # After a draw, a forced step is foretold only if it comes in all of so many.
TURN_ENDS, GAME_ENDS = "the turn ends", "the game ends"
OPEN = "the rest is up to chance"


def same_turn(before: State, after: State) -> bool:
    return not after.over and (after.player, after.round) == (before.player, before.round)


def has_drawn(before: State, after: State) -> bool:
    return before.position.chance[:] != after.position.chance[:]


def sequel(state: State, action: int) -> list[str]:
    """What follows a legal action in its turn with no further choice, the turn's end included."""
    first, is_sure = _told(state.resample(state.player, 0), action)
    if is_sure:
        return first
    others = [_told(state.resample(state.player, n), action)[0] for n in range(1, WORLDS)]
    common = [
        words for n, words in enumerate(first) if all(it[n : n + 1] == [words] for it in others)
    ]
    return common if all(it == common for it in (first, *others)) else [*common, OPEN]


def _told(world: State, action: int) -> tuple[list[str], bool]:
    """The sequel in one world, and whether it is bound to be the same in all."""
    said, is_sure = [], True
    for step in following(world, action):
        assert step.before is not None
        if step.before is not world:
            said.append(step.before.describe(step.action))
        is_sure = is_sure and not has_drawn(step.before, step.after)
        said += step.consequences(world.player) if is_sure else []
        if not same_turn(world, step.after):
            is_said = "end the turn" in step.before.describe(step.action)
            end = [GAME_ENDS] if step.after.over else [] if is_said else [TURN_ENDS]
            return said + end, False
    return said, is_sure
