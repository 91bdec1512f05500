"""What the explorer and the guide say when the kernel goes away in mid-use."""

from playwright.sync_api import expect

from tests.browser.lab import Notebook, drag, grip, settle, texts
from tests.browser.slow_link import SlowLink

BOTH = "e = ov.explore()\ndisplay(e, ov.upload())"


def assert_both_say(notebook, words):
    expect(notebook.page.locator(".ordviz-status")).to_contain_text([words, words])
    expect(notebook.page.locator(".ordviz-stage > svg").first).to_have_css("opacity", "0.35")


def test_a_lost_connection_is_announced_and_use_resumes_after_it(browser, server):
    with SlowLink(server.port) as link:
        link.slow = False
        with Notebook(browser, server, port=link.port) as notebook:
            explorer = notebook.explore(BOTH)
            form, before = notebook.page.locator(".ordviz-guide"), texts(explorer)
            expect(form).to_have_attribute("data-state", "exact")
            with link.cut():
                assert_both_say(notebook, "Jupyter cannot be reached")
                drag(grip(explorer, "means-1"), 30)
            settle(explorer)
            expect(form).to_have_attribute("data-state", "exact")
            expect(notebook.page.locator(".ordviz [inert], .ordviz-stale")).to_have_count(0)
            assert texts(explorer) != before and notebook.evaluate("e.value.means['Blue']") > 20


def test_a_restart_from_elsewhere_is_announced(browser, server):
    with Notebook(browser, server) as notebook:
        notebook.explore(BOTH)
        expect(notebook.page.locator(".ordviz-guide")).to_have_attribute("data-state", "exact")
        kernel = notebook.page.evaluate("panel.sessionContext.session.kernel.id")
        server.api(f"kernels/{kernel}/restart", "POST")
        assert_both_say(notebook, "the kernel has stopped")


def test_a_restart_leaves_the_controls_in_place(browser, server):
    with Notebook(browser, server) as notebook:
        controls = notebook.explore(BOTH).locator(".ordviz-controls")
        height = controls.bounding_box()["height"]
        notebook.page.evaluate("panel.sessionContext.restartKernel()")
        assert_both_say(notebook, "the kernel has stopped")
        expect(notebook.page.get_by_text("This is how it was left")).to_be_visible()
        assert controls.bounding_box()["height"] == height
