"""The terminal's side of `pangaia play --web`."""

from __future__ import annotations

import contextlib
import signal
import threading
import webbrowser
from pathlib import Path

from pangaia_sim.cli.speech import say
from pangaia_sim.cli.terminal import progress_bar
from pangaia_sim.core.agents import Agent
from pangaia_sim.core.errors import InputError
from pangaia_sim.lab.replay.shells import saved_game
from pangaia_sim.lab.replay.sitting import Sitting

try:
    from pangaia_sim.web.serving import Server, listen
except ModuleNotFoundError as error:
    raise InputError(
        f"--web needs the web extra, and {error.name} is missing: pip install '.[web]' in a clone"
    ) from None
from pangaia_sim.cli.keeping import stops_go_to
from pangaia_sim.web.match import Match


def play(sitting: Sitting, path: Path, adviser: Agent, port: int, opens: bool) -> None:
    """Serve the game until Ctrl-C. It is saved at every move, so any other end loses nothing."""
    with listen(port) as listener:
        match = Match(sitting, path, adviser, say, progress_bar)
        server = Server(match, listener)
        say(f"{sitting.game.rules.title} is at {server.address}")
        say(f"The game is kept in {match.path}. Ctrl-C stops the server.")
        if match.trouble:
            say(match.trouble)
        if opens:  # A browser that runs in the terminal does not return.
            threading.Thread(target=webbrowser.open, args=[server.address], daemon=True).start()
        with contextlib.suppress(KeyboardInterrupt), stops_go_to(signal.default_int_handler):
            server.serve_until_stopped()
    if match.saved or match.keep():
        goal = "see its review" if match.state.over else "go on"
        command = f"pangaia play --web --resume {saved_game(match.path, sitting.game.rules)}"
        say(f"\nThe game is saved in {match.path}. To {goal}: {command}")
    else:
        say("\nThe game could not be saved. To keep it, put this in a .json file:")
        say(match.sitting.record().to_json())
