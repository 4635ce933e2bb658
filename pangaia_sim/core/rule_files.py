"""A file of house rules as part of a setup: its name, text and hash, and its keywords' values."""

from __future__ import annotations

import ast
import functools
import os
import warnings
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict

from pangaia_sim.core.digests import digest
from pangaia_sim.core.errors import InputError, RuleError, lookup, shown, tidy, whole
from pangaia_sim.core.files import PathLike, expanded, read_text

KEY = "house_rules"
MAX_BYTES = 64_000
MAX_FILES = 30
MAX_KEYWORD = 1_000_000  # Either way.

# By hash, the files that the user has given to this process, with the path where there is one.
# A stored game is played again only by these: a file from someone else never has its rules run.
GIVEN: dict[str, str] = {}


class RuleFile(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    name: str
    text: str
    hash: str
    keywords: dict[str, bool | int]  # Like "rich_peaks.amount".


def parse(name: str, text: str) -> ast.Module:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(text, name)
    except SyntaxError as error:
        raise RuleError(
            f"{name}, line {error.lineno or 1}: this is not Python: {error.msg}"
        ) from None
    except (MemoryError, RecursionError, ValueError):
        raise RuleError(f"{name} is not Python, or is nested too deeply") from None


def whole_number(node: ast.expr | None) -> int | None:
    """The value of a literal like 3, -3 or True."""
    match node:
        case ast.Constant(int(number)):
            return number
        case ast.UnaryOp(ast.USub(), ast.Constant(int(number))):
            return -number
    return None


@functools.lru_cache(maxsize=256)
def _defaults(name: str, text: str) -> dict[str, int]:
    """The keywords of each decorated function, and of its decorators."""
    found = {}
    for rule in parse(name, text).body:
        if isinstance(rule, ast.FunctionDef) and rule.decorator_list:
            own = rule.args
            last = reversed([*own.posonlyargs, *own.args])
            pairs: list[tuple[Any, ast.expr | None]] = [
                *reversed(list(zip(last, reversed(own.defaults), strict=False))),
                *zip(own.kwonlyargs, own.kw_defaults, strict=True),
            ]
            calls = [it for it in rule.decorator_list if isinstance(it, ast.Call)]
            pairs += [(keyword, keyword.value) for call in calls for keyword in call.keywords]
            for keyword, default in pairs:
                if (number := whole_number(default)) is not None:
                    if abs(number) > MAX_KEYWORD:
                        fault = f"a keyword goes up to {MAX_KEYWORD:,}"
                        raise RuleError(f"{name}, line {keyword.lineno}: {fault}")
                    found[f"{rule.name}.{keyword.arg}"] = number
    return found


def _checked(key: str, value: Any, default: int) -> int:
    if not isinstance(default, bool):
        return whole(value, key, -MAX_KEYWORD, MAX_KEYWORD)
    if not isinstance(value, bool):
        raise InputError(f"{key} must be true or false, not {shown(value)}")
    return value


def read(path: PathLike) -> dict[str, Any]:
    """Return a file as a setup holds it. Stored games may then be played by it."""
    file = _completed({"name": Path(path).name, "text": read_text(expanded(path), MAX_BYTES)})
    GIVEN[file["hash"]] = expanded(path).absolute().as_posix()
    return file


def _completed(given: Any) -> dict[str, Any]:
    """A path, or a table with the `name` and `text` at least, as a whole table."""
    if isinstance(given, str | os.PathLike):
        return read(str(given).strip())
    given = dict(given) if isinstance(given, RuleFile | Mapping) else {}
    name, text, changes = given.get("name"), given.get("text"), given.get("keywords") or {}
    if not (isinstance(name, str) and isinstance(text, str) and isinstance(changes, Mapping)):
        raise InputError(f"{KEY} must list the paths of rule files")
    if len(text) > MAX_BYTES or len(name) > 255 or not name.isprintable():
        raise InputError(f"a rule file has a printable name, and {MAX_BYTES:,} bytes at most")
    if given.get("hash", digest(text)) != digest(text):
        raise InputError(f"the text of {name} has changed since its hash was taken")
    keywords = dict(_defaults(name, text))
    for key, value in changes.items():
        key = lookup(key, keywords, f"keyword of {name}:")
        keywords[key] = _checked(key, value, keywords[key])
    return given | {"hash": digest(text), "keywords": keywords}


def _listed(given: Any) -> list[dict[str, Any]]:
    files = given if isinstance(given, list | tuple) else [given]
    if len(files) > MAX_FILES:
        raise InputError(f"{KEY} must list {MAX_FILES} files at most")
    return [_completed(file) for file in files]


RuleFiles = Annotated[tuple[RuleFile, ...], BeforeValidator(_listed)]


def with_keywords(keys: Mapping[Any, Any], fields: Iterable[str]) -> dict[Any, Any]:
    """Read the files of some setup keys, and move keys like `rich_peaks.amount` into them."""
    key = next((key for key in keys if tidy(str(key)) == KEY), None)
    if key is None:
        return dict(keys)
    files, rest, own = _listed(keys[key]), {}, set(fields)
    known = {name: file for file in files for name in file["keywords"]}
    rules = {tidy(name.partition(".")[0]) for name in known} - own
    for name, value in keys.items():
        if tidy(str(name).partition(".")[0]) not in rules:
            rest[name] = value
            continue
        parts = value.items() if isinstance(value, Mapping) else [("", value)]
        for part, number in parts:
            keyword = lookup(f"{name}.{part}".rstrip("."), known, "keyword")
            values = known[keyword]["keywords"]
            values[keyword] = _checked(keyword, number, values[keyword])
    return rest | {key: files}


def rule_names(keys: Mapping[Any, Any]) -> set[str]:
    """Return the tidied names of the rules in the files of some setup keys."""
    files = (it for key, given in keys.items() if tidy(str(key)) == KEY for it in _listed(given))
    return {tidy(name) for file in files for name in rules_in(file)}


def beside(folder: PathLike, keys: Any) -> Any:
    """Return data from a file, with each rule file's path in it taken from that file's folder."""

    def joined(paths: Any) -> Any:
        if isinstance(paths, list):
            return list(map(joined, paths))
        return str(Path(folder, expanded(paths.strip()))) if isinstance(paths, str) else paths

    if isinstance(keys, list):
        return [beside(folder, item) for item in keys]
    if not isinstance(keys, dict):
        return keys
    return type(keys)(
        (key, joined(value) if tidy(str(key)) == KEY else beside(folder, value))
        for key, value in keys.items()
    )


def rules_in(file: Mapping[str, Any]) -> list[str]:
    """Return the names of the rules in one file of a whole setup."""
    tree = parse(file["name"], file["text"])
    return [it.name for it in tree.body if isinstance(it, ast.FunctionDef) and it.decorator_list]


def keywords_in(setup: Mapping[str, Any]) -> dict[str, Any]:
    """Return the values of the keywords in a whole setup."""
    return {key: value for file in setup.get(KEY, ()) for key, value in file["keywords"].items()}


def as_given(setup: Mapping[str, Any]) -> dict[str, Any]:
    """Return a stored setup, if the user has given its rule files. A typed one may name them."""

    def given(file: Any) -> Any:
        name = file.get("name") if isinstance(file, Mapping) else Path(str(file)).name
        namesakes = [path for path in GIVEN.values() if Path(path).name == name]
        if isinstance(file, Mapping) and digest(file.get("text")) in GIVEN:
            return file
        if namesakes and isinstance(file, str):
            return namesakes[-1]
        if namesakes:
            raise InputError(
                f"it was played by another version of {shown(name)}, whose text is in its setup"
            )
        raise InputError(
            f"it was played by the house rules of {shown(name)}, and a stored file cannot have "
            "code run: give that file yourself, with --rules, or in Python with ps.make beforehand"
        )

    return {
        key: list(map(given, value if isinstance(value, list) else [value]))
        if tidy(str(key)) == KEY
        else value
        for key, value in setup.items()
    }
