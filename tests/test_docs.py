import re
import runpy
from pathlib import Path

import ipywidgets as widgets
import pytest
from ipywidgets.widgets.widget import _instances as open_widgets

import ordviz as ov
from ordviz.views.opening import open_view
from ordviz.views.scenario.every import VIEWS
from ordviz.views.scenario.presets import DEFAULT
from tests.views.contract import check_view

ROOT = Path(__file__).parents[1]
DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", *sorted(DOCS.glob("*.md"))]


def read(page):
    return page.read_text(encoding="utf-8")


def examples(page):
    return re.findall(r"^```python\n(.*?)^```", read(page), re.DOTALL | re.MULTILINE)


def run(page):
    namespace = {}
    for example in examples(page):
        exec(compile(example, page.name, "exec"), namespace)
    return namespace


@pytest.mark.parametrize("page", list(filter(examples, PAGES)), ids=lambda page: page.name)
def test_examples_run_with_no_error_hidden_in_a_widget(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    widgets.Widget.close_all()
    run(page)
    assert not [widget.error for widget in open_widgets.values() if getattr(widget, "error", "")]
    widgets.Widget.close_all()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", read(page)):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", read(target), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-").lower() for h in headings]


def test_the_example_of_a_new_view_is_a_working_view(monkeypatch):
    made = run(DOCS / "architecture.md")
    monkeypatch.setattr("ordviz.views.scenario.every.VIEWS", [*VIEWS, made["Tail"]])
    check_view(DEFAULT, "tail")
    assert open_view(DEFAULT, "tail").chart().headline == "Blue leads in the top 1."


def test_the_gallery_is_up_to_date_and_the_api_page_is_complete():
    page = runpy.run_path(DOCS / "build_gallery.py")["gallery"]()["gallery.md"]
    assert read(DOCS / "gallery.md") == page, "run python docs/build_gallery.py"
    options = re.findall(r"`(\w+)`", " ".join(re.findall("- Options: .*", page)))
    api = read(DOCS / "api.md")
    assert not [name for name in (*ov.__all__, *options) if not re.search(rf"[`.]{name}\b", api)]
