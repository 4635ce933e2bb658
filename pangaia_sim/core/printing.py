"""Text for `print`, which raises where the stream's encoding lacks one of its characters."""

from __future__ import annotations

import locale
import sys

# Each is one character, so that columns stay in line.
STAND_INS = dict(zip("♠♣♥♦█░★▸◂·", "SCHD#.*><-", strict=True))


def encodable(text: str) -> str:
    """Replace what standard output, or a file opened with no encoding, could not take.

    Our own symbols get stand-ins, and other characters, as in a user's name, become escapes.
    """
    for encoding in (getattr(sys.stdout, "encoding", None), locale.getpreferredencoding(False)):
        if isinstance(encoding, str) and not text.isascii():
            lacking = {
                ord(c): plain for c, plain in STAND_INS.items() if not c.encode(encoding, "ignore")
            }
            text = text.translate(lacking).encode(encoding, "backslashreplace").decode(encoding)
    return text
