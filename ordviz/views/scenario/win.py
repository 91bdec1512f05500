"""The win view: what a win probability is, by area, by difference and by drawing pairs."""

from dataclasses import dataclass

import numpy as np

from ordviz.checks import checked_seed, whole_number
from ordviz.core.arrays import Floats
from ordviz.core.effects.difference import difference_density, exact_and_shortcut
from ordviz.core.effects.winning import win_tie_loss
from ordviz.core.links import LINKS
from ordviz.drawing.chart import MARGIN, QUARTER_TICKS, Axis, Box, Chart, Panel, Room, number_axis
from ordviz.drawing.marks import Align, Area, Bar, Dots, Line, Text
from ordviz.drawing.spacing import spread_out, thin_out
from ordviz.drawing.text import number, percent, shorten, text_width, wrap_label
from ordviz.models.scenario import Scenario
from ordviz.models.simulation import draw_pairs
from ordviz.views.checks import Pair, Window
from ordviz.views.controls import Control, button, counter
from ordviz.views.scenario import controls
from ordviz.views.scenario.meters import win_sentence
from ordviz.views.scenario.what_if import WhatIf
from ordviz.views.wording import brief, latent_number, quoted

MOST_PAIRS = 1000
_PAIR_STOPS = [*range(20), *range(20, 100, 5), *range(100, MOST_PAIRS + 1, 25)]
_DOTS_IN_A_MARK = 50  # so that a frame with more pairs resends only the new ones
_LINE = 14
_COUNT_AXIS = Axis(0, 3, [(0, "1"), (1, "10"), (2, "100"), (3, "1,000")], "pairs drawn")
_SHARE_AXIS = Axis(-0.04, 1.04, QUARTER_TICKS[::2], grid=True, line=False)


@dataclass(frozen=True)
class WinOptions:
    pairs: int = 10
    seed: int = 0

    def __post_init__(self) -> None:
        whole_number("pairs", self.pairs, 0, MOST_PAIRS)
        checked_seed(self.seed)


class Win(WhatIf[WinOptions]):
    """Every pairing of answers as a grid of wins, ties and losses, beside the latent difference.
    Draw pairs of people and watch the share of wins settle on each win probability.
    """

    name, title, own = "win", "What a win probability is", WinOptions

    def draw(self, room: Room) -> Chart:
        scenario, pair, window = self.value, self.pair, self.window
        ranks, values, answers = draw_pairs(scenario, pair, self.options.pairs, self.options.seed)
        colors = [self.hues[scenario.position(group)] for group in pair]
        detail = _last_pair(scenario, pair, values, answers, window)
        chart = Chart(room, win_sentence(scenario, pair), detail)
        box = Box(84, chart.top + 26, 290 if chart.narrow else 250, 200)
        _grid(chart, box, scenario, pair, colors, ranks)
        _difference(chart, beside(chart, box), scenario, pair, colors, window, values)
        box = Box(48, chart.height + 30, 246 if chart.narrow else 286, 132)
        _settling(chart, box, scenario, pair, values, answers)
        _shortcuts(chart, beside(chart, box._replace(width=box.width + 96)), scenario, pair)
        return chart

    def offer(self) -> list[Control]:
        return [
            *controls.group_pickers(self),
            counter("pairs", "Pairs drawn", *self.option("pairs"), _PAIR_STOPS),
            button("draw-one", "Draw a pair", controls.more_draws(self, "pairs", 1, MOST_PAIRS)),
            button(
                "draw-many", "Draw 1,000", controls.more_draws(self, "pairs", *[MOST_PAIRS] * 2)
            ),
            *controls.group_sliders(self),
            *controls.scale_controls(self),
            *controls.pair_controls(self),
        ]


def _last_pair(
    scenario: Scenario, pair: Pair, values: Floats, answers: np.ndarray, window: Window
) -> str:
    if not len(values):
        return "Draw a pair: one person at random from each group. Then draw a thousand."
    (a, b), (x, y), (i, j) = map(brief, pair), values[-1].tolist(), answers[-1].tolist()
    said = [quoted(scenario.categories[k]) for k in (i, j)]
    hidden = "unskewed" if scenario.skew else "hidden"
    seen = f"both answer {said[0]}, a tie" if i == j else f"they answer {said[0]} and {said[1]}"
    return (
        f"Pair {len(values):,}: {a} is at {latent_number(x, window)} and {b} at "
        f"{latent_number(y, window)} on the {hidden} scale, so {a if x > y else b} wins. "
        f"In a survey {seen}."
    )


def _grid(
    chart: Chart, box: Box, scenario: Scenario, pair: Pair, colors: list[str], ranks: Floats
) -> None:
    """A cell's area is the chance of that pairing, so drawn pairs fall evenly over the square."""
    shares = scenario.latent.probabilities[[scenario.position(group) for group in pair]]
    edges = np.column_stack([[0, 0], shares.cumsum(axis=1)]).tolist()
    middles = np.clip(shares.cumsum(axis=1) - shares / 2, 0.03, 0.98).tolist()
    panel = chart.panel(box, Axis(0, 1), Axis(0, 1))
    observed = percent(scenario.win_probability(*pair, "observed"), 1)
    chart.title(f"Observed: wins + half of ties = {observed}", MARGIN, box.top - 14, box.right)
    for i, first in enumerate(scenario.categories):
        for j, second in enumerate(scenario.categories):
            color = colors[0] if i > j else colors[1] if i < j else "muted"
            chance = percent(shares[0, i] * shares[1, j], 2)
            tip = f"{pair[0]} answers {first} and {pair[1]} answers {second}: {chance}"
            cell = edges[0][i], edges[0][i + 1], edges[1][j], edges[1][j + 1]
            if len(scenario.categories) <= 11 or i == j:
                panel.add(Bar(*cell, color, opacity=0.2 if i == j else 0.42, tip=tip))
        if len(scenario.categories) > 11:
            column = edges[0][i], edges[0][i + 1]
            panel.add(Bar(*column, 0, edges[1][i], colors[0], opacity=0.42))
            panel.add(Bar(*column, edges[1][i + 1], 1, colors[1], opacity=0.42))
    across = np.tile([0, 1, np.nan], len(scenario.thresholds))
    panel.add(
        Line(np.repeat(edges[0][1:-1], 3), across, "paper", 1.5, scaffold=True),
        Line(across, np.repeat(edges[1][1:-1], 3), "paper", 1.5, scaffold=True),
    )
    for start in range(0, len(ranks), _DOTS_IN_A_MARK):
        some = ranks[start : start + _DOTS_IN_A_MARK]
        panel.add(
            Dots(some[:, 0], some[:, 1], "ink", 1.5 if start else 2.2, opacity=0.6, scaffold=True)
        )
    panel.add(Dots(ranks[-1:, 0], ranks[-1:, 1], "ink", 4.5, hollow=True, scaffold=True))
    win, tie, loss = (percent(float(share)) for share in win_tie_loss(shares[0], shares[1]))
    panel.add(
        Text(1, 0, f"win {win}", align="right", bold=True, dx=-6, dy=-12, halo=True),
        Text(0.5, 0.5, f"tie {tie}", bold=True, halo=True),
        Text(0, 1, f"loss {loss}", align="left", bold=True, dx=6, dy=12, halo=True),
    )
    _label_answers(chart, panel, scenario, pair, colors, middles)


def _label_answers(
    chart: Chart,
    panel: Panel,
    scenario: Scenario,
    pair: Pair,
    colors: list[str],
    middles: list[list[float]],
) -> None:
    labels = [wrap_label(category, 56, 2, 13) for category in scenario.categories]
    widths = [max(text_width(line, 13) for line in label) + 4 for label in labels]
    for k in thin_out([x * panel.box.width for x in middles[0]], widths):
        for i, line in enumerate(labels[k]):
            panel.add(Text(middles[0][k], 0, line, "muted", 13, dy=11 + _LINE * i))
    heights = [_LINE * len(label) for label in labels]
    room = panel.box.height
    rises = [
        min(max(y * room, h / 2), room - h / 2) for y, h in zip(middles[1], heights, strict=True)
    ]
    for k in thin_out(rises, heights):
        for i, line in enumerate(labels[k]):
            dy = _LINE * (i + 0.5) - heights[k] / 2 - rises[k]
            panel.add(Text(0, 0, line, "muted", 13, "right", dx=-5, dy=dy))
    names = [f"answer from {shorten(group, 110, 13, True)}" for group in pair]
    panel.add(
        Text(0.5, 0, names[0], colors[0], 13, bold=True, dy=14 + max(heights)),
        Text(0, 0.5, names[1], colors[1], 13, bold=True, dx=-max(widths) - 12, upright=True),
    )
    chart.reach(panel.box.bottom + 24 + max(heights))


def _difference(
    chart: Chart,
    box: Box,
    scenario: Scenario,
    pair: Pair,
    colors: list[str],
    window: Window,
    values: Floats,
) -> None:
    link, location, scale, *_ = scenario.latent
    rows, half = [scenario.position(group) for group in pair], 0.65 * (window[1] - window[0])
    title = " minus ".join(shorten(group, 110, 13) for group in pair)
    box = box._replace(left=box.left + 6, width=box.width - 16)
    panel = chart.panel(box, number_axis(-half, half, title), Axis(0, 1))
    chance = scenario.win_probability(*pair)
    chart.title(
        f"Latent: the area above 0 = {percent(chance, 1)}", box.left, box.top - 14, box.width
    )
    gap, (means, sds) = location[rows[0]] - location[rows[1]], link.mean_sd(location, scale)
    x = means[rows[0]] - means[rows[1]] + np.hypot(*sds[rows]) * np.linspace(-4.5, 4.5, 61)
    x = np.sort(np.append(np.clip(x, -half, half), 0))
    density = difference_density(link, gap, scale[rows], x)
    y = 0.85 * density / max(density.max(), 1.5 / half)
    for side, color, group, share in (
        (1, colors[0], pair[0], chance),
        (-1, colors[1], pair[1], 1 - chance),
    ):
        part = side * x >= 0
        outline = [x[part][0], *x[part], x[part][-1]], [0, *y[part], 0]
        align: Align = "right" if side > 0 else "left"
        panel.add(
            Area(
                *outline,
                color,
                opacity=0.42,
                tip=f"{group} is higher: {percent(share, 2)}",
                scaffold=True,
            ),
            Text(side * half, 0.95, f"{shorten(group, 95, 13, True)} wins", color, 13, align, True),
            Text(side * half, 0.95, percent(share), color, 18, align, True, dy=20, halo=True),
        )
    panel.add(
        Line(x, y, "ink", 2),
        Line(0, [0, 1], "ink", 1, scaffold=True),
        Dots(values[-1:, 0] - values[-1:, 1], 0, "ink", 4.5, hollow=True, scaffold=True),
    )


def _settling(
    chart: Chart, box: Box, scenario: Scenario, pair: Pair, values: Floats, answers: np.ndarray
) -> None:
    panel = chart.panel(box, _COUNT_AXIS, _SHARE_AXIS)
    chart.title(f"The share won by {brief(pair[0])} settles", MARGIN, box.top - 14, box.right + 80)
    drawn = np.arange(1, len(values) + 1)
    # Past the first few dozen, neighbouring pairs fall on the same pixel.
    shown = (
        np.unique(np.geomspace(1, max(len(values), 1), 90).round().astype(int))[: len(values)] - 1
    )
    lines = []
    for scale, people, color in (("latent", values, "ink"), ("observed", answers, "purple")):
        share = ((1 + np.sign(people[:, 0] - people[:, 1])) / 2).cumsum() / drawn
        exact = scenario.win_probability(*pair, scale)
        so_far = float(share[-1]) if len(share) else np.nan
        tip = f"{scale}: {percent(so_far, 2)} so far, {percent(exact, 2)} in the long run"
        panel.add(
            Line([0, 3], exact, color, 1, dashed=True, tip=tip),
            Line(np.log10(drawn[shown]), share[shown], color, 2, tip=tip),
            Dots(np.log10(drawn[-1:]), share[-1:], color, 3.5, tip=tip),
        )
        lines.append(
            (
                f"{scale} {percent(so_far) if len(share) else ''}",
                color,
                so_far if len(share) else exact,
            )
        )
    heights = spread_out([line[2] for line in lines], [16 / panel.y_scale] * 2, 0, 1)
    for (label, color, _), y in zip(lines, heights, strict=True):
        panel.add(Text(3, y, label, color, 13, "left", dx=8))


def _shortcuts(chart: Chart, box: Box, scenario: Scenario, pair: Pair) -> None:
    chart.title("From one coefficient, by link", box.left, box.top - 14, box.width)
    means, sds = (np.array([by[group] for group in pair]) for by in (scenario.means, scenario.sds))
    table = [("", "exact", "shortcut")]
    for name, link in LINKS.items():
        exact, rough = (number(p, 3) for p in exact_and_shortcut(link, means, sds))
        table.append((name, exact, rough))
    for row, (name, exact, rough) in enumerate(table):
        y, color, bold = box.top + 8 + 21 * row, "ink" if row else "muted", name == scenario.link
        if bold:
            chart.notes.append(Bar(box.left - 4, box.right, y - 10, y + 10, "wash"))
        chart.notes += [
            Text(box.left, y, name, color, align="left", bold=bold),
            Text(box.right - 90, y, exact, color, align="right", bold=bold),
            Text(box.right - 4, y, rough, color, align="right", bold=bold),
        ]
    note = "The shortcut takes the two spreads to be equal. Even then, for logit it is only close."
    chart.write(note, Box(box.left, box.top + 112, box.width, 50), size=13, color="muted")
