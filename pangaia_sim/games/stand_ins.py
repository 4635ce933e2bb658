"""What results keep of a game that is not installed, so that a report needs none of its code."""

from __future__ import annotations

import dataclasses
from collections.abc import Mapping
from typing import Any

import pydantic

from pangaia_sim.core.compiled.jit import kernel
from pangaia_sim.core.contract import Rules
from pangaia_sim.core.errors import InputError, shown
from pangaia_sim.core.game_files import FILES
from pangaia_sim.core.setup import Setup
from pangaia_sim.core.sources import with_hash
from pangaia_sim.games import kit, source_of, stored_rules


def described(rules: Rules) -> dict[str, Any]:
    """Return the `source` that results have, if the game's name is not enough."""
    if (source := source_of(rules)) is None:
        return {}
    about = {name: info.description or "" for name, info in rules.setup.model_fields.items()}
    text = {"text": FILES[rules].text} if rules in FILES else {}
    return {"source": source | {"title": rules.title, "keys": about} | text}


def reported_rules(origin: Mapping[str, Any]) -> Rules:
    """Return the rules of some results, or where those are not loaded, rules that cannot play."""
    if (source := origin.get("source")) is None:
        return stored_rules(origin["game"])
    return with_hash(source["hash"]) or _stand_in(origin, source)


class _Empty(kit.Position):
    score = kit.public(kit.SEATS, high=1)


@kernel
def _offer(s: Any, t: Any) -> None:
    """No action is legal."""


@kernel
def _step(s: Any, t: Any, action: int) -> None:
    """So none is played."""


def _stand_in(origin: Mapping[str, Any], source: Mapping[str, Any]) -> Rules:
    entries, about = origin["setups"], dict(source["keys"])
    fields: dict[str, Any] = {}
    for name in dict.fromkeys(name for entry in entries for name in entry["setup"]):
        if not str(name).isidentifier() or name.startswith(("_", "model_")):
            raise InputError(f"the results' setup has the impossible key {shown(name)}")
        if name not in Setup.model_fields:
            fields[name] = Any, pydantic.Field(None, description=str(about.get(name, "")))
    model = pydantic.create_model("Keys", __base__=Setup, **fields)
    shared = [model(**entry["setup"]) for entry in entries if entry.get("cooperative")]
    empty = kit.define("empty", position=_Empty, actions=["none"], offer=_offer, step=_step)
    return dataclasses.replace(
        empty, name=str(origin["game"]), title=str(source["title"]), setup=model,
        pack=lambda setup: empty.table(), cooperative=lambda setup: setup in shared,
    )  # fmt: skip
