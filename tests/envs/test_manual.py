"""The examples of docs/rl.md."""

import re
from pathlib import Path

import pytest

PAGE = (Path(__file__).parents[2] / "docs/rl.md").read_text(encoding="utf-8")
EXAMPLES = [
    pytest.param(code, id=str(number), marks=[pytest.mark.ci] if "sb3" in code else [])
    for number, code in enumerate(re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL))
]


@pytest.mark.parametrize("code", EXAMPLES)
def test_an_example_runs(code, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec(code, {})
    assert {file.name for file in tmp_path.iterdir()} == set(re.findall(r"\w+\.npz", code))
