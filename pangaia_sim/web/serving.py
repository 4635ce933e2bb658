"""Listening on this machine alone, until the user stops it."""

from __future__ import annotations

import secrets
import socket
import threading

import uvicorn

from pangaia_sim.core.errors import InputError
from pangaia_sim.web.app import application
from pangaia_sim.web.errands import Errands
from pangaia_sim.web.guard import HOST
from pangaia_sim.web.match import Match

GRACE_SECONDS = 2


def listen(port: int) -> socket.socket:
    """Take a port; 0 takes any that is free."""
    try:
        return socket.create_server((HOST, port))
    except OSError as error:
        cause = error.strerror.partition(" (while")[0] if error.strerror else error
        raise InputError(f"cannot listen on port {port}: {cause}; try another --port") from None


class Server(uvicorn.Server):
    """Serves one match at `address`, which holds a new token."""

    def __init__(self, match: Match, listener: socket.socket) -> None:
        token, port = secrets.token_urlsafe(24), listener.getsockname()[1]
        self.address, self.listener = f"http://{HOST}:{port}/{token}/", listener
        self.errands = Errands()
        config = uvicorn.Config(
            application(match, token, port, self.errands), http="h11", ws="none", lifespan="off",
            proxy_headers=False, server_header=False, access_log=False, log_config=None,
            timeout_graceful_shutdown=GRACE_SECONDS,
        )  # fmt: skip
        super().__init__(config)

    def serve_until_stopped(self) -> None:
        """Do the errands in this thread, while another listens."""
        listening = threading.Thread(target=self.run, args=[[self.listener]], daemon=True)
        listening.start()
        try:
            while listening.is_alive():
                self.errands.do_next()
        finally:
            self.should_exit = True
            self.errands.close()
            while listening.is_alive():
                self.errands.do_next()
