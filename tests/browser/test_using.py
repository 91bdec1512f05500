"""The one widget in real use: by keyboard, with a busy kernel, and on the next day."""

import json
import re
from base64 import b64decode

import pytest
from playwright.sync_api import expect

from ordviz.views.scenario.presets import DEFAULT
from tests.browser.lab import Notebook, box, settle, slider
from tests.browser.test_explorer import MAIN, assert_shows_pythons_numbers, kernel_scenario

COUNTRIES = 'c = ov.compare(ov.dataset("immigration"), "policy", "country")\ne = ov.explore(c)\ne'
# Comms may be served beside a running cell, so the cell also holds the explorer itself.
BE_BUSY = """() => void panel.sessionContext.session.kernel.requestExecute({code: `
import time, pathlib
with e._session.lock:
    pathlib.Path("busy").touch()
    while pathlib.Path("busy").exists():
        time.sleep(0.02)`})"""


def test_the_keyboard_does_everything_and_the_focus_stays_put(notebook):
    explorer, keys = notebook.explore(COUNTRIES), notebook.page.keyboard
    menu = explorer.get_by_label("Group 1")
    menu.focus()
    keys.type("mex")
    expect(explorer.locator(".ordviz-for-means-0")).to_contain_text("Mexico")
    expect(menu).to_be_focused()
    for _ in ("Group 2", "Start from", "Skew"):
        keys.press("Tab")
    keys.type("0.125")
    keys.press("Tab")
    keys.press("Tab")
    expect(explorer.get_by_role("spinbutton", name="Mexico: mean")).to_be_focused()
    keys.type("2.75\n")
    keys.press("Tab")
    expect(explorer.get_by_role("slider", name="Mexico: mean").first).to_be_focused()
    settle(explorer)
    assert notebook.evaluate("[e.value.skew, e.value.means['Mexico']]") == [0.125, 2.75]

    explorer.locator("summary", has_text="More").press("Enter")
    count = explorer.get_by_label("Number of groups")
    count.press("ArrowDown")
    expect(explorer.get_by_label("Group 3")).to_be_visible()
    expect(count).to_be_focused()
    expect(count).to_be_visible()
    for _ in range(2):
        keys.press("Control+z")
    settle(explorer)
    assert notebook.evaluate("[len(e.value.groups), e.value.means['Mexico'] == 2.75]") == [2, False]
    keys.press("Control+Shift+z")
    expect(box(explorer, "means-0")).to_have_value("2.75")
    keys.press("Control+s")
    expect(notebook.page.locator(".jp-StatusBar-Widget, #jp-main-statusbar")).to_contain_text(
        "Saving"
    )
    assert notebook.page.evaluate("panel.content.widgets.length") == 1
    assert not notebook.logged()


def test_with_a_busy_kernel_buttons_wait_and_no_move_is_lost(notebook):
    explorer, flag = notebook.explore(MAIN), notebook.server.folder / "busy"
    notebook.page.evaluate(BE_BUSY)
    while not flag.exists():
        notebook.page.wait_for_timeout(50)
    try:
        pin = explorer.get_by_role("button", name="Pin")
        pin.click()
        slider(explorer, "means-0").press("PageUp")
        box(explorer, "sds-1").fill("12.5")
        slider(explorer, "skew").press("End")
        expect(pin).to_have_attribute("aria-busy", "true")
        expect(explorer).to_contain_text("Your moves are kept")
        expect(box(explorer, "means-0")).to_have_value("10")
    finally:
        flag.unlink()
    settle(explorer)
    expect(explorer.get_by_role("button", name="Unpin")).to_have_attribute("aria-busy", "false")
    moved = DEFAULT.replace(means={"Red": 10}, sds={"Blue": 12.5}, skew=0.05)
    assert kernel_scenario(notebook) == moved
    assert not notebook.logged()


def test_a_first_touch_finds_its_frame_in_hand(notebook):
    explorer = notebook.explore(MAIN)
    step = """(range) => {
        range.stepUp(2);
        range.dispatchEvent(new Event("input"));
        return range.closest(".ordviz").dataset.state;
    }"""
    for _ in range(20):  # until the kernel has had a moment at rest
        notebook.page.wait_for_timeout(500)
        if slider(explorer, "sds-0").evaluate(step) == "ahead":
            break
        notebook.evaluate("e.undo()")
    else:
        pytest.fail("no frame was drawn ahead")
    assert assert_shows_pythons_numbers(notebook, explorer).sds["Red"] > 15


def test_it_sits_in_a_box_linked_to_ordinary_widgets(notebook):
    code = "import ipywidgets as w\ne = ov.explore()\nw.VBox([e.controls['means-1'], e])"
    explorer, handle = notebook.explore(code), notebook.page.locator(".noUi-handle")
    handle.press("ArrowRight")
    expect(box(explorer, "means-1")).to_have_value("11")
    slider(explorer, "means-1").press("PageUp")
    expect(handle).to_have_attribute("aria-valuenow", "21.0")


def saved_still(notebook, holding):
    """Save once the still has caught up."""
    notebook.page.wait_for_function(
        "(text) => JSON.stringify(panel.content.model.toJSON()).includes(text)", arg=holding
    )
    notebook.save()


@pytest.mark.parametrize("is_trusted", [True, False])
def test_a_notebook_reopened_with_no_kernel_shows_the_state_that_was_left(
    browser, server, is_trusted
):
    with Notebook(browser, server) as notebook:
        explorer = notebook.explore(MAIN)
        expect(notebook.page.locator(".ordviz-still")).to_be_hidden()
        if is_trusted:
            notebook.save()
            notebook.page.reload()
            notebook.wait_until_idle()
        box(explorer, "means-1").fill("23.25")
        box(explorer, "means-1").press("Enter")
        saved_still(notebook, "23.25")
    path = server.folder / notebook.name
    if not is_trusted:
        content = json.loads(path.read_text(encoding="utf-8"))
        content["metadata"]["note"] = "This edit voids the signature."
        path.write_text(json.dumps(content), encoding="utf-8")
    with Notebook(browser, server, notebook.name) as again:
        output = again.page.locator(".jp-OutputArea")
        picture = output.locator(".ordviz-still img")
        expect(picture).to_be_visible()
        assert picture.evaluate("(image) => image.naturalWidth") >= 400
        assert b"mean 23.2" in b64decode(picture.get_attribute("src").partition(",")[2])
        again.page.wait_for_timeout(1500)  # JupyterLab takes a while to give up on the model
        assert not re.search("Error|Loading|not found", output.inner_text())
        output.locator("summary").click()
        again.explore(output.locator("pre").last.inner_text())
        assert again.evaluate("e.value.means['Blue']") == 23.25
