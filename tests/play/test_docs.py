import json
import re
from pathlib import Path

from pangaia_sim.lab.replay import GameRecord

PAGE = Path(__file__).parents[2] / "docs" / "play.md"


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", PAGE.read_text(encoding="utf-8"), re.DOTALL)


def test_the_examples_run(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    exec("\n".join(blocks("python")), {})
    assert {path.name for path in tmp_path.iterdir()} == {"game.json", "position.png"}


def test_the_record_on_the_page_is_valid():
    (text,) = blocks("json")
    assert GameRecord.from_dict(json.loads(text)).state.player == 1


def test_the_pictures_on_the_page_exist():
    names = re.findall(r"\]\((images/.*?)\)", PAGE.read_text(encoding="utf-8"))
    assert names
    assert all((PAGE.parent / name).is_file() for name in names)
