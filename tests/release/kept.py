"""The release's files and values, and what it means to keep them."""

import json
from pathlib import Path

import pytest

STORED = Path(__file__).parent / "stored"


def expected(name):
    return json.loads((STORED.parent / f"expected/{name}.json").read_text("utf-8"))


READINGS = expected("readings")


def paths(pattern):
    found = sorted(path.relative_to(STORED).as_posix() for path in STORED.glob(pattern))
    assert found, f"no stored file matches {pattern}"
    return found


def losses(then, now, place="it"):
    """Each place where plain data has lost or changed a value. New keys are no loss."""
    if isinstance(then, dict) and isinstance(now, dict):
        for key, value in then.items():
            yield from losses(value, now.get(key, "missing"), f"{place}[{key!r}]")
    elif isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        for index, pair in enumerate(zip(then, now, strict=True)):
            yield from losses(*pair, f"{place}[{index}]")
    elif now != (pytest.approx(then) if isinstance(then, float) else then):
        yield f"{place} was {then!r}, and is {now!r}"


def assert_kept(then, now):
    lost = list(losses(then, now))
    assert not lost, "\n".join(lost[:10])
