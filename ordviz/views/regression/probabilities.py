"""The probabilities view: the chance of each answer along a predictor."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ordviz.checks import one_of
from ordviz.drawing.annotations import label_cuts
from ordviz.drawing.chart import Box, Chart, Panel, number_axis
from ordviz.drawing.marks import Align, Area, Bar, Dots, Handle, Line, Text
from ordviz.drawing.spacing import spread_out
from ordviz.drawing.text import percent, shorten, text_width
from ordviz.errors import DataError
from ordviz.models import estimates
from ordviz.models.regression.model import Regression
from ordviz.views.regression.answers import LINE, name_answers, names_room
from ordviz.views.regression.curves import MOST_ROWS, Drawn, ceiling, drawn_curves, merged_span
from ordviz.views.regression.options import (
    held_phrase,
    held_values,
    most_changed,
    or_higher,
    require_predictors,
    track_of,
)
from ordviz.views.regression.track import Track, change_sentence
from ordviz.views.scene import Options
from ordviz.views.wording import percent_tick, quoted

_HEIGHT = 340
_FEW_CURVES = 6
_MOST_WHISKERS = 12  # levels; more of them get a band


def _as_dots(track: Track) -> bool:
    return 0 < len(track.levels) <= _MOST_WHISKERS


def bands_are_legible(model: Any, _: Options) -> bool:
    """The bands of many answers turn to mud."""
    return len(model.categories) <= _FEW_CURVES


def opening_place(model: Any, options: Options) -> Any:
    """The middle of a number's range, or the first level."""
    require_predictors(model, "probabilities")
    track = track_of(model, options["predictor"])
    return track.along(0 if _as_dots(track) else 0.5)


def probabilities_chart(
    model: Any,
    width: int,
    *,
    predictor: str,
    at: dict[str, Any],
    others: str,
    cumulative: bool,
    merge: Sequence[Any] | None,
    refit: bool,
    bands: bool,
    place: Any,
) -> Chart:
    """The chance of each answer, or of that answer or a higher one, along one predictor. A fit
    has bands of uncertainty. Merge two answers, and the other curves stay where they were.

    Parameters
    ----------
    predictor : str
    at : dict
        Where other predictors are held.
    others : {"typical", "average"}
        Those not in `at` are held at their mean or commonest level, or averaged over the data.
    cumulative : bool
        P(Y ≥ j) in place of P(Y = j).
    merge : list
        Adjacent answers to show as one.
    refit : bool
        Fit the merged answers afresh, which moves the other curves a little.
    bands : bool
        By default they are shown for up to six answers.
    place
        The predictor's value at which the curves are read off.
    window : (float, float)
        What a stated regression's sliders span on the latent scale.
    """
    for name, flag in (("cumulative", cumulative), ("refit", refit), ("bands", bands)):
        one_of(name, flag, (False, True))
    averaged = one_of("others", others, ("typical", "average")) == "average"
    is_fit = isinstance(model, Regression)
    if (averaged or refit) and not is_fit:
        raise DataError('A stated regression has no data for others="average" or refit=True.')
    track, span = track_of(model, predictor), merged_span(model, merge)
    place, held = track.on_axis(place), held_values(model, predictor, at, not averaged)
    drawn = drawn_curves(model, track, place, held, averaged, cumulative, span, refit)
    here = drawn.values.index(place)
    conditions = [f"with {held_phrase(model, held)}"] if held else []
    if averaged:
        who = f"{MOST_ROWS:,} people drawn from" if drawn.sampled else "everyone in"
        conditions.append(f"averaged over {who} the data")
    kind = "Bars" if _as_dots(track) else "Bands"
    notes = [_merge_sentence(drawn, refit) if span else _trend(track, drawn, cumulative)]
    notes += [f"Shown {', '.join(conditions)}."] if conditions else []
    notes += [f"{kind}: {estimates.percent(model.level)} intervals."] if bands and is_fit else []
    chart = Chart(width, _headline(track, drawn, here, cumulative), " ".join(notes))

    names = [f"{label} or higher" if cumulative else label for label in drawn.labels]
    if cumulative and (chart.narrow or max(text_width(name, 13) for name in names) > 130):
        names = [f"≥ {label}" for label in drawn.labels]
    names[-1] = drawn.labels[-1]
    top = 1.0 if cumulative else ceiling(model, span, float(drawn.upper.max()))
    title = "chance of this answer or a higher one" if cumulative else "chance of this answer"
    box = Box(66, chart.top + 26, width - 66 - names_room(names, chart.narrow), _HEIGHT)
    pad = box.width / len(track.levels) / 2 if track.levels else 0
    y = number_axis(0, top, title, most=6, grid=True, label=percent_tick)
    panel = chart.panel(box, track.axis(box.width, pad, pad), y)
    _curves(panel, track, drawn, bands and is_fit)
    _readout(panel, track, drawn, here, names)
    # Many curves cross too often for more than the likeliest to be told apart.
    _values_at(panel, track, drawn, here, 14 if cumulative or len(names) <= _FEW_CURVES else 1)
    ends = [panel.pixel(0, share)[1] for share in drawn.shares[-1].tolist()]
    name_answers(chart, box, names, ends, drawn.colors)
    return chart


def _headline(track: Track, drawn: Drawn, here: int, cumulative: bool) -> str:
    shares, where = drawn.shares[here], track.phrase(drawn.values[here])
    k = len(shares) // 2 if cumulative else int(shares.argmax())
    if not cumulative:
        return (
            f"At {where} the likeliest answer is {quoted(drawn.labels[k])} ({percent(shares[k])})."
        )
    return f"At {where} the chance of {or_higher(drawn.labels, k)} is {percent(shares[k])}."


def _trend(track: Track, drawn: Drawn, cumulative: bool) -> str:
    k = most_changed(drawn.shares[-1] - drawn.shares[0])
    what = or_higher(drawn.labels, k) if cumulative else quoted(drawn.labels[k])
    ends = drawn.values[0], drawn.values[-1]
    return change_sentence(track, ends, what, drawn.shares[:, k].tolist())


def _merge_sentence(drawn: Drawn, refit: bool) -> str:
    if not refit:
        return "Merging takes out the dashed curves and leaves the others where they were."
    points = percent(drawn.moved, 1).rstrip("%")
    return f"Refitted after merging, the curves move by up to {points} percentage points."


def _curves(panel: Panel, track: Track, drawn: Drawn, bands: bool) -> None:
    x = np.array([track.position(value) for value in drawn.values], dtype=float)
    as_dots = _as_dots(track)
    for before in drawn.before.T:
        panel.add(Line(x, before, "muted", 1.3, dashed=True, tip="Before merging", scaffold=True))
    for k, color in enumerate(drawn.colors if bands else ()):
        lower, upper = drawn.lower[:, k], drawn.upper[:, k]
        if as_dots:
            whiskers = np.column_stack([lower, upper, upper * np.nan]).ravel()
            own = (x + _dodge(panel, track, drawn, k)).repeat(3)
            panel.add(Line(own, whiskers, color, 4, opacity=0.55, scaffold=True))
        else:
            outline = np.concatenate([x, x[::-1]]), np.concatenate([lower, upper[::-1]])
            panel.add(Area(*outline, color, opacity=0.2, scaffold=True))
    for k, color in enumerate(drawn.colors):
        own, y = x + _dodge(panel, track, drawn, k), drawn.shares[:, k]
        thickness = 2 if as_dots else 3
        if track.levels:
            # Carries the eye on to the answer's name.
            panel.add(Line([own[-1], panel.x.end], y[-1], color, 1, opacity=0.7, scaffold=True))
        # The casing keeps the palest colour visible on white, and the darkest on black.
        panel.add(
            Line(own, y, "ink", thickness + 1.4, opacity=0.45, scaffold=True),
            Line(own, y, color, thickness, tip=str(drawn.labels[k])),
        )


def _dodge(panel: Panel, track: Track, drawn: Drawn, k: int) -> float:
    """At a level, the answers stand a little apart so that their intervals do not overlap."""
    if not _as_dots(track):
        return 0.0
    count = len(drawn.labels)
    return (k - (count - 1) / 2) * min(6 / panel.x_scale, 0.35 / count)


def _readout(panel: Panel, track: Track, drawn: Drawn, here: int, names: Sequence[Any]) -> None:
    """A line at one place, with a dot on each curve there."""
    place, top = drawn.values[here], panel.y.end
    x = track.position(place)
    for at, level in enumerate(track.levels):
        target = Bar(at - 0.5, at + 0.5, 0, top, "none", tip=str(level), pick=("place", str(level)))
        panel.marks.insert(0, target)
    if _as_dots(track):
        panel.marks.insert(0, Bar(x - 0.5, x + 0.5, 0, top, "muted", opacity=0.08, scaffold=True))
        dotted: Sequence[int] = range(len(drawn.values))
    else:
        panel.add(Line(x, [0, top], "ink", 1.2, scaffold=True), Handle("place", x, top))
        dotted = [here]
    if not (track.levels and panel.x.ticks):
        label = shorten(track.write(place), 130, 13)
        label_cuts(panel, [x], [label], -17)
    for i in dotted:
        where = track.phrase(drawn.values[i])
        for k, color in enumerate(drawn.colors):
            share, lower, upper = (float(p[i, k]) for p in (drawn.shares, drawn.lower, drawn.upper))
            tip = f"At {where}, the chance of {names[k]} is {percent(share, 2)}"
            tip += f" ({percent(lower, 2)} to {percent(upper, 2)})" if lower < upper else ""
            own = float(track.position(drawn.values[i]) + _dodge(panel, track, drawn, k))
            panel.add(
                Dots(own, share, "ink", 5.6, tip=tip, scaffold=True),
                Dots(own, share, color, 4.6, tip=tip, scaffold=True),
            )


def _values_at(panel: Panel, track: Track, drawn: Drawn, here: int, most: int) -> None:
    """The greatest few values beside their dots, each with a leader in its curve's colour."""
    x, shares = track.position(drawn.values[here]), drawn.shares[here].tolist()
    shown = sorted(range(len(shares)), key=shares.__getitem__)[-most:]
    wanted = [shares[k] * panel.y_scale for k in shown]
    if _as_dots(track) and panel.x_scale < 80:
        # Beside its dot, a value would land on the next level's.
        above = spread_out([y + 15 for y in wanted], [LINE] * len(shown), 0, panel.box.height)
        for k, y in zip(shown, above, strict=True):
            panel.add(Text(x, y / panel.y_scale, percent(shares[k]), size=13, bold=True, halo=True))
        return
    gap = 19 - _dodge(panel, track, drawn, 0) * panel.x_scale
    side = 1 if panel.pixel(x, 0)[0] + gap + 40 < panel.box.right else -1
    centres = spread_out(wanted, [LINE] * len(shown), 0, panel.box.height)
    align: Align = "left" if side > 0 else "right"
    for k, centre in zip(shown, centres, strict=True):
        y, end = centre / panel.y_scale, x + side * (gap - 2) / panel.x_scale
        start, color = x + _dodge(panel, track, drawn, k), drawn.colors[k]
        panel.marks.insert(0, Line([start, end], [shares[k], y], color, 1.6, scaffold=True))
        panel.add(Text(x, y, percent(shares[k]), "ink", 13, align, True, side * gap, halo=True))
