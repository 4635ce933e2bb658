"""Who is answered, and what a bad request gets."""

import json
import re
from concurrent.futures import ThreadPoolExecutor

import pytest

import pangaia_sim as ps
from pangaia_sim.web.app import MAX_BODY
from tests.web.serving import new_game, served


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    with served(new_game(), tmp_path_factory.mktemp("games") / "game.json") as client:
        client.ask("move", action="claim b1")
        yield client


@pytest.fixture
def unchanged(client):
    def everything():
        return client.ask("view"), {p: p.read_bytes() for p in client.match.path.parent.iterdir()}

    before = everything()
    yield
    assert everything() == before


def a_move(client, **changes):
    return json.dumps({"revision": client.view["revision"], "action": client.legal[0]} | changes)


def test_the_server_listens_on_this_machine_alone_behind_a_new_token(client, tmp_path):
    with served(new_game(), tmp_path / "game.json") as other:
        assert re.fullmatch(r"http://127\.0\.0\.1:\d+/[\w-]{32}/", other.address)
        assert other.parts.path != client.parts.path
        assert other.send("GET", client.parts.path)[0] == 403


def test_the_page_and_all_that_it_names_come_from_the_server(client):
    names, seen = [""], set()
    for name in names:
        status, body, headers = client.send("GET", name)
        assert status == 200, name
        policy = headers["Content-Security-Policy"]
        assert "default-src 'none'" in policy and "unsafe" not in policy and "http" not in policy
        assert headers["Cache-Control"] == "no-store"
        found = set(re.findall(r'(?:src=|href=|from )"(?:\./)?([^"]+)"', body.decode())) - seen
        seen |= found
        names += found
    assert {"page.css", "main.js", "board.js"} <= seen
    assert client.send("GET", "main.js")[2]["Content-Type"].startswith("text/javascript")


@pytest.mark.parametrize("path", ["/", "/api/move", "/wrong/api/move", "/%C3%A9/", "/main.js"])
@pytest.mark.parametrize("method", ["GET", "POST"])
def test_a_request_without_the_token_is_refused(client, unchanged, method, path):
    status, body, _ = client.send(method, path, a_move(client))
    assert status == 403 and b"token" in body
    assert client.parts.path.strip("/").encode() not in body


@pytest.mark.parametrize(
    ("headers", "cause"),
    [
        ({"Host": "games.example"}, "answers only as 127.0.0.1"),
        ({"Host": "127.0.0.1:1"}, "answers only as 127.0.0.1"),
        ({"Origin": "http://games.example"}, "only its own page"),
        ({"Origin": "http://127.0.0.1:1"}, "only its own page"),
        ({"Origin": "null"}, "only its own page"),
    ],
)
def test_another_host_or_origin_is_refused_even_with_the_token(client, unchanged, headers, cause):
    for method, path in (("GET", ""), ("POST", "api/move")):
        status, body, _ = client.send(method, path, a_move(client), headers)
        assert status == 403 and cause in body.decode()


def test_localhost_is_this_machine_too(client):
    host = f"localhost:{client.parts.port}"
    assert (
        client.send("POST", "api/view", "{}", {"Host": host, "Origin": f"http://{host}"})[0] == 200
    )


@pytest.mark.parametrize(
    ("name", "fields", "status", "cause"),
    [
        ("move", {"action": "end turn", "revision": 0}, 409, "has gone on since"),
        ("undo", {"revision": 99}, 409, "has gone on since"),
        ("move", {"action": "claim e5"}, 422, "'claim e5' is not possible now: .+"),
        ("move", {"action": "pcik up"}, 422, "did you mean 'pick up'"),
        ("move", {"action": 3}, 400, "'action': .*string"),
        ("move", {}, 400, "'action': .*required"),
        ("undo", {"path": "other.json"}, 400, "'path': .*not permitted"),
        ("move", {"action": "x" * MAX_BODY}, 413, "1,024 bytes at most"),
        ("scene", {"step": -1}, 422, "step must be a whole number from 0"),
        ("scene", {"step": 999}, 422, "step must be a whole number from 0"),
        ("play-on", {"step": True}, 400, "'step': .*integer"),
        ("play-on", {"step": 999}, 422, "step must be a whole number from 0"),
        ("rival", {"spec": "tests.release.own_agent.Own"}, 422, "unknown rival"),
        ("rival", {"spec": "net:path=net.npz"}, 422, "unknown rival"),
        ("review", {}, 422, "waits for the end"),
        ("mvoe", {}, 404, "did you mean 'move'"),
    ],
)
def test_a_bad_request_is_refused_with_its_cause(client, unchanged, name, fields, status, cause):
    got, answer = client.post(name, **fields)
    assert got == status and re.search(cause, answer["error"]), answer


@pytest.mark.parametrize("body", [b"", b"{", b"[1]", b"\xff\xfe", b"[" * 1000])
def test_a_body_that_is_no_json_object_is_refused(client, unchanged, body):
    status, answer, _ = client.send("POST", "api/move", body)
    assert status == 400 and b"malformed" in answer


def test_only_the_pages_own_kind_of_request_is_obeyed(client, unchanged):
    assert client.send("POST", "api/move", a_move(client), {"Content-Type": "text/plain"})[0] == 415
    assert client.send("GET", "api/move")[0] == 405
    assert client.send("POST", "api/move", iter([b" " * 600] * 2))[0] == 413  # Of no stated length.
    for name in ("game.json", "../app.py", "..%2Fapp.py"):
        assert client.send("GET", name)[0] == 404


def test_a_doubled_move_is_played_once(tmp_path):
    with served(new_game(), tmp_path / "game.json") as client, ThreadPoolExecutor(4) as pool:
        body = a_move(client)
        answers = pool.map(lambda _: client.send("POST", "api/move", body)[0], range(4))
        assert sorted(answers) == [200, 409, 409, 409]
    assert len(ps.GameRecord.load(tmp_path / "game.json").moves) == 1
