"""The main view: the hidden scale, the answers, the skewed scale and who wins."""

from dataclasses import dataclass

from ordviz.checks import one_of
from ordviz.drawing.chart import Box, Chart
from ordviz.drawing.group_rows import GUTTER, beside
from ordviz.drawing.marks import Text
from ordviz.drawing.text import percent
from ordviz.models.scenario import Scenario
from ordviz.views.checks import Pair
from ordviz.views.controls import Control
from ordviz.views.scenario import parts
from ordviz.views.scenario.meters import WINS_HEIGHT, win_meters, win_sentence
from ordviz.views.scenario.rows import curves_and_bars
from ordviz.views.scenario.skewed import means_sentence, reversal_sentence, skewed_panel
from ordviz.views.scenario.what_if import WhatIf
from ordviz.views.wording import people_of, quoted, skew_number


@dataclass(frozen=True)
class MainOptions:
    show: str = "both"

    def __post_init__(self) -> None:
        one_of("show", self.show, ["both", "answers"])


class Main(WhatIf[MainOptions]):
    """Latent curves cut into answers, the answers' probabilities, and the same curves on a skewed
    scale, with both win probabilities and the skew at which the means reverse.
    """

    name, title, own = "main", "The whole picture", MainOptions
    shared = (*WhatIf.shared, "skew_limit")
    editable = (*WhatIf.editable, "answers", "skew", "skew_limit")

    def draw(self, width: int) -> Chart:
        scenario, pair, window, hues, observed = (
            self.value,
            self.pair,
            self.window,
            self.hues,
            self.observed,
        )
        if self.options.show == "answers":
            detail = "Each bar is the area under its group's curve between two thresholds."
            chart = Chart(width, _widest_gap(scenario, pair), detail, hues)
            curves_and_bars(chart, scenario, window, observed)
            return chart
        reversal = scenario.reversal_skew(*pair)
        detail = means_sentence(scenario, pair, window, reversal)
        chart = Chart(width, win_sentence(scenario, pair), detail, hues)
        latent, _ = curves_and_bars(chart, scenario, window, observed)
        top = chart.height + 28
        height = max(140, 54 * len(scenario.groups))
        box = Box(GUTTER, top, latent.box.width, height)
        skewed_panel(chart, box, scenario, window)
        box = beside(chart, box, WINS_HEIGHT)
        win_meters(chart, box, scenario, pair)
        _reversal_readout(chart, box._replace(top=box.bottom + 10), scenario, pair, reversal)
        return chart

    def offer(self) -> list[Control]:
        skew = parts.skew_slider(self.value.skew, self.with_skew, self.skew_limit)
        return [
            *parts.preset_menu(self),
            *parts.group_pickers(self),
            *([skew] if self.options.show == "both" else []),
            *parts.group_sliders(self),
            *parts.scale_controls(self),
            parts.answer_count(self),
            *parts.group_count(self),
            *parts.pair_controls(self),
        ]


def _widest_gap(scenario: Scenario, pair: Pair) -> str:
    shares = scenario.latent.probabilities[[scenario.position(group) for group in pair]]
    k = int(abs(shares[0] - shares[1]).argmax())
    first, second = (
        f"{percent(p)} of {people_of(g)}" for p, g in zip(shares[:, k], pair, strict=True)
    )
    return f"{first} and {second} answer {quoted(scenario.categories[k])}."


def _reversal_readout(
    chart: Chart, box: Box, scenario: Scenario, pair: Pair, reversal: float | None
) -> None:
    value = "none" if reversal is None else skew_number(reversal)
    chart.notes += [
        Text(box.left, box.top + 2, "Means reverse at skew", align="left"),
        Text(box.right, box.top + 2, value, size=18, align="right", bold=True),
    ]
    note = reversal_sentence(scenario, pair, reversal)
    chart.write(note, box._replace(top=box.top + 14, height=50), size=13, color="muted")
