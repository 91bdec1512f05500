"""The course as a student meets it: in JupyterLab, and as pages opened from a folder."""

import re

import pytest
from playwright.sync_api import expect

from ordviz.course.export import export_course
from ordviz.course.notebooks import START, copy_lessons, lesson_paths, page_name
from ordviz.explorers import saved
from tests.browser import lab
from tests.course import reading


def visible_feedback(card):
    return card.locator(".ordviz-feedback:visible")


def test_one_shift_enter_on_the_start_page_gives_thresholds_to_drag(browser, server):
    copy_lessons(server.folder)
    with lab.Notebook(browser, server, START) as notebook:
        page = notebook.page
        page.locator(".jp-CodeCell .cm-content").click()
        page.keyboard.press("Shift+Enter")
        explorer = page.locator(".ordviz")
        lab.settle(explorer)
        threshold = lab.grip(explorer, "thresholds-1")
        expect(threshold).to_be_in_viewport()
        before = lab.texts(explorer)
        assert {"Australia", "Ghana", "54%"} <= set(before)
        lab.drag(threshold, 20)
        lab.settle(explorer)
        assert "54%" not in lab.texts(explorer)
        # JupyterLab 4.3 keeps cells that are out of sight off the page.
        page.evaluate("panel.content.scrollToItem(panel.content.widgets.length - 1)")
        page.get_by_role("link", name="2. The hidden scale").click()
        expect(page.get_by_role("heading", name="Opinions are finer")).to_be_visible()
    for session in server.api("sessions"):
        if session["path"] == lesson_paths()[2].name:
            server.api(f"sessions/{session['id']}", "DELETE")


def test_a_prediction_survives_running_the_next_cell(browser, server):
    with lab.Notebook(browser, server) as notebook:
        page = notebook.page
        notebook.run(
            "import ordviz as ov\n"
            "ov.Question('From $5 to $6?', {'Up': 'Dearer.', 'Down': 'Look again.'}, 'Up', "
            "predict=True)"
        )
        notebook.command("notebook:insert-cell-below")
        page.evaluate("panel.content.activeCell.model.sharedModel.setSource('print(6 * 7)')")
        card = page.locator(".ordviz-question")
        expect(card.get_by_text("Reveal")).to_be_hidden()
        card.get_by_text("Down").click()
        expect(visible_feedback(card)).to_have_count(0)
        page.keyboard.press("Shift+Enter")
        expect(page.locator(".jp-OutputArea-output", has_text="42")).to_be_visible()
        card.get_by_label("Down").focus()
        page.keyboard.press("Tab")
        page.keyboard.press("Enter")
        expect(visible_feedback(card)).to_have_text("✗ No. Look again.")
        card.get_by_label("Down").focus()
        page.keyboard.press("ArrowUp")
        expect(visible_feedback(card)).to_have_text("✓ Yes. Dearer.")
        expect(card.locator("legend p")).to_have_text("From $5 to $6?")
        for theme in ("light", "dark"):
            notebook.set_theme(theme)
            lab.assert_accessible(page, ".ordviz-card")
        notebook.set_theme("light")


def test_an_exercise_gives_feedback_and_keeps_its_solution_folded(notebook):
    notebook.run("import ordviz as ov\nov.Quiz(1).exercise('safe', 'Serbia')")
    card = notebook.page.locator(".ordviz-exercise")
    expect(visible_feedback(card)).to_contain_text("Not yet. Serbia has more people")
    expect(card.get_by_text("This gives 'Taiwan'")).to_be_hidden()
    card.get_by_text("Solution").click()
    expect(card.get_by_text("This gives 'Taiwan'")).to_be_visible()
    lab.assert_accessible(notebook.page, ".ordviz-card")


@pytest.fixture(scope="module")
def site(browser, tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(saved, "FRAME_BUDGET", 80)  # coarser sliders, for a quicker test
        return export_course(tmp_path_factory.mktemp("site")).parent


@pytest.fixture
def offline(browser):
    """A page with no network. The test fails if it asks for any, or if a script throws."""
    faults = []
    with browser.new_context(offline=True, viewport=lab.LAPTOP) as context:
        page = context.new_page()
        page.on("request", lambda r: r.url.startswith("file:") or faults.append(r.url))
        page.on("pageerror", lambda error: faults.append(error.stack))
        yield page
    assert not faults


def test_every_exported_page_responds_with_no_network(site, offline):
    offline.goto((site / "index.html").as_uri())
    for number, lesson in enumerate(lesson_paths()):
        if number:
            offline.locator("a[rel=next]").click()
        expect(offline).to_have_url((site / page_name(lesson.name)).as_uri())
        source = lesson.read_text(encoding="utf-8")
        explorers = offline.locator(".ordviz[data-frames]")
        cells = reading.sources(number, "code")
        expect(explorers).to_have_count(sum("ov.explore(" in cell for cell in cells))
        for explorer in explorers.all():
            lab.settle(explorer)
            if (controls := explorer.locator(".ordviz-control :is([type=range], select)")).count():
                before = explorer.locator(".ordviz-stage").inner_html()
                controls.first.press("End")
                if explorer.locator(".ordviz-stage").inner_html() == before:
                    controls.first.press("Home")
                assert explorer.locator(".ordviz-stage").inner_html() != before
        expect(offline.locator(".ordviz-question")).to_have_count(source.count("quiz.ask("))
        for card in offline.locator(".ordviz-question").all()[:1]:
            card.locator(".ordviz-right label").click()
            card.locator("summary").click()
            expect(visible_feedback(card)).to_contain_text("✓ Yes.")
        assert offline.locator("math[display=block]").count() == source.count("$$") / 2
        assert not re.search(r"\$|\*\*|Shift\+Enter", offline.locator("main").inner_text())


def test_exported_skew_reverses_the_means(site, offline):
    offline.goto((site / "04-happiness.html").as_uri())
    explorer = offline.locator(".ordviz[data-frames]").first
    lab.settle(explorer)
    expect(explorer).to_contain_text("Blue has the higher mean")
    lab.slider(explorer, "skew").press("Home")
    expect(explorer).to_contain_text(re.compile("Red (now )?has the higher mean"))
    expect(explorer).to_contain_text("62%")


@pytest.mark.parametrize(("scheme", "width"), [("light", 1366), ("dark", 380)])
def test_exported_pages_are_accessible_and_fit(site, offline, scheme, width):
    offline.emulate_media(color_scheme=scheme)
    offline.set_viewport_size({"width": width, "height": 768})
    for name in ("index.html", "05-win-probability.html"):
        offline.goto((site / name).as_uri())
        lab.settle(offline.locator(".ordviz[data-frames]").first)
        lab.assert_accessible(offline, "html")
        assert offline.evaluate("document.documentElement.scrollWidth") <= width
