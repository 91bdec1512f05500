"""The latent view: y* against a predictor, with error curves standing sideways on the line."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from ordviz.checks import checked_seed, one_of, whole_number
from ordviz.core.arrays import Floats
from ordviz.core.categories import category_probabilities
from ordviz.core.links import get_link
from ordviz.drawing.annotations import label_cuts
from ordviz.drawing.chart import Axis, Box, Chart, Panel, number_axis, side_title_offset
from ordviz.drawing.marks import Area, Bar, Dots, Handle, Line, Text
from ordviz.drawing.spacing import spread_out, thin_out
from ordviz.drawing.text import decimals_for, number, percent, shorten, text_width
from ordviz.models.regression.model import Regression
from ordviz.models.regression.shaped import Section, ShapedRegression
from ordviz.models.regression.stated import StatedRegression
from ordviz.views.checks import Window, checked_window
from ordviz.views.regression.answers import LINE, name_answers, names_room
from ordviz.views.regression.latent_options import (
    FIRST_THRESHOLD,
    FREE,
    IDENTIFICATIONS,
    NO_INTERCEPT,
    checked_places,
    grips_of,
    is_as_fitted,
    section_of,
)
from ordviz.views.regression.options import (
    FEW_LEVELS,
    answer_colors,
    held_phrase,
    held_values,
    or_higher,
)
from ordviz.views.regression.track import Track, change_sentence
from ordviz.views.wording import latent_number, latent_tip_number, quoted

MOST_POINTS = 5000
_HEIGHT = 350
_STRIP = 10  # pixels for the band of the answers' colours at the right
_SHARE_ROOM = 38  # pixels to the left of a curve, for its percentages
_STEPS = np.sinh(np.linspace(-1, 1, 45) * 2.0) * 1.25  # in SDs, closest where a curve bends most
_AXIS_TITLES = {
    FREE: "hidden value y*",
    NO_INTERCEPT: "hidden value y* (no intercept)",
    FIRST_THRESHOLD: "hidden value y* (first threshold at 0)",
}


def latent_chart(
    value: StatedRegression,
    width: int,
    *,
    source: Any,
    predictor: str | None,
    at: dict[str, Any],
    places: list[Any] | None,
    identification: str,
    window: Window,
    points: int,
    seed: int,
) -> Chart:
    """The hidden value y* along one predictor. Thresholds cut the error curves that stand
    sideways on the line into the chance of each answer. Drag the line, a threshold or a curve.

    A fit opens on its own line, as a what-if copy that is the explorer's ``value``.

    Parameters
    ----------
    predictor : str
    at : dict
        Where other predictors are held. By default, at their mean or commonest level.
    places : list
        The predictor's values at which curves stand.
    identification : {"free", "no intercept", "first threshold"}
        What is fixed at 0. It moves the axis and no probability.
    scenario : StatedRegression
        The what-if copy.
    window : (float, float)
        The ends of the latent axis.
    points, seed : int
        How many simulated people to show, and which.
    """
    held, window = held_values(source, predictor, at), checked_window(window)
    section = section_of(value, predictor, held)
    track = Track(section.predictor)
    places = checked_places(track, track.stops() if places is None else places)
    positions = np.array([track.position(place) for place in places], dtype=float)
    cuts = np.array(value.thresholds)
    shares = category_probabilities(get_link(value.link), cuts, *section.at(positions))
    origin = "Stated by hand"
    if isinstance(source, Regression):
        origin = "As fitted" if is_as_fitted(source, value, predictor, at) else "Moved from the fit"
    origin += f", with {held_phrase(source, held)}" if held else ""
    title = _AXIS_TITLES[one_of("identification", identification, IDENTIFICATIONS)]
    detail = f"{_equation(section, track, window)} {origin}."
    chart = Chart(width, _headline(value, track, places, shares), detail)
    panel, depth = _panel(chart, value, track, number_axis(*window, title, most=10), len(places))
    points, seed = whole_number("points", points, 0, MOST_POINTS), checked_seed(seed)
    run = _sideways_curves(panel, section, track, places, shares, depth, 0.4 if points else 1)
    if points:
        _simulated_people(panel, section, track, points, seed)
    _thresholds(chart, panel, value, window)
    _line(panel, section, track, identification)
    _share_labels(panel, section, positions, shares)
    _curve_grips(panel, section, track, places, run)
    return chart


def _headline(value: StatedRegression, track: Track, places: list[Any], shares: Floats) -> str:
    order = sorted(range(len(places)), key=lambda i: track.position(places[i]))
    first, last = order[0], order[-1]
    if places[first] == places[last]:
        k = int(shares[0].argmax())
        where = "The" if track.low == track.high else f"At {track.phrase(places[0])} the"
        return (
            f"{where} likeliest answer is {quoted(value.categories[k])} ({percent(shares[0, k])})."
        )
    # Always the middle threshold, so that the sentence keeps its subject during a drag.
    spans = enumerate(pairwise([*value.thresholds, np.inf]), 1)
    above = [k for k, (lower, upper) in spans if -np.inf < lower < upper]
    k = above[len(above) // 2]
    chances = shares[order, k:].sum(axis=1).tolist()
    return change_sentence(
        track, (places[first], places[last]), or_higher(value.categories, k), chances
    )


def _equation(section: Section, track: Track, window: Window) -> str:
    scales = section.at(np.array([track.position(x) for x in track.grid()]))[1]
    least, most = (latent_number(scale, window) for scale in (scales.min(), scales.max()))
    spread = f"σ = {least}" if least == most else f"σ from {least} to {most}"
    tail = f"σε, with {spread} ({section.model.link})."
    start, sign = latent_number(section.base, window), "−" if section.slope < 0 else "+"
    size = slope_number(abs(section.slope), section, window)
    if not isinstance(section.model, ShapedRegression):
        return f"y* = {start} {sign} {size} × {shorten(track.name, 130)} + {tail}"
    if len(track.levels) == 2:
        return f"y* = {start} {sign} {size} × [{track.phrase(track.levels[1])}] + {tail}"
    return f"y* = {start} + {tail}" if track.low == track.high else f"y* = the line + {tail}"


def slope_number(slope: float, section: Section, window: Window) -> str:
    """A slope, to the precision that shows in the picture."""
    track = Track(section.predictor)
    run = 1 if isinstance(section.model, ShapedRegression) else track.high - track.low
    return number(slope, decimals_for((window[1] - window[0]) / run), trim=True)


def _panel(
    chart: Chart, value: StatedRegression, track: Track, y: Axis, curves: int
) -> tuple[Panel, float]:
    """The panel, and how many pixels a curve may stand out from its baseline."""
    left = max(side_title_offset(y) + 12, 58)
    width = chart.width - left - names_room(value.categories, chart.narrow)
    reserved = _STRIP + (4 if chart.narrow else 46)
    slot = (width - reserved) / (len(track.levels) if stand_still(track) else max(curves, 3) + 0.7)
    depth = min(max(slot - _SHARE_ROOM - 6, 18), 150)
    before = max((slot - depth) / 2, _SHARE_ROOM)
    x = track.axis(width, before, max(slot - before, depth) + reserved)
    return chart.panel(Box(left, chart.top + 26, width, _HEIGHT), x, y), depth


def stand_still(track: Track) -> bool:
    """Whether the predictor has so few levels that each has room for a curve of its own."""
    return 0 < len(track.levels) <= FEW_LEVELS


def _simulated_people(panel: Panel, section: Section, track: Track, points: int, seed: int) -> None:
    # The same draws for any model, so that each person moves with the line and does not flicker.
    along, chance = np.random.default_rng(seed).uniform(1e-12, 1, (points, 2)).T
    x = positions = track.low + along * (track.high - track.low)
    if track.levels:
        positions, jitter = np.divmod(along * len(track.levels), 1)
        x = positions + (0.12 + jitter) * min(36 / panel.x_scale, 0.35)
    model, (location, scale) = section.model, section.at(positions)
    y = location + scale * get_link(model.link).quantile(chance)
    answers, radius = np.searchsorted(model.thresholds, y), 2.4 if points <= 300 else 1.5
    for k, color in enumerate(answer_colors(model.categories)):
        own = answers == k
        tip = f"{own.sum():,} of {points:,} simulated people answer {model.categories[k]}"
        panel.add(
            Dots(x[own], y[own], "ink", radius + 0.7, opacity=0.55, scaffold=True),
            Dots(x[own], y[own], color, radius, tip=tip, scaffold=True),
        )


def _sideways_curves(
    panel: Panel,
    section: Section,
    track: Track,
    places: list[Any],
    shares: Floats,
    depth: float,
    opacity: float,
) -> float:
    """Curves of equal area, filled by answer. Returns the run in x for each unit of density."""
    model, low, high = section.model, panel.y.start, panel.y.end
    link, colors = get_link(model.link), answer_colors(model.categories)
    positions = [track.position(place) for place in places]
    locations, scales = section.at(np.array(positions, dtype=float))
    # The scale holds still until a curve would outgrow its room; then all shrink together.
    tallest = max(2.9 / (high - low), float(link.pdf(np.zeros(1))[0]) / scales.min())
    run = depth / panel.x_scale / tallest
    for place, base, location, scale, own in zip(
        places, positions, locations, scales, shares.tolist(), strict=True
    ):
        y = np.clip(location + scale * link.sd * _STEPS, low, high)
        cuts = np.clip(model.thresholds, y[0], y[-1])
        y = np.sort(np.concatenate([y, cuts]))
        x = base + run * link.pdf(np.clip((y - location) / scale, -1e3, 1e3)) / scale
        edges, xs, ys = [0, *np.searchsorted(y, cuts).tolist(), len(y) - 1], x.tolist(), y.tolist()
        where = track.phrase(place)
        for k, color in enumerate(colors):
            a, b = edges[k], edges[k + 1]
            outline = [base, *xs[a : b + 1], base], [ys[a], *ys[a : b + 1], ys[b]]
            tip = f"At {where}, the chance of {model.categories[k]} is {percent(own[k], 2)}"
            panel.add(Area(*outline, color, opacity=opacity, tip=tip, scaffold=True))
        tip = f"At {where}: μ = {number(location, 4)}, σ = {number(scale, 4)}"
        panel.add(
            Line(base, [low, high], "muted", 1, tip=tip, scaffold=True),
            Line(x, y, "ink", 1.3, tip=tip),
        )
    return run


def _thresholds(chart: Chart, panel: Panel, value: StatedRegression, window: Window) -> None:
    """The lines, their values, and the answers that lie between them."""
    start, end = panel.x.start, panel.x.end
    strip, colors = end - _STRIP / panel.x_scale, answer_colors(value.categories)
    edges = [window[0], *np.clip(value.thresholds, *window).tolist(), window[1]]
    for k, color in enumerate(colors):
        panel.add(Bar(strip, end, edges[k], edges[k + 1], color, scaffold=True))
    seen = [(k, cut) for k, cut in enumerate(value.thresholds) if abs(cut) < np.inf]
    for k, cut in seen:
        below, above = value.categories[k : k + 2]
        tip = f"Threshold between {below} and {above}: {latent_tip_number(cut, window)}"
        middle = (strip + end) / 2
        panel.add(
            Line([start, end], cut, "ink", 1.1, opacity=0.6, tip=tip),
            Handle(f"thresholds-{k}", middle, cut, along="y", reach=(start, end), shape="diamond"),
        )
    inside = [cut for _, cut in seen if window[0] <= cut <= window[1] and not chart.narrow]
    for i in thin_out([cut * panel.y_scale for cut in inside], [LINE] * len(inside)):
        label = latent_number(inside[i], window)
        if text_width(label, 13) <= 44:
            panel.add(Text(strip, inside[i], label, "muted", 13, "right", dx=-5, dy=-8, halo=True))
    heights = [panel.pixel(0, (edges[k] + edges[k + 1]) / 2)[1] for k in range(len(colors))]
    name_answers(chart, panel.box, value.categories, heights, colors)


def _line(panel: Panel, section: Section, track: Track, identification: str) -> None:
    bends = isinstance(section.model, ShapedRegression)
    x = np.array([track.position(x) for x in track.grid()] if bends else [track.low, track.high])
    y, tip = section.at(x)[0], f"The line μ. Its slope is {number(section.slope, 6)}"
    # Nothing lies between two levels, so there the line is only a guide.
    panel.add(Line(x, y, "red", 2 if track.levels else 3, dashed=bool(track.levels), tip=tip))
    if track.levels:
        panel.add(Dots(x, y, "red", 4 if len(x) < 20 else 2.2, tip=tip))
    pivot, far = grips_of(section, identification)
    panel.add(Handle("intercept", pivot, float(section.at(pivot)[0]), "red", "y"))
    if lever := float(section.terms(far)[0] - section.terms(pivot)[0]):
        panel.add(Handle("slope", far, float(section.at(far)[0]), "red", "y", 1 / lever))


def _share_labels(panel: Panel, section: Section, positions: Floats, shares: Floats) -> None:
    """Each slice's percentage, beside its middle person. Slices under 1% go without."""
    link, (locations, scales) = get_link(section.model.link), section.at(positions)
    middles = link.quantile(np.clip(shares.cumsum(axis=1) - shares / 2, 1e-9, 1 - 1e-9))
    heights = (locations[:, None] + scales[:, None] * middles) * panel.y_scale
    low, high = panel.y.start * panel.y_scale, panel.y.end * panel.y_scale
    for i in thin_out((positions * panel.x_scale).tolist(), [_SHARE_ROOM] * len(positions)):
        shown = [k for k in np.sort(shares[i].argsort()[-14:]).tolist() if shares[i, k] >= 0.005]
        centres = spread_out(heights[i, shown].tolist(), [LINE] * len(shown), low, high)
        for k, y in zip(shown, centres, strict=True):
            place, label = (positions[i], y / panel.y_scale), percent(shares[i, k])
            panel.add(Text(*place, label, size=13, align="right", bold=True, dx=-8, halo=True))


def _curve_grips(
    panel: Panel,
    section: Section,
    track: Track,
    places: Sequence[Any],
    run: float,
) -> None:
    """A grip on the first curve's shoulder, and one over each curve that can be moved along."""
    link, positions = get_link(section.model.link), [track.position(place) for place in places]
    location, scale = map(float, section.at(positions[0]))
    z = link.mean + link.sd
    gain = float(section.at(grips_of(section, FREE).pivot)[1]) / scale / z
    x = positions[0] + run * float(link.pdf(np.array(z))) / scale
    panel.add(Handle("spread", x, location + scale * z, "ink", "y", gain, shape="square"))
    if track.levels and panel.x.ticks:
        return
    label_cuts(panel, positions, [shorten(track.write(place), 88, 13) for place in places], -17)
    if not track.levels:
        panel.add(*(Handle(f"places-{i}", x, panel.y.end) for i, x in enumerate(positions)))
