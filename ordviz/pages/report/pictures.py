"""A view as a report holds it."""

from typing import Any

from markupsafe import Markup

from ordviz.drawing import svg
from ordviz.drawing.chart import NARROW, WIDE
from ordviz.views.opening import open_view
from ordviz.views.state import Model


def picture(model: Model, view: str, **options: Any) -> list[Markup]:
    """Laid out for a page, and again for a phone."""
    opened = open_view(model, view, **options)
    return [
        Markup(svg.document(opened.chart(room._replace(is_still=True)))) for room in (WIDE, NARROW)
    ]
