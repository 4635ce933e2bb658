"""The requests' work, all done by the thread that hears Ctrl-C, so that a search can be stopped."""

from __future__ import annotations

import asyncio
import contextlib
import queue
from collections.abc import Callable, Iterator
from concurrent.futures import Future

from starlette.responses import Response

from pangaia_sim.web.guard import refusal

PATIENCE_SECONDS = 0.1


class Errands:
    def __init__(self) -> None:
        self._waiting = queue.SimpleQueue[tuple[Callable[[], Response], Future[Response]]]()
        self._is_closed = False

    async def run(self, work: Callable[[], Response]) -> Response:
        """For the server's thread."""
        self._waiting.put((work, answer := Future[Response]()))
        return await asyncio.wrap_future(answer)

    def do_next(self, seconds: float = PATIENCE_SECONDS) -> None:
        """Do one errand, if it comes so soon."""
        try:
            work, answer = self._waiting.get(timeout=seconds)
        except queue.Empty:
            return
        if not answer.set_running_or_notify_cancel():
            return
        try:
            answer.set_result(_stopping() if self._is_closed else work())
        except Exception as error:
            answer.set_exception(error)
        finally:
            if not answer.done():
                answer.set_result(_stopping())

    @contextlib.contextmanager
    def meanwhile(self, label: str, total: int, done: int) -> Iterator[Callable[[int], None]]:
        """A `Bar` for a long errand, which lets others be done between its steps."""
        yield lambda steps: self.do_next(0)

    def close(self) -> None:
        """Refuse all errands from now on."""
        self._is_closed = True


def _stopping() -> Response:
    return refusal(503, "the server is stopping")
