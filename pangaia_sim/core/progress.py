"""How long work shows its progress, whatever displays it."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator
from typing import TypeAlias

# Given a label, the steps in all and those done, it yields the function that counts more steps.
Bar: TypeAlias = Callable[[str, int, int], contextlib.AbstractContextManager[Callable[[int], None]]]


@contextlib.contextmanager
def no_bar(label: str, total: int, done: int) -> Iterator[Callable[[int], None]]:
    yield lambda steps: None
