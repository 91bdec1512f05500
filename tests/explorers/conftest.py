import pytest
from ipywidgets.widgets.widget import _instances as open_widgets

import ordviz as ov
from tests.explorers.person import Analyst, Person


@pytest.fixture(scope="session")
def countries():
    return ov.compare(ov.dataset("immigration"), "policy", "country")


@pytest.fixture
def start(monkeypatch):
    """Opens explorers and guides, and checks that closing them frees every widget."""
    # Otherwise one pause on a busy machine would end the drawing ahead.
    for limit in ("_TOO_SLOW", "_TOO_SLOW_UNASKED"):
        monkeypatch.setattr(f"ordviz.explorers.lookahead.{limit}", float("inf"))
    before, opened = set(open_widgets), []

    def start(*data, **options):
        opened.append(ov.explore(*data, **options) if data else ov.upload())
        return (Analyst if hasattr(opened[-1], "choose") else Person)(opened[-1])

    yield start
    for widget in opened:
        widget.close()
    assert set(open_widgets) <= before
