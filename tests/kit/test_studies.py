"""Studies and tunings of a game file."""

from pathlib import Path

import pytest

import pangaia_sim as ps
from pangaia_sim import cli
from pangaia_sim.core.game_files import FILES
from pangaia_sim.lab.studies.running import plan_of
from tests.lab.conftest import client  # noqa: F401  A fixture.

PLAIN = 'game = "pig.py"\ngames = 20\nagents = ["random"]\n'


def beside_its_study(text):
    Path("designs").mkdir()
    Path("pig.py").rename("designs/pig.py")
    Path("designs/study.toml").write_text(text)
    return "designs/study.toml"


def test_a_study_finds_the_game_beside_its_own_file():
    results = ps.study(beside_its_study(PLAIN), workers=1)
    assert (
        results.attrs["pangaia"]["source"]["hash"] == ps.make("designs/pig.py").identity["source"]
    )


@pytest.mark.ci
def test_an_edited_game_gets_none_of_the_old_games(edited):
    Path("study.toml").write_text(PLAIN)
    before = ps.study("study.toml", "out", workers=1)
    edited("pig.py", "kit.roll(s, 6)", "kit.roll(s, 4)")
    after = ps.study("study.toml", "out", workers=1)
    assert after.equals(ps.study("study.toml", workers=1)) and not after.equals(before)


@pytest.mark.ci
def test_a_study_adapts_alike_in_a_folder_and_on_workers_without_the_file(client):  # noqa: F811
    study = beside_its_study(
        'game = "pig.py"\ngames = 400\nadapt = { games = 2000, runs = 2 }\nsweep.goal = [20, 50]\n'
    )
    here = ps.study(study, "here", workers=1)
    assert set(here.training_run) == {1, 2}
    assert not any(client.run(lambda: Path("designs/pig.py").exists()).values())
    assert here.equals(ps.study(study, "there", scheduler=client.scheduler.address))
    FILES.clear()
    assert cli.main(["report", "there"]) == 0 and not FILES
    assert cli.main(["replay", "there", "1", "--game", "designs/pig.py"]) == 0


@pytest.mark.ci
def test_a_tuning_writes_a_study_that_finds_the_game():
    search = 'second_agents = ["random"]\ntrials = 8\nranges.goal = [1, 100]\ntarget.rounds = 3\n'
    tuned = ps.tune(beside_its_study(PLAIN + search), "out", workers=1)
    assert tuned.game.rules is plan_of("out/confirm.toml").rules is ps.make("designs/pig.py").rules
