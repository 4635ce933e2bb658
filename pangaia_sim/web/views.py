"""What the page is told. Until the game is over, all of it is as one seat knows it."""

from __future__ import annotations

from typing import Any

from pangaia_sim.core.errors import whole
from pangaia_sim.core.labels import short_label
from pangaia_sim.core.state import State
from pangaia_sim.games.pictures import HEIGHT, WIDTH, Picture, palette, parts, picture_of
from pangaia_sim.games.pictures.shapes import Area
from pangaia_sim.lab.replay.narration import Step
from pangaia_sim.web.match import Match
from pangaia_sim.web.rivals import LEVELS

Data = dict[str, Any]
BELOW_BANNER = Area(0, parts.BANNER, WIDTH, HEIGHT - parts.BANNER)


class Views:
    """Keeps the steps that it has put in words, since each view tells the whole game."""

    def __init__(self, match: Match) -> None:
        self.match = match
        self._told: dict[int | None, list[tuple[Step, Data]]] = {}

    def present(self) -> Data:
        match, state = self.match, self.match.state
        view = {
            "revision": match.revision,
            "title": state.game.rules.title,
            "file": str(match.path),
            "saved": match.saved,
            "trouble": match.trouble,
            "cooperative": state.game.cooperative,
            "seats": [self._seat(seat) for seat in range(state.game.players)],
            "rivals": self._rivals(),
            "viewer": match.viewer,
            "awaited": match.awaited,
            "over": state.over,
            "mayUndo": match.may_undo,
        }
        if match.viewer is None and not state.over:
            return view | {"scene": None, "story": [], "standing": ""}
        return view | {
            "scene": self.scene(len(match.sitting.steps) - 1),
            "story": self._story(),
            "standing": self._standing(),
        }

    def scene(self, step: int) -> Data:
        """The position after a step, with the part of it that the step's action stood for."""
        match, steps = self.match, self.match.sitting.steps
        seat, shown = match.known_to(), steps[whole(step, "step", 0, len(steps) - 1)]
        picture, is_live = picture_of(shown.after, seat), shown is steps[-1] and match.may_move
        touched = None
        if shown.before is not None:
            name = shown.before.game.action_names[shown.action]
            # A card's place is empty by now, which would puzzle whoever is to move.
            spots = [s for s in picture_of(shown.before, seat).spots if s.on_map or not is_live]
            touched = next((spot.points for spot in spots if name in spot.actions), None)
        return {
            "step": step,
            "svg": _svg(picture),
            "whole": BELOW_BANNER,
            "panes": _panes(picture, match.viewer),
            "stage": picture.stage,
            "period": picture.period,
            "advice": picture.advice if is_live else "",
            "spots": [spot._asdict() for spot in picture.spots if is_live],
            "choices": _choices(shown.after, picture) if is_live else [],
            "touched": touched,
        }

    def _seat(self, seat: int) -> Data:
        token = Picture()
        parts.token(token, 0, 0, 8, seat, seat)
        sitting = self.match.sitting
        person = "you" if len(sitting.humans) == 1 else "a person"
        return {
            "name": person if seat in sitting.humans else short_label(sitting.names[seat]),
            "human": seat in sitting.humans,
            "colour": palette.blend(palette.SEATS[seat], palette.INK, 0.12),
            "token": _svg(token),
        }

    def _rivals(self) -> list[Data]:
        """The levels, after whichever agents of the user's own choice are seated."""
        sitting = self.match.sitting
        seated = {name for name, one in zip(sitting.names, sitting.seated, strict=True) if one}
        levels = [
            {"spec": spec, "label": f"{LEVELS[spec]} ({spec})", "seated": seated == {spec}}
            for spec in self.match.rivals
            if seated
        ]
        if seated and not any(level["seated"] for level in levels):
            label = ", ".join(map(short_label, sorted(seated)))
            levels.insert(0, {"spec": None, "label": label, "seated": True})
        return levels

    def _story(self) -> list[Data]:
        seat, steps = self.match.known_to(), self.match.sitting.steps
        known = zip(self._told.get(seat, ()), steps, strict=False)
        told = [(step, entry) for (old, entry), step in known if old is step]
        told += [(step, _entry(step, seat)) for step in steps[len(told) :]]
        self._told[seat] = told
        return [entry for _, entry in told]

    def _standing(self) -> str:
        state, humans = self.match.state, self.match.sitting.humans
        if self.match.may_move:
            return "Your move" if len(humans) == 1 else f"Seat {state.player}, your move"
        if len(humans) == 1 and state.wins()[humans[0]] == 1:
            return "You win"
        return parts.standing(state)


def _svg(picture: Picture) -> str:
    """Without the background. Every text in it is escaped."""
    return "".join(shape.svg() for shape in picture.shapes[1:])


def _panes(picture: Picture, seat: int | None) -> list[Area]:
    """The first stays on top, and the player's own comes next."""
    first, *rest = picture.panes or [BELOW_BANNER]
    return [first, *sorted(rest, key=lambda pane: seat is None or picture.panes[pane] != seat)]


def _entry(step: Step, seat: int | None) -> Data:
    mover = None if step.before is None else step.before.player
    return {
        "round": step.round,
        "seat": mover,
        "deed": step.headline(seat).removeprefix(f"seat {mover}: "),
        "consequences": step.consequences(seat),
    }


def _choices(state: State, picture: Picture) -> list[Data]:
    names = state.game.action_names
    return [
        {
            "action": names[action],
            "words": state.describe(action),
            "tag": picture.tag(action),
            "aside": names[action].split()[0] in picture.asides,
        }
        for action in state.legal_actions()
    ]
