import io
import itertools
import subprocess
import sys
import xml.etree.ElementTree as ET

import matplotlib
import numpy as np
import pytest
from PIL import Image

import pangaia_sim as ps
from pangaia_sim.core.game import Game
from pangaia_sim.games.pictures import Picture, Window, palette, picture_of, rgb_array
from pangaia_sim.games.pictures.lettering import width_of
from pangaia_sim.games.pictures.shapes import Label
from pangaia_sim.lab.replay import narration
from tests import toy
from tests.play.games import SETUPS, WITH_SECRETS, record_of


def positions(label, number):
    record = record_of(label)
    steps = narration.whole_game(record.game, record.deal, record.moves)
    return [steps[i].after for i in np.linspace(0, len(steps) - 1, number).astype(int)]


def labels(picture):
    return [shape for shape in picture.shapes if isinstance(shape, Label)]


@pytest.mark.parametrize("label", SETUPS)
def test_frames_have_one_size_and_follow_the_game(label):
    frames = [rgb_array(state) for state in positions(label, 3)]
    assert {(frame.shape, frame.dtype) for frame in frames} == {((720, 1120, 3), np.dtype("u1"))}
    assert len({frame.tobytes() for frame in frames}) == 3


@pytest.mark.parametrize("label", SETUPS)
def test_text_stays_inside_the_picture(label):
    for state in positions(label, 25):
        for text in labels(state.picture()):
            width = text.size * width_of(text.text, text.face)
            left = text.x - width * {"start": 0, "middle": 0.5, "end": 1}[text.anchor]
            assert 0 <= left <= 1120 - width and 0 < text.baseline < 720, text


@pytest.mark.parametrize("label", WITH_SECRETS)
def test_a_seats_picture_is_the_same_whatever_the_others_hold(label):
    secrets_differed = False
    for seed, state in enumerate(positions(label, 30)):
        seat = seed % state.game.players
        twin = state.resample(seat, seed)
        assert twin.picture(seat).shapes == state.picture(seat).shapes
        secrets_differed |= twin.picture().shapes != state.picture().shapes
    assert secrets_differed


def test_blessings_on_offer_are_hidden_from_the_other_seat():
    record = record_of("forests")
    move = next(i for i, name in enumerate(record.moves) if name.startswith("keep"))
    state = record.until(move).state
    watcher = 1 - state.player
    assert any(text.text.endswith("?") and text.size < 12 for text in labels(state.picture()))
    for seed in range(3):
        twin = state.resample(watcher, seed)
        assert np.array_equal(rgb_array(twin, watcher), rgb_array(state, watcher))


@pytest.mark.parametrize(
    ("label", "verbs"), [("forests-4", ("plant", "spirit")), ("gods", ("claim",))]
)
def test_spaces_are_labelled_as_actions_name_them(label, verbs):
    state = positions(label, 3)[1]
    places = {n.split()[1] for n in state.game.action_names if n.split()[0] in verbs}
    assert places <= {text.text for text in labels(state.picture())}


def test_a_plants_name_stays_text():
    name = "$\\frac$ <b>&amp; 竹"
    picture = ps.make("sprout", players=1, party=[{"plant": name}]).new(1).picture()
    assert any(name in (node.text or "") for node in ET.fromstring(picture.svg()))
    assert picture.rgb_array().std() > 0
    assert width_of("$x$", "plain") == pytest.approx(sum(width_of(c, "plain") for c in "$x$"))


def test_shapes_become_pixels_where_they_were_put():
    picture = Picture()
    picture.box(100, 40, 50, 20, "#ff0000", radius=0)
    picture.text(500, 300, "H", 40, "#0000ff", anchor="middle")
    pixels = picture.rgb_array()
    rows, columns = np.nonzero((pixels == (255, 0, 0)).all(axis=-1))
    assert (rows.min(), rows.max(), columns.min(), columns.max()) == (40, 59, 100, 149)
    rows, columns = np.nonzero((pixels == (0, 0, 255)).all(axis=-1))
    assert (rows.mean(), columns.mean()) == pytest.approx((300, 500), abs=2)


def test_a_users_matplotlib_settings_change_nothing():
    state = ps.make("sprout", party=[{"plant": "Quixotic Jade"}]).new(1)
    with matplotlib.rc_context({"text.usetex": True, "font.family": "serif"}):
        styled = rgb_array(state)
    assert np.array_equal(styled, rgb_array(state))


def test_a_state_shows_itself_in_a_notebook():
    state = ps.make("gods").new(1)
    assert np.array_equal(Image.open(io.BytesIO(state._repr_png_())), state.picture())


def test_a_picture_is_saved_by_the_ending_of_its_name(tmp_path):
    picture = ps.make("gods").new(1).picture()
    picture.save(tmp_path / "half.PNG", scale=0.5)
    picture.save(tmp_path / "game.svg")
    assert Image.open(tmp_path / "half.PNG").size == (560, 360)
    assert len(ET.parse(tmp_path / "game.svg").getroot()) == len(picture.shapes)
    with pytest.raises(ps.InputError, match="png"):
        picture.save(tmp_path / "game.jpg")


def test_a_seat_that_is_not_in_the_game_is_refused():
    with pytest.raises(ps.InputError, match="seat must be"):
        ps.make("gods").new(1).picture(2)


def test_a_game_without_a_picture_is_shown_by_its_text():
    state = Game(toy.RULES, {}).new(1)
    assert state.text() in [text.text for text in labels(picture_of(state))]
    assert rgb_array(state).shape == (720, 1120, 3)


def test_drawing_does_not_import_pyplot():
    code = (
        "import sys; from pangaia_sim.games.pictures import Picture;"
        "p = Picture(); p.text(9, 9, 'a'); p.png(); sys.exit('matplotlib.pyplot' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.filterwarnings("error")
def test_a_window_without_a_screen_is_harmless():
    matplotlib.use("agg")
    from matplotlib import pyplot

    theirs, window = pyplot.figure(), Window()
    before = pyplot.get_fignums()
    window.show(ps.make("gods").new(1))
    window.show(ps.make("gods").new(2), 0)
    assert pyplot.gcf() is theirs
    window.close()
    window.close()
    assert pyplot.get_fignums() == before
    pyplot.close(theirs)


# How linear RGB looks without one kind of cone (Viénot, Brettel and Mollon, 1999).
VISION = {
    "full": np.eye(3),
    "protanopia": [[0.11238, 0.88762, 0], [0.11238, 0.88762, 0], [0.00401, -0.00401, 1]],
    "deuteranopia": [[0.29275, 0.70725, 0], [0.29275, 0.70725, 0], [-0.02234, 0.02234, 1]],
}


@pytest.mark.parametrize("vision", VISION)
def test_seats_colours_stay_apart_for_colour_blind_readers(vision):
    linear = (np.array([palette.channels(colour) for colour in palette.SEATS]) / 255) ** 2.2
    seen = 255 * np.clip(linear @ np.transpose(VISION[vision]), 0, 1) ** (1 / 2.2)
    assert min(np.linalg.norm(a - b) for a, b in itertools.combinations(seen, 2)) > 45
