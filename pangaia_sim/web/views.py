"""What the page is told. Until the game is over, all of it is as one seat knows it."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from pangaia_sim.core.contract import optional_module
from pangaia_sim.core.errors import whole
from pangaia_sim.core.game import Game
from pangaia_sim.core.labels import seat_name, short_label
from pangaia_sim.core.state import State
from pangaia_sim.games.pictures import HEIGHT, WIDTH, Picture, palette, parts, picture_of
from pangaia_sim.games.pictures.panes import Figure, Pane, Row, least_size
from pangaia_sim.games.pictures.shapes import Area, Shape
from pangaia_sim.lab.replay.narration import Step
from pangaia_sim.lab.replay.sitting import HUMAN
from pangaia_sim.lab.review.outcome import result_of
from pangaia_sim.lab.review.preview import same_turn, sequel
from pangaia_sim.web.match import Match
from pangaia_sim.web.rivals import LEVELS

Data = dict[str, Any]
FEW_EVENTS = 2  # So many are taken in at a glance.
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
            "seats": [self._seat(seat, label) for seat, label in enumerate(self._labels())],
            "rivals": self._rivals(),
            "viewer": match.viewer,
            "awaited": match.awaited,
            "over": state.over,
            "mayUndo": match.may_undo,
        }
        if match.viewer is None and not state.over:
            standing = f"The {seat_name(state.player)} is next"
            return view | {"scene": None, "story": [], "standing": standing}
        if state.over:
            result = result_of(state)
            view["result"] = {"parts": list(result.parts.items()), "remarks": result.remarks}
        return view | {
            "scene": self.scene(len(match.sitting.steps) - 1),
            "story": self._story(),
            "standing": self._standing(),
        }

    def scene(self, step: int, told: int | None = None) -> Data:
        """The position after a step; or, while it is played out, after `told` of its events."""
        match, steps = self.match, self.match.sitting.steps
        seat, shown = match.known_to(), steps[whole(step, "step", 0, len(steps) - 1)]
        state = shown.after if told is None else _midway(shown, told, seat)
        is_live = told is None and shown is steps[-1] and match.may_move
        picture = picture_of(state, seat)
        return {
            "step": step,
            "panes": _panes(picture, match.viewer) + _house_rules(state.game),
            "mover": None if state.over else state.player,
            "stage": picture.stage,
            "period": picture.period,
            "alert": picture.alert,
            "advice": picture.advice if is_live else "",
            "choices": _choices(state, picture) if is_live else [],
            "touched": _touched(shown, picture),
        }

    def _labels(self) -> list[str]:
        """Who sits in each seat; and once the game is over, who has made its moves."""
        sitting = self.match.sitting
        return (
            sitting.record().labels()
            if sitting.state.over
            else list(map(short_label, sitting.names))
        )

    def _seat(self, seat: int, label: str) -> Data:
        token = Picture()
        parts.token(token, 0, 0, 8, seat)
        sitting = self.match.sitting
        person = "you" if len(sitting.humans) == 1 else "a person"
        return {
            "title": seat_name(seat),
            "name": label.replace(HUMAN, person) if seat in sitting.humans else label,
            "human": seat in sitting.humans,
            "colour": palette.blend(palette.SEATS[seat], palette.INK, 0.12),
            "token": _svg(token.shapes[1:]),
        }

    def _rivals(self) -> list[Data]:
        """The levels, after whichever agents of the user's own choice are seated."""
        sitting = self.match.sitting
        seated = {name for name, one in zip(sitting.names, sitting.seated, strict=True) if one}
        noun = "partner" if sitting.game.cooperative else "rival"
        levels = [
            {"spec": spec, "label": f"{LEVELS[spec]} {noun}", "seated": seated == {spec}}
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
        told += [(step, self._entry(step, seat)) for step in steps[len(told) :]]
        self._told[seat] = told
        return [entry for _, entry in told]

    def _standing(self) -> str:
        state, humans = self.match.state, self.match.sitting.humans
        if self.match.may_move:
            return "Your move" if len(humans) == 1 else f"Your move, {seat_name(state.player)}"
        if len(humans) == 1 and state.wins()[humans[0]] == 1:
            return "You win"
        return parts.standing(state)

    def _entry(self, step: Step, seat: int | None) -> Data:
        """The page plays out an `automatic` step: an agent's, or one that sets much off."""
        before, consequences = step.before, step.consequences(seat)
        mover = None if before is None else before.player
        is_plain = before is None or (
            mover in self.match.sitting.humans
            and same_turn(before, step.after)
            and len(consequences) <= FEW_EVENTS
        )
        return {
            "round": step.round,
            "seat": mover,
            "deed": step.deed(seat),
            "consequences": consequences,
            "automatic": not is_plain,
        }


def _midway(step: Step, told: int, seat: int | None) -> State:
    """A game's picture may have `midway`, for steps in which much happens."""
    rules = step.after.game.rules
    events = [event for event in step.events if rules.narrate(step.after, event, seat)]
    midway = getattr(optional_module(rules.base, "picture"), "midway", None)
    told = whole(told, "told", 0, len(events))
    return midway(step.before, step.after, events[:told]) if midway and step.before else step.after


def _touched(step: Step, picture: Picture) -> str | None:
    """The step's action, if it has a space on the map. Any other may be a secret."""
    name = None if step.before is None else step.after.game.action_names[step.action]
    return name if any(spot.on_map and name in spot.actions for spot in picture.spots) else None


def _svg(shapes: Iterable[Shape]) -> str:
    """Every text in it is escaped."""
    return "".join(shape.svg() for shape in shapes)


def _panes(picture: Picture, viewer: int | None) -> list[Data]:
    """The viewer's comes before the other seats'. A picture without figures is shown whole."""
    panes = sorted(picture.panes, key=lambda it: (it.seat is not None, it.seat != viewer))
    if not any(pane.figures for pane in panes):
        panes = [Pane(figures=[Figure(BELOW_BANNER, slice(1, None), slice(None))])]
    return [
        vars(pane) | {"figures": [_figure(picture, it) for it in pane.figures]} for pane in panes
    ]


def _house_rules(game: Game) -> list[Data]:
    """A pane that keeps a rule file's rules in sight, since the picture draws the usual ones."""
    rules = game.rules.guide(game.setup)["House rules"] if game.rules.house else ()
    return [vars(Pane("House rules", rows=list(map(Row, rules))))] if rules else []


def _figure(picture: Picture, figure: Figure) -> Data:
    spots = [spot._asdict() for spot in picture.spots[figure.spots]]
    area = figure.area
    return {
        "area": area,
        "svg": _svg(picture.shapes[figure.shapes]),
        "least": least_size(area),
        "spots": spots,
    }


def _choices(state: State, picture: Picture) -> list[Data]:
    names = state.game.action_names
    return [
        {
            "action": names[action],
            "words": state.describe(action),
            "sequel": sequel(state, action),
            "tag": picture.tag(action),
            "aside": names[action].split()[0] in picture.asides,
        }
        for action in state.legal_actions()
    ]
