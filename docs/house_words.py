"""Writes house-words.md from each game's vocabulary: `python -m docs.house_words`."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from pathlib import Path

from pangaia_sim.house_rules import forests, gods, sprout
from pangaia_sim.house_rules.vocabulary import NUMBER, Moment, Quantity, Vocabulary, Word

PAGE = Path(__file__).with_name("house-words.md")
OPENING = """\
# The words of house rules

Look up what [a house rule](house-rules.md) can say in your game. Write a moment as
`@after("turn")`, a move as `@forbid("rest")`, a number as `@change("ritual_life")`, and a fact or a
verb as `game.life(seat)`. Every name that [`never=`](agents.md#restrictions) takes is a move too.
"""
GAMES = (forests.VOCABULARY, gods.VOCABULARY, sprout.VOCABULARY)
Entries = dict[str, list[str]]  # By kind of word.


def _line(code: str, about: str, details: Iterable[str] = ()) -> str:
    taken = ", ".join(f"`{name}`" for name in details)
    return f"{code}{f' with {taken}' if taken else ''}: {about[0].upper()}{about[1:].rstrip('.')}."


def _details(moment: Moment) -> list[str]:
    return [*(["seat"] if moment.has_seat else []), *moment.details]


def _number(name: str, number: Quantity) -> str:
    is_bounded = number.kind is NUMBER and number.high <= 100
    limits = f" ({number.low} to {number.high})" if is_bounded else ""
    return _line(f"`{name}`", number.about + limits, _details(number))


def _word(word: Word) -> str:
    names = [it.name if it.default is None else f"{it.name}={it.default}" for it in word.parameters]
    call = f"({', '.join(names)})" if names or word.tells else ""
    opposite = f", `{word.opposite}`" if word.opposite else ""
    return _line(f"`{word.name}{call}`{opposite}", word.about)


def _traits(words: Vocabulary) -> Iterator[str]:
    for noun in words.nouns:
        found = [it for (of, _), it in words.traits.items() if of is noun]
        notes = [f" ({it.about[0].lower()}{it.about[1:-1]})" if it.about else "" for it in found]
        if found:
            listed = (f"`.{it.name}`{note}" for it, note in zip(found, notes, strict=True))
            yield f"A {noun}: {', '.join(listed)}."


def entries(words: Vocabulary) -> Entries:
    own = list(dict.fromkeys(words.words.values()))
    shown = {
        name: it
        for name, it in words.numbers.items()
        if name not in ("points", "team", "turn_order")
    }
    return {
        "Moments": [
            _line(f'`@{when}("{name}")`', it.about, _details(it))
            for (when, name), it in words.moments.items()
        ],
        "Moves": [words.about_moves, f"Details: {', '.join(f'`{it}`' for it in words.details)}."],
        "Numbers": [_number(name, it) for name, it in shown.items()],
        "Facts": [_word(it) for it in own if not it.tells],
        "Things": [
            *_traits(words),
            f"Constants: {', '.join(f'`{it}`' for it in words.constants)}."
            if words.constants
            else "",
        ],
        "Verbs": [_word(it) for it in own if it.tells],
        "New cards": [
            _line(f"`@{name}{_options(it.options)}`", it.about) for name, it in words.cards.items()
        ],
    }


def _options(options: dict[str, int]) -> str:
    return f"({', '.join(f'{key}={value}' for key, value in options.items())})" if options else ""


def _shared(games: Iterable[Entries]) -> Entries:
    first, *others = games
    return {
        kind: [it for it in listed if all(it in other[kind] for other in others)]
        for kind, listed in first.items()
    }


def _section(title: str, listed: Entries, *known: Entries) -> Iterator[str]:
    yield f"## {title}"
    for kind, items in listed.items():
        if new := [it for it in items if it and not any(it in other[kind] for other in known)]:
            yield f"**{kind}**"
            yield "\n".join(f"- {it}" for it in new)


def page() -> str:
    games = [entries(words) for words in GAMES]
    every, rivals = _shared(games), _shared(games[:2])
    parts = [*_section("Every game", every), *_section("Forests and Gods", rivals, every)]
    for words, listed in zip(GAMES, games, strict=True):
        parts += _section(
            words.rules.title, listed, every, *([rivals] if words is not GAMES[2] else [])
        )
    return "\n\n".join([OPENING.rstrip(), *parts]) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
