"""Plain data and its short hash, by which stored work is recognised."""

from __future__ import annotations

import hashlib
import json
from typing import Any


def plain(value: Any) -> Any:
    """Return a value as it would come back from a JSON file."""
    return json.loads(json.dumps(value, default=str))


def digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True, default=str).encode()).hexdigest()[:16]
