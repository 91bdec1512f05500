"""A code cell and what it shows, as HTML for a page with no kernel."""

from contextlib import redirect_stdout
from html import escape
from io import StringIO
from typing import Any

import pandas as pd

from ordviz.course.cards import Card, prose, python
from ordviz.course.cells import run_cell
from ordviz.course.exercise import Attempt
from ordviz.course.question import Question
from ordviz.explorers.explorer import Explorer
from ordviz.explorers.guide.guide import Guide
from ordviz.explorers.saved import fragment
from ordviz.views.offered import controls_of
from ordviz.views.scenario.parts import MORE

_NO_CHECKING = "Checking an answer needs a running notebook. Here, compare yours with the solution."
_NO_GUIDE = "Opening files and choosing columns needs a running notebook. `ordviz lab` starts one."


def cell_html(source: str, names: dict[str, Any]) -> str:
    """Run a cell among `names`. The code that only calls up a card is left out."""
    with redirect_stdout(StringIO()) as printed:
        value = run_cell(source, names)
    code = "" if isinstance(value, Question | Attempt) else python(source)
    return code + _text(printed.getvalue()) + _shown(value)


def _shown(value: Any) -> str:
    if value is None:
        return ""
    if isinstance(value, Attempt):
        return value.exercise.html(f'<div class="ordviz-aside">{prose(_NO_CHECKING)}</div>')
    if isinstance(value, Card):
        return value.html()
    if isinstance(value, Explorer | Guide):
        return _widget(value)
    if isinstance(value, pd.Series):
        value = value.to_frame(value.name or "")
    if hasattr(value, "_repr_html_"):
        return f'<div class="ordviz-output" tabindex="0">{value._repr_html_()}</div>'
    return _text(repr(value))


def _widget(widget: Explorer | Guide) -> str:
    if isinstance(widget, Explorer):
        # A page has no folds, so the controls that a notebook tucks furthest away are left out.
        main = [control.key for control in controls_of(widget.scene) if control.fold != MORE]
        html = fragment(widget.scene, main if widget.wanted is None else widget.wanted)
    else:
        picture = fragment(widget.explorer.scene, []) if widget.explorer else ""
        html = f'<div class="ordviz-needs-kernel">{prose(_NO_GUIDE)}</div>{picture}'
    widget.close()
    return html


def _text(text: str) -> str:
    return f'<pre class="ordviz-output" tabindex="0">{escape(text)}</pre>' if text else ""
