"""Answers only the page that was given the token, and tells the browser to load nothing else."""

from __future__ import annotations

import json
import secrets
from typing import Any

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

HOST = "127.0.0.1"
HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "connect-src 'self'; img-src 'self'; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'",
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",  # The address holds the token.
    "X-Content-Type-Options": "nosniff",
}


def json_response(data: Any, status: int = 200) -> Response:
    """In ASCII, since a file's name may have bytes that UTF-8 cannot hold."""
    return Response(json.dumps(data), status, media_type="application/json")


def refusal(status: int, cause: str) -> Response:
    return json_response({"error": cause}, status)


class Guard:
    """Middleware. The token is the first part of every path, so relative links carry it."""

    def __init__(self, app: ASGIApp, token: str, port: int) -> None:
        self.app, self.token = app, token.encode()
        # A browser leaves port 80 out.
        self.hosts = [f"{name}:{port}".removesuffix(":80") for name in (HOST, "localhost")]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
            await send(message)

        fault = self._fault(scope)
        await (refusal(403, fault) if fault else self.app)(scope, receive, send_with_headers)

    def _fault(self, scope: Scope) -> str:
        headers = Headers(scope=scope)
        hosts, origins = headers.getlist("host"), headers.getlist("origin")
        if len(hosts) != 1 or hosts[0] not in self.hosts:
            return f"this server answers only as {' or '.join(self.hosts)}"
        if origins not in ([], [f"http://{hosts[0]}"]):
            return "this server answers only its own page"
        given = scope["path"].removeprefix("/").partition("/")[0]
        if not secrets.compare_digest(given.encode(errors="replace"), self.token):
            return "the address lacks this game's token: open the one that `pangaia play` printed"
        return ""
