import gc
import json
import subprocess
import sys
import weakref
import zlib
from contextlib import closing
from io import BytesIO

import pytest
from ipywidgets.widgets.widget import _instances as open_widgets
from matplotlib.figure import Figure
from matplotlib.text import Text

import ordviz as ov
from ordviz.drawing import svg
from ordviz.explorers import saved
from ordviz.views.scenario.presets import DEFAULT
from tests.views.contract import assert_code_rebuilds, still


@pytest.fixture
def explorer(monkeypatch):
    # Otherwise one pause on a busy machine would end the drawing ahead.
    monkeypatch.setattr("ordviz.explorers.lookahead._TOO_SLOW", float("inf"))
    with closing(ov.explore()) as opened:
        yield opened


@pytest.fixture(scope="module")
def countries():
    return ov.compare(ov.dataset("immigration"), "policy", "country")


def unpacked(packed):
    message, before = json.loads(zlib.decompress(packed)), []
    for frame in message["frames"]:
        before = frame["nodes"] = [node or before[i] for i, node in enumerate(frame["nodes"])]
    return message


def frames_sent(explorer):
    sent = []
    explorer._canvas.send = lambda _, buffers: sent.append(unpacked(buffers[0]))
    return sent


def test_a_widget_changes_the_value_and_tells_observers(explorer):
    seen = []
    explorer.observe(lambda change: seen.append(change.new.skew), "value")
    explorer.controls["skew"].value = -15
    assert seen == [-0.015] and explorer.value == DEFAULT.replace(skew=-0.015)


def test_an_assigned_value_is_kept_exactly_and_the_controls_follow(explorer):
    explorer.value = exact = DEFAULT.replace(means={"Red": 3.14159})
    assert explorer.value is exact and explorer.controls["means-0"].value == 3
    explorer.move("skew", 0.01)
    assert explorer.value.means["Red"] == 3.14159


def test_a_value_on_another_scale_or_of_another_kind_gets_fitting_controls(explorer, countries):
    explorer.value = DEFAULT.replace(means={"Red": 900, "Blue": 1000})
    assert explorer.options["window"][1] > 1000
    explorer.value = ov.Scenario({"A": 0, "B": 1}, {"A": 1, "B": 1}, [0])
    assert explorer.options["pair"] == ("B", "A") and "thresholds-1" not in explorer.controls
    explorer.value = countries
    assert "groups-0" in explorer.controls


def test_a_bad_value_is_refused_and_nothing_is_lost(explorer):
    with pytest.raises(ov.DataError, match="no view of a int"):
        explorer.value = 3
    assert explorer.value == DEFAULT


def test_a_threshold_pushed_past_its_neighbour_stops_short(explorer):
    explorer.controls["thresholds-0"].value = 60
    assert explorer.value.thresholds == (4, 5, 25) and explorer.controls["thresholds-0"].value == 4


def test_a_comparison_starts_from_the_fit_of_the_groups_picked(countries):
    with closing(ov.explore(countries, groups=["Canada", "Japan"])) as explorer:
        assert explorer.value == countries.scenario(["Canada", "Japan"])
        explorer.move("thresholds-1", 2.2)
        explorer.move("groups-1", "Mali")
        assert explorer.value == countries.scenario(["Canada", "Mali"])
        explorer.move("groups", 5)
        explorer.move("means-4", 3)
        assert_code_rebuilds(explorer)
        explorer.move("view", "skew")
        assert list(explorer.value.means.values())[4] == 3


def test_controls_limits_the_controls_and_the_grips():
    with closing(ov.explore(controls=["sds"])) as explorer:
        assert set(explorer.controls) == {"sds-0", "sds-1", "reset", "pin"}
        grips = unpacked(explorer._canvas.picture)["frames"][0]["handles"]
        assert [grip["control"] for grip in grips] == ["sds-0", "sds-1"]
    with pytest.raises(ov.DataError, match=r"controls must be one of .*'skew'"):
        ov.explore(controls=["skw"])


def test_frames_drawn_ahead_come_nearest_first_and_are_the_real_pictures(explorer):
    sent = frames_sent(explorer)
    explorer._on_message(None, {"look": "thresholds-1"}, [])
    frames = {at: f for chunk in sent for at, f in zip(chunk["at"], chunk["frames"], strict=True)}
    assert sorted(frames) == list(range(-14, 25))
    assert {4, 6} & set(sent[0]["at"])
    for position in (-14, 11):
        explorer.controls["thresholds-1"].value = position
        assert unpacked(explorer._canvas.picture)["frames"][0] == frames[position]
    assert sum(len(chunk["at"]) for chunk in sent) == len(frames)


def test_frames_are_drawn_again_when_another_control_moves(explorer):
    sent = frames_sent(explorer)
    explorer._on_message(None, {"look": "thresholds-1"}, [])
    old = sent[0]["run"]
    sent.clear()
    explorer.controls["thresholds-2"].value = 9
    assert {(chunk["run"] > old, chunk["positions"]["thresholds-2"]) for chunk in sent} == {
        (True, 9)
    }
    assert max(at for chunk in sent for at in chunk["at"]) == 8


def test_a_failure_in_a_callback_is_shown_and_undone(explorer, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(svg, "nodes", lambda chart: 1 / 0)
        explorer.controls["skew"].value = 10
    assert "ZeroDivisionError" in explorer.error == unpacked(explorer._canvas.picture)["error"]
    assert explorer.value == DEFAULT and explorer.controls["skew"].value == 0
    explorer.controls["skew"].value = 5
    assert not explorer.error


def test_the_figure_and_the_still_say_what_the_screen_says(explorer):
    explorer.move("skew", -0.03)
    figure = explorer.figure()
    figure.savefig(BytesIO(), dpi=40)
    nodes = unpacked(explorer._canvas.picture)["frames"][0]["nodes"]
    on_screen = {text for tag, _, text in nodes if tag == "text"}
    assert on_screen == {t.get_text() for t in figure.findobj(Text) if t.get_visible()} - {""}
    assert "mean −3.69" in on_screen and "mean −3.69" in still(explorer)


def test_axes_are_refused_for_a_view_of_many_panels():
    with pytest.raises(ov.DataError, match="one panel"):
        ov.plot(DEFAULT, ax=Figure().add_subplot())


def test_close_frees_everything():
    before = set(open_widgets)
    explorer = ov.explore()
    for key, value in (("categories", 9), ("pin", None), ("view", "win"), ("reset", None)):
        explorer.move(key, value)
    explorer.close()
    with pytest.raises(ov.DataError, match="is closed"):
        explorer.move("pin")
    assert set(open_widgets) == before
    gone = weakref.ref(explorer)
    del explorer
    gc.collect()
    assert gone() is None


def test_a_page_that_would_be_too_big_is_refused_before_anything_is_written(
    explorer, tmp_path, monkeypatch
):
    monkeypatch.setattr(saved, "MOST_BYTES", 100_000)
    with pytest.raises(ov.DataError, match="Keep fewer"):
        explorer.save_html(tmp_path / "big.html")
    assert not list(tmp_path.iterdir())


def test_two_long_lists_are_saved_one_at_a_time(countries, tmp_path):
    with closing(ov.explore(countries, "poll")) as explorer:
        page = explorer.save_html(tmp_path / "poll.html").read_text(encoding="utf-8")
    assert "One control moves at a time" in page and len(page) < 1_000_000


def test_models_load_no_drawing_or_formula_library():
    program = (
        "import sys, ordviz as ov; ov.compare({'A': [3, 4, 3], 'B': [1, 4, 5]}).scenario();"
        "print([m for m in ('matplotlib', 'ipywidgets', 'formulaic') if m in sys.modules])"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "[]"
