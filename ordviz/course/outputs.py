"""A code cell and what it shows, as HTML for a page with no kernel."""

from contextlib import redirect_stdout
from io import StringIO
from typing import Any

import pandas as pd
from markupsafe import Markup

from ordviz.course.cards import Card
from ordviz.course.cells import run_cell
from ordviz.course.exercise import Attempt
from ordviz.course.question import Question
from ordviz.explorers.explorer import Explorer
from ordviz.explorers.guide.guide import Guide
from ordviz.explorers.saved import fragment
from ordviz.pages.html import render
from ordviz.pages.markdown import prose, python

_NO_CHECKING = "Checking an answer needs a running notebook. Here, compare yours with the solution."
_NO_GUIDE = "Opening files and choosing columns needs a running notebook. `ordviz lab` starts one."


def cell_html(source: str, names: dict[str, Any]) -> Markup:
    """Run a cell among `names`. The code that only calls up a card is left out."""
    with redirect_stdout(StringIO()) as printed:
        value = run_cell(source, names)
    code = "" if isinstance(value, Question | Attempt) else python(source)
    return render("cell.html", code=code, printed=printed.getvalue(), **_shown(value))


def _shown(value: Any) -> dict[str, str]:
    if value is None:
        return {}
    if isinstance(value, Attempt):
        return {"card": value.exercise.html(aside=_NO_CHECKING)}
    if isinstance(value, Card):
        return {"card": value.html()}
    if isinstance(value, Explorer | Guide):
        return {"card": _widget(value)}
    if isinstance(value, pd.Series):
        value = value.to_frame(value.name or "")
    if hasattr(value, "_repr_html_"):
        return {"rich": Markup(value._repr_html_())}
    return {"plain": repr(value)}


def _widget(widget: Explorer | Guide) -> Markup:
    if isinstance(widget, Explorer):
        html = fragment(widget.shown, widget.wanted)
    else:
        picture = fragment(widget.explorer.shown, []) if widget.explorer else ""
        html = Markup('<div class="ordviz-needs-kernel">{}</div>{}').format(
            prose(_NO_GUIDE), picture
        )
    widget.close()
    return html
