"""No public name goes or changes its signature, and `docs/api.md` lists them."""

import re

import pytest

import pangaia_sim as ps
from tests.release import names
from tests.release.kept import assert_kept

RECORDED = names.recorded()


def python_breakages(with_torch=False):
    then = {
        path: parameters
        for path, parameters in RECORDED["python"].items()
        if path.startswith(names.NEEDS_TORCH) == with_torch
    }
    return list(names.breakages(then, {path: names.signature(path) for path in then}))


@pytest.mark.parametrize("with_torch", [False, pytest.param(True, marks=pytest.mark.ci)])
def test_python_names_keep_their_signatures(with_torch):
    assert python_breakages(with_torch) == []


def test_commands_keep_their_flags_and_defaults():
    assert_kept(RECORDED["commands"], names.commands())


@pytest.mark.ci
@pytest.mark.parametrize("script", RECORDED["scripts"])
def test_a_script_keeps_its_flags_and_defaults(script):
    assert_kept(RECORDED["scripts"][script], names.script_flags(script))


def test_agents_options_keys_columns_and_pickled_paths_keep_their_names():
    now = names.words()
    gone = {kind: set(then) - set(now.get(kind, ())) for kind, then in RECORDED["words"].items()}
    assert {kind: lost for kind, lost in gone.items() if lost} == {}


def test_the_page_lists_what_is_public():
    listed = set(names.listed("Python", "For a new game"))
    assert {*RECORDED["python"], *(f"pangaia_sim.{name}" for name in ps.__all__)} <= listed
    everything = [*listed, *names.listed("Paths in pickles")]
    importable = (path for path in everything if not path.startswith(names.NEEDS_TORCH))
    assert [path for path in importable if names.signature(path) is None] == []
    on_the_page = {command: set(flags) for command, flags in names.rows("Commands")}
    assert on_the_page == {command: set(flags) for command, flags in names.commands().items()}
    assert {agent for agent, _ in names.rows("Agents")} >= set(RECORDED["words"]["agents"])
    for game, keys in names.rows("Setup keys"):
        assert set(keys) >= set(ps.make(game).setup_dict)
    assert all((names.ROOT / "experiments" / script).exists() for script in RECORDED["scripts"])


@pytest.mark.parametrize(
    ("changed", "breakage"),
    [
        (None, "Public object was removed"),
        (lambda self, seed=None: 0, "Parameter was removed"),
        (lambda self, deal=None, log=None: 0, "Parameter was removed"),
        (lambda self, log=None, seed=None: 0, "Positional parameter was moved"),
        (lambda self, seed=0, log=None: 0, "Parameter default was changed"),
        (lambda self, seed, log=None: 0, "Parameter is now required"),
        (lambda self, seed=None, *, log=None: 0, "Parameter kind was changed"),
        (lambda self, seed=None, log=None, *, deck: 0, "Parameter was added as required"),
        (property(lambda self: 0), "Public object points to a different kind"),
    ],
)
def test_the_check_notices_a_removed_name_or_a_changed_signature(monkeypatch, changed, breakage):
    if changed is None:
        monkeypatch.delattr(ps.Game, "new")
    else:
        monkeypatch.setattr(ps.Game, "new", changed)
    assert re.match(rf"pangaia_sim\.Game\.new: {breakage}", python_breakages()[0])


def test_the_check_allows_a_new_optional_argument(monkeypatch):
    monkeypatch.setattr(ps.Game, "new", lambda self, seed=None, log=None, deck=None: 0)
    assert python_breakages() == []
