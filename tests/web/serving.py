"""A real server in a thread, and a client for it that needs no browser."""

import contextlib
import http.client
import json
import threading
from urllib.parse import urlsplit

import pangaia_sim as ps
from pangaia_sim.lab.replay.sitting import HUMAN, Sitting
from pangaia_sim.web.match import Match
from pangaia_sim.web.serving import Server, listen


class Client:
    def __init__(self, address, match=None):
        self.address, self.match, self.parts = address, match, urlsplit(address)
        self.view = self.ask("view")

    def send(self, method, path, body=None, headers=()):
        """`path` follows the token, unless it starts with a slash."""
        connection = http.client.HTTPConnection(self.parts.netloc, timeout=600)
        with contextlib.closing(connection):
            path = path if path.startswith("/") else self.parts.path + path
            sent = {"Content-Type": "application/json"} | dict(headers)
            connection.request(method, path, body, sent)
            response = connection.getresponse()
            return response.status, response.read(), response.headers

    def post(self, name, **fields):
        now = {} if name in ("view", "rules") else {k: self.view[k] for k in ("revision", "viewer")}
        status, body, _ = self.send("POST", f"api/{name}", json.dumps(now | fields))
        answer = json.loads(body)
        if "revision" in answer:
            self.view = answer
        return status, answer

    def ask(self, name, **fields):
        status, answer = self.post(name, **fields)
        assert status == 200, answer
        return answer

    @property
    def legal(self):
        return [choice["action"] for choice in self.view["scene"]["choices"]]

    def finish(self):
        while not self.view["over"]:
            self.ask("move", action=self.legal[0])


def new_game(name="gods", seats=(HUMAN, "random"), deal=1, **setup):
    return ps.GameRecord(ps.make(name, players=len(seats), **setup), deal, agents=seats)


@contextlib.contextmanager
def served(record, path, adviser="heuristic", told=None):
    seated = [None if name == HUMAN else ps.agent(name) for name in record.agents]
    tell = ([] if told is None else told).append
    match = Match(Sitting(record, seated), path, ps.agent(adviser), tell)
    with listen(0) as listener:
        server = Server(match, listener)
        thread = threading.Thread(target=server.serve_until_stopped)
        thread.start()
        try:
            yield Client(server.address, match)
        finally:
            server.should_exit = True
            thread.join()
