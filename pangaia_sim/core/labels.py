"""What people read for a seat, and for an agent whose name would flood a table or a plot."""

from __future__ import annotations

import hashlib

ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth")
MAX_LABEL = 80
HEAD, TAIL = 24, 12  # The characters that a label keeps of a longer name.
VERSUS = " vs "  # Between the names of a line-up.


def seat_name(seat: int) -> str:
    """Name a seat, like `first seat`. Columns, flags and files count seats from 0."""
    return f"{ORDINALS[seat]} seat"


def the_seat(seat: int) -> str:
    return f"the {seat_name(seat)}"


def short_label(name: str) -> str:
    """Return an agent's or a line-up's name as tables show it. Different names stay different.

    A name that is long, or that has characters which cannot be seen, ends in a hash of the whole.
    """
    return VERSUS.join(map(_shortened, name.split(VERSUS)))


def _shortened(name: str) -> str:
    plain = "".join(c if c.isprintable() else " " for c in name).strip()
    if plain == name and len(name) <= MAX_LABEL:
        return name
    if len(plain) > MAX_LABEL:
        plain = f"{plain[:HEAD]}...{plain[-TAIL:]}"
    return f"{plain}~{hashlib.sha256(name.encode(errors='replace')).hexdigest()[:8]}"
