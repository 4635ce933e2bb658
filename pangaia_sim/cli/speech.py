"""Lines of a game's text, for whatever terminal or pipe reads them."""

from __future__ import annotations

import sys

from pangaia_sim.cli.terminal import printable

# For an encoding without these signs, as a Windows pipe has.
_PLAIN = str.maketrans("♠♣♥♦★▸◂█░·", "SCHD*><#.-")


def say(text: str) -> None:
    """Print text, never as control codes, and in characters that the output can hold."""
    text, encoding = printable(text), sys.stdout.encoding or "utf-8"
    try:
        text.encode(encoding)
    except UnicodeEncodeError:
        text = text.translate(_PLAIN).encode(encoding, "replace").decode(encoding)
    print(text, flush=True)
