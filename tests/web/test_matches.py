"""Playing through the server: its record, hints, rivals, the review, and several people."""

import json
import xml.etree.ElementTree as ET

import pytest

import pangaia_sim as ps
from pangaia_sim.core.game import Game
from pangaia_sim.games.forests.picture import advice
from pangaia_sim.games.pictures import picture_of
from pangaia_sim.lab.replay.sitting import HUMAN
from pangaia_sim.web.rivals import LEVELS
from tests import toy
from tests.play.games import SETUPS, record_of
from tests.web.serving import new_game, served

SIGNS = "+\N{MINUS SIGN}"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "gods-1.json"


def figures(client):
    return [figure for pane in client.view["scene"]["panes"] for figure in pane["figures"]]


def names_in(folder):
    return sorted(file.name for file in folder.iterdir())


def test_each_move_is_in_the_file_before_the_page_hears_of_it(path):
    with served(new_game(turns=2), path) as client:
        while not client.view["over"]:
            state = ps.GameRecord.load(path).state
            assert client.legal == [state.game.action_names[a] for a in state.legal_actions()]
            client.ask("move", action=client.legal[0])
        assert {entry["seat"] for entry in client.view["story"]} == {None, 0, 1}
        assert client.post("move", action="pass") == (422, {"error": "the game is over"})
    assert ps.GameRecord.load(path).state.over
    assert names_in(path.parent) == [path.name]


def test_a_new_server_goes_on_in_mid_turn(path):
    with served(new_game(), path) as client:
        before = client.ask("move", action="claim b1")
    with served(ps.GameRecord.load(path), path) as client:
        assert client.view | {"revision": 0} == before | {"revision": 0}


def test_undo_takes_back_the_rivals_turn_too(path):
    with served(new_game(), path) as client:
        assert client.post("undo")[0] == 422
        before = client.ask("move", action="claim b1")
        assert client.ask("move", action="end turn")["story"][-1]["seat"] == 1
        assert client.ask("undo") | {"revision": 0} == before | {"revision": 0}
    assert ps.GameRecord.load(path).moves == ("claim b1",)


def test_playing_on_and_a_new_game_leave_the_finished_record(path):
    with served(new_game(turns=2), path) as client:
        client.finish()
        finished, earlier = path.read_bytes(), client.ask("scene", step=1)
        assert client.post("undo")[0] == client.post("rival", spec="heuristic")[0] == 422
        view = client.ask("play-on", step=1)
        assert not view["over"] and view["file"].endswith("gods-2.json")
        assert view["scene"]["stage"] == earlier["stage"] and len(view["story"]) == 2
        client.finish()
        assert len(client.ask("deal")["story"]) == 1
    assert path.read_bytes() == finished
    first, second, third = map(ps.GameRecord.load, sorted(path.parent.iterdir()))
    assert first.deal == second.deal != third.deal and second.state.over


def test_a_file_that_another_program_changed_is_not_overwritten(path):
    with served(new_game(), path) as client:
        theirs = ps.GameRecord(ps.make("gods"), 1, ["claim a2"])
        theirs.save(path)
        assert "Another program" in client.ask("move", action="claim b1")["trouble"]
    assert ps.GameRecord.load(path) == theirs
    assert ps.GameRecord.load(path.with_name("gods-2.json")).moves == ("claim b1",)


def test_a_game_that_cannot_be_saved_goes_on_and_is_not_left_behind(path):
    with served(new_game(), path) as client:
        path.unlink()
        path.parent.rmdir()
        path.parent.touch()
        view = client.ask("move", action="claim b1")
        assert not view["saved"] and "Cannot write" in view["trouble"]
        assert "would be lost" in client.post("deal")[1]["error"]
        path.parent.unlink()
        path.parent.mkdir()
        assert client.ask("move", action="end turn")["saved"]
    assert ps.GameRecord.load(path).moves[:2] == ("claim b1", "end turn")


def test_another_rival_takes_the_agents_seats(path):
    with served(new_game(seats=["random", HUMAN, "heuristic"]), path) as client:
        assert [rival["spec"] for rival in client.view["rivals"]] == [None, *LEVELS]
        view = client.ask("rival", spec="heuristic")
        assert [rival["spec"] for rival in view["rivals"] if rival["seated"]] == ["heuristic"]
    assert ps.GameRecord.load(path).agents == ("heuristic", HUMAN, "heuristic")


def test_a_rivals_moves_stay_its_own_after_a_change_and_an_undo(path):
    with served(new_game(turns=3), path) as client:
        for action in ("claim b1", "end turn"):
            client.ask("move", action=action)
        made = len(ps.GameRecord.load(path).moves)
        client.ask("move", action="pick up")
        client.ask("rival", spec="net")
        assert not client.match.sitting.seated[1].misfit(client.match.state.game)
        client.ask("undo")
        client.finish()
        assert client.view["seats"][1]["name"] == "random, then net"
    assert ps.GameRecord.load(path).earlier == ((made, (HUMAN, "random")),)


def broken(state, rng):
    raise ValueError("my cards are these")


def test_an_agent_that_fails_can_be_replaced_and_its_words_stay_off_the_page(path):
    told, seats = [], [f"{__name__}.broken", HUMAN]
    with served(new_game(seats=seats), path, told=told) as client:
        assert "first seat failed" in client.view["trouble"] and not client.legal
        assert "my cards" in told[0] and "my cards" not in json.dumps(client.view)
        assert not client.ask("rival", spec="random")["trouble"] and client.legal


def test_a_hint_gives_turns_that_can_be_played(path):
    with served(new_game(), path, adviser="net") as client:
        turns = client.ask("hint")["turns"]
        assert len(turns) > 1 and all(0 < turn["chance"] < 1 and turn["words"] for turn in turns)
        for action in turns[0]["actions"]:
            client.ask("move", action=action)
    with served(new_game(), path) as client:
        (turn,) = client.ask("hint")["turns"]
        assert turn["actions"][0] in client.legal and turn["chance"] is None


def test_the_review_points_at_the_positions_of_its_moves(path):
    with served(new_game(turns=2), path) as client:
        client.finish()
        review = client.ask("review")
    record = ps.GameRecord.load(path)
    assert len(review["steps"]) == len(review["chances"]) == len(record.moves) + 1
    for move, step in enumerate(review["steps"]):
        assert record.steps()[step].after == record.until(move).state


def test_two_people_hand_the_screen_over(path):
    with served(new_game(seats=[HUMAN, HUMAN]), path) as client:
        assert client.view["scene"] is None and client.view["awaited"] == 0
        assert client.post("scene", step=0)[0] == client.post("hint")[0] == 422
        client.ask("view", viewer=0)
        for action in ("claim b1", "pick up", "end turn"):
            client.ask("move", action=action)
        (card,) = client.match.state.to_dict()["seats"][0]["hand"]
        assert card in json.dumps(client.view) and client.view["awaited"] == 1
        assert not client.legal and "not your turn" in client.post("why", action="pass")[1]["error"]
        assert client.post("view", viewer=2)[0] == 422
        for viewer in (None, 1):
            assert card not in json.dumps(client.ask("view", viewer=viewer))
        assert client.legal and not client.view["mayUndo"]


def test_a_game_without_a_picture_or_a_network_is_played_by_buttons(path):
    game = Game(toy.RULES, {})
    agents = [HUMAN, *["random"] * (game.players - 1)]
    with served(ps.GameRecord(game, 1, agents=agents), path, adviser="random") as client:
        assert client.legal and not figures(client)[0]["spots"]
        assert "net" not in [rival["spec"] for rival in client.view["rivals"]]
        client.finish()
        assert client.post("review")[0] == 422


def test_a_users_name_is_never_sent_as_markup(path):
    name = "</text><script>a()</script>&"
    with served(new_game("sprout", [HUMAN], party=[{"plant": name}]), path) as client:
        nodes = ET.fromstring(f"<g>{''.join(figure['svg'] for figure in figures(client))}</g>")
        assert name in client.view["scene"]["panes"][-1]["note"]
    assert {node.tag for node in nodes.iter()} == {"g", "rect", "path", "text"}


@pytest.mark.parametrize("label", SETUPS)
def test_a_legal_action_has_one_spot_at_most_and_that_lies_in_a_pane(label):
    record, clickable = record_of(label), 0
    for step in [step for step in record.steps() if step.decided][::7]:
        state = step.before
        picture = picture_of(state, state.player)
        assert picture.advice and picture.stage
        drawn = [
            (it.area, spot)
            for pane in picture.panes
            for it in pane.figures
            for spot in picture.spots[it.spots]
        ]
        assert [spot for _, spot in drawn] == picture.spots
        for area, spot in drawn:
            assert set(spot.actions) <= set(state.game.action_names)
            x, y = (sum(axis) / len(axis) for axis in zip(*spot.points, strict=True))
            assert area.x < x < area.right and area.y < y < area.bottom, spot
        for action in state.legal_actions():
            name = state.game.action_names[action]
            spots = sum(name in spot.actions for spot in picture.spots)
            assert spots <= 1, name
            clickable += spots
    assert clickable


def test_rituals_show_their_score_and_growth_its_price():
    seen = set()
    for label in ("forests", "forests-4", "solo"):
        for step in record_of(label).steps()[1:]:
            state = step.before
            if state.game.action_names[step.action].startswith(("tree", "grow", "heal")):
                tag, words = advice.tag(state, step.action), state.describe(step.action)
                assert bool(tag) == words.endswith(f" {tag[1:]} Life") == ("Life" in words)
                seen.update(tag[:1])
    assert seen == set(SIGNS)
