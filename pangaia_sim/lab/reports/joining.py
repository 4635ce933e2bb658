"""Several results as one, in which each setup is compared with its match in the first."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from pangaia_sim.core.errors import InputError, within
from pangaia_sim.core.labels import short_label
from pangaia_sim.core.paths import STUDY_RESULTS
from pangaia_sim.core.wording import listing
from pangaia_sim.lab.play.schema import UNCHANGED
from pangaia_sim.lab.reports.evidence import Evidence
from pangaia_sim.lab.seating import BALANCED, CYCLIC

MAX_SOURCES = 26


def names_of(sources: Sequence[Any]) -> list[str]:
    """Name each path by as little of its end as tells it apart, and anything else by a letter."""
    if len(sources) > MAX_SOURCES:
        raise InputError(f"a report compares at most {MAX_SOURCES} results, not {len(sources)}")
    paths: dict[int, Path] = {}
    for index, source in enumerate(sources):
        if isinstance(source, str | os.PathLike):
            path = Path(source).resolve()
            path = path.parent if path.name == STUDY_RESULTS else path
            if path in paths.values():
                raise InputError(f"{source} is given twice; a comparison needs different results")
            paths[index] = path
    endings = [{index: path.stem for index, path in paths.items()}]
    for parts in range(1, max((len(path.parts) for path in paths.values()), default=0) + 1):
        endings.append({index: "/".join(path.parts[-parts:]) for index, path in paths.items()})
    names = next(some for some in endings if len(set(some.values())) == len(paths))
    return [short_label(names.get(index, chr(ord("A") + index))) for index in range(len(sources))]


def joined(parts: Sequence[pd.DataFrame], names: Sequence[str]) -> pd.DataFrame:
    """Join results. A setup's entry gains its `source`, and the `setup_id` that it had there."""
    sides = []
    for part, name in zip(parts, names, strict=True):
        with within(name):
            sides.append(Evidence(part))
        if sides[-1].rules.name != sides[0].rules.name:
            raise InputError(
                f"{names[0]} holds {sides[0].rules.name} and {name} holds {sides[-1].rules.name}; "
                "only results of one game can be compared"
            )
    taken = {word for side in sides for words in side.cells["words"] for word in words}
    names = [f"{name} (results)" if name in taken else name for name in names]
    frames, sources = [], []
    adaptation: dict[str, list[Any]] = {"gains": [], "levelling": []}
    setups: list[dict[str, Any]] = []
    for source, (side, name) in enumerate(zip(sides, names, strict=True)):
        first = len(setups)
        matches = dict(_matches(sides[0], side)) if source else {}
        for setup_id, entry in enumerate(side.setups):
            words = [name, *(word for word in entry.get("words", []) if word != UNCHANGED)]
            baselines = [first + baseline for baseline in entry.get("baselines", [])]
            baselines += [matches[setup_id]] if setup_id in matches else []
            renamed = {"label": ", ".join(words), "words": words, "baselines": baselines}
            setups.append(entry | renamed | {"source": source, "setup_id": setup_id})
        for key, records in adaptation.items():
            own = (side.provenance.get("adaptation") or {}).get(key, [])
            records += [record | {"setup_id": first + record["setup_id"]} for record in own]
        frame = side.rows[list(side.results.columns)]
        runs = frame.get("training_run", 0)
        frames.append(
            frame.assign(
                setup_id=frame["setup_id"] + first, adapted=side.rows["run"] > 0, training_run=runs
            )
        )
        differences = list(_differences(sides[0], side, matches))
        sources.append({"name": name, "attrs": side.results.attrs, "differs": differences})
    results = pd.concat(frames, ignore_index=True)
    for column in results.columns:
        if any(frame[column].dtype == "category" for frame in frames if column in frame):
            results[column] = results[column].astype("category")
    origins = [side.provenance for side in sides]
    balanced = all(origin.get("seating") == BALANCED for origin in origins)
    results.attrs["pangaia"] = {
        "game": sides[0].rules.name,
        "source": _shared_source(origins),
        "title": f"{sides[0].rules.title}: {' against '.join(names)}",
        "seating": BALANCED if balanced else CYCLIC,
        "setups": setups,
        "sources": sources,
        "adaptation": adaptation,
    } | ({"stored_rows": 0} if any("stored_rows" in origin for origin in origins) else {})
    return results


def _shared_source(origins: Sequence[Any]) -> dict[str, Any] | None:
    """Results of several versions of a game file are of no one version, and so have no hash."""
    sources = [origin["source"] for origin in origins if origin.get("source")]
    if len({_hash(origin) for origin in origins}) > 1:
        return sources[0] | {"hash": ""}
    return sources[0] if sources else None


def _hash(origin: Any) -> str | None:
    return (origin.get("source") or {}).get("hash")


def _matches(first: Evidence, other: Evidence) -> Iterator[tuple[int, int]]:
    """Yield each setup with its match: by label, else by its keys, else the only one that fits."""
    ours = first.cells.drop_duplicates("setup_id")
    wholes = [first.setup_of(setup_id) for setup_id in ours["setup_id"]]
    for cell in other.cells.drop_duplicates("setup_id").itertuples():
        whole, seats = other.setup_of(cell.setup_id), ours["players"] == cell.players
        by_keys = ours[[whole == one for one in wholes]]
        fitting = [part for part in (ours[seats], ours) if len(part) == 1]
        for found in (ours[seats & (ours["setup"] == cell.setup)], by_keys, *fitting):
            if len(found):
                yield cell.setup_id, int(found["setup_id"].iloc[0])
                break


def _differences(first: Evidence, other: Evidence, matches: dict[int, int]) -> Iterator[str]:
    """Name all that differs between matched setups, since any of it may cause a change."""
    pairs = [(other.setup_of(own), first.setup_of(match)) for own, match in matches.items()]
    keys = list(dict.fromkeys(k for own, match in pairs for k in own if own[k] != match.get(k)))
    if _hash(first.provenance) != _hash(other.provenance):
        yield "its game file"
    if keys:
        yield f"its setup ({listing(keys)})"
    agents = [
        [side.setups[setup_id].get("agents") for setup_id in ids]
        for side, ids in ((other, matches), (first, matches.values()))
    ]
    if agents[0] != agents[1] or (matches and first.adapted != other.adapted):
        yield "its agents"
    if first.provenance.get("seed") != other.provenance.get("seed"):
        yield "its deals"


def findings(evidence: Evidence) -> Iterator[str]:
    """Say how each of the joined results differs from the first, and what has no match there."""
    sources = evidence.provenance.get("sources", [])
    cells = evidence.cells.drop_duplicates("setup_id")
    for index, source in enumerate(sources[1:], 1):
        own = cells[cells["source"] == index]
        lone = [
            cell.setup
            for cell in own.itertuples()
            if all(
                evidence.setups[n]["source"] for n in evidence.setups[cell.setup_id]["baselines"]
            )
        ]
        name, first = source["name"], sources[0]["name"]
        if len(lone) < len(own):
            how = (
                f"in {listing(source['differs'])}"
                if source["differs"]
                else "in no setup key, agent or seed"
            )
            yield f"{name} differs from {first} {how}."
        if lone:
            more = f"; or {len(lone) - 3} more" if len(lone) > 3 else ""
            yield f"Nothing in {first} matches {'; '.join(lone[:3])}{more}."
