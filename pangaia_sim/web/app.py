"""The page's files, and the requests that it may make: a small JSON object posted to `api/NAME`."""

from __future__ import annotations

from collections.abc import Callable
from importlib import resources
from pathlib import PurePath
from typing import Any, NamedTuple

from pydantic import ValidationError, create_model
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route
from starlette.types import ASGIApp

from pangaia_sim.core.errors import InputError, shown, unknown
from pangaia_sim.lab import replay
from pangaia_sim.web import counsel
from pangaia_sim.web.errands import Errands
from pangaia_sim.web.guard import Guard, json_response, refusal
from pangaia_sim.web.match import Match
from pangaia_sim.web.views import Views

MAX_BODY = 1024
SHARED = ("dom.js", "review.js", "review.css")  # With the saved page of a game.
# Not by `mimetypes`, which on Windows believes a registry that is often wrong about scripts.
TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}


class Command(NamedTuple):
    run: Callable[..., Any]  # Returns the answer; or None, after a change, for the new view.
    fields: dict[str, Any]  # Types; or, for a field that may be left out, a type and its default.


def commands_of(match: Match, views: Views, errands: Errands) -> dict[str, Command]:
    """Each also takes a `viewer`, and all but two the `revision` of the view that it came from."""
    reviewer = counsel.Reviewer(match, errands.meanwhile)
    return {
        "view": Command(views.present, {}),
        "rules": Command(lambda: {"text": match.sitting.game.rules_text()}, {}),
        "scene": Command(views.scene, {"step": int, "told": (int | None, None)}),
        "hint": Command(lambda: counsel.hint(match), {}),
        "why": Command(lambda action: counsel.why_not(match, action), {"action": str}),
        "review": Command(reviewer.review, {}),
        "move": Command(match.play, {"action": str}),
        "undo": Command(match.undo, {}),
        "rival": Command(match.seat_rival, {"spec": str}),
        "play-on": Command(match.play_on, {"step": int}),
        "deal": Command(match.deal_again, {}),
    }


def application(match: Match, token: str, port: int, errands: Errands) -> ASGIApp:
    views = Views(match)
    commands = commands_of(match, views, errands)
    models = {name: _model(name, command) for name, command in commands.items()}
    page = resources.files(__package__) / "page"
    files = {file.name: file.read_bytes() for file in page.iterdir() if _type_of(file.name)}
    files |= {name: (resources.files(replay) / name).read_bytes() for name in SHARED}

    async def file(request: Request) -> Response:
        name = request.path_params.get("name", "index.html")
        if name not in files:
            raise HTTPException(404, f"the page has no file {shown(name)}")
        return Response(files[name], media_type=_type_of(name))

    def obey(command: Command, fields: dict[str, Any]) -> Response:
        try:
            if fields.pop("revision", match.revision) != match.revision:
                raise HTTPException(409, "the game has gone on since, so that was not done")
            match.watch_as(fields.pop("viewer"))
            return json_response(command.run(**fields) or views.present())
        except InputError as error:
            raise HTTPException(422, str(error)) from None

    async def api(request: Request) -> Response:
        name = request.path_params["name"]
        if name not in commands:
            raise HTTPException(404, unknown("request", name, commands))
        try:
            fields = dict(models[name].model_validate_json(await _body(request)))
        except ValidationError as error:
            fault = error.errors()[0]
            place = "".join(f"{shown(key)}: " for key in fault["loc"])
            raise HTTPException(400, f"the request is malformed: {place}{fault['msg']}") from None
        return await errands.run(lambda: obey(commands[name], fields))

    async def training(request: Request) -> Response:
        """It is no errand, since those wait for the training's end."""
        return json_response({"learnt": match.learnt})

    routes = [
        Route(f"/{token}/", file),
        Route(f"/{token}/{{name}}", file),
        Route(f"/{token}/api/training", training, methods=["POST"]),
        Route(f"/{token}/api/{{name}}", api, methods=["POST"]),
    ]
    return Guard(Starlette(routes=routes, exception_handlers={HTTPException: _refuse}), token, port)


def _type_of(name: str) -> str | None:
    return TYPES.get(PurePath(name).suffix)


def _model(name: str, command: Command) -> Any:
    fields: dict[str, Any] = {**command.fields, "viewer": (int | None, None)}
    if name not in ("view", "rules"):
        fields["revision"] = int
    return create_model(name, __config__={"strict": True, "extra": "forbid"}, **fields)


async def _body(request: Request) -> bytes:
    if request.headers.get("content-type", "").partition(";")[0] != "application/json":
        raise HTTPException(415, "a request must be sent as application/json")
    body = b""
    try:
        async for chunk in request.stream():
            if len(body := body + chunk) > MAX_BODY:
                raise HTTPException(413, f"a request may have {MAX_BODY:,} bytes at most")
    except ClientDisconnect:
        raise HTTPException(400, "the request was cut short") from None
    return body


async def _refuse(request: Request, error: Any) -> Response:
    return refusal(error.status_code, error.detail)
