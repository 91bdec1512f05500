"""`plot`: any view as a matplotlib Figure."""

import math
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ordviz.checks import number_within, one_of
from ordviz.drawing.chart import LEAST_WIDTH, WIDE, Chart, Room
from ordviz.drawing.figure import PIXELS_PER_INCH, paint
from ordviz.drawing.theme import THEMES
from ordviz.errors import DataError, listing
from ordviz.views.opening import open_view
from ordviz.views.view import View

_INCHES = 0.5, 100


def plot(
    model: Any,
    view: str | None = None,
    *,
    ax: Axes | None = None,
    theme: str = "light",
    narrow: bool = False,
    title: str | None = None,
    size: tuple[float, float] | None = None,
    **options: Any,
) -> Figure:
    """Draw the picture that `explore` would show, as a Figure and with no widget.

    Parameters
    ----------
    model : Scenario, Comparison, Battery, Paired, Regression or StatedRegression
    view : str, optional
        By default the model's best view. The gallery lists them all.
    ax : matplotlib.axes.Axes, optional
        Axes to draw on, for a view that has one panel. The headline is left out.
    theme : {"light", "dark"}
    narrow : bool
        Stack the panels, to suit one column of a journal.
    title : str, optional
        In place of the headline and the sentence under it. An empty one leaves them out.
    size : (float, float), optional
        Width and height in inches. The figure is laid out for them, with text of 9 points or so.
    **options
        The view's own options, as in `explore`. ``show`` picks panels by name. ``colors`` is a list
        with one for each answer, or a dict for some answers or groups.

    Examples
    --------
    >>> import ordviz as ov
    >>> s = ov.Scenario({"Red": 0, "Blue": 10}, {"Red": 15, "Blue": 30}, [-15, 5, 25])
    >>> figure = ov.plot(s, "skew", show=["curves", "answers"], title="Two towns", size=(6.5, 3))
    >>> figure.get_size_inches().tolist(), len(figure.axes)
    ([6.5, 3.0], 2)
    """
    if title is not None and not isinstance(title, str):
        raise DataError(f"title must be text, not {title!r}.")
    opened = open_view(model, view, **options)
    room = Room(400 if narrow else WIDE.width, is_still=True, title=title)
    chart = opened.chart(room) if size is None else _sized(opened, room, size)
    if ax is not None and len(chart.panels) > 1:
        # A long list that a wide page folds into columns is one panel on a narrow page.
        chart = opened.chart(room._replace(width=400))
    figure = paint(chart, one_of("theme", theme, THEMES), ax)
    if size is not None and ax is None:
        figure.set_size_inches(size)
    return figure


def _sized(view: View[Any], room: Room, size: Any) -> Chart:
    """The chart that fills so many inches, or a DataError that says what would."""
    if not isinstance(size, list | tuple) or len(size) != 2:
        raise DataError(
            f"size must be a width and a height in inches, such as (6.5, 4), not {size!r}."
        )
    width, height = (round(PIXELS_PER_INCH * number_within("size", x, *_INCHES)) for x in size)
    if width < LEAST_WIDTH:
        raise DataError(f"A figure must be at least {LEAST_WIDTH / PIXELS_PER_INCH:g} inches wide.")
    chart = view.chart(room._replace(width=width, height=height, stretch="all"))
    if chart.height > height + 1:
        needed = math.ceil(10 * chart.height / PIXELS_PER_INCH) / 10
        raise DataError(
            f"At this width these panels need a height of {needed:g} inches. Give them that, or "
            f"pick fewer with show=, from {listing([own.name for own in chart.sections])}."
        )
    return chart
