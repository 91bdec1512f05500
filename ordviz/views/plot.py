"""`plot`: any view as a matplotlib Figure."""

from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ordviz.checks import one_of
from ordviz.drawing.chart import NARROW, WIDE
from ordviz.drawing.figure import paint
from ordviz.drawing.theme import THEMES
from ordviz.views.opening import open_view


def plot(
    model: Any,
    view: str | None = None,
    *,
    ax: Axes | None = None,
    theme: str = "light",
    narrow: bool = False,
    **options: Any,
) -> Figure:
    """Draw the picture that `explore` would show, as a Figure and with no widget.

    Parameters
    ----------
    model : Scenario, Comparison, Regression or StatedRegression
    view : str, optional
        By default the model's best view. The gallery lists them all.
    ax : matplotlib.axes.Axes, optional
        Axes to draw on, for a view that has one panel. The headline is left out.
    theme : {"light", "dark"}
    narrow : bool
        Stack the panels, to suit one column of a journal.
    **options
        The view's own options, as in `explore`.

    Examples
    --------
    >>> import ordviz as ov
    >>> s = ov.Scenario({"Red": 0, "Blue": 10}, {"Red": 15, "Blue": 30}, [-15, 5, 25])
    >>> figure = ov.plot(s, view="main", theme="dark")
    >>> figure.axes[0].get_xlim()
    (np.float64(-80.0), np.float64(100.0))
    """
    opened = open_view(model, view, **options)
    chart = opened.chart(NARROW if narrow else WIDE)
    if ax is not None and len(chart.panels) > 1:
        # A long list that a wide page folds into two columns is one panel on a narrow page.
        chart = opened.chart(NARROW)
    return paint(chart, one_of("theme", theme, THEMES), ax)
