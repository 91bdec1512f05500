"""A class's counts, analysed as they are typed."""

import math
from functools import partial

import numpy as np

from ordviz.data.typed import EXAMPLE
from ordviz.drawing.annotations import category_key, footnote
from ordviz.drawing.chart import MARGIN, Axis, Box, Chart, Room, number_axis
from ordviz.drawing.marks import Bar, Dots, Line, Text
from ordviz.drawing.text import number, percent, shorten
from ordviz.models import estimates
from ordviz.models.comparison.polling import sturdier_fit
from ordviz.models.estimates import WinProbability
from ordviz.models.rescoring import signs_at_cuts
from ordviz.views.comparison.figures import figures_of
from ordviz.views.comparison.intervals import BAND_ROOM, latent_bars
from ordviz.views.comparison.listing import Listing
from ordviz.views.comparison.roster import MOST_IN_ONE_COLUMN, roster
from ordviz.views.comparison.stacks import NO_FIGURES, stacked_bars
from ordviz.views.comparison.typed import typed_in, with_typed
from ordviz.views.controls import Control, TextBox, button
from ordviz.views.memory import remembered
from ordviz.views.view import NoOptions
from ordviz.views.wording import brief, percent_tick

_FALLBACK = (
    "These answers are too sparse to give each group its own spread, so the latent figures "
    "assume equal variances."
)


_sturdier = remembered(sturdier_fit)


class Poll(Listing[NoOptions]):
    """Type or paste each group's counts, and the analysis follows every keystroke: the answers,
    the latent fit, and both win probabilities. The smallest table still gives what it can.
    """

    name, title = "poll", "Poll the room"
    shared = ("search", "pair")

    def wanted_on_list(self) -> None:
        """Everyone who is typed in."""

    @property
    def problem(self) -> str:
        return typed_in(self.state).problem

    def draw(self, room: Room) -> Chart:
        width = room.width
        comparison, search, pair = self.comparison, self.search, self.pair
        fit = _sturdier(comparison) or comparison
        figures = figures_of(fit)
        a, b = map(figures.position, self.pair)
        if fit.win_probability(*pair, scale="observed").estimate < 0.5:
            a, b = b, a
        ahead, behind = figures.groups[a], figures.groups[b]
        wins = {
            scale: fit.win_probability(ahead, behind, scale) for scale in ("observed", "latent")
        }
        gaps = figures.above[a] - figures.above[b]
        called = brief(figures.called(a)), brief(figures.called(b))
        chart = Chart(room, *_sentences(*called, wins["observed"], gaps))
        page = Box(MARGIN, chart.top, width - 2 * MARGIN, 0)
        as_typed = -np.arange(len(figures), dtype=float)
        listed = roster(
            figures,
            as_typed if len(figures) <= MOST_IN_ONE_COLUMN else figures["mean_score"],
            search,
        )
        with_latent = len(listed.rows) <= MOST_IN_ONE_COLUMN and bool(figures.placed.any())
        beside = with_latent and not chart.narrow
        top = category_key(chart, figures.categories, page, numbered=with_latent) + 14
        area = Box(MARGIN, top + 14 + BAND_ROOM * beside, page.width * (0.55 if beside else 1), 170)
        chart.title("The answers", MARGIN, top, area.width)
        marked = self.pair_colors(a, b)
        control = "pair-0" if len(figures) > 2 else ""
        stacked_bars(chart, figures, listed, area, marked=marked, control=control, as_counts=True)
        if with_latent:
            if beside:
                area = area._replace(left=area.right + 24, width=page.width - area.width - 28)
            else:
                top = chart.height + 16
                area = area._replace(top=top + 14 + BAND_ROOM, width=area.width - 6)
            chart.title("The middle 95% on the hidden scale", area.left, top, area.width)
            latent_bars(chart, figures, listed, area, named=not beside)
        verdict = fit.versus(behind).at[ahead, "verdict"]
        names = (shorten(group, 70 if chart.narrow else 150, bold=True) for group in called)
        _win_probabilities(chart, f"{next(names)} over {next(names)}", wins, verdict)
        notes = [_FALLBACK] if fit is not comparison else []
        notes += [note for note in fit.notes if note.kind != "saturated"]
        footnote(chart, listed.note, *notes)
        return chart

    def offer(self) -> list[Control]:
        typed, retype = typed_in(self.state), partial(with_typed, self.state)
        name, hint = "Counts: a line for each group", f"{EXAMPLE}\nBack: 1 4 5"
        is_retyped = self.comparison is not self.state.data or bool(typed.problem)
        return [
            TextBox("counts", name, typed.text, retype, rows=8, placeholder=hint),
            button("untype", "Back to the first counts", lambda: retype(None), enabled=is_retyped),
            *self.pair_controls(),
            *self.search_box(),
        ]


def _win_probabilities(
    chart: Chart, title: str, wins: dict[str, WinProbability], verdict: str
) -> None:
    y, right = chart.height + 14, chart.width - MARGIN
    chart.notes += [
        Text(
            MARGIN,
            y,
            f"{'' if chart.narrow else 'Win probability of '}{title}",
            align="left",
            bold=True,
        ),
        Text(right, y, f"verdict: {verdict}", align="right"),
    ]
    after = 56 if chart.narrow else 170
    box = Box(MARGIN + 72, y + 14, right - MARGIN - 72 - after, 56)
    names = tuple(enumerate(wins))
    axis = number_axis(0, 1, most=6, label=percent_tick)
    panel = chart.panel(box, axis, Axis(1.5, -0.5, names, line=False), rows=list(wins))
    panel.add(Line(0.5, [-0.5, 1.5], "muted", 1, scaffold=True))
    for row, win in enumerate(wins.values()):
        if math.isnan(win.estimate):
            panel.add(Text(0, row, NO_FIGURES, "muted", 13, "left", dx=4, halo=True))
            continue
        ends = f"{number(win.lower, 4)} to {number(win.upper, 4)}"
        panel.add(
            Line([win.lower, win.upper], row, "ink", 3),
            Dots(win.estimate, row, "ink", 6),
            Text(1, row, percent(win.estimate), size=16, align="right", bold=True, dx=56),
            Bar(
                0,
                1,
                row - 0.5,
                row + 0.5,
                "none",
                tip=f"{win.description}: {number(win.estimate, 4)} ({ends})",
            ),
        )
        if not chart.narrow:
            ends = f"({percent(win.lower)} to {percent(win.upper)})"
            panel.add(Text(1, row, ends, "muted", 13, "left", dx=62))


def _sentences(ahead: str, behind: str, win: WinProbability, gaps: np.ndarray) -> tuple[str, str]:
    ever_above, ever_below = signs_at_cuts(gaps)
    chance = percent(win.estimate)
    headline = f"A random answer from {ahead} beats one from {behind} {chance} of the time."
    level = estimates.percent(win.level)
    interval = f"The {level} interval is {percent(win.lower)} to {percent(win.upper)}"
    if not (ever_above or ever_below):
        return (
            f"{ahead} and {behind} answer alike.",
            f"With ties as half, each wins 50%. {interval}.",
        )
    luck = (
        "either group could really be ahead"
        if win.lower <= 0.5
        else "the lead is unlikely to be chance"
    )
    scoring = "Other scores could" if ever_above and ever_below else "No scoring of the answers can"
    return headline, f"Ties count as half. {interval}, so {luck}. {scoring} flip the mean scores."
