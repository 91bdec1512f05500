"""`explore`: the right explorer for whatever is passed."""

from collections.abc import Sequence
from os import PathLike
from typing import TYPE_CHECKING, Any

import pandas as pd

from ordviz.data.frames import as_frame
from ordviz.explorers.explorer import Explorer
from ordviz.explorers.session import Session
from ordviz.views.opening import checked_names, open_view
from ordviz.views.scenario.presets import DEFAULT

if TYPE_CHECKING:
    from ordviz.explorers.guide.guide import Guide


def explore(
    value: Any = None,
    view: str | None = None,
    *,
    controls: Sequence[str] | None = None,
    **options: Any,
) -> "Explorer | Guide":
    """Open a live explorer.

    Parameters
    ----------
    value : Scenario, Comparison, Battery, Paired, a regression, DataFrame or path, optional
        What to explore. By default, two made-up groups whose means a skew can reverse. A DataFrame
        or a survey file opens a guide, in which columns and answers are chosen by pointing.
    view : str, optional
        One view alone. By default the best one opens, with the others a click away.
    controls : list of str, optional
        The only controls to offer, such as ``["skew"]`` or ``["means", "sds", "thresholds"]``.
    **options
        The view's own options, such as ``groups=["Canada", "Japan"]``. The gallery lists them.
        A guide also takes its opening choices: ``answer``, ``group``, ``weights``, ``counts``,
        ``cluster``, ``strata``, ``order`` and ``exclude`` as in `compare`; ``paired``, a second
        answer to set against the first; and a workbook's ``sheet``. It guesses the columns that
        are not given; ``weights=None`` means no weights.

    Examples
    --------
    >>> import ordviz as ov
    >>> c = ov.compare(ov.dataset("immigration"), "policy", "country")
    >>> e = ov.explore(c, groups=["Canada", "Japan"], controls=["thresholds"])
    >>> e.value.groups
    ('Canada', 'Japan')
    >>> e.close()
    >>> guide = ov.explore(ov.dataset("wine"), answer="rating", group="temp")
    >>> guide.value.groups["n"].tolist()
    [36, 36]
    >>> guide.close()
    """
    value = as_frame(value)
    if isinstance(value, pd.DataFrame | str | PathLike):
        return _guide(value, view, controls, options)
    opened = open_view(DEFAULT if value is None else value, view, **options)
    opened.chart()  # names any bad option before a control can trip over it
    wanted = checked_names(opened, controls)
    return Explorer(Session(opened, wanted, menu=view is None and controls is None))


def upload(view: str | None = None) -> "Guide":
    """Open the guide with no data, and a button that takes a survey file from the browser.

    Parameters
    ----------
    view : str, optional
        The view that the comparison opens on.

    Examples
    --------
    >>> import ordviz as ov
    >>> guide = ov.upload()
    >>> guide.value is None
    True
    >>> guide.close()
    """
    return _guide(None, view, None, {})


def _guide(
    data: Any, view: str | None, controls: Sequence[str] | None, options: dict[str, Any]
) -> "Guide":
    # Loaded here, so that a scenario opens without the file readers.
    from ordviz.explorers.guide.guide import Guide

    return Guide(data, view, controls, **options)
