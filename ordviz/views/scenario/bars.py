"""A scenario's answers as bars, with a comparison's observed shares marked on them."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ordviz.core.arrays import Floats
from ordviz.drawing.annotations import symbol_key
from ordviz.drawing.chart import Box, Chart, Panel, category_axis
from ordviz.drawing.group_rows import beside, floor_of, label_rows, rows_panel
from ordviz.drawing.marks import Area, Bar, Dots, Line, Text
from ordviz.drawing.text import number, percent, text_width
from ordviz.drawing.theme import category_colors
from ordviz.models.estimates import label_index
from ordviz.models.scenario import Scenario
from ordviz.views.memory import remembered
from ordviz.views.wording import has_other_numbers


def observed_shares(source: Any, scenario: Scenario) -> Floats | None:
    """The shares that the scenario's groups really gave, if it came from a comparison."""
    if isinstance(source, Scenario) or source.categories != scenario.categories:
        return None
    return _shares(source, scenario.groups)


@remembered
def _shares(comparison: Any, groups: tuple[Any, ...]) -> Floats:
    return comparison.shares().reindex(label_index(groups)).to_numpy()


def bars_beside(
    chart: Chart,
    curves_box: Box,
    title_y: float,
    scenario: Scenario,
    title: str,
    observed: Floats | None = None,
    probabilities: Floats | None = None,
) -> Panel:
    """The answer bars in the same rows as some curves, or in rows of their own when narrow."""
    box = beside(chart, curves_box)
    title_y = box.top - 14 if chart.narrow else title_y
    chart.title(title, box.left, title_y, box.width)
    if chart.narrow:
        box = curves_box._replace(top=box.top)
        label_rows(chart, box, scenario.groups, [[]] * len(scenario.groups))
    if observed is not None:
        symbol_key(chart, box.right, title_y, [("observed", Dots(0, 0, radius=3.5, hollow=True))])
    return _bars_panel(chart, box, scenario, observed, probabilities)


def _bars_panel(
    chart: Chart,
    box: Box,
    scenario: Scenario,
    observed: Floats | None = None,
    probabilities: Floats | None = None,
) -> Panel:
    """Each group's answer probabilities and mean score, with observed shares marked if given."""
    shares = scenario.latent.probabilities if probabilities is None else probabilities
    count = len(scenario.categories)
    axis = category_axis(tuple(map(str, scenario.categories)), box.width, lines=3)
    panel = rows_panel(chart, box, axis, scenario.groups)
    tops = shares if observed is None else np.fmax(shares, observed)
    base, slot = floor_of(panel), box.width / count
    roomy = slot >= 48  # enough for the observed mark to stand beside the bar's figure
    rise = (base + 0.5 + 20 / panel.y_scale) / max(min(2 / count, 0.6), tops.max())
    places = (shares @ np.arange(count)).tolist()
    name, values = _scoring(scenario.categories)
    for row, color in enumerate(chart.hues):
        floor, group = row + base, scenario.groups[row]
        for k, (share, fill) in enumerate(
            zip(shares[row].tolist(), category_colors(count), strict=True)
        ):
            tip = f"{group}, {scenario.categories[k]}: {percent(share, 2)}"
            seen = np.nan if observed is None else observed[row, k]
            tip += f" (observed {percent(seen, 2)})" if seen == seen else ""
            panel.add(Bar(k - 0.42, k + 0.42, floor, floor - rise * share, fill, tip=tip))
            if seen == seen:
                at = k + 0.36 * roomy, float(floor - rise * seen)
                panel.add(Dots(*at, radius=3.5, hollow=True, scaffold=True))
            if slot >= 19:
                label = percent(share) if slot >= 34 else percent(share).strip("%>")
                # A figure stays on its bar, unless the observed mark is in the way.
                clear = roomy or (seen - share) * rise * -panel.y_scale > 24
                top = float(floor - rise * (share if clear else tops[row, k]))
                panel.add(Text(k, top, label, size=13 if slot >= 34 else 12, dy=-11))
        score, at = f"{name} {number(shares[row] @ values)}", places[row]
        side = 1 if (at + 0.5) * slot + text_width(score, 13) + 9 < box.width else -1
        panel.add(
            Line([-0.5, count - 0.5], floor, color, 2, scaffold=True),
            Area(
                at + np.array([0, 6, -6]) / slot,
                floor - np.array([0, 11, 11]) / panel.y_scale,
                color,
            ),
            Text(at, floor, score, color, 13, "left" if side > 0 else "right", dx=9 * side, dy=10),
        )
    return panel


def _scoring(categories: Sequence[Any]) -> tuple[str, Floats]:
    """Scores 1 to K, unless they would contradict an axis that is numbered, say, 0 to 10."""
    if has_other_numbers(categories):
        values = np.array(categories, dtype=float)
        if np.allclose(np.diff(values), values[1] - values[0]):
            return "mean answer", values
    return "mean score", np.arange(1.0, len(categories) + 1)
