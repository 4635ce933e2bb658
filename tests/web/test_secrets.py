"""Games that differ only in what the player may not know get the same answers, byte for byte."""

import json

import pytest

import pangaia_sim as ps
from pangaia_sim.lab.replay.sitting import HUMAN
from tests.play.games import record_of
from tests.web.serving import new_game, served


def answers(record, path):
    """To every request that changes nothing."""
    path.unlink(missing_ok=True)
    with served(record, path, adviser="net") as client:
        asked = [("view", {}), ("hint", {}), ("review", {})]
        asked += [("scene", {"step": step}) for step in range(len(client.view["story"]) + 1)]
        illegal = [name for name in record.game.action_names if name not in client.legal]
        asked += [(kind, {"action": name}) for kind in ("why", "move") for name in illegal[::-9]]
        return [client.post(name, **fields) for name, fields in asked]


@pytest.mark.parametrize("label", ["forests", "solo", "gods", "sprout"])
def test_other_hands_draws_and_deals_change_no_answer(label, tmp_path):
    record = record_of(label)
    state = record.until(20).state
    seats = [HUMAN if seat == state.player else "random" for seat in range(state.game.players)]
    twin = state.resample(state.player, seed=3)
    assert twin != state and (label in ("solo", "sprout") or twin.text() != state.text())
    games = (ps.GameRecord(state.game, n, [], seats, one) for n, one in enumerate([state, twin]))
    first, second = (answers(game, tmp_path / "game.json") for game in games)
    assert first == second


def after_rivals_turn(state, moves):
    seats = ["random"] * state.game.players
    seats[(state.player + 1) % state.game.players] = HUMAN
    record = ps.GameRecord(state.game, 1, moves, seats, state)
    assert seats[record.state.player] == HUMAN
    return record


def test_the_card_that_a_rival_picks_up_is_not_told(tmp_path):
    start, games = ps.make("gods", events=[{}]).new(1), {}
    for seed in range(9):
        game = after_rivals_turn(start.resample(0, seed), ["claim b1", "pick up", "end turn"])
        games[game.state.text()] = game
    first, second = (answers(game, tmp_path / "game.json") for game in list(games.values())[:2])
    assert first == second


def test_the_blessing_that_a_rival_keeps_is_not_told(tmp_path):
    record = record_of("forests")
    move = next(i for i, name in enumerate(record.moves) if name.startswith("keep"))
    start, seen = record.until(move).state, []
    seats = [HUMAN, HUMAN]  # So that the game waits, whoever is to move.
    for action in start.legal_actions()[:2]:
        game = ps.GameRecord(start.game, 1, [action], seats, start)
        (tmp_path / "game.json").unlink(missing_ok=True)
        with served(game, tmp_path / "game.json") as client:
            seen.append([client.ask("view", viewer=1 - start.player), client.ask("scene", step=0)])
    assert seen[0] == seen[1] and "keep one of the Blessings" in json.dumps(seen[0])


def test_the_deal_is_in_no_answer(tmp_path):
    deal = 7_304_981_226_115
    assert str(deal) not in json.dumps(answers(new_game(deal=deal), tmp_path / "game.json"))
    assert str(deal) in (tmp_path / "game.json").read_text()
