"""A scorecard, and its JSON file."""

from __future__ import annotations

import json
from dataclasses import dataclass
from typing import Annotated, Any

import pandas as pd
from pydantic import BaseModel, Field, ValidationError

from pangaia_sim.core.errors import InputError
from pangaia_sim.core.files import PathLike, read_json, write_atomically
from pangaia_sim.core.paths import check_output
from pangaia_sim.legacy import scorecards

FORMAT = 2  # 1 lacks each deal's result.
MAX_BYTES = 16 << 20
Share = Annotated[float, Field(ge=0, le=1)]


@dataclass(frozen=True)
class Scorecard:
    """An agent's results on the benchmark, from `evaluate`.

    `ratings` has a row for each task, `matches` one for each rival there, and `deals` the mean
    `win` of each of a match's deals. If all of version 1 was played, a last rating, of the task
    "all", is the mean of its tasks.
    """

    agent: str
    quick: bool
    matches: pd.DataFrame  # A match's `weight` is its share in the task's rating.
    ratings: pd.DataFrame
    skipped: dict[str, str]  # Why the agent cannot play a task.
    misfit: list[str]  # The setup keys in which some task differs from what it was made for.
    deals: pd.DataFrame
    tally: dict[str, int]  # What the agent's own `tally` counted, such as unreadable replies.

    def to_dict(self) -> dict[str, Any]:
        tables = {name: getattr(self, name).to_dict("records") for name in ("matches", "ratings")}
        # A deal is text, since JavaScript and jq would round so large a number.
        by_deal = self.deals.set_index(self.deals["deal"].map(str))
        deals = [
            {"task": task, "rival": rival, "wins": part["win"].to_dict()}
            for (task, rival), part in by_deal.groupby(["task", "rival"], sort=False)
        ]
        return {"format": FORMAT} | vars(self) | tables | {"deals": deals}

    def save(self, path: PathLike) -> None:
        with write_atomically(check_output(path, (".json",))) as draft:
            draft.write_text(json.dumps(self.to_dict()) + "\n", encoding="utf-8")

    @classmethod
    def load(cls, path: PathLike) -> Scorecard:
        """Read what `save` wrote, or what `pangaia evaluate --json` printed."""
        return cls._of(read_json(path, MAX_BYTES), path)

    def __setstate__(self, saved: dict[str, Any]) -> None:
        if "deals" not in saved:  # It was pickled by 542cdb3.
            tables = {name: saved[name].to_dict("records") for name in ("matches", "ratings")}
            saved = vars(self._of(saved | tables | {"format": 1}, "a pickle"))
        vars(self).update(saved)

    @classmethod
    def _of(cls, data: Any, path: PathLike) -> Scorecard:
        try:
            if data["format"] > FORMAT:
                raise InputError(f"{path} has format {data['format']}; upgrade pangaia-sim")
            current = scorecards.upgraded(data) if data["format"] == 1 else data
            card = _Card.model_validate(current).model_dump()
        except ValidationError as error:
            place = ".".join(map(str, error.errors()[0]["loc"]))
            raise InputError(f"{path}: {place}: {error.errors()[0]['msg']}") from None
        except (KeyError, TypeError):
            raise InputError(f"{path} is no scorecard of `pangaia evaluate`") from None
        rows = [(m["task"], m["rival"], *pair) for m in card["deals"] for pair in m["wins"].items()]
        tables = {name: pd.DataFrame(card[name]) for name in ("matches", "ratings")}
        deals = pd.DataFrame(rows, columns=["task", "rival", "deal", "win"])
        return cls(**card | tables | {"deals": deals})


class _Match(BaseModel):
    task: str
    rival: str
    games: int = Field(ge=1)
    win_rate: Share
    low: Share
    high: Share
    weight: float = Field(gt=0, le=1)


class _Rating(BaseModel):
    task: str
    rating: float
    low: float
    high: float


class _Deals(BaseModel):
    task: str
    rival: str
    wins: dict[int, Share]


class _Card(BaseModel):
    agent: str
    quick: bool
    matches: list[_Match] = Field(min_length=1)
    ratings: list[_Rating] = Field(min_length=1)
    skipped: dict[str, str]
    misfit: list[str]
    deals: list[_Deals]
    tally: dict[str, int]
